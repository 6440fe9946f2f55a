/* Blocks contractions.  The cells of the result are tiled.  Within a tile, the sums that all its
   cells have in common become a piece of their own, which the generator runs in register tiles;
   what is left is planned again.  In a factorisation this is the left-looking blocked form, and
   every cell still adds its terms in the order of the source.  */
#include "auto/planner.h"

enum {
  ROW_UNIT = 24,      /* a multiple of the rows of every register tile */
  COLUMN_BYTES = 256, /* and of their widths */
  MOST_ROWS = 1056,
  MOST_COLUMNS = 384,
  TRIANGLE_SIDE = 64, /* for a loop whose tiles leave sums outside the contraction */
  FACTOR_SIDE = 96,   /* where each tile waits for those above it and to its left */
  MOST_BATCHES = 16,
  LEAST_SUMS = 4
};

static long size_of(const pp_shape *shape, pp_coordinates coordinates)
{
  long size = 1;
  for (int d = 0; d < shape->statement->depth && size < PP_UNBOUNDED; d++)
    size *= pp_has_coordinate(coordinates, d) ? shape->extents[d] : 1;
  return size;
}

/* The coordinate that lanes should run along.  */
static int column_of(pp_planner *p, const pp_shape *shape)
{
  const pp_access *target = shape->statement->target;
  pp_coordinates outputs = pp_access_coordinates(target) & shape->free;
  int column = -1, least = 0;
  for (int d = 0; d < shape->statement->depth; d++) {
    if (!pp_has_coordinate(outputs, d))
      continue;
    int cost = pp_stride_cost(p, shape, d);
    if (column < 0 || cost <= least) {
      column = d;
      least = cost;
    }
  }
  return column;
}

/* The outputs that operands on both sides vary with.  */
static pp_coordinates batch_of(const pp_shape *shape, int column)
{
  pp_coordinates sides[2] = {0, 0};
  PP_EACH (access, shape->statement->accesses)
    if (!pp_is_same_cell(access, shape->statement->target)) {
      pp_coordinates used = pp_access_coordinates(access);
      sides[pp_has_coordinate(used, column)] |= used;
    }
  return sides[0] & sides[1] & shape->free & pp_access_coordinates(shape->statement->target);
}

static bool find_roles(pp_planner *p, const pp_shape *shape, pp_coordinates free, pp_roles *roles)
{
  int column = column_of(p, shape);
  if (column < 0 || p->options->variants[0].vector_bytes == 0 ||
      !pp_is_contraction(shape->statement, free, column, roles))
    return false;
  if (roles->sums & ~pp_expr_coordinates(shape->statement, shape->statement->value))
    return false;
  return size_of(shape, roles->rows) >= 4 && size_of(shape, roles->columns) >= 8 &&
         size_of(shape, roles->sums) >= LEAST_SUMS;
}

bool pp_fits_contraction(pp_planner *p, const pp_shape *shape)
{
  int column = column_of(p, shape);
  pp_roles roles;
  return column >= 0 && find_roles(p, shape, shape->free & ~batch_of(shape, column), &roles);
}

/* The least value of SLACK, which is taken, over the tile of each instance of PIECE.  */
static isl_aff *least_in_tile(pp_context *ctx, const pp_piece *piece, int depth, isl_aff *slack)
{
  for (int level = 0; level < depth; level++) {
    isl_aff *tile = piece->levels[level].position;
    if (isl_aff_dim(tile, isl_dim_div) != 1)
      continue;
    isl_aff *position = isl_aff_get_div(tile, 0);
    isl_val *size = PP_OWN(ctx, isl_aff_get_denominator_val(position));
    position = PP_OWN(ctx, isl_aff_scale_val(position, isl_val_copy(size)));
    if (__builtin_popcount(pp_coordinates_in(position)) != 1)
      continue;
    int d = __builtin_ctz(pp_coordinates_in(position));
    isl_val *factor = isl_val_div(isl_aff_get_coefficient_val(slack, isl_dim_in, d),
                                  isl_aff_get_coefficient_val(position, isl_dim_in, d));
    isl_aff *corner =
        isl_aff_floor(isl_aff_scale_down_val(isl_aff_copy(position), isl_val_copy(size)));
    corner = isl_aff_scale_val(corner, isl_val_copy(size));
    if (isl_val_is_neg(factor) == isl_bool_true)
      corner = isl_aff_add_constant_val(corner, isl_val_sub_ui(isl_val_copy(size), 1));
    slack =
        isl_aff_add(slack, isl_aff_scale_val(isl_aff_sub(corner, isl_aff_copy(position)), factor));
  }
  return slack;
}

