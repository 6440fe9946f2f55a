/* Loop bounds and tests from isl's sets.  */
#include "generate/range.h"

#include "generate/form.h"

static pp_expr *add_term(pp_context *ctx, pp_expr *sum, long factor, pp_expr *term)
{
  if (factor < 0 && !pp_is_const(sum, 0))
    return pp_sub(ctx, sum, pp_with(ctx, PP_MUL, term, -factor));
  return pp_add(ctx, sum, pp_with(ctx, PP_MUL, term, factor));
}

static pp_expr *dimension(pp_context *ctx, isl_aff *value, enum isl_dim_type type, int index,
                          pp_expr *const *dims)
{
  if (type == isl_dim_in)
    return dims && dims[index] ? dims[index] : pp_int(ctx, 0);
  if (type == isl_dim_div)
    return pp_expr_from_aff(ctx, isl_aff_get_div(value, index), dims);
  isl_space *space = isl_aff_get_domain_space(value);
  isl_id *id = isl_space_get_dim_id(space, isl_dim_param, index);
  pp_expr *var = id ? pp_ref(ctx, isl_id_get_user(id)) : pp_int(ctx, 0);
  isl_id_free(id);
  isl_space_free(space);
  return var;
}

/* Rounds a fraction down.  */
pp_expr *pp_expr_from_aff(pp_context *ctx, isl_aff *value, pp_expr *const *dims)
{
  static const enum isl_dim_type types[] = {isl_dim_param, isl_dim_in, isl_dim_div};
  pp_expr *sum = pp_int(ctx, 0);
  if (!value)
    return sum;
  isl_val *denominator = isl_aff_get_denominator_val(value);
  value = isl_aff_scale_val(value, isl_val_copy(denominator));
  for (int t = 0; t < 3; t++)
    for (int i = 0; i < isl_aff_dim(value, types[t]); i++) {
      long factor = pp_val_to_long(ctx, isl_aff_get_coefficient_val(value, types[t], i));
      if (factor)
        sum = add_term(ctx, sum, factor, dimension(ctx, value, types[t], i, dims));
    }
  sum = pp_with(ctx, PP_ADD, sum, pp_val_to_long(ctx, isl_aff_get_constant_val(value)));
  isl_aff_free(value);
  return pp_with(ctx, PP_FLOOR_DIV, sum, pp_val_to_long(ctx, denominator));
}

isl_aff *pp_var_on(pp_context *ctx, isl_set *set, pp_var *var)
{
  isl_id *id = pp_var_id(ctx, var);
  isl_space *space = isl_space_add_param_id(isl_set_get_space(set), isl_id_copy(id));
  return isl_aff_param_on_domain_space_id(space, id);
}

isl_set *pp_bind(pp_context *ctx, isl_set *set, isl_aff *value, pp_var *var, long spread)
{
  isl_aff *start = pp_var_on(ctx, set, var);
  value = isl_aff_align_params(value, isl_aff_get_domain_space(start));
  start = isl_aff_align_params(start, isl_aff_get_domain_space(value));
  if (spread == 0)
    return isl_set_intersect(set, isl_aff_eq_set(value, start));
  set = isl_set_intersect(set, isl_aff_ge_set(isl_aff_copy(value), isl_aff_copy(start)));
  return isl_set_intersect(set, isl_aff_le_set(value, isl_aff_add_constant_si(start, (int)spread)));
}

isl_set *pp_unbind(pp_context *ctx, isl_set *set, pp_var *var)
{
  return isl_set_project_out_param_id(set, pp_var_id(ctx, var));
}

int pp_param_index(pp_context *ctx, isl_space *space, pp_var *var)
{
  isl_id *id = pp_var_id(ctx, var);
  int index = isl_space_find_dim_by_id(space, isl_dim_param, id);
  isl_space_free(space);
  isl_id_free(id);
  return index;
}

static pp_expr *join(pp_context *ctx, pp_op op, pp_expr *a, pp_expr *b)
{
  return !a || !b || pp_expr_equal(a, b) ? (a ? a : b) : pp_binary(ctx, op, a, b);
}

