/* Each assumption is broken in turn, and the original nest has to run.
   { dg-compare fallback -regions 9 -levels {-O2} -threads {2} } */
#include "../lib/cases.h"

KERNEL void overlapping(int n, double *to, const double *from)
{
  POLY(reverse)
  for (int i = 0; i < n; i++)
    to[i] = from[i] + 1;
}

KERNEL void overrunning(int n, int m, int ld, double *a)
{
  POLY(interchange)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i * ld + j] = a[i * ld + j] / 2 + j;
}

KERNEL void interleaving(int n, int down, int across, double *a)
{
  POLY(interchange)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i * down + j * across] = a[i * down + j * across] / 2 + j;
}

KERNEL void wrapping(unsigned char first, unsigned char last, double *a)
{
  POLY(reverse)
  for (unsigned char i = first; i != last; i++)
    a[i] += i;
}

KERNEL void overwriting_its_bound(const int *n, int *a)
{
  POLY(reverse)
  for (int i = 0; i < *n; i++)
    a[i] = 7;
}

KERNEL void sharing_rows(int n, double **a)
{
  POLY(reverse)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j] = a[i][j] / 2 + i;
}

KERNEL void gathering_its_output(int n, double *y, const double *x, const int *at)
{
  POLY(reverse)
  for (int i = 0; i < n; i++)
    y[i] += x[at[i]];
}

KERNEL void counting_into_other_rows(int n, int bins, double *counts, const int *bin)
{
  POLY(reverse)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      counts[i * bins + bin[j]] = counts[i * bins + bin[j]] / 2 + i;
}

KERNEL void swapping_one_buffer(int steps, int n, double *a, double *b)
{
  POLY(reverse(i))
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n; i++)
      b[i] = a[i - 1] + 1;
    double *old = a;
    a = b;
    b = old;
  }
}

int main(void)
{
  double *rows[] = {xs, xs + 10, xs + 2, xs + 20};
  RUN(overlapping(50, xs + 49, xs));
  RUN(overrunning(9, 10, 9, xs));
  RUN(interleaving(4, 3, 2, xs));
  RUN(wrapping(250, 5, xs));
  RUN((is[3] = 20, overwriting_its_bound(is + 3, is)));
  RUN(sharing_rows(4, rows));
  RUN(gathering_its_output(50, xs + 190, xs + 100, is));
  RUN(counting_into_other_rows(30, 5, xs + 100, is));
  RUN(swapping_one_buffer(3, 50, xs, xs));
  return 0;
}
