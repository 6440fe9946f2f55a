/* Polynomials with rational coefficients.  Their atoms are variables: the model makes one for each
   coordinate, parameter, pointer, quasi-affine piece and value read from data.

   Polynomials are immutable and in a normal form.  NULL stands for one that is too large to
   represent, and flows through every operation.  */
#ifndef PP_MODEL_POLYNOMIAL_H
#define PP_MODEL_POLYNOMIAL_H

#include "base/expr.h"

enum { PP_MAX_DEGREE = 8, PP_MAX_TERMS = 64 };

/* A product of atoms, by increasing id.  */
typedef struct {
  int degree;
  pp_var *atoms[PP_MAX_DEGREE];
} pp_monomial;

typedef struct {
  int64_t coefficient; /* not 0 */
  pp_monomial monomial;
} pp_term;

/* The sum of the terms, over a positive denominator, in lowest terms.  */
typedef struct {
  int64_t denominator;
  int n;
  pp_term at[]; /* in the order of pp_monomial_compare: the leading term first, the constant last */
} pp_polynomial;

/* Negative if A leads B: by degree, then by atoms.  Multiplication preserves the order.  */
int pp_monomial_compare(const pp_monomial *a, const pp_monomial *b);
/* Whether DIVISOR divides A.  If so, *QUOTIENT is set.  */
bool pp_monomial_divide(const pp_monomial *a, const pp_monomial *divisor, pp_monomial *quotient);

const pp_polynomial *pp_poly_constant(pp_context *ctx, int64_t value);
const pp_polynomial *pp_poly_atom(pp_context *ctx, pp_var *atom);
const pp_polynomial *pp_poly_term(pp_context *ctx, pp_term term, int64_t denominator);

const pp_polynomial *pp_poly_add(pp_context *ctx, const pp_polynomial *a, const pp_polynomial *b);
const pp_polynomial *pp_poly_sub(pp_context *ctx, const pp_polynomial *a, const pp_polynomial *b);
const pp_polynomial *pp_poly_mul(pp_context *ctx, const pp_polynomial *a, const pp_polynomial *b);
const pp_polynomial *pp_poly_plus(pp_context *ctx, const pp_polynomial *a, int64_t constant);
/* A * NUMERATOR / DENOMINATOR.  */
const pp_polynomial *pp_poly_scale(pp_context *ctx, const pp_polynomial *a, int64_t numerator,
                                   int64_t denominator);
const pp_polynomial *pp_poly_substitute(pp_context *ctx, const pp_polynomial *a, const pp_var *atom,
                                        const pp_polynomial *value);
/* The terms of A's numerator that the leading term of B's divides, divided by that term.  */
const pp_polynomial *pp_poly_leading_quotient(pp_context *ctx, const pp_polynomial *a,
                                              const pp_polynomial *b);
/* The sum of A over 0, 1, ..., ATOM - 1 in place of ATOM: for A = i, it is i (i - 1) / 2.  */
const pp_polynomial *pp_poly_sum(pp_context *ctx, const pp_polynomial *a, pp_var *atom);

/* These are false of NULL.  */
bool pp_poly_equal(const pp_polynomial *a, const pp_polynomial *b);
/* Whether A - B is an integer.  If so, *GAP is set to it.  */
bool pp_poly_differ_by_constant(const pp_polynomial *a, const pp_polynomial *b, int64_t *gap);
/* Whether A is an integer.  If so, and VALUE is not NULL, *VALUE is set.  */
bool pp_poly_is_constant(const pp_polynomial *a, int64_t *value);
bool pp_poly_uses(const pp_polynomial *a, const pp_var *atom);
/* The atom that A consists of, or NULL.  */
pp_var *pp_poly_as_atom(const pp_polynomial *a);

/* The numerator of the constant term.  */
int64_t pp_poly_constant_term(const pp_polynomial *a);
/* The greatest common divisor of the numerators; 0 for the zero polynomial.  */
int64_t pp_poly_content(const pp_polynomial *a);
int64_t pp_common_divisor(int64_t a, int64_t b);

#endif
