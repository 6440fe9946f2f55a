/* Red-black Gauss-Seidel sweeps for the 2-D Poisson equation.
   A remainder condition puts the statement on a lattice. */
#include "kernel.h"

KERNEL void red_black(int n, int sweeps, double u[n][n], const double f[n][n])
{
#pragma poly auto
  for (int t = 0; t < sweeps; t++)
    for (int colour = 0; colour < 2; colour++)
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          if ((i + j) % 2 == colour)
            u[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1] - f[i][j]);
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int n = k_size(1301, 43), sweeps = k_size(150, 7);
  double *u = K_NEW(double, n *n), *f = K_NEW(double, n *n);
  K_FILL(double, u, n *n, k_real(1, 2));
  K_FILL(double, f, n *n, k_real(-0.01, 0.01));
  k_start();
  red_black(n, sweeps, (double(*)[n])u, (const double(*)[n])f);
  k_stop();
  K_OUTPUT(double, u, n *n);
  return k_report();
}
