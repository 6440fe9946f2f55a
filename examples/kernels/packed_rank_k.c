/* C += alpha A A' for a symmetric C whose lower triangle is packed row by row.
   The subscript of C is a polynomial. */
#include "kernel.h"

KERNEL void packed_rank_k(int n, int m, double alpha, const double *a, double *c)
{
#pragma poly auto
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      for (int k = 0; k < m; k++)
        c[i * (i + 1) / 2 + j] += alpha * a[i * m + k] * a[j * m + k];
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int n = k_size(1403, 53), m = k_size(907, 31), cells = n * (n + 1) / 2;
  double *a = K_NEW(double, n *m), *c = K_NEW(double, cells);
  K_FILL(double, a, n *m, k_real(-1, 1));
  K_FILL(double, c, cells, k_real(-1, 1));
  k_start();
  packed_rank_k(n, m, 0.75, a, c);
  k_stop();
  K_OUTPUT(double, c, cells);
  return k_report();
}
