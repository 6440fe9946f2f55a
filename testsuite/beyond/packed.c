/* Polynomial subscripts under each kind of step.  { dg-compare-ways fast } */
#include "../lib/cases.h"

#define LOWER(i, j) ((i) * ((i) + 1) / 2 + (j))
#define UPPER(i, j) ((i) * (2 * n - (i)-1) / 2 + (j))

KERNEL void rank_k(int n, int m, double *c, const double *a)
{
  POLY(interchange(k, j), tile(8, 4, 16), parallel, simd(j))
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      for (int k = 0; k < m; k++)
        c[LOWER(i, j)] += a[i * m + k] * a[j * m + k];
}

KERNEL void upper_sweep(int n, double *c)
{
  POLY(tile(4, 4), wavefront)
  for (int i = 1; i < n; i++)
    for (int j = i + 1; j < n; j++)
      c[UPPER(i, j)] += 0.5 * (c[UPPER(i - 1, j)] - c[UPPER(i, j - 1)]);
}

KERNEL void by_columns(size_t n, double *c, const double *x)
{
  POLY(interchange, reverse(i))
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j <= i; j++)
      c[((i * i + i) >> 1) + j] += x[i] * x[j];
}

KERNEL void squares(int n, double *a)
{
  POLY(parallel)
  for (int i = 0; i < n; i++)
    a[i * i] += i;
}

/* No layout fits both subscripts; a certificate keeps them apart.  */
KERNEL void between_squares(int n, double *a)
{
  POLY(reverse)
  for (int i = 0; i < n; i++)
    a[i * i] = a[n * n + i] + 1;
}

KERNEL void batches(int count, int n, double *c)
{
  POLY(interchange(j, i, b), parallel)
  for (int b = 0; b < count; b++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j <= i; j++)
        c[b * LOWER(n, 0) + LOWER(i, j)] *= b + j;
}

static inline size_t symmetric(size_t i, size_t j)
{
  size_t row = i > j ? i : j, column = i > j ? j : i;
  return LOWER(row, column);
}

KERNEL void either_order(size_t n, double *c, const double *other)
{
  POLY(interchange, parallel)
  for (size_t i = 0; i < n; i++)
    for (size_t j = i; j < n; j++)
      for (size_t k = 0; k < n; k++)
        c[symmetric(i, j)] += other[symmetric(i, k)];
}

int main(void)
{
  for (int n = 3; n < 60; n += 1 + n) {
    /* The arrays touch, which a coarse bound would take for an overlap.  */
    RUN(rank_k(n, 9, xs, xs + LOWER(n, 0)));
    RUN(upper_sweep(n, xs));
    RUN(by_columns(n, xs + n, xs));
    RUN(squares(n, xs));
    RUN(between_squares(n, xs));
    RUN(batches(3, n, xs));
    RUN(either_order(n, xs, ys));
  }
}
