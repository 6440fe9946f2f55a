/* C = alpha*A*B + beta*C in double.
   Flat row-major arrays with leading dimensions, no restrict, a scalar accumulator. */
#include "kernel.h"

KERNEL void dgemm(int m, int n, int k, double alpha, const double *a, int lda, const double *b,
                  int ldb, double beta, double *c, int ldc)
{
#pragma poly auto
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      double acc = 0.0;
      for (int p = 0; p < k; p++)
        acc += a[i * lda + p] * b[p * ldb + j];
      c[i * ldc + j] = alpha * acc + beta * c[i * ldc + j];
    }
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int m = k_extent(403, 37, 512, 500009, 1403), n = k_extent(947, 43, 512, 19, 1547),
      k = k_extent(877, 29, 1024, 31, 1477);
  int padding = k_extent(1, 1, 0, 1, 1);
  int lda = k + 5 * padding, ldb = n + 3 * padding, ldc = n + 7 * padding;
  double *a = K_NEW(double, m *lda), *b = K_NEW(double, k *ldb), *c = K_NEW(double, m *ldc);
  K_FILL(double, a, m *lda, k_real(-1, 1));
  K_FILL(double, b, k *ldb, k_real(-1, 1));
  K_FILL(double, c, m *ldc, k_real(-1, 1));
  k_start();
  dgemm(m, n, k, 1.3, a, lda, b, ldb, 0.7, c, ldc);
  k_stop();
  K_OUTPUT(double, c, m *ldc);
  return k_report();
}
