/* Each guard must survive the assumption that it tests, and a nest may change its own bounds.
   { dg-compare-ways either } */
#include "../lib/cases.h"

/* The model takes m <= width as given.  */
KERNEL void flat_rows(int n, int m, int width, double *a)
{
  POLY(interchange)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i * width + j] = a[i * width + j] * 0.5 + i - j;
}

KERNEL void declared_rows(int n, int m, double (*a)[8])
{
  POLY(interchange)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      (*(a + i) + 0)[j] = (*(a + i) + 0)[j] * 0.5 + i - j;
}

KERNEL void shifted_copy(int n, double *to, const double *from)
{
  POLY(reverse, simd)
  for (int i = 0; i < n; i++)
    to[i] = from[i] + 1;
}

KERNEL void own_bound(const int *n, int *a)
{
  POLY(reverse)
  for (int i = 0; i < *n; i++)
    a[i] = 9;
}

struct buffer {
  unsigned char *data;
  long size;
};

/* Bytes may alias the very structure that describes them.  */
KERNEL void own_descriptor(struct buffer *b)
{
  POLY(reverse)
  for (long i = 0; i < b->size; i++)
    b->data[i] = 0;
}

KERNEL void own_factor(int n, double *a, const double *factor)
{
  POLY(parallel)
  for (int i = 0; i < n; i++)
    a[i] *= *factor;
}

KERNEL void shared_rows(int n, double **rows)
{
  POLY(interchange)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      rows[i][j] = rows[i][j] * 0.5 + i;
}

/* On entry the divisor is 0, and the bound promises an iteration that the nest then cancels.  */
KERNEL void own_divisor(int n, int *set, const int *divisor, int *a)
{
  POLY(tile(4))
  for (int i = 0; i < n; i++) {
    *set = 5;
    for (int j = 0; j < 20 / *divisor; j++)
      a[i] += j;
  }
}

KERNEL void cancelled_read(const int *n, int *a, const int *rare)
{
  POLY(tile(4))
  for (int i = 0; i < *n; i++)
    a[i] = i == 5 ? *rare : 0;
}

int main(void)
{
  RUN((js[0] = 0, own_divisor(9, js, js, is)));
  RUN((is[2] = 30, cancelled_read(&is[2], is, NULL)));
  for (int width = -12; width <= 12; width += 3)
    RUN(flat_rows(9, 9, width, xs + 999));
  RUN(flat_rows(9, 9, 8, xs));
  RUN(declared_rows(9, 8, (double(*)[8])xs));
  RUN(declared_rows(9, 9, (double(*)[8])xs));
  static const int gaps[] = {-40, -39, -1, 0, 1, 39, 40};
  for (int k = 0; k < 7; k++)
    RUN(shifted_copy(40, xs + 99 + gaps[k], xs + 99));
  for (int k = 0; k < 45; k += 11)
    RUN((is[k] = 33, own_bound(&is[k], is)));
  struct buffer b = {(unsigned char *)is, 77};
  RUN(own_descriptor(&b));
  b = (struct buffer){(unsigned char *)&b.size, 1 << 20};
  SHOW((own_descriptor(&b), b.size));
  for (int k = 0; k < 45; k += 11)
    RUN(own_factor(34, xs, &xs[k]));
  for (int gap = -9; gap <= 9; gap += 3) {
    double *rows[9];
    for (int i = 0; i < 9; i++)
      rows[i] = xs + 999 + gap * (i * 4 % 9);
    RUN(shared_rows(9, rows));
  }
}
