/* Z-polyhedra in image representation, and their unions.  */
#include "lattice/zpolyhedron.h"

#define COLUMNS isl_dim_cst, isl_dim_param, isl_dim_set, isl_dim_div

/* The points of SPACE that FUNCTION sends into POLYHEDRON.  Takes SPACE and POLYHEDRON.  */
static isl_basic_set *pull_back_to(isl_space *space, isl_basic_set *polyhedron, isl_mat *function)
{
  isl_mat *equalities = isl_basic_set_equalities_matrix(polyhedron, COLUMNS);
  isl_mat *inequalities = isl_basic_set_inequalities_matrix(polyhedron, COLUMNS);
  isl_basic_set_free(polyhedron);
  return isl_basic_set_from_constraint_matrices(
      space, isl_mat_product(equalities, isl_mat_copy(function)),
      isl_mat_product(inequalities, isl_mat_copy(function)), COLUMNS);
}

static isl_space *arguments_of(isl_mat *function)
{
  if (isl_mat_cols(function) < 1)
    return NULL;
  return isl_space_set_alloc(isl_mat_get_ctx(function), 0, isl_mat_cols(function) - 1);
}

static isl_basic_set *pull_back(isl_basic_set *polyhedron, isl_mat *function)
{
  return pull_back_to(arguments_of(function), polyhedron, function);
}

/* Changes to coordinates in which *POLYHEDRON has full dimension and *FUNCTION is in Hermite normal
   form, followed by columns of zeros.  */
static void change_coordinates(isl_basic_set **polyhedron, isl_mat **function)
{
  *polyhedron = isl_basic_set_detect_equalities(*polyhedron);
  isl_mat *span = pp_lattice_of_solutions(isl_basic_set_equalities_matrix(*polyhedron, COLUMNS));
  isl_mat *change = NULL;
  *function =
      isl_mat_left_hermite(isl_mat_product(*function, isl_mat_copy(span)), 0, &change, NULL);
  change = isl_mat_product(span, change);
  *polyhedron = isl_basic_set_remove_redundancies(pull_back(*polyhedron, change));
  isl_mat_free(change);
}

/* In the new coordinates the kernel of the function is the last ones, and LeVerge's condition says
   that no constraint depends on them.  Where one does, as in { i + 3j : 0 <= j <= i <= 3 }, they
   are eliminated as existential variables, which leaves floors and so a union.  */
bool pp_zset_add_image(pp_context *ctx, pp_zset *set, isl_basic_set *polyhedron, isl_mat *function)
{
  if (isl_basic_set_is_empty(polyhedron) != isl_bool_false) {
    isl_basic_set_free(polyhedron);
    isl_mat_free(function);
    return true;
  }
  change_coordinates(&polyhedron, &function);
  int rank = isl_mat_initial_non_zero_cols(function) - 1;
  int kernel = isl_mat_cols(function) - 1 - rank;
  isl_mat *lattice = PP_OWN(ctx, isl_mat_drop_cols(function, 1 + rank, kernel));
  isl_bool involves_kernel = isl_basic_set_involves_dims(polyhedron, isl_dim_set, rank, kernel);
  polyhedron = isl_basic_set_project_out(polyhedron, isl_dim_set, rank, kernel);
  if (involves_kernel == isl_bool_false) {
    polyhedron = isl_basic_set_remove_divs(polyhedron);
    PP_PUSH(ctx, *set, (pp_zpolyhedron){lattice, PP_OWN(ctx, polyhedron)});
    return true;
  }
  pp_zset parts = pp_zset_from_set(ctx, isl_set_from_basic_set(polyhedron));
  PP_EACH (z, parts)
    pp_zset_add_image(ctx, set, isl_basic_set_copy(z.coordinates),
                      isl_mat_product(isl_mat_copy(lattice), isl_mat_copy(z.lattice)));
  return false;
}

typedef struct {
  pp_context *ctx;
  pp_zset set;
  isl_basic_set *part; /* the one with floors that is being split */
} splitter;

