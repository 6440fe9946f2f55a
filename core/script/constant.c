/* The value of an integer constant expression in a pragma, computed in 64 signed bits.  */
#include "script/reader.h"

#include <string.h>

const pp_expr *pp_bound_constant(const pp_pragma *pragma, const char *name)
{
  PP_EACH (binding, pragma->bindings) {
    const pp_expr *value = binding.value;
    if (strcmp(binding.name, name) == 0 && value && value->op == PP_CONST &&
        (value->type.kind == PP_INT || value->type.kind == PP_BOOL))
      return value;
  }
  return NULL;
}

static int64_t compare_or_mask(pp_op op, int64_t a, int64_t b)
{
  switch (op) {
  case PP_AND:
    return a & b;
  case PP_OR:
    return a | b;
  case PP_XOR:
    return a ^ b;
  case PP_MIN:
    return a < b ? a : b;
  case PP_MAX:
    return a > b ? a : b;
  case PP_LT:
    return a < b;
  case PP_LE:
    return a <= b;
  case PP_GT:
    return a > b;
  case PP_GE:
    return a >= b;
  case PP_EQ:
    return a == b;
  case PP_NE:
    return a != b;
  default: /* a logical operator that A did not decide */
    return b != 0;
  }
}

static const char *compute(pp_op op, int64_t a, int64_t b, int64_t *value)
{
  const char *overflow = "it overflows";
  switch (op) {
  case PP_ADD:
    return __builtin_add_overflow(a, b, value) ? overflow : NULL;
  case PP_SUB:
    return __builtin_sub_overflow(a, b, value) ? overflow : NULL;
  case PP_MUL:
    return __builtin_mul_overflow(a, b, value) ? overflow : NULL;
  case PP_DIV:
  case PP_REM:
    if (b == 0 || (b == -1 && a == INT64_MIN))
      return b ? overflow : "it divides by zero";
    *value = op == PP_DIV ? a / b : a % b;
    return NULL;
  case PP_SHL:
  case PP_SHR:
    if (b < 0 || b > 62)
      return "its shift count is out of range";
    *value = a >> b;
    return op == PP_SHL ? compute(PP_MUL, a, INT64_C(1) << b, value) : NULL;
  default:
    *value = compare_or_mask(op, a, b);
    return NULL;
  }
}

const char *pp_constant_value(pp_context *ctx, const pp_pragma *pragma, const pp_expr *expr,
                              int64_t *value)
{
  if (expr->n_args == 0) {
    const pp_expr *constant =
        expr->op == PP_VAR ? pp_bound_constant(pragma, expr->var->name) : expr;
    if (!constant)
      return pp_format(ctx, "'%s' has no constant integer value here", expr->var->name);
    *value = constant->integer;
    return NULL;
  }
  int64_t a = 0, b = 0;
  const char *fault = pp_constant_value(ctx, pragma, expr->args[0], &a);
  if (fault)
    return fault;
  if (expr->op == PP_SELECT)
    return pp_constant_value(ctx, pragma, expr->args[a ? 1 : 2], value);
  if (expr->op == PP_CONVERT)
    *value = expr->type.bits < 64 ? pp_const(ctx, expr->type, a)->integer : a;
  else if (expr->op == (a ? PP_OR_ELSE : PP_AND_THEN))
    *value = a != 0;
  else if (!(fault = pp_constant_value(ctx, pragma, expr->args[1], &b)))
    fault = compute(expr->op, a, b, value);
  return fault;
}
