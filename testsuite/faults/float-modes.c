/* Threads compute in the caller's floating-point modes, also after it has changed them.
   { dg-compare-ways either } */
#include <xmmintrin.h>

#include "../lib/cases.h"

KERNEL void shrink(int n, double *a)
{
  POLY(parallel)
  for (int i = 0; i < n; i++)
    a[i] = a[i] / 3 * 1e-300 * (i % 2 ? 1e-20 : 1);
}

int main(void)
{
  RUN(shrink(CELLS, xs));
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  RUN(shrink(CELLS, xs));
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_OFF);
  RUN(shrink(CELLS, xs));
}
