/* Closures and eliminations take many steps at once, from snapshots of their pivot rows.  The data
   make each step change its own pivot row.
   { dg-compare fast -regions 3 -levels {{-O2 -march=native}} -threads {1 3} } */
#include "cases.h"

KERNEL void hoisted(int n, unsigned *d)
{
#pragma poly auto /* { dg-optimized "tiled in time" } */
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++) {
      unsigned via = d[i * n + k];
      for (int j = 0; j < n; j++)
        d[i * n + j] += via * d[k * n + j] + 1;
    }
}

KERNEL void unless_far(int n, float **d)
{
#pragma poly auto /* { dg-optimized "tiled in time, vector lanes" } */
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        if (d[i][k] > -3 && d[k][j] > -3 && d[i][k] + d[k][j] < d[i][j])
          d[i][j] = d[i][k] + d[k][j];
}

KERNEL void gauss_jordan(int n, double a[n][n])
{
#pragma poly auto /* { dg-optimized "tiled in time" } */
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      if (i != k) {
        double factor = a[i][k] / a[k][k];
        for (int j = k + 1; j < n; j++)
          a[i][j] -= factor * a[k][j];
      }
}

static void run(int n)
{
  DATA(unsigned, u, n *n);
  DATA(float, f, n *n);
  DATA(double, a, n *n);
  float **rows = (float **)fenced(sizeof(float *) * (size_t)n);
  for (int i = 0; i < n; i++)
    rows[i] = f + i * n;
  hoisted(n, u);
  PRINT(u, n * n);
  unless_far(n, rows);
  PRINT(f, n * n);
  dominate(n, a);
  gauss_jordan(n, (void *)a);
  PRINT(a, n * n);
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  run(2);
  run(32);
  run(33);
  run(107);
}
