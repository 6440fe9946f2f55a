/* Where the core meets isl: ownership, variables as parameters, and isl's values as expressions. */
#include "base/isl.h"

#include <limits.h>

#define DEFINE_RELEASE(T)                                                                          \
  void pp_release_##T(void *object)                                                                \
  {                                                                                                \
    isl_##T##_free(object);                                                                        \
  }
PP_OWNABLE(DEFINE_RELEASE)

isl_id *pp_var_id(pp_context *ctx, pp_var *var)
{
  return isl_id_alloc(ctx->isl, var->name ? var->name : "p", var);
}

bool pp_is_empty(isl_set *set)
{
  isl_bool empty = isl_set_is_empty(set);
  isl_set_free(set);
  return empty == isl_bool_true;
}

isl_set *pp_coalesce(isl_set *set)
{
  if (isl_set_n_basic_set(set) <= 1 || isl_set_involves_locals(set) != isl_bool_true)
    return isl_set_coalesce(set);
  isl_set *merged = isl_set_coalesce(isl_set_copy(set));
  bool is_exact = isl_set_n_basic_set(merged) < isl_set_n_basic_set(set) &&
                  isl_set_is_subset(merged, set) == isl_bool_true;
  isl_set_free(is_exact ? set : merged);
  return is_exact ? merged : set;
}

isl_map *pp_coalesce_map(isl_map *map)
{
  return isl_set_unwrap(pp_coalesce(isl_map_wrap(map)));
}

static isl_stat add_shed(isl_basic_set *part, void *user)
{
  enum { MOST_LOCALS = 1 };
  isl_set **set = user;
  if (isl_basic_set_dim(part, isl_dim_div) > MOST_LOCALS)
    part = isl_basic_set_remove_divs(part);
  *set = isl_set_union(*set, isl_set_from_basic_set(part));
  return isl_stat_ok;
}

isl_set *pp_shed_locals(isl_set *set)
{
  isl_set *shed = isl_set_empty(isl_set_get_space(set));
  if (isl_set_foreach_basic_set(set, add_shed, &shed) != isl_stat_ok)
    shed = isl_set_free(shed);
  isl_set_free(set);
  return shed;
}

long pp_val_to_long(pp_context *ctx, isl_val *value)
{
  bool fits = isl_val_is_int(value) == isl_bool_true && isl_val_cmp_si(value, LONG_MAX) <= 0 &&
              isl_val_cmp_si(value, -LONG_MAX) >= 0;
  long result = fits ? isl_val_get_num_si(value) : 0;
  isl_val_free(value);
  if (!fits)
    pp_refuse(ctx, 0, "a constant in a bound or subscript does not fit in 64 bits");
  return result;
}

static pp_op binary_op(enum isl_ast_expr_op_type type)
{
  static const pp_op ops[] = {[isl_ast_expr_op_and] = PP_AND_THEN,
                              [isl_ast_expr_op_and_then] = PP_AND_THEN,
                              [isl_ast_expr_op_or] = PP_OR_ELSE,
                              [isl_ast_expr_op_or_else] = PP_OR_ELSE,
                              [isl_ast_expr_op_max] = PP_MAX,
                              [isl_ast_expr_op_min] = PP_MIN,
                              [isl_ast_expr_op_add] = PP_ADD,
                              [isl_ast_expr_op_sub] = PP_SUB,
                              [isl_ast_expr_op_mul] = PP_MUL,
                              [isl_ast_expr_op_div] = PP_DIV,
                              [isl_ast_expr_op_fdiv_q] = PP_FLOOR_DIV,
                              [isl_ast_expr_op_pdiv_q] = PP_FLOOR_DIV,
                              [isl_ast_expr_op_pdiv_r] = PP_FLOOR_MOD,
                              [isl_ast_expr_op_zdiv_r] = PP_FLOOR_MOD,
                              [isl_ast_expr_op_eq] = PP_EQ,
                              [isl_ast_expr_op_le] = PP_LE,
                              [isl_ast_expr_op_lt] = PP_LT,
                              [isl_ast_expr_op_ge] = PP_GE,
                              [isl_ast_expr_op_gt] = PP_GT};
  return ops[type];
}

