/* Delinearisation of polynomial subscripts.

       a[i * (i + 1) / 2 + j]  and  a[k * (k - 1) / 2 + j]      are      a(i, j)  and  a(k - 1, j)

   if no two of the cells that they reach have the same offset.  Dependences are then affine.  */
#ifndef PP_POLYNOMIAL_LAYOUT_H
#define PP_POLYNOMIAL_LAYOUT_H

#include "polynomial/algebra.h"

typedef struct {
  isl_set *domain;
  isl_qpolynomial *offset; /* in elements, over the space of DOMAIN */
  isl_multi_aff *cell;     /* the result, in an unnamed tuple */
} pp_subscript;

/* Looks for affine cells such that two of the N SUBSCRIPTS, which have the same parameters, have
   equal offsets exactly where they have equal cells.  */
bool pp_find_layout(pp_context *ctx, pp_subscript *subscripts, int n);

#endif
