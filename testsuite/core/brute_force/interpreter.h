/* Runs a loop tree, with teams of one thread.  It stops the test at an access outside the blocks
   of memory that it knows, and at a variable that has no value.  */
#ifndef PP_TEST_INTERPRETER_H
#define PP_TEST_INTERPRETER_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/code.h"

enum { MAX_LANES = 64, MAX_CALL_ARGUMENTS = 8 };

typedef union {
  int64_t integer;
  double real;
} scalar;

typedef struct {
  char *start;
  int64_t bytes;
} memory_block;

typedef struct {
  pp_context *ctx;
  int64_t (*call)(const int64_t *arguments, void *user); /* stands for every function */
  void *user;
  scalar **values; /* the lanes of each variable, by its id */
  PP_LIST(memory_block) blocks;
} machine;

/* What is being run.  */
static const char *description = "";

static _Noreturn void stop(const char *why)
{
  printf("FAIL: the generated code %s\n%s", why, description);
  exit(1);
}

static scalar *lanes_of(machine *m, const pp_var *var)
{
  if (!m->values[var->id])
    m->values[var->id] = PP_NEW_ARRAY(m->ctx, scalar, var->type.lanes);
  return m->values[var->id];
}

static int64_t add_block(machine *m, void *start, int64_t bytes)
{
  PP_PUSH(m->ctx, m->blocks, (memory_block){start, bytes});
  return (intptr_t)start;
}

static int64_t new_block(machine *m, int64_t bytes)
{
  char *start = pp_defer(m->ctx, aligned_alloc(64, (size_t)(bytes + 64) / 64 * 64), free);
  return add_block(m, memset(start, 0x5a, (size_t)bytes), bytes);
}

static char *checked(const machine *m, int64_t address, int bytes)
{
  PP_EACH (block, m->blocks) {
    int64_t offset = address - (intptr_t)block.start;
    if (offset >= 0 && offset + bytes <= block.bytes)
      return block.start + offset;
  }
  stop("touches memory out of bounds");
}

/* VALUE, with no more bits than TYPE has.  */
static scalar narrowed(pp_type type, scalar value)
{
  int spare = 64 - type.bits;
  uint64_t top = (uint64_t)value.integer << spare;
  if (type.kind == PP_FLOAT)
    return type.bits == 32 ? (scalar){.real = (float)value.real} : value;
  return (scalar){type.is_unsigned ? (int64_t)(top >> spare) : (int64_t)top >> spare};
}

/* The tests have no `float`, and run on a little-endian machine.  */
static scalar load(const machine *m, pp_type type, int64_t address)
{
  scalar value = {0};
  memcpy(&value, checked(m, address, type.bits / 8), type.bits / 8);
  return narrowed(type, value);
}

static void store(const machine *m, pp_type type, int64_t address, scalar value)
{
  memcpy(checked(m, address, type.bits / 8), &value, type.bits / 8);
}

static int compare(pp_type type, scalar a, scalar b)
{
  if (type.kind == PP_FLOAT)
    return (a.real > b.real) - (a.real < b.real);
  if (type.is_unsigned)
    return ((uint64_t)a.integer > (uint64_t)b.integer) -
           ((uint64_t)a.integer < (uint64_t)b.integer);
  return (a.integer > b.integer) - (a.integer < b.integer);
}

static int64_t divide(pp_op op, bool is_unsigned, int64_t a, int64_t b)
{
  if (b == 0)
    stop("divides by zero");
  int64_t quotient = is_unsigned ? (int64_t)((uint64_t)a / (uint64_t)b) : a / b;
  quotient -= (op == PP_FLOOR_DIV || op == PP_FLOOR_MOD) && !is_unsigned && a % b < 0;
  return op == PP_DIV || op == PP_FLOOR_DIV ? quotient : (int64_t)(a - (uint64_t)quotient * b);
}

