/* Random nests: their text, their instances, and what each instance does to memory.  */
#ifndef PP_TEST_NEST_H
#define PP_TEST_NEST_H

#include <stdio.h>

#include "../../fuzz/random.h"
#include "base/context.h"

enum { DEPTH = 3, MAX_NODES = 24, MAX_STATEMENTS = 4, MAX_LEVELS = 12 };
/* Subscripts stay within SIDE for sizes up to MAX_SIZE.  */
enum { SIDE = 128, CENTRE = SIDE / 2, TYPICAL_SIZE = 5, MAX_SIZE = 16 };
/* A and B are read and written, C is only read, and R only added to.  */
enum { A, B, C, R };

static const char *const counter_names[DEPTH] = {"i", "j", "k"};

typedef struct {
  int counters[DEPTH], size, constant;
} affine;

typedef struct {
  int array;
  affine row, column;
} reference;

/* A loop, or if its STEP is 0 a statement.  */
typedef struct node {
  int depth, step;
  affine low, high;
  const struct node *loops[DEPTH]; /* around it */
  int n_children;
  struct node *children[3];

  int index, line;
  affine condition; /* it runs where this is not negative */
  reference target, reads[2];
} node;

typedef struct {
  node nodes[MAX_NODES], root;
  int n_nodes, n_statements;
  const node *statements[MAX_STATEMENTS];
  bool has_size;  /* n is a parameter, rather than TYPICAL_SIZE */
  bool is_traced; /* statements tell their instance to a function, which no vector code does */
  bool has_strides;
} random_nest;

typedef struct {
  const node *statement;
  int counters[DEPTH];
  int cells[3]; /* the target's, then those read */
  int piece, positions[MAX_LEVELS];
  int time; /* at which the generated code ran it, from 1 */
} instance;

typedef PP_LIST(instance) instance_list;

typedef struct {
  uint64_t cells[R][SIDE * SIDE];
  double sums[SIDE * SIDE];
} world;

static int value_of(affine f, const int *counters, int size)
{
  int value = f.constant + f.size * size;
  for (int d = 0; d < DEPTH; d++)
    value += f.counters[d] * counters[d];
  return value;
}

static affine random_subscript(int depth, int usual)
{
  affine f = {.constant = CENTRE + ONE_OF(int, 0, 0, 0, 0, 1, -1, -1, 2)};
  if (chance(90))
    f.counters[usual < depth && chance(75) ? usual : below(depth)] =
        ONE_OF(int, 1, 1, 1, 1, 1, 1, 1, 1, -1, 2);
  if (chance(10))
    f.counters[below(depth)] += 1;
  return f;
}

static reference random_reference(int array, int depth)
{
  reference cell = {.array = array};
  cell.row = random_subscript(depth, 0);
  cell.column = random_subscript(depth, depth > 1 ? between(1, depth - 1) : 1);
  return cell;
}

static void make_statement(random_nest *nest, node *statement)
{
  int depth = statement->depth;
  nest->statements[statement->index = nest->n_statements++] = statement;
  statement->target = random_reference(ONE_OF(int, A, A, A, B, B, R), depth);
  for (int i = 0; i < 2; i++)
    statement->reads[i] = random_reference(ONE_OF(int, A, B, C, C, C), depth);
  if (statement->target.array != R && chance(25))
    statement->reads[0] = statement->target;
  if (chance(12)) {
    statement->condition.counters[below(depth)] = 1;
    statement->condition.counters[below(depth)] -= chance(50);
    statement->condition.constant = between(-2, 1);
  }
}

static node *add_child(random_nest *nest, node *parent)
{
  node *child = parent->children[parent->n_children++] = &nest->nodes[nest->n_nodes++];
  *child = (node){.depth = parent->depth + 1};
  for (int d = 0; d < child->depth; d++)
    child->loops[d] = d == parent->depth ? parent : parent->loops[d];
  return child;
}

static void make_loop(random_nest *nest, node *loop, int depth_left)
{
  loop->step = ONE_OF(int, 1, 1, 1, 1, 1, 1, 1, -1, -1, 2, -2, 3);
  nest->has_strides |= loop->step * loop->step > 1;
  loop->low.constant = ONE_OF(int, 0, 0, 1, -1);
  loop->high = (affine){.size = 1, .constant = ONE_OF(int, -1, -1, 0, -2)};
  if (loop->depth > 0 && chance(30)) {
    affine *bound = chance(50) ? &loop->low : &loop->high;
    *bound = (affine){.constant = between(-1, 1)};
    bound->counters[below(loop->depth)] = 1;
  }
  int n_children = ONE_OF(int, 1, 1, 1, 1, 2, 2, 3), inner = below(n_children);
  for (int i = 0; i < n_children && (i == 0 || nest->n_statements < MAX_STATEMENTS - 1); i++) {
    node *child = add_child(nest, loop);
    if (depth_left > 1 && (i == inner || chance(30)))
      make_loop(nest, child, depth_left - 1);
    else
      make_statement(nest, child);
  }
}

static void make_nest(random_nest *nest)
{
  *nest = (random_nest){.root.depth = -1};
  nest->has_size = chance(50);
  nest->is_traced = chance(65);
  for (int n = ONE_OF(int, 1, 1, 1, 2); n > 0 && nest->n_statements < MAX_STATEMENTS; n--)
    make_loop(nest, add_child(nest, &nest->root), ONE_OF(int, 1, 2, 2, 2, 2, 3, 3));
}

