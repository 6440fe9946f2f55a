/* A finite impulse response filter over the channels of a recording.
   A run-time number of taps, a subscript that runs backwards, size_t counters. */
#include "kernel.h"

KERNEL void filter(size_t channels, size_t length, size_t taps, const float *h, const float *in,
                   float *out)
{
#pragma poly auto
  for (size_t c = 0; c < channels; c++)
    for (size_t n = taps - 1; n < length; n++) {
      float acc = 0.0f;
      for (size_t k = 0; k < taps; k++)
        acc += h[k] * in[c * length + n - k];
      out[c * length + n] = acc;
    }
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  size_t channels = k_extent(6, 2, 8, 1, 6), taps = k_extent(127, 9, 128, 7, 127);
  size_t length = k_extent(700001, 103, 524288, 40000003, 7000001);
  float *h = K_NEW(float, taps), *in = K_NEW(float, channels *length);
  float *out = K_NEW(float, channels *length);
  K_FILL(float, h, taps, k_real(-0.1, 0.1));
  K_FILL(float, in, channels *length, k_real(-1, 1));
  k_start();
  filter(channels, length, taps, h, in, out);
  k_stop();
  K_OUTPUT(float, out, channels *length);
  return k_report();
}
