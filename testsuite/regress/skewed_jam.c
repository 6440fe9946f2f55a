/* Two statements whose parallel loops are skewed against each other are not jammed: the groups
   would search for their members, and take minutes.
   { dg-compare fast -levels {-O1} -threads {2} } */
#include "../auto/cases.h"

KERNEL void update(int n, int m, unsigned a[n][n], const int *c, const int *d)
{
#pragma poly auto
  for (int i = 0; i < n; i++)
    for (int j = 2; j < m; j++)
      for (int k = 2; k < n; k++) {
        if (c[j * n + k] > 7)
          a[i][j] = 2;
        a[j][k] -= 3U * (unsigned)d[j * n + i];
      }
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int n = k_size(500, 0);
  DATA(unsigned, a, n *n);
  DATA(int, c, n *n);
  DATA(int, d, n *n);
  update(n, 9, (void *)a, c, d);
  PRINT(a, n * n);
}
