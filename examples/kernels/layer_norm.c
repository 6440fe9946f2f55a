/* Layer normalisation of each token of a batch, saving the statistics for a backward pass.
   Two sums in turn along the contiguous dimension, then a scaled copy. */
#include "kernel.h"

KERNEL void layer_norm(int batch, int tokens, int width, const float *in, const float *gain,
                       const float *bias, float *out, float *means, float *scales)
{
#pragma poly auto
  for (int b = 0; b < batch; b++)
    for (int t = 0; t < tokens; t++) {
      const float *x = in + (b * tokens + t) * width;
      float mean = 0.0f, variance = 0.0f;
      for (int i = 0; i < width; i++)
        mean += x[i];
      mean /= width;
      for (int i = 0; i < width; i++)
        variance += (x[i] - mean) * (x[i] - mean);
      float scale = 1.0f / sqrtf(variance / width + 1e-5f);
      for (int i = 0; i < width; i++)
        out[(b * tokens + t) * width + i] = (x[i] - mean) * scale * gain[i] + bias[i];
      means[b * tokens + t] = mean;
      scales[b * tokens + t] = scale;
    }
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int batch = k_extent(5, 2, 4, 1, 50), tokens = k_extent(397, 11, 512, 90001, 397);
  int width = k_extent(770, 35, 1024, 17, 770), layers = k_size(100, 1), rows = batch * tokens;
  float *in = K_NEW(float, rows *width), *out = K_NEW(float, rows *width);
  float *gain = K_NEW(float, layers *width), *bias = K_NEW(float, layers *width);
  float *means = K_NEW(float, rows), *scales = K_NEW(float, rows);
  K_FILL(float, in, rows *width, k_real(-1, 3));
  K_FILL(float, gain, layers *width, k_real(0.5, 1.5));
  K_FILL(float, bias, layers *width, k_real(-0.1, 0.1));
  k_start();
  for (int l = 0; l < layers; l++)
    layer_norm(batch, tokens, width, in, gain + l * width, bias + l * width, out, means, scales);
  k_stop();
  K_OUTPUT(float, out, rows *width);
  K_OUTPUT(float, means, rows);
  K_OUTPUT(float, scales, rows);
  return k_report();
}
