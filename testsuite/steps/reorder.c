/* reverse, interchange, skew and shift, on every shape of nest.
   { dg-compare fast -regions 9 -levels {-O0 -O2} } */
#include "cases.h"

KERNEL void reverse_inner(int n)
{
#pragma poly reverse(j)
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++)
      A[i][j] = A[i - 1][j + 1] + x[j];
}

KERNEL void reverse_downward_strided(int n)
{
#pragma poly reverse
  for (int i = n - 1; i >= 0; i -= 3)
    x[i] = x[i + 1] * y[i];
}

KERNEL void reverse_twice(int n)
{
#pragma poly reverse, reverse
  for (int i = 1; i < n; i++)
    x[i] = x[i - 1] + y[i];
}

KERNEL void interchange_triangle(int n)
{
#pragma poly interchange
  for (int i = 1; i < n; i++)
    for (int j = i; j >= 1; j -= 2)
      A[i][j] = A[i - 1][j] + A[i][j + 2];
}

KERNEL void interchange_with_accumulator(int n)
{
#pragma poly interchange(i, k, j)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += A[i][k] * B[k][j];
      C[i][j] = sum;
    }
}

KERNEL void interchange_by_sinking(int n)
{
#pragma poly interchange
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++)
      x[i] -= A[i][j] * x[j];
    x[i] /= A[i][i];
  }
}

KERNEL void skew_then_interchange(int n)
{
#pragma poly skew(j, i, 1) interchange
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++)
      A[i][j] = A[i - 1][j + 1] * 0.5 + B[i][j];
}

KERNEL void nearest_line_first(int n)
{
#pragma poly interchange
#pragma poly reverse(j)
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++)
      A[i][j] = A[i - 1][j + 1] + 1;
}

KERNEL void inner_pragma_first(int n)
{
#pragma poly interchange
  for (int i = 1; i < n; i++) {
    _Pragma("poly reverse") for (int j = 0; j < n; j++) A[i][j] = A[i - 1][j + 1] + 1;
  }
}

int main(void)
{
  RUN(reverse_inner);
  RUN(reverse_downward_strided);
  RUN(reverse_twice);
  RUN(interchange_triangle);
  RUN(interchange_with_accumulator);
  RUN(interchange_by_sinking);
  RUN(skew_then_interchange);
  RUN(nearest_line_first);
  RUN(inner_pragma_first);
}
