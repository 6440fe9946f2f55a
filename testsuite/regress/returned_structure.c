/* A `const` function may return a structure straight into memory.  */

struct pair {
  double low, high;
};

struct pair bracket(double x) __attribute__((const));

void brackets(int n, struct pair *to, const double *from)
{
#pragma poly reverse /* { dg-warning "left as written" } */
  for (int i = 0; i < n; i++)
    to[i] = bracket(from[i]); /* { dg-message "returns a structure" } */
}
