/* Finds hyperplanes as Pluto does (Bondhugula et al., PLDI 2008).

   A piece's position is  c . x + shift.  By the affine form of Farkas' lemma, the coefficients of
   the functions that are not negative on a dependence form a cone.  The distance must lie in it to
   be legal, and so must w minus the distance for w to bound it.  The answer is the lexicographic
   minimum of w, the size of the coefficients and that of the shifts.  Each unknown is the
   difference of two that are not negative, so that it can have either sign.

   Pluto keeps hyperplanes independent by constraints on every statement.  Here the caller names the
   coordinate of one, the anchor, and the dependences carry the others along.  */
#include "auto/planner.h"

enum { MOST_PIECES = 32, MOST_COEFFICIENT = 8, MOST_SHIFT = 64, MOST_DISTANCE = 64 };
/* The first columns of a constraint.  Each piece's unknowns follow.  */
enum { CONSTANT, BOUND, COEFFICIENT_SUM, SHIFT_SUM, FIRST_UNKNOWN };

typedef PP_LIST(isl_basic_set *) cone_list;

struct pp_cones {
  cone_list all, direct; /* one for each convex part of an edge */
};

typedef struct {
  pp_context *ctx;
  const pp_task *task;
  int *starts, n_columns;
  int *natural, sign;   /* each piece's position is its natural coordinate, plus the unknowns */
  PP_LIST(long *) rows; /* each is not negative */
} problem;

/* The column of the positive part of the coefficient D of a piece; -1 stands for the shift.  Inner
   coordinates come first, so that the minimum prefers outer ones.  */
static int column_of(const problem *q, int piece, int d)
{
  return q->starts[piece] + 2 * (q->task->pieces.at[piece].statement->depth - 1 - d);
}

static long *new_row(problem *q)
{
  long *row = PP_NEW_ARRAY(q->ctx, long, q->n_columns);
  PP_PUSH(q->ctx, q->rows, row);
  return row;
}

static void add_negation(problem *q, const long *row)
{
  long *negated = new_row(q);
  for (int i = 0; i < q->n_columns; i++)
    negated[i] = -row[i];
}

static void add_unknown(const problem *q, long *row, int piece, int d, long factor)
{
  row[column_of(q, piece, d)] += factor;
  row[column_of(q, piece, d) + 1] -= factor;
  if (d >= 0 && d == q->natural[piece])
    row[CONSTANT] += factor * q->sign;
}

/* Requires that SIGN times the distance of EDGE, plus w if SIGN is negative, lies in CONE.  */
static void require_in_cone(problem *q, const pp_edge *edge, isl_basic_set *cone, int sign)
{
  int n_source = q->task->pieces.at[edge->source].statement->depth;
  for (int equal = 0; equal < 2; equal++) {
    isl_mat *matrix = (equal ? isl_basic_set_equalities_matrix : isl_basic_set_inequalities_matrix)(
        cone, isl_dim_set, isl_dim_cst, isl_dim_param, isl_dim_div);
    for (int r = 0; r < isl_mat_rows(matrix); r++) {
      long *row = new_row(q);
      for (int c = 0; c < isl_basic_set_dim(cone, isl_dim_set); c++) {
        long factor = pp_val_to_long(q->ctx, isl_mat_get_element_val(matrix, r, c));
        if (c <= n_source)
          add_unknown(q, row, edge->source, c - 1, -sign * factor);
        if (c == 0 || c > n_source)
          add_unknown(q, row, edge->sink, c ? c - 1 - n_source : -1, sign * factor);
        if (c == 0 && sign < 0)
          row[BOUND] += factor;
      }
      if (equal)
        add_negation(q, row);
    }
    isl_mat_free(matrix);
  }
}

/* The pairs of PART that are nearest in the source loop that carries it.  The others follow from
   those, and have no bound.  */
