/* Statements on lattices.  { dg-compare-ways fast } */
#include "../lib/cases.h"

KERNEL void red_black(int n, int sweeps, double (*u)[50])
{
  POLY(parallel(i), simd(j))
  for (int t = 0; t < sweeps; t++)
    for (int colour = 0; colour < 2; colour++)
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          if ((i + j) % 2 == colour)
            u[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
}

KERNEL void one_colour(int n, int colour, double (*u)[50])
{
  POLY(interchange)
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      if (((i + j) & 1) == colour)
        u[i][j] = u[i - 1][j] - u[i][j + 1];
}

KERNEL void remainders(int first, int end, double *a)
{
  POLY(tile(32))
  for (int i = first; i < end; i++)
    if (i % 3 == 0)
      a[i] += a[i - 1];
    else if (i % 2 == -1)
      a[i] -= a[i - 2];
}

KERNEL void strides(int n, double (*a)[50])
{
  POLY(skew(j, i, 1), interchange)
  for (int i = 2; i < n; i += 2)
    for (int j = i % 3 + 3; j < n; j += 3)
      a[i][j] += a[i - 2][j - 1];
}

/* The schedule is not unimodular: it leaves holes.  */
KERNEL void diamonds(int n, double (*a)[50])
{
  POLY(schedule("{ S0[i, j] -> [i + j, i - j] }"))
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      a[i][j] += 0.5 * (a[i - 1][j] - a[i][j - 1]);
}

int main(void)
{
  double(*a)[50] = (double(*)[50])xs;
  for (int n = 3; n <= 50; n += 1 + n / 2) {
    RUN(red_black(n, 3, a));
    for (int colour = -1; colour < 3; colour++)
      RUN(one_colour(n, colour, a));
    RUN(remainders(-2 * n, 3 * n, xs + 999));
    RUN(strides(n, a));
    RUN(diamonds(n, a));
  }
}
