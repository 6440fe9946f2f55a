/* How the coordinates of a piece walk through memory.  */
#include "auto/planner.h"

enum { SHORT_LOOP = 8 };

int pp_stride_cost(pp_planner *p, const pp_shape *shape, int d)
{
  enum { SPARSE = 2, FAR = 8 };
  int cost = 0;
  bool moves = false;
  PP_EACH (access, shape->statement->accesses) {
    int step = pp_access_step(p->ctx, access, d);
    moves |= step != 0;
    cost += (step == PP_FAR          ? FAR
             : step > 1 || step < -1 ? SPARSE
                                     : 0) *
            (access->is_write ? 2 : 1);
  }
  return cost + (moves ? 0 : 4 * FAR) + (shape->extents[d] < SHORT_LOOP ? 4 * FAR : 0);
}

/* How far from the last subscript the coordinate D stands, summed over the accesses.  */
static int outwardness(const pp_shape *shape, int d)
{
  int sum = 0;
  PP_EACH (access, shape->statement->accesses) {
    int rank = access->array->rank, dim = 0;
    if (access->array->is_private || !access->is_exact)
      continue;
    while (dim < rank && !pp_has_coordinate(pp_subscript_coordinates(access, dim), d))
      dim++;
    sum += dim < rank ? rank - 1 - dim : 0;
  }
  return sum;
}

int pp_stride_order(pp_planner *p, const pp_shape *shape, int *order)
{
  int n = 0, keys[PP_MAX_DEPTH], inner = -1, least = 0;
  for (int d = 0; d < shape->statement->depth; d++) {
    if (!pp_has_coordinate(shape->free, d))
      continue;
    /* Of two that are equally good, the one that the target moves with carries no sum.  */
    int cost = 2 * pp_stride_cost(p, shape, d) +
               !pp_has_coordinate(pp_access_coordinates(shape->statement->target), d);
    if (inner < 0 || cost <= least) {
      inner = d;
      least = cost;
    }
  }
  for (int d = 0; d < shape->statement->depth; d++) {
    if (!pp_has_coordinate(shape->free, d))
      continue;
    int key = d == inner ? -1 : outwardness(shape, d), at = n++;
    for (; at > 0 && keys[at - 1] < key; at--) {
      keys[at] = keys[at - 1];
      order[at] = order[at - 1];
    }
    keys[at] = key;
    order[at] = d;
  }
  return n;
}

bool pp_is_time(const pp_access *target, int d)
{
  if (!target->is_exact)
    return false;
  /* Some later iteration writes the same cell.  */
  isl_map *again = isl_map_apply_range(isl_map_copy(target->cells),
                                       isl_map_reverse(isl_map_copy(target->cells)));
  for (int k = 0; k < target->statement->depth; k++)
    again = k == d ? isl_map_order_lt(again, isl_dim_in, k, isl_dim_out, k)
                   : isl_map_equate(again, isl_dim_in, k, isl_dim_out, k);
  return !pp_is_empty(isl_map_wrap(again));
}
