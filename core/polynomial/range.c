/* The values of polynomials at run time: at one point, and their range over a domain.  */
#include "polynomial/range.h"

static long common_denominator(pp_context *ctx, pp_summand_list summands)
{
  isl_val *multiple = isl_val_one(ctx->isl);
  PP_EACH (summand, summands) {
    isl_val *scaled = isl_val_mul(isl_val_copy(summand.coefficient), isl_val_copy(multiple));
    multiple = isl_val_mul(multiple, isl_val_get_den_val(scaled));
    isl_val_free(scaled);
  }
  return pp_val_to_long(ctx, multiple);
}

/* An expression for each symbol of P, with only those of the parameters filled in.  */
static pp_expr **parameters_of(pp_context *ctx, isl_qpolynomial *p)
{
  pp_expr **symbols = PP_NEW_ARRAY(ctx, pp_expr *, pp_symbol_count(p));
  isl_space *space = PP_OWN(ctx, isl_qpolynomial_get_domain_space(p));
  for (int i = 0; i < isl_qpolynomial_dim(p, isl_dim_param); i++) {
    isl_id *id = PP_OWN(ctx, isl_space_get_dim_id(space, isl_dim_param, i));
    symbols[i] = id ? pp_ref(ctx, isl_id_get_user(id)) : pp_int(ctx, 0);
  }
  return symbols;
}

/* FACTOR times SUMMAND, computed in TYPE from the N SYMBOLS.  */
static pp_expr *product_of(pp_context *ctx, pp_summand summand, long factor, pp_type type,
                           pp_expr *const *symbols, int n)
{
  isl_val *coefficient = isl_val_mul_ui(isl_val_copy(summand.coefficient), factor);
  pp_expr *product = pp_const(ctx, type, pp_val_to_long(ctx, coefficient));
  for (int i = 0; i < n; i++)
    for (int k = 0; k < summand.powers[i]; k++)
      product = pp_mul(ctx, product, pp_convert(ctx, type, symbols[i]));
  return product;
}

/* A fraction is rounded either way.  */
static pp_expr *value_at(pp_context *ctx, isl_qpolynomial *p, pp_expr *const *symbols)
{
  pp_summand_list summands = pp_summands(ctx, p);
  long denominator = common_denominator(ctx, summands);
  pp_expr *whole = pp_int(ctx, 0), *numerator = whole;
  PP_EACH (summand, summands) {
    bool is_whole = isl_val_is_int(summand.coefficient) == isl_bool_true;
    pp_expr **sum = is_whole ? &whole : &numerator;
    *sum = pp_add(ctx, *sum,
                  product_of(ctx, summand, is_whole ? 1 : denominator, pp_index, symbols,
                             pp_symbol_count(p)));
  }
  if (denominator <= 1)
    return whole;
  return pp_add(ctx, pp_with(ctx, PP_FLOOR_DIV, numerator, denominator), whole);
}

pp_expr *pp_polynomial_value(pp_context *ctx, isl_qpolynomial *p, pp_var *const *coordinates)
{
  pp_expr **symbols = parameters_of(ctx, p);
  for (int i = 0; i < isl_qpolynomial_dim(p, isl_dim_in); i++)
    symbols[isl_qpolynomial_dim(p, isl_dim_param) + i] = pp_ref(ctx, coordinates[i]);
  return value_at(ctx, p, symbols);
}

/* The test that value_at cannot overflow for symbols no larger in magnitude than SYMBOLS.  Each
   counts as at least 1, since a product may overflow before it meets a factor of 0.  */
static pp_expr *fits_at(pp_context *ctx, isl_qpolynomial *p, pp_expr *const *symbols)
{
  int n = pp_symbol_count(p);
  pp_expr **magnitudes = PP_NEW_ARRAY(ctx, pp_expr *, n);
  for (int i = 0; i < n; i++)
    if (symbols[i])
      magnitudes[i] = pp_with(ctx, PP_MAX, pp_unary(ctx, PP_ABS, symbols[i]), 1);
  pp_summand_list summands = pp_summands(ctx, p);
  long denominator = common_denominator(ctx, summands);
  pp_expr *sum = pp_const(ctx, pp_double, 0);
  PP_EACH (summand, summands) {
    pp_expr *product = product_of(ctx, summand, denominator, pp_double, magnitudes, n);
    sum = pp_add(ctx, sum, pp_unary(ctx, PP_ABS, product));
  }
  return pp_with(ctx, PP_LT, sum, INT64_C(1) << 58);
}

