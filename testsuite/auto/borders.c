/* Statements that choose at their borders, or by their data, run in vectors in their interior.
   { dg-compare fast -regions 6 -levels {{-O2 -march=native}} -threads {1 3} } */
#include "cases.h"

KERNEL void common_subsequence(int m, int n, int d[m][n], const int *s, const int *t)
{
#pragma poly auto /* { dg-optimized "wavefront" } */
  for (int i = 1; i < m; i++)
    for (int j = 1; j < n; j++)
      if (s[i] < t[j])
        d[i][j] = d[i - 1][j - 1] + 1;
      else if (d[i - 1][j] > d[i][j - 1])
        d[i][j] = d[i - 1][j];
      else
        d[i][j] = d[i][j - 1];
}

KERNEL void torus(int m, int n, float *to, const float *from)
{
#pragma poly auto
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      to[i * n + j] = from[(i + m - 1) % m * n + j] + from[(i + 1) % m * n + j] -
                      from[i * n + (j + n - 1) % n] - from[i * n + (j + 1) % n];
}

KERNEL void clamped(int m, int n, int radius, const float *taps, float *to, const float *from)
{
#pragma poly auto /* { dg-optimized "vector lanes" } */
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = -radius; k <= radius; k++) {
        int at = j + k < 0 ? 0 : j + k;
        sum += taps[k + radius] * from[i * n + (at < n ? at : n - 1)];
      }
      to[i * n + j] = sum;
    }
}

KERNEL void padded(int m, int n, int radius, const float *taps, float *to, const float *from)
{
#pragma poly auto /* { dg-optimized "vector lanes" } */
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = -radius; k <= radius; k++)
        sum += taps[k + radius] * (j + k >= 0 && j + k < n ? from[i * n + j + k] : 0.5F);
      to[i * n + j] = sum;
    }
}

/* Data keep the reads within FROM, which is shorter than the loop.  */
KERNEL void masked(int m, int n, const int *wanted, float *to, const float *from)
{
#pragma poly auto
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      if (wanted[j] > 0)
        to[i * n + j] = from[j];
      else
        to[i * n + j] = -to[i * n + j];
}

/* The arms store to different cells, so they stay two statements.  */
KERNEL void apart(int m, int n, const int *wanted, float *to)
{
#pragma poly auto
  for (int i = 0; i < m; i++)
    for (int j = 1; j < n; j++)
      if (wanted[j] > 0)
        to[i * n + j] = 1;
      else
        to[i * n + j - 1] = 2;
}

static void run(int m, int n, int radius)
{
  DATA(int, d, m *n);
  DATA(int, s, m + n);
  DATA(float, taps, 2 * radius + 1);
  DATA(float, f, m *n);
  DATA(float, g, m *n);
  DATA(float, few, n / 2 + 1);
  common_subsequence(m, n, (void *)d, s, s + m);
  PRINT(d, m * n);
  torus(m, n, g, f);
  clamped(m, n, radius, taps, f, g);
  padded(m, n, radius, taps, g, f);
  PRINT(g, m * n);
  apart(m, n, s, g);
  for (int j = n / 2 + 1; j < n; j++)
    s[j] = 0;
  masked(m, n, s, g, few);
  PRINT(g, m * n);
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  run(2, 2, 3);
  run(18, 34, 1);
  run(131, 9, 5);
  run(70, 1100, 4);
}
