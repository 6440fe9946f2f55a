/* Permutable bands of skewed loops: tiles in time for repeated sweeps, and wavefronts for sweeps in
   which every loop carries a dependence.  */
#include "auto/planner.h"

typedef struct {
  int n, coordinates[PP_MAX_DEPTH];
  isl_aff **positions[PP_MAX_DEPTH];
  pp_coordinates phases; /* of one time step, such as colours: they skew later loops too */
} band;

/* Adds the coordinate D, skewed by those before it.  */
static bool extend(pp_planner *p, pp_task *task, const pp_shape *hot, band *b, int d,
                   pp_crossing crossing)
{
  pp_coordinates earlier = b->n ? b->phases : 0;
  for (int i = 0; i < b->n; i++)
    earlier |= 1U << b->coordinates[i];
  isl_aff **positions = pp_hyperplane(p, task, hot, d, crossing == PP_NEAR ? earlier : 0, crossing);
  if (!positions)
    return false;
  b->coordinates[b->n] = d;
  b->positions[b->n++] = positions;
  return true;
}

/* The body of the tiles of B, whose loops come in that ORDER.  Rows of tiles follow each other on
   threads.  */
static pp_task tile_band(pp_planner *p, pp_task task, const pp_shape *hot, const band *b,
                         const int *order, const long *sizes)
{
  bool is_pipeline = !task.is_threaded;
  for (int k = 0; k < b->n; k++) {
    int i = order[k];
    pp_run run = k == 0 && is_pipeline ? PP_RUN_PIPELINE : PP_RUN_SERIAL;
    task = pp_wrap_tiles(p, &task, pp_axis_for(p, hot, b->coordinates[i], run, 0), b->positions[i],
                         sizes[i]);
  }
  return task;
}

/* The bytes that TASK touches at each point of a sweep.  */
static long point_bytes(pp_planner *p, const pp_task *task)
{
  long bytes = 0;
  bool *seen = PP_NEW_ARRAY(p->ctx, bool, p->schedule->region->arrays.n);
  PP_EACH (piece, task->pieces)
    PP_EACH (access, piece.statement->accesses)
      if (!seen[access->array->index] && !access->array->is_private) {
        seen[access->array->index] = true;
        bytes += pp_type_bytes(access->type);
      }
  return bytes;
}

static long power_of_two_below(long value, long least)
{
  while (2 * least <= value)
    least *= 2;
  return least;
}

/* Sizes for which one time step of a tile fits the cache.  Rows stay long.  */
static void choose_sizes(pp_planner *p, const pp_task *task, const band *b, int n_space,
                         long *sizes)
{
  enum { LONG_ROW = 1024, TYPICAL_ROW = 160, STRIP = 32, PLANES = 16 };
  enum { USUAL_POINT = 16 };
  long bytes = point_bytes(p, task), narrowness = 1;
  while (2 * narrowness * bytes <= USUAL_POINT && narrowness < USUAL_POINT)
    narrowness *= 2;
  bytes = bytes > USUAL_POINT ? bytes : USUAL_POINT;
  long rows = p->options->l2_bytes / bytes / (n_space == 2 ? LONG_ROW : TYPICAL_ROW);
  sizes[0] = n_space == 2 ? 8 : n_space == 1 ? 16 : 64;
  for (int i = 1; i < b->n; i++)
    if (b->n <= n_space) /* the loops that are not tiled fill the cache */
      sizes[i] = STRIP;
    else if (n_space == 1)
      sizes[i] = power_of_two_below(p->options->l1_bytes / 2 / bytes, 512);
    else if (i == n_space)
      sizes[i] = LONG_ROW * narrowness;
    else if (n_space == 2)
      sizes[i] = power_of_two_below(rows / 2, 16);
    else
      sizes[i] = i == 1 ? PLANES : power_of_two_below(2 * rows / 3 / PLANES, 8);
}

/* A piece as deep as HOT that writes a cell of the program's own in every iteration of a sweep.  */
static pp_shape sweeper(pp_planner *p, const pp_task *task, const pp_shape *hot)
{
  const pp_access *best = hot->statement->target;
  int index = hot->index;
  PP_EACH (piece, task->pieces) {
    const pp_access *target = piece.statement->target;
    if (piece.statement->depth >= hot->statement->depth - __builtin_popcount(hot->window) &&
        !target->array->is_private &&
        (best->array->is_private || !pp_is_time(best, __builtin_ctz(hot->free)))) {
      best = target;
      index = piece_index;
    }
  }
  return index == hot->index ? *hot : pp_shape_of(p, task, index);
}

static bool has_sum(const pp_task *task)
{
  PP_EACH (piece, task->pieces) {
    const pp_statement *statement = piece.statement;
    if (statement->accumulator &&
        !pp_has_coordinate(pp_access_coordinates(statement->target), statement->depth - 1))
      return true;
  }
  return false;
}