/* Over the dimensions of LIFTED, which has one more for each floor of PART: the remainder e - d q
   that goes with floor number INDEX, q = floor(e / d).  Stores d in *DIVISOR.  */
static isl_constraint *remainder_of(isl_basic_set *part, int index, isl_basic_set *lifted,
                                    isl_val **divisor)
{
  isl_aff *quotient = isl_basic_set_get_div(part, index);
  *divisor = isl_aff_get_denominator_val(quotient);
  isl_aff *dividend = isl_aff_scale_val(quotient, isl_val_copy(*divisor));
  isl_constraint *remainder = isl_constraint_alloc_equality(isl_basic_set_get_local_space(lifted));
  int n = isl_basic_set_dim(part, isl_dim_set);
  for (int i = 0; i < n + index; i++)
    remainder = isl_constraint_set_coefficient_val(
        remainder, isl_dim_set, i,
        isl_aff_get_coefficient_val(dividend, i < n ? isl_dim_in : isl_dim_div, i < n ? i : i - n));
  remainder = isl_constraint_set_coefficient_val(remainder, isl_dim_set, n + index,
                                                 isl_val_neg(isl_val_copy(*divisor)));
  remainder = isl_constraint_set_constant_val(remainder, isl_aff_get_constant_val(dividend));
  isl_aff_free(dividend);
  return remainder;
}

/* Once every remainder is fixed, the floors are affine functions on a lattice.  Takes LIFTED.  */
static void split_by_remainders(splitter *s, isl_basic_set *lifted, int index)
{
  int n = isl_basic_set_dim(s->part, isl_dim_set);
  if (index >= isl_basic_set_dim(s->part, isl_dim_div) ||
      isl_basic_set_is_empty(lifted) != isl_bool_false) {
    int n_floors = isl_basic_set_dim(s->part, isl_dim_div);
    isl_mat *all = isl_mat_identity(s->ctx->isl, 1 + n + n_floors);
    pp_zset_add_image(s->ctx, &s->set, lifted, isl_mat_drop_rows(all, 1 + n, n_floors));
    return;
  }
  isl_val *divisor;
  isl_constraint *remainder = remainder_of(s->part, index, lifted, &divisor);
  for (long r = 0; isl_val_cmp_si(divisor, r) > 0 && !pp_failed(s->ctx); r++) {
    split_by_remainders(
        s, isl_basic_set_add_constraint(isl_basic_set_copy(lifted), isl_constraint_copy(remainder)),
        index + 1);
    isl_val *next = isl_val_sub_ui(isl_constraint_get_constant_val(remainder), 1);
    remainder = isl_constraint_set_constant_val(remainder, next);
  }
  isl_val_free(divisor);
  isl_constraint_free(remainder);
  isl_basic_set_free(lifted);
}

static isl_stat split_part(isl_basic_set *part, void *user)
{
  splitter *s = user;
  s->part = part;
  split_by_remainders(s, isl_basic_set_flatten(isl_basic_set_lift(isl_basic_set_copy(part))), 0);
  isl_basic_set_free(part);
  return pp_failed(s->ctx) ? isl_stat_error : isl_stat_ok;
}

pp_zset pp_zset_from_set(pp_context *ctx, isl_set *set)
{
  splitter s = {.ctx = ctx};
  set = isl_set_move_dims(set, isl_dim_set, 0, isl_dim_param, 0, isl_set_dim(set, isl_dim_param));
  set = isl_set_compute_divs(isl_set_make_disjoint(isl_set_compute_divs(set)));
  isl_set_foreach_basic_set(set, split_part, &s);
  isl_set_free(set);
  return s.set;
}

/* The left inverse of the lattice gives a point's coordinates, times a positive number.  */
isl_basic_set *pp_zpolyhedron_bounds(pp_zpolyhedron z, isl_space *space)
{
  isl_mat *rows = isl_mat_transpose(isl_mat_copy(z.lattice));
  isl_mat *inverse = isl_mat_transpose(isl_mat_right_inverse(isl_mat_copy(rows)));
  inverse = isl_mat_drop_rows(inverse, isl_mat_rows(rows), isl_mat_cols(rows) - isl_mat_rows(rows));
  isl_mat *inequalities = isl_basic_set_inequalities_matrix(z.coordinates, COLUMNS);
  return isl_basic_set_from_constraint_matrices(space,
                                                isl_mat_transpose(isl_mat_right_kernel(rows)),
                                                isl_mat_product(inequalities, inverse), COLUMNS);
}

