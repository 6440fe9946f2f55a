/* All-pairs gravity with softening, then a leapfrog step.
   An array of structs, three accumulators, a square root and a division for each pair. */
#include "kernel.h"

typedef struct {
  float x, y, z, mass, vx, vy, vz;
} body;

KERNEL void advance(int n, float dt, float softening, body *bodies)
{
#pragma poly auto
  {
    for (int i = 0; i < n; i++) {
      float ax = 0, ay = 0, az = 0;
      for (int j = 0; j < n; j++) {
        float dx = bodies[j].x - bodies[i].x;
        float dy = bodies[j].y - bodies[i].y;
        float dz = bodies[j].z - bodies[i].z;
        float r2 = dx * dx + dy * dy + dz * dz + softening;
        float pull = bodies[j].mass / (r2 * sqrtf(r2));
        ax += pull * dx;
        ay += pull * dy;
        az += pull * dz;
      }
      bodies[i].vx += dt * ax;
      bodies[i].vy += dt * ay;
      bodies[i].vz += dt * az;
    }
    for (int i = 0; i < n; i++) {
      bodies[i].x += dt * bodies[i].vx;
      bodies[i].y += dt * bodies[i].vy;
      bodies[i].z += dt * bodies[i].vz;
    }
  }
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int n = k_extent(5003, 37, 4096, 101, 15803), steps = k_extent(4, 2, 4, 5001, 4);
  body *bodies = K_NEW(body, n);
  K_FILL(float, bodies, 7 * n, k_real(0.1, 1));
  k_start();
  for (int t = 0; t < steps; t++)
    advance(n, 1e-6f, 0.01f, bodies);
  k_stop();
  K_OUTPUT(float, bodies, 7 * n);
  return k_report();
}
