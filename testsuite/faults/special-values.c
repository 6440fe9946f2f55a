/* NaN and signed zeros in minima, maxima and sums, and errno.  { dg-compare-ways either } */
#include "../lib/cases.h"

KERNEL void relax(int n, double (*d)[40], const double (*a)[40], const double (*b)[40])
{
  POLY(interchange(i, k, j), simd(j))
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) {
        double through = a[i][k] * b[k][j];
        d[i][j] = d[i][j] < through ? d[i][j] : through;
      }
}

KERNEL double greatest(int n, const double *a)
{
  double best = a[0];
  POLY(tile(8), unroll(i : 4))
  for (int i = 1; i < n; i++)
    if (!(a[i] <= best))
      best = a[i];
  return best;
}

KERNEL void clamp(int n, double *a, const double *b)
{
  POLY(simd)
  for (int i = 0; i < n; i++)
    a[i] = (a[i] > 0 ? a[i] : 0) + (b[i] >= a[i] ? -a[i] : -b[i]);
}

/* A sum of negative zeros stays negative, also in partial sums.  */
KERNEL double total(int n, const double *a)
{
  double sum = -0.0;
  POLY(reduction(+ : sum), parallel)
  for (int i = 0; i < n; i++)
    sum += a[i];
  return sum;
}

KERNEL void roots(int n, double *a)
{
  POLY(parallel)
  for (int i = 0; i < n; i++)
    a[i] = sqrt(a[i]);
}

/* errno tells of the last call that fails.  */
KERNEL void logarithms(int n, double *a)
{
  POLY(tile(16))
  for (int i = 0; i < n; i++)
    a[i] = log(a[i]);
}

static void plant(double *a, int every)
{
  for (int i = 0; i < CELLS; i++)
    a[i] = i % every == 5 ? NAN : k_int(0, 1) ? 0.0 : -0.0;
}

/* Which NaN an operation gives is up to the processor and the order of its operands.  */
static void tidy(double *a)
{
  for (int i = 0; i < CELLS; i++)
    a[i] = isnan(a[i]) ? 77 : a[i];
}

int main(void)
{
  RUN((plant(xs, 7), plant(ys, 41), plant(zs, 997),
       relax(37, (double(*)[40])xs, (const double(*)[40])ys, (const double(*)[40])zs), tidy(xs)));
  for (int n = 1; n < 30; n += 5)
    SHOW((plant(xs, 21), greatest(n, xs)));
  RUN((plant(xs, 7), plant(ys, 9), clamp(99, xs, ys), tidy(xs)));
  static double zeros[999];
  for (int i = 0; i < 999; i++)
    zeros[i] = -0.0;
  SHOW(total(999, zeros));
  SHOW(total(0, zeros));
  RUN((errno = EINTR, roots(999, zs)));
  RUN((zs[998] = -1, roots(999, zs), tidy(zs)));
  RUN((zs[3] = -0.0, zs[4] = NAN, roots(999, zs), tidy(zs)));
  RUN((zs[3] = -1, zs[990] = 0, logarithms(999, zs), tidy(zs)));
  RUN((zs[3] = 0, zs[990] = -1, logarithms(999, zs), tidy(zs)));
}
