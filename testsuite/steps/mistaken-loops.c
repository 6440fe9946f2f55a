/* Pragmas that do not fit their nest.  */
double A[99][99], B[99][99], x[99], y[99];

void misspelt_loop(int n)
{
  /* { dg-error {unknown loop 'colum' in 'reverse'; did you mean 'column'} .+1 } */
#pragma poly reverse(colum)
  for (int row = 0; row < n; row++)
    for (int column = 0; column < n; column++)
      A[row][column] += B[column][row];
}

void misspelt_tile_loop(int n)
{
#pragma poly tile(4, 4) reverse(row.tiles) /* { dg-error {did you mean 'row.tile'} } */
  for (int row = 0; row < n; row++)
    for (int column = 0; column < n; column++)
      A[row][column] += B[column][row];
}

void unknown_loop(int n)
{
#pragma poly tile(k : 4) /* { dg-error {unknown loop 'k'} } */
  for (int row = 0; row < n; row++)
    for (int column = 0; column < n; column++)
      A[row][column] += B[column][row];
  /* { dg-message {the loops here are: row, column} .-4 } */
}

void too_few_loops(int n)
{
#pragma poly tile(4, 4, 4) /* { dg-error {needs 3 nested loops, but there are 2} } */
  for (int row = 0; row < n; row++)
    for (int column = 0; column < n; column++)
      A[row][column] += B[column][row];
}

void nothing_to_swap(int n)
{
#pragma poly interchange /* { dg-error {too few loops} } */
  for (int i = 0; i < n; i++)
    x[i] = 0;
}

void named_twice(int n)
{
#pragma poly interchange(row, row) /* { dg-error {loop 'row' is named twice} } */
  for (int row = 0; row < n; row++)
    for (int column = 0; column < n; column++)
      A[row][column] += B[column][row];
}

void side_by_side(int n)
{
#pragma poly skew(j, k) /* { dg-error {nested in one another} } */
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      A[i][j] = 0;
    for (int k = 0; k < n; k++)
      B[i][k] = 0;
  }
}

void outer_loop(int n)
{
#pragma poly reverse
  for (int i = 0; i < n; i++) {
#pragma poly reverse(i) /* { dg-error {loop 'i' is outside the pragma} } */
    for (int j = 0; j < n; j++)
      A[i][j] = 0;
  }
}

void two_marks(int n)
{
#pragma poly jam(row : 2) simd(row) /* { dg-error {cannot take both 'jam' and 'simd'} } */
  for (int row = 0; row < n; row++)
    for (int column = 0; column < n; column++)
      A[row][column] += B[column][row];
}

void too_many_copies(int n)
{
#pragma poly jam(row : 64) unroll(column : 64) /* { dg-error {more than 256 copies} } */
  for (int row = 0; row < n; row++)
    for (int column = 0; column < n; column++)
      A[row][column] += B[column][row];
}

void curved_split(int n)
{
#pragma poly split(column, row *row) /* { dg-error {not affine: it multiplies two variables} } */
  for (int row = 0; row < n; row++)
    for (int column = 0; column < n; column++)
      A[row][column] += B[column][row];
}

void misspelt_array(int n)
{
#pragma poly pack(Bb) /* { dg-error {unknown array 'Bb' in 'pack'; did you mean 'B'} } */
  for (int row = 0; row < n; row++)
    for (int column = 0; column < n; column++)
      A[row][column] += B[column][row];
}

void written_array(int n)
{
#pragma poly tile(4, 4) pack(A) /* { dg-error {cannot pack 'A': it is written} } */
  for (int row = 0; row < n; row++)
    for (int column = 0; column < n; column++)
      A[row][column] += B[column][row];
}

void other_operator(int n)
{
#pragma poly reduction(* : A) /* { dg-error {'A' is reduced with '\+', not with '\*'} } */
  for (int row = 0; row < n; row++)
    for (int column = 0; column < n; column++)
      A[row][column] += B[column][row];
}

void no_reduction(int n)
{
#pragma poly reduction(+ : x) /* { dg-error {'x' is not a reduction} } */
  for (int i = 0; i < n; i++)
    x[i] = 0;
}

void unknown_statement(int n)
{
#pragma poly schedule("{ S1[i] -> [i] }") /* { dg-error {unknown statement 'S1'} } */
  for (int i = 0; i < n; i++)
    x[i] = 0;
  /* { dg-message {'S0\[i\]' is this assignment to 'x'} .-1 } */
}

void threads_as_number(int n)
{
#pragma poly parallel(i : 4) /* { dg-error {OMP_NUM_THREADS} } */
  for (int i = 0; i < n; i++)
    x[i] = 0;
}

void partial_schedule(int n)
{
#pragma poly schedule("{ S[i] -> [i] : i < 5 }") /* { dg-error {leaves out instances} } */
  for (int i = 0; i < n; i++)
    x[i] = 0;
}

void idle_loop(int n)
{
#pragma poly reverse(k) /* { dg-error {unknown loop 'k'} } */
  for (int i = 0; i < n; i++)
    ;
}
