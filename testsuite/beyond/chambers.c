/* Short loops with min and max in their bounds get a copy with constant lengths; long ones do not.
   { dg-compare fast -regions 4 -levels {-O2} -threads {1 3} }
   { dg-additional-options -fplugin-arg-polyplug-report=report.txt }
   { dg-final { scan-file-times report.txt {while \(next\w* <= last} 3 } } */
#include "../lib/cases.h"

/* The polyhedron of Razanajato, Loechner and Bastoul: 0 <= c2 <= M and c1 - N <= c2 <= c1.  */
#define PARALLELOGRAM(M)                                                                           \
  POLY(schedule("{ S0[i, j] -> [i + j, j] }"))                                                     \
  for (int i = 0; i <= n; i++)                                                                     \
    for (int j = 0; j <= (M); j++)                                                                 \
  a[i + 1][j + 1] += a[i][j + 1] - a[i + 1][j]

KERNEL void narrow(int n, double (*a)[50])
{
  PARALLELOGRAM(4);
}

KERNEL void of_any_width(int n, int m, double (*a)[50])
{
  PARALLELOGRAM(m);
}

KERNEL void blur(int height, int width, double *out, const double *in, const double *weights)
{
  POLY(parallel)
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      double sum = 0;
      for (int u = -1; u <= 1; u++)
        for (int v = -2; v <= 2; v++)
          if (y + u >= 0 && y + u < height && x + v >= 0 && x + v < width)
            sum += in[(y + u) * width + x + v] * weights[5 * u + v + 7];
      out[y * width + x] = sum;
    }
}

KERNEL void full_tiles(int n, double *a)
{
  POLY(tile(8))
  for (int i = -3; i < n; i++)
    a[i + 4] += a[i + 3];
}

int main(void)
{
  for (int n = 1; n < 48; n += 1 + n / 2) {
    RUN(narrow(n, (double(*)[50])xs));
    RUN(of_any_width(n, 9, (double(*)[50])xs));
    RUN(blur(1 + n % 4, n, xs, ys, zs));
    RUN(full_tiles(n, xs));
  }
}
