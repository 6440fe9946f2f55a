/* The values of polynomials at run time: at one point, and their range over a domain.  */
#ifndef PP_POLYNOMIAL_RANGE_H
#define PP_POLYNOMIAL_RANGE_H

#include "polynomial/algebra.h"

/* P, an integer, in the variables of its parameters and COORDINATES.  Summands that are linear in
   the coordinates stay so, for pp_expr_slope.  */
pp_expr *pp_polynomial_value(pp_context *ctx, __isl_keep isl_qpolynomial *p,
                             pp_var *const *coordinates);
/* The test, on the parameters, that throughout the bounded DOMAIN this neither overflows nor
   reaches 2^58 in magnitude.  */
pp_expr *pp_polynomial_fits(pp_context *ctx, __isl_keep isl_set *domain,
                            __isl_keep isl_qpolynomial *p);

/* Expressions in the variables of the parameters.  */
typedef struct {
  pp_expr *fits; /* neither the bounds, nor pp_polynomial_value within the domain, overflow */
  pp_expr *least, *greatest; /* both 0 if the domain is empty */
} pp_polynomial_bounds;

/* Bounds on the integer P over DOMAIN, which is bounded.  They are those of its Bernstein
   expansion, and so exact where P has its extremes at the corners, as packed offsets do.  */
pp_polynomial_bounds pp_polynomial_range(pp_context *ctx, __isl_keep isl_set *domain,
                                         __isl_keep isl_qpolynomial *p);

#endif
