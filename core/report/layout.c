/* Places a sample's instances as a schedule does: along its loops, in time, in tiles and in
   wavefronts.  */
#include "report/picture.h"

#include <stdlib.h>

typedef struct {
  int instance, piece;
  long date; /* in a polynomial schedule */
  long positions[PP_MAX_LEVELS];
} placed;

typedef struct {
  pp_context *ctx;
  const pp_sample *sample;
  const pp_piece_list *pieces;
  placed *all; /* by instance, and then by time */
  pp_layout layout;
} planner;

/* Takes POSITION, and gives each division in it a divisor of at most PP_DRAWN_TILE.  */
static isl_aff *shrunk(planner *p, isl_aff *position)
{
  int n_divisions = isl_aff_dim(position, isl_dim_div);
  if (n_divisions <= 0)
    return position;
  isl_aff *result = isl_aff_copy(position);
  for (int i = 0; i < n_divisions; i++)
    result = isl_aff_set_coefficient_si(result, isl_dim_div, i, 0);
  for (int i = 0; i < n_divisions; i++) {
    isl_aff *quotient = isl_aff_get_div(position, i);
    long divisor = pp_val_to_long(p->ctx, isl_aff_get_denominator_val(quotient));
    if (divisor > PP_DRAWN_TILE) {
      quotient = isl_aff_scale_val(quotient, isl_val_int_from_si(p->ctx->isl, divisor));
      quotient = isl_aff_scale_down_ui(quotient, PP_DRAWN_TILE);
      p->layout.is_shrunk = true;
    }
    isl_val *factor = isl_aff_get_coefficient_val(position, isl_dim_div, i);
    result = isl_aff_add(result, isl_aff_scale_val(isl_aff_floor(quotient), factor));
  }
  isl_aff_free(position);
  return isl_aff_floor(result);
}

static int piece_of(const planner *p, const pp_instance *instance)
{
  int found = -1;
  isl_set *alone = isl_set_from_point(isl_point_copy(instance->point));
  PP_EACH (piece, *p->pieces)
    if (piece.statement == instance->statement &&
        (found < 0 || isl_set_is_subset(alone, piece.instances) == isl_bool_true))
      found = piece_index;
  isl_set_free(alone);
  return found;
}

static void place(planner *p, int index, bool shrinks)
{
  const pp_instance *instance = &p->sample->instances.at[index];
  placed *result = &p->all[index];
  *result = (placed){index, piece_of(p, instance), .date = 0};
  if (result->piece < 0) {
    pp_refuse(p->ctx, 0, "the schedule leaves out a statement that never runs");
    return;
  }
  const pp_piece *piece = &p->pieces->at[result->piece];
  if (piece->date)
    result->date = pp_val_to_long(p->ctx, isl_qpolynomial_eval(isl_qpolynomial_copy(piece->date),
                                                               isl_point_copy(instance->point)));
  for (int d = 0; d < piece->depth; d++) {
    isl_aff *position = isl_aff_copy(piece->levels[d].position);
    if (shrinks && piece->levels[d].axis->is_tile)
      position = shrunk(p, position);
    result->positions[d] =
        pp_val_to_long(p->ctx, isl_aff_eval(position, isl_point_copy(instance->point)));
  }
}

/* Compares the times of A and B in their first DEPTH loops.  */
static int compare_within(const planner *p, const placed *a, const placed *b, int depth)
{
  int shared = pp_shared_depth(p->pieces, a->piece, b->piece);
  for (int d = 0; d < shared && d < depth; d++)
    if (a->positions[d] != b->positions[d])
      return a->positions[d] < b->positions[d] ? -1 : 1;
  return shared >= depth ? 0 : a->piece - b->piece;
}

static int compare_times(const void *first, const void *second, void *user)
{
  const placed *a = first, *b = second;
  if (a->date != b->date)
    return a->date < b->date ? -1 : 1;
  return compare_within(user, a, b, PP_MAX_LEVELS);
}

/* Whether the loop at DEPTH takes several positions among the instances of the piece of A.  */
static bool varies(const planner *p, const placed *a, int depth)
{
  for (int i = 0; i < p->sample->instances.n; i++)
    if (p->all[i].piece == a->piece && p->all[i].positions[depth] != a->positions[depth])
      return true;
  return false;
}

