/* Interval arithmetic at run time.  isl bounds the affine parts, so that only products lose
   precision: n i + 2 i + j is bounded as n [min i, max i] + [min (2 i + j), max (2 i + j)].  */
#include "model/modeller.h"
#include "polynomial/range.h"

static pp_expr *named(pp_modeller *m, pp_code *block, pp_expr *value)
{
  return value->n_args ? pp_emit_let(m->ctx, block, "bound", value) : value;
}

static pp_expr *spell_bound(pp_modeller *m, pp_code *block, isl_pw_aff *bound)
{
  return named(m, block, pp_expr_from_pw_aff(m->ctx, isl_pw_aff_coalesce(bound), m->context));
}

pp_interval pp_interval_of_set(pp_modeller *m, pp_code *block, isl_set *values)
{
  int last = isl_set_dim(values, isl_dim_set) - 1;
  values = isl_set_project_out(values, isl_dim_set, 0, (unsigned)last);
  values = isl_set_intersect_params(values, isl_set_copy(m->context));
  values = PP_OWN(m->ctx, pp_coalesce(values));
  pp_expr *low = spell_bound(m, block, isl_set_dim_min(isl_set_copy(values), 0));
  pp_expr *high = spell_bound(m, block, isl_set_dim_max(isl_set_copy(values), 0));
  return (pp_interval){
      low, pp_expr_equal(low, high) ? low : high,
      pp_is_empty(isl_set_upper_bound_si(isl_set_copy(values), isl_dim_set, 0, -1))};
}

static pp_interval converted(pp_modeller *m, pp_interval a, pp_type type)
{
  pp_expr *low = pp_convert(m->ctx, type, a.low);
  return (pp_interval){low, a.low == a.high ? low : pp_convert(m->ctx, type, a.high),
                       a.is_nonnegative};
}

pp_interval pp_interval_add(pp_modeller *m, pp_interval a, pp_interval b)
{
  pp_expr *low = pp_add(m->ctx, a.low, b.low);
  return (pp_interval){low,
                       a.low == a.high && b.low == b.high ? low : pp_add(m->ctx, a.high, b.high),
                       a.is_nonnegative && b.is_nonnegative};
}

pp_interval pp_interval_union(pp_modeller *m, pp_code *block, pp_interval a, pp_interval b)
{
  if (!a.low)
    return b;
  return (pp_interval){named(m, block, pp_binary(m->ctx, PP_MIN, a.low, b.low)),
                       named(m, block, pp_binary(m->ctx, PP_MAX, a.high, b.high)),
                       a.is_nonnegative && b.is_nonnegative};
}

static pp_interval product(pp_modeller *m, pp_code *block, pp_expr *a, pp_expr *b)
{
  pp_expr *value = named(m, block, pp_mul(m->ctx, a, b));
  return (pp_interval){value, value, false};
}

pp_interval pp_interval_mul(pp_modeller *m, pp_code *block, pp_interval a, pp_interval b)
{
  if (b.low == b.high && a.low != a.high)
    return pp_interval_mul(m, block, b, a);
  pp_interval result = product(m, block, a.low, b.low);
  result.is_nonnegative = a.is_nonnegative && b.is_nonnegative;
  if (b.low == b.high)
    return result;
  if (a.is_nonnegative && (b.is_nonnegative || a.low == a.high)) {
    result.high = product(m, block, a.high, b.high).low;
    return result;
  }
  result = pp_interval_union(m, block, result, product(m, block, a.low, b.high));
  if (a.low == a.high)
    return result;
  result = pp_interval_union(m, block, result, product(m, block, a.high, b.low));
  return pp_interval_union(m, block, result, product(m, block, a.high, b.high));
}

static bool is_known_nonnegative(pp_modeller *m, const pp_polynomial *poly)
{
  const pp_polynomial *opposite = pp_poly_plus(m->ctx, pp_poly_scale(m->ctx, poly, -1, 1), -1);
  return pp_is_empty(
      isl_set_intersect_params(pp_nonnegative(m, opposite, 0), isl_set_copy(m->context)));
}

