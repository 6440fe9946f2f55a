/* Tasks: pieces whose outer loops are decided.  */
#include "auto/planner.h"

#include "schedule/legality.h"

/* What is assumed of a loop whose length is known only at run time.  */
enum { TYPICAL_EXTENT = 200 };
enum { WINDOW_SIDE = 9, WINDOW_SIZE = 128 };

bool pp_is_binding(const pp_planner *p, const pp_edge *edge)
{
  return !pp_dependence_is_relaxed(p->schedule, edge->dependence);
}

/* Gives the undecided loops of TASK axes of their own.  */
static void renew_axes(pp_context *ctx, pp_task *task)
{
  pp_piece before = {0};
  for (int i = 0; i < task->pieces.n; i++) {
    pp_piece *piece = &task->pieces.at[i], original = *piece;
    int d = task->depth;
    for (; d < piece->depth && d < before.depth && piece->levels[d].axis == before.levels[d].axis;
         d++)
      piece->levels[d].axis = piece[-1].levels[d].axis;
    for (; d < piece->depth; d++) {
      pp_axis *fresh = PP_NEW(ctx, pp_axis);
      *fresh = *piece->levels[d].axis;
      piece->levels[d].axis = fresh;
    }
    before = original;
  }
}

pp_task pp_subtask(pp_planner *p, const pp_task *task, const bool *chosen)
{
  pp_task part = *task;
  part.pieces = (pp_piece_list){0};
  part.edges = (pp_edge_list){0};
  part.cones = NULL;
  int *index = PP_NEW_ARRAY(p->ctx, int, task->pieces.n);
  for (int i = 0; i < task->pieces.n; i++) {
    index[i] = part.pieces.n;
    if (!chosen || chosen[i])
      PP_PUSH(p->ctx, part.pieces, task->pieces.at[i]);
  }
  PP_EACH (edge, task->edges)
    if (!chosen || (chosen[edge.source] && chosen[edge.sink]))
      PP_PUSH(p->ctx, part.edges,
              (pp_edge){edge.dependence, index[edge.source], index[edge.sink], edge.pairs});
  renew_axes(p->ctx, &part);
  return part;
}

pp_task pp_task_of(pp_planner *p, const pp_task *task, pp_piece_list pieces)
{
  pp_task other = *task;
  other.pieces = pieces;
  other.edges = pp_edges(p->ctx, &pieces, (pp_span){0, pieces.n, task->depth}, p->dependences);
  other.cones = NULL;
  return other;
}

pp_task pp_without_totals(pp_planner *p, const pp_task *task, const pp_shape *hot)
{
  if (task->is_threaded || task->is_tiled || __builtin_popcount(hot->free) < 2)
    return *task;
  pp_task rest = *task;
  rest.edges = (pp_edge_list){0};
  PP_EACH (edge, task->edges) {
    const pp_access *total = edge.dependence->source;
    if (pp_is_binding(p, &edge) || !total->array->is_private ||
        pp_access_coordinates(total) & hot->free)
      PP_PUSH(p->ctx, rest.edges, edge);
  }
  rest.cones = NULL;
  return rest.edges.n < task->edges.n ? rest : *task;
}

pp_task pp_descend(pp_planner *p, const pp_task *task)
{
  pp_task body = *task;
  const pp_axis *axis = task->pieces.at[0].levels[body.depth++].axis;
  body.edges =
      pp_edges_in_body(p->ctx, &body.pieces, (pp_span){0, body.pieces.n, body.depth}, &task->edges);
  body.cones = NULL;
  body.is_tiled |= axis->is_tile;
  body.is_threaded |= axis->run == PP_RUN_THREADS || axis->run == PP_RUN_PIPELINE || axis->threaded;
  return body;
}

pp_task pp_wrap(pp_planner *p, const pp_task *task, pp_axis *axis, isl_aff *const *positions)
{
  pp_task wrapped = pp_subtask(p, task, NULL);
  for (int i = 0; i < wrapped.pieces.n; i++)
    if (!pp_piece_insert(p->ctx, &wrapped.pieces.at[i], task->depth, axis,
                         isl_aff_copy(positions[i])))
      return *task;
  return pp_descend(p, &wrapped);
}

pp_task pp_wrap_tiles(pp_planner *p, const pp_task *task, pp_axis *axis, isl_aff *const *positions,
                      long size)
{
  isl_aff **tiles = PP_NEW_ARRAY(p->ctx, isl_aff *, task->pieces.n);
  for (int i = 0; i < task->pieces.n; i++)
    tiles[i] =
        PP_OWN(p->ctx, isl_aff_floor(isl_aff_scale_down_ui(isl_aff_copy(positions[i]), size)));
  axis->is_tile = true;
  axis->name = pp_format(p->ctx, "%s.tile", axis->name);
  return pp_wrap(p, task, axis, tiles);
}

/* How many iterations of the loop may run as one.  */
static int merged(const pp_axis *axis)
{
  return axis->run == PP_RUN_THREADS && axis->width > 1 ? axis->width : 1;
}

/* The pairs of an instance of A and one of B that run in one iteration of their first DEPTH loops.
 */
static isl_set *side_by_side(const pp_piece *a, const pp_piece *b, int depth)
{
  isl_set *pairs = isl_map_wrap(
      isl_map_from_domain_and_range(isl_set_copy(a->instances), isl_set_copy(b->instances)));
  for (int d = 0; d < depth; d++)
    pairs = pp_pairs_within(pairs, pp_distance(a, b, d), merged(a->levels[d].axis) - 1);
  return pairs;
}

