/* Illegal requests: the step at fault, and a counterexample in the user's own names.
   { dg-additional-options "-fopenmp" } */
double A[99][99], B[99][99], x[99], y[99];

void anti(int n)
{
  /* { dg-error {reverse loop 'i': it would violate an anti dependence on 'x'} .+1 } */
#pragma poly reverse
  for (int i = 0; i < n; i++)
    x[i] = x[i + 1];
  /* { dg-message {'x\[1\]' is read here when i = 0} .-1 } */
  /* { dg-message {and written here when i = 1, which would now run first} .-2 } */
}

void output(int n)
{
#pragma poly reverse /* { dg-error {an output dependence on 'x'} } */
  for (int i = 0; i < n; i++) {
    x[i] = 1;
    x[i + 1] = y[i];
  }
}

void downward_strided(int n)
{
#pragma poly parallel /* { dg-error {parallelize loop 'row'} } */
  for (int row = 20; row > 0; row -= 3)
    x[row] = x[row + 6] / n;
  /* { dg-message {'x\[20\]' is written here when row = 20} .-1 } */
  /* { dg-message {when row = 14, which could now run at the same time} .-2 } */
}

void only_for_large_sizes(int n)
{
#pragma poly simd /* { dg-error {vectorize loop 'i'} } */
  for (int i = 0; i < n; i++)
    x[i + 40] = x[i];
  /* { dg-message {that happens with n = 41} .-3 } */
}

void culprit_in_the_middle(int n)
{
#pragma poly unroll(j : 2)
#pragma poly reverse(i) reverse(j) /* { dg-error {cannot reverse loop 'j'} } */
#pragma poly shift(1)
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++)
      A[i][j] = A[i][j - 1];
}

void culprit_on_inner_loop(int n)
{
#pragma poly parallel
  for (int i = 0; i < n; i++) {
#pragma poly reverse /* { dg-error {cannot reverse loop 'j'} } */
    for (int j = 1; j < n; j++)
      A[i][j] = A[i][j - 1];
  }
}

void carried_scalar(int n)
{
  double last = 0;
#pragma poly parallel /* { dg-error {flow dependence on 'last'} } */
  for (int i = 0; i < n; i++) {
    x[i] = last;
    last = y[i];
  }
}

void cycle(int n)
{
#pragma poly distribute /* { dg-error {distribute loop 'i'.* flow dependence on 'y'} } */
  for (int i = 1; i < n; i++) {
    x[i] = y[i - 1];
    y[i] = x[i] / 2;
  }
}

void jammed(int n)
{
#pragma poly jam(i : 2) /* { dg-error {unroll and jam loop 'i'} } */
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++)
      A[i][j] = A[i - 1][j + 1];
}

void too_steep(int n)
{
#pragma poly wavefront /* { dg-error {wavefront over loops 'i' and 'j'} } */
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++)
      A[i][j] = A[i - 1][j + 1];
}

/* The interchange is legal once the division sinks into the loop before it.  */
void culprit_after_sinking(int n)
{
#pragma poly interchange parallel /* { dg-error {cannot parallelize loop 'j'} } */
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++)
      x[i] -= A[i][j] * x[j];
    x[i] /= A[i][i];
  }
}
