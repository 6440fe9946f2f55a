/* A double matrix product of the size that the argument gives: the textbook loop, or with
   WITH_BLAS a call of dgemm.  The first product, which starts the threads, is not timed.  */
#include "kernel.h"

#ifdef WITH_BLAS
#include <cblas.h>
#endif

KERNEL void multiply(int n, const double *a, const double *b, double *c)
{
#ifdef WITH_BLAS
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a, n, b, n, 1, c, n);
#else
#pragma poly auto
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
#endif
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int n = argc > 1 ? atoi(argv[1]) : 1000;
  double *a = K_NEW(double, n *n), *b = K_NEW(double, n *n), *c = K_NEW(double, n *n);
  K_FILL(double, a, n *n, k_real(-1, 1));
  K_FILL(double, b, n *n, k_real(-1, 1));
  multiply(n, a, b, c);
  k_start();
  multiply(n, a, b, c);
  k_stop();
  K_OUTPUT(double, c, n *n);
  return k_report();
}
