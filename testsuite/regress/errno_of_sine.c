/* GCC declares sin `const`, but it sets errno, which must reach the calling thread.
   { dg-compare fast -levels {-O2} } */
#include "../../examples/kernels/kernel.h"
#include <errno.h>

KERNEL void sines(int n, const double *a, double *b)
{
#pragma poly parallel
  for (int i = 0; i < n; i++)
    b[i] = sin(a[i]);
}

int main(void)
{
  double a[100] = {[99] = INFINITY}, b[100];
  errno = 0;
  sines(100, a, b);
  printf("errno %d\n", errno);
  return 0;
}
