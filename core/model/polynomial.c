/* Arithmetic on polynomials with rational coefficients.  */
#include "model/polynomial.h"

#include <stdlib.h>
#include <string.h>

int64_t pp_common_divisor(int64_t a, int64_t b)
{
  return b ? pp_common_divisor(b, a % b) : llabs(a);
}

int pp_monomial_compare(const pp_monomial *a, const pp_monomial *b)
{
  if (a->degree != b->degree)
    return b->degree - a->degree;
  for (int i = 0; i < a->degree; i++)
    if (a->atoms[i] != b->atoms[i])
      return a->atoms[i]->id - b->atoms[i]->id;
  return 0;
}

bool pp_monomial_divide(const pp_monomial *a, const pp_monomial *divisor, pp_monomial *quotient)
{
  pp_monomial rest = {0};
  int matched = 0;
  for (int i = 0; i < a->degree; i++)
    if (matched < divisor->degree && a->atoms[i] == divisor->atoms[matched])
      matched++;
    else
      rest.atoms[rest.degree++] = a->atoms[i];
  if (matched == divisor->degree)
    *quotient = rest;
  return matched == divisor->degree;
}

static bool multiply_monomials(const pp_monomial *a, const pp_monomial *b, pp_monomial *product)
{
  if (a->degree + b->degree > PP_MAX_DEGREE)
    return false;
  product->degree = a->degree + b->degree;
  for (int i = 0, j = 0; i + j < product->degree;) {
    bool from_a = j == b->degree || (i < a->degree && a->atoms[i]->id < b->atoms[j]->id);
    product->atoms[i + j] = from_a ? a->atoms[i] : b->atoms[j];
    i += from_a;
    j += !from_a;
  }
  return true;
}

/* A polynomial under construction.  */
typedef struct {
  pp_term at[2 * PP_MAX_TERMS];
  int n;
  bool overflowed;
} term_sum;

/* Adds TERM times FACTOR.  */
static void accumulate(term_sum *sum, pp_term term, int64_t factor)
{
  sum->overflowed |= __builtin_mul_overflow(term.coefficient, factor, &term.coefficient);
  int i = 0;
  while (i < sum->n && pp_monomial_compare(&sum->at[i].monomial, &term.monomial) < 0)
    i++;
  if (i < sum->n && pp_monomial_compare(&sum->at[i].monomial, &term.monomial) == 0) {
    int64_t *total = &sum->at[i].coefficient;
    sum->overflowed |= __builtin_add_overflow(*total, term.coefficient, total);
  } else if (sum->n == 2 * PP_MAX_TERMS) {
    sum->overflowed = true;
  } else {
    memmove(&sum->at[i + 1], &sum->at[i], (size_t)(sum->n++ - i) * sizeof(pp_term));
    sum->at[i] = term;
  }
}

/* SUM over the product of two denominators.  */
static const pp_polynomial *normalise(pp_context *ctx, const term_sum *sum, int64_t below,
                                      int64_t also_below)
{
  int64_t denominator;
  if (sum->overflowed || __builtin_mul_overflow(below, also_below, &denominator) ||
      denominator == INT64_MIN)
    return NULL;
  int64_t common = llabs(denominator);
  int n = 0;
  PP_EACH (term, *sum) {
    if (term.coefficient == INT64_MIN)
      return NULL;
    common = pp_common_divisor(common, term.coefficient);
    n += term.coefficient != 0;
  }
  if (n > PP_MAX_TERMS || denominator == 0)
    return NULL;
  common = denominator < 0 ? -common : common;
  pp_polynomial *result = pp_alloc(ctx, sizeof *result + (size_t)n * sizeof(pp_term));
  result->denominator = denominator / common;
  PP_EACH (term, *sum)
    if (term.coefficient)
      result->at[result->n++] = (pp_term){term.coefficient / common, term.monomial};
  return result;
}

const pp_polynomial *pp_poly_term(pp_context *ctx, pp_term term, int64_t denominator)
{
  term_sum sum = {.at = {term}, .n = 1};
  return normalise(ctx, &sum, denominator, 1);
}

const pp_polynomial *pp_poly_constant(pp_context *ctx, int64_t value)
{
  return pp_poly_term(ctx, (pp_term){.coefficient = value}, 1);
}

const pp_polynomial *pp_poly_atom(pp_context *ctx, pp_var *atom)
{
  return pp_poly_term(ctx, (pp_term){1, {1, {atom}}}, 1);
}

static const pp_polynomial *combine(pp_context *ctx, const pp_polynomial *a, int sign,
                                    const pp_polynomial *b)
{
  if (!a || !b)
    return NULL;
  term_sum sum = {0};
  PP_EACH (term, *a)
    accumulate(&sum, term, b->denominator);
  PP_EACH (term, *b)
    accumulate(&sum, term, sign * a->denominator);
  return normalise(ctx, &sum, a->denominator, b->denominator);
}

const pp_polynomial *pp_poly_add(pp_context *ctx, const pp_polynomial *a, const pp_polynomial *b)
{
  return combine(ctx, a, 1, b);
}

const pp_polynomial *pp_poly_sub(pp_context *ctx, const pp_polynomial *a, const pp_polynomial *b)
{
  return combine(ctx, a, -1, b);
}

const pp_polynomial *pp_poly_plus(pp_context *ctx, const pp_polynomial *a, int64_t constant)
{
  return constant ? pp_poly_add(ctx, a, pp_poly_constant(ctx, constant)) : a;
}

