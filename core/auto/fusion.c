/* Decides which components of a task run together.

   Statements that the source has in one loop stay there unless that costs a parallel loop.  Sweeps
   that pass over one large array are fused in blocks of its rows, so that each block comes from
   memory once.  */
#include "auto/planner.h"

enum { BLOCK_ROWS = 32, MOST_STAGES = 12 };

static int outermost(const pp_shape *shape)
{
  return shape->free ? __builtin_ctz(shape->free) : -1;
}

/* The parallel coordinates of HOT in TASK.  */
static pp_coordinates parallel_in(pp_planner *p, pp_task *task, const pp_shape *hot)
{
  pp_coordinates parallel = 0;
  pp_task loose = pp_without_totals(p, task, hot);
  for (int d = 0; d < hot->statement->depth; d++)
    if (pp_has_coordinate(hot->free, d) && pp_hyperplane(p, &loose, hot, d, 0, PP_PARALLEL))
      parallel |= 1U << d;
  return parallel;
}

/* Whether the pieces of TASK are the body of one innermost loop.  */
static bool is_one_body(const pp_task *task)
{
  const pp_piece_list *pieces = &task->pieces;
  PP_EACH (piece, *pieces)
    if (piece.depth != pieces->at[0].depth)
      return false;
  return pp_shared_depth(pieces, 0, pieces->n - 1) == pieces->at[0].depth;
}

static bool has_split_statement(const pp_task *task)
{
  for (int i = 0; i < task->pieces.n; i++)
    for (int k = 0; k < i; k++)
      if (task->pieces.at[i].statement == task->pieces.at[k].statement)
        return true;
  return false;
}

typedef struct {
  pp_task task;
  pp_shape hot;
} stage;

static stage stage_of(pp_planner *p, const pp_task *task, const int *component, int first, int end)
{
  pp_task *part = PP_NEW(p->ctx, pp_task);
  *part = pp_components_task(p, task, component, first, end);
  return (stage){*part, pp_hottest(p, part)};
}

static bool writes_memory(const pp_task *task)
{
  PP_EACH (piece, task->pieces)
    if (!piece.statement->target->array->is_private)
      return true;
  return false;
}

/* The end of the components from FIRST on that are one body in the source, and lose nothing by it.
 */
static int end_of_body(pp_planner *p, const pp_task *task, const int *component, int first,
                       int n_components)
{
  stage own = {.hot.weight = -1};
  pp_coordinates parallel = 0;
  int end = first + 1;
  for (; end < n_components; end++) {
    pp_task both = pp_components_task(p, task, component, first, end + 1);
    if (!is_one_body(&both) || has_split_statement(&both))
      break;
    if (own.hot.weight < 0) {
      own = stage_of(p, task, component, first, first + 1);
      parallel = parallel_in(p, &own.task, &own.hot);
    }
    stage next = stage_of(p, task, component, end, end + 1);
    pp_shape hot = pp_hottest(p, &both);
    bool stops_wavefront = !parallel && __builtin_popcount(own.hot.free) > 1 &&
                           writes_memory(&own.task) && !writes_memory(&next.task);
    if (stops_wavefront || pp_fits_contraction(p, &own.hot) || pp_fits_contraction(p, &next.hot) ||
        parallel_in(p, &next.task, &next.hot) != parallel ||
        parallel_in(p, &both, &hot) != parallel)
      break;
  }
  return end;
}

/* The coordinate of HOT that selects the rows of an array which TASK also touches, or -1.  */
static int shared_rows(const pp_shape *hot, const pp_task *task)
{
  PP_EACH (access, hot->statement->accesses) {
    pp_coordinates used = pp_access_coordinates(access) & hot->free;
    if (!access->is_exact || access->array->is_private || used != hot->free ||
        __builtin_popcount(used) < 2)
      continue;
    pp_coordinates rows = 0;
    for (int dim = 0; dim < access->array->rank && !rows; dim++)
      rows = pp_subscript_coordinates(access, dim) & hot->free;
    PP_EACH (piece, task->pieces)
      PP_EACH (other, piece.statement->accesses)
        if (other->array == access->array && __builtin_popcount(rows) == 1)
          return __builtin_ctz(rows);
  }
  return -1;
}

static bool is_sweep(pp_planner *p, const stage *s)
{
  return __builtin_popcount(s->hot.free) >= 2 && !pp_fits_contraction(p, &s->hot);
}

