/* A pragma that has nothing to act on is an error on its line.  */
double A[64][64];

#pragma poly auto /* { dg-error "inside a function" } */
void outside(int n)
{
  for (int i = 0; i < n; i++)
    A[i][0] = 0;
}

struct fields {
#pragma poly auto /* { dg-error "inside a function" } */
  int x;
};

void no_loop(int n)
{
#pragma poly reverse /* { dg-error "followed by a 'for' loop" } */
  A[0][0] = 1;
  for (int i = 0; i < n; i++)
    A[i][0] = 0;
#pragma poly reverse /* { dg-error "followed by a 'for' loop" } */
  int k = 0;
  for (; k < n; k++)
    A[k][0] = 0;
#pragma poly reverse /* { dg-error "followed by a 'for' loop" } */
  while (n-- > 9)
    A[n][0] = 0;
#pragma poly auto /* { dg-error "followed by a 'for' loop, or by a block" } */
  if (n)
    for (int i = 0; i < n; i++)
      A[i][0] = 0;
#pragma poly auto /* { dg-error "a block that holds a loop" } */
  {
    A[1][1] = 2;
  }
#pragma poly reverse /* { dg-error "followed by a 'for' loop" } */
  {
    A[1][1] = 2;
    for (int i = 0; i < n; i++)
      A[i][0] = 0;
  }
  for (int i = 0; i < n; i++) {
    A[i][0] = 0;
#pragma poly reverse /* { dg-error "followed by a 'for' loop" } */
  }
#pragma poly reverse /* { dg-error "followed by a 'for' loop" } */
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    A[i][0] = 0;
#pragma poly reverse /* { dg-error "followed by a 'for' loop" } */
}

void unpaired(int n)
{
#pragma endscop /* { dg-error "no '#pragma scop' before it" } */
#pragma scop    /* { dg-error "no '#pragma endscop' after it" } */
  for (int i = 0; i < n; i++)
    A[i][0] = 0;
}

void crossed(int n)
{
#pragma scop /* { dg-warning "left as written" } */
  for (int i = 0; i < n; i++) {
    A[i][0] = 0;
#pragma endscop
  }
}

static inline void never_called(int n)
{
#pragma poly revers /* { dg-error "14: .*revers" } */
  for (int i = 0; i < n; i++)
    A[i][0] = 0;
}

/* { dg-options "-O2 -fopenmp" } */