/* The equations [-1 | lattice] over (1, point, coordinates), with the coordinates existential.  */
isl_basic_set *pp_zpolyhedron_to_set(pp_zpolyhedron z, isl_space *space)
{
  int n = isl_mat_rows(z.lattice) - 1;
  isl_mat *equations = isl_mat_insert_zero_cols(isl_mat_copy(z.lattice), 1, n);
  for (int i = 1; i <= n; i++)
    equations = isl_mat_set_element_si(equations, i, i, -1);
  isl_mat *none = isl_mat_drop_rows(isl_mat_copy(equations), 0, 1 + n);
  isl_basic_set *lattice = isl_basic_set_from_constraint_matrices(
      isl_space_copy(space), isl_mat_drop_rows(equations, 0, 1), none, COLUMNS);
  return isl_basic_set_intersect(lattice, pp_zpolyhedron_bounds(z, space));
}

/* Adds the points F(x) for which x is in DOMAIN and G(x) in Z.  */
static void add_meeting(pp_context *ctx, pp_zset *set, isl_basic_set *domain, isl_mat *f,
                        isl_mat *g, pp_zpolyhedron z)
{
  isl_mat *arguments, *coordinates;
  pp_functions_meet(g, z.lattice, &arguments, &coordinates);
  if (isl_mat_cols(arguments) > 0)
    pp_zset_add_image(
        ctx, set,
        isl_basic_set_intersect(pull_back(isl_basic_set_copy(domain), arguments),
                                pull_back(isl_basic_set_copy(z.coordinates), coordinates)),
        isl_mat_product(isl_mat_copy(f), isl_mat_copy(arguments)));
  isl_mat_free(arguments);
  isl_mat_free(coordinates);
}

pp_zset pp_zset_intersect(pp_context *ctx, pp_zset a, pp_zset b)
{
  pp_zset result = {0};
  PP_EACH (x, a)
    PP_EACH (y, b)
      add_meeting(ctx, &result, x.coordinates, x.lattice, x.lattice, y);
  return result;
}

pp_zset pp_zset_image(pp_context *ctx, pp_zset set, isl_mat *function)
{
  pp_zset result = {0};
  PP_EACH (z, set)
    pp_zset_add_image(ctx, &result, isl_basic_set_copy(z.coordinates),
                      isl_mat_product(isl_mat_copy(function), isl_mat_copy(z.lattice)));
  return result;
}

pp_zset pp_zset_preimage(pp_context *ctx, pp_zset set, isl_mat *function)
{
  pp_zset result = {0};
  if (!function)
    return result;
  isl_basic_set *everything = isl_basic_set_universe(arguments_of(function));
  isl_mat *identity = isl_mat_identity(ctx->isl, isl_mat_cols(function));
  PP_EACH (z, set)
    add_meeting(ctx, &result, everything, identity, function, z);
  isl_mat_free(identity);
  isl_basic_set_free(everything);
  return result;
}

/* Adds the points of Z whose coordinates are in the image of PART under FUNCTION.  Takes both.  */
static void add_part(pp_context *ctx, pp_zset *set, pp_zpolyhedron z, isl_basic_set *part,
                     isl_mat *function)
{
  part = isl_basic_set_intersect(part, pull_back(isl_basic_set_copy(z.coordinates), function));
  pp_zset_add_image(ctx, set, part, isl_mat_product(isl_mat_copy(z.lattice), function));
}

/* The function onto the points that agree with LATTICE above ROW, and in ROW are ahead of it by
   SHIFT, plus STEP times argument number COLUMN.  Their later entries are free.  */
