/* Conditional and partial writes to what looks like scratch memory.  { dg-compare-ways either } */
#include "../lib/cases.h"

/* Rows get shorter, so the last one does not write all that remains in T.  */
KERNEL void shrinking(int n, double (*a)[40], double *t)
{
  POLY(parallel)
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n - i; j++)
      t[j] = a[i][j] * 2;
    for (int j = 0; j < n - i; j++)
      a[i][j] = t[n - i - 1 - j];
  }
}

/* The tail of T is read as the caller left it.  */
KERNEL void partly_written(int n, int m, double (*a)[40], double *t)
{
  POLY(tile(4))
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++)
      t[j] = a[i][j] * 2;
    for (int j = 0; j < n; j++)
      a[i][j] = t[n - 1 - j];
  }
}

/* Where the condition fails, an earlier row's value shows through.  */
KERNEL void conditionally_written(int n, double (*a)[40], double *t)
{
  POLY(tile(4))
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      if (a[i][j] > 0)
        t[j] = a[i][j];
    for (int j = 0; j < n; j++)
      a[i][j] = t[n - 1 - j];
  }
}

KERNEL double sticky_scalar(int n, double (*a)[40])
{
  double t = 7;
  POLY(tile(4), unroll(j : 2))
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      if (a[i][j] > 0.5)
        t = a[i][j];
      a[i][j] = t;
    }
  return t;
}

/* With no column, the scalar keeps the value of the row before.  */
KERNEL void set_in_empty_loop(int n, int m, double (*a)[40], double *out)
{
  double t = 7;
  POLY(tile(4))
  for (int i = 0; i < n; i++) {
    for (int j = i; j < m; j++)
      t = a[i][j];
    out[i] = t;
  }
}

int main(void)
{
  double(*a)[40] = (double(*)[40])xs;
  for (int n = 0; n < 40; n += 13) {
    RUN(shrinking(n, a, ys));
    RUN(partly_written(n, 13, a, ys));
    RUN(conditionally_written(n, a, ys));
    SHOW(sticky_scalar(n, a));
    RUN(set_in_empty_loop(n, 13, a, ys));
  }
}
