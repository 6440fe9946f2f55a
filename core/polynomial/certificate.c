/* Positivity certificates: from claims to a linear program, and back to a checked identity.  */
#include "polynomial/certificate.h"

#include <string.h>

#include "polynomial/simplex.h"

enum { MAX_PRODUCTS = 2500 };

typedef PP_LIST(isl_qpolynomial *) factor_list;

struct pp_claims {
  pp_context *ctx;
  pp_lp lp;
  PP_LIST(bool) is_signed;      /* by column: it has a negated twin in the next one */
  PP_LIST(pp_claim) identities; /* each sums to the zero polynomial; an unknown is a column */
  int n_products;
};

isl_set *pp_keep_symbols(isl_set *set, const bool *is_kept)
{
  int n_params = isl_set_dim(set, isl_dim_param);
  for (int i = n_params + isl_set_dim(set, isl_dim_set) - 1; i >= 0; i--)
    if (!is_kept[i])
      set = i < n_params ? isl_set_eliminate(set, isl_dim_param, i, 1)
                         : isl_set_eliminate(set, isl_dim_set, i - n_params, 1);
  return set;
}

pp_claims *pp_claims_new(pp_context *ctx)
{
  pp_claims *claims = PP_NEW(ctx, pp_claims);
  claims->ctx = ctx;
  return claims;
}

static int new_column(pp_claims *c, bool is_signed)
{
  int column = c->is_signed.n;
  PP_PUSH(c->ctx, c->is_signed, is_signed);
  if (is_signed)
    PP_PUSH(c->ctx, c->is_signed, false);
  c->lp.n_columns = c->is_signed.n;
  return column;
}

static void add_entry(pp_claims *c, int row, int column, isl_val *value)
{
  PP_PUSH(c->ctx, c->lp.entries,
          (pp_lp_entry){row, column == PP_KNOWN ? PP_LP_CONSTANT : column, value});
  if (column != PP_KNOWN && c->is_signed.at[column])
    PP_PUSH(c->ctx, c->lp.entries,
            (pp_lp_entry){row, column + 1, PP_OWN(c->ctx, isl_val_neg(isl_val_copy(value)))});
}

int pp_claims_unknown(pp_claims *claims, isl_val *cost)
{
  int column = new_column(claims, true);
  add_entry(claims, PP_LP_COST, column, PP_OWN(claims->ctx, cost));
  return column;
}

/* Subtracts from the last identity an unknown times PRODUCT, and likewise for its products with up
   to DEGREE of the affine FACTORS from FIRST on.  Takes PRODUCT.  */
static void subtract_products(pp_claims *c, isl_qpolynomial *product, bool is_signed,
                              factor_list factors, int first, int degree)
{
  pp_claim_part part = {new_column(c, is_signed),
                        PP_OWN(c->ctx, isl_qpolynomial_neg(isl_qpolynomial_copy(product)))};
  PP_PUSH(c->ctx, c->identities.at[c->identities.n - 1], part);
  c->n_products++;
  for (int i = first; i < factors.n && degree > 0 && c->n_products <= MAX_PRODUCTS; i++)
    subtract_products(
        c, isl_qpolynomial_mul(isl_qpolynomial_copy(product), isl_qpolynomial_copy(factors.at[i])),
        is_signed, factors, i, degree - 1);
  isl_qpolynomial_free(product);
}

static void add_factor(pp_context *ctx, factor_list *factors, isl_aff *factor)
{
  PP_PUSH(ctx, *factors, PP_OWN(ctx, isl_qpolynomial_from_aff(factor)));
}

/* One row for each monomial of the last identity.  */
static void equate_coefficients(pp_claims *c)
{
  PP_LIST(const int *) monomials = {0};
  PP_EACH (part, c->identities.at[c->identities.n - 1]) {
    pp_summand_list summands = pp_summands(c->ctx, part.polynomial);
    size_t bytes = sizeof(int) * (size_t)pp_symbol_count(part.polynomial);
    PP_EACH (summand, summands) {
      int i = 0;
      while (i < monomials.n && memcmp(monomials.at[i], summand.powers, bytes) != 0)
        i++;
      if (i == monomials.n)
        PP_PUSH(c->ctx, monomials, summand.powers);
      add_entry(c, c->lp.n_rows + i, part.unknown, summand.coefficient);
    }
  }
  c->lp.n_rows += monomials.n;
}

/* What is 0 on the set may be multiplied by any polynomial in SYMBOLS, of either sign.  */
static void add_convex_claim(pp_claims *c, pp_claim claim, isl_basic_set *polyhedron,
                             pp_semialgebraic set, factor_list symbols, int degree)
{
  pp_context *ctx = c->ctx;
  claim.capacity = claim.n;
  PP_PUSH(ctx, c->identities, claim);
  factor_list inequalities = {0}, equalities = {0};
  isl_constraint_list *constraints = isl_basic_set_get_constraint_list(polyhedron);
  for (int i = 0; i < isl_constraint_list_size(constraints); i++) {
    isl_constraint *constraint = isl_constraint_list_get_at(constraints, i);
    bool is_equality = isl_constraint_is_equality(constraint) == isl_bool_true;
    add_factor(ctx, is_equality ? &equalities : &inequalities, isl_constraint_get_aff(constraint));
    isl_constraint_free(constraint);
  }
  isl_constraint_list_free(constraints);

  if (set.zero)
    subtract_products(c, isl_qpolynomial_copy(set.zero), true, symbols, 0,
                      degree - pp_degree(ctx, set.zero));
  if (set.not_negative)
    subtract_products(c, isl_qpolynomial_copy(set.not_negative), false, inequalities, 0,
                      degree - pp_degree(ctx, set.not_negative));
  PP_EACH (equality, equalities)
    subtract_products(c, isl_qpolynomial_copy(equality), true, symbols, 0, degree - 1);
  subtract_products(c, isl_qpolynomial_one_on_domain(isl_basic_set_get_space(polyhedron)), false,
                    inequalities, 0, degree);
  if (c->n_products <= MAX_PRODUCTS)
    equate_coefficients(c);
}

