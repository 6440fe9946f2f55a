/* The numbers of steps may be any integer constant of C++.
   { dg-compare fast -regions 4 -levels {-O2} } */
#include "cases.h"

#define HALF (SIDE / 2)
struct Blocking {
  static constexpr int rows = 5;
};

template <int size, typename T> KERNEL void transpose(int n)
{
#pragma poly tile(size, 64 / sizeof(double)) /* { dg-optimized "tile" } */
  for (T i = 0; i < (T)n; i++)
    for (T j = 0; j < (T)n; j++)
      A[i][j] = B[j][i];
}

KERNEL void named(int n)
{
  constexpr int factor = 2;
#pragma poly skew(j, i, factor) tile(i : Blocking::rows, j : HALF - 1) unroll(j : factor << 1)
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++)
      A[i][j] = A[i - 1][j + 2] / 2;
}

KERNEL void in_lambda(int n)
{
  auto sweep = [&](double scale) {
#pragma poly interchange parallel
    for (int i = 1; i < n; i++)
      for (int j = 0; j < n; j++)
        A[i][j] = A[i - 1][j] * scale;
  };
  sweep(0.5);
}

int main()
{
  RUN((transpose<4, int>));
  RUN((transpose<7, size_t>));
  RUN(named);
  RUN(in_lambda);
}
