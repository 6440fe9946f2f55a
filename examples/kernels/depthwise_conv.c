/* Depthwise convolution, channels last, with zero padding and a clamp at 6.
   The padding is a test of the bounds inside the window. */
#include "kernel.h"

KERNEL void depthwise(int height, int width, int channels, int ksize, const float *in,
                      const float *weights, float *out)
{
  int pad = ksize / 2;
#pragma poly auto
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      for (int c = 0; c < channels; c++) {
        float sum = 0.0f;
        for (int ky = 0; ky < ksize; ky++)
          for (int kx = 0; kx < ksize; kx++) {
            int iy = y + ky - pad, ix = x + kx - pad;
            if (iy >= 0 && iy < height && ix >= 0 && ix < width)
              sum +=
                  in[(iy * width + ix) * channels + c] * weights[(ky * ksize + kx) * channels + c];
          }
        out[(y * width + x) * channels + c] = sum < 0.0f ? 0.0f : sum > 6.0f ? 6.0f : sum;
      }
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int height = k_extent(113, 9, 128, 9001, 353), width = k_extent(111, 11, 128, 7, 357);
  int channels = k_extent(150, 21, 128, 30, 150), ksize = k_size(5, 3), images = k_size(3, 1);
  int count = height * width * channels;
  float *in = K_NEW(float, images *count), *out = K_NEW(float, images *count);
  float *weights = K_NEW(float, ksize *ksize *channels);
  K_FILL(float, in, images *count, k_real(0, 6));
  K_FILL(float, weights, ksize *ksize *channels, k_real(-0.1, 0.2));
  k_start();
  for (int i = 0; i < images; i++)
    depthwise(height, width, channels, ksize, in + i * count, weights, out + i * count);
  k_stop();
  K_OUTPUT(float, out, images *count);
  return k_report();
}
