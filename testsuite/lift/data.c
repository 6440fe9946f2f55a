/* Conditions and subscripts that depend on data.
   { dg-compare fast -regions 19 -levels {-O2 {-O0 -DAUTO}} -threads {3} } */
#include "../lib/cases.h"

typedef double row[64];

KERNEL void skipping(int n, row *c, const row *a, const row *b)
{
  POLY(tile(8, 8, 8))
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++) {
      if (a[i][k] < 0)
        continue;
      for (int j = 0; j < n; j++)
        c[i][j] += a[i][k] * b[k][j];
    }
}

KERNEL void branches(int n, row *a, const int *kind)
{
  POLY(interchange)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (a[i][j] > 0.5 || (j > i && kind[j] > 0))
        a[i][j] = -a[i][j];
      else if (i >= 2 && i <= 10 && j % 3 != 1)
        a[i][j] *= 2;
      else
        a[i][j] = kind[i] ? a[i][j] : 1;
}

KERNEL void invariant_conditions(int n, double beta, const double *bias, row *a)
{
  POLY(interchange)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      a[i][j] = beta == 0 ? 0 : beta * a[i][j];
      if (bias)
        a[i][j] += bias[j];
    }
}

KERNEL void relaxing(int n, int (*d)[64])
{
  POLY(tile(i : 8, j : 8))
  for (int k = 0; k < 3; k++)
    for (int i = 3; i < n; i++)
      for (int j = 3; j < n; j++)
        if (d[i][k] + d[k][j] < d[i][j])
          d[i][j] = d[i][k] + d[k][j];
}

KERNEL void gathering(int n, int width, double *y, const double *x, const int *column)
{
  POLY(interchange, parallel(i))
  for (int i = 0; i < n; i++)
    for (int k = 0; k < width; k++)
      y[i] += x[column[i * width + k]];
}

/* The subscripts that the condition rules out would reach into y.  */
KERNEL void gathering_some(int n, double *y, const double *x, const int *column)
{
  POLY(parallel)
  for (int i = 0; i < n; i++)
    if (column[i] >= 0)
      y[i] += x[column[i]];
}

KERNEL void gathering_rows(int n, int m, double *to, const double *table, const int *word)
{
  POLY(interchange)
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      to[i * m + j] = table[(word[i] + 99) * m + j];
}

KERNEL void scattering_rows(int n, int m, double *table, const double *from, const int *word)
{
  POLY(interchange, parallel)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      table[abs(word[i]) * m + j] += from[i * m + j];
}

KERNEL void histograms(int n, int m, int bins, int *counts, const double *x)
{
  POLY(parallel)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      counts[i * bins + (int)(fabs(x[i * m + j]) * bins)]++;
}

KERNEL void in_place_lookup(int n, unsigned char *image, const unsigned char *table)
{
  POLY(parallel)
  for (int i = 0; i < n; i++)
    image[i] = table[image[i]];
}

KERNEL void hashed(unsigned n, double *to, const double *from)
{
  POLY(parallel)
  for (unsigned i = 0; i < n; i++)
    to[i] = from[i * 2654435761U >> 22];
}

KERNEL void padded(int n, int pad, int stride, double *out, const double *in)
{
  POLY(parallel)
  for (int y = 0; y < n / stride; y++)
    for (int x = 0; x < n / stride; x++) {
      double sum = 0;
      for (int v = 0; v <= 2 * pad; v++) {
        int iy = y * stride + v - pad;
        if (iy < 0 || iy >= n)
          continue;
        for (int u = 0; u <= 2 * pad; u++) {
          int ix = x * stride + u - pad;
          if ((unsigned)ix < (unsigned)n)
            sum += in[iy * n + ix];
        }
      }
      out[y * (n / stride) + x] = sum;
    }
}

KERNEL void clamped(int n, double *out, const double *in)
{
  POLY(tile(8, 8))
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      int up = y > 0 ? y - 1 : 0, right = x + 1 < n ? x + 1 : n - 1;
      out[y * n + x] = in[up * n + x] + in[y * n + right] + (x > 0 ? in[y * n + x - 1] : 0);
    }
}

KERNEL void roots(int n, row *a)
{
  POLY(parallel)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j] = fmax(sqrt(a[i][j] + 0.99), fabs(a[i][j]));
}

KERNEL void two_kinds_of_error(int n, row *a)
{
  POLY(interchange)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j] = fmin(exp(712 * a[i][j]), sqrt(a[i][j] + 0.99));
}

struct image {
  int width, height;
  double *pixels;
};

KERNEL void member_under_condition(struct image *to, const int *mask)
{
  POLY(interchange)
  for (int x = 0; x < to->width; x++)
    for (int y = 0; y < to->height; y++)
      if (mask[y * to->width + x] > 0)
        to->pixels[y * to->width + x] = 0;
}

KERNEL void rows_in_both_arms(int n, int **d, const int *s)
{
  POLY(interchange)
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      if (s[i] > s[j])
        d[i][j] = d[i - 1][j - 1] + 1;
      else
        d[i][j] = d[i - 1][j] - d[i][j - 1];
}

KERNEL void restricted(int n, int *at, const int *restrict from, int *to)
{
  POLY(parallel)
  for (int i = 0; i < n; i++) {
    at[i] += i + 99;
    to[i] = from[at[i]];
  }
}

KERNEL void knapsack(int n, int room, int *best, const int *weight)
{
  POLY(reverse(j))
  for (int i = 1; i <= n; i++)
    for (int j = 0; j <= room; j++) {
      const int *before = best + (ptrdiff_t)(i - 1) * (room + 1);
      if (weight[i] <= j && before[j - weight[i]] + i > before[j])
        best[i * (room + 1) + j] = before[j - weight[i]] + i;
      else
        best[i * (room + 1) + j] = before[j];
    }
}

int main(void)
{
  row *a = (row *)xs;
  RUN(skipping(30, a, (const row *)ys, (const row *)zs));
  RUN(branches(30, a, is));
  RUN(invariant_conditions(30, 0, ys, a));
  RUN(invariant_conditions(30, 2, NULL, a));
  RUN(relaxing(30, (int(*)[64])is));
  RUN(gathering(50, 7, xs, xs + 149, is));
  RUN(gathering_some(50, xs, xs + 50, is));
  RUN(gathering_rows(50, 20, xs, ys, is));
  RUN(scattering_rows(50, 20, xs, ys, is));
  RUN(histograms(20, 90, 10, is, xs));
  RUN(in_place_lookup(900, (unsigned char *)is, (unsigned char *)js));
  RUN(hashed(900, xs, ys));
  RUN(padded(20, 1, 1, xs + 400, xs));
  RUN(padded(20, 2, 2, xs, xs + 100));
  RUN(clamped(20, xs + 400, xs));
  RUN(roots(60, a));
  RUN(two_kinds_of_error(60, a));
  RUN(member_under_condition(&(struct image){20, 30, xs}, is));
  RUN(restricted(90, is, js, is + 90));
  RUN(knapsack(8, 20, is, (const int[]){0, 3, 5, 30, 1, 0, 7, 20, 2}));
  int *lines[] = {is + 10, is, is + 30, is + 20, is + 40};
  RUN(rows_in_both_arms(5, lines, js));
  return 0;
}
