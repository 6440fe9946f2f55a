/* Subscripts with many strides and remainders do not stall isl.
   { dg-options "-O1 -fplugin-arg-polyplug-ignore-profit" } */
void update(int n, int m, int p, double *a, double *b)
{
#pragma poly auto /* { dg-optimized "auto" } */
  for (int i = 0; i < n; i += 3)
    for (int j = 0; j < n + m; j++)
      for (int k = 0; k < m; k += 2)
        b[(i * 64 + j + 1) * 64 + k] +=
            b[(j % 3 * 64 + j) * 64 + k] * b[(j * 64 + k % 3) * 64 + k] +
            a[k] * b[(i * 64 + n + m + p - j) * 64 + k % 3];
}
