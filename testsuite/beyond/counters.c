/* Running counters, which get closed forms.  { dg-compare-ways fast } */
#include "../lib/cases.h"

KERNEL int pairs(int n, int k, double *out, const double *x)
{
  POLY(reverse(i), reverse(j))
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++)
      out[k++] = x[i] - x[j];
  return k;
}

KERNEL size_t triples(int n, double *out, const double *x)
{
  size_t k = 0;
  POLY(tile(4, 4, 4), parallel)
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      for (int l = 0; l <= j; l++)
        out[k++] = x[i] * x[j] - x[l];
  return k;
}

KERNEL long pointers(int n, double *to, const double *from)
{
  double *start = to;
  POLY(interchange)
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) {
      *to++ = *from + i;
      *to++ = *from++ - j;
    }
  return to - start;
}

/* Each row starts with a header.  */
KERNEL int records(int n, int *out)
{
  int k = 0;
  POLY(parallel)
  for (int i = 0; i < n; i++) {
    out[k++] = i;
    for (int j = 0; j < i; j++)
      out[k++] = -j;
  }
  return k;
}

KERNEL size_t under_condition(size_t n, double *out, const double *x)
{
  size_t k = 0;
  POLY(tile(4, 4), parallel)
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < n; j++)
      if (j > i + 1)
        out[k++] = x[i] - x[j];
  return k;
}

/* With fewer columns than rows, the last rows are empty.  */
KERNEL int trapezium(int n, int m, double *out)
{
  int k = 0;
  POLY(interchange)
  for (int i = 0; i < n; i++)
    for (int j = i; j < m; j++)
      out[k++] = i - 0.5 * j;
  return k;
}

KERNEL int decimated(int n, double *out, const double (*in)[50])
{
  int k = 0;
  POLY(interchange, parallel)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (i % 2 == 0 && j % 3 == 1)
        out[k++] = in[i][j];
  return k;
}

KERNEL int backwards(int n, double *out)
{
  int k = n * (n + 1) / 2;
  POLY(parallel)
  for (int i = n - 1; i >= 0; i--)
    for (int j = i; j >= 0; j--)
      out[--k] = i - 0.5 * j;
  return k;
}

KERNEL int subsets_of_five(int n, int *out)
{
  int k = 0;
  POLY(reverse(c), parallel(a))
  for (int a = 0; a < n; a++)
    for (int b = a + 1; b < n; b++)
      for (int c = b + 1; c < n; c++)
        for (int d = c + 1; d < n; d++)
          for (int e = d + 1; e < n; e++)
            out[k++] = 1 << a | 1 << b | 1 << c | 1 << d | 1 << e;
  return k;
}

int main(void)
{
  for (int n = 2; n < 40; n += 1 + n) {
    SHOW(pairs(n, 5, xs, ys));
    SHOW(triples(n, xs, ys));
    SHOW(pointers(n, xs, ys));
    SHOW(records(n, is));
    SHOW(under_condition(n, xs, ys));
    SHOW(trapezium(n, n + 3, xs));
    SHOW(trapezium(n + 3, n, xs));
    SHOW(decimated(n, xs, (const double(*)[50])ys));
    SHOW(backwards(n, xs));
    SHOW(subsets_of_five(5 + n / 2, is));
  }
}
