/* A pragma may start a body without braces, where GCC parses that correctly.
   { dg-require-gcc 12 }
   { dg-compare fast -regions 2 -levels -O1 -threads 2 } */
#include "arrays.h"

KERNEL void bodies(int n, int enabled)
{
#pragma poly interchange
  for (int i = 0; i < n; i++)
#pragma poly reverse
    for (int j = 0; j < n; j++)
      A[i][j] += j;
  if (enabled)
#pragma poly reverse
    for (int j = 0; j < n; j++)
      B[j][0] += j;
  else
    B[0][0] = 7;
}

int main(void)
{
  fill();
  bodies(N, 0);
  bodies(N, 1);
  return finish();
}
