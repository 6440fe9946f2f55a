/* Arrays in every layout.
   { dg-compare fast -regions 25 -levels {-O2 {-O0 -DAUTO}} -threads {3} } */
#include "../lib/cases.h"

#include <complex.h>

KERNEL void leading_dimensions(int n, int m, double *a, int lda, const double *b, int ldb)
{
  POLY(interchange)
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i * lda + j] = a[(i - 1) * lda + j] + b[j * ldb + i];
}

#define HALO(z, y, x) (((z) * (ny + 2) + (y)) * (nx + 2) + (x))

KERNEL void halo(int nz, int ny, int nx, double *u)
{
  POLY(tile(4, 4, 4))
  for (int z = 0; z < nz; z++)
    for (int y = 0; y < ny; y++)
      for (int x = 0; x < nx; x++)
        u[HALO(z + 1, y + 1, x + 1)] +=
            u[HALO(z, y + 1, x + 1)] + u[HALO(z + 1, y + 2, x + 1)] + u[HALO(z + 1, y + 1, x + 2)];
}

#define A(i, j) a[((j)-1) * ld + (i)-1]

KERNEL void one_based_columns(int n, double *a, int ld)
{
  POLY(interchange(k, j, i))
  for (int k = 1; k < n; k++)
    for (int i = k + 1; i <= n; i++)
      for (int j = k + 1; j <= n; j++)
        A(i, j) -= A(i, k) * A(k, j) / 64;
}

KERNEL void unsigned_arithmetic(uint32_t n, uint32_t m, double *a)
{
  POLY(interchange)
  for (uint32_t i = 1; i < n; i++)
    for (uint32_t j = 1; j < m; j++)
      a[i * m + j] += a[(i - 1) * m + (j - 1)];
}

KERNEL void mirrored(int n, int m, double *a)
{
  POLY(parallel)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i * m + j] += a[i * m + m - 1 - j] + a[(i + 1) * m - 1];
}

/* The two arrays touch, so that the guard has to know exactly where `from` ends.  */
KERNEL void mirrored_reads(int n, double *to, const double *from)
{
  POLY(interchange)
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      to[i * n + j] = from[i * n + j] + from[i * n + n - 1 - j] + from[j * n + j];
}

KERNEL void diagonal(int n, double *a, int lda)
{
  POLY(parallel)
  for (int i = 0; i < n; i++) {
    a[i * (lda + 1)] += 2;
    for (int j = 0; j < n; j++)
      a[i * lda + j] *= a[i * (lda + 1)];
  }
}

KERNEL void constant_rows(int n, double *a)
{
  POLY(interchange)
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i * 100 + 99 - j] += a[(i - 1) * 100 + 99 - j] + a[i * 100 + 99];
}

KERNEL void shifted_rows(int n, int bits, double *a, double *b)
{
  POLY(interchange)
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++) {
      a[(i << 6) + j] += a[((i - 1) << 6) + j - 1];
      b[(i << bits) + j] += b[((i - 1) << bits) + j];
    }
}

KERNEL void two_strides(int n, int m, double *a, ptrdiff_t down, ptrdiff_t across)
{
  POLY(interchange, parallel)
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i * down + j * across] += a[(i - 1) * down + j * across];
}

KERNEL void increments(int n, double *y, int incy, const double *x, int incx)
{
  int ix = incx < 0 ? (1 - n) * incx : 0, iy = incy < 0 ? (1 - n) * incy : 0;
  POLY(parallel)
  for (int i = 0; i < n; i++, ix += incx, iy += incy)
    y[iy] += 3 * x[ix];
}

KERNEL void one_step_of_elimination(int n, int k, double *a)
{
  POLY(interchange, parallel)
  for (int i = k + 1; i < n; i++)
    for (int j = k + 1; j < n; j++)
      a[i * n + j] -= a[i * n + k] * a[k * n + j] / a[k * n + k];
}

KERNEL void row_pointers(int n, int m, double *a, const double *b)
{
  POLY(interchange)
  for (int i = 1; i < n; i++) {
    double *here = a + (size_t)i * m;
    const double *above = here - m, *other = &b[i * m];
    for (int j = 0; j < m; j++)
      here[j] = above[j] + other[j];
  }
}

KERNEL void pitch_in_bytes(int n, int m, void *image, size_t pitch)
{
  POLY(interchange)
  for (int y = 0; y < n; y++)
    for (int x = 1; x < m; x++) {
      double *line = (double *)((char *)image + y * pitch);
      line[x] += line[x - 1];
    }
}

KERNEL void channels(int n, int m, int depth, double *a)
{
  POLY(interchange(c, y, x))
  for (int y = 0; y < n; y++)
    for (int x = 1; x < m; x++)
      for (int c = 0; c < depth; c++)
        a[(y * m + x) * depth + c] += a[(y * m + x - 1) * depth + c];
}

