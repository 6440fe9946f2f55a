/* Delinearisation: finds strides for an array, and splits each offset into subscripts.

       a[(i + 1) * (n + 2) + j]    a[i * (n + 2) + n + 1 - j]     strides  n + 2, 1
       a(i + 1, j)                 a(i, n + 1 - j)

   Any split is exact, since offset = sum of stride * subscript.  It says no more about dependences
   than the truth if each inner subscript stays within one row's length, which extent.c guards.  So
   the search is for a split under which that guard can pass when sizes are large.  Strides with
   parameters are found first, from the factors of the coordinates, and then constant ones.  */
#include "model/shape.h"

#include <stdlib.h>
#include <string.h>

enum { LARGE = 16, SHORTEST_GUESSED_ROW = 8, MAX_ATTEMPTS = 8 };

typedef struct {
  pp_modeller *m;
  const pp_storage *storage;
  pp_shape best;
  int n_wild; /* in BEST */
  int n_attempts;
} search;

typedef PP_LIST(pp_shape) shape_list;
typedef PP_LIST(const pp_polynomial *) stride_list;

/* ---- Whether subscripts fit their rows ---- */

isl_map *pp_subscript_map(pp_modeller *m, const pp_shape *shape, const pp_use *use, int d)
{
  if (use->is_wild || !pp_is_affine(use->subscripts[d]))
    return NULL;
  isl_map *map =
      isl_map_from_pw_aff(pp_affine(m, use->subscripts[d], use->reference->scope->depth));
  if (d == shape->rank - 1 && use->width > 1) {
    isl_set *within = isl_set_lower_bound_si(pp_universe(m, 1), isl_dim_set, 0, 0);
    within = isl_set_upper_bound_si(within, isl_dim_set, 0, use->width - 1);
    isl_map *rest = isl_map_intersect_range(isl_map_universe(isl_map_get_space(map)), within);
    map = isl_map_sum(map, rest);
  }
  return isl_map_intersect_domain(map, isl_set_copy(use->reference->domain));
}

static isl_set *add_values(pp_modeller *m, isl_set *values, const pp_shape *shape,
                           const pp_use *use, int d)
{
  isl_map *map = pp_subscript_map(m, shape, use, d);
  if (!map)
    return values;
  isl_set *own = isl_set_intersect_params(isl_map_range(map), isl_set_copy(m->context));
  return isl_set_union(values, pp_shed_locals(own));
}

static isl_set *no_values(pp_modeller *m)
{
  return isl_set_empty(isl_space_set_alloc(m->ctx->isl, 0, 1));
}

/* Whether uses that differ from USE by constants alone reach as low and as high in subscript D.  */
static bool is_enclosed(const pp_shape *shape, const pp_use *use, int d)
{
  bool has_lower = false, has_higher = false;
  int64_t gap;
  EACH_USE (other, *shape)
    if (other->reference->domain == use->reference->domain && other->width == use->width &&
        pp_poly_differ_by_constant(other->subscripts[d], use->subscripts[d], &gap)) {
      has_lower |= gap < 0 || (gap == 0 && other < use);
      has_higher |= gap > 0 || (gap == 0 && other < use);
    }
  return has_lower && has_higher;
}

isl_set *pp_subscript_values(pp_modeller *m, const pp_shape *shape, int d)
{
  isl_set *values = no_values(m);
  EACH_USE (use, *shape)
    if (!is_enclosed(shape, use, d))
      values = add_values(m, values, shape, use, d);
  return pp_coalesce(values);
}

/* Returns the quotient, and leaves the remainder in *POLY.  */
static const pp_polynomial *divide(pp_context *ctx, const pp_polynomial **poly,
                                   const pp_polynomial *stride)
{
  const pp_polynomial *quotient = pp_poly_constant(ctx, 0);
  for (int round = 0; round < PP_MAX_DEGREE; round++) {
    const pp_polynomial *more = pp_poly_leading_quotient(ctx, *poly, stride);
    if (!more || !more->n)
      break;
    quotient = pp_poly_add(ctx, quotient, more);
    *poly = pp_poly_sub(ctx, *poly, pp_poly_mul(ctx, more, stride));
  }
  return quotient;
}

