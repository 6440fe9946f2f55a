/* Whether a semi-algebraic set has an integer point: a certificate says no, a small point yes.  */
#ifndef PP_POLYNOMIAL_SEARCH_H
#define PP_POLYNOMIAL_SEARCH_H

#include "polynomial/certificate.h"

typedef struct {
  bool is_empty;  /* proved so */
  isl_set *found; /* or some of its points; NULL if neither is known */
} pp_finding;

/* Some points of SET near the origin, borrowed, or NULL if none of the first few thousand fits.  */
isl_set *pp_small_points(pp_context *ctx, pp_semialgebraic set);

pp_finding pp_decide(pp_context *ctx, pp_semialgebraic set);

#endif
