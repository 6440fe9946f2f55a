/* A matrix product, for the scripts that try ways of building.  */
#include "../../plugin/arrays.h"

#ifndef STEPS
#define STEPS interchange(i, k, j) parallel
#endif
#define ROWS 4

static double C[N][N];

KERNEL void product(int n, double c[][N], double a[][N], double b[][N])
{
#pragma poly STEPS tile(ROWS)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
}

int main(void)
{
  fill();
  product(N, C, A, B);
  K_OUTPUT(double, C, sizeof C / sizeof(double));
  return finish();
}