static pp_interval affine_interval(pp_modeller *m, pp_code *block, const pp_polynomial *poly,
                                   isl_set *domain)
{
  if (!pp_poly_varies(poly)) {
    pp_expr *value = named(m, block, pp_spell_invariant(m, poly));
    return (pp_interval){value, value, is_known_nonnegative(m, poly)};
  }
  isl_map *function = isl_map_from_pw_aff(pp_affine(m, poly, isl_set_dim(domain, isl_dim_set)));
  return pp_interval_of_set(m, block, isl_set_apply(isl_set_copy(domain), function));
}

/* The factors of TERM but for one: its innermost.  */
static pp_monomial outer_factors(const pp_term *term)
{
  pp_monomial factors = term->monomial, inner = {.degree = 1};
  for (int i = 0; i < factors.degree; i++)
    if (i == 0 || pp_atom_of(factors.atoms[i])->depth > pp_atom_of(inner.atoms[0])->depth)
      inner.atoms[0] = factors.atoms[i];
  if (factors.degree)
    pp_monomial_divide(&term->monomial, &inner, &factors);
  return factors;
}

pp_interval pp_interval_of(pp_modeller *m, pp_code *block, const pp_polynomial *poly,
                           isl_set *domain, pp_type type)
{
  pp_context *ctx = m->ctx;
  pp_expr *zero = pp_const(ctx, type, 0);
  pp_interval sum = {zero, zero, true};
  bool is_done[PP_MAX_TERMS] = {false};
  for (int i = 0; i < poly->n; i++) {
    if (is_done[i])
      continue;
    pp_monomial factors = outer_factors(&poly->at[i]);
    const pp_polynomial *linear = pp_poly_constant(ctx, 0);
    for (int j = i; j < poly->n; j++) {
      pp_term term = poly->at[j];
      pp_monomial other = outer_factors(&term);
      if (pp_monomial_compare(&factors, &other) != 0)
        continue;
      is_done[j] = true;
      pp_monomial_divide(&poly->at[j].monomial, &factors, &term.monomial);
      linear = pp_poly_add(ctx, linear, pp_poly_term(ctx, term, 1));
    }
    pp_interval part = converted(m, affine_interval(m, block, linear, domain), type);
    for (int f = 0; f < factors.degree; f++) {
      pp_interval factor = affine_interval(m, block, pp_poly_atom(ctx, factors.atoms[f]), domain);
      part = pp_interval_mul(m, block, converted(m, factor, type), part);
    }
    sum = pp_interval_add(m, sum, part);
  }
  pp_expr *low = sum.low, *high = sum.high;
  if (poly->denominator != 1) {
    low = pp_with(ctx, PP_DIV, low, poly->denominator);
    high = pp_with(ctx, PP_DIV, high, poly->denominator);
  }
  low = named(m, block, low);
  return (pp_interval){low, sum.low == sum.high ? low : named(m, block, high), sum.is_nonnegative};
}

bool pp_is_curved(const pp_polynomial *poly)
{
  for (const pp_term *term = poly->at; pp_is_plain(poly) && term < poly->at + poly->n; term++) {
    pp_monomial factors = outer_factors(term);
    for (int f = 0; f < factors.degree; f++)
      if (pp_atom_varies(pp_atom_of(factors.atoms[f])))
        return true;
  }
  return false;
}

pp_interval pp_curved_interval(pp_modeller *m, pp_guard_queue *queue, const pp_polynomial *poly,
                               isl_set *domain)
{
  pp_context *ctx = m->ctx;
  isl_qpolynomial *value = pp_qpolynomial(m, poly, isl_set_dim(domain, isl_dim_set));
  domain = isl_set_intersect_params(isl_set_copy(domain), isl_set_copy(m->context));
  domain = PP_OWN(ctx, isl_set_align_params(domain, isl_qpolynomial_get_domain_space(value)));
  value = PP_OWN(ctx, isl_qpolynomial_align_params(value, isl_set_get_space(domain)));
  pp_polynomial_bounds bounds = pp_polynomial_range(ctx, domain, value);
  pp_guard_test(m, queue, bounds.fits, "a subscript is too large");
  return (pp_interval){bounds.least, bounds.greatest, false};
}
