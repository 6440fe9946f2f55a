/* A running maximum does not keep the sweep beside it from vectors and threads.
   { dg-compare fast -regions 3 -levels {{-O2 -march=native}} -threads {1 3} } */
#include "cases.h"

KERNEL int local_alignment(int m, int n, int h[m][n], const int *s, const int *t)
{
  int best = 0, where = 0;
#pragma poly auto /* { dg-optimized "wavefront" } */
  for (int i = 1; i < m; i++)
    for (int j = 1; j < n; j++) {
      int score = h[i - 1][j - 1] + (s[i] < t[j] ? 2 : -1);
      score = h[i - 1][j] - 1 > score ? h[i - 1][j] - 1 : score;
      score = h[i][j - 1] - 1 > score ? h[i][j - 1] - 1 : score;
      h[i][j] = score;
      if (score > best) {
        best = score;
        where = i * n + j;
      }
    }
  return best + where;
}

KERNEL double residual(int m, int n, double to[m][n], double from[m][n], double worst)
{
#pragma poly auto /* { dg-optimized "vector lanes, threads" } */
  for (int i = 1; i < m - 1; i++)
    for (int j = 0; j < n; j++) {
      to[i][j] = 0.5 * (from[i - 1][j] + from[i + 1][j]);
      if (fabs(to[i][j] - from[i][j]) > worst)
        worst = fabs(to[i][j] - from[i][j]);
    }
  return worst;
}

/* Here a NaN replaces the maximum so far, so the order counts.  */
KERNEL double forgetful(int m, int n, double to[m][n], double from[m][n], double worst)
{
#pragma poly auto
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      to[i][j] = 2 * from[i][j];
      worst = worst > fabs(from[i][j]) ? worst : fabs(from[i][j]);
    }
  return worst;
}

static void run(int m, int n)
{
  DATA(int, h, m *n);
  DATA(int, s, m + n);
  DATA(double, a, m *n);
  DATA(double, b, m *n);
  printf("%d\n", local_alignment(m, n, (void *)h, s, s + m));
  PRINT(h, m * n);
  a[m * n - 3] = NAN;
  printf("%a\n", residual(m, n, (void *)b, (void *)a, 0));
  printf("%a\n", residual(m, n, (void *)b, (void *)a, NAN));
  printf("%a\n", forgetful(m, n, (void *)b, (void *)a, 0));
  memset(a, 0, sizeof *a * (size_t)(m * n));
  printf("%a\n", residual(m, n, (void *)b, (void *)a, -0.0));
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  run(3, 3);
  run(40, 70);
  run(70, 1100);
}
