/* isl 0.25 coalesces the rows that this nest uses into a larger set, with a row 7 when p is 3.  The
   guard must not load that row's pointer, which lies on an unmapped page.
   { dg-compare either -levels {-O1} -threads {2} } */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

__attribute__((noinline)) void update(int m, int p, double *a, double **b)
{
#pragma poly tile(2)
  for (int i = 7; i >= 0; i--)
    for (int j = i / 2; j < p; j++) {
      for (int k = 2; k < m; k++)
        b[i + 1][j] = b[j][j % 3] + b[i][j];
      for (int k = 2; k < p; k++)
        if (!(j > 1 && k + 2 < m))
          a[k] = b[2 * i][j] - b[j][k + 2];
    }
}

int main(void)
{
  static double a[3], cells[7][5];
  size_t page = (size_t)getpagesize();
  char *map = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (map == MAP_FAILED || mprotect(map + page, page, PROT_NONE) != 0)
    return 1;
  double **rows = (double **)(map + page) - 7;
  for (int i = 0; i < 7; i++) {
    rows[i] = cells[i];
    for (int j = 0; j < 5; j++)
      cells[i][j] = i * i + j;
  }
  update(9, 3, a, rows);
  printf("%g %g %g\n", a[2], cells[1][0], cells[6][2]);
  return 0;
}
