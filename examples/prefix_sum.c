/* A request that is refused: each iteration needs the one before it.  */
void prefix_sum(int n, double *a)
{
#pragma poly reverse
  for (int i = 1; i < n; i++)
    a[i] += a[i - 1];
}