/* Adds to RANGE what CONSTRAINT says of the parameter at INDEX.  */
static void add_bound(pp_context *ctx, pp_range *range, isl_constraint *constraint, int index)
{
  bool is_equality = isl_constraint_is_equality(constraint) == isl_bool_true;
  isl_aff *rest = isl_constraint_get_aff(constraint);
  long factor =
      index < 0 ? 0 : pp_val_to_long(ctx, isl_aff_get_coefficient_val(rest, isl_dim_param, index));
  if (factor == 0) {
    pp_expr *test = pp_with(ctx, is_equality ? PP_EQ : PP_GE, pp_expr_from_aff(ctx, rest, NULL), 0);
    range->condition = pp_binary(ctx, PP_AND_THEN, range->condition, test);
    return;
  }
  rest = isl_aff_set_coefficient_si(rest, isl_dim_param, index, 0);
  long size = factor < 0 ? -factor : factor;
  if (factor > 0)
    rest = isl_aff_neg(rest);
  isl_val *divisor = isl_val_int_from_si(ctx->isl, size);
  if (factor > 0 || is_equality) {
    isl_aff *up =
        isl_aff_add_constant_val(isl_aff_copy(rest), isl_val_int_from_si(ctx->isl, size - 1));
    up = isl_aff_scale_down_val(up, isl_val_copy(divisor));
    range->first = join(ctx, PP_MAX, range->first, pp_expr_from_aff(ctx, up, NULL));
  }
  rest = isl_aff_scale_down_val(rest, divisor);
  if (factor < 0 || is_equality)
    range->last = join(ctx, PP_MIN, range->last, pp_expr_from_aff(ctx, isl_aff_copy(rest), NULL));
  isl_aff_free(rest);
}

/* Reads the constraints of SET, which has no floors, that KNOWN does not imply.  */
static pp_range read_bounds(pp_context *ctx, isl_basic_set *set, pp_var *counter, isl_set *known)
{
  pp_range range = {.condition = pp_const(ctx, pp_bool, true)};
  isl_basic_set *context = isl_set_simple_hull(isl_set_remove_divs(isl_set_copy(known)));
  set = isl_basic_set_align_params(set, isl_basic_set_get_space(context));
  context = isl_basic_set_align_params(context, isl_basic_set_get_space(set));
  set = isl_basic_set_remove_divs(isl_basic_set_gist(set, context));
  int index = pp_param_index(ctx, isl_basic_set_get_space(set), counter);
  isl_constraint_list *constraints = isl_basic_set_get_constraint_list(set);
  for (int i = 0; i < isl_constraint_list_size(constraints); i++) {
    isl_constraint *constraint = isl_constraint_list_get_at(constraints, i);
    add_bound(ctx, &range, constraint, index);
    isl_constraint_free(constraint);
  }
  isl_constraint_list_free(constraints);
  range.inside = PP_OWN(ctx, isl_set_intersect(isl_set_from_basic_set(set), isl_set_copy(known)));
  return range;
}

/* Narrows RANGE, which holds the constraints that all parts of VALUES share, to the least of their
   other lower bounds and the greatest of their other upper bounds.  */
static void add_own_bounds(pp_context *ctx, pp_range *range, isl_set *values, pp_var *counter)
{
  isl_basic_set_list *parts = isl_set_get_basic_set_list(values);
  pp_expr *first = NULL, *last = NULL;
  bool has_first = true, has_last = true;
  for (int i = 0; i < isl_basic_set_list_size(parts) && (has_first || has_last); i++) {
    pp_range own = read_bounds(ctx, isl_basic_set_list_get_at(parts, i), counter, range->inside);
    has_first &= own.first != NULL;
    has_last &= own.last != NULL;
    first = join(ctx, PP_MIN, first, own.first);
    last = join(ctx, PP_MAX, last, own.last);
  }
  isl_basic_set_list_free(parts);
  if (has_first)
    range->first = join(ctx, PP_MAX, range->first, first);
  if (has_last)
    range->last = join(ctx, PP_MIN, range->last, last);
}

pp_range pp_range_of(pp_context *ctx, isl_set *values, pp_var *counter, isl_set *known)
{
  values = isl_set_intersect(isl_set_remove_divs(values), isl_set_remove_divs(isl_set_copy(known)));
  values = isl_set_remove_divs(pp_coalesce(values));
  if (isl_set_is_empty(values) != isl_bool_false) {
    isl_set *nothing = PP_OWN(ctx, isl_set_empty(isl_set_get_space(values)));
    isl_set_free(values);
    return (pp_range){pp_int(ctx, 0), pp_int(ctx, -1), pp_const(ctx, pp_bool, false), nothing,
                      false};
  }
  isl_basic_set *hull = isl_basic_set_remove_divs(isl_set_simple_hull(isl_set_copy(values)));
  pp_range range = read_bounds(ctx, isl_basic_set_remove_redundancies(hull), counter, known);
  if (isl_set_n_basic_set(values) > 1)
    add_own_bounds(ctx, &range, values, counter);
  isl_set_free(values);
  range.is_point = range.first && range.last && pp_expr_equal(range.first, range.last);
  return range;
}

static pp_range bounded(pp_context *ctx, pp_range range)
{
  if (!range.first || !range.last) {
    pp_refuse(ctx, 0, "a loop has no bound that can be computed before it starts");
    range.first = range.last = pp_int(ctx, 0);
  }
  return range;
}

