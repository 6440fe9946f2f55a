/* D2Q9 lattice Boltzmann: each cell pulls nine populations from its neighbours and relaxes them.
   Constant tables of directions in the subscripts, a local array, one call for each time step. */
#include "kernel.h"

static const int cx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
static const int cy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const double weight[9] = {4.0 / 9,  1.0 / 9,  1.0 / 9,  1.0 / 9, 1.0 / 9,
                                 1.0 / 36, 1.0 / 36, 1.0 / 36, 1.0 / 36};

KERNEL void stream_and_collide(int nx, int ny, double omega, const double *src, double *dst)
{
#pragma poly auto
  for (int y = 1; y < ny - 1; y++)
    for (int x = 1; x < nx - 1; x++) {
      double f[9], rho = 0, ux = 0, uy = 0;
      for (int q = 0; q < 9; q++) {
        f[q] = src[(q * ny + y - cy[q]) * nx + x - cx[q]];
        rho += f[q];
        ux += cx[q] * f[q];
        uy += cy[q] * f[q];
      }
      ux /= rho;
      uy /= rho;
      for (int q = 0; q < 9; q++) {
        double cu = 3 * (cx[q] * ux + cy[q] * uy);
        double eq = weight[q] * rho * (1 + cu + 0.5 * cu * cu - 1.5 * (ux * ux + uy * uy));
        dst[(q * ny + y) * nx + x] = f[q] + omega * (eq - f[q]);
      }
    }
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int nx = k_extent(403, 27, 512, 19, 1303), ny = k_extent(301, 17, 256, 6401, 931);
  int steps = k_size(90, 3), cells = nx * ny;
  double *a = K_NEW(double, 9 * cells), *b = K_NEW(double, 9 * cells);
  for (int q = 0; q < 9; q++)
    K_FILL(double, a + q * cells, cells, weight[q] * k_real(0.95, 1.05));
  memcpy(b, a, sizeof *a * 9 * cells);
  k_start();
  for (int t = 0; t < steps; t++)
    stream_and_collide(nx, ny, 1.2, t % 2 ? b : a, t % 2 ? a : b);
  k_stop();
  K_OUTPUT(double, a, 9 * cells);
  K_OUTPUT(double, b, 9 * cells);
  return k_report();
}
