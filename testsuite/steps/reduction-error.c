/* Sums under `reduction` are truly reordered, and stay close to the exact sum that MPFR computes.
   { dg-do run }
   { dg-additional-options "-fopenmp -ffp-contract=off -Wl,--no-as-needed -lmpfr -lgmp" }
   { dg-set-env OMP_NUM_THREADS 3 } */
#include <float.h>
#include <mpfr.h>

#include "../../examples/kernels/kernel.h"

enum { N = 100003, COLUMNS = 7, EXACT_BITS = 400 };

static float terms[N];

KERNEL float in_order(int n, const float *a)
{
  float sum = 0;
  for (int i = 0; i < n; i++)
    sum += a[i];
  return sum;
}

KERNEL float in_lanes(int n, const float *a)
{
  float sum = 0;
#pragma poly reduction(+ : sum) simd /* { dg-optimized "simd" } */
  for (int i = 0; i < n; i++)
    sum += a[i];
  return sum;
}

KERNEL float on_threads(int n, const float *a)
{
  float sum = 0;
#pragma poly reduction(+ : sum) reverse parallel /* { dg-optimized "parallel" } */
  for (int i = 0; i < n; i++)
    sum += a[i];
  return sum;
}

KERNEL void by_column(int rows, const float *a, float *sums)
{
#pragma poly reduction(+ : sums) parallel /* { dg-optimized "parallel" } */
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < COLUMNS; j++)
      sums[j] += a[i * COLUMNS + j];
}

/* Whether SUM, of every STRIDE-th of N terms, is as close as rounding explains.  */
static int is_close(float sum, int n, int stride, const float *a)
{
  mpfr_t error;
  mpfr_init2(error, EXACT_BITS);
  mpfr_set_flt(error, -sum, MPFR_RNDN);
  double count = 0;
  for (int i = 0; i < n; i += stride, count++)
    mpfr_add_d(error, error, a[i], MPFR_RNDN);
  double distance = fabs(mpfr_get_d(error, MPFR_RNDN));
  mpfr_clear(error);
  /* Partial sums of terms with random signs grow like the root of their number, and so does the sum
     of their rounding errors.  The bound is below one term, so a lost or repeated one shows.  */
  return distance <= 4 * count * FLT_EPSILON;
}

int main(void)
{
  k_init(0, NULL);
  K_FILL(float, terms, N, k_real(0.5, 1) * (k_int(0, 1) ? 1 : -1));
  static const int sizes[] = {0, 1, 15, 17, 1000, N};
  int failed = 0;
  for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++) {
    int n = sizes[s], rows = n / COLUMNS;
    float sums[COLUMNS] = {0};
    by_column(rows, terms, sums);
    failed |= !is_close(in_lanes(n, terms), n, 1, terms);
    failed |= !is_close(on_threads(n, terms), n, 1, terms);
    for (int j = 0; j < COLUMNS; j++)
      failed |= !is_close(sums[j], rows * COLUMNS, COLUMNS, terms + j);
  }
  float plain = in_order(N, terms);
  return failed || in_lanes(N, terms) == plain || on_threads(N, terms) == plain;
}