static void push_part(pp_planner *p, pp_piece_list *pieces, pp_piece piece, isl_set *instances)
{
  piece.instances = PP_OWN(p->ctx, pp_coalesce(instances));
  if (isl_set_is_empty(piece.instances) == isl_bool_false)
    PP_PUSH(p->ctx, *pieces, piece);
}

/* Appends the parts of SHAPE that come before and after the sums that its whole tile has, and last
   that common part.  False if it is empty.  */
static bool cut_common_sums(pp_planner *p, pp_piece_list *pieces, const pp_shape *shape, int depth,
                            pp_roles roles)
{
  isl_set *common = isl_set_copy(shape->piece->instances);
  pp_aff_list bounds = pp_bounds_of(p->ctx, shape->statement->domain);
  PP_EACH (slack, bounds) {
    if (!(pp_coordinates_in(slack) & roles.sums) ||
        !(pp_coordinates_in(slack) & (roles.rows | roles.columns)))
      continue;
    slack = least_in_tile(p->ctx, shape->piece, depth, isl_aff_copy(slack));
    push_part(p, pieces, *shape->piece,
              pp_at_least(isl_set_copy(common), isl_aff_neg(isl_aff_copy(slack)), 1));
    common = pp_at_least(common, slack, 0);
  }

  int n_others = pieces->n;
  push_part(p, pieces, *shape->piece, common);
  return pieces->n > n_others;
}

/* PIECE as one contraction.  */
static pp_piece contracted(pp_planner *p, const pp_shape *shape, int depth, pp_roles roles)
{
  pp_piece piece = *shape->piece;
  piece.depth = depth;
  int column = column_of(p, shape);
  const pp_coordinates sides[] = {roles.rows, roles.sums, roles.columns & ~(1U << column),
                                  1U << column};
  for (int side = 0; side < 4; side++)
    for (int d = 0; d < shape->statement->depth; d++)
      if (pp_has_coordinate(sides[side], d))
        pp_piece_insert(
            p->ctx, &piece, piece.depth,
            pp_axis_for(p, shape, d, piece.depth == depth ? PP_RUN_CONTRACTION : PP_RUN_SERIAL, 0),
            pp_coordinate(piece.instances, d));
  return piece;
}

/* Appends PIECE, cut where its last two tile loops are equal: the tiles on the diagonal of a
   factorisation have dependences that the others lack.  */
static void cut_diagonal(pp_planner *p, pp_piece_list *pieces, pp_piece piece, int depth)
{
  isl_aff *above = PP_OWN(p->ctx, isl_aff_sub(isl_aff_copy(piece.levels[depth - 1].position),
                                              isl_aff_copy(piece.levels[depth - 2].position)));
  isl_set *all = piece.instances;
  push_part(p, pieces, piece, pp_at_least(isl_set_copy(all), isl_aff_neg(isl_aff_copy(above)), 1));
  push_part(p, pieces, piece,
            isl_set_intersect(isl_set_copy(all),
                              isl_set_from_basic_set(isl_aff_zero_basic_set(isl_aff_copy(above)))));
  push_part(p, pieces, piece, pp_at_least(isl_set_copy(all), isl_aff_copy(above), 1));
}

/* Plans what a tile does besides its contractions.  */
static void plan_remainder(pp_planner *p, pp_task rest, bool has_diagonal)
{
  int *component = PP_NEW_ARRAY(p->ctx, int, rest.pieces.n);
  int n_components = has_diagonal ? pp_components(p, &rest, false, component) : 0;
  for (int i = 0; i < n_components; i++) {
    pp_task part = pp_components_task(p, &rest, component, i, i + 1);
    pp_piece_list pieces = {0};
    if (part.edges.n > 0) {
      PP_EACH (piece, part.pieces)
        cut_diagonal(p, &pieces, piece, part.depth);
      part = pp_task_of(p, &part, pieces);
    }
    pp_plan(p, part);
  }
  if (!has_diagonal)
    pp_plan(p, rest);
}

