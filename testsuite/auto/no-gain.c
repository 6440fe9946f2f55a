/* What cannot gain is left alone.  */
/* { dg-options "-O2 -fno-tree-vectorize" } */

void fixed_size(double c[3][3], double a[3][3])
{
#pragma poly auto /* { dg-missed "nothing to gain" } */
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++)
      for (int k = 0; k < 3; k++)
        c[i][j] += a[i][k] * a[k][j];
}

void chain(int n, double *x)
{
#pragma poly auto /* { dg-missed "nothing to gain" } */
  for (int i = 1; i < n; i++)
    x[i] += x[i - 1];
}
