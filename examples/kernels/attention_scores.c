/* Batched float product with a transposed operand: S[h] = Q[h] * K[h]^T / sqrt(dim).
   size_t counters, row pointers computed inside the loops. */
#include "kernel.h"

KERNEL void scores(size_t heads, size_t nq, size_t nk, size_t dim, const float *q, const float *k,
                   float *s)
{
  const float scale = 1.0f / sqrtf((float)dim);
#pragma poly auto
  for (size_t h = 0; h < heads; h++)
    for (size_t i = 0; i < nq; i++) {
      const float *qrow = q + (h * nq + i) * dim;
      for (size_t j = 0; j < nk; j++) {
        const float *krow = k + (h * nk + j) * dim;
        float dot = 0.0f;
        for (size_t d = 0; d < dim; d++)
          dot += qrow[d] * krow[d];
        s[(h * nq + i) * nk + j] = dot * scale;
      }
    }
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  size_t heads = k_extent(19, 3, 16, 2, 24), nq = k_extent(601, 21, 512, 200003, 1601),
         nk = k_extent(653, 35, 512, 23, 1653), dim = k_extent(150, 19, 256, 70, 170);
  float *q = K_NEW(float, heads *nq *dim), *k = K_NEW(float, heads *nk *dim);
  float *s = K_NEW(float, heads *nq *nk);
  K_FILL(float, q, heads *nq *dim, k_real(-1, 1));
  K_FILL(float, k, heads *nk *dim, k_real(-1, 1));
  k_start();
  scores(heads, nq, nk, dim, q, k, s);
  k_stop();
  K_OUTPUT(float, s, heads *nq *nk);
  return k_report();
}
