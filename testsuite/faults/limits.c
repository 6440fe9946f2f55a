/* Trip counts and tile bounds near the limits of their types.  { dg-compare-ways either } */
#include "../lib/cases.h"

KERNEL int tiled(int first, int end, double *a)
{
  int i;
  POLY(tile(64, 5), parallel)
  for (i = first; i < end; i++)
    for (int j = 0; j < 7; j++)
      a[(i - first) * 7 + j] += i;
  return i;
}

KERNEL long tiled_long(long first, long end, double *a)
{
  long i;
  POLY(tile(1000), unroll(i : 3))
  for (i = first; i < end; i++)
    a[i - first] += (double)(i & 255);
  return i;
}

KERNEL int reversed(int last, int first, int *a)
{
  int i;
  POLY(reverse)
  for (i = last; i > first; i--)
    a[last - i] = i;
  return i;
}

/* The distance between the bounds does not fit in an int.  */
KERNEL long long_strides(int first, int end, long step_sum)
{
  POLY(reverse)
  for (int i = first; i < end; i += 1 << 28)
    step_sum += i;
  return step_sum;
}

KERNEL void skewed(int first, int end, double (*a)[40])
{
  POLY(skew(j, i, 3), tile(8, 8))
  for (int i = first; i < end; i++)
    for (int j = first; j < end; j++)
      a[i - first + 1][j - first + 1] += a[i - first][j - first + 2];
}

KERNEL void huge_unsigned(size_t first, size_t end, int *a)
{
  POLY(tile(16))
  for (size_t i = first; i < end; i++)
    a[i - first] = (int)(i >> 33) ^ (int)(i % 7);
}

/* The closed form divides by 6 a product that overflows where the sum does not.  */
KERNEL long squares(long n, int *a)
{
  long sum = 0;
  POLY(reverse)
  for (long i = 0; i < n; i++) {
    sum += i * i;
    if (i < 9)
      a[i] = 1;
  }
  return sum;
}

int main(void)
{
  SHOW(squares(2500000, is));
  SHOW(tiled(INT_MAX - 150, INT_MAX, xs));
  SHOW(tiled(INT_MIN, INT_MIN + 150, xs));
  SHOW(tiled(INT_MAX, INT_MIN, xs));
  SHOW(tiled_long(-1500, 1500, xs));
  SHOW(tiled_long(LONG_MAX - 1500, LONG_MAX, xs));
  SHOW(tiled_long(LONG_MIN, LONG_MIN + 1500, xs));
  SHOW(tiled_long(LONG_MAX, LONG_MIN, xs));
  SHOW(reversed(INT_MIN + 99, INT_MIN, is));
  SHOW(reversed(INT_MAX, INT_MAX - 99, is));
  SHOW(long_strides(INT_MIN, INT_MAX - (1 << 28), 1));
  RUN(skewed(INT_MAX - 30, INT_MAX, (double(*)[40])xs));
  RUN(skewed(INT_MIN, INT_MIN + 30, (double(*)[40])xs));
  RUN(huge_unsigned(5, 99, is));
  RUN(huge_unsigned(SIZE_MAX - 99, SIZE_MAX, is));
  RUN(huge_unsigned(SIZE_MAX / 2 - 50, SIZE_MAX / 2 + 50, is));
  RUN(huge_unsigned(SIZE_MAX, 3, is));
}
