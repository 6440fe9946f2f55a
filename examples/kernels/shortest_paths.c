/* All-pairs shortest paths by in-place min-plus relaxation (Floyd-Warshall) on int weights.
   A VLA parameter and a MIN macro. */
#include "kernel.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define FAR 1000000

KERNEL void relax(int n, int dist[n][n])
{
#pragma poly auto
  for (int via = 0; via < n; via++)
    for (int from = 0; from < n; from++)
      for (int to = 0; to < n; to++)
        dist[from][to] = MIN(dist[from][to], dist[from][via] + dist[via][to]);
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int n = k_extent(1003, 43, 1024, 1003, 2161);
  int *dist = K_NEW(int, n *n);
  K_FILL(int, dist, n *n, k_int(0, 9) ? FAR : k_int(1, 999));
  for (int i = 0; i < n; i++)
    dist[i * n + i] = 0;
  k_start();
  relax(n, (int(*)[n])dist);
  k_stop();
  K_OUTPUT(int, dist, n *n);
  return k_report();
}
