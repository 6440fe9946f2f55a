/* parallel, unroll, jam, simd, contract and schedule, and explicit steps with auto.
   { dg-compare fast -regions 13 -levels {-O2} } */
#include "cases.h"

KERNEL void inner_threads(int n)
{
#pragma poly parallel(j)
  for (int i = 1; i < n; i++)
    for (int j = 0; j < i; j++)
      A[i][j] = A[i - 1][j + 1] / 2;
}

KERNEL void private_scratch(int n)
{
#pragma poly parallel
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      x[j] = A[i][j] * 2;
    for (int j = 0; j < n; j++)
      B[i][j] = x[n - 1 - j];
  }
}

KERNEL void unrolled(int n)
{
#pragma poly unroll(j : 3)
  for (int i = 0; i < n; i++)
    for (int j = n; j > i; j -= 2)
      x[i] += A[i][j];
}

KERNEL void jammed_triangle(int n)
{
#pragma poly jam(i : 4)
  for (int i = 0; i < n; i++) {
    x[i] = 0;
    for (int j = 0; j < i; j++)
      x[i] += A[i][j] * y[j];
  }
}

KERNEL void outer_lanes(int n)
{
#pragma poly simd
  for (int j = 0; j < n; j++)
    for (int i = 1; i < n; i++)
      A[i][j] = A[i - 1][j] * 0.5 + x[i];
}

KERNEL void register_tile(int n)
{
#pragma poly tile(i : 16, j : 16, k : 32) pack(B) jam(i : 4) simd(j : 8) parallel
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i][j] += A[i][k] * B[k][j];
}

KERNEL void contraction(int n)
{
#pragma poly contract
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i][j] += A[i][k] * B[j][k];
}

KERNEL void written_schedule(int n)
{
#pragma poly schedule("[n] -> { S0[i] -> [0, -i]; S1[i, j] -> [1, floor(j / 4), i, j] }")
  for (int i = 0; i < n; i++) {
    x[i] = y[i];
    for (int j = 0; j < n; j++)
      x[i] += A[j][i];
  }
}

KERNEL void steps_then_auto(int n)
{
#pragma poly tile(i : 16) parallel(i.tile) auto
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i][j] += A[i][k] * B[k][j];
}

KERNEL void auto_inside(int n)
{
#pragma poly reverse
  for (int i = 0; i < n; i++) {
#pragma poly auto
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i][k] += A[k][j] * B[i][j];
  }
}

KERNEL void equal_dates(int n)
{
#pragma poly schedule("{ S0[i, j] -> [i + j]; S1[i] -> [n + i] }")
  for (int i = 1; i < n; i++) {
    for (int j = 1; j < n; j++)
      A[i][j] = A[i - 1][j] / A[i][j - 1];
    x[0] = x[0] / 2 + A[i][n - 1];
  }
}

KERNEL void counter_hides_constant(int n)
{
  int i = 0, j = 0;
#pragma poly tile(j) simd(j)
  for (i = 0; i < n; i++)
    for (j = 0; j < n; j++)
      A[i][j] += x[j];
}

KERNEL void spellings_of_reductions(int n)
{
  double top = -INFINITY;
  int count = 0, unused = 0;
#pragma poly reduction(max : top) reduction(min : *y) reduction(+ : unused, count) parallel simd(j)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      if (A[i][j] > top)
        top = A[i][j];
      *y = B[i][j] < *y ? B[i][j] : *y;
      unused += A[i][j] > 0.7;
      count++;
    }
  x[0] = top + count;
}

int main(void)
{
  RUN(inner_threads);
  RUN(private_scratch);
  RUN(unrolled);
  RUN(jammed_triangle);
  RUN(outer_lanes);
  RUN(register_tile);
  RUN(contraction);
  RUN(written_schedule);
  RUN(steps_then_auto);
  RUN(auto_inside);
  RUN(equal_dates);
  RUN(counter_hides_constant);
  RUN(spellings_of_reductions);
}