static int64_t integer_operation(pp_op op, bool is_unsigned, uint64_t a, uint64_t b)
{
  switch (op) {
  case PP_ADD:
    return (int64_t)(a + b);
  case PP_SUB:
    return (int64_t)(a - b);
  case PP_MUL:
    return (int64_t)(a * b);
  case PP_AND:
    return (int64_t)(a & b);
  case PP_OR:
    return (int64_t)(a | b);
  case PP_XOR:
    return (int64_t)(a ^ b);
  case PP_SHL:
    return (int64_t)(a << b);
  case PP_SHR:
    return is_unsigned ? (int64_t)(a >> b) : (int64_t)a >> b;
  default:
    return divide(op, is_unsigned, (int64_t)a, (int64_t)b);
  }
}

static scalar binary(pp_op op, pp_type type, scalar a, scalar b)
{
  int order = compare(type, a, b);
  if (pp_is_comparison(op))
    return (scalar){order < 0   ? op == PP_LT || op == PP_LE || op == PP_NE
                    : order > 0 ? op == PP_GT || op == PP_GE || op == PP_NE
                                : op == PP_LE || op == PP_GE || op == PP_EQ};
  if (op == PP_MIN || op == PP_MAX || op == PP_FMIN || op == PP_FMAX)
    return (order < 0) == (op == PP_MIN || op == PP_FMIN) ? a : b;
  if (type.kind != PP_FLOAT)
    return (scalar){integer_operation(op, type.is_unsigned, a.integer, b.integer)};
  return (scalar){.real = op == PP_ADD   ? a.real + b.real
                          : op == PP_SUB ? a.real - b.real
                          : op == PP_MUL ? a.real * b.real
                                         : a.real / b.real};
}

static scalar converted(pp_type from, pp_type to, scalar a)
{
  if ((from.kind == PP_FLOAT) == (to.kind == PP_FLOAT))
    return a;
  if (to.kind != PP_FLOAT)
    return (scalar){(int64_t)a.real};
  return (scalar){.real = from.is_unsigned ? (double)(uint64_t)a.integer : (double)a.integer};
}

static scalar unary(const pp_expr *expr, scalar a)
{
  pp_type from = expr->args[0]->type;
  if (expr->op == PP_CONVERT)
    return converted(from, expr->type, a);
  if (expr->op == PP_SQRT)
    return (scalar){.real = sqrt(a.real)};
  if (expr->op == PP_NOT)
    return (scalar){from.kind == PP_BOOL ? !a.integer : ~a.integer};
  if (expr->op == PP_REINTERPRET || (expr->op == PP_ABS && compare(from, a, (scalar){0}) >= 0))
    return a;
  return from.kind == PP_FLOAT ? (scalar){.real = -a.real} : (scalar){(int64_t)(0UL - a.integer)};
}

static int64_t service(machine *m, pp_runtime which, const int64_t *arguments)
{
  int64_t old = 0;
  if (which == PP_RT_FETCH_ADD || which == PP_RT_LOAD_ACQUIRE)
    old = load(m, pp_index, arguments[0]).integer;
  if (which == PP_RT_FETCH_ADD || which == PP_RT_STORE_RELEASE)
    store(m, pp_index, arguments[0], (scalar){old + arguments[1]});
  if (which == PP_RT_YIELD)
    stop("waits for a thread that does not exist");
  if (which == PP_RT_MALLOC || which == PP_RT_ERRNO_ADDRESS || which == PP_RT_TALLY_ADDRESS)
    return new_block(m, which == PP_RT_MALLOC ? arguments[0] : (int64_t)sizeof(int64_t));
  return which == PP_RT_TEAM_SIZE || which == PP_RT_MAX_THREADS ? 1 : old;
}

static scalar evaluate(machine *m, const pp_expr *expr, int lane);

static scalar call(machine *m, const pp_expr *expr)
{
  int64_t arguments[MAX_CALL_ARGUMENTS] = {0};
  for (int i = 0; i < expr->n_args; i++)
    arguments[i] = evaluate(m, expr->args[i], 0).integer;
  return (scalar){expr->op == PP_CALL ? m->call(arguments, m->user)
                                      : service(m, expr->runtime, arguments)};
}