bool pp_try_time_tiles(pp_planner *p, pp_task *task, const pp_shape *hottest)
{
  enum { MOST_PHASES = 4 };
  if (task->is_tiled || p->effort != PP_EFFORT_FULL)
    return false;
  pp_shape hot = sweeper(p, task, hottest);
  if (!hot.free)
    return false;
  int time = __builtin_ctz(hot.free), order[PP_MAX_DEPTH];
  pp_coordinates written = pp_access_coordinates(hot.statement->target);
  band b = {0};
  if (time + 1 < hot.statement->depth && hot.extents[time + 1] <= MOST_PHASES &&
      isl_set_involves_locals(hot.piece->instances) == isl_bool_true)
    b.phases = 1U << (time + 1) & ~written;
  pp_shape space = hot;
  space.free &= ~(1U << time | b.phases | hot.window);
  int n_space = pp_stride_order(p, &space, order);
  if (n_space == 0 || !pp_is_time(hot.statement->target, time) || (space.free & ~written))
    return false;
  /* A sum along the loop is not a sweep: nothing is read again.  */
  PP_EACH (access, hot.statement->accesses) {
    pp_coordinates used = pp_access_coordinates(access);
    if (!access->array->is_written && pp_has_coordinate(used, time) && used & space.free)
      return false;
  }
  if (!extend(p, task, &hot, &b, time, PP_FORWARD))
    return false;
  for (int i = 0; i < n_space; i++)
    extend(p, task, &hot, &b, order[i], PP_NEAR);
  /* A strip of columns can take many steps even if it needs a distant pivot.  That pays where sums
     down the columns keep it narrow anyway.  */
  if (b.n == 1 && n_space == 2 && has_sum(task))
    extend(p, task, &hot, &b, order[1], PP_FORWARD);
  if (b.n < 2)
    return false;
  long sizes[PP_MAX_DEPTH];
  choose_sizes(p, task, &b, n_space, sizes);
  if (n_space > 2 && b.n > n_space)
    b.n = n_space;
  p->gains[PP_GAIN_TIME_TILED] = true;
  /* A strip of space goes through all time, and the next follows it on another thread.  So even a
     few time steps keep the threads busy.  */
  int time_place = n_space > 2 ? b.n - 1 : 1;
  for (int k = 0; k < b.n; k++)
    order[k] = k == time_place ? 0 : k + (k < time_place);
  pp_task tile = tile_band(p, *task, &hot, &b, order, sizes);
  pp_plan(p, pp_wrap(p, &tile, pp_axis_for(p, &hot, time, PP_RUN_SERIAL, 0), b.positions[0]));
  return true;
}

/* Rows are jammed, each some columns behind the one before it.  That pushes their dependences into
   different iterations, so that the chains along the rows overlap.  */
bool pp_try_wavefront(pp_planner *p, pp_task *task, const pp_shape *hot)
{
  enum { TILE_ROWS = 32, TILE_COLUMNS = 1024 };
  int order[PP_MAX_DEPTH], n = pp_stride_order(p, hot, order);
  bool is_sweep = !(hot->free & ~pp_access_coordinates(hot->statement->target));
  if (n < 2 || !is_sweep || task->is_blocked || (n > 2 && task->is_threaded) ||
      p->effort == PP_EFFORT_SOURCE_LOOPS)
    return false;
  band b = {0};
  if (!extend(p, task, hot, &b, order[0], PP_FORWARD))
    return false;
  pp_task row = pp_wrap(p, task, pp_axis_new(p->ctx, "row"), b.positions[0]);
  if (pp_hyperplane(p, &row, hot, order[n - 1], 0, PP_PARALLEL) ||
      !extend(p, task, hot, &b, order[1], PP_NEAR))
    return false;
  pp_task tile = *task;
  if (!task->is_threaded && p->options->threads)
    tile = tile_band(p, tile, hot, &b, (int[]){0, 1},
                     n > 2 ? (long[]){4, 16} : (long[]){TILE_ROWS, TILE_COLUMNS});
  p->gains[PP_GAIN_WAVEFRONT] |= n == 2 || tile.is_threaded;
  if (n > 2) {
    pp_plan(p, pp_wrap(p, &tile, pp_axis_for(p, hot, order[0], PP_RUN_SERIAL, 0), b.positions[0]));
    return true;
  }
  isl_aff **diagonals = PP_NEW_ARRAY(p->ctx, isl_aff *, task->pieces.n);
  for (int i = 0; i < task->pieces.n; i++)
    diagonals[i] = PP_OWN(
        p->ctx, isl_aff_add(isl_aff_copy(b.positions[0][i]), isl_aff_copy(b.positions[1][i])));
  int width = pp_sweep_rows(p, task) ? 16 : 4;
  pp_task jammed =
      pp_wrap(p, &tile, pp_axis_for(p, hot, order[0], PP_RUN_JAM, width), b.positions[0]);
  jammed = pp_wrap(p, &jammed, pp_axis_for(p, hot, order[1], PP_RUN_SERIAL, 0), diagonals);
  pp_drop_idle_loops(p, &jammed);
  /* A loop that is left within the diagonal would only search for the one instance of each row.  */
  bool is_tight = jammed.pieces.at[hot->index].depth == jammed.depth;
  pp_keep(p, is_tight && pp_is_legal(p, &jammed) ? jammed : tile);
  return true;
}
