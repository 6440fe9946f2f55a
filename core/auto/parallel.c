/* Plans a task that has parallel loops.  The outer ones go to threads.  The last one hides the
   latency of the loops that are not parallel: it runs innermost, in lanes, or jammed.  */
#include "auto/planner.h"

#include <stdlib.h>

enum {
  FEW_ITERATIONS = 8,
  ROW_BLOCK = 16,     /* rows whose chains overlap */
  STRIP_BYTES = 1024, /* the unit in which threads share out a row */
  MOST_STRIPS = 32,
  NARROW_STRIP = 128,
  STENCIL_ROWS = 2,
  COSTLY_STATEMENT = 16
};

typedef struct {
  pp_planner *p;
  pp_task *task;
  const pp_shape *hot;
  int n, order[PP_MAX_DEPTH];        /* the free coordinates, by their strides */
  isl_aff **positions[PP_MAX_DEPTH]; /* by coordinate; NULL unless it is parallel */
  pp_coordinates parallel, serial;
} view;

static pp_run threads_for(const view *v, int d)
{
  return v->task->is_threaded || v->hot->extents[d] < FEW_ITERATIONS ? PP_RUN_SERIAL
                                                                     : PP_RUN_THREADS;
}

/* The size of the widest value of the task, or 0 if it cannot run in lanes.  */
static int lane_bytes(const pp_task *task)
{
  int widest = 0;
  PP_EACH (piece, task->pieces) {
    int bytes = pp_lane_bytes(piece.statement);
    if (!bytes)
      return 0;
    widest = bytes > widest ? bytes : widest;
  }
  return widest;
}

/* How many innermost loops of the task are as deep as the hottest.  */
static int count_sweeps(const view *v)
{
  int count = 0;
  const pp_piece_list *pieces = &v->task->pieces;
  for (int i = 0, last = -1; i < pieces->n; i++)
    if (pieces->at[i].statement->depth >= v->hot->statement->depth &&
        pieces->at[i].depth > v->task->depth) {
      count += last < 0 || pp_shared_depth(pieces, last, i) < pieces->at[i].depth;
      last = i;
    }
  return count;
}

static int cost_of_sweep(const view *v)
{
  int cost = 0;
  PP_EACH (piece, v->task->pieces)
    cost +=
        piece.statement->depth >= v->hot->statement->depth ? pp_statement_cost(piece.statement) : 0;
  return cost / (count_sweeps(v) > 1 ? count_sweeps(v) : 1);
}

/* The statements that share the innermost loop of the hottest.  */
static bool is_beside(const view *v, const pp_statement *statement)
{
  int depth = v->hot->statement->depth;
  return statement->depth == depth &&
         statement->loops[depth - 1] == v->hot->statement->loops[depth - 1];
}

/* How many accesses of the innermost serial loop would have to gather lanes along D.  */
static int count_gathers(const view *v, int d)
{
  int count = 0;
  PP_EACH (piece, v->task->pieces)
    PP_EACH (access, piece.statement->accesses) {
      if (!is_beside(v, piece.statement) ||
          !pp_has_coordinate(pp_access_coordinates(access), pp_last_coordinate(v->serial)))
        continue;
      int step = pp_access_step(v->p->ctx, access, d);
      count += step > 1 || step < -1;
    }
  return count;
}

/* Whether the serial loops go down the columns of a matrix, which is read best row by row.  */
static bool walks_columns(const view *v, int d)
{
  PP_EACH (piece, v->task->pieces)
    PP_EACH (access, piece.statement->accesses)
      if (is_beside(v, piece.statement) && !access->array->is_private &&
          pp_access_step(v->p->ctx, access, d) != 0 &&
          pp_access_step(v->p->ctx, access, pp_last_coordinate(v->serial)) == PP_FAR)
        return true;
  return false;
}

/* Whether the gathers along D all walk along rows, which the generator transposes, in a loop that
   is long enough for that.  */
static bool walks_rows(const view *v, int d)
{
  int inner = pp_last_coordinate(v->serial);
  PP_EACH (piece, v->task->pieces)
    PP_EACH (access, piece.statement->accesses)
      if (is_beside(v, piece.statement) && abs(pp_access_step(v->p->ctx, access, d)) > 1 &&
          abs(pp_access_step(v->p->ctx, access, inner)) > 1)
        return false;
  return v->hot->extents[inner] > 2L * NARROW_STRIP ||
         (v->hot->extents[inner] >= ROW_BLOCK && !v->task->is_blocked);
}

