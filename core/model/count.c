/* Sums the step of a running counter over the iterations of its loop.

   A step that is affine by cases, as in `if (j > i) k++`, is a polynomial on each of a few ranges
   of the loop.  The ends of those ranges are affine by cases in the outer coordinates, so the sum
   is again such a step for the next loop out.  Where the counter is used, most cases cannot arise,
   and what remains is often a plain polynomial.  */
#include "model/modeller.h"

enum { MAX_CASES = 32 };

/* The function of PIECE as a polynomial, if it is one throughout DOMAIN.  Otherwise NULL.  */
static const pp_polynomial *sole_value(pp_modeller *m, pp_atom *piece, isl_set *domain)
{
  isl_pw_aff *function = pp_atom_function(m, piece, isl_set_dim(domain, isl_dim_set));
  isl_aff *sole = PP_OWN(m->ctx, pp_sole_piece(m, PP_OWN(m->ctx, function), domain));
  return sole && isl_aff_involves_locals(sole) == isl_bool_false
             ? pp_piece(m, isl_pw_aff_from_aff(isl_aff_copy(sole)))
             : NULL;
}

static bool multiplies_coordinates(const pp_polynomial *poly)
{
  for (int i = 0; i < poly->n; i++) {
    int n_varying = 0;
    for (int f = 0; f < poly->at[i].monomial.degree; f++)
      n_varying += pp_atom_of(poly->at[i].monomial.atoms[f])->depth > 0;
    if (n_varying > 1)
      return true;
  }
  return false;
}

const pp_polynomial *pp_simplify(pp_modeller *m, const pp_polynomial *poly, isl_set *domain)
{
  if (!poly || pp_is_affine(poly))
    return poly;
  pp_atom_list pieces = pp_atoms_in(m, poly, PP_ATOM_PIECE);
  PP_EACH (piece, pieces) {
    const pp_polynomial *value = sole_value(m, piece, domain);
    /* Certificates know no floors, but a start such as n / 2 can be a parameter of its own.  */
    if (!value && piece->depth == 0 && multiplies_coordinates(poly))
      value =
          pp_poly_of(m, pp_invariant_atom(m, pp_spell_invariant(m, pp_poly_of(m, piece)), "start"));
    const pp_polynomial *simpler =
        value ? pp_poly_substitute(m->ctx, poly, &piece->var, value) : NULL;
    poly = simpler ? simpler : poly;
  }
  return poly;
}

typedef struct {
  pp_modeller *m;
  pp_scope *scope;
  bool is_whole; /* the sum is over all iterations, rather than those before the current one */
  int n_cases;
  const pp_polynomial *step; /* in the ranges at hand */
  const pp_polynomial *sum;  /* NULL once it is known to be no polynomial */
} summer;

static pp_var *own_coordinate(const summer *s)
{
  return &pp_coordinate_atom(s->m, s->scope->depth - 1)->var;
}

/* The sum of STEP, which has no case in the loop's coordinate, from FROM to before TO.  */
static const pp_polynomial *sum_between(const summer *s, const pp_polynomial *step,
                                        const pp_polynomial *from, const pp_polynomial *to)
{
  pp_context *ctx = s->m->ctx;
  const pp_polynomial *sum = pp_poly_sum(ctx, step, own_coordinate(s));
  return pp_poly_sub(ctx, pp_poly_substitute(ctx, sum, own_coordinate(s), to),
                     pp_poly_substitute(ctx, sum, own_coordinate(s), from));
}

/* BOUND as a polynomial that is 0 where the range is empty.  */
static const pp_polynomial *bound_or_zero(const summer *s, isl_pw_aff *bound)
{
  isl_set *entered = pp_place_where(s->m, &s->scope->entry)->domain;
  entered = PP_OWN(s->m->ctx, pp_deepen(isl_set_copy(entered), s->scope->depth));
  isl_val *zero = isl_val_zero(s->m->ctx->isl);
  bound = isl_pw_aff_union_add(bound, isl_pw_aff_val_on_domain(isl_set_copy(entered), zero));
  isl_aff *sole = pp_sole_piece(s->m, PP_OWN(s->m->ctx, bound), entered);
  return pp_piece(s->m, sole ? isl_pw_aff_from_aff(sole)
                             : isl_pw_aff_gist(isl_pw_aff_copy(bound), isl_set_copy(entered)));
}

