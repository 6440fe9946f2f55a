/* Cholesky factorisation, in place, of a lower triangle that is packed row by row.
   Every subscript is a polynomial. */
#include "kernel.h"

#define AT(i, j) ((i) * ((i) + 1) / 2 + (j))

KERNEL void packed_cholesky(int n, double *l)
{
#pragma poly auto
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      for (int k = 0; k < j; k++)
        l[AT(i, j)] -= l[AT(i, k)] * l[AT(j, k)];
      l[AT(i, j)] /= l[AT(j, j)];
    }
    for (int k = 0; k < i; k++)
      l[AT(i, i)] -= l[AT(i, k)] * l[AT(i, k)];
    l[AT(i, i)] = sqrt(l[AT(i, i)]);
  }
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int n = k_size(1901, 59), cells = AT(n, 0);
  double *l = K_NEW(double, cells);
  K_FILL(double, l, cells, k_real(-1, 1));
  for (int i = 0; i < n; i++)
    l[AT(i, i)] += n + 1;
  k_start();
  packed_cholesky(n, l);
  k_stop();
  K_OUTPUT(double, l, cells);
  return k_report();
}
