/* Flags that define what is otherwise undefined: a counter wraps, and a store changes a bound of
   another type.
   { dg-compare fallback -regions 2 -levels -O2 -threads 2 }
   { dg-options "-fwrapv -fno-strict-aliasing -fplugin-arg-polyplug-dispatch=no" } */
#include "../plugin/arrays.h"

#include <limits.h>

KERNEL void wraps(int n, int first, double *a)
{
#pragma poly reverse
  for (int i = 0; i < n; i++)
    if (first + i > 0)
      a[i] += 1;
}

KERNEL void overwrites(const long *n, double *a)
{
#pragma poly reverse
  for (long i = 0; i < *n; i++)
    a[i] = 0;
}

int main(void)
{
  fill();
  wraps(N, INT_MAX - 4, A[0]);
  *(long *)&B[0][3] = N;
  overwrites((long *)&B[0][3], B[0]);
  return finish();
}
