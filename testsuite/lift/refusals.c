/* What cannot be modelled is pointed at, with what would help.  */

void rows_from_data(int n, const int *start, const double *value, double *y)
{
#pragma poly parallel /* { dg-warning "left as written" } */
  for (int i = 0; i < n; i++)
    for (int k = 0; k < start[i]; k++) /* { dg-message "ends on the data in 'start'" } */
      y[i] += value[k];
}

void breaking(int n, double *a)
{
#pragma poly reverse /* { dg-warning "left as written" } */
  for (int i = 0; i < n; i++) {
    if (a[i] < 0) /* { dg-message "'break'" } */
      break;
    a[i] = 0;
  }
}

void squared_bound(int n, double *a)
{
#pragma poly parallel /* { dg-warning "left as written" } */
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i * i; j++) /* { dg-message "is not affine" } */
      a[i] += j;
}

void chosen_by_data(int n, const int *side, double *a, double *b)
{
#pragma poly parallel /* { dg-warning "left as written" } */
  for (int i = 0; i < n; i++) {
    double *to = side[i] ? a : b;
    to[i] = 0; /* { dg-message "pointer of this access .* depends on data" } */
  }
}

void subscripts_from_the_nest(int n, int *at, const int *from, int *to)
{
#pragma poly parallel /* { dg-warning "left as written" } */
  for (int i = 0; i < n; i++) {
    at[i] += i;
    to[i] = from[at[i]]; /* { dg-message "depends on data that the nest changes" } */
  }
}

/* { dg-message "nested more than 16 deep" .+1 } */
#define TWICE(i) for (int i = 0; i < 2; i++) /* NOLINT(bugprone-macro-parentheses) */
#define FOUR_LOOPS(x) TWICE(x##0) TWICE(x##1) TWICE(x##2) TWICE(x##3)

void too_deep(double *a)
{
#pragma poly reverse /* { dg-warning "left as written" } */
  for (int i = 0; i < 2; i++) {
    FOUR_LOOPS(p) FOUR_LOOPS(q) FOUR_LOOPS(r) FOUR_LOOPS(s) a[i]++;
  }
}
