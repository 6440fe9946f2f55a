/* Building typed expressions.  */
#include "base/expr.h"

const pp_type pp_void = {.kind = PP_VOID, .lanes = 1};
const pp_type pp_bool = {
    .kind = PP_BOOL, .bits = 8, .lanes = 1, .is_unsigned = true, .wraps = true};
const pp_type pp_int32 = {.kind = PP_INT, .bits = 32, .lanes = 1};
const pp_type pp_index = {.kind = PP_INT, .bits = 64, .lanes = 1};
const pp_type pp_pointer = {.kind = PP_POINTER, .bits = 64, .lanes = 1, .is_unsigned = true};
const pp_type pp_float = {.kind = PP_FLOAT, .bits = 32, .lanes = 1};
const pp_type pp_double = {.kind = PP_FLOAT, .bits = 64, .lanes = 1};

pp_type pp_int_type(int bits, bool is_unsigned)
{
  return (pp_type){PP_INT, (unsigned short)bits, 1, is_unsigned, is_unsigned, NULL};
}

pp_type pp_vector_type(pp_type element, int lanes)
{
  element.lanes = (unsigned short)lanes;
  return element;
}

bool pp_type_equal(pp_type a, pp_type b)
{
  return a.kind == b.kind && a.bits == b.bits && a.lanes == b.lanes &&
         a.is_unsigned == b.is_unsigned && a.wraps == b.wraps && a.host == b.host;
}

int pp_type_bytes(pp_type type)
{
  return type.bits / 8 * type.lanes;
}

pp_var *pp_var_new(pp_context *ctx, pp_type type, const char *name)
{
  pp_var *var = PP_NEW(ctx, pp_var);
  *var = (pp_var){.id = ctx->n_vars++, .type = type, .name = name};
  return var;
}

pp_expr *pp_expr_new(pp_context *ctx, pp_op op, pp_type type, int n_args, pp_expr *const *args)
{
  pp_expr *expr = pp_alloc(ctx, sizeof(pp_expr) + (size_t)n_args * sizeof(pp_expr *));
  *expr = (pp_expr){.op = op, .type = type, .n_args = n_args, .args = (pp_expr **)(expr + 1)};
  for (int i = 0; i < n_args; i++)
    expr->args[i] = args[i];
  return expr;
}

pp_expr *pp_real(pp_context *ctx, pp_type type, double value)
{
  pp_expr *expr = pp_expr_new(ctx, PP_CONST, type, 0, NULL);
  expr->real = value;
  return expr;
}

pp_expr *pp_const(pp_context *ctx, pp_type type, int64_t value)
{
  if (type.kind == PP_FLOAT)
    return pp_real(ctx, type, (double)value);
  pp_expr *expr = pp_expr_new(ctx, PP_CONST, type, 0, NULL);
  int spare = type.bits > 0 && type.bits < 64 ? 64 - type.bits : 0;
  uint64_t top = (uint64_t)value << spare;
  expr->integer = type.is_unsigned ? (int64_t)(top >> spare) : (int64_t)top >> spare;
  return expr;
}

pp_expr *pp_int(pp_context *ctx, int64_t value)
{
  return pp_const(ctx, pp_index, value);
}

pp_expr *pp_ref(pp_context *ctx, pp_var *var)
{
  pp_expr *expr = pp_expr_new(ctx, PP_VAR, var->type, 0, NULL);
  expr->var = var;
  return expr;
}

pp_expr *pp_load(pp_context *ctx, pp_type type, pp_expr *address, const pp_memory *memory)
{
  pp_expr *expr = pp_expr_new(ctx, PP_LOAD, type, 1, &address);
  expr->memory = memory;
  return expr;
}

static pp_type runtime_type(pp_runtime service)
{
  switch (service) {
  case PP_RT_MALLOC:
  case PP_RT_ERRNO_ADDRESS:
  case PP_RT_TALLY_ADDRESS:
    return pp_pointer;
  case PP_RT_IN_PARALLEL:
  case PP_RT_HAS_VARIANT:
    return pp_bool;
  case PP_RT_THREAD_NUMBER:
  case PP_RT_TEAM_SIZE:
  case PP_RT_MAX_THREADS:
  case PP_RT_FETCH_ADD:
  case PP_RT_LOAD_ACQUIRE:
  case PP_RT_FLOAT_MODES:
    return pp_index;
  default:
    return pp_void;
  }
}

pp_expr *pp_runtime_call(pp_context *ctx, pp_runtime service, pp_expr *a, pp_expr *b)
{
  pp_expr *expr =
      pp_expr_new(ctx, PP_RUNTIME, runtime_type(service), !!a + !!b, (pp_expr *[]){a, b});
  expr->runtime = service;
  return expr;
}

pp_expr *pp_errno_place(pp_context *ctx)
{
  static const pp_memory memory = {.name = "errno", .alignment = sizeof(int)};
  return pp_load(ctx, pp_int32, pp_runtime_call(ctx, PP_RT_ERRNO_ADDRESS, NULL, NULL), &memory);
}

bool pp_is_const(const pp_expr *expr, int64_t value)
{
  return expr->op == PP_CONST && expr->type.kind != PP_FLOAT && expr->integer == value;
}