int pp_sweep_rows(const pp_planner *p, const pp_task *task)
{
  int bytes = lane_bytes(task),
      widest = p->options->variants[p->options->n_variants - 1].vector_bytes;
  if (!bytes || widest < 4 * bytes)
    return 0;
  bool divides = false;
  PP_EACH (piece, task->pieces)
    divides |= pp_expr_has_op(piece.statement->value, PP_DIV);
  int rows = widest / bytes * (divides ? 2 : 1);
  return rows < 8 ? 8 : rows < ROW_BLOCK ? rows : ROW_BLOCK;
}

/* Whether GCC's own vectoriser would leave the task scalar, where ours needs no gather, or
   has a square root to pay for it.  */
static bool needs_own_lanes(const view *v, int d)
{
  bool is_hard = false, has_root = false, gathers = false;
  PP_EACH (piece, v->task->pieces) {
    const pp_expr *value = pp_interior(piece.statement)->value;
    has_root |= pp_expr_has_op(value, PP_CALL); /* no other call runs in lanes */
    is_hard |= pp_expr_has_op(value, PP_FMAX) || pp_expr_has_op(value, PP_FMIN) ||
               pp_expr_has_op(value, PP_SELECT);
    PP_EACH (access, piece.statement->accesses) {
      int step = is_beside(v, piece.statement) ? pp_access_step(v->p->ctx, access, d) : 0;
      gathers |= step > 1 || step < -1;
    }
  }
  return (has_root || (is_hard && !gathers)) && lane_bytes(v->task);
}

static void note_order(const view *v, int d)
{
  v->p->gains[PP_GAIN_INTERCHANGED] |= d != __builtin_ctz(v->hot->free);
}

static void plan_outer(const view *v, int d)
{
  note_order(v, d);
  pp_plan(v->p, pp_wrap(v->p, v->task, pp_axis_for(v->p, v->hot, d, threads_for(v, d), 0),
                        v->positions[d]));
}

static void plan_grouped(const view *v, int d, pp_run run, int width)
{
  pp_axis *axis = pp_axis_for(v->p, v->hot, d, run, width);
  axis->threaded = threads_for(v, d) == PP_RUN_THREADS;
  v->p->gains[PP_GAIN_THREADS] |= axis->threaded && v->p->options->threads;
  pp_task body = pp_wrap(v->p, v->task, axis, v->positions[d]);
  pp_drop_idle_loops(v->p, &body);
  pp_keep(v->p, body);
}

/* The serial loops go outside, and D runs innermost in a strip for each thread.  */
static void plan_rows(const view *v, int d)
{
  pp_planner *p = v->p;
  pp_task task = *v->task;
  if (!task.is_threaded) {
    int bytes = pp_type_bytes(v->hot->statement->target->type);
    task = pp_wrap_tiles(p, &task, pp_axis_for(p, v->hot, d, PP_RUN_THREADS, MOST_STRIPS),
                         v->positions[d], STRIP_BYTES / bytes);
  }
  p->gains[PP_GAIN_INTERCHANGED] |= d != pp_last_coordinate(v->hot->free);
  pp_task rows = pp_wrap(p, &task, pp_axis_for(p, v->hot, d, PP_RUN_SERIAL, 0), v->positions[d]);
  pp_drop_idle_loops(p, &rows);
  pp_piece_list *pieces = &rows.pieces;
  pp_axis *axis = NULL;
  for (int i = 0; i < pieces->n; i++) {
    pp_piece *piece = &pieces->at[i];
    bool shares = i > 0 && piece->depth == piece[-1].depth;
    for (int k = task.depth; k < piece->depth - 1; k++) {
      piece->levels[k] = piece->levels[k + 1];
      shares = shares && piece->levels[k].axis == piece[-1].levels[k].axis;
    }
    if (!shares)
      axis = pp_axis_for(p, v->hot, d, needs_own_lanes(v, d) ? PP_RUN_LANES : PP_RUN_SERIAL, 0);
    piece->levels[piece->depth - 1] = (pp_level){axis, v->positions[d][i]};
  }
  /* Jammed rows load and store a sum once for several terms.  */
  const pp_piece *hot = &pieces->at[v->hot->index];
  pp_axis *around = hot->depth - 2 >= task.depth ? hot->levels[hot->depth - 2].axis : NULL;
  if (around && v->hot->statement->accumulator && cost_of_sweep(v) < COSTLY_STATEMENT) {
    around->run = PP_RUN_JAM;
    around->width = 4;
    if (pp_is_legal(p, &rows))
      p->gains[PP_GAIN_JAMMED] = true;
    else
      *around = (pp_axis){.name = around->name, .source = around->source, .stride = around->stride};
  }
  pp_keep(p, rows);
}

