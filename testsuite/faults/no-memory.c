/* If there is no memory for scratch, the original nest runs, and errno does not show it.
   { dg-compare fallback -reason memory -levels {-O2} -threads {1 3} -regions 3 } */
#include "../lib/cases.h"

void *__libc_malloc(size_t size);

static volatile int is_exhausted;

/* libgomp's own requests are smaller.  */
void *malloc(size_t size)
{
  if (!is_exhausted || size < 8000)
    return __libc_malloc(size);
  errno = ENOMEM;
  return NULL;
}

KERNEL void product(int n, double *c, const double *a, const double *b)
{
#pragma poly auto
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

KERNEL void expanded(int n, double *a, double *b)
{
#pragma poly distribute
  for (int i = 0; i < n; i++) {
    double old = a[i];
    a[i] = b[i];
    b[i] = old;
  }
}

/* The guard for these rows sorts a list of them.  */
KERNEL void by_rows(int n, double **rows)
{
#pragma poly interchange
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 4; j++)
      rows[i][j] += i;
}

int main(void)
{
  static double *rows[999];
  for (int i = 0; i < 999; i++)
    rows[i] = xs + 4 * i;
  for (; is_exhausted < 2; is_exhausted++) {
    RUN(product(99, xs, ys, zs));
    RUN(expanded(9999, xs, ys));
    RUN(by_rows(999, rows));
  }
}