static pp_expr *operand(pp_context *ctx, isl_ast_expr *expr, int i)
{
  return pp_expr_from_ast(ctx, isl_ast_expr_op_get_arg(expr, i));
}

/* isl writes the conditions that are always or never true as integers.  */
static pp_expr *as_condition(pp_context *ctx, pp_expr *expr)
{
  return expr->type.kind == PP_BOOL ? expr : pp_with(ctx, PP_NE, expr, 0);
}

static pp_expr *operation(pp_context *ctx, isl_ast_expr *expr)
{
  enum isl_ast_expr_op_type type = isl_ast_expr_op_get_type(expr);
  pp_expr *result = operand(ctx, expr, 0);
  if (type == isl_ast_expr_op_minus)
    return pp_unary(ctx, PP_NEG, result);
  if (type == isl_ast_expr_op_cond || type == isl_ast_expr_op_select) {
    pp_expr *then = operand(ctx, expr, 1);
    return pp_select(ctx, as_condition(ctx, result), then, operand(ctx, expr, 2));
  }
  pp_op op = binary_op(type);
  bool is_logical = op == PP_AND_THEN || op == PP_OR_ELSE;
  for (int i = 1; i < isl_ast_expr_op_get_n_arg(expr); i++) {
    pp_expr *next = operand(ctx, expr, i);
    result = is_logical ? pp_binary(ctx, op, as_condition(ctx, result), as_condition(ctx, next))
                        : pp_binary(ctx, op, result, next);
  }
  return result;
}

pp_expr *pp_expr_from_ast(pp_context *ctx, isl_ast_expr *expr)
{
  pp_expr *result;
  switch (isl_ast_expr_get_type(expr)) {
  case isl_ast_expr_op:
    result = operation(ctx, expr);
    break;
  case isl_ast_expr_int:
    result = pp_int(ctx, pp_val_to_long(ctx, isl_ast_expr_int_get_val(expr)));
    break;
  case isl_ast_expr_id: {
    isl_id *id = isl_ast_expr_id_get_id(expr);
    result = pp_ref(ctx, isl_id_get_user(id));
    isl_id_free(id);
    break;
  }
  default:
    result = pp_int(ctx, 0);
  }
  isl_ast_expr_free(expr);
  return result;
}

/* A build that knows KNOWN, and has the parameters of SPACE too.  */
static isl_ast_build *build_for(isl_space *space, isl_set *known)
{
  isl_set *context = isl_set_universe(isl_space_params(space));
  if (known)
    context = isl_set_intersect_params(context, isl_set_copy(known));
  return isl_ast_build_from_context(context);
}

pp_expr *pp_condition_from_ast(pp_context *ctx, isl_ast_expr *expr)
{
  return as_condition(ctx, pp_expr_from_ast(ctx, expr));
}

pp_expr *pp_expr_from_set(pp_context *ctx, isl_set *params, isl_set *known)
{
  isl_ast_build *build = build_for(isl_set_get_space(params), known);
  isl_ast_expr *expr = build ? isl_ast_build_expr_from_set(build, isl_set_copy(params)) : NULL;
  isl_set_free(params);
  isl_ast_build_free(build);
  return pp_condition_from_ast(ctx, expr);
}

pp_expr *pp_expr_from_pw_aff(pp_context *ctx, isl_pw_aff *value, isl_set *known)
{
  if (known)
    value = isl_pw_aff_gist_params(value, isl_set_copy(known));
  isl_ast_build *build = build_for(isl_pw_aff_get_domain_space(value), known);
  isl_ast_expr *expr = build && isl_pw_aff_n_piece(value) > 0
                           ? isl_ast_build_expr_from_pw_aff(build, isl_pw_aff_copy(value))
                           : NULL;
  isl_pw_aff_free(value);
  isl_ast_build_free(build);
  return pp_expr_from_ast(ctx, expr);
}
