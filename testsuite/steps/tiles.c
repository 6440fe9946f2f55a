/* tile, and the steps that work on tiles: wavefront, pipeline and pack.
   { dg-compare fast -regions 7 -levels {-O2} } */
#include "cases.h"

KERNEL void product(int n)
{
#pragma poly interchange(i, k, j) tile(8, 16, 32) pack(B) parallel
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i][j] += A[i][k] * B[k][j];
}

KERNEL void default_sizes(int n)
{
#pragma poly tile
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      A[i][j] = B[j][i];
}

KERNEL void tiles_of_tiles(int n)
{
#pragma poly tile(i : 4, j : 4) tile(i.tile : 3, j.tile : 2) interchange(j.tile, i.tile)
  for (int i = 0; i < n; i++)
    for (int j = n; j > i; j -= 3)
      A[i][j] += B[j][i];
}

KERNEL void imperfect(int n)
{
#pragma poly tile(8, 8, 8)
  for (int k = 0; k < n; k++) {
    for (int j = k + 1; j < n; j++)
      A[k][j] /= A[k][k] + 9;
    for (int i = k + 1; i < n; i++)
      for (int j = k + 1; j < n; j++)
        A[i][j] -= A[i][k] * A[k][j];
  }
}

KERNEL void diagonals(int n)
{
#pragma poly tile(8, 8) wavefront
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      A[i][j] = (A[i - 1][j] + A[i][j - 1]) / 2;
}

KERNEL void trailing_threads(int n)
{
#pragma poly tile(4, 16) pipeline
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      A[i][j] = (A[i - 1][j] + A[i][j - 1]) / 2;
}

KERNEL void time_tiles(int n)
{
#pragma poly skew(i, t, 2) tile(4, 16) wavefront
  for (int t = 0; t < n; t++) {
    for (int i = 1; i < n; i++)
      y[i] = (x[i - 1] + x[i + 1]) / 2;
#pragma poly shift(1)
    for (int i = 1; i < n; i++)
      x[i] = (y[i - 1] + y[i + 1]) / 2;
  }
}

int main(void)
{
  RUN(product);
  RUN(default_sizes);
  RUN(tiles_of_tiles);
  RUN(imperfect);
  RUN(diagonals);
  RUN(trailing_threads);
  RUN(time_tiles);
}
