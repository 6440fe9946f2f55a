/* A small size runs the nest as written.
   { dg-compare fallback -reason "too little work" -profit yes -regions 1 -levels {-O2} } */
#include "cases.h"

KERNEL void any_size(int n, double c[n][n], double a[n][n])
{
#pragma poly auto /* { dg-optimized "contraction" } */
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * a[k][j];
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  RUN(any_size(7, (void *)xs, (void *)ys));
}
