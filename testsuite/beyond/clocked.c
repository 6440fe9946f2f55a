/* Polynomial schedules and their clocked code, also with fewer threads than tasks.
   { dg-compare fast -threads {1 2 3 8} -levels {-O2} } */
#include "../lib/cases.h"

KERNEL int stated(int n, int size, double *stream, double *sums, const double *x)
{
  int r = 0;
#pragma poly schedule("{ S0[m] -> [m]; S1[i, j] -> [i * (i + 1) / 2 + j + 1] }")
  { /* { dg-optimized "S0 increasing, S1 increasing" .-1 } */
    for (int m = 0; m < size; m++)
      stream[m] = x[m] * 2;
    for (int i = 0; i < n; i++)
      for (int j = 0; j <= i; j++)
        sums[i] += stream[r++];
  }
  return r;
}

KERNEL int found(int n, double *first, double *second, double *out)
{
  int w = 0, r = 0, s = 0, t = 0;
#pragma poly clock /* { dg-optimized "polynomial dates" } */
  {
    for (int i = 0; i < n; i++)
      for (int j = 0; j <= i; j++)
        first[w++] = i - 0.5 * j;
    for (int i = 0; i < n; i++)
      for (int j = 0; j <= i; j++)
        second[s++] = first[r++] * 3;
    for (int i = 0; i < n; i++)
      for (int j = 0; j <= i; j++)
        out[j] += second[t++];
  }
  return w + r + s + t;
}

KERNEL void classes(int n, double *a, double *b, double *c)
{
#pragma poly schedule("{ S0[i] -> [-i^2]; S1[i] -> [n]; S2[i] -> [(i - n)^2 + 1] }")
  { /* { dg-optimized "S0 decreasing, S1 constant, S2 split into decreasing and increasing" .-1 } */
    for (int i = 0; i < n; i++)
      a[i] *= 2;
    for (int i = 1; i < n; i++)
      b[i] = b[i - 1] + a[i];
    for (int i = 0; i < 2 * n; i++)
      c[i] += a[0];
  }
}

KERNEL void by_columns(int n, double (*a)[50])
{
#pragma poly schedule("{ S0[i, j] -> [j * n + i] }") /* { dg-optimized "reordered" } */
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      a[i][j] += a[i - 1][j] - a[i][j - 1];
}

/* A scalar passes between the tasks, dates lie far apart, and a task sets errno.  */
KERNEL double sparse(int n, double *a, double *b)
{
  double sum = 1;
#pragma poly schedule("{ S0[i] -> [i^6]; S1[i] -> [i^6, 1] }")
  for (int i = 0; i < n; i++) {
    sum = sum * 0.5 + a[i];
    b[i] = sqrt(sum) > 0.5;
  }
  return sum;
}

int main(void)
{
  for (int n = 2; n < 40; n += 1 + n) {
    SHOW(stated(n, n * (n + 1) / 2, xs, ys, zs));
    SHOW(stated(n, n + 2, xs, ys, zs));
    SHOW(found(n, xs, ys, zs));
    RUN(classes(n, xs, ys, zs));
    RUN(by_columns(n, (double(*)[50])xs));
    SHOW(sparse(n, xs, ys));
  }
#pragma omp parallel num_threads(2)
#pragma omp single
  SHOW(found(9, xs, ys, zs));
}
