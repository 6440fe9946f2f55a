/* Values that are used after the nest, and nests in which nothing runs.
   { dg-compare-ways either } */
#include "../lib/cases.h"

KERNEL int counters(int n, int m, double (*a)[50])
{
  int i = -7, j = -8;
  POLY(interchange, parallel)
  for (i = 2; i < n; i += 3)
    for (j = i; j < m; j++)
      a[i][j] += 1;
  return 1000 * i + j;
}

KERNEL double last_value(int n, int m, double (*a)[50])
{
  double t = -5;
  POLY(parallel)
  for (int i = 0; i < n; i++)
    for (int j = i; j < m; j++) {
      t = a[i][j] * 2;
      a[i][j] = t + 1;
    }
  return t;
}

KERNEL double last_match(int n, double limit, double *a)
{
  double found = -5;
  int where = -1;
  POLY(tile(8), unroll(i : 2))
  for (int i = 0; i < n; i++) {
    if (a[i] > limit) {
      found = a[i];
      where = i;
    }
    a[i] = 0;
  }
  return found + where;
}

KERNEL double sometimes_set(int n, int m, double *a)
{
  double t = -5;
  POLY(reverse)
  for (int i = 0; i < n; i++)
    if (i % 4 == 1 && i > m) {
      t = a[i];
      a[i] = t * t;
    }
  return t;
}

KERNEL int never_runs(int n, double *a)
{
  int i, j = 3;
  POLY(tile(4))
  for (i = 0; i < n; i++) {
    for (j = i; j < i; j++)
      a[j] = 0;
    if (i < 0)
      a[0] = 1;
    a[i] += 2;
  }
  return i * 100 + j;
}

KERNEL long no_statement(int n)
{
  int i, j = 9;
  POLY(interchange)
  for (i = 0; i < n; i++)
    for (j = 0; j < 2 * i; j++) {
    }
  return i * 1000L + j;
}

int main(void)
{
  static const int sizes[] = {-3, 0, 1, 3, 20, 41};
  for (int a = 0; a < 6; a++) {
    int n = sizes[a];
    for (int b = 0; b < 6; b++) {
      SHOW(counters(n, sizes[b], (double(*)[50])xs));
      SHOW(last_value(n, sizes[b], (double(*)[50])xs));
      SHOW(sometimes_set(n, sizes[b], xs));
    }
    SHOW(last_match(n, 0.6, xs));
    SHOW(last_match(n, 2, xs));
    SHOW(never_runs(n, xs));
    SHOW(no_statement(n));
  }
}