/* Marks the symbols of P, if there is one, and raises *DEGREE to its degree.  */
static void survey(pp_context *ctx, isl_qpolynomial *p, bool *is_used, int *degree)
{
  if (!p)
    return;
  for (int i = 0; i < pp_symbol_count(p); i++)
    is_used[i] |= pp_involves_symbol(p, i);
  int own = pp_degree(ctx, p);
  *degree = own > *degree ? own : *degree;
}

/* Symbols that no polynomial has are projected out first, which saves most of the products.  */
void pp_claims_add(pp_claims *claims, pp_claim claim, pp_semialgebraic set, int extra_degree)
{
  pp_context *ctx = claims->ctx;
  if (pp_failed(ctx) || !pp_lp_has_budget(ctx))
    return;
  int n_symbols = pp_symbol_count(claim.at[0].polynomial), degree = 1;
  bool *is_used = PP_NEW_ARRAY(ctx, bool, n_symbols);
  PP_EACH (part, claim)
    survey(ctx, part.polynomial, is_used, &degree);
  survey(ctx, set.zero, is_used, &degree);
  survey(ctx, set.not_negative, is_used, &degree);
  factor_list symbols = {0};
  for (int i = 0; i < n_symbols; i++)
    if (is_used[i])
      add_factor(ctx, &symbols, pp_symbol(isl_set_get_space(set.points), i));

  isl_set *shadow = isl_set_remove_divs(pp_keep_symbols(isl_set_copy(set.points), is_used));
  isl_basic_set_list *parts = isl_set_get_basic_set_list(shadow);
  for (int i = 0; i < isl_basic_set_list_size(parts); i++) {
    isl_basic_set *part = isl_basic_set_remove_redundancies(isl_basic_set_list_get_at(parts, i));
    if (isl_basic_set_is_empty(part) == isl_bool_false)
      add_convex_claim(claims, claim, part, set, symbols, degree + extra_degree);
    isl_basic_set_free(part);
  }
  isl_basic_set_list_free(parts);
  isl_set_free(shadow);
}

isl_qpolynomial *pp_claim_value(pp_claim claim, isl_val *const *values)
{
  isl_qpolynomial *sum =
      isl_qpolynomial_zero_on_domain(isl_qpolynomial_get_domain_space(claim.at[0].polynomial));
  PP_EACH (part, claim) {
    isl_qpolynomial *term = isl_qpolynomial_copy(part.polynomial);
    if (part.unknown != PP_KNOWN)
      term = isl_qpolynomial_scale_val(term, isl_val_copy(values[part.unknown]));
    sum = isl_qpolynomial_add(sum, term);
  }
  return sum;
}

/* The proof rests on this check alone, and not on the linear program or its solver.  */
static bool is_certificate(const pp_claims *c, pp_claim identity, isl_val *const *values)
{
  PP_EACH (part, identity)
    if (part.unknown != PP_KNOWN && !c->is_signed.at[part.unknown] &&
        isl_val_is_nonneg(values[part.unknown]) != isl_bool_true)
      return false;
  return isl_qpolynomial_is_zero(PP_OWN(c->ctx, pp_claim_value(identity, values))) == isl_bool_true;
}

isl_val **pp_claims_solve(pp_claims *claims)
{
  pp_context *ctx = claims->ctx;
  if (claims->n_products > MAX_PRODUCTS || pp_failed(ctx) || !pp_lp_has_budget(ctx))
    return NULL;
  isl_val **values = pp_lp_solve(ctx, &claims->lp);
  if (!values)
    return NULL;
  for (int i = 0; i < claims->is_signed.n; i++)
    if (claims->is_signed.at[i])
      values[i] = PP_OWN(ctx, isl_val_sub(isl_val_copy(values[i]), isl_val_copy(values[i + 1])));
  PP_EACH (identity, claims->identities)
    if (!is_certificate(claims, identity, values))
      return NULL;
  return pp_failed(ctx) ? NULL : values;
}

bool pp_certify_empty(pp_context *ctx, pp_semialgebraic set, int extra_degree)
{
  isl_qpolynomial *zero = isl_qpolynomial_zero_on_domain(isl_set_get_space(set.points));
  pp_claim_part minus_one = {PP_KNOWN, PP_OWN(ctx, pp_plus_constant(zero, -1))};
  isl_basic_set_list *parts = isl_set_get_basic_set_list(set.points);
  bool is_empty = true;
  for (int i = 0; i < isl_basic_set_list_size(parts) && is_empty; i++) {
    pp_claims *claims = pp_claims_new(ctx);
    set.points = PP_OWN(ctx, isl_set_from_basic_set(isl_basic_set_list_get_at(parts, i)));
    pp_claims_add(claims, (pp_claim){&minus_one, 1, 1}, set, extra_degree);
    is_empty = pp_claims_solve(claims) != NULL;
  }
  isl_basic_set_list_free(parts);
  return is_empty && !pp_failed(ctx);
}