KERNEL void cleared_then_filled(int n, int m, double *a)
{
  POLY(auto)
  {
    for (int k = 0; k < n * m; k++)
      a[k] = 0;
    for (int j = 0; j < m; j++)
      for (int i = 0; i < n; i++)
        a[i * m + j] += i - j;
  }
}

KERNEL void halves_of_a_buffer(int n, int m, double *work)
{
  double *second = work + (ptrdiff_t)n * m;
  POLY(interchange, parallel)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      second[i * m + j] = work[i * m + j];
}

KERNEL void rows(int n, double **c, double *const *a, double *const *b)
{
  POLY(interchange(i, k, j), parallel)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
}

KERNEL void triangular_rows(int n, double **l)
{
  POLY(tile(4, 4))
  for (int i = 1; i < n; i++)
    for (int j = 0; j < i; j++)
      l[i][j] += l[i - 1][j];
}

KERNEL void planes_of_rows(int n, double ***a)
{
  POLY(interchange(j, i, k))
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        a[i][j][k] += a[i - 1][j][k];
}

struct particle {
  double x[3], v[3];
  float mass;
  int hits;
};

KERNEL void structures(int n, struct particle *p)
{
  POLY(parallel)
  for (int i = 0; i < n; i++) {
    for (int d = 0; d < 3; d++)
      p[i].x[d] += p[i].v[d] * p[0].v[d];
    p[i].hits++;
  }
}

struct grids {
  int n;
  double wide[20][50], tall[50][20], sums[50];
};

KERNEL void members(struct grids *g)
{
  POLY(parallel)
  for (int i = 0; i < g->n; i++)
    for (int j = 0; j < g->n; j++) {
      g->tall[i][j] = g->wide[j][i];
      g->sums[i] += g->wide[j][i];
    }
}

KERNEL void complex_product(int n, double complex *c, const double complex *a,
                            const double complex *b)
{
  POLY(interchange(i, k, j))
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * conj(b[k * n + j]);
}

KERNEL void divided_counter(int n, double (*a)[8], const double *from)
{
  POLY(parallel)
  for (int k = -7; k < n; k++)
    a[(k + 7) / 8][(k + 7) % 8] = from[8 + k / 3] + from[8 + k % 5];
}

KERNEL void periodic(int n, double *to, const double *from)
{
  POLY(tile(4, 4))
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      to[i * n + j] = from[(i + 1) % n * n + j] + from[i * n + (j ? j - 1 : n - 1)];
}

int main(void)
{
  enum { N = 12 };
  double *tables[3][N], *lines[N][N], **planes[N];
  for (ptrdiff_t i = 0; i < N; i++) {
    for (ptrdiff_t t = 0; t < 3; t++)
      tables[t][i] = xs + (3 * (i * 5 % N) + t) * N;
    for (ptrdiff_t j = 0; j < N; j++)
      lines[i][j] = xs + (j * N + i) * N;
    planes[i] = lines[i];
  }
  RUN(leading_dimensions(20, 30, xs, 33, ys, 20));
  RUN(halo(9, 10, 11, xs));
  RUN(one_based_columns(20, xs, 20));
  RUN(unsigned_arithmetic(20, 30, xs));
  RUN(mirrored(20, 30, xs));
  RUN(mirrored_reads(20, xs + 400, xs));
  RUN(mirrored_reads(20, xs, xs + 400));
  RUN(diagonal(20, xs, 20));
  RUN(constant_rows(100, xs));
  RUN(shifted_rows(64, 6, xs, ys));
  RUN(two_strides(20, 30, xs, 1, 20));
  RUN(two_strides(20, 30, xs + 9000, -60, 2));
  RUN(increments(50, xs, -2, ys, 3));
  RUN(one_step_of_elimination(20, 3, zs));
  RUN(row_pointers(20, 30, xs, ys));
  RUN(pitch_in_bytes(20, 30, xs, 240));
  RUN(channels(9, 10, 3, xs));
  RUN(cleared_then_filled(20, 30, xs));
  RUN(halves_of_a_buffer(20, 30, xs));
  RUN(rows(N, tables[0], tables[1], tables[1]));
  for (int i = 0; i < N; i++)
    tables[0][i] = xs + i * (i + 1) / 2;
  RUN(triangular_rows(N, tables[0]));
  RUN(planes_of_rows(N, planes));
  RUN(structures(50, (struct particle *)memcpy(xs, ys, sizeof xs)));
  static struct grids g = {.n = 20};
  K_FILL(double, g.wide, 1000, k_real(0, 1));
  RUN((members(&g), memcpy(xs, &g, sizeof g)));
  RUN(complex_product(N, (double complex *)xs, (double complex *)ys, (double complex *)zs));
  RUN(divided_counter(90, (double(*)[8])xs, ys));
  RUN(periodic(20, xs, ys));
  return 0;
}
