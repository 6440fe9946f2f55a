/* Turns a scalar expression into one over vectors, whose lanes are consecutive iterations.  */
#include "generate/generator.h"

enum { MAX_LANES = 64 };

typedef struct {
  pp_generator *g;
  pp_code *block;
  const pp_var *member;
  pp_expr *first;
  int lanes;
} vectoriser;

static pp_expr *widen(const vectoriser *v, pp_expr *expr);

/* Lanes may compute what the program does not, so their integers wrap.  */
static pp_type wide_type(const vectoriser *v, pp_type type)
{
  type.wraps |= type.kind == PP_INT;
  return pp_vector_type(type, v->lanes);
}

static bool varies(const vectoriser *v, const pp_expr *expr)
{
  if (expr->op == PP_VAR)
    return expr->var == v->member || expr->type.lanes > 1;
  for (int i = 0; i < expr->n_args; i++)
    if (varies(v, expr->args[i]))
      return true;
  return false;
}

static pp_expr *lane_of(pp_context *ctx, pp_expr *vector, int lane)
{
  pp_expr *result = pp_expr_new(ctx, PP_LANE, pp_vector_type(vector->type, 1), 1, &vector);
  result->integer = lane;
  return result;
}

typedef struct {
  const vectoriser *v;
  int lane;
} lane_choice;

static pp_expr *choose_lane(pp_context *ctx, pp_expr *expr, void *user)
{
  const lane_choice *choice = user;
  if (expr->op != PP_VAR)
    return NULL;
  if (expr->var == choice->v->member)
    return pp_with(ctx, PP_ADD, choice->v->first, choice->lane);
  return expr->type.lanes > 1 ? lane_of(ctx, expr, choice->lane) : expr;
}

static pp_expr *in_lane(const vectoriser *v, pp_expr *expr, int lane)
{
  return pp_expr_rewrite(v->g->ctx, expr, choose_lane, &(lane_choice){v, lane});
}

static pp_expr *lane_by_lane(const vectoriser *v, pp_expr *expr)
{
  pp_expr *parts[MAX_LANES];
  for (int lane = 0; lane < v->lanes; lane++)
    parts[lane] = in_lane(v, expr, lane);
  return pp_expr_new(v->g->ctx, PP_VECTOR, wide_type(v, expr->type), v->lanes, parts);
}

static pp_expr *splat(const vectoriser *v, pp_expr *expr)
{
  pp_context *ctx = v->g->ctx;
  if (expr->op != PP_CONST)
    return pp_expr_new(ctx, PP_SPLAT, wide_type(v, expr->type), 1, &expr);
  pp_expr *constant = pp_expr_new(ctx, PP_CONST, wide_type(v, expr->type), 0, NULL);
  constant->integer = expr->integer;
  return constant;
}

static pp_expr *reversed(const vectoriser *v, pp_expr *vector)
{
  pp_expr *args[2 + MAX_LANES] = {vector, vector};
  for (int lane = 0; lane < v->lanes; lane++)
    args[2 + lane] = pp_int(v->g->ctx, v->lanes - 1 - lane);
  return pp_expr_new(v->g->ctx, PP_SHUFFLE, vector->type, 2 + v->lanes, args);
}

/* 1 or -1 if the lanes of the load PLACE are neighbours in memory, and otherwise 0.  */
static int direction(const vectoriser *v, pp_expr *place)
{
  pp_expr *address = place->args[0];
  if (varies(v, pp_expr_substitute(v->g->ctx, address, v->member, v->first)))
    return 0;
  pp_expr *slope = pp_expr_slope(v->g->ctx, address, v->member);
  int bytes = pp_type_bytes(place->type);
  return !slope ? 0 : pp_is_const(slope, bytes) - pp_is_const(slope, -bytes);
}

static pp_expr *whole_vector(const vectoriser *v, pp_expr *place, int direction)
{
  pp_expr *lowest = in_lane(v, place->args[0], direction > 0 ? 0 : v->lanes - 1);
  pp_expr *vector = pp_load(v->g->ctx, wide_type(v, place->type), lowest, place->memory);
  vector->location = place->location;
  return vector;
}

static pp_expr *widen_load(const vectoriser *v, pp_expr *load)
{
  int way = direction(v, load);
  if (!way)
    return lane_by_lane(v, load);
  return way > 0 ? whole_vector(v, load, way) : reversed(v, whole_vector(v, load, way));
}

