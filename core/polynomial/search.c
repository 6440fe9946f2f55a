/* Whether a semi-algebraic set has an integer point: a certificate says no, a small point yes.  */
#include "polynomial/search.h"

enum { MAX_POINTS = 3000, MAX_RADIUS = 1 << 20 };

typedef struct {
  pp_semialgebraic set;
  int n_tried;
  isl_point *found;
} searcher;

static bool passes(isl_qpolynomial *constraint, isl_point *point, isl_bool (*test)(isl_val *))
{
  if (!constraint)
    return true;
  isl_val *value = isl_qpolynomial_eval(isl_qpolynomial_copy(constraint), isl_point_copy(point));
  isl_bool result = test(value);
  isl_val_free(value);
  return result == isl_bool_true;
}

/* isl stops an enumeration only on isl_stat_error, which leaves no error in its context.  */
static isl_stat try_point(isl_point *point, void *user)
{
  searcher *s = user;
  if (passes(s->set.zero, point, isl_val_is_zero) &&
      passes(s->set.not_negative, point, isl_val_is_nonneg))
    s->found = point;
  else
    isl_point_free(point);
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

/* Only the symbols of the constraints are enumerated; isl then finds the others.  */
isl_set *pp_small_points(pp_context *ctx, pp_semialgebraic set)
{
  if (pp_failed(ctx))
    return NULL;
  int n_symbols = isl_set_dim(set.points, isl_dim_param) + isl_set_dim(set.points, isl_dim_set);
  bool *is_used = PP_NEW_ARRAY(ctx, bool, n_symbols);
  for (int i = 0; i < n_symbols; i++)
    is_used[i] = (set.zero && pp_involves_symbol(set.zero, i)) ||
                 (set.not_negative && pp_involves_symbol(set.not_negative, i));
  isl_set *shadow = pp_keep_symbols(isl_set_copy(set.points), is_used);
  searcher s = {.set = set};
  for (long radius = 1; radius < MAX_RADIUS && !s.found && s.n_tried < MAX_POINTS;
       radius += 1 + radius / 2) {
    isl_set *box = within(isl_set_copy(shadow), is_used, n_symbols, radius);
    isl_set_foreach_point(box, try_point, &s);
    isl_set_free(box);
  }
  isl_set_free(shadow);
  if (!s.found)
    return NULL;
  isl_set *found = pp_keep_symbols(isl_set_from_point(s.found), is_used);
  return PP_OWN(ctx, isl_set_intersect(isl_set_copy(set.points), found));
}

/* In the order of their cost.  */
pp_finding pp_decide(pp_context *ctx, pp_semialgebraic set)
{
  if (pp_certify_empty(ctx, set, 0))
    return (pp_finding){.is_empty = true};
  isl_set *found = pp_small_points(ctx, set);
  return (pp_finding){!found && pp_certify_empty(ctx, set, 1), found};
}
