/* Video frames: RGB uint8 to float grey, separable blur, gradient magnitude, half-size uint8 map.
   A block of five nests with scratch images, fabsf, a ternary clamp and loops of stride 2. */
#include "kernel.h"

KERNEL void edges(int w, int h, const uint8_t *rgb, float *grey, float *across, float *smooth,
                  float *mag, uint8_t *out)
{
#pragma poly auto
  {
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++)
        grey[y * w + x] = 0.299f * rgb[3 * (y * w + x)] + 0.587f * rgb[3 * (y * w + x) + 1] +
                          0.114f * rgb[3 * (y * w + x) + 2];
    for (int y = 0; y < h; y++)
      for (int x = 1; x < w - 1; x++)
        across[y * w + x] = grey[y * w + x - 1] + 2.0f * grey[y * w + x] + grey[y * w + x + 1];
    for (int y = 1; y < h - 1; y++)
      for (int x = 1; x < w - 1; x++)
        smooth[y * w + x] =
            (across[(y - 1) * w + x] + 2.0f * across[y * w + x] + across[(y + 1) * w + x]) / 16.0f;
    for (int y = 2; y < h - 2; y++)
      for (int x = 2; x < w - 2; x++)
        mag[y * w + x] = fabsf(smooth[y * w + x + 1] - smooth[y * w + x - 1]) +
                         fabsf(smooth[(y + 1) * w + x] - smooth[(y - 1) * w + x]);
    for (int y = 0; y < h - 1; y += 2)
      for (int x = 0; x < w - 1; x += 2) {
        float m =
            mag[y * w + x] + mag[y * w + x + 1] + mag[(y + 1) * w + x] + mag[(y + 1) * w + x + 1];
        out[(y / 2) * (w / 2) + x / 2] = (uint8_t)(m > 255.0f ? 255.0f : m);
      }
  }
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int w = k_extent(3843, 45, 4096, 45, 12043), h = k_extent(2163, 31, 2048, 180001, 6863),
      frames = k_size(11, 1);
  uint8_t *rgb = K_NEW(uint8_t, 3 * w * (h + frames)), *out = K_NEW(uint8_t, (w / 2) * (h / 2));
  float *grey = K_NEW(float, w *h), *across = K_NEW(float, w *h);
  float *smooth = K_NEW(float, w *h), *mag = K_NEW(float, w *h);
  K_FILL(uint8_t, rgb, 3 * w * (h + frames), k_int(0, 255));
  k_start();
  for (int f = 0; f < frames; f++)
    edges(w, h, rgb + 3 * w * f, grey, across, smooth, mag, out);
  k_stop();
  K_OUTPUT(float, grey, w *h);
  K_OUTPUT(float, across, w *h);
  K_OUTPUT(float, smooth, w *h);
  K_OUTPUT(float, mag, w *h);
  K_OUTPUT(uint8_t, out, (w / 2) * (h / 2));
  return k_report();
}
