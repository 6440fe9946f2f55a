/* Polynomial schedules that are illegal, unproven or mistaken.  */
void too_early(int n, int size, double *stream, double *sums)
{
  int r = 0;
#pragma poly schedule("{ S0[m] -> [m]; S1[i, j] -> [i * (i + 1) / 2 + j] }")
  { /* { dg-error "flow dependence on 'stream'" .-1 } */
    for (int m = 0; m < size; m++)
      stream[m] = m;
    for (int i = 0; i < n; i++)
      for (int j = 0; j <= i; j++)
        sums[i] += stream[r++];
  }
}

void backwards(int n, double *a)
{
#pragma poly schedule("{ S0[i] -> [-i * i] }") /* { dg-error "flow dependence on 'a'" } */
  for (int i = 1; i < n; i++)
    a[i] = a[i - 1];
}

void not_monotonic(int n, double (*a)[9])
{
#pragma poly schedule("{ S0[i, j] -> [i * j] }") /* { dg-warning "left as written" } */
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 9; j++)
      a[i][j] = 0; /* { dg-message "not monotonic" } */
}

void mistakes(int n, double *a)
{
#pragma poly schedule("{ S0[i] -> [i * i / 2] }") /* { dg-error "whole number" } */
  for (int i = 0; i < n; i++)
    a[i] = 0;
#pragma poly schedule("{ S0[i] -> [i * i, i] }") /* { dg-error "one expression" } */
  for (int i = 0; i < n; i++)
    a[i] = 1;
#pragma poly schedule("{ S0[i] -> [i * i mod 3] }") /* { dg-error "may only add" } */
  for (int i = 0; i < n; i++)
    a[i] = 2;
#pragma poly schedule("{ S0[i] -> [i * i / 0] }") /* { dg-error "divides by zero" } */
  for (int i = 0; i < n; i++)
    a[i] = 3;
#pragma poly schedule("{ S0[i] -> [i^8] }") /* { dg-error "degree of at most" } */
  for (int i = 0; i < n; i++)
    a[i] = 4;
#pragma poly clock, tile(4) /* { dg-error "'tile' cannot follow" } */
  for (int i = 0; i < n; i++)
    a[i] = 5;
#pragma poly tile(4), clock /* { dg-error "would undo an earlier step" } */
  for (int i = 0; i < n; i++)
    a[i] = 6;
}
