/* Pragmas that are wrong whatever the nest.  */
double A[99][99], B[99][99], x[99], y[99];

void misspelt_step(int n)
{
  /* { dg-error {unknown step 'interchnage'; did you mean 'interchange'} .+1 } */
#pragma poly interchnage
  for (int i = 0; i < n; i++)
    x[i] = 0;
}

void empty(int n)
{
#pragma poly /* { dg-error {expected a step} } */
  for (int i = 0; i < n; i++)
    x[i] = 0;
}

void trailing_comma(int n)
{
#pragma poly reverse, /* { dg-error {expected a step} } */
  for (int i = 0; i < n; i++)
    x[i] = 0;
}

void unclosed(int n)
{
#pragma poly tile(4 /* { dg-error {expected '\)' at the end} } */
  for (int i = 0; i < n; i++)
    x[i] = 0;
}

void zero(int n)
{
#pragma poly tile(0) /* { dg-error {tile size must be at least 1, not 0} } */
  for (int i = 0; i < n; i++)
    x[i] = 0;
}

void negative(int n)
{
#pragma poly unroll(i : -2) /* { dg-error {unroll factor must be at least 1, not -2} } */
  for (int i = 0; i < n; i++)
    x[i] = 0;
}

void fraction(int n)
{
#pragma poly tile(1.5) /* { dg-error {not a floating-point number} } */
  for (int i = 0; i < n; i++)
    x[i] = 0;
}

void variable_size(int n)
{
#pragma poly tile(i : n) /* { dg-error {tile size 'n' is not an integer constant} } */
  for (int i = 0; i < n; i++)
    x[i] = 0;
}

void division_by_zero(int n)
{
#pragma poly tile(4 / 0) /* { dg-error {divides by zero} } */
  for (int i = 0; i < n; i++)
    x[i] = 0;
}

void overflow(int n)
{
#pragma poly tile(1L << 62 << 2) /* { dg-error {it overflows} } */
  for (int i = 0; i < n; i++)
    x[i] = 0;
}

void no_arguments(int n)
{
#pragma poly skew /* { dg-error {'skew' needs arguments} } */
  for (int i = 0; i < n; i++)
    x[i] = 0;
}

void unwanted_arguments(int n)
{
#pragma poly auto(i) /* { dg-error {'auto' takes no arguments} } */
  for (int i = 0; i < n; i++)
    x[i] = 0;
}

void one_loop(int n)
{
#pragma poly interchange(i) /* { dg-error {needs at least 2 loops} } */
  for (int i = 0; i < n; i++)
    x[i] = 0;
}

void misspelt_operator(int n)
{
#pragma poly reduction(mx : x) /* { dg-error {did you mean 'max'} } */
  for (int i = 0; i < n; i++)
    x[i] = 0;
}

void bad_schedule(int n)
{
#pragma poly schedule("{ S0[i] -> i }") /* { dg-error {expected '\[' before 'i'} } */
  for (int i = 0; i < n; i++)
    x[i] = 0;
}
