/* The Euclidean distance of every pair of points, in the condensed form of SciPy's pdist.
   A running counter gives the place of each result. */
#include "kernel.h"

KERNEL size_t distances(int n, int dims, const double *x, double *out)
{
  size_t k = 0;
#pragma poly auto
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++) {
      double sum = 0;
      for (int d = 0; d < dims; d++) {
        double gap = x[i * dims + d] - x[j * dims + d];
        sum += gap * gap;
      }
      out[k++] = sqrt(sum);
    }
  return k;
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int n = k_size(3001, 47), dims = k_size(203, 13);
  double *x = K_NEW(double, n *dims), *out = K_NEW(double, n *(n - 1) / 2);
  K_FILL(double, x, n *dims, k_real(-1, 1));
  k_start();
  size_t count = distances(n, dims, x, out);
  k_stop();
  K_OUTPUT(size_t, &count, 1);
  K_OUTPUT(double, out, count);
  return k_report();
}