/* Plans one tile.  False if the common sums of no piece can run apart from the rest.  */
static bool plan_tile(pp_planner *p, const pp_task *tile, bool has_diagonal)
{
  pp_piece_list pieces = {0};
  PP_LIST(struct candidate {
    int index; /* of its common sums */
    pp_piece contracted;
  })
  candidates = {0};
  for (int i = 0; i < tile->pieces.n; i++) {
    pp_shape shape = pp_shape_of(p, tile, i);
    pp_roles roles;
    if (!find_roles(p, &shape, shape.free, &roles)) {
      PP_PUSH(p->ctx, pieces, tile->pieces.at[i]);
    } else if (cut_common_sums(p, &pieces, &shape, tile->depth, roles)) {
      shape.piece = &pieces.at[pieces.n - 1];
      PP_PUSH(p->ctx, candidates,
              (struct candidate){pieces.n - 1, contracted(p, &shape, tile->depth, roles)});
    }
  }
  pp_task cut = pp_task_of(p, tile, pieces);
  int *component = PP_NEW_ARRAY(p->ctx, int, pieces.n);
  int n_components = pp_components(p, &cut, false, component);
  const pp_piece **alone = PP_NEW_ARRAY(p->ctx, const pp_piece *, n_components + 1);
  bool found = false;
  PP_EACH (candidate, candidates) {
    int number = component[candidate.index];
    pp_task own = pp_components_task(p, &cut, component, number, number + 1);
    own.pieces.at[0] = candidate.contracted;
    if (own.pieces.n == 1 && pp_is_legal(p, &own)) {
      alone[number] = own.pieces.at;
      found = true;
    }
  }
  for (int first = 0, end; first < n_components && found; first = end) {
    end = first + 1;
    if (alone[first]) {
      PP_PUSH(p->ctx, p->result, *alone[first]);
      continue;
    }
    while (end < n_components && !alone[end])
      end++;
    plan_remainder(p, pp_components_task(p, &cut, component, first, end), has_diagonal);
  }
  return found;
}

typedef struct {
  int d;
  isl_aff **positions;
  bool is_parallel;
  long size, width;
} tiled_loop;

/* The size of a tile of the coordinate D, one of SIDE, and how many tiles may run as one.  Only the
   innermost coordinate of a side gets long tiles.  */
static void size_tiles(const pp_shape *hot, pp_coordinates side, bool is_column, int inner,
                       bool is_triangle, tiled_loop *loop)
{
  long unit = is_column ? COLUMN_BYTES / pp_lane_bytes(hot->statement) : ROW_UNIT;
  long most = is_column                                     ? MOST_COLUMNS
              : is_triangle || __builtin_popcount(side) > 1 ? MOST_COLUMNS
                                                            : MOST_ROWS;
  long most_inner = is_column ? most / 2 : 2L * ROW_UNIT;
  if (__builtin_popcount(side) > 1 && loop->d == inner) {
    most = most_inner;
  } else if (__builtin_popcount(side) > 1) {
    long covered = hot->extents[inner] < most_inner ? hot->extents[inner] : most_inner;
    bool is_next = pp_last_coordinate(side & ~(1U << inner)) == loop->d;
    unit = 1;
    most = is_next ? (is_column && covered == most_inner ? 2 * most : most) / covered : 1;
  }
  loop->size = loop->is_parallel ? unit : most;
  loop->width = loop->is_parallel ? most / unit : 0;
}