/* Whether each floor of PART is of one symbol.  Others make counts with too many cases.  */
static bool has_simple_floors(pp_context *ctx, isl_basic_set *part)
{
  static const enum isl_dim_type types[] = {isl_dim_param, isl_dim_in, isl_dim_div};
  for (int i = 0; i < isl_basic_set_dim(part, isl_dim_div); i++) {
    isl_aff *quotient = PP_OWN(ctx, isl_basic_set_get_div(part, i));
    int n_symbols = 0;
    for (int t = 0; t < 3; t++)
      for (int k = 0; k < isl_aff_dim(quotient, types[t]); k++)
        n_symbols +=
            isl_val_is_zero(PP_OWN(ctx, isl_aff_get_coefficient_val(quotient, types[t], k))) !=
            isl_bool_true;
    if (n_symbols > 1)
      return false;
  }
  return true;
}

/* The distance between the iterations of RANGE, which start at FROM and end before TO; 0 if they
   are not evenly spaced.  */
static long spacing_of(const summer *s, isl_set *range, isl_pw_aff *from, isl_pw_aff *to)
{
  pp_modeller *m = s->m;
  int depth = s->scope->depth;
  if (isl_set_involves_locals(range) == isl_bool_false)
    return 1;
  isl_val *stride = isl_set_get_stride(range, depth - 1);
  isl_pw_aff *now = pp_atom_function(m, pp_atom_of(own_coordinate(s)), depth);
  isl_pw_aff *ahead = isl_pw_aff_sub(isl_pw_aff_copy(now), isl_pw_aff_copy(from));
  isl_set *even = isl_set_intersect(isl_pw_aff_lt_set(now, isl_pw_aff_copy(to)),
                                    isl_pw_aff_nonneg_set(isl_pw_aff_copy(ahead)));
  even =
      isl_set_intersect(even, isl_pw_aff_zero_set(isl_pw_aff_mod_val(ahead, isl_val_copy(stride))));
  long spacing = pp_val_to_long(m->ctx, stride);
  return isl_set_is_equal(PP_OWN(m->ctx, even), range) == isl_bool_true ? spacing : 0;
}

/* The sum of STEP from FROM to before TO, which it takes, over iterations SPACING apart.  */
static const pp_polynomial *sum_spaced(const summer *s, const pp_polynomial *step, isl_pw_aff *from,
                                       isl_pw_aff *to, long spacing)
{
  pp_context *ctx = s->m->ctx;
  const pp_polynomial *first = bound_or_zero(s, isl_pw_aff_copy(from));
  if (spacing == 1)
    return sum_between(s, step, first, bound_or_zero(s, to));
  isl_pw_aff *count = isl_pw_aff_ceil(isl_pw_aff_scale_down_val(
      isl_pw_aff_sub(to, isl_pw_aff_copy(from)), isl_val_int_from_si(ctx->isl, spacing)));
  const pp_polynomial *taken = pp_poly_scale(ctx, pp_poly_atom(ctx, own_coordinate(s)), spacing, 1);
  return sum_between(
      s, pp_poly_substitute(ctx, step, own_coordinate(s), pp_poly_add(ctx, first, taken)),
      pp_poly_constant(ctx, 0), bound_or_zero(s, count));
}

static isl_stat add_range(isl_basic_set *part, void *user)
{
  summer *s = user;
  pp_modeller *m = s->m;
  int depth = s->scope->depth;
  if (!has_simple_floors(m->ctx, part))
    s->sum = NULL;
  isl_set *range = PP_OWN(m->ctx, isl_set_from_basic_set(part));
  if (!s->sum)
    return isl_stat_ok;
  isl_map *line = isl_map_move_dims(isl_map_from_range(isl_set_copy(range)), isl_dim_in, 0,
                                    isl_dim_out, 0, (unsigned)depth - 1);
  line = isl_map_add_dims(line, isl_dim_in, 1);
  isl_pw_aff *from = PP_OWN(m->ctx, isl_map_dim_min(isl_map_copy(line), 0));
  isl_pw_aff *to = isl_pw_aff_add_constant_val(isl_map_dim_max(line, 0), isl_val_one(m->ctx->isl));
  long spacing = spacing_of(s, range, from, to);
  if (!s->is_whole) {
    isl_pw_aff *now = pp_atom_function(m, pp_atom_of(own_coordinate(s)), depth);
    to = isl_pw_aff_max(isl_pw_aff_copy(from), isl_pw_aff_min(to, now));
  }
  if (spacing == 0)
    isl_pw_aff_free(to);
  s->sum = spacing ? pp_poly_add(m->ctx, s->sum, sum_spaced(s, s->step, from, to, spacing)) : NULL;
  return isl_stat_ok;
}