const pp_polynomial *pp_row_length(pp_context *ctx, const pp_shape *shape, int d)
{
  const pp_polynomial *rest = shape->strides[d - 1];
  const pp_polynomial *length = divide(ctx, &rest, shape->strides[d]);
  return rest && !rest->n && pp_is_affine(length) ? length : NULL;
}

isl_set *pp_overrun(pp_modeller *m, isl_set *values, const pp_polynomial *length)
{
  isl_set *gaps = isl_map_deltas(isl_map_from_domain_and_range(isl_set_copy(values), values));
  const pp_polynomial *gap = pp_poly_of(m, pp_coordinate_atom(m, 0));
  gaps = isl_set_intersect(gaps, pp_nonnegative(m, pp_poly_sub(m->ctx, gap, length), 1));
  gaps = isl_set_intersect(gaps, pp_nonnegative(m, pp_poly_add(m->ctx, gap, length), 1));
  return isl_set_params(gaps);
}

/* The context, with each parameter of SET at least SIZE, and each product far above its factors. */
static isl_set *large_sizes(pp_modeller *m, isl_set *set, int size)
{
  pp_context *ctx = m->ctx;
  isl_set *large = isl_set_copy(m->context);
  for (int i = 0; i < isl_set_dim(set, isl_dim_param); i++) {
    pp_atom *atom =
        isl_id_get_user(PP_OWN(ctx, isl_set_get_dim_id(set, isl_dim_param, (unsigned)i)));
    if (!atom || atom->high < size)
      continue;
    const pp_polynomial *value = pp_poly_of(m, atom);
    for (int f = -1; f < atom->factors.degree; f++) {
      const pp_polynomial *least =
          f < 0 ? pp_poly_constant(ctx, 1) : pp_poly_atom(ctx, atom->factors.atoms[f]);
      least = pp_poly_scale(ctx, least, f < 0 ? size : LARGE, 1);
      large = isl_set_intersect(
          large, isl_set_params(pp_nonnegative(m, pp_poly_sub(ctx, value, least), 0)));
    }
  }
  return large;
}

/* Whether VALUES, which it takes, fit into a row of LENGTH for sizes of at least SIZE, and not by a
   coincidence of sizes alone.  */
static bool can_fit(pp_modeller *m, isl_set *values, const pp_polynomial *length, int size)
{
  isl_set *overrun = PP_OWN(m->ctx, isl_set_remove_divs(pp_overrun(m, values, length)));
  if (isl_set_is_empty(overrun) != isl_bool_false)
    return true;
  isl_set *fits =
      pp_within_known(m, isl_set_subtract(large_sizes(m, overrun, size), isl_set_copy(overrun)));
  isl_basic_set *hull = isl_set_affine_hull(isl_set_remove_divs(fits));
  return isl_basic_set_is_universe(PP_OWN(m->ctx, hull)) == isl_bool_true;
}

static void carry(pp_context *ctx, pp_use *use, int d, const pp_polynomial *length, int rows)
{
  use->subscripts[d - 1] = pp_poly_plus(ctx, use->subscripts[d - 1], rows);
  use->subscripts[d] = pp_poly_sub(ctx, use->subscripts[d], pp_poly_scale(ctx, length, rows, 1));
}

/* Moves USE into the row's window that the VALUES so far span, or gives it up.  */
static isl_set *admit(pp_modeller *m, const pp_shape *shape, pp_use *use, int d, isl_set *values,
                      int size)
{
  static const int moves[] = {0, -1, 2};
  const pp_polynomial *length = pp_row_length(m->ctx, shape, d);
  for (int i = 0; i < 3; i++) {
    carry(m->ctx, use, d, length, moves[i]);
    isl_set *more = pp_coalesce(add_values(m, isl_set_copy(values), shape, use, d));
    if (can_fit(m, isl_set_copy(more), length, size)) {
      isl_set_free(values);
      return more;
    }
    isl_set_free(more);
  }
  use->is_wild = true;
  return values;
}

/* From 0 to 3.  The plainest use, such as a[i * n + j], decides where rows begin.  */
static int plainness(const pp_use *use, int d)
{
  const pp_polynomial *row = use->subscripts[d - 1];
  int n_varying = pp_poly_varies(use->subscripts[d]) + pp_poly_varies(row);
  return n_varying + (n_varying == 2 && pp_poly_constant_term(row) == 0);
}

