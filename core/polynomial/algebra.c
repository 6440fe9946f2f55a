/* What the polynomial model needs of isl's polynomials beyond isl's own operations.  */
#include "polynomial/algebra.h"

typedef struct {
  pp_context *ctx;
  pp_summand_list summands;
} collector;

static isl_stat collect(isl_term *term, void *user)
{
  collector *c = user;
  int n_params = isl_term_dim(term, isl_dim_param), n = n_params + isl_term_dim(term, isl_dim_set);
  pp_summand summand = {PP_OWN(c->ctx, isl_term_get_coefficient_val(term)),
                        PP_NEW_ARRAY(c->ctx, int, n), 0};
  for (int i = 0; i < n; i++) {
    summand.powers[i] = i < n_params ? isl_term_get_exp(term, isl_dim_param, i)
                                     : isl_term_get_exp(term, isl_dim_set, i - n_params);
    summand.degree += summand.powers[i];
  }
  for (int i = 0; i < isl_term_dim(term, isl_dim_div); i++)
    if (isl_term_get_exp(term, isl_dim_div, i) != 0)
      pp_refuse(c->ctx, 0, "a polynomial has a division that is not exact");
  PP_PUSH(c->ctx, c->summands, summand);
  isl_term_free(term);
  return isl_stat_ok;
}

pp_summand_list pp_summands(pp_context *ctx, isl_qpolynomial *p)
{
  collector c = {.ctx = ctx};
  if (isl_qpolynomial_foreach_term(p, collect, &c) < 0)
    pp_refuse(ctx, 0, "a polynomial could not be expanded");
  return c.summands;
}

int pp_degree(pp_context *ctx, isl_qpolynomial *p)
{
  pp_summand_list summands = pp_summands(ctx, p);
  int degree = 0;
  PP_EACH (summand, summands)
    if (summand.degree > degree)
      degree = summand.degree;
  return degree;
}

int pp_symbol_count(isl_qpolynomial *p)
{
  return p ? isl_qpolynomial_dim(p, isl_dim_param) + isl_qpolynomial_dim(p, isl_dim_in) : 0;
}

bool pp_involves_symbol(isl_qpolynomial *p, int symbol)
{
  int n_params = isl_qpolynomial_dim(p, isl_dim_param);
  isl_bool involves = symbol < n_params
                          ? isl_qpolynomial_involves_dims(p, isl_dim_param, symbol, 1)
                          : isl_qpolynomial_involves_dims(p, isl_dim_in, symbol - n_params, 1);
  return involves != isl_bool_false;
}

isl_aff *pp_symbol(isl_space *space, int symbol)
{
  int n_params = isl_space_dim(space, isl_dim_param);
  isl_local_space *domain = isl_local_space_from_space(space);
  return symbol < n_params ? isl_aff_var_on_domain(domain, isl_dim_param, symbol)
                           : isl_aff_var_on_domain(domain, isl_dim_set, symbol - n_params);
}

isl_qpolynomial *pp_summand_after(pp_summand summand, isl_multi_aff *function)
{
  if (!function)
    return NULL;
  int n_params = isl_multi_aff_dim(function, isl_dim_param);
  isl_qpolynomial *product = isl_qpolynomial_val_on_domain(isl_multi_aff_get_domain_space(function),
                                                           isl_val_copy(summand.coefficient));
  for (int i = 0; i < n_params + isl_multi_aff_size(function); i++) {
    if (summand.powers[i] == 0)
      continue;
    isl_aff *factor = i < n_params ? pp_symbol(isl_multi_aff_get_domain_space(function), i)
                                   : isl_multi_aff_get_at(function, i - n_params);
    product = isl_qpolynomial_mul(
        product, isl_qpolynomial_pow(isl_qpolynomial_from_aff(factor), summand.powers[i]));
  }
  return product;
}

