/* Gradient descent for ridge regression: r = A*x - b, g = A^T*r, x -= rate*(g + lambda*x).
   A matrix-vector chain inside an iteration loop, VLA parameters, a column-wise walk. */
#include "kernel.h"

KERNEL void descend(int m, int n, int iters, double rate, double lambda, double a[m][n],
                    const double b[m], double x[n], double r[m], double g[n])
{
#pragma poly auto
  for (int it = 0; it < iters; it++) {
    for (int i = 0; i < m; i++) {
      r[i] = -b[i];
      for (int j = 0; j < n; j++)
        r[i] += a[i][j] * x[j];
    }
    for (int j = 0; j < n; j++) {
      g[j] = 0.0;
      for (int i = 0; i < m; i++)
        g[j] += a[i][j] * r[i];
    }
    for (int j = 0; j < n; j++)
      x[j] -= rate * (g[j] + lambda * x[j]);
  }
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int m = k_extent(3701, 51, 4096, 400001, 11701), n = k_extent(2503, 35, 2048, 23, 7903),
      iters = k_size(6, 3);
  double *a = K_NEW(double, m *n), *b = K_NEW(double, m), *x = K_NEW(double, n);
  double *r = K_NEW(double, m), *g = K_NEW(double, n);
  K_FILL(double, a, m *n, k_real(-1, 1));
  K_FILL(double, b, m, k_real(-1, 1));
  K_FILL(double, x, n, k_real(-1, 1));
  k_start();
  descend(m, n, iters, 0.5 / m, 0.1, (double(*)[n])a, b, x, r, g);
  k_stop();
  K_OUTPUT(double, x, n);
  K_OUTPUT(double, r, m);
  K_OUTPUT(double, g, n);
  return k_report();
}
