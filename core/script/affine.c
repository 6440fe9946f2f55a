/* A pragma's expressions as affine functions of a statement's instances.  */
#include "script/affine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double take_magnitude(isl_val *value)
{
  double real = value ? isl_val_get_d(value) : 0;
  isl_val_free(value);
  return real < 0 ? -real : real;
}

/* A bound on VALUE, or infinity if what is divided on the way to it may not fit in 61 bits.  */
static double magnitude(isl_aff *value)
{
  const double variable = 0x1p48, limit = 0x1p61;
  double sum = take_magnitude(isl_aff_get_constant_val(value));
  for (int i = 0; i < isl_aff_dim(value, isl_dim_param); i++)
    sum += variable * take_magnitude(isl_aff_get_coefficient_val(value, isl_dim_param, i));
  for (int i = 0; i < isl_aff_dim(value, isl_dim_in); i++)
    sum += variable * take_magnitude(isl_aff_get_coefficient_val(value, isl_dim_in, i));
  for (int i = 0; i < isl_aff_dim(value, isl_dim_div); i++) {
    double factor = take_magnitude(isl_aff_get_coefficient_val(value, isl_dim_div, i));
    if (factor == 0)
      continue;
    isl_aff *quotient = isl_aff_get_div(value, i);
    sum += factor * magnitude(quotient);
    isl_aff_free(quotient);
  }
  double denominator = take_magnitude(isl_aff_get_denominator_val(value));
  return sum * denominator < limit && denominator < variable ? sum : INFINITY;
}

bool pp_stays_small(isl_aff *value)
{
  return isfinite(magnitude(value));
}

isl_aff *pp_counter(const pp_statement *statement, int depth)
{
  isl_aff *position = pp_source_position(statement, depth);
  return statement->loops[depth]->step < 0 ? isl_aff_neg(position) : position;
}

bool pp_descends(const pp_axis *axis)
{
  return axis->is_reversed != (axis->source && !axis->is_tile && axis->source->step < 0);
}

isl_aff *pp_counter_at(const pp_piece *piece, int depth)
{
  isl_aff *position = isl_aff_copy(piece->levels[depth].position);
  return pp_descends(piece->levels[depth].axis) ? isl_aff_neg(position) : position;
}

pp_scope pp_scope_of(pp_editor *editor, const pp_step *step, const pp_piece *piece, int depth)
{
  pp_scope scope = {editor, step, piece->statement, .fault = NULL};
  for (int d = 0; d < piece->depth; d++)
    PP_PUSH(editor->ctx, scope.counters,
            (pp_named_counter){piece->levels[d].axis->name,
                               d < depth ? PP_OWN(editor->ctx, pp_counter_at(piece, d)) : NULL});
  return scope;
}

static void *fail(pp_scope *scope, const char *why)
{
  if (!scope->fault && !pp_failed(scope->editor->ctx))
    scope->fault = why;
  return NULL;
}

static isl_pw_aff *constant(const pp_scope *scope, int64_t value)
{
  return isl_pw_aff_val_on_domain(isl_set_universe(isl_set_get_space(scope->statement->domain)),
                                  isl_val_int_from_si(scope->editor->ctx->isl, value));
}

/* The index of the region's parameter that is called NAME or "_pINDEX", or -1.  */
static int find_parameter(isl_set *context, const char *name)
{
  char *end = NULL;
  long index = strncmp(name, "_p", 2) == 0 ? strtol(name + 2, &end, 10) : -1;
  if (index >= 0 && index < isl_set_dim(context, isl_dim_param) && end > name + 2 && !*end)
    return (int)index;
  return isl_set_find_dim_by_name(context, isl_dim_param, name);
}

static isl_pw_aff *value_of_name(pp_scope *scope, const char *name)
{
  pp_context *ctx = scope->editor->ctx;
  for (int i = scope->counters.n - 1; i >= 0; i--) {
    pp_named_counter counter = scope->counters.at[i];
    if (strcmp(counter.name, name) == 0)
      return counter.value ? isl_pw_aff_from_aff(isl_aff_copy(counter.value))
                           : fail(scope, pp_format(ctx, "'%s' is not an outer counter", name));
  }
  const pp_expr *bound = pp_bound_constant(scope->step->pragma, name);
  if (bound)
    return constant(scope, bound->integer);
  const pp_region *region = scope->editor->schedule->region;
  isl_set *domain = scope->statement->domain;
  PP_EACH (named, region->named_values)
    if (strcmp(named.name, name) == 0)
      return isl_pw_aff_insert_domain(isl_pw_aff_copy(named.value), isl_set_get_space(domain));
  int index = find_parameter(domain, name);
  if (index < 0)
    return fail(scope, pp_format(ctx, "'%s' is neither a counter nor a size of the nest", name));
  return isl_pw_aff_var_on_domain(isl_local_space_from_space(isl_set_get_space(domain)),
                                  isl_dim_param, index);
}

static isl_pw_aff *value_of(pp_scope *scope, const pp_expr *expr);