/* A coordinate other than D along which some access runs that D walks badly, or -1.  */
static int transposed_coordinate(const view *v, int d)
{
  PP_EACH (piece, v->task->pieces)
    PP_EACH (access, piece.statement->accesses)
      for (int k = 0; k < v->n && is_beside(v, piece.statement); k++)
        if (v->order[k] != d && pp_access_step(v->p->ctx, access, d) == PP_FAR &&
            pp_access_step(v->p->ctx, access, v->order[k]) == 1)
          return v->order[k];
  return -1;
}

/* Whether a cheap sweep reads one array in three or more rows, which jammed rows would share.  */
static bool shares_rows(const view *v)
{
  const pp_statement *statement = v->hot->statement;
  pp_var *row = statement->loops[v->order[0]]->coordinate;
  int n_shared = 0;
  PP_EACH (a, statement->accesses)
    PP_EACH (b, statement->accesses) {
      if (a->array != b->array || a == b || !a->is_exact || !b->is_exact)
        continue;
      isl_map *same =
          isl_map_apply_range(isl_map_copy(a->cells), isl_map_reverse(isl_map_copy(b->cells)));
      for (int d = 0; d < statement->depth; d++)
        same = (statement->loops[d]->coordinate == row ? isl_map_order_lt : isl_map_equate)(
            same, isl_dim_in, d, isl_dim_out, d);
      n_shared += !pp_is_empty(isl_map_wrap(same));
    }
  return n_shared >= 2 && lane_bytes(v->task) && cost_of_sweep(v) < 3 * COSTLY_STATEMENT;
}

/* Every loop is parallel.  */
static void plan_pointwise(const view *v)
{
  enum { TRANSPOSED_SIDE = 64 };
  pp_planner *p = v->p;
  int inner = v->order[v->n - 1], across = transposed_coordinate(v, inner);
  if (across >= 0 && v->hot->extents[inner] > TRANSPOSED_SIDE &&
      v->hot->extents[across] >= FEW_ITERATIONS && !v->task->is_blocked) {
    for (int k = 0; k < v->n; k++)
      if (v->order[k] != inner && v->order[k] != across) {
        plan_outer(v, v->order[k]);
        return;
      }
    pp_task tile = *v->task;
    for (int k = 0; k < 2; k++) {
      int d = k ? inner : across;
      tile = pp_wrap_tiles(p, &tile,
                           pp_axis_for(p, v->hot, d, k ? PP_RUN_SERIAL : threads_for(v, d), 0),
                           v->positions[d], TRANSPOSED_SIDE);
    }
    p->gains[PP_GAIN_TILED] = true;
    view squares = *v;
    squares.task = &tile;
    if (v->n == 2 && pp_sweep_rows(p, &tile))
      plan_grouped(&squares, across, PP_RUN_LANES, pp_sweep_rows(p, &tile));
    else
      pp_plan(p, tile);
  } else if (v->n == 1 && needs_own_lanes(v, inner)) {
    plan_grouped(v, inner, PP_RUN_LANES, 0);
  } else if (v->n == 2 && v->hot->extents[inner] <= NARROW_STRIP / 2 &&
             v->hot->extents[inner] >= FEW_ITERATIONS &&
             v->hot->extents[v->order[0]] == PP_UNBOUNDED && v->task->is_tiled &&
             lane_bytes(v->task)) {
    plan_grouped(v, inner, PP_RUN_LANES, 0);
  } else if (v->n == 2 && shares_rows(v) && !v->task->is_blocked &&
             v->task->edges.n == pp_without_totals(p, v->task, v->hot).edges.n) {
    plan_grouped(v, v->order[0], PP_RUN_JAM, STENCIL_ROWS);
  } else {
    plan_outer(v, v->order[0]);
  }
}

/* Whether only sums that may be reordered cross the coordinate D of the hottest piece.  */
static bool only_reduces(const view *v)
{
  PP_EACH (edge, v->task->edges)
    if (edge.source == v->hot->index && edge.sink == v->hot->index && pp_is_binding(v->p, &edge))
      return false;
  return v->hot->statement->accumulator != NULL;
}

/* The parallel coordinate that best hides the latency of the serial loops.  */
static int choose_inner(const view *v)
{
  int best = -1, least = 0;
  for (int k = 0; k < v->n; k++) {
    int d = v->order[k];
    if (!v->positions[d])
      continue;
    int cost = count_gathers(v, d) + (v->hot->extents[d] < FEW_ITERATIONS ? PP_FAR : 0);
    if (best < 0 || cost <= least) {
      best = d;
      least = cost;
    }
  }
  return best;
}

