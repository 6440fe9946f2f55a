/* Positivity certificates, after Handelman and Schweighofer.

   A polynomial is not negative on a set if it is a sum of products of the set's constraints, with
   factors that are not negative.  Equating the coefficients of both sides gives a linear program in
   those factors.  Row k of a packed triangle starts after row i ends, because for j <= i < k, 0 <=
   l

       (k (k + 1) / 2 + l) - (i (i + 1) / 2 + j) - 1
           = 1/2 (k - i - 1)^2 + (k - i - 1) i + 3/2 (k - i - 1) + (i - j) + l

   Only products up to some degree are tried, so the lack of a certificate proves nothing.  */
#ifndef PP_POLYNOMIAL_CERTIFICATE_H
#define PP_POLYNOMIAL_CERTIFICATE_H

#include "polynomial/algebra.h"

/* The integer points of POINTS that meet two polynomial constraints, either of which may be NULL.
   All three are borrowed, and have one space.  */
typedef struct {
  isl_set *points;
  isl_qpolynomial *zero, *not_negative;
} pp_semialgebraic;

/* The points of SET, with no constraint on the symbols that IS_KEPT leaves out.  */
__isl_give isl_set *pp_keep_symbols(__isl_take isl_set *set, const bool *is_kept);

/* A system of claims that polynomials with unknown coefficients are not negative.  */
typedef struct pp_claims pp_claims;

enum { PP_KNOWN = -1 };

/* POLYNOMIAL times an unknown, or by itself for PP_KNOWN.  */
typedef struct {
  int unknown;
  isl_qpolynomial *polynomial;
} pp_claim_part;

typedef PP_LIST(pp_claim_part) pp_claim;

pp_claims *pp_claims_new(pp_context *ctx);
/* A new rational unknown of either sign, which adds so much to the cost for each unit.  */
int pp_claims_unknown(pp_claims *claims, __isl_take isl_val *cost);
/* Claims that the sum of CLAIM is at least 0 on SET.  The products have the highest degree of any
   polynomial involved, plus EXTRA_DEGREE.  */
void pp_claims_add(pp_claims *claims, pp_claim claim, pp_semialgebraic set, int extra_degree);
/* The cheapest values of the unknowns for which every claim has a certificate, or NULL.  Each
   certificate has been checked by expanding it.  */
isl_val **pp_claims_solve(pp_claims *claims);
__isl_give isl_qpolynomial *pp_claim_value(pp_claim claim, isl_val *const *values);

/* Whether -1 has a certificate on SET, which is then empty.  */
bool pp_certify_empty(pp_context *ctx, pp_semialgebraic set, int extra_degree);

#endif