static isl_basic_set *direct_pairs(const pp_task *task, const pp_edge *edge, isl_basic_set *part)
{
  const pp_statement *source = task->pieces.at[edge->source].statement;
  const pp_statement *sink = task->pieces.at[edge->sink].statement;
  isl_set *pairs = isl_set_from_basic_set(part);
  for (int d = 0; d < source->depth && d < sink->depth && source->loops[d] == sink->loops[d]; d++) {
    isl_aff *behind = isl_aff_sub(pp_coordinate(pairs, d), pp_coordinate(pairs, source->depth + d));
    bool is_carried = pp_is_empty(pp_at_least(isl_set_copy(pairs), isl_aff_copy(behind), 0));
    if (is_carried)
      return isl_set_simple_hull(pp_at_least(pairs, behind, -2));
    isl_aff_free(behind);
  }
  return isl_set_simple_hull(pairs);
}

static const cone_list *cones_of(pp_context *ctx, pp_task *task, int index, bool direct)
{
  if (!task->cones)
    task->cones = PP_NEW_ARRAY(ctx, struct pp_cones, task->edges.n);
  cone_list *cones = direct ? &task->cones[index].direct : &task->cones[index].all;
  const pp_edge *edge = &task->edges.at[index];
  if (cones->n)
    return cones;
  isl_set *pairs = isl_set_remove_divs(isl_set_project_out_all_params(isl_set_copy(edge->pairs)));
  pairs = isl_set_flatten(pairs);
  isl_basic_set_list *parts = isl_set_get_basic_set_list(pairs);
  for (int i = 0; i < isl_basic_set_list_size(parts); i++) {
    isl_basic_set *part = isl_basic_set_list_get_at(parts, i);
    part = isl_basic_set_remove_divs(direct ? direct_pairs(task, edge, part) : part);
    if (isl_basic_set_is_empty(part) == isl_bool_false)
      PP_PUSH(ctx, *cones,
              PP_OWN(ctx, isl_basic_set_coefficients(isl_basic_set_remove_redundancies(part))));
    else
      isl_basic_set_free(part);
  }
  isl_basic_set_list_free(parts);
  isl_set_free(pairs);
  return cones;
}

static void add_ranges(problem *q, const pp_shape *anchor, pp_coordinates skewed,
                       long most_distance)
{
  long *coefficients = new_row(q), *shifts = new_row(q), *bound = new_row(q);
  coefficients[COEFFICIENT_SUM] = shifts[SHIFT_SUM] = new_row(q)[BOUND] = 1;
  bound[BOUND] = -1;
  bound[CONSTANT] = most_distance;
  PP_EACH (piece, q->task->pieces)
    for (int d = -1; d < piece.statement->depth; d++) {
      bool is_fixed = piece_index == anchor->index && (d < 0 || !pp_has_coordinate(skewed, d));
      for (int column = column_of(q, piece_index, d), end = column + 2; column < end; column++) {
        long *below = new_row(q);
        below[column] = (d < 0 ? shifts : coefficients)[column] = -1;
        below[CONSTANT] = is_fixed ? 0 : d < 0 ? MOST_SHIFT : MOST_COEFFICIENT;
        new_row(q)[column] = 1;
      }
    }
}

static isl_aff **positions_at(const problem *q, isl_point *solution)
{
  pp_context *ctx = q->ctx;
  isl_aff **positions = PP_NEW_ARRAY(ctx, isl_aff *, q->task->pieces.n);
  PP_EACH (piece, q->task->pieces) {
    isl_aff *position = isl_aff_zero_on_domain_space(isl_set_get_space(piece.instances));
    for (int d = -1; d < piece.statement->depth; d++) {
      int column = column_of(q, piece_index, d) - 1;
      long value = d >= 0 && d == q->natural[piece_index] ? q->sign : 0;
      if (solution)
        value +=
            pp_val_to_long(ctx, isl_point_get_coordinate_val(solution, isl_dim_set, column)) -
            pp_val_to_long(ctx, isl_point_get_coordinate_val(solution, isl_dim_set, column + 1));
      position = d < 0 ? isl_aff_set_constant_si(position, (int)value)
                       : isl_aff_set_coefficient_si(position, isl_dim_in, d, (int)value);
    }
    positions[piece_index] = PP_OWN(ctx, position);
  }
  return positions;
}

