/* Convolutions with flat subscripts, on which schedulers have been known to hang.
   { dg-compare-ways either } */
#include "../lib/cases.h"

KERNEL void constant_sizes(double *out, const double *in, const double *weights)
{
  POLY(interchange(y, c, u, v, x))
  for (int f = 0; f < 5; f++)
    for (int y = 0; y < 13; y++)
      for (int x = 0; x < 13; x++)
        for (int c = 0; c < 3; c++)
          for (int u = 0; u < 3; u++)
            for (int v = 0; v < 3; v++)
              out[f * 169 + y * 13 + x] +=
                  in[c * 729 + (2 * y + u) * 27 + 2 * x + v] * weights[f * 27 + c * 9 + u * 3 + v];
}

KERNEL void padded(int channels, int height, int width, int size, double *out, const double *in,
                   const double *weights)
{
  POLY(interchange(u, v, x), parallel(y))
  for (int c = 0; c < channels; c++)
    for (int y = 0; y < height; y++)
      for (int x = 0; x < width; x++)
        for (int u = 0; u < size; u++)
          for (int v = 0; v < size; v++) {
            int row = y + u - size / 2, column = x + v - size / 2;
            if (row >= 0 && row < height && column >= 0 && column < width)
              out[y * width + x] +=
                  in[(c * height + row) * width + column] * weights[(c * size + u) * size + v];
          }
}

int main(void)
{
  RUN(constant_sizes(xs, ys, zs));
  for (int size = 0; size < 6; size++)
    RUN(padded(3, 11, 4 * size + 1, size, xs, ys, zs));
}