isl_qpolynomial *pp_compose(pp_context *ctx, isl_qpolynomial *p, isl_multi_aff *function)
{
  pp_summand_list summands = pp_summands(ctx, p);
  isl_qpolynomial *sum = isl_qpolynomial_zero_on_domain(isl_multi_aff_get_domain_space(function));
  PP_EACH (summand, summands)
    sum = isl_qpolynomial_add(sum, pp_summand_after(summand, function));
  isl_multi_aff_free(function);
  return sum;
}

isl_qpolynomial *pp_pair_difference(pp_context *ctx, isl_qpolynomial *first,
                                    isl_qpolynomial *second)
{
  isl_space *pair = isl_space_map_from_domain_and_range(isl_qpolynomial_get_domain_space(first),
                                                        isl_qpolynomial_get_domain_space(second));
  isl_qpolynomial *from = pp_compose(ctx, first, isl_multi_aff_domain_map(isl_space_copy(pair)));
  return isl_qpolynomial_sub(pp_compose(ctx, second, isl_multi_aff_range_map(pair)), from);
}

isl_qpolynomial *pp_plus_constant(isl_qpolynomial *p, long constant)
{
  if (!p)
    return NULL;
  isl_val *value = isl_val_int_from_si(isl_qpolynomial_get_ctx(p), constant);
  return isl_qpolynomial_add(
      p, isl_qpolynomial_val_on_domain(isl_qpolynomial_get_domain_space(p), value));
}

isl_aff *pp_as_integer_aff(pp_context *ctx, isl_qpolynomial *p)
{
  pp_summand_list summands = pp_summands(ctx, p);
  isl_aff *sum = isl_aff_zero_on_domain_space(isl_qpolynomial_get_domain_space(p));
  PP_EACH (summand, summands) {
    if (summand.degree > 1 || isl_val_is_int(summand.coefficient) != isl_bool_true)
      return isl_aff_free(sum);
    if (summand.degree == 0)
      sum = isl_aff_add_constant_val(sum, isl_val_copy(summand.coefficient));
    for (int i = 0; i < pp_symbol_count(p); i++)
      if (summand.powers[i])
        sum = isl_aff_add(sum, isl_aff_scale_val(pp_symbol(isl_qpolynomial_get_domain_space(p), i),
                                                 isl_val_copy(summand.coefficient)));
  }
  return sum;
}

static isl_set *where_not_negative(isl_set *points, isl_aff *value)
{
  return isl_set_intersect(points, isl_pw_aff_nonneg_set(isl_pw_aff_from_aff(value)));
}

typedef struct {
  isl_qpolynomial *polynomial;
  isl_val *multiplier;
} sampler;

static isl_stat sample(isl_point *point, void *user)
{
  sampler *s = user;
  isl_val *value = isl_val_mul(isl_qpolynomial_eval(isl_qpolynomial_copy(s->polynomial), point),
                               isl_val_copy(s->multiplier));
  s->multiplier = isl_val_mul(s->multiplier, isl_val_get_den_val(value));
  isl_val_free(value);
  return s->multiplier ? isl_stat_ok : isl_stat_error;
}

/* A polynomial is an integer combination of its values at the points that are not negative and sum
   to at most its degree (Newton's forward differences).  */
isl_val *pp_integer_multiplier(pp_context *ctx, isl_qpolynomial *p)
{
  isl_set *points = isl_set_universe(isl_qpolynomial_get_domain_space(p));
  isl_aff *room = isl_aff_zero_on_domain_space(isl_set_get_space(points));
  for (int i = 0; i < pp_symbol_count(p); i++) {
    isl_aff *symbol = pp_symbol(isl_set_get_space(points), i);
    points = where_not_negative(points, isl_aff_copy(symbol));
    if (!pp_involves_symbol(p, i))
      points = where_not_negative(points, isl_aff_neg(isl_aff_copy(symbol)));
    room = isl_aff_sub(room, symbol);
  }
  points = where_not_negative(points, isl_aff_add_constant_si(room, pp_degree(ctx, p)));
  sampler s = {p, isl_val_one(ctx->isl)};
  isl_set_foreach_point(points, sample, &s);
  isl_set_free(points);
  return s.multiplier;
}