/* The loops of A's piece along which the plane extends, and that do not step through tiles.  */
static int find_axes(const planner *p, const placed *a, int depths[2])
{
  const pp_piece *piece = &p->pieces->at[a->piece];
  int n = 0;
  for (int d = 0; d < piece->depth && n < p->sample->n_axes; d++) {
    bool is_along = false;
    for (int i = 0; i < p->sample->n_axes; i++)
      is_along |= p->sample->depths[i] < piece->statement->depth &&
                  isl_aff_involves_dims(piece->levels[d].position, isl_dim_in, p->sample->depths[i],
                                        1) == isl_bool_true;
    bool has_floor = isl_aff_dim(piece->levels[d].position, isl_dim_div) > 0;
    if (is_along && !(has_floor && piece->levels[d].axis->is_tile))
      depths[n++] = d;
  }
  return n;
}

/* The outer loop runs down the page and the inner one across it, as a matrix is printed.  */
static void set_coordinates(planner *p)
{
  bool is_flat = p->sample->n_axes == 1;
  for (int i = p->sample->instances.n - 1; i >= 0; i--) {
    const placed *a = &p->all[i];
    const pp_level *levels = p->pieces->at[a->piece].levels;
    int depths[2], n = find_axes(p, a, depths);
    pp_spot *spot = &p->layout.spots[i];
    spot->x = n == p->sample->n_axes ? a->positions[depths[n - 1]] : PP_MARGIN;
    spot->y = is_flat ? p->sample->instances.at[i].statement->index
              : n > 0 ? a->positions[depths[0]]
                      : PP_MARGIN;
    if (n == p->sample->n_axes) {
      p->layout.x_name = levels[depths[n - 1]].axis->name;
      p->layout.y_name = is_flat ? NULL : levels[depths[0]].axis->name;
    }
  }
}

/* How many loops of A's piece reach to the last of its outermost tile loops; 0 without tiles.  */
static int tile_depth(const planner *p, const placed *a)
{
  const pp_piece *piece = &p->pieces->at[a->piece];
  int end = 0;
  for (int d = 0; d < piece->depth && (end == 0 || end == d); d++)
    if (piece->levels[d].axis->is_tile)
      end = d + 1;
  return end;
}

/* The depth of the loop on threads around A, if it runs wavefronts within the sample; else -1.  */
static int front_depth(const planner *p, const placed *a)
{
  const pp_piece *piece = &p->pieces->at[a->piece];
  bool is_in_sequence = false;
  for (int d = 0; d < piece->depth; d++) {
    const pp_axis *axis = piece->levels[d].axis;
    if (axis->run == PP_RUN_PIPELINE)
      return d;
    if (axis->run == PP_RUN_THREADS || axis->threaded)
      return is_in_sequence && varies(p, a, d) ? d : -1;
    is_in_sequence |= varies(p, a, d);
  }
  return -1;
}

/* Goes through the instances in the order of time.  */
static void set_groups(planner *p)
{
  int group = -1, front = -1;
  const placed *first_of_front = NULL;
  for (int time = 0; time < p->sample->instances.n; time++) {
    const placed *a = &p->all[time];
    pp_spot *spot = &p->layout.spots[a->instance];
    int tiles = tile_depth(p, a), threads = front_depth(p, a);
    spot->time = time;
    spot->group = spot->front = -1;
    if (threads >= 0 && (tiles == 0 || threads < tiles)) {
      if (!first_of_front || compare_within(p, first_of_front, a, threads) != 0) {
        first_of_front = a;
        front++;
      }
      spot->front = front;
      if (p->pieces->at[a->piece].levels[threads].axis->run == PP_RUN_PIPELINE)
        spot->front +=
            (int)labs(a->positions[threads] + a->positions[threads + 1] -
                      first_of_front->positions[threads] - first_of_front->positions[threads + 1]);
      p->layout.has_fronts = true;
    }
    p->layout.has_tiles |= tiles > 0;
    if (tiles > 0)
      spot->group = group += time == 0 || compare_within(p, a - 1, a, tiles) != 0;
    else if (spot->front >= 0)
      spot->group = spot->front;
    if (spot->group >= p->layout.n_groups)
      p->layout.n_groups = spot->group + 1;
  }
}

pp_layout pp_lay_out(pp_context *ctx, const pp_sample *sample, const pp_schedule *schedule,
                     bool shrinks)
{
  int n = sample->instances.n;
  planner p = {ctx,
               sample,
               &schedule->pieces,
               PP_NEW_ARRAY(ctx, placed, n),
               {.spots = PP_NEW_ARRAY(ctx, pp_spot, n),
                .x_name = "",
                .y_name = sample->n_axes == 2 ? "" : NULL}};
  for (int i = 0; i < n; i++)
    place(&p, i, shrinks);
  if (pp_failed(ctx))
    return p.layout;
  set_coordinates(&p);
  qsort_r(p.all, (size_t)n, sizeof *p.all, compare_times, &p);
  set_groups(&p);
  return p.layout;
}