/* The outer loop in which PIECE has the same position as at DEPTH, or -1.  */
static int repeated_level(const pp_piece *piece, int depth)
{
  for (int d = 0; d < depth; d++)
    if (merged(piece->levels[d].axis) == 1 &&
        isl_aff_plain_is_equal(piece->levels[d].position, piece->levels[depth].position) ==
            isl_bool_true)
      return d;
  return -1;
}

static bool is_idle(const pp_piece_list *pieces, pp_span body)
{
  enum { MOST_COMPARED = 10 };
  int depth = body.depth - 1;
  const pp_piece *first = &pieces->at[body.first];
  int repeated = repeated_level(first, depth);
  for (int i = body.first + 1; i < body.end && repeated >= 0; i++)
    if (repeated_level(&pieces->at[i], depth) != repeated)
      repeated = -1;
  if (repeated >= 0 || body.end > body.first + MOST_COMPARED)
    return repeated >= 0;
  for (const pp_piece *a = first; a < &pieces->at[body.end]; a++)
    for (const pp_piece *b = first; b < &pieces->at[body.end]; b++)
      if (!pp_is_empty(pp_at_least(side_by_side(a, b, depth), pp_distance(a, b, depth), 1)))
        return false;
  return true;
}

void pp_drop_idle_loops(pp_planner *p, pp_task *task)
{
  *task = pp_subtask(p, task, NULL);
  pp_piece_list *pieces = &task->pieces;
  for (int i = 0; i < pieces->n; i++) {
    int d = i ? pp_shared_depth(pieces, i - 1, i) : 0;
    for (d = d > task->depth ? d : task->depth; d < pieces->at[i].depth;) {
      pp_span body = pp_loop_span(pieces, i, d);
      if (!is_idle(pieces, body)) {
        d++;
        continue;
      }
      for (pp_piece *piece = &pieces->at[i]; piece < &pieces->at[body.end]; piece++) {
        piece->depth--;
        for (int k = d; k < piece->depth; k++)
          piece->levels[k] = piece->levels[k + 1];
      }
    }
  }
}

pp_axis *pp_axis_for(pp_planner *p, const pp_shape *shape, int d, pp_run run, int width)
{
  pp_axis *axis = pp_axis_new(p->ctx, shape->statement->loops[d]->name);
  axis->source = shape->statement->loops[d];
  axis->run = run;
  axis->width = width;
  p->gains[PP_GAIN_THREADS] |=
      p->options->threads && (run == PP_RUN_THREADS || run == PP_RUN_PIPELINE);
  p->gains[PP_GAIN_JAMMED] |= run == PP_RUN_JAM;
  p->gains[PP_GAIN_LANES] |= run == PP_RUN_LANES;
  return axis;
}

pp_shape pp_shape_of(pp_planner *p, const pp_task *task, int index)
{
  const pp_piece *piece = &task->pieces.at[index];
  pp_shape shape = {index, piece, piece->statement, .weight = pp_statement_cost(piece->statement)};
  isl_set *pairs = isl_set_remove_divs(side_by_side(piece, piece, task->depth));
  pairs = isl_set_project_out_all_params(
      isl_set_intersect_params(pairs, isl_set_copy(p->schedule->region->context)));
  pairs = PP_OWN(p->ctx, isl_set_remove_divs(pairs));
  int depth = piece->statement->depth;
  for (int d = 0; d < depth; d++) {
    isl_aff *apart = isl_aff_sub(pp_coordinate(pairs, depth + d), pp_coordinate(pairs, d));
    isl_val *most = isl_set_max_val(pairs, apart);
    isl_aff_free(apart);
    bool is_small = isl_val_is_int(most) == isl_bool_true && isl_val_cmp_si(most, PP_UNBOUNDED) < 0;
    shape.extents[d] = is_small               ? isl_val_get_num_si(most) + 1
                       : isl_val_is_nan(most) ? 1
                                              : PP_UNBOUNDED;
    isl_val_free(most);
    if (shape.extents[d] > 1)
      shape.free |= 1U << d;
    shape.weight *= (double)(shape.extents[d] < TYPICAL_EXTENT ? shape.extents[d] : TYPICAL_EXTENT);
  }
  long size = 1;
  for (pp_coordinates outer = shape.free; outer & (outer - 1);) {
    int d = pp_last_coordinate(outer);
    if (shape.extents[d] > WINDOW_SIDE || (size *= shape.extents[d]) > WINDOW_SIZE)
      break;
    outer ^= 1U << d;
    shape.window |= 1U << d;
  }
  return shape;
}

pp_shape pp_hottest(pp_planner *p, const pp_task *task)
{
  int deepest = 0;
  PP_EACH (piece, task->pieces)
    deepest = piece.statement->depth > deepest ? piece.statement->depth : deepest;
  pp_shape hot = {.weight = -1};
  PP_EACH (piece, task->pieces) {
    if (piece.statement->depth < deepest - 2)
      continue;
    pp_shape shape = pp_shape_of(p, task, piece_index);
    if (shape.weight > hot.weight)
      hot = shape;
  }
  return hot;
}

bool pp_is_legal(pp_planner *p, const pp_task *task)
{
  pp_schedule part = *p->schedule;
  part.pieces = task->pieces;
  return pp_check(p->ctx, &part, p->dependences, NULL) == PP_VERDICT_LEGAL;
}
