/* The ways of writing a pragma in C.
   { dg-compare fast -regions 13 -levels {-O0 {-O2 -g -Wall -Wextra}} -threads 2 }
   { dg-options "-fplugin-arg-polyplug-dispatch=no" } */
#include "arrays.h"

#define SIZE (2 * 4)
#define STEPS interchange
#define POLY(...) _Pragma(#__VA_ARGS__)
#define EACH_CELL(i, j, n)                                                                         \
  _Pragma("poly interchange") for (int i = 0; i < (n); i++) for (int j = 0; j < (n); j++)

enum { ROWS = 3 };
typedef double cell;

KERNEL void macros(int n)
{
#pragma poly STEPS, tile(SIZE, IS(ROWS + sizeof(cell), 11)) /* { dg-optimized "tile" } */
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      A[i][j] += B[j][i];
  POLY(poly reverse) /* { dg-optimized "reverse" } */
  for (int i = 0; i < n; i++)
    A[i][0] *= 3;
  EACH_CELL(i, j, n) /* { dg-optimized "interchange" } */
  B[i][j] -= A[i][j];
}

KERNEL void stacked(int n)
{
  int i, j;
#pragma poly reverse(j.tile) /* { dg-optimized "tile" } */

  /* The nearest line comes first, so j.tile exists.  */
#pragma poly tile(0x4, 4u)
  for (i = 0; i < n; i++) {
#pragma poly reverse
    for (j = 0; j < n; j++)
      A[i][j] += i - j;
  }
}

KERNEL void blocks(int n)
{
#pragma poly auto /* { dg-optimized "polyplug" } */
  {
    for (int i = 0; i < n; i++)
      A[0][i] += 1;
    for (int i = 0; i < n; i++)
      B[0][i] += A[0][i];
  }
#pragma scop /* { dg-optimized "polyplug" } */
  double scale = B[1][1];
#pragma poly reverse
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      A[j][i] *= scale;
#pragma endscop
}

KERNEL void positions(int n, int which)
{
  switch (which) {
  case 1:
#pragma poly reverse /* { dg-optimized "reverse" } */
    for (int i = 0; i < n; i++)
      A[i][1] += 1;
    break;
  default:
    break;
  }
  for (int t = 0; t < which; t++) {
    printf("%d\n", t);
#pragma poly reverse /* { dg-optimized "reverse" } */
    for (int i = 0; i < n; i++)
      A[i][2] += t;
  }
  int i = 2;
#pragma poly reverse /* { dg-optimized "reverse" } */
  for (; i < n; i++)
    A[i][3] += i;
#pragma poly fuse /* { dg-optimized "fuse" } */
  for (int k = 0; k < n; k++)
    A[4][k] += k;
  for (i = 0; i < n; i++)
    B[4][i] += A[4][i];
}

KERNEL void with_other_pragmas(int n)
{
#pragma poly reverse /* { dg-optimized "reverse" } */
#pragma GCC ivdep
  for (int i = 0; i < n; i++)
    A[i][5] += 2;
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
#pragma poly reverse /* { dg-optimized "reverse" } */
    for (int j = 0; j < n; j++)
      B[i][j] += A[i][j];
  }
}

static inline void inlined(int n, int row)
{
#pragma poly reverse /* { dg-optimized "reverse" } */
  for (int j = 0; j < n; j++)
    B[row][j] *= 2;
}

int main(void)
{
  fill();
  macros(N);
  stacked(N);
  blocks(N);
  positions(N, 1);
  with_other_pragmas(N);
  inlined(N, 1);
  inlined(N - 1, 2);
  return finish();
}