/* Settles the carries from subscript D into the one before it.  */
static void settle(pp_modeller *m, pp_shape *shape, int d, int size)
{
  const pp_polynomial *length = pp_row_length(m->ctx, shape, d);
  if (!length || can_fit(m, pp_subscript_values(m, shape, d), length, size))
    return;
  isl_set *values = no_values(m);
  bool *is_placed = PP_NEW_ARRAY(m->ctx, bool, shape->n_uses);
  for (int rank = 3; rank >= 0; rank--)
    EACH_USE (use, *shape)
      if (use->subscripts[d] && use->subscripts[d - 1] && plainness(use, d) == rank &&
          !is_placed[use - shape->uses]) {
        is_placed[use - shape->uses] = true;
        values = admit(m, shape, use, d, values, size);
      }
  isl_set_free(values);
}

static int count_wild(pp_shape shape)
{
  int n = shape.n_uses;
  EACH_USE (use, shape)
    n--;
  return n;
}

/* ---- Splitting a subscript in two ---- */

pp_shape pp_shape_copy(pp_context *ctx, pp_shape shape)
{
  shape.uses = memcpy(PP_NEW_ARRAY(ctx, pp_use, shape.n_uses), shape.uses,
                      (size_t)shape.n_uses * sizeof(pp_use));
  return shape;
}

/* A copy of SHAPE with subscript D twice, the first for rows of LENGTH.  */
static pp_shape with_row(pp_context *ctx, pp_shape shape, int d, const pp_polynomial *length)
{
  shape = pp_shape_copy(ctx, shape);
  for (int k = shape.rank++; k > d; k--) {
    shape.strides[k] = shape.strides[k - 1];
    EACH_USE (use, shape)
      use->subscripts[k] = use->subscripts[k - 1];
  }
  shape.strides[d] = pp_poly_mul(ctx, shape.strides[d], length);
  return shape;
}

/* Splits TERM into its one varying atom, which it returns, and the rest.  */
static pp_var *varying_factor(const pp_term *term, pp_monomial *rest)
{
  pp_monomial factor = {0};
  for (int i = 0; i < term->monomial.degree; i++)
    if (pp_atom_varies(pp_atom_of(term->monomial.atoms[i])))
      factor = (pp_monomial){1, {term->monomial.atoms[i]}};
  pp_monomial_divide(&term->monomial, &factor, rest);
  return factor.atoms[0];
}

/* The most varying terms that subscript D has in any use.  */
static int count_varying_terms(pp_shape shape, int d)
{
  int most = 0;
  pp_monomial rest;
  EACH_USE (use, shape) {
    int n = 0;
    for (int i = 0; i < use->subscripts[d]->n; i++)
      n += varying_factor(&use->subscripts[d]->at[i], &rest) != NULL;
    most = n > most ? n : most;
  }
  return most;
}

/* Keeps first the shapes whose subscript D is simplest: rows of n before rows of n + 1, if a[i * n
   + j] stands beside a[i * n + i].  */
static void add_candidate(pp_context *ctx, shape_list *list, pp_shape shape, int d)
{
  EACH_USE (use, shape)
    if (!use->subscripts[d] || !use->subscripts[d - 1])
      return;
  if (!shape.strides[d - 1])
    return;
  PP_EACH (other, *list)
    if (pp_poly_equal(other.strides[d - 1], shape.strides[d - 1]))
      return;
  PP_PUSH(ctx, *list, shape);
  for (pp_shape *at = &list->at[list->n - 1];
       at > list->at && count_varying_terms(at[-1], d) > count_varying_terms(shape, d); at--) {
    at[0] = at[-1];
    at[-1] = shape;
  }
}

/* ---- Strides with parameters ---- */

/* The largest product of parameters that multiplies a varying atom in the last subscript.  */
static pp_monomial largest_factor(pp_shape shape)
{
  pp_monomial largest = {0}, rest;
  EACH_USE (use, shape) {
    const pp_polynomial *last = use->subscripts[shape.rank - 1];
    for (int i = 0; i < last->n; i++)
      if (varying_factor(&last->at[i], &rest) && pp_monomial_compare(&rest, &largest) < 0)
        largest = rest;
  }
  return largest;
}

