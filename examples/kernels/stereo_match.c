/* Stereo block matching: for each pixel and disparity, a window's sum of absolute differences.
   uint8 images, abs, loops from -radius to radius, a 16-bit cost volume. */
#include "kernel.h"

KERNEL void match(int width, int height, int disparities, int radius, const uint8_t *left,
                  const uint8_t *right, uint16_t *cost)
{
#pragma poly auto
  for (int y = radius; y < height - radius; y++)
    for (int x = radius + disparities; x < width - radius; x++)
      for (int d = 0; d < disparities; d++) {
        int sad = 0;
        for (int dy = -radius; dy <= radius; dy++)
          for (int dx = -radius; dx <= radius; dx++)
            sad += abs(left[(y + dy) * width + x + dx] - right[(y + dy) * width + x + dx - d]);
        cost[(y * width + x) * disparities + d] = (uint16_t)sad;
      }
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int width = k_extent(451, 37, 512, 61, 1401), height = k_extent(275, 13, 256, 9001, 801);
  int disparities = k_extent(50, 9, 64, 20, 50), radius = k_size(3, 2), pixels = width * height;
  uint8_t *left = K_NEW(uint8_t, pixels), *right = K_NEW(uint8_t, pixels);
  uint16_t *cost = K_NEW(uint16_t, pixels * disparities);
  K_FILL(uint8_t, left, pixels, k_int(0, 255));
  K_FILL(uint8_t, right, pixels, k_int(0, 255));
  k_start();
  match(width, height, disparities, radius, left, right, cost);
  k_stop();
  K_OUTPUT(uint16_t, cost, pixels * disparities);
  return k_report();
}