typedef struct {
  pp_context *ctx;
  pp_op op;             /* PP_MIN or PP_MAX */
  pp_expr *fits, *best; /* of the candidates of the current case */
  pp_expr *bound;       /* of the cases so far */
} bounder;

static isl_stat add_candidate(isl_qpolynomial *candidate, void *user)
{
  bounder *b = user;
  pp_expr **symbols = parameters_of(b->ctx, PP_OWN(b->ctx, candidate));
  pp_expr *value = value_at(b->ctx, candidate, symbols);
  b->best = b->best ? pp_binary(b->ctx, b->op, b->best, value) : value;
  b->fits = pp_binary(b->ctx, PP_AND, b->fits, fits_at(b->ctx, candidate, symbols));
  return isl_stat_ok;
}

static isl_stat add_case(isl_set *where, isl_qpolynomial_fold *candidates, void *user)
{
  bounder *b = user;
  b->best = NULL;
  isl_qpolynomial_fold_foreach_qpolynomial(candidates, add_candidate, b);
  isl_qpolynomial_fold_free(candidates);
  pp_expr *holds = pp_expr_from_set(b->ctx, isl_set_params(where), NULL);
  if (b->best)
    b->bound = pp_select(b->ctx, holds, b->best, b->bound);
  return isl_stat_ok;
}

static pp_expr *bound_of(pp_context *ctx, isl_pw_qpolynomial *p, pp_op op, pp_expr **fits)
{
  bounder b = {ctx, op, *fits, NULL, pp_int(ctx, 0)};
  isl_pw_qpolynomial_fold *bound = isl_pw_qpolynomial_bound(
      isl_pw_qpolynomial_copy(p), op == PP_MIN ? isl_fold_min : isl_fold_max, NULL);
  isl_pw_qpolynomial_fold_foreach_piece(bound, add_case, &b);
  isl_pw_qpolynomial_fold_free(bound);
  *fits = b.fits;
  return b.bound;
}

/* The greatest magnitude of the coordinate at DEPTH.  */
static pp_expr *reach_of(pp_context *ctx, isl_set *domain, int depth)
{
  pp_expr *least = pp_expr_from_pw_aff(ctx, isl_set_dim_min(isl_set_copy(domain), depth), NULL);
  pp_expr *greatest = pp_expr_from_pw_aff(ctx, isl_set_dim_max(isl_set_copy(domain), depth), NULL);
  return pp_binary(ctx, PP_MAX, pp_unary(ctx, PP_NEG, least), greatest);
}

pp_expr *pp_polynomial_fits(pp_context *ctx, isl_set *domain, isl_qpolynomial *p)
{
  pp_expr **symbols = parameters_of(ctx, p);
  int n_params = isl_qpolynomial_dim(p, isl_dim_param);
  domain = PP_OWN(ctx, isl_set_remove_divs(isl_set_copy(domain)));
  for (int i = n_params; i < pp_symbol_count(p); i++)
    if (pp_involves_symbol(p, i))
      symbols[i] = reach_of(ctx, domain, i - n_params);
  return fits_at(ctx, p, symbols);
}

/* The cost of the expansion grows with the corners, so unused coordinates go first.  */
pp_polynomial_bounds pp_polynomial_range(pp_context *ctx, isl_set *domain, isl_qpolynomial *p)
{
  pp_polynomial_bounds range = {.fits = pp_polynomial_fits(ctx, domain, p)};
  domain = isl_set_copy(domain);
  p = isl_qpolynomial_copy(p);
  for (int d = isl_set_dim(domain, isl_dim_set) - 1; d >= 0; d--)
    if (isl_qpolynomial_involves_dims(p, isl_dim_in, d, 1) == isl_bool_false) {
      domain = isl_set_project_out(domain, isl_dim_set, d, 1);
      p = isl_qpolynomial_drop_dims(p, isl_dim_in, d, 1);
    }
  domain = pp_coalesce(isl_set_remove_divs(domain));
  isl_pw_qpolynomial *restricted = isl_pw_qpolynomial_alloc(domain, p);
  range.least = bound_of(ctx, restricted, PP_MIN, &range.fits);
  range.greatest = bound_of(ctx, restricted, PP_MAX, &range.fits);
  isl_pw_qpolynomial_free(restricted);
  return range;
}
