/* Contractions of several forms, with edges in every register tile and block.
   { dg-compare fast -regions 7 -levels {{-O2 -march=native}} -threads {1 3} } */
#include "cases.h"

KERNEL void product(int m, int n, int k, double *c, const double *a, const double *b)
{
#pragma poly auto /* { dg-optimized "contraction" } */
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int p = 0; p < k; p++)
        c[i * n + j] += a[i * k + p] * b[p * n + j];
}

KERNEL void lower_gram(int n, int k, float *c, const float *a)
{
#pragma poly auto /* { dg-optimized "contraction" } */
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) {
      float sum = 0;
      for (int p = 0; p < k; p++)
        sum += a[p * n + i] * a[p * n + j];
      c[i * n + j] = sum / 3;
    }
}

KERNEL void widening(int n, int k, int *c, const signed char *a, const signed char *b)
{
#pragma poly auto /* { dg-optimized "contraction" } */
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int p = 0; p < k; p++)
        c[i * n + j] += (a[i * k + p] - 3) * b[j * k + p];
}

KERNEL void min_plus(int n, int *c, const int *a)
{
#pragma poly auto /* { dg-optimized "contraction" } */
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int p = 0; p < n; p++)
        if (a[i * n + p] + a[p * n + j] < c[i * n + j])
          c[i * n + j] = a[i * n + p] + a[p * n + j];
}

KERNEL void convolution(int n, int filters, int taps, float *out, const float *in, const float *w)
{
  int m = n - taps + 1;
#pragma poly auto /* { dg-optimized "contraction" } */
  for (int f = 0; f < filters; f++)
    for (int y = 0; y < m; y++)
      for (int x = 0; x < m; x++)
        for (int u = 0; u < taps; u++)
          for (int v = 0; v < taps; v++)
            out[(f * m + y) * m + x] += in[(y + u) * n + x + v] * w[(f * taps + u) * taps + v];
}

KERNEL void right_looking_lu(int n, double a[n][n])
{
#pragma poly auto /* { dg-optimized "contraction" } */
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++) {
      a[i][k] /= a[k][k];
      for (int j = k + 1; j < n; j++)
        a[i][j] -= a[i][k] * a[k][j];
    }
}

KERNEL void forward_solve(int n, double *x, const double *l)
{
#pragma poly auto /* { dg-optimized "tiled, vector lanes" } */
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++)
      x[i] -= l[i * n + j] * x[j];
    x[i] /= l[i * n + i];
  }
}

static void run(int n, int k)
{
  int cells = n * (n > k ? n : k), m = n - 2;
  DATA(double, c, n *n);
  DATA(double, a, n *k);
  DATA(double, x, n);
  DATA(float, f, 7 * n * n);
  DATA(float, g, cells);
  DATA(float, w, 7 * 9);
  DATA(int, sums, n *n);
  DATA(int, steps, n *n);
  DATA(signed char, bytes, n *k);
  product(n, n, k, c, a, a);
  PRINT(c, n * n);
  lower_gram(n, k, f, g);
  convolution(n, 7, 3, f + 7L * (n * n - m * m), g + cells - (long)n * n, w);
  PRINT(f, 7 * n * n);
  widening(n, k, sums, bytes, bytes);
  PRINT(sums, n * n);
  min_plus(n, sums, steps);
  PRINT(sums, n * n);
  dominate(n, c);
  right_looking_lu(n, (void *)c);
  forward_solve(n, x, c);
  PRINT(c, n * n);
  PRINT(x, n);
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  run(3, 1);
  run(33, 7);
  run(96, 257);
  run(401, 35);
}