bool pp_try_contraction(pp_planner *p, pp_task *task, const pp_shape *hot)
{
  pp_roles roles;
  if (task->is_blocked || p->effort == PP_EFFORT_SOURCE_LOOPS || !pp_fits_contraction(p, hot))
    return false;
  int column = column_of(p, hot), n = 0, n_forward = 0;
  pp_coordinates batch = batch_of(hot, column);
  find_roles(p, hot, hot->free & ~batch, &roles);
  pp_coordinates bounding = pp_tied_to(p->ctx, hot->statement, roles.sums);
  bool is_triangle = pp_tied_to(p->ctx, hot->statement, roles.rows) & roles.columns;
  tiled_loop loops[PP_MAX_DEPTH], forward[PP_MAX_DEPTH];
  for (int d = 0; d < hot->statement->depth; d++) {
    if (!pp_has_coordinate(batch | roles.rows | roles.columns, d))
      continue;
    tiled_loop loop = {d, pp_hyperplane(p, task, hot, d, 0, PP_PARALLEL), true, 1, 0};
    if (!loop.positions)
      loop = (tiled_loop){d, pp_hyperplane(p, task, hot, d, 0, PP_FORWARD), false, 1, 0};
    if (!loop.positions && pp_has_coordinate(batch | bounding, d))
      return false;
    if (pp_has_coordinate(batch, d))
      loop.width = loop.is_parallel ? MOST_BATCHES : 0;
    else if (pp_has_coordinate(bounding, d))
      loop.size = TRIANGLE_SIDE;
    else if (pp_has_coordinate(roles.columns, d))
      size_tiles(hot, roles.columns, true, column, is_triangle, &loop);
    else if (pp_has_coordinate(roles.rows, d))
      size_tiles(hot, roles.rows, false, pp_last_coordinate(roles.rows), is_triangle, &loop);
    if (loop.positions)
      *(loop.is_parallel ? &loops[n++] : &forward[n_forward++]) = loop;
  }
  bool is_factorisation = n == 0 && n_forward > 1;
  for (int i = 0, n_parallel = n; i < n_forward; i++) {
    if (is_factorisation && i >= n_forward - 2)
      forward[i].size = FACTOR_SIDE;
    if (n_parallel == 0 || pp_has_coordinate(bounding | batch, forward[i].d))
      loops[n++] = forward[i];
  }
  bool is_pipeline = is_factorisation && !task->is_threaded;

  pp_planner before = *p;
  pp_task tile = *task;
  for (int i = 0; i < n; i++) {
    pp_run run = loops[i].is_parallel    ? PP_RUN_THREADS
                 : i == 0 && is_pipeline ? PP_RUN_PIPELINE
                                         : PP_RUN_SERIAL;
    tile = pp_wrap_tiles(p, &tile, pp_axis_for(p, hot, loops[i].d, run, (int)loops[i].width),
                         loops[i].positions, loops[i].size);
  }
  for (int i = 0; i < n; i++)
    if (pp_has_coordinate(batch, loops[i].d) && loops[i].is_parallel)
      tile =
          pp_wrap(p, &tile, pp_axis_for(p, hot, loops[i].d, PP_RUN_SERIAL, 0), loops[i].positions);
  tile.is_blocked = tile.parts_private = true;
  if (n > 0 && plan_tile(p, &tile, is_factorisation))
    return p->gains[PP_GAIN_CONTRACTION] = true;
  *p = before;
  return false;
}

/* A triangular solve: a block of rows takes the sums over the rows before it side by side.  */
bool pp_try_solve(pp_planner *p, pp_task *task, const pp_shape *hot)
{
  enum { SOLVE_ROWS = 16 };
  pp_roles roles = {.rows = pp_access_coordinates(hot->statement->target) & hot->free};
  roles.sums = hot->free & ~roles.rows;
  if (task->is_tiled || !hot->statement->accumulator || __builtin_popcount(roles.rows) != 1 ||
      !roles.sums || !(pp_tied_to(p->ctx, hot->statement, roles.sums) & roles.rows))
    return false;
  int d = __builtin_ctz(roles.rows);
  isl_aff **positions = pp_hyperplane(p, task, hot, d, 0, PP_FORWARD);
  if (!positions)
    return false;
  pp_task tile =
      pp_wrap_tiles(p, task, pp_axis_for(p, hot, d, PP_RUN_SERIAL, 0), positions, SOLVE_ROWS);
  pp_piece_list pieces = {0};
  pp_shape shape = pp_shape_of(p, &tile, hot->index);
  int common = -1;
  PP_EACH (piece, tile.pieces)
    if (piece_index != hot->index)
      PP_PUSH(p->ctx, pieces, piece);
    else if (cut_common_sums(p, &pieces, &shape, tile.depth, roles))
      common = pieces.n - 1;
  tile = pp_task_of(p, &tile, pieces);
  int *component = PP_NEW_ARRAY(p->ctx, int, pieces.n);
  pp_components(p, &tile, false, component);
  if (common < 0 ||
      pp_components_task(p, &tile, component, component[common], component[common] + 1).pieces.n >
          1)
    return false;
  tile.is_threaded = tile.is_blocked = true; /* a block is too small to share out */
  tile.parts_private = p->gains[PP_GAIN_TILED] = true;
  pp_plan(p, tile);
  return true;
}