static isl_mat *leaving_at(isl_mat *lattice, int row, int column, long shift, isl_val *step)
{
  int n_free = isl_mat_rows(lattice) - row - 1;
  isl_mat *top = isl_mat_drop_rows(isl_mat_copy(lattice), row + 1, n_free);
  top = isl_mat_add_zero_cols(isl_mat_drop_cols(top, column, isl_mat_cols(lattice) - column), 1);
  top = isl_mat_set_element_val(top, row, column, step);
  if (!top)
    return NULL;
  isl_ctx *isl = isl_mat_get_ctx(top);
  isl_val *constant =
      isl_val_add(isl_mat_get_element_val(top, row, 0), isl_val_int_from_si(isl, shift));
  return isl_mat_diagonal(isl_mat_set_element_val(top, row, 0, constant),
                          isl_mat_identity(isl, n_free));
}

/* Adds the points of Z whose coordinates are off LATTICE, sorted by the first row where they leave
   it: into each other remainder of a pivot, or to either side of a row without one.  So the number
   of parts is the sum of the pivots, where that of the cosets is their product.  */
static void add_off_lattice(pp_context *ctx, pp_zset *set, pp_zpolyhedron z, isl_mat *lattice)
{
  int column = 1;
  for (int row = 1; row < isl_mat_rows(lattice); row++) {
    if (pp_lattice_pivot(lattice, row) < 0) {
      for (int side = -1; side <= 1; side += 2) {
        isl_mat *f = leaving_at(lattice, row, column, side, isl_val_int_from_si(ctx->isl, side));
        isl_basic_set *half =
            isl_basic_set_lower_bound_val(isl_basic_set_universe(arguments_of(f)), isl_dim_set,
                                          column - 1, isl_val_zero(ctx->isl));
        add_part(ctx, set, z, half, f);
      }
      continue;
    }
    isl_val *pivot = isl_mat_get_element_val(lattice, row, column);
    for (long r = 1; isl_val_cmp_si(pivot, r) > 0 && !pp_failed(ctx); r++) {
      isl_mat *f = leaving_at(lattice, row, column, r, isl_val_copy(pivot));
      add_part(ctx, set, z, isl_basic_set_universe(arguments_of(f)), f);
    }
    isl_val_free(pivot);
    column++;
  }
}

/* In the coordinates of A, B is a Z-polyhedron too: A - B is off its lattice, or out of bounds.  */
static void add_difference(pp_context *ctx, pp_zset *set, pp_zpolyhedron a, pp_zpolyhedron b)
{
  if (pp_zset_intersect(ctx, (pp_zset){&a, 1, 1}, (pp_zset){&b, 1, 1}).n == 0) {
    PP_PUSH(ctx, *set, a);
    return;
  }
  pp_zset within = pp_zset_preimage(ctx, (pp_zset){&b, 1, 1}, a.lattice);
  PP_EACH (z, within) {
    add_off_lattice(ctx, set, a, z.lattice);
    isl_set *rest = isl_set_subtract(
        isl_set_from_basic_set(pull_back(isl_basic_set_copy(a.coordinates), z.lattice)),
        isl_set_from_basic_set(isl_basic_set_copy(z.coordinates)));
    isl_basic_set_list *parts = isl_set_get_basic_set_list(rest);
    for (int i = 0; i < isl_basic_set_list_size(parts); i++)
      add_part(ctx, set, a, isl_basic_set_list_get_at(parts, i), isl_mat_copy(z.lattice));
    isl_basic_set_list_free(parts);
    isl_set_free(rest);
  }
}

pp_zset pp_zset_subtract(pp_context *ctx, pp_zset a, pp_zset b)
{
  PP_EACH (y, b) {
    pp_zset rest = {0};
    PP_EACH (x, a)
      add_difference(ctx, &rest, x, y);
    a = rest;
  }
  return a;
}

bool pp_zset_is_equal(pp_context *ctx, pp_zset a, pp_zset b)
{
  return pp_zset_subtract(ctx, a, b).n == 0 && pp_zset_subtract(ctx, b, a).n == 0 &&
         !pp_failed(ctx);
}
