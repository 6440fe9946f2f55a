/* Nothing is read, written or divided that the source would not.  { dg-compare-ways either } */
#include "../lib/cases.h"

struct shape {
  int columns;
  double factor;
};

KERNEL void behind_null(int n, const struct shape *shape, double (*a)[40])
{
  POLY(interchange)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < shape->columns; j++)
      a[i][j] *= shape->factor;
}

KERNEL void divided_bound(int n, int total, int parts, int (*a)[40])
{
  POLY(interchange)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < total / parts; j++)
      a[i][j] += total % parts;
}

/* With no term, the sum's cell is neither read nor written.  */
KERNEL void empty_sum(int n, int m, double *sums, const double (*a)[40], const double *weights)
{
  POLY(jam(i : 4))
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      sums[i] += a[i][j] * weights[i];
}

KERNEL void guarded_lanes(int n, const int *use, const int *from, int *to, const int *rare)
{
  POLY(simd)
  for (int i = 0; i < n; i++)
    if (use[i])
      to[i] = from[i] / use[i] + (use[i] > 100 ? *rare : 0);
}

KERNEL void optional_bias(int n, double (*a)[40], const double *bias, int has_bias)
{
  POLY(tile(8, 8))
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j] = has_bias ? a[i][j] + bias[j] : -a[i][j];
}

KERNEL void product(int n, int m, double *c, const double *a, const double *b)
{
  POLY(interchange(i, k, j), tile(k : 8, j : 16), pack(b))
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < m; k++)
        c[i * n + j] += a[i * m + k] * b[k * n + j];
}

/* Partial sums are not added to cells that no iteration touches.  */
KERNEL void rare_counts(int n, int *counts, const int (*a)[20])
{
  POLY(parallel)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 20; j++)
      if (a[i][j] > 1000)
        counts[j]++;
}

static double *fenced_copy(int n)
{
  return memcpy(fenced(n * sizeof(double)), zs, n * sizeof(double));
}

int main(void)
{
  double(*a)[40] = (double(*)[40])xs;
  RUN(behind_null(0, NULL, NULL));
  RUN(behind_null(9, &(struct shape){11, 2}, a));
  RUN(divided_bound(0, 5, 0, NULL));
  RUN(divided_bound(0, INT_MIN, -1, NULL));
  RUN(divided_bound(9, 100, 7, (int(*)[40])is));
  RUN(empty_sum(9, 0, NULL, NULL, NULL));
  RUN(empty_sum(9, 5, ys, (const double(*)[40])a, fenced_copy(9)));
  int use[64] = {3, 0, -1, 0, 7}, *to = fenced(5 * sizeof(int));
  SHOW((guarded_lanes(64, use, memcpy(fenced(20), is, 20), to, NULL), to[0] + to[2] + to[4]));
  RUN(optional_bias(33, a, NULL, 0));
  RUN(optional_bias(33, a, fenced_copy(33), 1));
  RUN(rare_counts(99, NULL, (const int(*)[20])is));
  RUN(product(33, 0, NULL, NULL, NULL));
  for (int n = 1; n < 70; n += 17) {
    double *c = fenced_copy(n * n);
    RUN((product(n, 19, c, fenced_copy(n * 19), fenced_copy(n * 19)),
         memcpy(xs, c, n * n * sizeof(double))));
  }
}
