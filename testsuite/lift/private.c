/* Scalars and scratch arrays that iterations reuse.
   { dg-compare fast -regions 15 -levels {-O2 {-O0 -DAUTO}} -threads {3} } */
#include "../lib/cases.h"

typedef double row[64];

KERNEL void accumulator(int n, row *c, const row *a, const row *b)
{
  double sum;
  POLY(interchange(i, k, j), tile(8, 8, 8), parallel)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i][k] * b[k][j];
      c[i][j] = sum;
    }
}

KERNEL double last_values(int n, row *a, double *ends)
{
  double t = -1, sum = -2;
  POLY(parallel)
  for (int i = 0; i < n; i++) {
    sum = 0;
    for (int j = 0; j < n; j++) {
      t = 2 * a[i][j];
      a[i][j] = t + 1;
      sum += t;
    }
    ends[i] = t;
  }
  return t + sum;
}

KERNEL void delay_line(int n, row *y, const row *x)
{
  POLY(interchange, parallel(i))
  for (int i = 0; i < n; i++) {
    double old = 0, older = 0;
    for (int j = 0; j < n; j++) {
      y[i][j] = x[i][j] + old / 2 - older / 4;
      older = old;
      old = y[i][j];
    }
  }
}

KERNEL void exchanged(int n, row *a)
{
  POLY(interchange)
  for (int i = 0; i < n; i++) {
    double p = 1, q = 2;
    for (int j = 0; j < n; j++) {
      double t = p;
      p = q + a[i][j];
      q = t;
      a[i][j] = p - q;
    }
  }
}

KERNEL void pivot_is_overwritten(int n, row *a)
{
  POLY(parallel(i))
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++) {
      double factor = a[i][k];
      for (int j = k; j < n; j++)
        a[i][j] -= factor * a[k][j] / 8;
    }
}

KERNEL void nearest(int n, int *index, const row *a)
{
  POLY(interchange)
  for (int i = 0; i < n; i++) {
    double best = 9;
    int at = -1;
    for (int j = 0; j < n; j++)
      if (a[i][j] < best) {
        best = a[i][j];
        at = j;
      }
    index[i] = at;
  }
}

KERNEL void scratch_row(int n, row *a, const row *b, double *sum)
{
  POLY(parallel)
  for (int r = 0; r < n; r++) {
    for (int p = 0; p < n; p++) {
      sum[p] = 0;
      for (int s = 0; s < n; s++)
        sum[p] += a[r][s] * b[s][p];
    }
    for (int p = 0; p < n; p++)
      a[r][p] = sum[p];
  }
}

KERNEL void shrinking_scratch(int n, row *a, double *work)
{
  POLY(parallel)
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n - i; j++) {
      work[j] = a[i][j];
      if (work[j] < 0)
        work[j] = i;
    }
    for (int j = 0; j < n - i; j++)
      a[i][j] = work[n - i - 1 - j];
  }
}

KERNEL void local_array(int n, row *a)
{
  POLY(parallel)
  for (int i = 0; i < n; i++) {
    double moments[3] = {0, 0, 1};
    for (int j = 0; j < n; j++)
      for (int k = 0; k < 3; k++)
        moments[k] += a[i][j] * k;
    for (int k = 0; k < 3; k++)
      a[i][k] = moments[2 - k];
  }
}

KERNEL void cleared_array(int n, row *a)
{
  POLY(reverse)
  for (int i = 0; i < n; i++) {
    double sums[40] = {0};
    for (int j = 0; j < n; j++)
      sums[j + 1] += sums[j] + a[i][j];
    a[i][0] = sums[n];
  }
}

static double global_temporary;

KERNEL double scalar_in_memory(int n, row *a)
{
  POLY(parallel)
  for (int i = 0; i < n; i++) {
    global_temporary = 0;
    for (int j = 0; j < n; j++)
      global_temporary += a[i][j];
    a[i][0] = global_temporary;
  }
  return global_temporary;
}

KERNEL long integer_sums(int n, const int (*a)[64])
{
  int sum = 0, count = 0;
  short narrow = 0;
  unsigned bits = 0;
  POLY(interchange, parallel)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      sum = sum + a[i][j] - a[j][i] / 2;
      narrow = (short)(narrow + a[i][j] * 99);
      bits ^= (unsigned)a[i][j];
      if (a[i][j] > 0)
        count++;
    }
  return sum + 7L * narrow + 11L * bits + 13L * count;
}

KERNEL int integer_extremes(int n, const int (*a)[64])
{
  int least = INT_MAX, greatest = INT_MIN;
  POLY(interchange)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      if (a[i][j] * j < least)
        least = a[i][j] * j;
      greatest = a[i][j] > greatest ? a[i][j] : greatest;
    }
  return least + 10000 * greatest;
}

KERNEL int sum_under_conditions(int n, const int (*a)[64])
{
  int sum = 0;
  POLY(reverse)
  for (int i = 0; i < n; i++) {
    if (a[i][0] < 0)
      continue;
    for (int j = 0; j < n; j++)
      sum += a[i][j];
  }
  return sum;
}

KERNEL int sums_in_turn(int n, const int (*a)[64])
{
  int sum = 0;
  POLY(parallel)
  for (int i = 0; i < n; i++) {
    sum += a[i][i];
    for (int j = 0; j < i; j++)
      sum += a[i][j];
    sum -= 3;
    for (int j = 0; j < n; j++)
      sum += 2 * a[j][i];
    sum += a[i][0];
  }
  return sum;
}

int main(void)
{
  row *a = (row *)xs;
  const row *b = (const row *)ys;
  const int(*numbers)[64] = (const int(*)[64])is;
  RUN(accumulator(30, a, b, (const row *)zs));
  SHOW(last_values(30, a, ys));
  RUN(delay_line(30, a, b));
  RUN(exchanged(30, a));
  RUN(pivot_is_overwritten(30, a));
  RUN(nearest(30, is, b));
  RUN(scratch_row(30, a, b, zs));
  RUN(shrinking_scratch(30, a, zs));
  RUN(local_array(30, a));
  RUN(cleared_array(30, a));
  SHOW(scalar_in_memory(30, a));
  SHOW(integer_sums(30, numbers));
  SHOW(integer_extremes(30, numbers));
  SHOW(sum_under_conditions(30, numbers));
  SHOW(sums_in_turn(30, numbers));
  return 0;
}