static int index_in(const pp_task *task, const pp_piece *piece)
{
  int i = 0;
  while (task->pieces.at[i].statement != piece->statement ||
         task->pieces.at[i].instances != piece->instances)
    i++;
  return i;
}

/* Positions for all of BOTH, in which the sweep NEXT takes the rows that it shares with what came
   before it as those are ready; or NULL.  */
static isl_aff **fuse_rows(pp_planner *p, pp_task *both, const stage *before, const stage *next,
                           pp_shape *anchor, int *d)
{
  int theirs = shared_rows(&next->hot, &before->task);
  if (theirs < 0)
    return NULL;
  if (*d < 0) {
    *anchor = before->hot;
    *d = shared_rows(anchor, &next->task);
  }
  if (*d < 0)
    return NULL;
  anchor->index = index_in(both, anchor->piece);
  /* Where no dependence ties the two, only the array does.  */
  int *rows = PP_NEW_ARRAY(p->ctx, int, both->pieces.n);
  for (int i = 0; i < both->pieces.n; i++) {
    pp_shape shape = pp_shape_of(p, both, i);
    int own = __builtin_popcount(shape.free) > 1 ? shared_rows(&shape, both) : outermost(&shape);
    rows[i] = i == anchor->index ? *d : own;
  }
  both->natural = rows;
  isl_aff **positions = pp_hyperplane(p, both, anchor, *d, 0, PP_NEAR);
  both->natural = NULL;
  if (!positions || isl_aff_involves_dims(positions[index_in(both, next->hot.piece)], isl_dim_in,
                                          theirs, 1) != isl_bool_true)
    return NULL;
  return positions;
}

/* Each block of rows goes through all stages on one thread, and follows the block before it.  */
static void plan_stages(pp_planner *p, pp_task *fused, const pp_shape *anchor, int d,
                        isl_aff **positions)
{
  p->gains[PP_GAIN_FUSED] = true;
  bool is_parallel = pp_has_distances(fused, positions, 0, 0);
  pp_run run = fused->is_threaded ? PP_RUN_SERIAL : is_parallel ? PP_RUN_THREADS : PP_RUN_PIPELINE;
  int n = fused->pieces.n, *component = PP_NEW_ARRAY(p->ctx, int, n);
  int n_stages = pp_components(p, fused, true, component);
  pp_task block = pp_wrap_tiles(p, fused, pp_axis_for(p, anchor, d, run, 0), positions, BLOCK_ROWS);
  if (run != PP_RUN_PIPELINE) {
    pp_plan(p, block);
    return;
  }
  isl_aff **stages = PP_NEW_ARRAY(p->ctx, isl_aff *, n);
  for (int first = 0, end; first < n_stages; first = end) {
    end = end_of_body(p, fused, component, first, n_stages);
    for (int i = 0; i < n; i++)
      if (component[i] >= first && component[i] < end)
        stages[i] =
            PP_OWN(p->ctx, isl_aff_add_constant_si(isl_aff_zero_on_domain_space(isl_set_get_space(
                                                       fused->pieces.at[i].instances)),
                                                   first));
  }
  pp_plan(p, pp_wrap(p, &block, pp_axis_new(p->ctx, "stage"), stages));
}

int pp_plan_fused(pp_planner *p, const pp_task *task, const int *component, int first,
                  int n_components)
{
  int end = end_of_body(p, task, component, first, n_components), d = -1;
  stage current = stage_of(p, task, component, first, end);
  pp_shape anchor;
  isl_aff **positions = NULL;
  bool may_fuse =
      p->effort == PP_EFFORT_FULL && !task->is_tiled && !task->n_splits && is_sweep(p, &current);
  for (int next = end, after; may_fuse && next < n_components && next < first + MOST_STAGES;
       next = after) {
    after = end_of_body(p, task, component, next, n_components);
    stage joining = stage_of(p, task, component, next, after);
    if (__builtin_popcount(joining.hot.free) < 2)
      continue;
    pp_task both = pp_components_task(p, task, component, first, after);
    isl_aff **fused =
        is_sweep(p, &joining) ? fuse_rows(p, &both, &current, &joining, &anchor, &d) : NULL;
    if (!fused)
      break;
    current.task = both;
    positions = fused;
    end = after;
  }
  if (!positions) {
    pp_plan_cluster(p, current.task);
    return end;
  }
  anchor.index = index_in(&current.task, anchor.piece);
  plan_stages(p, &current.task, &anchor, d, positions);
  return end;
}