static const pp_polynomial *factor_of(pp_context *ctx, const pp_polynomial *poly,
                                      const pp_var *atom)
{
  const pp_polynomial *factor = pp_poly_constant(ctx, 0);
  for (int i = 0; i < poly->n; i++) {
    pp_term term = {.coefficient = poly->at[i].coefficient};
    if (varying_factor(&poly->at[i], &term.monomial) == atom)
      factor = pp_poly_add(ctx, factor, pp_poly_term(ctx, term, 1));
  }
  return factor;
}

/* Adds the split by STRIDE, times the largest constant that all multiples of it share.  */
static void add_split(pp_context *ctx, shape_list *list, pp_shape shape,
                      const pp_polynomial *stride)
{
  int d = shape.rank - 1;
  int64_t common = 0;
  EACH_USE (use, shape) {
    const pp_polynomial *multiples = pp_poly_leading_quotient(ctx, use->subscripts[d], stride);
    common = pp_common_divisor(common, multiples ? pp_poly_content(multiples) : 1);
  }
  stride = pp_poly_scale(ctx, stride, common ? common : 1, 1);
  if (!stride)
    return;
  shape = with_row(ctx, shape, d, stride);
  EACH_USE (use, shape)
    use->subscripts[d] = divide(ctx, &use->subscripts[d + 1], stride);
  pp_monomial left = {0};
  bool is_sound = true;
  EACH_USE (use, shape)
    is_sound &= use->subscripts[d + 1] != NULL;
  if (is_sound)
    left = largest_factor(shape);
  if (is_sound && pp_monomial_compare(&left, &stride->at[0].monomial) > 0)
    add_candidate(ctx, list, shape, d + 1);
}

/* Each stride is tried once, whatever multiples of it there are.  */
static void add_stride(pp_context *ctx, stride_list *list, const pp_polynomial *stride)
{
  stride =
      pp_poly_scale(ctx, stride, stride->at[0].coefficient < 0 ? -1 : 1, pp_poly_content(stride));
  PP_EACH (other, *list)
    if (pp_poly_equal(other, stride))
      return;
  if (stride && list->n < MAX_ATTEMPTS)
    PP_PUSH(ctx, *list, stride);
}

static void consider(search *s, pp_shape shape)
{
  shape = pp_shape_copy(s->m->ctx, shape);
  EACH_USE (use, shape)
    for (int d = 0; d < shape.rank; d++) {
      const pp_polynomial *subscript = use->subscripts[d];
      use->is_wild |= !pp_is_affine(subscript) && !pp_has_atom(subscript, PP_ATOM_DATA);
    }
  for (int d = shape.rank - 1; d > 0; d--) {
    pp_shape settled = pp_shape_copy(s->m->ctx, shape);
    settle(s->m, &settled, d, LARGE);
    /* An array that is only read has no dependences, and may as well have overlapping rows.  */
    if (s->storage->array->is_written || count_wild(settled) == count_wild(shape))
      shape = settled;
  }
  if (s->n_attempts++ == 0 || count_wild(shape) < s->n_wild) {
    s->best = shape;
    s->n_wild = count_wild(shape);
  }
}

static void split_parametric(search *s, pp_shape shape, int n_hopeless)
{
  pp_context *ctx = s->m->ctx;
  pp_monomial largest = largest_factor(shape), rest;
  stride_list strides = {0};
  shape_list splits = {0};
  if (largest.degree && shape.rank < PP_MAX_RANK) {
    EACH_USE (use, shape) {
      const pp_polynomial *last = use->subscripts[shape.rank - 1];
      for (int i = 0; i < last->n; i++) {
        const pp_var *atom = varying_factor(&last->at[i], &rest);
        if (atom && pp_monomial_compare(&rest, &largest) == 0)
          add_stride(ctx, &strides, factor_of(ctx, last, atom));
      }
    }
    add_stride(ctx, &strides, pp_poly_term(ctx, (pp_term){1, largest}, 1));
  }
  PP_EACH (stride, strides)
    add_split(ctx, &splits, shape, stride);
  if (!splits.n)
    consider(s, shape);
  PP_EACH (split, splits)
    if (!s->n_attempts || (s->n_wild > n_hopeless && s->n_attempts < MAX_ATTEMPTS))
      split_parametric(s, split, n_hopeless);
}