static void add_ranges(summer *s, const pp_polynomial *step, isl_set *iterations)
{
  iterations = isl_set_make_disjoint(isl_set_compute_divs(pp_coalesce(isl_set_copy(iterations))));
  s->step = step;
  s->n_cases += isl_set_n_basic_set(iterations);
  if (s->n_cases > MAX_CASES)
    s->sum = NULL;
  isl_set_foreach_basic_set(iterations, add_range, s);
  isl_set_free(iterations);
}

/* A piece of STEP that varies with the loop, or NULL.  */
static pp_atom *varying_piece(const summer *s, const pp_polynomial *step)
{
  pp_atom_list pieces = pp_atoms_in(s->m, step, PP_ATOM_PIECE);
  PP_EACH (piece, pieces)
    if (piece->depth >= s->scope->depth)
      return piece;
  return NULL;
}

typedef struct {
  summer *s;
  const pp_polynomial *step;
  pp_atom *piece;
  isl_set *left; /* the iterations that no case has taken so far */
} splitter;

static void add_cases(summer *s, const pp_polynomial *step, isl_set *iterations);

static isl_stat add_case(isl_set *where, isl_aff *value, void *user)
{
  splitter *split = user;
  pp_modeller *m = split->s->m;
  isl_set *own = PP_OWN(m->ctx, isl_set_intersect(isl_set_copy(split->left), isl_set_copy(where)));
  split->left = PP_OWN(m->ctx, isl_set_subtract(isl_set_copy(split->left), where));
  const pp_polynomial *poly = pp_piece(m, isl_pw_aff_from_aff(value));
  if (poly && varying_piece(split->s, poly))
    poly = NULL; /* a floor of the loop's coordinate */
  add_cases(split->s, pp_poly_substitute(m->ctx, split->step, &split->piece->var, poly), own);
  return isl_stat_ok;
}

static void add_cases(summer *s, const pp_polynomial *step, isl_set *iterations)
{
  pp_modeller *m = s->m;
  if (!s->sum || (step && step->n == 0) ||
      pp_is_empty(pp_within_known(m, isl_set_copy(iterations))))
    return;
  pp_atom *piece = step ? varying_piece(s, step) : NULL;
  if (!step || ++s->n_cases > MAX_CASES) {
    s->sum = NULL;
  } else if (!piece) {
    add_ranges(s, step, iterations);
  } else {
    splitter split = {s, step, piece, iterations};
    isl_pw_aff_foreach_piece(piece->piece, add_case, &split);
    /* Where a piece has no value, its value does not matter.  */
    add_cases(s, pp_poly_substitute(m->ctx, step, &piece->var, pp_poly_constant(m->ctx, 0)),
              split.left);
  }
}

const pp_polynomial *pp_sum_of_steps(pp_modeller *m, pp_scope *scope, const pp_polynomial *step,
                                     const pp_polynomial *at)
{
  summer s = {m, scope, .sum = pp_poly_constant(m->ctx, 0)};
  if (!varying_piece(&s, step))
    return sum_between(&s, step, pp_first_coordinate(m, scope), at);
  if (scope->is_being_bounded && !scope->where.domain)
    return NULL;
  s.is_whole = pp_poly_as_atom(at) != own_coordinate(&s);
  isl_set *iterations = pp_scope_where(m, scope)->domain;
  if (!pp_failed(m->ctx))
    add_cases(&s, step, iterations);
  return pp_failed(m->ctx) ? NULL : s.sum;
}
