/* Beamforming: a product of complex matrices, the first conjugated.
   Interleaved parts in a struct, with helpers that take and return it by value. */
#include "kernel.h"

typedef struct {
  float re, im;
} cfloat;

static inline cfloat add_conjugate_product(cfloat sum, cfloat a, cfloat b)
{
  sum.re += a.re * b.re + a.im * b.im;
  sum.im += a.re * b.im - a.im * b.re;
  return sum;
}

KERNEL void form_beams(int beams, int antennas, int samples, const cfloat *steering,
                       const cfloat *signal, cfloat *out)
{
#pragma poly auto
  for (int b = 0; b < beams; b++)
    for (int s = 0; s < samples; s++) {
      cfloat sum = {0, 0};
      for (int a = 0; a < antennas; a++)
        sum = add_conjugate_product(sum, steering[b * antennas + a], signal[a * samples + s]);
      out[b * samples + s] = sum;
    }
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int beams = k_extent(201, 13, 256, 300007, 501), antennas = k_extent(353, 19, 256, 23, 753);
  int samples = k_extent(2003, 37, 2048, 27, 4003);
  cfloat *steering = K_NEW(cfloat, beams * antennas), *signal = K_NEW(cfloat, antennas * samples);
  cfloat *out = K_NEW(cfloat, beams * samples);
  K_FILL(float, steering, 2 * beams * antennas, k_real(-1, 1));
  K_FILL(float, signal, 2 * antennas * samples, k_real(-1, 1));
  k_start();
  form_beams(beams, antennas, samples, steering, signal, out);
  k_stop();
  K_OUTPUT(float, out, 2 * beams * samples);
  return k_report();
}
