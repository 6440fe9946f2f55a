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

int main(void)
{
  for (int n = 2; n < 40; n += 1 + n) {
    SHOW(pairs(n, 5, xs, ys));
    SHOW(triples(n, xs, ys));
    SHOW(pointers(n, xs, ys));
    SHOW(records(n, is));
  }
}
