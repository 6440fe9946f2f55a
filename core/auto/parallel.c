/* Plans a task that has parallel loops.  The outer ones go to threads.  The last one hides the
   latency of the loops that are not parallel: it runs innermost, in lanes, or jammed.  */
#include "auto/view.h"

enum {
  FEW_ITERATIONS = 8,
  STRIP_BYTES = 1024, /* the unit in which threads share out a row */
  MOST_STRIPS = 32,
  STENCIL_ROWS = 2
};

static pp_run threads_for(const pp_view *v, int d)
{
  return v->task->is_threaded || v->hot->extents[d] < FEW_ITERATIONS ? PP_RUN_SERIAL
                                                                     : PP_RUN_THREADS;
}

static void note_order(const pp_view *v, int d)
{
  v->p->gains[PP_GAIN_INTERCHANGED] |= d != __builtin_ctz(v->hot->free);
}

static void plan_outer(const pp_view *v, int d)
{
  note_order(v, d);
  pp_plan(v->p, pp_wrap(v->p, v->task, pp_axis_for(v->p, v->hot, d, threads_for(v, d), 0),
                        v->positions[d]));
}

static void plan_grouped(const pp_view *v, int d, pp_run run, int width)
{
  pp_axis *axis = pp_axis_for(v->p, v->hot, d, run, width);
  axis->threaded = threads_for(v, d) == PP_RUN_THREADS;
  v->p->gains[PP_GAIN_THREADS] |= axis->threaded && v->p->options->threads;
  pp_task body = pp_wrap(v->p, v->task, axis, v->positions[d]);
  pp_drop_idle_loops(v->p, &body);
  /* Where a piece is skewed against the others, none of their loops goes, and each group would
     search them all for its members.  */
  bool has_spare_loops = false;
  for (int i = 0; i < body.pieces.n; i++)
    has_spare_loops |= __builtin_popcount(pp_coordinates_in(v->positions[d][i])) > 1 &&
                       body.pieces.at[v->hot->index].depth - body.depth >= v->n;
  pp_keep(v->p, run == PP_RUN_JAM && has_spare_loops ? *v->task : body);
}

/* The serial loops go outside, and D runs innermost in a strip for each thread.  */
static void plan_rows(const pp_view *v, int d)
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
      axis = pp_axis_for(p, v->hot, d, pp_needs_own_lanes(v, d) ? PP_RUN_LANES : PP_RUN_SERIAL, 0);
    piece->levels[piece->depth - 1] = (pp_level){axis, v->positions[d][i]};
  }
  /* Jammed rows load and store a sum once for several terms.  */
  const pp_piece *hot = &pieces->at[v->hot->index];
  pp_axis *around = hot->depth - 2 >= task.depth ? hot->levels[hot->depth - 2].axis : NULL;
  if (around && v->hot->statement->accumulator && pp_cost_of_sweep(v) < PP_COSTLY_STATEMENT) {
    around->run = PP_RUN_JAM;
    around->width = 4;
    if (pp_is_legal(p, &rows))
      p->gains[PP_GAIN_JAMMED] = true;
    else
      *around = (pp_axis){.name = around->name, .source = around->source, .stride = around->stride};
  }
  pp_keep(p, rows);
}

/* Every loop is parallel.  */
static void plan_pointwise(const pp_view *v)
{
  enum { TRANSPOSED_SIDE = 64 };
  pp_planner *p = v->p;
  int inner = v->order[v->n - 1], across = pp_transposed_coordinate(v, inner);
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
    pp_view squares = *v;
    squares.task = &tile;
    if (v->n == 2 && pp_sweep_rows(p, &tile))
      plan_grouped(&squares, across, PP_RUN_LANES, pp_sweep_rows(p, &tile));
    else
      pp_plan(p, tile);
  } else if (v->n == 1 && pp_needs_own_lanes(v, inner)) {
    plan_grouped(v, inner, PP_RUN_LANES, 0);
  } else if (v->n == 2 && v->hot->extents[inner] <= PP_NARROW_STRIP / 2 &&
             v->hot->extents[inner] >= FEW_ITERATIONS &&
             v->hot->extents[v->order[0]] == PP_UNBOUNDED && v->task->is_tiled &&
             pp_task_lane_bytes(v->task)) {
    plan_grouped(v, inner, PP_RUN_LANES, 0);
  } else if (v->n == 2 && pp_shares_rows(v) && !v->task->is_blocked &&
             v->task->edges.n == pp_without_totals(p, v->task, v->hot).edges.n) {
    plan_grouped(v, v->order[0], PP_RUN_JAM, STENCIL_ROWS);
  } else {
    plan_outer(v, v->order[0]);
  }
}