pp_range pp_range_of_aff(pp_context *ctx, isl_set *set, isl_aff *value, isl_set *known)
{
  pp_var *var = pp_var_new(ctx, pp_index, "value");
  isl_set *values = isl_set_params(pp_bind(ctx, isl_set_copy(set), value, var, 0));
  return bounded(ctx, pp_range_of(ctx, values, var, known));
}

pp_expr *pp_range_count(pp_context *ctx, pp_range range)
{
  if (range.is_point)
    return pp_int(ctx, 1);
  return pp_with(ctx, PP_ADD, pp_sub(ctx, range.last, range.first), 1);
}

pp_expr *pp_test_of(pp_context *ctx, isl_set *set, isl_set *known)
{
  set = isl_set_params(set);
  if (isl_set_is_subset(known, set) == isl_bool_true) {
    isl_set_free(set);
    return pp_const(ctx, pp_bool, true);
  }
  set = pp_coalesce(isl_set_gist(isl_set_compute_divs(set), isl_set_copy(known)));
  return pp_expr_from_set(ctx, set, NULL);
}

void pp_point_of(pp_context *ctx, isl_set *set, isl_set *known, pp_expr **coordinates)
{
  int n = isl_set_dim(set, isl_dim_set);
  isl_pw_multi_aff *point = isl_pw_multi_aff_coalesce(isl_pw_multi_aff_from_set(isl_set_copy(set)));
  for (int d = 0; d < n; d++) {
    isl_pw_aff *value = isl_pw_multi_aff_get_pw_aff(point, d);
    coordinates[d] = pp_expr_from_function(ctx, value, known);
  }
  isl_pw_multi_aff_free(point);
}

static isl_stat keep_piece(isl_set *domain, isl_aff *value, void *user)
{
  isl_set_free(domain);
  *(isl_aff **)user = value;
  return isl_stat_ok;
}

pp_expr *pp_expr_from_function(pp_context *ctx, isl_pw_aff *value, isl_set *known)
{
  if (isl_pw_aff_n_piece(value) != 1)
    return pp_expr_from_pw_aff(ctx, value, known);
  isl_aff *only = NULL;
  isl_pw_aff_foreach_piece(value, keep_piece, &only);
  isl_pw_aff_free(value);
  return pp_expr_from_aff(ctx, only, NULL);
}

pp_code *pp_when(pp_context *ctx, pp_code *block, pp_expr *condition)
{
  if (condition->op == PP_CONST)
    return condition->integer ? block : pp_block(ctx);
  return pp_emit_if(ctx, block, condition)->body;
}

pp_code *pp_open_loop(pp_context *ctx, pp_code **block, pp_var *counter, pp_range range)
{
  range = bounded(ctx, range);
  *block = pp_when(ctx, *block, range.condition);
  if (range.is_point) {
    pp_emit_assign(ctx, *block, counter, range.first);
    return NULL;
  }
  pp_code *loop = pp_emit_for(ctx, *block, counter, range.first, range.last);
  *block = loop->body;
  return loop;
}

pp_code *pp_emit_points(pp_context *ctx, pp_code *block, isl_set *set, isl_set *known, int n,
                        const int *order, pp_expr **coordinates, bool independent)
{
  pp_code *innermost = NULL;
  set = isl_set_copy(set);
  for (int i = 0; i < n; i++) {
    pp_var *counter = pp_var_new(ctx, pp_index, "at");
    isl_aff *coordinate = pp_coordinate(set, order[i]);
    set = pp_bind(ctx, set, coordinate, counter, 0);
    pp_range range = pp_range_of(ctx, isl_set_params(isl_set_copy(set)), counter, known);
    pp_code *loop = pp_open_loop(ctx, &block, counter, range);
    innermost = loop ? loop : innermost;
    known = range.inside;
    coordinates[order[i]] = pp_ref(ctx, counter);
  }
  if (innermost)
    innermost->independent = independent;
  return pp_when(ctx, block, pp_test_of(ctx, set, known));
}

pp_expr *pp_box_volume(pp_context *ctx, isl_set *set, isl_set *known)
{
  pp_expr *volume = NULL;
  for (int d = 0; d < isl_set_dim(set, isl_dim_set); d++) {
    pp_range range = pp_range_of_aff(ctx, set, pp_coordinate(set, d), known);
    if (range.is_point)
      continue;
    pp_expr *count = pp_convert(ctx, pp_double, pp_range_count(ctx, range));
    volume = volume ? pp_mul(ctx, volume, count) : count;
  }
  return volume ? volume : pp_real(ctx, pp_double, 1);
}
