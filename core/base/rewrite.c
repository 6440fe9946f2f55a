/* Searching, comparing and rewriting expressions.  */
#include "base/expr.h"

static bool same_payload(const pp_expr *a, const pp_expr *b)
{
  switch (a->op) {
  case PP_CONST: /* by its bits, so that 0.0 is not -0.0 */
  case PP_LANE:
    return a->integer == b->integer;
  case PP_VAR:
    return a->var == b->var;
  case PP_ACCESS:
    return a->access == b->access;
  case PP_CALL:
    return a->callee->host == b->callee->host && (a->callee->host || a->callee == b->callee);
  case PP_RUNTIME:
    return false;
  default:
    return true;
  }
}

bool pp_expr_equal(const pp_expr *a, const pp_expr *b)
{
  if (a == b)
    return true;
  if (a->op != b->op || a->n_args != b->n_args || !pp_type_equal(a->type, b->type) ||
      !same_payload(a, b))
    return false;
  for (int i = 0; i < a->n_args; i++)
    if (!pp_expr_equal(a->args[i], b->args[i]))
      return false;
  return true;
}

bool pp_expr_uses(const pp_expr *expr, const pp_var *var)
{
  for (int i = 0; i < expr->n_args; i++)
    if (pp_expr_uses(expr->args[i], var))
      return true;
  return expr->op == PP_VAR && expr->var == var;
}

bool pp_expr_has_op(const pp_expr *expr, pp_op op)
{
  for (int i = 0; i < expr->n_args; i++)
    if (pp_expr_has_op(expr->args[i], op))
      return true;
  return expr->op == op;
}

/* EXPR, built again if one of its operands has become a constant that may fold.  */
static pp_expr *refold(pp_context *ctx, pp_expr *expr)
{
  bool is_binary = expr->op >= PP_ADD && expr->op <= PP_OR_ELSE;
  pp_expr **args = expr->args, *folded = expr;
  if (is_binary && (args[0]->op == PP_CONST || args[1]->op == PP_CONST))
    folded = pp_binary(ctx, expr->op, args[0], args[1]);
  else if (expr->op == PP_NEG || expr->op == PP_NOT)
    folded = pp_unary(ctx, expr->op, args[0]);
  else if (expr->op == PP_SELECT)
    folded = pp_select(ctx, args[0], args[1], args[2]);
  return folded->op == expr->op && folded->args[0] == args[0] ? expr : folded;
}

pp_expr *pp_expr_rewrite(pp_context *ctx, pp_expr *expr, pp_rewriter *replace, void *user)
{
  pp_expr *result = replace(ctx, expr, user);
  if (result)
    return result;
  for (int i = 0; i < expr->n_args; i++) {
    pp_expr *arg = pp_expr_rewrite(ctx, expr->args[i], replace, user);
    if (arg != expr->args[i] && !result) {
      result = pp_expr_new(ctx, expr->op, expr->type, expr->n_args, expr->args);
      result->location = expr->location;
      result->integer = expr->integer;
    }
    if (result)
      result->args[i] = arg;
  }
  return result ? refold(ctx, result) : expr;
}

pp_expr *pp_replace_var(pp_context *ctx, pp_expr *expr, void *substitution)
{
  (void)ctx;
  const pp_substitution *s = substitution;
  return expr->op == PP_VAR && expr->var == s->var ? s->value : NULL;
}

pp_expr *pp_expr_substitute(pp_context *ctx, pp_expr *expr, const pp_var *var, pp_expr *value)
{
  return pp_expr_rewrite(ctx, expr, pp_replace_var, &(pp_substitution){var, value});
}

pp_expr *pp_expr_slope(pp_context *ctx, pp_expr *expr, const pp_var *var)
{
  if (!pp_expr_uses(expr, var))
    return pp_int(ctx, 0);
  if (expr->op == PP_VAR)
    return pp_int(ctx, 1);
  if (expr->type.kind != PP_POINTER && !pp_type_equal(expr->type, pp_index))
    return NULL;
  pp_expr *a = pp_expr_slope(ctx, expr->args[0], var);
  if (!a || expr->op == PP_NEG)
    return a ? pp_unary(ctx, PP_NEG, a) : NULL;
  if (expr->op != PP_ADD && expr->op != PP_SUB && expr->op != PP_MUL)
    return NULL;
  pp_expr *b = pp_expr_slope(ctx, expr->args[1], var);
  if (!b || expr->op != PP_MUL)
    return b ? pp_binary(ctx, expr->op, a, b) : NULL;
  if (!pp_expr_uses(expr->args[0], var))
    return pp_mul(ctx, expr->args[0], b);
  return pp_expr_uses(expr->args[1], var) ? NULL : pp_mul(ctx, a, expr->args[1]);
}
