/* The worked examples of Dillon Huff's talk "The polyhedral model".  */
int A[6], M[6][6], input[6], B[6];

void reversal(void)
{
  /* { dg-error "cannot reverse loop 'i': it would violate a flow dependence on 'A'" .+1 } */
#pragma poly reverse
  for (int i = 1; i <= 4; i++)
    A[i] = A[i - 1];
  /* { dg-message {'A\[1\]' is written here when i = 1} .-1 } */
  /* { dg-message "and read here when i = 2, which would now run first" .-2 } */
}

void reversal_as_schedule(void)
{
#pragma poly schedule("{ S[i] -> [5 - i] }") /* { dg-error "flow dependence on 'A'" } */
  for (int i = 1; i <= 4; i++)
    A[i] = A[i - 1];
}

void interchange(void)
{
  /* { dg-error "cannot interchange loops 'i' and 'j'.* flow dependence on 'M'" .+1 } */
#pragma poly interchange
  for (int i = 1; i <= 4; i++)
    for (int j = 1; j <= 3; j++)
      M[i][j] = M[i - 1][j + 1];
  /* { dg-message {'M\[1\]\[2\]' is written here when i = 1, j = 2} .-1 } */
  /* { dg-message "and read here when i = 2, j = 1" .-2 } */
  /* { dg-message {legal: #pragma poly skew\(j, i, 1\) interchange} .-6 } */
}

/* With one column, no instance reads what another has written.  */
void interchange_of_one_column(void)
{
#pragma poly interchange /* { dg-optimized "interchange" } */
  for (int i = 1; i <= 4; i++)
    for (int j = 1; j <= 1; j++)
      M[i][j] = M[i - 1][j + 1];
}

void producer_and_consumer(void)
{
#pragma poly fuse /* { dg-optimized "fuse" } */
  for (int i = 0; i <= 5; i++)
    A[i] = input[i] + 1;
  for (int j = 0; j <= 5; j++)
    B[j] = A[j] * 2;
}

void consumer_first(void)
{
#pragma poly schedule("{ S0[i] -> [i + 1]; S1[j] -> [j] }") /* { dg-error "flow dependence" } */
  {
    for (int i = 0; i <= 5; i++)
      A[i] = input[i] + 1;
    for (int j = 0; j <= 5; j++)
      B[j] = A[j] * 2;
  }
}
