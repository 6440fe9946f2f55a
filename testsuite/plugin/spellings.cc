// The ways of writing a pragma in C++.
// { dg-compare fast -regions 15 -levels {-O0 {-O2 -g -std=c++20}} -threads 2 }
// { dg-options "-std=c++17 -Wall -Wextra -fplugin-arg-polyplug-dispatch=no" }
#include "arrays.h"

namespace sizes
{
constexpr int rows = 4;
enum class scoped { columns = 2 };
struct tuning {
  static constexpr int rows = 7;
};
} // namespace sizes
using sizes::rows; // NOLINT(misc-unused-using-decls): a pragma uses it

template <int Size, typename T> KERNEL void sized(T n)
{
  constexpr int twice = 2 * Size;
#pragma poly tile(Size, IS(twice + rows, 2 * Size + 4)) // { dg-optimized "tile" }
  for (T i = 0; i < n; i++)
    for (T j = 0; j < n; j++)
      A[i][j] += B[j][i];
}

template <typename Tuning, typename T> KERNEL void qualified(int n)
{
#pragma poly tile(IS(Tuning::rows, 7), IS(sizeof(T), 2)) // { dg-optimized "tile" }
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      A[i][j] += B[j][i];
#pragma poly tile(IS(sizes::tuning::rows + sizes::scoped::columns, 9)) // { dg-optimized "tile" }
  for (int i = 0; i < n; i++)
    B[i][i] += 1;
}

template <typename T> KERNEL void block(T n)
{
#pragma poly auto // { dg-optimized "polyplug" }
  {
    for (T i = 0; i < n; i++)
      A[0][i] += 1;
    for (T i = 0; i < n; i++)
      B[0][i] += A[0][i];
  }
  printf("%g\n", B[0][1]);
#pragma scop // { dg-optimized "polyplug" }
  for (T i = 0; i < n; i++)
    for (T j = 0; j < n; j++)
      A[j][i] *= 2;
#pragma endscop
}

template <int Size> struct holder {
  static constexpr int size = Size + 1;
  int n;
  explicit holder(int count) : n(count)
  {
#pragma poly reverse // { dg-optimized "reverse" }
    for (int i = 0; i < n; i++)
      A[i][1] += i;
  }
  void method() const
  {
#pragma poly tile(IS(size, 6)) // { dg-optimized "tile" }
    for (int i = 0; i < n; i++)
      A[i][2] += i;
  }
};

KERNEL void lambdas(int n)
{
  const int size = 4;
  auto plain = [&] {
#pragma poly tile(size, size) // { dg-optimized "tile" }
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        B[i][j] += A[j][i];
  };
  auto generic = [=](auto step) {
#pragma poly interchange // { dg-optimized "interchange" }
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        B[j][i] += step;
  };
  plain();
  generic(size);
}

constexpr int squares(int n)
{
  int table[N] = {};
#pragma poly reverse // { dg-optimized "reverse" }
  for (int i = 0; i < n; i++)
    table[i] = i * i;
  return table[n - 1];
}
static_assert(squares(4) == 9);

KERNEL void ranges()
{
#pragma poly interchange(cell, row) // { dg-optimized "interchange" }
  for (auto &row : A)
    for (double &cell : row)
      cell *= 3;
}

template <typename Row> KERNEL void dependent_range(Row &row)
{
#pragma poly reverse(cell) // { dg-optimized "reverse" }
  for (auto &cell : row)
    cell += 1;
}

KERNEL void unbraced(int n)
{
  if (n > 2)
#pragma poly reverse // { dg-optimized "reverse" }
    for (int i = 0; i < n; i++)
      A[i][4] += 1;
  else
    A[0][0] = 0;
  for (int t = 0; t < 2; t += printf("x"))
#pragma poly reverse // { dg-optimized "reverse" }
#pragma GCC unroll 2
    for (int i = 0; i < n; i++)
      A[i][5] += 1;
}

int main()
{
  fill();
  sized<2>(long{N});
  sized<3>(int{N});
  qualified<sizes::tuning, short>(N);
  block(int{N});
  holder<5>(N).method();
  lambdas(N);
  A[0][0] += squares(k_size(N, N));
  ranges();
  dependent_range(B[3]);
  unbraced(N);
  return finish();
}
