/* A float that sums doubles is rounded at each step, also in vectors, where GCC before 14 cancels
   a narrowing against the widening that follows it.
   { dg-compare fast -levels {-O2 {-O2 -march=native}} -threads {1} } */
#include "../auto/cases.h"

KERNEL void jammed(int n, float alpha, const double *a, const float *b, float *c)
{
#pragma poly jam(j : 4)
  for (int i = 0; i < n; i++)
    for (int j = i; j < n; j++) {
      float sum = 0;
      for (int k = 2; k >= 0; k--)
        sum += alpha * a[i * 3 + k] * b[(j + k) * n + i];
      c[i * n + j] = sum > 0.3F ? sum : 0.3F;
    }
}

KERNEL void in_lanes(int n, const double *a, float *c)
{
#pragma poly simd
  for (int j = 0; j < n; j++)
    c[j] = (float)(a[j] - (double)(float)a[j]);
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int n = k_size(63, 0);
  DATA(double, a, 3 * n);
  DATA(float, b, (n + 2) * n);
  DATA(float, c, n *n);
  jammed(n, 0.7F, a, b, c);
  PRINT(c, n * n);
  in_lanes(n, a, c);
  PRINT(c, n);
}
