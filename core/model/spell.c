/* Polynomials as expressions.  Terms are gathered by what varies in them, so that an address is
   `base + (8 * n + 16) * i + 8 * j`, and its slope along a loop can be read off.  */
#include "model/modeller.h"

static isl_multi_id *coordinate_ids(pp_modeller *m, const pp_scope *scope, int depth)
{
  isl_id_list *ids = isl_id_list_alloc(m->ctx->isl, depth);
  for (; scope->loop; scope = scope->parent)
    if (scope->depth <= depth)
      ids = isl_id_list_insert(ids, 0, pp_var_id(m->ctx, scope->loop->coordinate));
  return isl_multi_id_from_id_list(isl_space_set_alloc(m->ctx->isl, 0, (unsigned)depth), ids);
}

isl_set *pp_bind_scope(pp_modeller *m, isl_set *set, const pp_scope *scope)
{
  return set ? isl_set_bind(set, coordinate_ids(m, scope, isl_set_dim(set, isl_dim_set))) : NULL;
}

/* Simplified only by the loops that the function depends on, so as not to bring in others.  */
static pp_expr *spell_function(const pp_frame *frame, const pp_atom *atom)
{
  pp_modeller *m = frame->m;
  isl_set *known = isl_set_intersect_params(isl_set_copy(frame->domain), isl_set_copy(m->context));
  known = isl_set_project_out(known, isl_dim_set, (unsigned)atom->depth,
                              (unsigned)(frame->scope->depth - atom->depth));
  known = isl_set_from_basic_set(isl_set_simple_hull(isl_set_remove_divs(known)));
  return pp_expr_from_pw_aff(m->ctx,
                             isl_pw_aff_bind_domain(isl_pw_aff_copy(atom->piece),
                                                    coordinate_ids(m, frame->scope, atom->depth)),
                             PP_OWN(m->ctx, pp_bind_scope(m, known, frame->scope)));
}

static pp_expr *spell_choice(const pp_frame *frame, const pp_atom *atom)
{
  pp_context *ctx = frame->m->ctx;
  pp_expr *index = spell_function(frame, atom), *pointer = atom->choices[0]->expr;
  for (int i = 1; i < atom->n_choices; i++)
    pointer = pp_select(ctx, pp_with(ctx, PP_EQ, index, i), atom->choices[i]->expr, pointer);
  return pointer;
}

static pp_expr *spell_atom(pp_frame *frame, pp_atom *atom)
{
  const pp_scope *scope = frame->scope;
  switch (atom->kind) {
  case PP_ATOM_COORDINATE:
    while (scope->depth > atom->depth)
      scope = scope->parent;
    return pp_ref(frame->m->ctx, scope->loop->coordinate);
  case PP_ATOM_PARAMETER:
    return pp_ref(frame->m->ctx, &atom->var);
  case PP_ATOM_PIECE:
    return spell_function(frame, atom);
  case PP_ATOM_DATA:
    return frame->translate(frame, atom->expr);
  case PP_ATOM_CHOICE:
    return spell_choice(frame, atom);
  default:
    return atom->expr;
  }
}

static pp_expr *times(pp_context *ctx, pp_expr *a, pp_expr *b)
{
  return !a || pp_is_const(a, 1) ? b : pp_mul(ctx, a, b);
}

static pp_expr *plus(pp_context *ctx, pp_expr *a, pp_expr *b)
{
  return a ? pp_add(ctx, a, b) : b;
}

static pp_expr *spell_product(pp_frame *frame, pp_expr *product, pp_monomial factors, pp_type type)
{
  pp_context *ctx = frame->m->ctx;
  for (int i = 0; i < factors.degree; i++)
    product =
        times(ctx, product, pp_convert(ctx, type, spell_atom(frame, pp_atom_of(factors.atoms[i]))));
  return product;
}

static pp_monomial select_factors(const pp_term *term, bool varying)
{
  pp_monomial factors = {0};
  for (int i = 0; i < term->monomial.degree; i++)
    if (pp_atom_varies(pp_atom_of(term->monomial.atoms[i])) == varying)
      factors.atoms[factors.degree++] = term->monomial.atoms[i];
  return factors;
}

