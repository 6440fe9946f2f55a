/* The Thomas algorithm on many tridiagonal systems, one to a row.
   A forward and a backward recurrence with divisions, and one scratch row for all systems. */
#include "kernel.h"

KERNEL void solve(int systems, int n, const double lower[][n], const double diag[][n],
                  const double upper[][n], double x[][n], double *scratch)
{
#pragma poly auto
  for (int s = 0; s < systems; s++) {
    scratch[0] = upper[s][0] / diag[s][0];
    x[s][0] /= diag[s][0];
    for (int i = 1; i < n; i++) {
      double m = 1.0 / (diag[s][i] - lower[s][i] * scratch[i - 1]);
      scratch[i] = upper[s][i] * m;
      x[s][i] = (x[s][i] - lower[s][i] * x[s][i - 1]) * m;
    }
    for (int i = n - 2; i >= 0; i--)
      x[s][i] -= scratch[i] * x[s][i + 1];
  }
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int systems = k_extent(1501, 19, 2048, 50021, 4801), n = k_extent(403, 27, 256, 12, 1263);
  int steps = k_size(40, 2), count = systems * n;
  double(*lower)[n] = k_alloc(sizeof(double) * count), (*diag)[n] = k_alloc(sizeof(double) * count);
  double(*upper)[n] = k_alloc(sizeof(double) * count), (*x)[n] = k_alloc(sizeof(double) * count);
  double *scratch = K_NEW(double, n);
  K_FILL(double, lower, count, k_real(-0.6, -0.4));
  K_FILL(double, upper, count, k_real(-0.6, -0.4));
  K_FILL(double, diag, count, k_real(1.9, 2.1));
  K_FILL(double, x, count, k_real(1, 2));
  k_start();
  for (int t = 0; t < steps; t++)
    solve(systems, n, lower, diag, upper, x, scratch);
  k_stop();
  K_OUTPUT(double, x, count);
  return k_report();
}
