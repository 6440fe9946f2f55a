/* The coordinates of sets, and affine bounds on them.  */
#include "base/coordinates.h"

isl_aff *pp_coordinate(isl_set *set, int d)
{
  return isl_aff_var_on_domain(isl_local_space_from_space(isl_set_get_space(set)), isl_dim_set, d);
}

pp_aff_list pp_bounds_of(pp_context *ctx, isl_set *set)
{
  isl_basic_set *hull = isl_set_simple_hull(isl_set_remove_divs(isl_set_copy(set)));
  isl_constraint_list *constraints = isl_basic_set_get_constraint_list(PP_OWN(ctx, hull));
  pp_aff_list bounds = {0};
  for (int i = 0; i < isl_constraint_list_size(constraints); i++) {
    isl_constraint *constraint = isl_constraint_list_get_at(constraints, i);
    PP_PUSH(ctx, bounds, PP_OWN(ctx, isl_constraint_get_aff(constraint)));
    isl_constraint_free(constraint);
  }
  isl_constraint_list_free(constraints);
  return bounds;
}

pp_coordinates pp_coordinates_in(isl_aff *value)
{
  pp_coordinates used = 0;
  for (int d = 0; d < isl_aff_dim(value, isl_dim_in); d++)
    if (isl_aff_involves_dims(value, isl_dim_in, d, 1) == isl_bool_true)
      used |= 1U << d;
  return used;
}

isl_set *pp_at_least(isl_set *set, isl_aff *value, long least)
{
  if (!set) {
    isl_aff_free(value);
    return NULL;
  }
  isl_val *bound = isl_val_int_from_si(isl_set_get_ctx(set), least - 1);
  isl_aff *shortfall = isl_aff_add_constant_val(isl_aff_neg(value), bound);
  return isl_set_intersect(set, isl_set_from_basic_set(isl_aff_neg_basic_set(shortfall)));
}
