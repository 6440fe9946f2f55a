/* The textbook matrix product, with one pragma.  Prints a checksum, and to stderr the time.  */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void multiply(int n, const double *a, const double *b, double *c)
{
#pragma poly auto
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

static double now(void)
{
  struct timespec time;
  timespec_get(&time, TIME_UTC);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int argc, char **argv)
{
  int n = argc > 1 ? atoi(argv[1]) : 1100;
  double *a = n > 0 && n <= 20000 ? malloc(3 * sizeof(double) * n * n) : NULL;
  if (!a) {
    fprintf(stderr, "usage: %s [a size from 1 to 20000 that fits in memory]\n", argv[0]);
    return 1;
  }
  double *b = a + n * n, *c = b + n * n;
  for (int i = 0; i < 3 * n * n; i++)
    a[i] = i % 17 - i % 13;

  double start = now();
  multiply(n, a, b, c);
  fprintf(stderr, "%.4f seconds\n", now() - start);

  double checksum = 0;
  for (int i = 0; i < n * n; i++)
    checksum += c[i] * (i % 7 + 1);
  printf("checksum %.17g\n", checksum);
  free(a);
  return 0;
}
