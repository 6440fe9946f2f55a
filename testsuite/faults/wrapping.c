/* Unsigned counters and subscripts that wrap, and C's division.  { dg-compare-ways either } */
#include "../lib/cases.h"

KERNEL unsigned through_zero(unsigned first, unsigned end, int *a)
{
  unsigned i;
  POLY(reverse)
  for (i = first; i != end; i++)
    a[i - first] += (int)(i >> 4);
  return i;
}

KERNEL int narrow_counter(unsigned char first, int end, int *a)
{
  unsigned char i;
  POLY(tile(16))
  for (i = first; i != end; i++)
    a[i] += i;
  return i;
}

/* With a start of 200 the subscript comes round, and cells are hit twice.  */
KERNEL void narrow_subscript(int start, int n, double *a, const double *b)
{
  POLY(reverse)
  for (int i = 0; i < n; i++)
    a[(unsigned char)(start + i)] = b[i];
}

KERNEL void wrapped_bound(unsigned n, unsigned margin, double *a)
{
  POLY(interchange)
  for (unsigned i = 0; i < n + margin; i++)
    for (unsigned j = 0; j < 9; j++)
      a[j * 100 + (i + margin - margin)] += i;
}

KERNEL size_t down_to_wrap(size_t n, double *a)
{
  size_t i;
  POLY(reverse)
  for (i = n; i-- > 0;)
    a[i] *= 3;
  return i;
}

KERNEL void truncating(int first, int end, int *a, const int *b)
{
  POLY(interchange)
  for (int i = first / 3; i < end / 2; i++)
    for (int j = first % 4; j < 5; j++)
      if (i % 2 == -1 || j / 2 == 0)
        a[i * 10 + j] = b[i / 4] + b[j % 3] + b[i >> 1];
}

int main(void)
{
  SHOW(through_zero(5, 99, is));
  SHOW(through_zero(UINT_MAX - 40, 50, is));
  SHOW(through_zero(INT_MAX - 40U, INT_MAX + 40U, is));
  SHOW(narrow_counter(3, 255, is));
  SHOW(narrow_counter(200, 100, is));
  RUN(narrow_subscript(0, 256, xs, ys));
  RUN(narrow_subscript(200, 400, xs, ys));
  RUN(narrow_subscript(-3, 9, xs, ys));
  RUN(wrapped_bound(40, 2, xs));
  RUN(wrapped_bound(UINT_MAX - 2, 40, xs));
  SHOW(down_to_wrap(77, xs));
  SHOW(down_to_wrap(0, xs));
  for (int first = -23; first < 9; first += 5)
    RUN(truncating(first, first + 18, is + 999, js + 999));
}
