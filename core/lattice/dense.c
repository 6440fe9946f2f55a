/* Dense coordinates for statements that lie on a lattice.

   The positions of a piece are a union of Z-polyhedra, whose Hermite forms end in a row that says

       position = offset(parameters, outer positions) + stride * z.

   The loop then runs over z, with the least common stride, and its body has a copy of a piece for
   each remainder that the piece takes.  That keeps the order whatever the offset and the stride
   are: the lattices only choose them so that most of the copies are empty.  */
#include "lattice/dense.h"

#include "lattice/zpolyhedron.h"

enum { MAX_STRIDE = 16, MAX_REMAINDERS = 64, MAX_EXTRA_COPIES = 8 };

/* Multiplies *USER by the number of remainders that the floors of PART can have.  */
static isl_stat count_remainders(isl_basic_set *part, void *user)
{
  isl_val **count = user;
  for (int i = 0; i < isl_basic_set_dim(part, isl_dim_div); i++) {
    isl_aff *quotient = isl_basic_set_get_div(part, i);
    *count = isl_val_mul(*count, isl_aff_get_denominator_val(quotient));
    isl_aff_free(quotient);
  }
  isl_basic_set_free(part);
  return isl_stat_ok;
}

static bool has_few_remainders(pp_context *ctx, const pp_piece *piece)
{
  isl_set *instances = isl_set_compute_divs(isl_set_copy(piece->instances));
  isl_val *count = isl_val_one(ctx->isl);
  isl_set_foreach_basic_set(instances, count_remainders, &count);
  bool are_few = count && isl_val_cmp_si(count, MAX_REMAINDERS) <= 0;
  isl_val_free(count);
  isl_set_free(instances);
  return are_few;
}

typedef PP_LIST(isl_aff *) aff_list;

static bool is_plain(isl_aff *position)
{
  isl_val *denominator = isl_aff_get_denominator_val(position);
  bool is_integer = isl_val_is_one(denominator) == isl_bool_true;
  isl_val_free(denominator);
  return is_integer && isl_aff_involves_locals(position) == isl_bool_false;
}

/* The parameters, and then the positions of PIECE at the levels that IS_USED marks.  */
static aff_list rows_of(pp_context *ctx, const pp_piece *piece, const bool *is_used)
{
  aff_list rows = {0};
  for (int i = 0; i < isl_set_dim(piece->instances, isl_dim_param); i++) {
    isl_local_space *space = isl_local_space_from_space(isl_set_get_space(piece->instances));
    PP_PUSH(ctx, rows, PP_OWN(ctx, isl_aff_var_on_domain(space, isl_dim_param, i)));
  }
  for (int d = 0; d < piece->depth; d++)
    if (is_used[d])
      PP_PUSH(ctx, rows, piece->levels[d].position);
  return rows;
}

/* The values that ROWS take together on the instances of PIECE.  */
static pp_zset values_of(pp_context *ctx, const pp_piece *piece, aff_list rows)
{
  int n_params = isl_set_dim(piece->instances, isl_dim_param);
  int n = n_params + piece->statement->depth;
  isl_mat *function = isl_mat_drop_rows(isl_mat_identity(ctx->isl, 1 + n), 1, n);
  function = isl_mat_add_zero_rows(function, rows.n);
  PP_EACH (row, rows) {
    function = isl_mat_set_element_val(function, 1 + row_index, 0, isl_aff_get_constant_val(row));
    for (int i = 0; i < n; i++)
      function = isl_mat_set_element_val(
          function, 1 + row_index, 1 + i,
          i < n_params ? isl_aff_get_coefficient_val(row, isl_dim_param, i)
                       : isl_aff_get_coefficient_val(row, isl_dim_in, i - n_params));
  }
  return pp_zset_image(ctx, pp_zset_from_set(ctx, isl_set_copy(piece->instances)),
                       PP_OWN(ctx, function));
}

/* Between the points of LATTICE in its last dimension; 1 if the others determine that.  */
static long stride_of(pp_context *ctx, isl_mat *lattice)
{
  int row = isl_mat_rows(lattice) - 1, column = pp_lattice_pivot(lattice, row);
  return column < 0 ? 1 : pp_val_to_long(ctx, isl_mat_get_element_val(lattice, row, column));
}

/* Solves the triangular LATTICE for its coordinates in terms of ROWS, and returns the value of its
   last row where the last coordinate is 0.  */
static isl_aff *offset_of(isl_mat *lattice, aff_list rows)
{
  isl_aff_list *z = isl_aff_list_alloc(isl_mat_get_ctx(lattice), rows.n);
  for (int row = 1;; row++) {
    isl_local_space *space = isl_local_space_from_space(isl_aff_get_domain_space(rows.at[0]));
    isl_aff *offset = isl_aff_val_on_domain(space, isl_mat_get_element_val(lattice, row, 0));
    for (int k = 0; k < isl_aff_list_size(z); k++)
      offset = isl_aff_add(offset, isl_aff_scale_val(isl_aff_list_get_at(z, k),
                                                     isl_mat_get_element_val(lattice, row, 1 + k)));
    if (row == rows.n) {
      isl_aff_list_free(z);
      return isl_aff_floor(offset);
    }
    isl_aff *ahead = isl_aff_sub(isl_aff_copy(rows.at[row - 1]), offset);
    int column = pp_lattice_pivot(lattice, row);
    if (column < 0)
      isl_aff_free(ahead);
    else
      z = isl_aff_list_add(
          z, isl_aff_scale_down_val(ahead, isl_mat_get_element_val(lattice, row, column)));
  }
}

