/* What the property tests share: seeded random numbers, and polynomials from text.  */
#ifndef PP_TEST_SAMPLE_H
#define PP_TEST_SAMPLE_H

#include "base/isl.h"

static inline int random_in(int low, int high)
{
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return low + (int)((state >> 33) % (uint64_t)(high - low + 1));
}

/* These have the parameters n and m.  */
static inline isl_set *read_set(pp_context *ctx, const char *tuple, const char *constraints)
{
  return isl_set_read_from_str(ctx->isl,
                               pp_format(ctx, "[n, m] -> { %s : %s }", tuple, constraints));
}

static inline isl_qpolynomial *read_polynomial(pp_context *ctx, const char *tuple, const char *text)
{
  return isl_pw_qpolynomial_as_qpolynomial(isl_pw_qpolynomial_read_from_str(
      ctx->isl, pp_format(ctx, "[n, m] -> { %s -> %s }", tuple, text)));
}

#endif
