/* The schedule: the order in which a region's instances run, and how.  */
#include "schedule/schedule.h"

pp_axis *pp_axis_new(pp_context *ctx, const char *name)
{
  pp_axis *axis = PP_NEW(ctx, pp_axis);
  axis->name = name;
  axis->stride = 1;
  return axis;
}

isl_aff *pp_source_position(const pp_statement *statement, int depth)
{
  const pp_loop *loop = statement->loops[depth];
  isl_multi_aff *outer = isl_multi_aff_project_out_map(
      isl_set_get_space(statement->domain), isl_dim_set, depth + 1, statement->depth - depth - 1);
  outer = isl_multi_aff_reset_tuple_id(outer, isl_dim_out);
  isl_aff *counter = isl_aff_pullback_multi_aff(isl_aff_copy(loop->counter), outer);
  return loop->step < 0 ? isl_aff_neg(counter) : counter;
}

bool pp_piece_insert(pp_context *ctx, pp_piece *piece, int depth, pp_axis *axis, isl_aff *position)
{
  PP_OWN(ctx, position);
  if (piece->depth == PP_MAX_LEVELS)
    return pp_refuse(ctx, piece->statement->location,
                     "this statement would be in more than %d loops", PP_MAX_LEVELS);
  for (int i = piece->depth++; i > depth; i--)
    piece->levels[i] = piece->levels[i - 1];
  piece->levels[depth] = (pp_level){axis, position};
  return true;
}

/* The axis of STATEMENT's loop at DEPTH: that of the piece BEFORE, if they share the loop.  */
static pp_axis *source_axis(pp_context *ctx, const pp_statement *statement, int depth,
                            const pp_piece *before)
{
  const pp_loop *loop = statement->loops[depth];
  if (before && depth < before->depth && before->levels[depth].axis->source == loop)
    return before->levels[depth].axis;
  pp_axis *axis = pp_axis_new(ctx, loop->name);
  axis->source = loop;
  axis->stride = loop->step < 0 ? -loop->step : loop->step;
  return axis;
}

pp_schedule *pp_schedule_original(pp_context *ctx, const pp_options *options,
                                  const pp_region *region)
{
  pp_schedule *schedule = PP_NEW(ctx, pp_schedule);
  schedule->region = region;
  schedule->is_automatic = true;
  schedule->reorderable = PP_NEW_ARRAY(ctx, bool, region->arrays.n);
  for (int i = 0; i < region->arrays.n; i++)
    schedule->reorderable[i] = true;
  PP_EACH (statement, region->statements) {
    pp_piece piece = {.statement = statement, .instances = statement->domain};
    const pp_piece *before =
        schedule->pieces.n ? &schedule->pieces.at[schedule->pieces.n - 1] : NULL;
    for (int d = 0; d < statement->depth; d++)
      pp_piece_insert(ctx, &piece, d, source_axis(ctx, statement, d, before),
                      pp_source_position(statement, d));
    PP_PUSH(ctx, schedule->pieces, piece);
    pp_kind kind = statement->target->type.kind;
    if (statement->accumulator && kind != PP_INT && kind != PP_BOOL && !options->associative_math)
      schedule->reorderable[statement->target->array->index] = false;
  }
  return schedule;
}

pp_schedule *pp_schedule_copy(pp_context *ctx, const pp_schedule *schedule)
{
  pp_schedule *copy = PP_NEW(ctx, pp_schedule);
  *copy = *schedule;
  copy->pieces = (pp_piece_list){0};
  copy->reorderable = PP_NEW_ARRAY(ctx, bool, schedule->region->arrays.n);
  for (int i = 0; i < schedule->region->arrays.n; i++)
    copy->reorderable[i] = schedule->reorderable[i];

  PP_LIST(struct renamed {
    const pp_axis *old;
    pp_axis *fresh;
  })
  axes = {0};
  PP_EACH (piece, schedule->pieces) {
    for (int d = 0; d < piece.depth; d++) {
      int i = axes.n - 1;
      while (i >= 0 && axes.at[i].old != piece.levels[d].axis)
        i--;
      if (i < 0) {
        pp_axis *fresh = PP_NEW(ctx, pp_axis);
        *fresh = *piece.levels[d].axis;
        fresh->packed.capacity = fresh->packed.n; /* so that appending to it copies it */
        i = axes.n;
        PP_PUSH(ctx, axes, (struct renamed){piece.levels[d].axis, fresh});
      }
      piece.levels[d].axis = axes.at[i].fresh;
    }
    PP_PUSH(ctx, copy->pieces, piece);
  }
  return copy;
}

isl_map *pp_piece_prefix(const pp_piece *piece, int depth)
{
  isl_space *space = isl_space_from_domain(isl_set_get_space(piece->instances));
  isl_multi_aff *positions = isl_multi_aff_zero(isl_space_add_dims(space, isl_dim_out, depth));
  for (int d = 0; d < depth; d++)
    positions = isl_multi_aff_set_aff(positions, d, isl_aff_copy(piece->levels[d].position));
  return isl_map_intersect_domain(isl_map_from_multi_aff(positions),
                                  isl_set_copy(piece->instances));
}

int pp_shared_depth(const pp_piece_list *pieces, int a, int b)
{
  const pp_piece *first = &pieces->at[a < b ? a : b], *last = &pieces->at[a < b ? b : a];
  int shared = first->depth;
  for (const pp_piece *piece = first + 1; piece <= last; piece++) {
    int d = 0;
    while (d < shared && d < piece->depth && piece->levels[d].axis == first->levels[d].axis)
      d++;
    shared = d;
  }
  return shared;
}

pp_span pp_loop_span(const pp_piece_list *pieces, int first, int depth)
{
  int end = first + 1;
  while (end < pieces->n && pp_shared_depth(pieces, end - 1, end) > depth)
    end++;
  return (pp_span){first, end, depth + 1};
}