static scalar variable(machine *m, const pp_var *var, int lane)
{
  if (!m->values[var->id] && var->buffer_bytes)
    lanes_of(m, var)->integer = new_block(m, var->buffer_bytes);
  if (!m->values[var->id])
    stop(pp_format(m->ctx, "reads '%s' before it is assigned", var->name));
  return m->values[var->id][lane];
}

static scalar compute(machine *m, const pp_expr *expr, int lane)
{
  pp_expr *const *args = expr->args;
  switch (expr->op) {
  case PP_CONST:
    return (scalar){expr->integer};
  case PP_VAR:
    return variable(m, expr->var, lane);
  case PP_LOAD:
    return load(m, expr->type, evaluate(m, args[0], 0).integer + lane * expr->type.bits / 8);
  case PP_CALL:
  case PP_RUNTIME:
    return call(m, expr);
  case PP_AND_THEN:
    return (scalar){evaluate(m, args[0], lane).integer && evaluate(m, args[1], lane).integer};
  case PP_OR_ELSE:
    return (scalar){evaluate(m, args[0], lane).integer || evaluate(m, args[1], lane).integer};
  case PP_SELECT:
    return evaluate(m, args[evaluate(m, args[0], lane).integer ? 1 : 2], lane);
  case PP_SPLAT:
  case PP_VECTOR:
    return evaluate(m, args[expr->op == PP_VECTOR ? lane : 0], 0);
  case PP_LANE:
    return evaluate(m, args[0], (int)expr->integer);
  case PP_SHUFFLE: {
    int source = (int)args[2 + lane]->integer, lanes = args[0]->type.lanes;
    return evaluate(m, args[source / lanes], source % lanes);
  }
  default: {
    scalar a = evaluate(m, args[0], lane);
    return expr->n_args == 1 ? unary(expr, a)
                             : binary(expr->op, args[0]->type, a, evaluate(m, args[1], lane));
  }
  }
}

/* One lane of EXPR; a scalar is the same in all.  */
static scalar evaluate(machine *m, const pp_expr *expr, int lane)
{
  scalar value = compute(m, expr, expr->type.lanes > 1 ? lane : 0);
  return expr->type.kind == PP_VOID ? value : narrowed(expr->type, value);
}

static void assign(machine *m, const pp_code *code)
{
  pp_type type = code->value->type;
  scalar lanes[MAX_LANES];
  for (int lane = 0; lane < type.lanes; lane++)
    lanes[lane] = evaluate(m, code->value, lane);
  if (code->kind == PP_CODE_ASSIGN)
    memcpy(lanes_of(m, code->var), lanes, type.lanes * sizeof *lanes);
  int64_t address = code->kind == PP_CODE_STORE ? evaluate(m, code->target->args[0], 0).integer : 0;
  for (int lane = 0; code->kind == PP_CODE_STORE && lane < type.lanes; lane++)
    store(m, type, address + lane * type.bits / 8, lanes[lane]);
}

static void execute(machine *m, const pp_code *code)
{
  if (!code)
    return;
  switch (code->kind) {
  case PP_CODE_BLOCK:
    PP_EACH (item, code->items)
      execute(m, item);
    break;
  case PP_CODE_IF:
    execute(m, evaluate(m, code->value, 0).integer ? code->body : code->otherwise);
    break;
  case PP_CODE_WHILE:
    while (evaluate(m, code->value, 0).integer)
      execute(m, code->body);
    break;
  case PP_CODE_FOR: {
    scalar first = evaluate(m, code->first, 0), last = evaluate(m, code->last, 0);
    scalar *counter = lanes_of(m, code->var);
    for (*counter = first; counter->integer <= last.integer; counter->integer += code->step)
      execute(m, code->body);
    break;
  }
  case PP_CODE_ASSIGN:
  case PP_CODE_STORE:
  case PP_CODE_EVAL:
    assign(m, code);
    break;
  default:
    execute(m, code->body);
  }
}

#endif
