/* Recognises reductions, and the spellings of minimum and maximum.  */
#include "model/modeller.h"

/* PP_MIN or PP_MAX if `TEST ? A : B` is that of the integers A and B, or else PP_SELECT.  */
static pp_op extremum_op(const pp_expr *test, const pp_expr *a, const pp_expr *b)
{
  if (test->op == PP_NOT)
    return extremum_op(test->args[0], b, a);
  bool is_less = test->op == PP_LT || test->op == PP_LE;
  if (!is_less && test->op != PP_GT && test->op != PP_GE)
    return PP_SELECT;
  if (pp_expr_equal(test->args[0], a) && pp_expr_equal(test->args[1], b))
    return is_less ? PP_MIN : PP_MAX;
  if (pp_expr_equal(test->args[0], b) && pp_expr_equal(test->args[1], a))
    return is_less ? PP_MAX : PP_MIN;
  return PP_SELECT;
}

pp_expr *pp_as_extremum(pp_context *ctx, pp_expr *expr)
{
  if (expr->op != PP_SELECT || expr->type.kind != PP_INT)
    return expr;
  pp_op op = extremum_op(expr->args[0], expr->args[1], expr->args[2]);
  return op == PP_SELECT ? expr : pp_expr_new(ctx, op, expr->type, 2, expr->args + 1);
}

static bool is_read(const pp_expr *expr, const pp_access *access)
{
  return expr->op == PP_ACCESS && expr->access == access;
}

/* The first place in EXPR that reads ACCESS, also within the address of another, or NULL.  */
static pp_expr *find_use(pp_expr *expr, const pp_access *access)
{
  if (!expr || is_read(expr, access))
    return expr;
  pp_expr *found = expr->op == PP_ACCESS ? find_use(expr->access->address, access) : NULL;
  for (int i = 0; !found && i < expr->n_args; i++)
    found = find_use(expr->args[i], access);
  return found;
}

bool pp_is_associative(pp_op op)
{
  return op == PP_ADD || op == PP_MUL || (op >= PP_MIN && op <= PP_XOR);
}

static pp_expr *joined(pp_context *ctx, pp_op op, pp_expr *a, pp_expr *b)
{
  return pp_expr_new(ctx, op, a->type, 2, (pp_expr *[]){a, b});
}

/* Finds REST such that the integer EXPR is `READ op REST` in the unsigned TYPE, through sums,
   conversions and narrow arithmetic: `(short)((int)s + a - b)` gives `a - b`.  */
static bool split_sum(pp_context *ctx, pp_expr *expr, const pp_access *read, pp_type type,
                      pp_expr **rest)
{
  if (expr->type.kind != PP_INT || expr->type.bits < type.bits)
    return false;
  if (is_read(expr, read) || expr->op == PP_CONVERT)
    return is_read(expr, read) || split_sum(ctx, expr->args[0], read, type, rest);
  if (expr->op != PP_ADD && expr->op != PP_SUB)
    return false;
  int side = expr->op == PP_ADD && !find_use(expr->args[0], read);
  if (!split_sum(ctx, expr->args[side], read, type, rest))
    return false;
  pp_expr *term = pp_convert(ctx, type, expr->args[!side]);
  *rest = *rest                ? joined(ctx, expr->op, *rest, term)
          : expr->op == PP_SUB ? pp_unary(ctx, PP_NEG, term)
                               : term;
  return true;
}

/* Brings the accumulator of an integer sum to the top, where that changes no bit.  */
static void regroup_sum(pp_context *ctx, pp_statement *statement, const pp_access *read)
{
  pp_expr *value = statement->value, *rest = NULL;
  pp_type type = value->type;
  bool is_direct =
      value->n_args == 2 && (is_read(value->args[0], read) || is_read(value->args[1], read));
  if (is_direct || type.kind != PP_INT ||
      !split_sum(ctx, value, read, pp_int_type(type.bits, true), &rest) || !rest)
    return;
  pp_expr *operands[] = {find_use(value, read), pp_convert(ctx, type, rest)};
  type.wraps = true;
  statement->value = pp_expr_new(ctx, PP_ADD, type, 2, operands);
}

/* `if (x < d) d = x` becomes `d = min (x, d)`, which can be done in vector lanes.  That also writes
   where the original only reads, so it is kept for cells that accumulate over a loop.  */
static void absorb_condition(pp_context *ctx, pp_statement *statement, const pp_access *read)
{
  pp_expr *test = statement->condition, *old = find_use(test, read), *value = statement->value;
  if (!old || extremum_op(test, value, old) == PP_SELECT)
    return;
  statement->value = pp_as_extremum(ctx, pp_select(ctx, test, value, old));
  statement->condition = NULL;
}

/* `m = x > m ? x : m` on floats is a maximum to `reduction`, but keeps its form for NaN's sake.  */
static bool find_float_extremum(pp_statement *statement, const pp_access *read)
{
  const pp_expr *value = statement->value;
  if (value->op != PP_SELECT || value->type.kind != PP_FLOAT || statement->condition)
    return false;
  int side = is_read(value->args[1], read) ? 1 : 2;
  pp_op op = extremum_op(value->args[0], value->args[1], value->args[2]);
  if (op == PP_SELECT || !is_read(value->args[side], read) ||
      find_use(value->args[3 - side], read) || find_use(statement->target->address, read))
    return false;
  statement->accumulator = read;
  statement->reduction = op;
  return true;
}

void pp_find_reduction(pp_context *ctx, pp_statement *statement, const pp_access *read,
                       bool is_reused)
{
  if (is_reused) {
    absorb_condition(ctx, statement, read);
    regroup_sum(ctx, statement, read);
  }
  if (find_float_extremum(statement, read))
    return;
  const pp_expr *value = statement->value;
  pp_kind kind = value->type.kind;
  if ((!pp_is_associative(value->op) && value->op != PP_SUB) || kind == PP_POINTER)
    return;
  int side = value->op != PP_SUB && !is_read(value->args[0], read);
  if (!is_read(value->args[side], read) || find_use(value->args[!side], read) ||
      find_use(statement->condition, read) || find_use(statement->target->address, read))
    return;
  statement->accumulator = read;
  statement->reduction = value->op;
}
