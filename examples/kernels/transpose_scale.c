/* Scaled out-of-place transpose of a float matrix, there and back several times.
   Two descriptor structs passed by value, each with its own size_t stride. */
#include "kernel.h"

typedef struct {
  size_t rows, cols, stride;
  float *data;
} view;

KERNEL void transpose(view dst, view src, float scale)
{
#pragma poly auto
  for (size_t r = 0; r < src.rows; r++)
    for (size_t c = 0; c < src.cols; c++)
      dst.data[c * dst.stride + r] = scale * src.data[r * src.stride + c];
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  size_t rows = k_extent(4099, 37, 4096, 1200007, 12999),
         cols = k_extent(3803, 53, 4096, 13, 12003);
  int trips = k_size(3, 1), padding = k_extent(1, 1, 0, 1, 1);
  view a = {rows, cols, cols + 3 * padding, K_NEW(float, rows *(cols + 3 * padding))};
  view b = {cols, rows, rows + 2 * padding, K_NEW(float, cols *(rows + 2 * padding))};
  K_FILL(float, a.data, a.rows *a.stride, k_real(1, 2));
  k_start();
  for (int t = 0; t < trips; t++) {
    transpose(b, a, 1.1f);
    transpose(a, b, 0.9f);
  }
  k_stop();
  K_OUTPUT(float, a.data, a.rows *a.stride);
  K_OUTPUT(float, b.data, b.rows *b.stride);
  return k_report();
}