/* ---- Constant strides ---- */

static int64_t floor_quotient(int64_t a, int64_t b)
{
  return a / b - (a % b < 0);
}

/* Rounds to the nearest, so that 1001 i and 999 i walk diagonals of rows of 1000.  */
static int64_t rows_in(int64_t coefficient, int64_t length)
{
  int64_t rows = coefficient / length, rest = coefficient % length;
  return llabs(rest) > length - length / 4 ? rows + (rest < 0 ? -1 : 1) : rows;
}

/* The value of the affine POLY at that end of its range which does not move with the sizes.  */
static bool find_anchor(pp_modeller *m, const pp_polynomial *poly, isl_set *domain, int64_t *anchor)
{
  if (pp_poly_is_constant(poly, anchor))
    return true;
  if (!pp_is_affine(poly))
    return false;
  isl_map *function = isl_map_from_pw_aff(pp_affine(m, poly, isl_set_dim(domain, isl_dim_set)));
  isl_set *values = PP_OWN(m->ctx, isl_set_apply(isl_set_copy(domain), function));
  values =
      PP_OWN(m->ctx, isl_set_intersect_params(isl_set_copy(values), large_sizes(m, values, 1)));
  isl_val *end = PP_OWN(m->ctx, isl_set_dim_min_val(isl_set_copy(values), 0));
  if (isl_val_is_int(end) != isl_bool_true)
    end = PP_OWN(m->ctx, isl_set_dim_max_val(isl_set_copy(values), 0));
  if (isl_val_is_int(end) != isl_bool_true)
    return false;
  *anchor = pp_val_to_long(m->ctx, isl_val_copy(end));
  return true;
}

static pp_shape split_constant(pp_modeller *m, pp_shape shape, int d, int64_t length)
{
  pp_context *ctx = m->ctx;
  shape = with_row(ctx, shape, d, pp_poly_constant(ctx, length));
  EACH_USE (use, shape) {
    const pp_polynomial *whole = use->subscripts[d], *rows = pp_poly_constant(ctx, 0);
    for (int i = 0; i < whole->n && whole->at[i].monomial.degree; i++) {
      pp_term term = {rows_in(whole->at[i].coefficient, length), whole->at[i].monomial};
      if (term.coefficient)
        rows = pp_poly_add(ctx, rows, pp_poly_term(ctx, term, 1));
    }
    const pp_polynomial *rest = pp_poly_sub(ctx, whole, pp_poly_scale(ctx, rows, length, 1));
    int64_t anchor, constant = pp_poly_constant_term(whole);
    int64_t carried = !constant ? 0
                      : find_anchor(m, rest, use->reference->domain, &anchor)
                          ? floor_quotient(anchor, length)
                          : rows_in(constant, length);
    use->subscripts[d] = pp_poly_plus(ctx, rows, carried);
    use->subscripts[d + 1] = pp_poly_plus(ctx, rest, -carried * length);
  }
  return shape;
}

/* The largest length of a row below LIMIT that the types declare for the last subscript, or 0.  */
static int64_t declared_length(const search *s, int64_t limit)
{
  int64_t length = 0;
  PP_EACH (reference, s->storage->references) {
    const pp_memory *memory = reference->access->memory;
    for (int i = 0; i < memory->n_rows; i++) {
      int64_t row = memory->row_bytes[i] / s->storage->unit;
      if (memory->row_bytes[i] % s->storage->unit == 0 && row < limit && row > length)
        length = row;
    }
  }
  return length;
}

/* The largest factor below LIMIT of a varying atom in subscript D, or 0.  */
static int64_t implied_length(pp_shape shape, int d, int64_t limit)
{
  int64_t length = 0;
  pp_monomial rest;
  EACH_USE (use, shape)
    for (int i = 0; i < use->subscripts[d]->n; i++) {
      const pp_term *term = &use->subscripts[d]->at[i];
      int64_t factor = llabs(term->coefficient);
      if (varying_factor(term, &rest) && factor < limit && factor > length)
        length = factor;
    }
  return length;
}