bool pp_is_comparison(pp_op op)
{
  return op >= PP_LT && op <= PP_NE;
}

static bool is_index_const(const pp_expr *expr)
{
  return expr->op == PP_CONST && pp_type_equal(expr->type, pp_index);
}

pp_expr *pp_unary(pp_context *ctx, pp_op op, pp_expr *a)
{
  if (op == PP_NEG && is_index_const(a) && a->integer != INT64_MIN)
    return pp_int(ctx, -a->integer);
  if (op == PP_NOT && a->op == PP_CONST && a->type.kind == PP_BOOL)
    return pp_const(ctx, a->type, !a->integer);
  return pp_expr_new(ctx, op, a->type, 1, &a);
}

static bool fold_constants(pp_op op, int64_t a, int64_t b, int64_t *result)
{
  switch (op) {
  case PP_ADD:
    return !__builtin_add_overflow(a, b, result);
  case PP_SUB:
    return !__builtin_sub_overflow(a, b, result);
  case PP_MUL:
    return !__builtin_mul_overflow(a, b, result);
  case PP_MIN:
  case PP_MAX:
    *result = (a < b) == (op == PP_MIN) ? a : b;
    return true;
  case PP_DIV:
  case PP_FLOOR_DIV:
    *result = b > 0 ? a / b - (op == PP_FLOOR_DIV && a % b < 0) : 0;
    return b > 0;
  case PP_REM:
  case PP_FLOOR_MOD:
    *result = b > 0 ? a % b + (op == PP_FLOOR_MOD && a % b < 0 ? b : 0) : 0;
    return b > 0;
  default:
    *result = a < b   ? op == PP_LT || op == PP_LE || op == PP_NE
              : a > b ? op == PP_GT || op == PP_GE || op == PP_NE
                      : op == PP_LE || op == PP_GE || op == PP_EQ;
    return pp_is_comparison(op);
  }
}

/* A op B where one operand decides the result or changes nothing; otherwise NULL.  */
static pp_expr *fold_identity(pp_op op, pp_expr *a, pp_expr *b)
{
  if (op == PP_AND_THEN || op == PP_OR_ELSE) {
    if (a->op == PP_CONST)
      return (a->integer != 0) == (op == PP_AND_THEN) ? b : a;
    return pp_is_const(b, op == PP_AND_THEN) ? a : NULL;
  }
  if (!pp_type_equal(b->type, pp_index))
    return NULL;
  if ((op == PP_ADD || op == PP_SUB) && pp_is_const(b, 0))
    return a;
  if ((op == PP_MUL || op == PP_DIV || op == PP_FLOOR_DIV) && pp_is_const(b, 1))
    return a;
  if (op == PP_MUL && (pp_is_const(a, 0) || pp_is_const(b, 0)))
    return pp_is_const(a, 0) ? a : b;
  if (is_index_const(a) && ((op == PP_ADD && a->integer == 0) || (op == PP_MUL && a->integer == 1)))
    return b;
  return NULL;
}

pp_expr *pp_binary(pp_context *ctx, pp_op op, pp_expr *a, pp_expr *b)
{
  pp_type type = pp_is_comparison(op) ? pp_vector_type(pp_bool, a->type.lanes) : a->type;
  int64_t value;
  if (is_index_const(a) && is_index_const(b) && fold_constants(op, a->integer, b->integer, &value))
    return pp_const(ctx, type, value);
  pp_expr *folded = fold_identity(op, a, b);
  return folded ? folded : pp_expr_new(ctx, op, type, 2, (pp_expr *[]){a, b});
}

pp_expr *pp_select(pp_context *ctx, pp_expr *condition, pp_expr *then, pp_expr *otherwise)
{
  if (condition->op == PP_CONST)
    return condition->integer ? then : otherwise;
  return pp_expr_new(ctx, PP_SELECT, then->type, 3, (pp_expr *[]){condition, then, otherwise});
}

pp_expr *pp_convert(pp_context *ctx, pp_type type, pp_expr *a)
{
  if (pp_type_equal(type, a->type))
    return a;
  if (a->op == PP_CONST && a->type.kind == PP_INT && type.kind == PP_INT && a->type.bits <= 64 &&
      type.bits <= 64)
    return pp_const(ctx, type, a->integer);
  return pp_expr_new(ctx, PP_CONVERT, type, 1, &a);
}

pp_expr *pp_add(pp_context *ctx, pp_expr *a, pp_expr *b)
{
  return pp_binary(ctx, PP_ADD, a, b);
}

pp_expr *pp_sub(pp_context *ctx, pp_expr *a, pp_expr *b)
{
  return pp_binary(ctx, PP_SUB, a, b);
}

pp_expr *pp_mul(pp_context *ctx, pp_expr *a, pp_expr *b)
{
  return pp_binary(ctx, PP_MUL, a, b);
}

pp_expr *pp_with(pp_context *ctx, pp_op op, pp_expr *a, int64_t b)
{
  return pp_binary(
      ctx, op, a,
      pp_const(ctx, a->type.kind == PP_POINTER && op == PP_ADD ? pp_index : a->type, b));
}
