/* The automatic scheduler: distributes a task, and tries the strategies on each part in turn.  */
#include "auto/planner.h"

/* A nest whose size is known, and below about so many instructions, is left alone.  */
static const double LEAST_WEIGHT = 4000;

void pp_keep(pp_planner *p, pp_task task)
{
  PP_EACH (piece, task.pieces)
    PP_PUSH(p->ctx, p->result, piece);
}

/* An innermost loop that only a sum crosses, which may be reordered, runs in lanes and on threads.
 */
static void mark_reduction(pp_planner *p, pp_task *task, const pp_shape *hot)
{
  PP_EACH (edge, task->edges)
    if (pp_is_binding(p, &edge) && pp_edge_crosses(&task->pieces, &edge, task->depth))
      return;
  pp_axis *axis = task->pieces.at[0].levels[task->depth].axis;
  bool is_innermost = true;
  PP_EACH (piece, task->pieces)
    is_innermost &= piece.depth == task->depth + 1 && pp_lane_bytes(piece.statement);
  const pp_access *target = hot->statement->target;
  bool is_outermost = !task->is_threaded && !task->is_tiled &&
                      !(pp_access_coordinates(target) & hot->free) && target->is_exact;
  /* GCC vectorises integer sums by itself.  */
  if (is_innermost && target->type.kind == PP_FLOAT) {
    axis->run = PP_RUN_LANES;
    axis->threaded = is_outermost;
    p->gains[PP_GAIN_LANES] = true;
  } else if (is_outermost) {
    axis->run = PP_RUN_THREADS;
  }
  p->gains[PP_GAIN_THREADS] |= is_outermost && p->options->threads;
}

/* Keeps the next loops as they are, and plans their bodies.  */
static void plan_source_loops(pp_planner *p, const pp_task *task, const pp_shape *hot)
{
  const pp_piece_list *pieces = &task->pieces;
  for (int first = 0, end; first < pieces->n; first = end) {
    if (pieces->at[first].depth == task->depth) {
      PP_PUSH(p->ctx, p->result, pieces->at[first]);
      end = first + 1;
      continue;
    }
    end = pp_loop_span(pieces, first, task->depth).end;
    bool *chosen = PP_NEW_ARRAY(p->ctx, bool, pieces->n);
    for (int i = first; i < end; i++)
      chosen[i] = true;
    pp_task loop = pp_subtask(p, task, chosen);
    const pp_axis *axis = loop.pieces.at[0].levels[task->depth].axis;
    if (end - first < pieces->n && !axis->is_pinned) {
      pp_plan(p, loop);
      continue;
    }
    if (hot && !axis->is_pinned)
      mark_reduction(p, &loop, hot);
    if (axis->run == PP_RUN_SERIAL || axis->run == PP_RUN_THREADS)
      pp_plan(p, pp_descend(p, &loop));
    else
      pp_keep(p, loop);
  }
}

void pp_plan_cluster(pp_planner *p, pp_task task)
{
  pp_shape hot = pp_hottest(p, &task);
  if (pp_failed(p->ctx) || !hot.free) {
    pp_keep(p, task);
    return;
  }
  if (!pp_try_pivots(p, &task, &hot) && !pp_try_contraction(p, &task, &hot) &&
      !pp_try_time_tiles(p, &task, &hot) && !pp_try_split(p, &task, &hot) &&
      !pp_try_parallel(p, &task, &hot) && !pp_try_solve(p, &task, &hot) &&
      !pp_try_wavefront(p, &task, &hot))
    plan_source_loops(p, &task, &hot);
}

void pp_plan(pp_planner *p, pp_task task)
{
  bool has_pinned = false, has_loops = false;
  PP_EACH (piece, task.pieces)
    for (int d = task.depth; d < piece.depth; d++) {
      has_pinned |= piece.levels[d].axis->is_pinned;
      has_loops = true;
    }
  if (pp_failed(p->ctx) || !has_loops) {
    pp_keep(p, task);
    return;
  }
  if (has_pinned) {
    plan_source_loops(p, &task, NULL);
    return;
  }
  int *component = PP_NEW_ARRAY(p->ctx, int, task.pieces.n);
  int n_components = pp_components(p, &task, !task.parts_private, component);
  for (int first = 0; first < n_components;)
    first = pp_plan_fused(p, &task, component, first, n_components);
}