/* The grid that one innermost loop is laid on.  */
typedef struct {
  bool is_used[PP_MAX_LEVELS]; /* the levels without floors, which are the lattice's dimensions */
  isl_mat *lattice;            /* that gives the offset */
  long stride;
} grid;

static void consider(pp_context *ctx, grid *g, isl_mat *lattice)
{
  long own = stride_of(ctx, lattice), multiple = g->stride;
  while (multiple <= MAX_STRIDE && own > 0 && multiple % own != 0)
    multiple += g->stride;
  if (multiple > g->stride)
    g->lattice = lattice;
  g->stride = multiple;
}

/* The join of a piece's lattices comes first: its offset serves all of them, as i + colour does. */
static bool find_grid(pp_context *ctx, const pp_piece *pieces, int n, grid *g)
{
  *g = (grid){.stride = 1};
  for (int d = 0; d < pieces->depth; d++) {
    g->is_used[d] = true;
    for (int i = 0; i < n; i++)
      g->is_used[d] &= is_plain(pieces[i].levels[d].position);
  }
  for (int i = 0; i < n && g->is_used[pieces->depth - 1]; i++) {
    if (!has_few_remainders(ctx, &pieces[i]))
      return false;
    pp_zset values = values_of(ctx, &pieces[i], rows_of(ctx, &pieces[i], g->is_used));
    isl_mat *join = NULL;
    PP_EACH (z, values)
      join = join ? pp_lattice_join(join, isl_mat_copy(z.lattice)) : isl_mat_copy(z.lattice);
    if (join)
      consider(ctx, g, PP_OWN(ctx, join));
    PP_EACH (z, values)
      consider(ctx, g, z.lattice);
  }
  return g->stride > 1 && g->stride <= MAX_STRIDE && !pp_failed(ctx);
}

/* Appends the instances of PIECE that are REMAINDER past the grid, if there are any.  */
static void add_copy(pp_context *ctx, pp_piece_list *body, pp_piece piece, const grid *g,
                     int remainder)
{
  pp_level *level = &piece.levels[piece.depth - 1];
  isl_aff *ahead = isl_aff_sub(isl_aff_copy(level->position),
                               offset_of(g->lattice, rows_of(ctx, &piece, g->is_used)));
  ahead = isl_aff_add_constant_si(ahead, -remainder);
  isl_basic_set *on_grid = isl_aff_zero_basic_set(
      isl_aff_mod_val(isl_aff_copy(ahead), isl_val_int_from_si(ctx->isl, g->stride)));
  piece.instances = PP_OWN(
      ctx, isl_set_intersect(isl_set_copy(piece.instances), isl_set_from_basic_set(on_grid)));
  level->position = PP_OWN(ctx, isl_aff_scale_down_ui(ahead, g->stride));
  if (!pp_is_empty(isl_set_copy(piece.instances)))
    PP_PUSH(ctx, *body, piece);
}

/* Whether the N PIECES are all the body of one loop whose positions may be renumbered, and might
   lie on a lattice.  Loops that run in groups or trail each other compare the positions of
   different iterations.  */
static bool is_candidate(const pp_piece *pieces, int n)
{
  int last = pieces->depth - 1;
  bool has_floors = false;
  for (int i = 0; i < n; i++) {
    if (pieces[i].depth != pieces->depth || pieces[i].date)
      return false;
    has_floors |= isl_set_involves_locals(pieces[i].instances) == isl_bool_true;
  }
  for (int d = 0; d <= last; d++) {
    pp_run run = pieces->levels[d].axis->run;
    if (run == PP_RUN_JAM || run == PP_RUN_CONTRACTION || (run == PP_RUN_LANES && d < last) ||
        (run == PP_RUN_PIPELINE && d >= last - 1))
      return false;
  }
  return has_floors || pieces->levels[last].axis->is_pinned;
}

/* The dense form of the loop whose body is the N PIECES; empty if it is to stay.  */
static pp_piece_list dense_loop(pp_context *ctx, const pp_piece *pieces, int n)
{
  pp_piece_list body = {0};
  grid g;
  if (!is_candidate(pieces, n) || !find_grid(ctx, pieces, n, &g))
    return body;
  for (int remainder = 0; remainder < g.stride; remainder++)
    for (int i = 0; i < n; i++)
      add_copy(ctx, &body, pieces[i], &g, remainder);
  pp_axis *axis = PP_NEW(ctx, pp_axis);
  *axis = *pieces->levels[pieces->depth - 1].axis;
  axis->stride = 1;
  for (int i = 0; i < body.n; i++)
    body.at[i].levels[pieces->depth - 1].axis = axis;
  if (body.n > n + (axis->run == PP_RUN_SERIAL ? MAX_EXTRA_COPIES : 0))
    body.n = 0;
  return body;
}

const pp_schedule *pp_make_dense(pp_context *ctx, const pp_schedule *schedule)
{
  const pp_piece_list *pieces = &schedule->pieces;
  pp_schedule *dense = PP_NEW(ctx, pp_schedule);
  *dense = *schedule;
  dense->pieces = (pp_piece_list){0};
  for (int i = 0; i < pieces->n;) {
    int depth = pieces->at[i].depth;
    bool opens_loop = depth > 0 && (i == 0 || pp_shared_depth(pieces, i - 1, i) < depth);
    int end = opens_loop ? pp_loop_span(pieces, i, depth - 1).end : i + 1;
    pp_piece_list body = opens_loop ? dense_loop(ctx, &pieces->at[i], end - i) : (pp_piece_list){0};
    if (body.n == 0)
      PP_PUSH(ctx, dense->pieces, pieces->at[i++]);
    else
      i = end;
    PP_EACH (piece, body)
      PP_PUSH(ctx, dense->pieces, piece);
  }
  return dense;
}