/* ---- The text */

static const char *spell_affine(pp_context *ctx, affine f)
{
  const char *text = pp_format(ctx, "%d%s", f.constant, f.size ? " + n" : "");
  for (int d = 0; d < DEPTH; d++)
    if (f.counters[d])
      text = pp_format(ctx, "%s + %d * %s", text, f.counters[d], counter_names[d]);
  return text;
}

static const char *spell_reference(pp_context *ctx, reference cell)
{
  return pp_format(ctx, "%c[%s][%s]", "ABCR"[cell.array], spell_affine(ctx, cell.row),
                   spell_affine(ctx, cell.column));
}

static const char *spell_statement(pp_context *ctx, const random_nest *nest, const node *statement)
{
  const char *value =
      pp_format(ctx, "%s * 3 + %s * 5 + %d", spell_reference(ctx, statement->reads[0]),
                spell_reference(ctx, statement->reads[1]), statement->index + 1);
  if (nest->is_traced)
    value = pp_format(ctx, "trace(%s, %d, i, %s, %s)", value, statement->index,
                      statement->depth > 1 ? "j" : "0", statement->depth > 2 ? "k" : "0");
  return pp_format(
      ctx,
      statement->target.array == R ? "if (%s >= 0) %s += (int)(%s) & 15;" : "if (%s >= 0) %s = %s;",
      spell_affine(ctx, statement->condition), spell_reference(ctx, statement->target), value);
}

/* Prints each loop's head and each statement on a line of its own.  */
static void print_node(pp_context *ctx, FILE *file, const random_nest *nest, node *at, int *line)
{
  at->line = ++*line;
  fprintf(file, "\n%*s", 2 * at->depth, "");
  if (at->step == 0) {
    fputs(spell_statement(ctx, nest, at), file);
    return;
  }
  const char *name = counter_names[at->depth];
  bool rises = at->step > 0;
  fprintf(file, "for (int %s = %s; %s %s %s; %s += %d) {", name,
          spell_affine(ctx, rises ? at->low : at->high), name,
          rises ? "<=" : ">=", spell_affine(ctx, rises ? at->high : at->low), name, at->step);
  for (int i = 0; i < at->n_children; i++)
    print_node(ctx, file, nest, at->children[i], line);
  fputs(" }", file);
}

static void print_nest(pp_context *ctx, FILE *file, random_nest *nest, const char *steps,
                       bool is_block)
{
  int line = 2;
  fprintf(file,
          "static size_t A[%d][%d], B[%d][%d], C[%d][%d]; static double R[%d][%d]; int n%s;\n",
          SIDE, SIDE, SIDE, SIDE, SIDE, SIDE, SIDE, SIDE,
          nest->has_size ? "" : pp_format(ctx, " = %d", TYPICAL_SIZE));
  fprintf(file, "#pragma poly%s%s", steps, is_block ? "\n{" : "");
  line += is_block;
  for (int i = 0; i < nest->root.n_children; i++)
    print_node(ctx, file, nest, nest->root.children[i], &line);
  fputs(is_block ? " }\n" : "\n", file);
}

/* ---- The instances */

static int cell_of(reference cell, const int *counters)
{
  return (cell.array * SIDE + value_of(cell.row, counters, 0)) * SIDE +
         value_of(cell.column, counters, 0);
}

/* Appends the instances within AT, in the order of the source.  OUTER has their outer counters.  */
static void enumerate(pp_context *ctx, const node *at, instance outer, int size,
                      instance_list *list)
{
  int *counters = outer.counters;
  if (at->depth < 0) {
    for (int i = 0; i < at->n_children; i++)
      enumerate(ctx, at->children[i], outer, size, list);
  } else if (at->step != 0) {
    int low = value_of(at->low, counters, size), high = value_of(at->high, counters, size);
    for (int x = at->step > 0 ? low : high; low <= x && x <= high; x += at->step) {
      counters[at->depth] = x;
      outer.positions[at->depth] = at->step > 0 ? x : -x;
      for (int i = 0; i < at->n_children; i++)
        enumerate(ctx, at->children[i], outer, size, list);
    }
  } else if (value_of(at->condition, counters, size) >= 0) {
    outer.statement = at;
    outer.piece = at->index;
    outer.cells[0] = cell_of(at->target, counters);
    outer.cells[1] = cell_of(at->reads[0], counters);
    outer.cells[2] = cell_of(at->reads[1], counters);
    PP_PUSH(ctx, *list, outer);
  }
}

static void run_instance(world *w, const instance *at)
{
  enum { CELLS = SIDE * SIDE };
  uint64_t value = w->cells[at->cells[1] / CELLS][at->cells[1] % CELLS] * 3 +
                   w->cells[at->cells[2] / CELLS][at->cells[2] % CELLS] * 5 +
                   (uint64_t)at->statement->index + 1;
  if (at->statement->target.array == R)
    w->sums[at->cells[0] % CELLS] += (double)(value & 15);
  else
    w->cells[at->cells[0] / CELLS][at->cells[0] % CELLS] = value;
}

#endif
