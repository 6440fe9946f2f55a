/* What the polynomial model needs of isl's polynomials beyond isl's own operations.

   The symbols of a polynomial are its parameters and then its coordinates.  It has no floors.  */
#ifndef PP_POLYNOMIAL_ALGEBRA_H
#define PP_POLYNOMIAL_ALGEBRA_H

#include "base/isl.h"

typedef struct {
  isl_val *coefficient;
  int *powers; /* of each symbol */
  int degree;
} pp_summand;

typedef PP_LIST(pp_summand) pp_summand_list;

pp_summand_list pp_summands(pp_context *ctx, __isl_keep isl_qpolynomial *p);
int pp_degree(pp_context *ctx, __isl_keep isl_qpolynomial *p);
int pp_symbol_count(__isl_keep isl_qpolynomial *p);
bool pp_involves_symbol(__isl_keep isl_qpolynomial *p, int symbol);
__isl_give isl_aff *pp_symbol(__isl_take isl_space *space, int symbol);

/* SUMMAND of a polynomial over the range of FUNCTION, as a polynomial over its domain.  */
__isl_give isl_qpolynomial *pp_summand_after(pp_summand summand,
                                             __isl_keep isl_multi_aff *function);
/* x -> P(FUNCTION(x)).  Both have the same parameters.  */
__isl_give isl_qpolynomial *pp_compose(pp_context *ctx, __isl_keep isl_qpolynomial *p,
                                       __isl_take isl_multi_aff *function);
/* Over wrapped pairs (x, y): SECOND(y) - FIRST(x).  */
__isl_give isl_qpolynomial *pp_pair_difference(pp_context *ctx, __isl_keep isl_qpolynomial *first,
                                               __isl_keep isl_qpolynomial *second);
__isl_give isl_qpolynomial *pp_plus_constant(__isl_take isl_qpolynomial *p, long constant);
/* P if it is affine with integer coefficients, and otherwise NULL.  */
__isl_give isl_aff *pp_as_integer_aff(pp_context *ctx, __isl_keep isl_qpolynomial *p);
/* The least positive number whose product with P is an integer at every integer point.  */
__isl_give isl_val *pp_integer_multiplier(pp_context *ctx, __isl_keep isl_qpolynomial *p);

#endif
