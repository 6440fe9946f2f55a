/* Softmax of each row, shifted by the row's maximum.
   Row pointers, a maximum found with `if`, a call of expf, three passes over a row. */
#include "kernel.h"

KERNEL void softmax(int rows, int cols, const float *logits, float *probs)
{
#pragma poly auto
  for (int r = 0; r < rows; r++) {
    const float *in = logits + r * cols;
    float *out = probs + r * cols;
    float top = in[0];
    for (int c = 1; c < cols; c++)
      if (in[c] > top)
        top = in[c];
    float sum = 0.0f;
    for (int c = 0; c < cols; c++) {
      out[c] = expf(in[c] - top);
      sum += out[c];
    }
    for (int c = 0; c < cols; c++)
      out[c] /= sum;
  }
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int rows = k_extent(2003, 19, 2048, 200003, 6403), cols = k_extent(1001, 37, 1024, 10, 3101);
  int batches = k_size(30, 1);
  float *logits = K_NEW(float, rows *cols + batches), *probs = K_NEW(float, rows *cols);
  K_FILL(float, logits, rows *cols + batches, k_real(-6, 6));
  k_start();
  for (int b = 0; b < batches; b++)
    softmax(rows, cols, logits + b, probs);
  k_stop();
  K_OUTPUT(float, probs, rows *cols);
  return k_report();
}
