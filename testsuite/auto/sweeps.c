/* Stencils, wavefronts and recurrences, at sizes around their tiles and vectors.
   { dg-compare fast -regions 8 -levels {{-O2 -march=native}} -threads {1 3} } */
#include "cases.h"

KERNEL void jacobi(int steps, int m, int n, double a[m][n], double b[m][n])
{
#pragma poly auto /* { dg-optimized "tiled in time" } */
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < m - 1; i++)
      for (int j = 1; j < n - 1; j++)
        b[i][j] = 0.2 * (a[i][j] + a[i][j - 1] + a[i][j + 1] + a[i - 1][j] + a[i + 1][j]);
    for (int i = 1; i < m - 1; i++)
      for (int j = 1; j < n - 1; j++)
        a[i][j] += 0.5 * b[i][j];
  }
}

KERNEL void seidel(int steps, int m, int n, double a[m][n])
{
#pragma poly auto /* { dg-optimized "tiled in time, wavefront" } */
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < m - 1; i++)
      for (int j = 1; j < n - 1; j++)
        a[i][j] = (a[i - 1][j - 1] + a[i - 1][j + 1] + a[i][j - 1] + a[i + 1][j - 1]) / 4;
}

KERNEL void alignment(int m, int n, int d[m][n], const int *s, const int *t)
{
#pragma poly auto /* { dg-optimized "wavefront" } */
  for (int i = 1; i < m; i++)
    for (int j = 1; j < n; j++) {
      int best = d[i - 1][j] > d[i][j - 1] ? d[i - 1][j] : d[i][j - 1];
      d[i][j] = s[i] < t[j] ? d[i - 1][j - 1] + 1 : best;
    }
}

KERNEL void backward_filter(int m, int n, float y[m][n], float x[m][n])
{
#pragma poly auto /* { dg-optimized "vector lanes" } */
  for (int i = 0; i < m; i++) {
    float state = 0;
    for (int j = n - 2; j >= 0; j--) {
      state = 0.5F * state + x[i][j];
      y[i][j] = state - 0.25F * y[i][j + 1];
    }
  }
}

KERNEL void transpose(int m, int n, float to[n][m], float from[m][n])
{
#pragma poly auto /* { dg-optimized "tiled, vector lanes" } */
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      to[j][i] += from[i][j];
}

KERNEL void normal_equations(int m, int n, double a[m][n], double *x, double *r, double *y)
{
#pragma poly auto /* { dg-optimized "fused" } */
  {
    for (int i = 0; i < m; i++)
      for (int j = 0; j < n; j++)
        r[i] += a[i][j] * x[j];
    for (int j = 0; j < n; j++)
      for (int i = 0; i < m; i++)
        y[j] += a[i][j] * r[i];
  }
}

KERNEL void closure(int n, int d[n][n])
{
#pragma poly auto /* { dg-optimized "split, tiled in time" } */
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        d[i][j] ^= d[i][k] & d[k][j];
}

KERNEL void periodic(int steps, int n, double *a, double *b)
{
#pragma poly auto /* { dg-optimized "threads" } */
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < n; i++)
      b[i] = 0.5 * (a[i == 0 ? n - 1 : i - 1] + a[i == n - 1 ? 0 : i + 1]);
    for (int i = 0; i < n; i++)
      a[i] = b[i];
  }
}

static void run(int steps, int m, int n)
{
  DATA(double, a, m *n);
  DATA(double, b, m *n);
  DATA(double, x, n);
  DATA(double, y, n);
  DATA(double, r, m);
  DATA(float, f, m *n);
  DATA(float, g, m *n);
  DATA(int, d, m *n);
  DATA(int, s, m + n);
  jacobi(steps, m, n, (void *)a, (void *)b);
  seidel(steps, m, n, (void *)a);
  PRINT(a, m * n);
  normal_equations(m, n, (void *)a, x, r, y);
  periodic(steps, n, y, x);
  PRINT(y, n);
  backward_filter(m, n, (void *)f, (void *)g);
  transpose(m, n, (void *)g, (void *)f);
  PRINT(g, m * n);
  alignment(m, n, (void *)d, s, s + m);
  closure(m < n ? m : n, (void *)d);
  PRINT(d, m * n);
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  run(1, 3, 3);
  run(9, 18, 34);
  run(3, 131, 9);
  run(19, 70, 1100);
}
