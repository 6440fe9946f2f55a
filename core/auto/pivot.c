/* Blocks the steps of a nest that has snapshots of its pivot rows (model/snapshot.c).  The pivot
   rows of a block go through its steps first.  Then each other row goes through them all at once,
   while it is in the cache, and on any thread.  */
#include "auto/planner.h"

enum { BLOCK_STEPS = 32 };
/* Rows outside the block's, and among them those up to the step's own and those after it.  */
enum { UP_TO_PIVOT, AFTER_PIVOT, ABOVE, BELOW, N_SIDES };

static const pp_array *snapshot_read_by(const pp_statement *statement)
{
  PP_EACH (access, statement->accesses)
    if (access->array->is_snapshot && !access->is_write)
      return access->array;
  return NULL;
}

static isl_aff *block_of(isl_set *instances, int d, long offset)
{
  isl_aff *position = isl_aff_add_constant_si(pp_coordinate(instances, d), (int)-offset);
  return isl_aff_floor(isl_aff_scale_down_ui(position, BLOCK_STEPS));
}

/* The instances of PIECE in the rows on that SIDE of the block's pivot rows.  */
static isl_set *rows_on(const pp_piece *piece, const pp_array *snapshot, int side)
{
  int step = snapshot->n_expanded - 1;
  isl_set *all = isl_set_copy(piece->instances);
  isl_aff *past =
      isl_aff_sub(block_of(all, step + 1, snapshot->pivot_offset), block_of(all, step, 0));
  if (side >= ABOVE)
    return pp_at_least(all, side == ABOVE ? isl_aff_neg(past) : past, 1);
  isl_aff *after = isl_aff_sub(pp_coordinate(all, step + 1), pp_coordinate(all, step));
  all = pp_pairs_within(all, past, 0);
  return side == AFTER_PIVOT ? pp_at_least(all, after, snapshot->pivot_offset + 1)
                             : pp_at_least(all, isl_aff_neg(after), -snapshot->pivot_offset);
}

static isl_aff **coordinates_of(pp_planner *p, const pp_task *task, int d)
{
  isl_aff **positions = PP_NEW_ARRAY(p->ctx, isl_aff *, task->pieces.n);
  PP_EACH (piece, task->pieces)
    positions[piece_index] = PP_OWN(p->ctx, pp_coordinate(piece.instances, d));
  return positions;
}

bool pp_try_pivots(pp_planner *p, pp_task *task, const pp_shape *hot)
{
  const pp_array *snapshot = snapshot_read_by(hot->statement);
  if (!snapshot || task->is_tiled || p->effort != PP_EFFORT_FULL)
    return false;
  int step = snapshot->n_expanded - 1, row = step + 1;
  const pp_loop *const *loops = hot->statement->loops;
  PP_EACH (piece, task->pieces)
    if (piece.statement->depth <= step || piece.statement->loops[step] != loops[step])
      return false;
  if (__builtin_ctz(hot->free) != step)
    return false;
  pp_task block = pp_wrap_tiles(p, task, pp_axis_for(p, hot, step, PP_RUN_SERIAL, 0),
                                coordinates_of(p, task, step), BLOCK_STEPS);
  pp_piece_list pieces = {0};
  int *sides = PP_NEW_ARRAY(p->ctx, int, N_SIDES *block.pieces.n);
  PP_EACH (piece, block.pieces) {
    bool is_in_rows = piece.statement->depth > row && piece.statement->loops[row] == loops[row] &&
                      !piece.statement->target->array->is_snapshot;
    for (int side = 0; side < (is_in_rows ? N_SIDES : 1); side++) {
      pp_piece part = piece;
      if (is_in_rows)
        part.instances = PP_OWN(p->ctx, pp_coalesce(rows_on(&piece, snapshot, side)));
      sides[pieces.n] = side;
      if (isl_set_is_empty(part.instances) == isl_bool_false)
        PP_PUSH(p->ctx, pieces, part);
    }
  }
  block = pp_task_of(p, &block, pieces);
  PP_EACH (edge, block.edges)
    if (sides[edge.source] >= ABOVE && sides[edge.source] != sides[edge.sink])
      return false;
  pp_task parts[] = {pp_components_task(p, &block, sides, 0, ABOVE),
                     pp_components_task(p, &block, sides, ABOVE, ABOVE + 1),
                     pp_components_task(p, &block, sides, BELOW, BELOW + 1)};
  for (int i = 1; i < 3; i++)
    if (!pp_has_distances(&parts[i], coordinates_of(p, &parts[i], row), 0, 0))
      return false;
  p->gains[PP_GAIN_TIME_TILED] = true;
  parts[0].is_threaded = parts[0].parts_private = true; /* too few rows to share out */
  pp_plan(p, pp_wrap(p, &parts[0], pp_axis_for(p, hot, step, PP_RUN_SERIAL, 0),
                     coordinates_of(p, &parts[0], step)));
  for (int i = 1; i < 3; i++) {
    if (parts[i].pieces.n == 0)
      continue;
    pp_axis *axis = pp_axis_for(p, hot, row, task->is_threaded ? PP_RUN_SERIAL : PP_RUN_THREADS, 0);
    pp_task one = pp_wrap(p, &parts[i], axis, coordinates_of(p, &parts[i], row));
    pp_plan(p, pp_wrap(p, &one, pp_axis_for(p, hot, step, PP_RUN_SERIAL, 0),
                       coordinates_of(p, &one, step)));
  }
  return true;
}
