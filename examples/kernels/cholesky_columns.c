/* Column-by-column Cholesky factorisation A = L * L^T into a separate array.
   Counters and temporaries declared at the top of the function, sqrt, triangular bounds. */
#include "kernel.h"

KERNEL void factor(int n, const double *a, double *l)
{
  int i, j, k;
  double s, pivot;
#pragma poly auto
  for (j = 0; j < n; j++) {
    s = a[j * n + j];
    for (k = 0; k < j; k++)
      s -= l[j * n + k] * l[j * n + k];
    pivot = sqrt(s);
    l[j * n + j] = pivot;
    for (i = j + 1; i < n; i++) {
      s = a[i * n + j];
      for (k = 0; k < j; k++)
        s -= l[i * n + k] * l[j * n + k];
      l[i * n + j] = s / pivot;
    }
  }
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int n = k_extent(1701, 45, 2048, 1701, 3601);
  double *a = K_NEW(double, n *n), *l = K_NEW(double, n *n);
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++)
      a[i * n + j] = a[j * n + i] = k_real(-1, 1);
    a[i * n + i] = n + k_real(0, 1);
  }
  k_start();
  factor(n, a, l);
  k_stop();
  K_OUTPUT(double, l, n *n);
  return k_report();
}
