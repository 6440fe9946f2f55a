/* The assignment step of k-means: each point's nearest centre, and its squared distance.
   A sum of squares inside a search for the smallest, which also keeps its place. */
#include "kernel.h"
#include <float.h>

KERNEL void assign(int n, int k, int dim, const double *points, const double *centres, int *label,
                   double *distance)
{
#pragma poly auto
  for (int i = 0; i < n; i++) {
    double best = DBL_MAX;
    int nearest = 0;
    for (int c = 0; c < k; c++) {
      double sum = 0;
      for (int d = 0; d < dim; d++) {
        double diff = points[i * dim + d] - centres[c * dim + d];
        sum += diff * diff;
      }
      if (sum < best) {
        best = sum;
        nearest = c;
      }
    }
    label[i] = nearest;
    distance[i] = best;
  }
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int n = k_extent(90001, 53, 65536, 6000011, 450001), k = k_extent(101, 7, 128, 10, 201);
  int dim = k_extent(61, 11, 64, 3, 61);
  double *points = K_NEW(double, n *dim), *centres = K_NEW(double, k *dim);
  double *distance = K_NEW(double, n);
  int *label = K_NEW(int, n);
  K_FILL(double, points, n *dim, k_real(-1, 1));
  K_FILL(double, centres, k *dim, k_real(-1, 1));
  k_start();
  assign(n, k, dim, points, centres, label, distance);
  k_stop();
  K_OUTPUT(int, label, n);
  K_OUTPUT(double, distance, n);
  return k_report();
}
