/* Counters of every type, and every way to test them.
   { dg-compare fast -regions 22 -levels {-O2 {-O0 -DAUTO}} -threads {3} } */
#include "../lib/cases.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

typedef double row[64];

KERNEL void inclusive(size_t n, size_t m, row *a)
{
  POLY(interchange)
  for (size_t i = 1; i <= n; i++)
    for (size_t j = 0; j + 1 < m; j++)
      a[i][j] += a[i - 1][j];
}

KERNEL void unequal(ptrdiff_t n, unsigned m, row *a)
{
  POLY(interchange)
  for (ptrdiff_t i = 0; i != n; ++i)
    for (unsigned j = 1; j != m; ++j)
      a[i][j] += a[i][j - 1];
}

KERNEL void goes_to_zero(size_t n, unsigned m, row *a)
{
  POLY(interchange)
  for (size_t i = n; i-- > 0;)
    for (unsigned j = m; j--;)
      a[i][j] += a[i + 1][j + 1];
}

KERNEL void down_until_wrapped(size_t n, row *a)
{
  POLY(tile(4, 4))
  for (size_t i = n - 1; i < n; i--)
    for (size_t j = n - 1; j != (size_t)-1; j--)
      a[i][j] -= a[i + 1][j];
}

KERNEL void narrow(unsigned char n, short m, row *a)
{
  POLY(interchange)
  for (unsigned char i = 0; i < n; i++)
    for (short j = 0; j < m; j = (short)(j + 2))
      a[i][j] = i - j;
}

KERNEL void narrow_constant(double *a)
{
  POLY(reverse)
  for (uint8_t i = 0; i < 250; i++)
    a[i] += i;
}

KERNEL void narrow_downward(double *a)
{
  POLY(reverse)
  for (signed char i = 100; i >= -100; i = (signed char)(i - 3))
    a[i + 100] += i;
}

KERNEL void mixed_types(size_t n, int m, row *a)
{
  POLY(interchange)
  for (int i = 0; (size_t)i < n - 1; i++)
    for (long long j = i; j < m; j++)
      a[i][j] *= (double)j;
}

KERNEL void banded(int n, int width, row *a, const double *x, double *y)
{
  POLY(tile(8, 8))
  for (int i = 0; i < n; i++)
    for (int j = MAX(0, i - width); j < MIN(n, i + width + 1); j++)
      y[i] += a[i][j] * x[j];
}

KERNEL void blocked(int n, row *a, const row *b)
{
  POLY(interchange(jj, ii))
  for (int ii = 0; ii < n; ii += 16)
    for (int jj = 0; jj < n; jj += 16)
      for (int i = ii; i < ii + 16 && i < n; i++)
        for (int j = jj; j < MIN(jj + 16, n); j++)
          a[i][j] = b[j][i];
}

KERNEL int declared_outside(int n, int m, row *a)
{
  int i, j = -1, k = -2;
  POLY(parallel)
  for (i = 0; i < n; i++)
    for (j = i; j < m; j += 3)
      for (k = 0; k < 2; k++)
        a[i][j] += k;
  return i * 10000 + j * 100 + k;
}

KERNEL void two_counters(int n, double *a)
{
  POLY(parallel)
  for (int i = 0, j = n - 1; i < j; i++, j--) {
    double t = a[i];
    a[i] = a[j];
    a[j] = t;
  }
}

KERNEL void halves(int n, double *a)
{
  POLY(reverse)
  for (int i = 0; i < n / 2; i++)
    a[i] += a[n - 1 - i];
}

KERNEL ptrdiff_t walking(double *first, const double *last, const double *from)
{
  double *p = first;
  POLY(parallel)
  for (; p != last; p++)
    *p += *from++;
  return p - first;
}

KERNEL void walking_rows(int n, int m, int gap, double *to, const double *from)
{
  POLY(tile(4, 8))
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++)
      *to++ = 2 * *from++;
    to += gap;
  }
}

KERNEL void walking_to_ends(int n, size_t m, double *p)
{
  POLY(parallel)
  for (int i = 0; i < n; i++) {
    const double *end = p + m;
    while (p < end)
      *p++ *= i;
  }
}

KERNEL void walking_backwards(const double *first, double *last)
{
  POLY(simd)
  for (double *p = last; p > first;)
    *--p += 1;
}

KERNEL void flat_counter(int n, int m, double *a)
{
  POLY(parallel)
  for (int i = 0; i < n; i++)
    for (int k = i * m; k < (i + 1) * m; k++)
      a[k] += k;
}

KERNEL int variable_step(int n, int step, double *a)
{
  int i;
  POLY(parallel)
  for (i = 1; i < n; i += step)
    a[i] += i;
  return i;
}

KERNEL void product_bound(int n, int m, double *a)
{
  POLY(parallel)
  for (int i = 0; i < n * m; i++)
    a[i] += 1;
}

KERNEL void rounded(unsigned n, double *a)
{
  unsigned i = 0;
  POLY(fuse)
  for (unsigned k = 0; k < (n & ~3U); k += 4)
    a[k] += a[k + 1] + a[k + 2] + a[k + 3];
  for (i = n & ~3U; i < n; i++)
    a[i] = 0;
}

KERNEL uint64_t sums_in_closed_form(long n, double *a)
{
  uint64_t squares = 0, state = 1;
  POLY(parallel)
  for (long i = 0; i < n; i++) {
    squares += (uint64_t)(i * i) * 0x100000001U;
    state += 0x9e3779b97f4a7c15U;
    a[i] = (double)(state >> 40) + (double)(squares % 1000);
  }
  return squares;
}

int main(void)
{
  row *a = (row *)xs;
  RUN(inclusive(30, 41, a));
  RUN(unequal(30, 41, a));
  RUN(goes_to_zero(30, 41, a));
  RUN(down_until_wrapped(30, a));
  RUN(narrow(200, 41, a));
  RUN(narrow_constant(xs));
  RUN(narrow_downward(xs));
  RUN(mixed_types(30, 21, a));
  RUN(banded(50, 3, a, ys, zs));
  RUN(blocked(50, a, (const row *)ys));
  SHOW(declared_outside(30, 41, a));
  SHOW(declared_outside(30, 11, a));
  RUN(two_counters(101, xs));
  RUN(halves(101, xs));
  SHOW(walking(xs, xs + 99, ys));
  RUN(walking_rows(20, 30, 3, xs, ys));
  RUN(walking_to_ends(20, 30, xs));
  RUN(walking_backwards(xs, xs + 99));
  RUN(flat_counter(20, 30, xs));
  SHOW(variable_step(100, 7, xs));
  RUN(product_bound(20, 30, xs));
  RUN(rounded(102, xs));
  RUN(rounded(100, xs));
  SHOW(sums_in_closed_form(9000, xs));
  return 0;
}
