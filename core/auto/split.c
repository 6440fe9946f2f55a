/* Index-set splitting: where all the dependences that a loop carries start or end on one
   hyperplane, such as a pivot row or a periodic border, the parts on either side of it are
   parallel.  */
#include "auto/planner.h"

enum { MOST_SPLITS = 2, MOST_PIECES = 4 };

/* A function that is zero on all of ENDS, which is taken, and varies with D but with no other free
   coordinate; or NULL.  */
static isl_aff *plane_through(pp_context *ctx, const pp_shape *hot, int d, isl_set *ends)
{
  for (int k = 0; k < hot->statement->depth; k++)
    if (k != d && pp_has_coordinate(hot->free, k))
      ends = isl_set_eliminate(ends, isl_dim_set, k, 1);
  isl_basic_set *hull = isl_basic_set_remove_divs(isl_set_affine_hull(isl_set_remove_divs(ends)));
  isl_constraint_list *equalities = isl_basic_set_get_constraint_list(hull);
  isl_aff *plane = NULL;
  for (int i = 0; i < isl_constraint_list_size(equalities) && !plane; i++) {
    isl_constraint *equality = isl_constraint_list_get_at(equalities, i);
    if (isl_constraint_involves_dims(equality, isl_dim_set, d, 1) == isl_bool_true)
      plane = PP_OWN(ctx, isl_constraint_get_aff(equality));
    isl_constraint_free(equality);
  }
  isl_constraint_list_free(equalities);
  isl_basic_set_free(hull);
  return plane;
}

/* The plane of the dependences of HOT on itself that cross D; NULL unless each has one.  */
static isl_aff *blocking_plane(pp_planner *p, const pp_task *task, const pp_shape *hot, int d)
{
  isl_aff *found = NULL;
  PP_EACH (edge, task->edges) {
    if (edge.source != hot->index || edge.sink != hot->index)
      continue;
    for (int way = 0; way < 2; way++) {
      isl_map *pairs = isl_set_unwrap(isl_set_copy(edge.pairs));
      pairs = PP_OWN(p->ctx, (way ? isl_map_order_lt : isl_map_order_gt)(pairs, isl_dim_in, d,
                                                                         isl_dim_out, d));
      if (isl_map_is_empty(pairs) != isl_bool_false)
        continue;
      isl_aff *plane = plane_through(p->ctx, hot, d, isl_map_domain(isl_map_copy(pairs)));
      found = plane ? plane : plane_through(p->ctx, hot, d, isl_map_range(isl_map_copy(pairs)));
      if (!found)
        return NULL;
    }
  }
  return found;
}

bool pp_try_split(pp_planner *p, pp_task *task, const pp_shape *hot)
{
  if (task->n_splits == MOST_SPLITS || task->pieces.n > MOST_PIECES || task->is_blocked ||
      p->effort != PP_EFFORT_FULL)
    return false;
  isl_aff *plane = NULL;
  for (int d = 0; d < hot->statement->depth && !plane; d++)
    if (pp_has_coordinate(hot->free, d))
      plane = blocking_plane(p, task, hot, d);
  if (!plane)
    return false;
  pp_piece_list pieces = {0};
  int depth = hot->statement->depth;
  PP_EACH (piece, task->pieces) {
    bool is_cut = piece.statement->depth == depth &&
                  piece.statement->loops[depth - 1] == hot->statement->loops[depth - 1];
    for (int side = -1; side <= (is_cut ? 1 : -1); side++) {
      pp_piece part = piece;
      if (is_cut) {
        isl_set *all = isl_set_copy(piece.instances);
        isl_aff *height =
            isl_aff_set_tuple_id(isl_aff_copy(plane), isl_dim_in, isl_set_get_tuple_id(all));
        part.instances =
            PP_OWN(p->ctx, side ? pp_at_least(all, side < 0 ? isl_aff_neg(height) : height, 1)
                                : pp_pairs_within(all, height, 0));
      }
      if (isl_set_is_empty(part.instances) == isl_bool_false)
        PP_PUSH(p->ctx, pieces, part);
    }
  }
  pp_task split = pp_task_of(p, task, pieces);
  int *component = PP_NEW_ARRAY(p->ctx, int, pieces.n);
  int n_components = pp_components(p, &split, true, component);
  if (n_components < 2)
    return false;
  split.n_splits++;
  p->gains[PP_GAIN_SPLIT] = true;
  pp_plan(p, split);
  return true;
}