static isl_set *truth_of(pp_scope *scope, const pp_expr *expr)
{
  static isl_set *(*const comparisons[])(isl_pw_aff *, isl_pw_aff *) = {
      [PP_LT] = isl_pw_aff_lt_set, [PP_LE] = isl_pw_aff_le_set, [PP_GT] = isl_pw_aff_gt_set,
      [PP_GE] = isl_pw_aff_ge_set, [PP_EQ] = isl_pw_aff_eq_set, [PP_NE] = isl_pw_aff_ne_set};
  if (pp_is_comparison(expr->op)) {
    isl_pw_aff *left = value_of(scope, expr->args[0]);
    return comparisons[expr->op](left, value_of(scope, expr->args[1]));
  }
  if (expr->op != PP_AND_THEN && expr->op != PP_OR_ELSE)
    return isl_pw_aff_non_zero_set(value_of(scope, expr));
  isl_set *left = truth_of(scope, expr->args[0]), *right = truth_of(scope, expr->args[1]);
  return expr->op == PP_AND_THEN ? isl_set_intersect(left, right) : isl_set_union(left, right);
}

/* VALUE if it is one number everywhere, else NULL.  */
static isl_val *number_in(isl_pw_aff *value)
{
  if (isl_pw_aff_isa_aff(value) != isl_bool_true || isl_pw_aff_is_cst(value) != isl_bool_true)
    return NULL;
  isl_aff *only = isl_pw_aff_as_aff(isl_pw_aff_copy(value));
  isl_val *number = isl_aff_get_constant_val(only);
  isl_aff_free(only);
  return number;
}

static isl_pw_aff *product(pp_scope *scope, isl_pw_aff *a, isl_pw_aff *b)
{
  if (isl_pw_aff_is_cst(a) == isl_bool_true || isl_pw_aff_is_cst(b) == isl_bool_true)
    return isl_pw_aff_mul(a, b);
  isl_pw_aff_free(a);
  isl_pw_aff_free(b);
  return fail(scope, "it multiplies two variables");
}

static isl_pw_aff *quotient(pp_scope *scope, const pp_expr *expr, isl_pw_aff *a, isl_pw_aff *b)
{
  isl_val *divisor = number_in(b);
  bool is_usable = divisor && isl_val_is_pos(divisor) == isl_bool_true &&
                   isl_val_is_int(divisor) == isl_bool_true;
  isl_val_free(divisor);
  if (!is_usable) {
    isl_pw_aff_free(a);
    isl_pw_aff_free(b);
    return fail(scope, "it divides by something other than a positive constant");
  }
  if (expr->op == PP_REM)
    return isl_pw_aff_tdiv_r(a, b);
  if (expr->op == PP_DIV)
    return expr->type.kind == PP_FLOAT ? isl_pw_aff_div(a, b) : isl_pw_aff_tdiv_q(a, b);
  if (expr->op == PP_FLOOR_DIV)
    return isl_pw_aff_floor(isl_pw_aff_div(a, b));
  divisor = number_in(b);
  isl_pw_aff_free(b);
  return isl_pw_aff_mod_val(a, divisor);
}

static isl_pw_aff *arithmetic(pp_scope *scope, const pp_expr *expr)
{
  isl_pw_aff *a = value_of(scope, expr->args[0]), *b = value_of(scope, expr->args[1]);
  switch (expr->op) {
  case PP_ADD:
    return isl_pw_aff_add(a, b);
  case PP_SUB:
    return isl_pw_aff_sub(a, b);
  case PP_MIN:
    return isl_pw_aff_min(a, b);
  case PP_MAX:
    return isl_pw_aff_max(a, b);
  case PP_MUL:
    return product(scope, a, b);
  default:
    return quotient(scope, expr, a, b);
  }
}

static isl_pw_aff *value_of(pp_scope *scope, const pp_expr *expr)
{
  if (pp_is_comparison(expr->op) || expr->op == PP_AND_THEN || expr->op == PP_OR_ELSE)
    return isl_set_indicator_function(truth_of(scope, expr));
  int64_t number = 0;
  switch (expr->op) {
  case PP_VAR:
    return value_of_name(scope, expr->var->name);
  case PP_CONVERT:
    return value_of(scope, expr->args[0]);
  case PP_SELECT: {
    isl_pw_aff *test = isl_set_indicator_function(truth_of(scope, expr->args[0]));
    isl_pw_aff *then = value_of(scope, expr->args[1]);
    return isl_pw_aff_cond(test, then, value_of(scope, expr->args[2]));
  }
  case PP_CONST:
  case PP_AND:
  case PP_OR:
  case PP_XOR:
  case PP_SHL:
  case PP_SHR:
    return pp_constant_value(scope->editor->ctx, scope->step->pragma, expr, &number)
               ? fail(scope, "it uses a bitwise operator on a variable")
               : constant(scope, number);
  default:
    return arithmetic(scope, expr);
  }
}

/* Says what is wrong, if anything.  */
static bool is_sound(const pp_scope *scope)
{
  return !scope->fault || pp_mistake(scope->editor->ctx, scope->step->pragma,
                                     "an expression in '%s' is not affine: %s",
                                     scope->step->kind->name, scope->fault);
}

static isl_stat check_case(isl_set *where, isl_aff *value, void *user)
{
  isl_set_free(where);
  if (!pp_stays_small(value))
    fail(user, "its numbers are too large");
  isl_aff_free(value);
  return isl_stat_ok;
}

isl_pw_aff *pp_affine_value(pp_scope *scope, const pp_expr *expr)
{
  isl_pw_aff *value = value_of(scope, expr);
  isl_pw_aff_foreach_piece(value, check_case, scope);
  return is_sound(scope) ? value : isl_pw_aff_free(value);
}

isl_set *pp_affine_condition(pp_scope *scope, const pp_expr *expr)
{
  isl_set *truth = truth_of(scope, expr);
  return is_sound(scope) ? truth : isl_set_free(truth);
}
