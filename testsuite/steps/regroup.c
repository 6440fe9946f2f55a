/* fuse, distribute and split.
   { dg-compare fast -regions 9 -levels {-O2} } */
#include "cases.h"

KERNEL void other_bounds(int n)
{
#pragma poly fuse
  for (int i = 0; i < n; i++)
    x[i] = A[i][0];
  for (int j = 2; j < n + 2; j++)
    y[j] = x[j - 1] + x[j];
}

KERNEL void three_shifted(int n)
{
#pragma poly fuse(3)
  for (int i = 0; i < n; i++)
    x[i] = A[i][0];
#pragma poly shift(1)
  for (int i = 0; i < n; i++)
    y[i] = x[i + 1];
#pragma poly shift(2)
  for (int i = 0; i < n; i++)
    B[i][0] = y[i + 1];
}

KERNEL void downward(int n)
{
#pragma poly fuse
  for (int i = n; i > 0; i--)
    x[i] = x[i + 1] / 2;
  for (int i = n; i > 0; i -= 2)
    y[i] = x[i] + x[i + 1];
}

KERNEL void both_levels(int n)
{
#pragma poly fuse fuse(j) tile(8, 8) parallel
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      A[i][j] = B[j][i];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      C[i][j] += A[i][j];
}

KERNEL void distribute_temporary(int n)
{
#pragma poly distribute
  for (int i = 1; i < n; i++) {
    double t = x[i - 1] * y[i];
    x[i] = t + 1;
    A[i][0] = t;
  }
}

KERNEL void distribute_inner(int n)
{
#pragma poly distribute(j) interchange
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++) {
      A[i][j] = A[i][j - 1] + 1;
      B[i][j] = A[i][j] * 2;
    }
}

KERNEL void split_mirror(int n)
{
#pragma poly split(i, (n + 1) / 2) parallel
  for (int i = 0; i < n; i++)
    x[i] = x[n - 1 - i] + y[i];
}

KERNEL void split_at_diagonal(int n)
{
#pragma poly split(j, i)
  for (int i = 0; i < n; i++)
    for (int j = n; j >= 0; j -= 2)
      A[i][j] += A[j][i];
}

KERNEL void shift_after_fusion(int n)
{
#pragma poly fuse shift(j, 1)
  for (int i = 0; i < n; i++)
    x[i] = A[i][0];
  for (int j = 0; j < n; j++)
    y[j] = x[j + 1];
}

int main(void)
{
  RUN(other_bounds);
  RUN(three_shifted);
  RUN(downward);
  RUN(both_levels);
  RUN(distribute_temporary);
  RUN(distribute_inner);
  RUN(split_mirror);
  RUN(split_at_diagonal);
  RUN(shift_after_fusion);
}