/* Whether an outer serial loop sweeps the same columns again and again.  */
static bool rereads(const view *v, int d)
{
  if (__builtin_popcount(v->serial) < 2)
    return false;
  PP_EACH (access, v->hot->statement->accesses) {
    pp_coordinates used = pp_access_coordinates(access);
    if (pp_has_coordinate(used, d) && (used & v->serial) == v->serial)
      return false;
  }
  return true;
}

/* A few rows go through one sweep after the other, each in the way that suits it.  */
static void plan_row_block(const view *v, int d)
{
  pp_axis *axis = pp_axis_for(v->p, v->hot, d, threads_for(v, d), 0);
  pp_task block = pp_wrap_tiles(v->p, v->task, axis, v->positions[d], ROW_BLOCK);
  block.parts_private = true;
  pp_plan(v->p, block);
}

static void plan_inner(const view *v, int d)
{
  pp_planner *p = v->p;
  int bytes = lane_bytes(v->task), cost = cost_of_sweep(v), n_sweeps = count_sweeps(v);
  int widest = p->options->variants[p->options->n_variants - 1].vector_bytes;
  bool is_costly = cost >= 2 * COSTLY_STATEMENT, gathers = count_gathers(v, d) > 0;
  bool is_tight = v->hot->extents[d] <= ROW_BLOCK;
  bool reuses_strip = n_sweeps > 1 || v->hot->extents[d] <= NARROW_STRIP || rereads(v, d);
  if (!gathers && walks_columns(v, d) && !(reuses_strip && bytes))
    plan_rows(v, d);
  else if (!gathers && bytes && widest)
    plan_grouped(v, d, PP_RUN_LANES, is_costly ? widest / bytes : 0);
  else if (only_reduces(v) && v->order[v->n - 1] == pp_last_coordinate(v->serial))
    plan_outer(v, d);
  else if (n_sweeps > 1 && !is_tight && !v->task->is_blocked)
    plan_row_block(v, d);
  else if (pp_sweep_rows(p, v->task) && (is_costly || walks_rows(v, d)))
    plan_grouped(v, d, PP_RUN_LANES, pp_sweep_rows(p, v->task));
  else if (!is_costly)
    plan_grouped(v, d, PP_RUN_JAM, cost < COSTLY_STATEMENT ? 8 : 4);
  else
    plan_outer(v, d);
}

/* The loops of a window are left where they are, for GCC to unroll and then vectorise the loop
   around them.  It narrows integers and interleaves loads, which our lanes do not.  */
static bool leaves_window(const view *v)
{
  const pp_shape *hot = v->hot;
  pp_coordinates outer = hot->free & ~hot->window;
  if (!hot->window || v->serial & outer)
    return false;
  int d = pp_last_coordinate(outer);
  bool suits_lanes = v->serial == hot->window && lane_bytes(v->task) && count_gathers(v, d) == 0 &&
                     !pp_has_coordinate(pp_tied_to(v->p->ctx, hot->statement, hot->window), d);
  PP_EACH (access, hot->statement->accesses)
    suits_lanes &= access->type.bits >= 32;
  return !suits_lanes;
}

static void plan_around_window(view v)
{
  pp_shape outer = *v.hot;
  outer.free &= ~outer.window;
  pp_stride_order(v.p, &outer, v.order);
  int d = v.order[0];
  if (outer.free != 1U << d) {
    plan_outer(&v, d);
    return;
  }
  pp_task body =
      pp_wrap(v.p, v.task, pp_axis_for(v.p, v.hot, d, threads_for(&v, d), 0), v.positions[d]);
  pp_drop_idle_loops(v.p, &body);
  pp_keep(v.p, body);
}

bool pp_try_parallel(pp_planner *p, pp_task *task, const pp_shape *hot)
{
  view v = {p, task, hot, .n = 0};
  v.n = pp_stride_order(p, hot, v.order);
  pp_task loose = pp_without_totals(p, task, hot);
  for (int k = 0; k < v.n; k++) {
    int d = v.order[k];
    v.positions[d] = pp_hyperplane(p, &loose, hot, d, 0, PP_PARALLEL);
    *(v.positions[d] ? &v.parallel : &v.serial) |= 1U << d;
  }
  if (!(v.parallel & ~hot->window))
    return false;
  if (leaves_window(&v)) {
    plan_around_window(v);
    return true;
  }
  if (!v.serial) {
    plan_pointwise(&v);
    return true;
  }
  int inner = choose_inner(&v);
  for (int k = 0; k < v.n; k++)
    if (v.positions[v.order[k]] && v.order[k] != inner) {
      plan_outer(&v, v.order[k]);
      return true;
    }
  plan_inner(&v, inner);
  return true;
}
