/* How the sweeps of a task walk through memory, and what they cost.  */
#include "auto/view.h"

#include <stdlib.h>

int pp_task_lane_bytes(const pp_task *task)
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

int pp_count_sweeps(const pp_view *v)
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

int pp_cost_of_sweep(const pp_view *v)
{
  int cost = 0;
  PP_EACH (piece, v->task->pieces)
    cost +=
        piece.statement->depth >= v->hot->statement->depth ? pp_statement_cost(piece.statement) : 0;
  return cost / (pp_count_sweeps(v) > 1 ? pp_count_sweeps(v) : 1);
}

/* The statements that share the innermost loop of the hottest.  */
static bool is_beside(const pp_view *v, const pp_statement *statement)
{
  int depth = v->hot->statement->depth;
  return statement->depth == depth &&
         statement->loops[depth - 1] == v->hot->statement->loops[depth - 1];
}

int pp_count_gathers(const pp_view *v, int d)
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

bool pp_walks_columns(const pp_view *v, int d)
{
  PP_EACH (piece, v->task->pieces)
    PP_EACH (access, piece.statement->accesses)
      if (is_beside(v, piece.statement) && !access->array->is_private &&
          pp_access_step(v->p->ctx, access, d) != 0 &&
          pp_access_step(v->p->ctx, access, pp_last_coordinate(v->serial)) == PP_FAR)
        return true;
  return false;
}

bool pp_walks_rows(const pp_view *v, int d)
{
  int inner = pp_last_coordinate(v->serial);
  PP_EACH (piece, v->task->pieces)
    PP_EACH (access, piece.statement->accesses)
      if (is_beside(v, piece.statement) && abs(pp_access_step(v->p->ctx, access, d)) > 1 &&
          abs(pp_access_step(v->p->ctx, access, inner)) > 1)
        return false;
  return v->hot->extents[inner] > 2L * PP_NARROW_STRIP ||
         (v->hot->extents[inner] >= PP_ROW_BLOCK && !v->task->is_blocked);
}

int pp_sweep_rows(const pp_planner *p, const pp_task *task)
{
  int bytes = pp_task_lane_bytes(task),
      widest = p->options->variants[p->options->n_variants - 1].vector_bytes;
  if (!bytes || widest < 4 * bytes)
    return 0;
  bool divides = false;
  PP_EACH (piece, task->pieces)
    divides |= pp_expr_has_op(piece.statement->value, PP_DIV);
  int rows = widest / bytes * (divides ? 2 : 1);
  return rows < 8 ? 8 : rows < PP_ROW_BLOCK ? rows : PP_ROW_BLOCK;
}

bool pp_needs_own_lanes(const pp_view *v, int d)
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
  return (has_root || (is_hard && !gathers)) && pp_task_lane_bytes(v->task);
}

int pp_transposed_coordinate(const pp_view *v, int d)
{
  PP_EACH (piece, v->task->pieces)
    PP_EACH (access, piece.statement->accesses)
      for (int k = 0; k < v->n && is_beside(v, piece.statement); k++)
        if (v->order[k] != d && pp_access_step(v->p->ctx, access, d) == PP_FAR &&
            pp_access_step(v->p->ctx, access, v->order[k]) == 1)
          return v->order[k];
  return -1;
}

bool pp_shares_rows(const pp_view *v)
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
  return n_shared >= 2 && pp_task_lane_bytes(v->task) &&
         pp_cost_of_sweep(v) < 3 * PP_COSTLY_STATEMENT;
}

bool pp_only_reduces(const pp_view *v)
{
  PP_EACH (edge, v->task->edges)
    if (edge.source == v->hot->index && edge.sink == v->hot->index && pp_is_binding(v->p, &edge))
      return false;
  return v->hot->statement->accumulator != NULL;
}

bool pp_rereads(const pp_view *v, int d)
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