static pp_expr *spell_integer(pp_frame *frame, const pp_polynomial *poly, pp_type type)
{
  pp_context *ctx = frame->m->ctx;
  bool is_done[PP_MAX_TERMS] = {false};
  pp_expr *sum = NULL;
  for (int i = 0; i < poly->n; i++) {
    pp_monomial varying = select_factors(&poly->at[i], true);
    pp_expr *stride = NULL;
    for (int j = i; j < poly->n; j++) {
      pp_monomial other = select_factors(&poly->at[j], true);
      if (is_done[j] || pp_monomial_compare(&varying, &other) != 0)
        continue;
      is_done[j] = true;
      stride = plus(ctx, stride,
                    spell_product(frame, pp_const(ctx, type, poly->at[j].coefficient),
                                  select_factors(&poly->at[j], false), type));
    }
    if (stride)
      sum = plus(ctx, sum, spell_product(frame, stride, varying, type));
  }
  if (!sum)
    return pp_const(ctx, type, 0);
  return poly->denominator == 1 ? sum : pp_with(ctx, PP_DIV, sum, poly->denominator);
}

pp_expr *pp_spell(pp_frame *frame, const pp_polynomial *poly, pp_type type)
{
  pp_modeller *m = frame->m;
  if (type.kind != PP_POINTER)
    return spell_integer(frame, poly, type);
  for (const pp_term *term = poly->at; term < poly->at + poly->n; term++) {
    pp_atom *base = term->monomial.degree == 1 ? pp_atom_of(term->monomial.atoms[0]) : NULL;
    if (base && pp_atom_is_pointer(base) && term->coefficient == poly->denominator)
      return pp_add(m->ctx, spell_atom(frame, base),
                    spell_integer(frame, pp_poly_sub(m->ctx, poly, pp_poly_of(m, base)), pp_index));
  }
  return pp_convert(m->ctx, type, spell_integer(frame, poly, pp_index));
}

pp_expr *pp_spell_invariant(pp_modeller *m, const pp_polynomial *poly)
{
  return pp_spell(&(pp_frame){m, m->root, m->root->where.domain, NULL}, poly, pp_index);
}

/* Whether POLY is a sum of small multiples of numbers that are known to be small.  */
static bool cannot_overflow(const pp_polynomial *poly)
{
  enum { SMALL = 1 << 10 };
  for (const pp_term *term = poly->at; term < poly->at + poly->n; term++) {
    const pp_atom *atom = term->monomial.degree ? pp_atom_of(term->monomial.atoms[0]) : NULL;
    int64_t limit = atom ? SMALL : INT64_C(1) << PP_COORDINATE_BITS;
    if (term->monomial.degree > 1 || term->coefficient > limit || term->coefficient < -limit ||
        (atom && !atom->is_bounded && atom->kind != PP_ATOM_COORDINATE &&
         atom->kind != PP_ATOM_PIECE))
      return false;
  }
  return true;
}

/* POLY modulo 2^64, however its numerator wraps around: the denominator's powers of two are shifted
   out of a wider number, and its odd part has an inverse.  */
static pp_expr *spell_fraction(pp_frame *frame, const pp_polynomial *poly)
{
  enum { NEWTON_STEPS = 5 };
  pp_context *ctx = frame->m->ctx;
  int twos = __builtin_ctzll((uint64_t)poly->denominator);
  uint64_t odd = (uint64_t)poly->denominator >> twos, inverse = odd;
  for (int i = 0; i < NEWTON_STEPS; i++)
    inverse *= 2 - odd * inverse;
  pp_type wide = pp_int_type(2 * pp_index.bits, false);
  wide.wraps = true;
  pp_expr *numerator = spell_integer(frame, pp_poly_scale(ctx, poly, poly->denominator, 1), wide);
  pp_expr *shifted = pp_binary(ctx, PP_SHR, numerator, pp_const(ctx, pp_int32, twos));
  return pp_with(ctx, PP_MUL, pp_convert(ctx, pp_int_type(pp_index.bits, true), shifted),
                 (int64_t)inverse);
}

pp_expr *pp_spell_value(pp_frame *frame, const pp_polynomial *poly, pp_type type)
{
  if (poly->denominator != 1 && type.kind != PP_POINTER)
    return pp_convert(frame->m->ctx, type, spell_fraction(frame, poly));
  pp_type working = type.kind == PP_POINTER ? type
                    : cannot_overflow(poly) ? pp_index
                                            : pp_int_type(pp_index.bits, true);
  return pp_convert(frame->m->ctx, type, pp_spell(frame, poly, working));
}
