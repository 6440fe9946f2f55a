/* Polynomial subscripts that do collide are never accepted.  */
#define LOWER(i, j) ((i) * ((i) + 1) / 2 + (j))

void row_too_long(int n, double *c)
{
#pragma poly parallel /* { dg-error "dependence" } */
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i + 1; j++)
      c[LOWER(i, j)] = i;
}

void row_too_short(int n, double *c)
{
#pragma poly reverse /* { dg-error "dependence" } */
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      c[LOWER(i - 1, j)] = i;
}

void upper_one_off(int n, double *c)
{
#pragma poly parallel /* { dg-error "dependence" } */
  for (int i = 0; i < n; i++)
    for (int j = i; j < n; j++)
      c[i * (2 * n - i - 3) / 2 + j] = i;
}

/* The collision is at the far end of a row.  */
void upper_of_constant_size(double *c)
{
#pragma poly parallel /* { dg-error "dependence" } */
  for (int i = 0; i < 5000; i++)
    for (int j = i; j < 5000; j++)
      c[i * (9997 - i) / 2 + j] = i;
}

void reads_next_row(int n, double *c)
{
#pragma poly reverse /* { dg-error "anti.dependence" } */
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      c[LOWER(i, j)] = c[LOWER(i, j) + 1];
}

void squares_around_zero(int n, double *a)
{
#pragma poly parallel /* { dg-error "dependence" } */
  for (int i = -1; i < n; i++)
    a[i * i] = i;
}

void products(int n, double *a)
{
#pragma poly interchange /* { dg-error "dependence" } */
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      a[i * j] = i;
}

void counter_steps_back(int n, double *out)
{
  int k = 0;
#pragma poly parallel /* { dg-error "dependence" } */
  for (int i = 0; i < n; i++) {
    for (int j = 0; j <= i; j++)
      out[k++] = i;
    k--;
  }
}

/* The first collision, of i = 169 with i = 239, is beyond the search.  */
void far_collision(int n, double *a)
{
#pragma poly reverse /* { dg-warning "left as written" } */
  for (int i = 100; i < n; i++)
    a[i * i + 1] = a[2 * i * i] + 1;
}

/* A square is never twice a square, but the reals have such pairs: there is no certificate.  */
void irrational(int n, double *a)
{
#pragma poly reverse /* { dg-warning "left as written" } */
  for (int i = 1; i < n; i++)
    a[i * i] = a[2 * i * i] + 1;
}