static bool is_tiny(pp_planner *p, const pp_task *task)
{
  double weight = 0;
  for (int i = 0; i < task->pieces.n; i++) {
    const pp_piece *piece = &task->pieces.at[i];
    pp_shape shape = pp_shape_of(p, task, i);
    double own = pp_statement_cost(piece->statement);
    for (int d = 0; d < piece->statement->depth; d++)
      own *= (double)shape.extents[d];
    weight += own;
    if (weight >= LEAST_WEIGHT)
      return false;
  }
  return true;
}

static int loop_depth(const pp_code *code)
{
  int depth = 0;
  if (!code)
    return 0;
  PP_EACH (item, code->items) {
    int own = loop_depth(item);
    depth = own > depth ? own : depth;
  }
  int inner = loop_depth(code->body) + (code->kind == PP_CODE_FOR);
  return inner > depth ? inner : depth;
}

/* Whether a guard inspects every instance, serially, which takes longer than a plan saves.  */
static bool inspects_everything(const pp_region *region)
{
  int deepest = 0;
  PP_EACH (statement, region->statements)
    deepest = statement->depth > deepest ? statement->depth : deepest;
  PP_EACH (guard, region->guards)
    if (guard.prelude && loop_depth(guard.prelude) >= deepest)
      return true;
  return false;
}

static const char *remark_of(const pp_planner *p)
{
  static const char *const words[PP_N_GAINS] = {
      "split",     "fused",         "interchanged",
      "tiled",     "tiled in time", "packed contraction in register tiles",
      "wavefront", "jammed",        "vector lanes",
      "threads"};
  const char *remark = NULL;
  for (int gain = 0; gain < PP_N_GAINS; gain++)
    if (p->gains[gain])
      remark = remark ? pp_format(p->ctx, "%s, %s", remark, words[gain])
                      : pp_format(p->ctx, "auto: %s", words[gain]);
  return remark || !p->options->ignore_profit ? remark : "auto: loops in the order of the source";
}

/* Whether STATEMENT keeps the largest of some magnitudes, and passes over NaN.  */
static bool keeps_largest_magnitude(const pp_statement *statement)
{
  const pp_expr *value = statement->value;
  if (statement->reduction == PP_FMAX)
    return value->args[0]->op == PP_ABS || value->args[1]->op == PP_ABS;
  return statement->reduction == PP_MAX && value->op == PP_SELECT && value->args[1]->op == PP_ABS &&
         (value->args[0]->op == PP_GT || value->args[0]->op == PP_LT);
}

/* Such a maximum has the same bits in any order, as it has no zeros of both signs to choose from.
 */
static void relax_norms(pp_schedule *schedule)
{
  PP_EACH (array, schedule->region->arrays) {
    bool is_exact = true;
    PP_EACH (statement, schedule->region->statements)
      if (statement->target->array == array && statement->accumulator)
        is_exact &= keeps_largest_magnitude(statement);
    schedule->reorderable[array->index] |= is_exact;
  }
}

const char *pp_auto(pp_context *ctx, const pp_options *options, pp_schedule *schedule,
                    const pp_dependence_list *dependences, pp_span span, pp_effort effort)
{
  pp_planner p = {ctx, options, schedule, dependences, .effort = effort};
  pp_task task = {.depth = span.depth};
  pp_piece_list pieces = {0};
  for (int i = span.first; i < span.end; i++)
    PP_PUSH(ctx, pieces, schedule->pieces.at[i]);
  if (pieces.n == 0)
    return NULL;
  for (int d = 0; d < span.depth; d++) {
    const pp_axis *axis = pieces.at[0].levels[d].axis;
    task.is_threaded |=
        axis->run == PP_RUN_THREADS || axis->run == PP_RUN_PIPELINE || axis->threaded;
  }
  task.pieces = pieces;
  relax_norms(schedule);
  if (!options->ignore_profit && (is_tiny(&p, &task) || inspects_everything(schedule->region)))
    return NULL;
  for (int i = 0; i < span.first; i++)
    PP_PUSH(ctx, p.result, schedule->pieces.at[i]);
  pp_plan(&p, pp_task_of(&p, &task, pieces));
  for (int i = span.end; i < schedule->pieces.n; i++)
    PP_PUSH(ctx, p.result, schedule->pieces.at[i]);
  const char *remark = pp_failed(ctx) ? NULL : remark_of(&p);
  if (remark)
    schedule->pieces = p.result;
  return remark;
}
