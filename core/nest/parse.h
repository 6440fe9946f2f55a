/* The text form of a nest, on which the core is tested without a compiler.  It is a subset of C:

       int n;  double A[n][n], *p;         parameters: the nest's inputs; A and p may overlap
       static float B[8][100];             a declared object
       out double s;                       an input whose last value is an output
       #pragma poly interchange
       for (int i = 0; i < n; i++)
         for (int j = 0; j <= i; j++)
           if (p[j] > 0)
             s += A[i][j] * p[j];

   A declaration outside all braces and without a value is an input.  Statements are blocks,
   declarations, expressions, `if`, `for` and `while`.  Expressions have C's operators and
   conversions, apart from `&x`, members and `sizeof`.  min, max, abs, fabs, fmin and fmax are
   operations; sqrt may set errno; any other function depends on its arguments alone, and has the
   type of the first.  A location is a line number.  */
#ifndef PP_NEST_PARSE_H
#define PP_NEST_PARSE_H

#include "nest/nest.h"

/* NULL, after one PP_ERROR message, if TEXT is mistaken.  */
pp_nest *pp_nest_parse(pp_context *ctx, const char *text);

#endif