const pp_polynomial *pp_poly_mul(pp_context *ctx, const pp_polynomial *a, const pp_polynomial *b)
{
  if (!a || !b)
    return NULL;
  term_sum sum = {0};
  PP_EACH (left, *a)
    PP_EACH (right, *b) {
      pp_term product = {.coefficient = left.coefficient};
      if (!multiply_monomials(&left.monomial, &right.monomial, &product.monomial))
        return NULL;
      accumulate(&sum, product, right.coefficient);
    }
  return normalise(ctx, &sum, a->denominator, b->denominator);
}

const pp_polynomial *pp_poly_scale(pp_context *ctx, const pp_polynomial *a, int64_t numerator,
                                   int64_t denominator)
{
  return pp_poly_mul(ctx, a, pp_poly_term(ctx, (pp_term){.coefficient = numerator}, denominator));
}

/* Removes ATOM from MONOMIAL, and returns the power that it had.  */
const pp_polynomial *pp_poly_leading_quotient(pp_context *ctx, const pp_polynomial *a,
                                              const pp_polynomial *b)
{
  const pp_polynomial *quotient = pp_poly_constant(ctx, 0);
  for (int i = 0; a && i < a->n; i++) {
    pp_term term = {.coefficient = a->at[i].coefficient / b->at[0].coefficient};
    if (term.coefficient &&
        pp_monomial_divide(&a->at[i].monomial, &b->at[0].monomial, &term.monomial))
      quotient = pp_poly_add(ctx, quotient, pp_poly_term(ctx, term, 1));
  }
  return quotient;
}

static int remove_atom(pp_monomial *monomial, const pp_var *atom)
{
  int kept = 0, degree = monomial->degree;
  for (int i = 0; i < degree; i++)
    if (monomial->atoms[i] != atom)
      monomial->atoms[kept++] = monomial->atoms[i];
  monomial->degree = kept;
  return degree - kept;
}

const pp_polynomial *pp_poly_substitute(pp_context *ctx, const pp_polynomial *a, const pp_var *atom,
                                        const pp_polynomial *value)
{
  if (!pp_poly_uses(a, atom))
    return a;
  const pp_polynomial *result = pp_poly_constant(ctx, 0);
  for (int i = 0; i < a->n; i++) {
    pp_term term = a->at[i];
    int power = remove_atom(&term.monomial, atom);
    const pp_polynomial *product = pp_poly_term(ctx, term, a->denominator);
    while (power-- > 0)
      product = pp_poly_mul(ctx, product, value);
    result = pp_poly_add(ctx, result, product);
  }
  return result;
}

/* The sum of c x^k starts with c x^(k + 1) / (k + 1).  What that grows by from x to x + 1 is taken
   from A, which removes A's leading term and adds only terms of lower degree.  */
const pp_polynomial *pp_poly_sum(pp_context *ctx, const pp_polynomial *a, pp_var *atom)
{
  const pp_polynomial *x = pp_poly_atom(ctx, atom), *sum = pp_poly_constant(ctx, 0);
  while (a && a->n > 0) {
    pp_monomial rest = a->at[0].monomial;
    const pp_polynomial *part = pp_poly_mul(ctx, pp_poly_term(ctx, a->at[0], a->denominator), x);
    part = pp_poly_scale(ctx, part, 1, remove_atom(&rest, atom) + 1);
    const pp_polynomial *next = pp_poly_substitute(ctx, part, atom, pp_poly_plus(ctx, x, 1));
    a = pp_poly_sub(ctx, a, pp_poly_sub(ctx, next, part));
    sum = pp_poly_add(ctx, sum, part);
  }
  return a ? sum : NULL;
}

bool pp_poly_differ_by_constant(const pp_polynomial *a, const pp_polynomial *b, int64_t *gap)
{
  if (!a || !b || a->denominator != b->denominator)
    return false;
  int64_t first = pp_poly_constant_term(a), second = pp_poly_constant_term(b);
  int n = a->n - (first != 0);
  if (n != b->n - (second != 0) || __builtin_sub_overflow(first, second, gap) ||
      *gap % a->denominator)
    return false;
  *gap /= a->denominator;
  for (int i = 0; i < n; i++)
    if (a->at[i].coefficient != b->at[i].coefficient ||
        pp_monomial_compare(&a->at[i].monomial, &b->at[i].monomial) != 0)
      return false;
  return true;
}

bool pp_poly_equal(const pp_polynomial *a, const pp_polynomial *b)
{
  int64_t gap;
  return pp_poly_differ_by_constant(a, b, &gap) && gap == 0;
}

int64_t pp_poly_constant_term(const pp_polynomial *a)
{
  return a && a->n > 0 && a->at[a->n - 1].monomial.degree == 0 ? a->at[a->n - 1].coefficient : 0;
}

bool pp_poly_is_constant(const pp_polynomial *a, int64_t *value)
{
  if (!a || a->denominator != 1 || (a->n > 0 && a->at[0].monomial.degree > 0))
    return false;
  if (value)
    *value = pp_poly_constant_term(a);
  return true;
}

bool pp_poly_uses(const pp_polynomial *a, const pp_var *atom)
{
  for (int i = 0; a && i < a->n; i++) {
    pp_monomial monomial = a->at[i].monomial;
    if (remove_atom(&monomial, atom) > 0)
      return true;
  }
  return false;
}

pp_var *pp_poly_as_atom(const pp_polynomial *a)
{
  bool is_atom = a && a->n == 1 && a->denominator == 1 && a->at[0].coefficient == 1 &&
                 a->at[0].monomial.degree == 1;
  return is_atom ? a->at[0].monomial.atoms[0] : NULL;
}

int64_t pp_poly_content(const pp_polynomial *a)
{
  int64_t content = 0;
  for (int i = 0; a && i < a->n; i++)
    content = pp_common_divisor(content, a->at[i].coefficient);
  return content;
}
