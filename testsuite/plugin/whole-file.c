/* The option `auto` finds the largest nests that can be modelled, and is silent about the rest.
   { dg-compare fast -regions 6 -levels {-O0 -O2} -threads 2 -openmp no }
   { dg-options "-fplugin-arg-polyplug-auto -fplugin-arg-polyplug-dispatch=no" } */
#include <stdio.h>

enum { N = 19 };
static double A[N][N], B[N][N];

static double weight(int i, int j)
{
  return i * 0.5 - j;
}

__attribute__((noipa)) static void adjacent(int n)
{
  for (int i = 0; i < n; i++) /* { dg-optimized "polyplug" } */
    for (int j = 0; j < n; j++)
      A[j][i] = weight(i, j);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      B[j][i] = A[j][i] + 1;
}

__attribute__((noipa)) static void inside_a_loop_with_a_call(int n)
{
  for (int t = 0; t < 2; t++) {
    for (int i = 1; i < n; i++) /* { dg-optimized "polyplug" } */
      for (int j = 0; j < n; j++)
        A[j][i] += A[j][i - 1];
    printf("%a\n", A[t][n - 1]);
  }
}

__attribute__((noipa)) static void beside_a_search(int n)
{
  int found = 0;
  for (int i = 0; i < n; i++) /* { dg-optimized "polyplug" } */
    for (int j = 0; j < n; j++)
      B[j][i] -= A[j][i];
  while (found < n && B[found][found] < 1)
    found++;
  for (int i = 0; i < n; i++) /* { dg-optimized "polyplug" } */
    for (int j = 0; j < n; j++)
      A[j][i] += found;
}

__attribute__((noipa)) static void beside_a_pragma(int n)
{
#pragma poly reverse /* { dg-optimized "reverse" } */
  for (int i = 0; i < n; i++)
    A[i][0] += 1;
  for (int i = 0; i < n; i++) /* { dg-optimized "polyplug" } */
    for (int j = 0; j < n; j++)
      B[j][i] *= A[j][0];
}

int main(void)
{
  adjacent(N);
  inside_a_loop_with_a_call(N);
  beside_a_search(N);
  beside_a_pragma(N);
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      printf("%a %a\n", A[i][j], B[i][j]);
  return 0;
}