/* An integer that grows by a constant from lane to lane, or NULL.  */
static pp_expr *widen_counter(const vectoriser *v, pp_expr *expr)
{
  pp_context *ctx = v->g->ctx;
  pp_expr *index = expr->op == PP_CONVERT ? expr->args[0] : expr;
  if (expr->type.kind != PP_INT || !pp_type_equal(index->type, pp_index) ||
      varies(v, pp_expr_substitute(ctx, index, v->member, v->first)))
    return NULL;
  pp_expr *slope = pp_expr_slope(ctx, index, v->member), *steps[MAX_LANES];
  if (!slope || slope->op != PP_CONST)
    return NULL;
  for (int lane = 0; lane < v->lanes; lane++)
    steps[lane] = pp_const(ctx, expr->type, (int64_t)((uint64_t)slope->integer * lane));
  return pp_add(ctx, splat(v, in_lane(v, expr, 0)),
                pp_expr_new(ctx, PP_VECTOR, wide_type(v, expr->type), v->lanes, steps));
}

/* The library's sqrt runs too, for errno's sake, on the least lane if that is negative.  */
static pp_expr *widen_sqrt(const vectoriser *v, pp_expr *call)
{
  pp_context *ctx = v->g->ctx;
  pp_expr *operand = pp_emit_let(ctx, v->block, "operand", widen(v, call->args[0]));
  pp_expr *zero = splat(v, pp_real(ctx, call->type, 0));
  pp_expr *least = pp_select(ctx, pp_binary(ctx, PP_LT, operand, zero), operand, zero);
  for (int half = v->lanes / 2; half > 0; half /= 2) {
    pp_expr *args[2 + MAX_LANES];
    args[0] = args[1] = least = pp_emit_let(ctx, v->block, "least", least);
    for (int lane = 0; lane < v->lanes; lane++)
      args[2 + lane] = pp_int(ctx, lane ^ half);
    least = pp_binary(ctx, PP_MIN, least,
                      pp_expr_new(ctx, PP_SHUFFLE, least->type, 2 + v->lanes, args));
  }
  least = pp_emit_let(ctx, v->block, "least", lane_of(ctx, least, 0));
  pp_expr *again = pp_expr_new(ctx, PP_CALL, call->type, 1, &least);
  again->callee = call->callee;
  pp_emit_eval(ctx, pp_when(ctx, v->block, pp_with(ctx, PP_LT, least, 0)), again);
  return pp_unary(ctx, PP_SQRT, operand);
}

static pp_expr *widen(const vectoriser *v, pp_expr *expr)
{
  pp_context *ctx = v->g->ctx;
  if (!varies(v, expr))
    return splat(v, expr);
  if (expr->op == PP_VAR && expr->type.lanes > 1)
    return expr;
  if (expr->op == PP_LOAD)
    return widen_load(v, expr);
  if (expr->op == PP_CALL)
    return widen_sqrt(v, expr);
  pp_expr *counter = widen_counter(v, expr);
  if (counter)
    return counter;
  if (expr->op == PP_FLOOR_DIV || expr->op == PP_FLOOR_MOD)
    return lane_by_lane(v, expr);
  pp_expr *result = pp_expr_new(ctx, expr->op, wide_type(v, expr->type), expr->n_args, expr->args);
  result->location = expr->location;
  for (int i = 0; i < expr->n_args; i++) {
    bool is_control =
        expr->op == PP_SELECT ? i == 0 : (expr->op == PP_SHL || expr->op == PP_SHR) && i == 1;
    if (!is_control || varies(v, expr->args[i]))
      result->args[i] = widen(v, expr->args[i]);
  }
  return result;
}

pp_expr *pp_vectorise(pp_generator *g, pp_code *block, pp_expr *expr, const pp_var *member,
                      pp_expr *first, int lanes)
{
  return widen(&(vectoriser){g, block, member, first, lanes}, expr);
}

void pp_emit_vector_store(pp_generator *g, pp_code *block, pp_expr *target, pp_expr *value,
                          const pp_var *member, pp_expr *first)
{
  pp_context *ctx = g->ctx;
  vectoriser v = {g, block, member, first, value->type.lanes};
  if (target->op == PP_VAR) {
    pp_emit_store(ctx, block, target, value);
    return;
  }
  int way = direction(&v, target);
  if (way) {
    pp_emit_store(ctx, block, whole_vector(&v, target, way), way > 0 ? value : reversed(&v, value));
    return;
  }
  value = pp_emit_let(ctx, block, "lanes", value);
  for (int lane = 0; lane < v.lanes; lane++)
    pp_emit_store(ctx, block, in_lane(&v, target, lane), lane_of(ctx, value, lane));
}