/* The parallel coordinate that best hides the latency of the serial loops.  */
static int choose_inner(const pp_view *v)
{
  int best = -1, least = 0;
  for (int k = 0; k < v->n; k++) {
    int d = v->order[k];
    if (!v->positions[d])
      continue;
    int cost = pp_count_gathers(v, d) + (v->hot->extents[d] < FEW_ITERATIONS ? PP_FAR : 0);
    if (best < 0 || cost <= least) {
      best = d;
      least = cost;
    }
  }
  return best;
}

/* A few rows go through one sweep after the other, each in the way that suits it.  */
static void plan_row_block(const pp_view *v, int d)
{
  pp_axis *axis = pp_axis_for(v->p, v->hot, d, threads_for(v, d), 0);
  pp_task block = pp_wrap_tiles(v->p, v->task, axis, v->positions[d], PP_ROW_BLOCK);
  block.parts_private = true;
  pp_plan(v->p, block);
}

static void plan_inner(const pp_view *v, int d)
{
  pp_planner *p = v->p;
  int bytes = pp_task_lane_bytes(v->task), cost = pp_cost_of_sweep(v),
      n_sweeps = pp_count_sweeps(v);
  int widest = p->options->variants[p->options->n_variants - 1].vector_bytes;
  bool is_costly = cost >= 2 * PP_COSTLY_STATEMENT, gathers = pp_count_gathers(v, d) > 0;
  bool is_tight = v->hot->extents[d] <= PP_ROW_BLOCK;
  bool reuses_strip = n_sweeps > 1 || v->hot->extents[d] <= PP_NARROW_STRIP || pp_rereads(v, d);
  if (!gathers && pp_walks_columns(v, d) && !(reuses_strip && bytes))
    plan_rows(v, d);
  else if (!gathers && bytes && widest)
    plan_grouped(v, d, PP_RUN_LANES, is_costly ? widest / bytes : 0);
  else if (pp_only_reduces(v) && v->order[v->n - 1] == pp_last_coordinate(v->serial))
    plan_outer(v, d);
  else if (n_sweeps > 1 && !is_tight && !v->task->is_blocked)
    plan_row_block(v, d);
  else if (pp_sweep_rows(p, v->task) && (is_costly || pp_walks_rows(v, d)))
    plan_grouped(v, d, PP_RUN_LANES, pp_sweep_rows(p, v->task));
  else if (!is_costly)
    plan_grouped(v, d, PP_RUN_JAM, cost < PP_COSTLY_STATEMENT ? 8 : 4);
  else
    plan_outer(v, d);
}

/* The loops of a window are left where they are, for GCC to unroll and then vectorise the loop
   around them.  It narrows integers and interleaves loads, which our lanes do not.  */
static bool leaves_window(const pp_view *v)
{
  const pp_shape *hot = v->hot;
  pp_coordinates outer = hot->free & ~hot->window;
  if (!hot->window || v->serial & outer)
    return false;
  int d = pp_last_coordinate(outer);
  bool suits_lanes = v->serial == hot->window && pp_task_lane_bytes(v->task) &&
                     pp_count_gathers(v, d) == 0 &&
                     !pp_has_coordinate(pp_tied_to(v->p->ctx, hot->statement, hot->window), d);
  PP_EACH (access, hot->statement->accesses)
    suits_lanes &= access->type.bits >= 32;
  return !suits_lanes;
}

static void plan_around_window(pp_view v)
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
  pp_view v = {p, task, hot, .n = 0};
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
