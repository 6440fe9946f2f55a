/* Whether a semi-algebraic set has an integer point: a certificate says no, a small point yes.  */
#include "polynomial/search.h"

enum { MAX_POINTS = 3000, MAX_RADIUS = 1 << 20 };

typedef struct {
  pp_context *ctx;
  isl_set *points;
  pp_summand_list zero, not_negative;
  int n_symbols;
  bool *is_fixed; /* the symbols in products; once they have values, the constraints are affine */
  int n_tried;
  isl_set *found;
} searcher;

static pp_summand_list survey(searcher *s, isl_qpolynomial *constraint)
{
  pp_summand_list summands = constraint ? pp_summands(s->ctx, constraint) : (pp_summand_list){0};
  PP_EACH (summand, summands)
    for (int i = 0; i < s->n_symbols; i++)
      s->is_fixed[i] |= summand.powers[i] && summand.degree > 1;
  return summands;
}

/* The sum of SUMMANDS, with the values that POINT gives the symbols in products.  */
static isl_pw_aff *linearised(const searcher *s, pp_summand_list summands, isl_point *point)
{
  int n_params = isl_set_dim(s->points, isl_dim_param);
  isl_aff *sum = isl_aff_zero_on_domain_space(isl_set_get_space(s->points));
  PP_EACH (summand, summands) {
    isl_val *factor = isl_val_copy(summand.coefficient);
    int free_symbol = -1;
    for (int i = 0; i < s->n_symbols; i++)
      for (int k = 0; k < summand.powers[i]; k++)
        if (!s->is_fixed[i])
          free_symbol = i;
        else
          factor = isl_val_mul(
              factor, i < n_params
                          ? isl_point_get_coordinate_val(point, isl_dim_param, i)
                          : isl_point_get_coordinate_val(point, isl_dim_set, i - n_params));
    sum = free_symbol < 0
              ? isl_aff_add_constant_val(sum, factor)
              : isl_aff_add(sum, isl_aff_scale_val(
                                     pp_symbol(isl_set_get_space(s->points), free_symbol), factor));
  }
  return isl_pw_aff_from_aff(sum);
}

/* isl stops an enumeration only on isl_stat_error, which leaves no error in its context.  */
static isl_stat try_point(isl_point *point, void *user)
{
  searcher *s = user;
  isl_set *left = isl_set_intersect(isl_pw_aff_zero_set(linearised(s, s->zero, point)),
                                    isl_pw_aff_nonneg_set(linearised(s, s->not_negative, point)));
  left = isl_set_intersect(left, pp_keep_symbols(isl_set_from_point(point), s->is_fixed));
  left = isl_set_intersect(left, isl_set_copy(s->points));
  if (isl_set_is_empty(left) == isl_bool_false)
    s->found = PP_OWN(s->ctx, left);
  else
    isl_set_free(left);
  return !s->found && ++s->n_tried < MAX_POINTS ? isl_stat_ok : isl_stat_error;
}

/* The points of SET whose used symbols are within RADIUS of 0, and whose others are 0.  */
static isl_set *within(isl_set *set, const bool *is_used, int n_symbols, long radius)
{
  for (int i = 0; i < n_symbols; i++)
    for (int side = 0; side < 2; side++) {
      isl_aff *symbol = pp_symbol(isl_set_get_space(set), i);
      isl_aff *excess = isl_aff_add_constant_si(side ? isl_aff_neg(symbol) : symbol,
                                                is_used[i] ? (int)-radius - 1 : -1);
      set = isl_set_intersect(set, isl_set_from_basic_set(isl_aff_neg_basic_set(excess)));
    }
  return set;
}

/* Only the symbols in products are enumerated; isl then solves for the others, however large.  */
isl_set *pp_small_points(pp_context *ctx, pp_semialgebraic set)
{
  if (pp_failed(ctx))
    return NULL;
  int n = isl_set_dim(set.points, isl_dim_param) + isl_set_dim(set.points, isl_dim_set);
  searcher s = {ctx, set.points, .n_symbols = n, .is_fixed = PP_NEW_ARRAY(ctx, bool, n)};
  s.zero = survey(&s, set.zero);
  s.not_negative = survey(&s, set.not_negative);
  isl_set *shadow = pp_keep_symbols(isl_set_copy(set.points), s.is_fixed);
  for (long radius = 1; radius < MAX_RADIUS && !s.found && s.n_tried < MAX_POINTS;
       radius += 1 + radius / 2) {
    isl_set *box = within(isl_set_copy(shadow), s.is_fixed, n, radius);
    isl_set_foreach_point(box, try_point, &s);
    isl_set_free(box);
  }
  isl_set_free(shadow);
  return s.found;
}

/* In the order of their cost.  */
pp_finding pp_decide(pp_context *ctx, pp_semialgebraic set)
{
  if (pp_certify_empty(ctx, set, 0))
    return (pp_finding){.is_empty = true};
  isl_set *found = pp_small_points(ctx, set);
  return (pp_finding){!found && pp_certify_empty(ctx, set, 1), found};
}