/* Rows of constant length that no type declares are only assumed if the uses that walk across rows
   call for it.  In a[64 i + j] with j < 64, beside a[k] with k < n, they do not.  A small factor,
   or the step of a loop, is more likely a stride than a row.  */
static bool is_speculative(pp_modeller *m, pp_shape split, int d)
{
  const pp_polynomial *length = pp_row_length(m->ctx, &split, d);
  if (pp_is_empty(pp_overrun(m, pp_subscript_values(m, &split, d), length)))
    return false;
  int64_t cells = pp_poly_constant_term(length);
  bool is_stride = cells < SHORTEST_GUESSED_ROW;
  split = pp_shape_copy(m->ctx, split);
  EACH_USE (use, split) {
    use->is_wild = !pp_poly_varies(use->subscripts[d - 1]);
    for (const pp_loop *loop = use->reference->scope->loop; loop; loop = loop->parent)
      is_stride |= labs(loop->step) == cells;
  }
  return is_stride || pp_is_empty(pp_overrun(m, pp_subscript_values(m, &split, d), length));
}

/* Adopts SPLIT, which has a new subscript D, if all its uses fit.  */
static bool try_split(search *s, pp_shape split, int d, bool is_declared)
{
  bool has_rows = false, has_columns = is_declared;
  EACH_USE (use, split) {
    if (!use->subscripts[d - 1] || !use->subscripts[d] || !split.strides[d - 1])
      return false;
    has_rows |= use->subscripts[d - 1]->n > 0;
    has_columns |= !pp_poly_is_constant(use->subscripts[d], NULL);
  }
  if (!has_rows || !has_columns || !pp_row_length(s->m->ctx, &split, d))
    return false;
  int64_t half = pp_poly_constant_term(pp_row_length(s->m->ctx, &split, d)) / 2;
  if (!is_declared || s->storage->array->is_written)
    settle(s->m, &split, d, is_declared ? 1 : (int)(half < LARGE ? half : LARGE));
  if (count_wild(split) > s->n_wild || (!is_declared && is_speculative(s->m, split, d)))
    return false;
  s->best = split;
  return true;
}

/* Returns the number of subscripts that D has become.  */
static int split_constants(search *s, int d)
{
  pp_context *ctx = s->m->ctx;
  int first = d;
  bool is_last = d == s->best.rank - 1;
  int64_t limit = INT64_MAX, length;
  for (; is_last && s->best.rank < PP_MAX_RANK && (length = declared_length(s, limit)) > 1;
       limit = length)
    d += try_split(s, split_constant(s->m, s->best, d, length), d + 1, true);
  limit = INT64_MAX;
  while (s->best.rank < PP_MAX_RANK && (length = implied_length(s->best, d, limit)) > 1) {
    shape_list splits = {0};
    for (int64_t near = length; near > length / 2 && near > 1 && splits.n < MAX_ATTEMPTS;
         near = implied_length(s->best, d, limit = near))
      add_candidate(ctx, &splits, split_constant(s->m, s->best, d, near), d + 1);
    PP_EACH (split, splits)
      if (try_split(s, split, d + 1, false)) {
        d++;
        break;
      }
  }
  return d - first + 1;
}

static bool is_multilinear(const pp_polynomial *offset)
{
  pp_monomial rest;
  for (int i = 0; i < offset->n; i++) {
    varying_factor(&offset->at[i], &rest);
    for (int f = 0; f < rest.degree; f++)
      if (pp_atom_varies(pp_atom_of(rest.atoms[f])))
        return false;
  }
  return offset->denominator == 1;
}

void pp_find_shape(pp_modeller *m, pp_storage *storage)
{
  search s = {.m = m, .storage = storage};
  pp_shape flat = storage->shape;
  flat.rank = 1;
  flat.strides[0] = pp_poly_constant(m->ctx, 1);
  EACH_USE (use, flat) {
    use->subscripts[0] = use->offset;
    use->is_wild = !is_multilinear(use->offset);
  }
  split_parametric(&s, flat, count_wild(flat));
  for (int d = 0; d < s.best.rank && !pp_failed(m->ctx);)
    d += split_constants(&s, d);
  storage->shape = s.best;
}
