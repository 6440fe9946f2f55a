/* A counter or pointer in memory that the nest also reaches by another way is not held in a
   variable. { dg-compare fallback -reason overlap -levels -O1 -threads 2 -regions 2 } { dg-options
   "-fplugin-arg-polyplug-dispatch=no" } */
#include "arrays.h"

int counter;

KERNEL void reads_counter(int n, const int *p)
{
#pragma poly reverse
  for (counter = 0; counter < n; counter++)
    A[counter][0] += *p;
}

KERNEL __attribute__((nonnull)) void swaps(int n, double **p, double **q)
{
#pragma poly reverse(i)
  for (int t = 0; t < 3; t++) {
    for (int i = 0; i < n; i++)
      (*p)[i] += 1;
    double *spare = *p;
    *p = *q;
    *q = spare;
  }
}

int main(void)
{
  fill();
  reads_counter(N, &counter);
  double *row = B[0];
  swaps(N, &row, &row);
  return finish();
}