static isl_aff **solve(const problem *q)
{
  isl_ctx *isl = q->ctx->isl;
  isl_mat *rows = isl_mat_alloc(isl, q->rows.n, q->n_columns);
  PP_EACH (row, q->rows)
    for (int c = 0; c < q->n_columns; c++)
      rows = isl_mat_set_element_si(rows, row_index, c, (int)row[c]);
  isl_basic_set *feasible = isl_basic_set_from_constraint_matrices(
      isl_space_set_alloc(isl, 0, q->n_columns - 1), isl_mat_alloc(isl, 0, q->n_columns), rows,
      isl_dim_cst, isl_dim_set, isl_dim_div, isl_dim_param);
  isl_basic_set *anywhere = isl_basic_set_universe(isl_space_params_alloc(isl, 0));
  isl_set *least = isl_basic_set_partial_lexmin(feasible, anywhere, NULL);
  isl_point *solution = PP_OWN(q->ctx, isl_set_sample_point(least));
  return isl_point_is_void(solution) == isl_bool_false ? positions_at(q, solution) : NULL;
}

static bool edge_has_distances(const pp_task *task, const pp_edge *edge, isl_aff *const *positions,
                               long least, long most)
{
  pp_piece source = {.instances = task->pieces.at[edge->source].instances};
  pp_piece sink = {.instances = task->pieces.at[edge->sink].instances};
  source.levels[0].position = positions[edge->source];
  sink.levels[0].position = positions[edge->sink];
  return (pp_is_empty(pp_at_least(isl_set_copy(edge->pairs),
                                  isl_aff_neg(pp_distance(&source, &sink, 0)), 1 - least))) &&
         (most == PP_UNBOUNDED ||
          pp_is_empty(
              pp_at_least(isl_set_copy(edge->pairs), pp_distance(&source, &sink, 0), most + 1)));
}

bool pp_has_distances(const pp_task *task, isl_aff *const *positions, long least, long most)
{
  PP_EACH (edge, task->edges)
    if (!edge_has_distances(task, &edge, positions, least, most))
      return false;
  return true;
}

static isl_aff **search(pp_planner *p, problem q, pp_task *task, const pp_shape *anchor,
                        pp_coordinates skewed, pp_crossing crossing)
{
  /* Most loops need no integer program: the natural positions do, or the anchor's own fails.  */
  isl_aff **natural = positions_at(&q, NULL);
  long most = crossing == PP_PARALLEL ? 0 : PP_UNBOUNDED;
  PP_EACH (edge, task->edges)
    if (!skewed && edge.source == anchor->index && edge.sink == anchor->index &&
        !edge_has_distances(task, &edge, natural, 0, most))
      return NULL;
  if (crossing != PP_NEAR && pp_has_distances(task, natural, 0, most))
    return natural;
  if (task->pieces.n > MOST_PIECES || p->effort == PP_EFFORT_SOURCE_LOOPS)
    return NULL;

  add_ranges(&q, anchor, skewed, crossing == PP_NEAR ? MOST_DISTANCE : 0);
  PP_EACH (edge, task->edges) {
    PP_EACH (cone, *cones_of(p->ctx, task, edge_index, false))
      require_in_cone(&q, &edge, cone, 1);
    if (crossing == PP_FORWARD)
      continue;
    PP_EACH (cone, *cones_of(p->ctx, task, edge_index, crossing == PP_NEAR))
      require_in_cone(&q, &edge, cone, -1);
  }
  return pp_failed(p->ctx) ? NULL : solve(&q);
}

isl_aff **pp_hyperplane(pp_planner *p, pp_task *task, const pp_shape *anchor, int d,
                        pp_coordinates skewed, pp_crossing crossing)
{
  int n = task->pieces.n;
  problem q = {
      p->ctx,   task, PP_NEW_ARRAY(p->ctx, int, n), FIRST_UNKNOWN, PP_NEW_ARRAY(p->ctx, int, n),
      .sign = 1};
  PP_EACH (piece, task->pieces) {
    q.starts[piece_index] = q.n_columns;
    q.n_columns += 2 * (piece.statement->depth + 1);
    q.natural[piece_index] = task->natural                ? task->natural[piece_index]
                             : d < piece.statement->depth ? d
                                                          : -1;
  }
  isl_aff **positions = search(p, q, task, anchor, skewed, crossing);
  q.sign = -1;
  return positions || crossing != PP_FORWARD ? positions
                                             : search(p, q, task, anchor, skewed, crossing);
}
