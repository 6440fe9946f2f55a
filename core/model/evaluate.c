/* Evaluates integers and pointers into polynomials.

   Sums, products and narrowing keep a value congruent to its polynomial, whatever wraps around.
   Widening, division and comparison want the exact value, and add the need that the polynomial is
   in the range of its type.  For unsigned i and n:

       i * n - 1              i n - 1, congruent
       (long)(i * n - 1)      i n - 1, exact if 0 <= i n - 1 < 2^32

   Needs become guards only where the polynomial is put to use.  */
#include "model/modeller.h"
#include "polynomial/algebra.h"

static bool is_integer(pp_type type)
{
  return (type.kind == PP_INT || type.kind == PP_POINTER) && type.bits <= 64 && type.lanes == 1;
}

void pp_add_needs(pp_modeller *m, pp_need_list *needs, pp_need_list more, isl_set *when)
{
  needs->capacity = needs->n; /* forms share their lists, so that none may grow in place */
  PP_EACH (need, more) {
    if (when && need.when)
      need.when = PP_OWN(m->ctx, isl_set_intersect(pp_deepen(isl_set_copy(need.when),
                                                             isl_set_dim(when, isl_dim_set)),
                                                   isl_set_copy(when)));
    else if (when)
      need.when = when;
    bool is_new = true;
    PP_EACH (other, *needs)
      is_new &= !pp_poly_equal(other.value, need.value) || other.low < need.low ||
                other.high > need.high || (other.when && other.when != need.when);
    if (is_new)
      PP_PUSH(m->ctx, *needs, need);
  }
}

void pp_need_range(pp_modeller *m, pp_need_list *needs, const pp_polynomial *value, pp_type type,
                   pp_location location)
{
  int bits = type.bits < 64 ? type.bits - !type.is_unsigned : 62;
  int64_t size = INT64_C(1) << bits;
  pp_need need = {value, type.is_unsigned ? 0 : -size, size - 1, NULL, location};
  pp_add_needs(m, needs, (pp_need_list){&need, 1, 1}, NULL);
}

pp_form pp_opaque(pp_modeller *m, pp_expr *expr)
{
  pp_expr *staged = expr->type.bits <= 64 ? pp_stage(m, expr) : NULL;
  const char *name = expr->op == PP_LOAD ? expr->memory->name : pp_value_of(m, expr)->name;
  PP_EACH (guess, m->nest->guesses)
    if (staged && guess.value == expr) {
      pp_guard_test(m, &m->early, pp_with(m->ctx, PP_EQ, staged, guess.constant),
                    "an array is not contiguous");
      return (pp_form){.poly = pp_poly_constant(m->ctx, guess.constant), .is_exact = true};
    }
  pp_atom *atom = staged ? pp_invariant_atom(m, staged, name) : pp_data_atom(m, expr);
  return (pp_form){.poly = pp_poly_of(m, atom), .is_exact = true};
}

/* A factor so large is there to wrap around, as in a hash.  */
static bool is_meant_to_wrap(const pp_polynomial *poly, pp_type type)
{
  int64_t limit = INT64_C(1) << (type.bits * 3 / 4);
  for (const pp_term *term = poly->at; term < poly->at + poly->n; term++)
    if (term->monomial.degree && (term->coefficient > limit || term->coefficient < -limit))
      return true;
  return false;
}

static bool is_being_solved(pp_modeller *m, const pp_atom *data)
{
  const pp_variable *variable = pp_value_of(m, data->expr)->variable;
  return variable && variable->course == PP_SOLVING;
}

pp_form pp_evaluate_exactly(pp_modeller *m, pp_expr *expr)
{
  pp_form form = pp_evaluate(m, expr);
  int64_t constant;
  if (form.is_exact || expr->type.kind == PP_POINTER)
    return form;
  if (pp_poly_is_constant(form.poly, &constant) && (expr->type.bits < 64 || constant >= 0)) {
    form.poly = pp_poly_constant(m->ctx, pp_const(m->ctx, expr->type, constant)->integer);
  } else if (!pp_has_pointer(form.poly)) {
    PP_EACH (data, pp_atoms_in(m, form.poly, PP_ATOM_DATA))
      if (!is_being_solved(m, data))
        return pp_opaque(m, expr);
    if (is_meant_to_wrap(form.poly, expr->type))
      return pp_opaque(m, expr);
    pp_need_range(m, &form.needs, form.poly, expr->type,
                  expr->location ? expr->location : m->location);
  }
  form.is_exact = true;
  return form;
}

/* With IS_OPERAND, or in a wide type, an unsigned number near the top is meant as negative.  */
static pp_form constant_form(pp_modeller *m, const pp_expr *expr, bool is_operand)
{
  pp_type type = expr->type;
  int64_t value = expr->integer;
  if (type.is_unsigned && (is_operand || type.bits >= 32))
    value = pp_const(m->ctx, pp_int_type(type.bits, false), value)->integer;
  return (pp_form){.poly = pp_poly_constant(m->ctx, value),
                   .is_exact = value >= 0 || !type.is_unsigned};
}

static pp_form conversion(pp_modeller *m, pp_expr *expr)
{
  pp_expr *operand = expr->args[0];
  pp_type from = operand->type, to = expr->type;
  if (from.kind == PP_BOOL && from.lanes == 1) {
    pp_form form = {.is_exact = true};
    const pp_scope *scope = pp_value_of(m, expr)->place.scope;
    isl_set *holds = scope ? pp_condition(m, operand, scope->depth, &form.needs) : NULL;
    form.poly = holds ? pp_piece(m, isl_set_indicator_function(holds)) : NULL;
    return form;
  }
  if (!is_integer(from) || (to.kind == PP_POINTER && from.kind != PP_POINTER && from.bits < 64))
    return (pp_form){0};
  pp_form form = to.bits > from.bits ? pp_evaluate_exactly(m, operand) : pp_evaluate(m, operand);
  if (pp_has_pointer(form.poly) ? to.bits < 64 : to.kind == PP_POINTER)
    return (pp_form){0};
  form.is_exact &= to.bits > from.bits ? from.is_unsigned || !to.is_unsigned
                                       : to.bits == from.bits && to.is_unsigned == from.is_unsigned;
  return form;
}

static pp_form joined(pp_modeller *m, const pp_polynomial *poly, pp_form a, pp_form b)
{
  pp_add_needs(m, &a.needs, b.needs, NULL);
  return (pp_form){poly, a.is_exact && b.is_exact, a.needs};
}

static pp_form ring_operation(pp_modeller *m, pp_expr *expr)
{
  pp_context *ctx = m->ctx;
  pp_form a = pp_evaluate(m, expr->args[0]), b = {.is_exact = true};
  if (expr->n_args > 1)
    b = expr->op == PP_ADD && expr->args[1]->op == PP_CONST ? constant_form(m, expr->args[1], true)
                                                            : pp_evaluate(m, expr->args[1]);
  const pp_polynomial *poly = NULL;
  int64_t shift;
  if (expr->op == PP_ADD)
    poly = pp_poly_add(ctx, a.poly, b.poly);
  else if (expr->op == PP_SUB)
    poly = pp_poly_sub(ctx, a.poly, b.poly);
  else if (expr->op == PP_MUL && !pp_has_pointer(a.poly) && !pp_has_pointer(b.poly))
    poly = pp_poly_mul(ctx, a.poly, b.poly);
  else if (expr->op == PP_NEG || expr->op == PP_NOT)
    poly = pp_poly_plus(ctx, pp_poly_scale(ctx, a.poly, -1, 1), -(expr->op == PP_NOT));
  else if (expr->op == PP_SHL && pp_poly_is_constant(b.poly, &shift) && shift >= 0 && shift < 62)
    poly = pp_poly_scale(ctx, a.poly, INT64_C(1) << shift, 1);
  else if (expr->op == PP_SHL && pp_poly_varies(a.poly) && !pp_poly_varies(b.poly) &&
           !pp_has_pointer(a.poly))
    poly = pp_poly_mul(
        ctx, a.poly,
        pp_opaque(m, pp_binary(ctx, PP_SHL, pp_const(ctx, expr->type, 1), expr->args[1])).poly);
  pp_form form = joined(m, poly, a, b);
  form.is_exact &= !expr->type.wraps && expr->op != PP_SHL;
  return form;
}

static pp_expr *bytes_between(pp_context *ctx, const pp_atom *first, const pp_atom *last)
{
  return pp_sub(ctx, pp_convert(ctx, pp_index, last->expr), pp_convert(ctx, pp_index, first->expr));
}

/* LAST - FIRST, in bytes.  One parameter serves both orders.  */
static const pp_polynomial *distance(pp_modeller *m, pp_atom *first, pp_atom *last, int64_t unit)
{
  pp_context *ctx = m->ctx;
  pp_expr *opposite = pp_with(ctx, PP_FLOOR_DIV, bytes_between(ctx, last, first), unit);
  PP_EACH (atom, m->atoms)
    if (atom->expr && pp_expr_equal(atom->expr, opposite))
      return pp_poly_scale(ctx, pp_poly_of(m, atom), -unit, 1);
  pp_expr *bytes = first->kind == PP_ATOM_DATA ? pp_uniform_distance(m, first, last)
                                               : bytes_between(ctx, first, last);
  if (!bytes)
    return NULL;
  if (unit > 1)
    pp_guard_test(m, &m->early, pp_with(ctx, PP_EQ, pp_with(ctx, PP_FLOOR_MOD, bytes, unit), 0),
                  "two pointers are not a whole number of elements apart");
  pp_atom *count = pp_invariant_atom(m, pp_with(ctx, PP_FLOOR_DIV, bytes, unit), "size");
  return pp_poly_scale(ctx, pp_poly_of(m, count), unit, 1);
}

const pp_polynomial *pp_subtract_pointers(pp_modeller *m, const pp_polynomial *poly, int64_t unit)
{
  pp_context *ctx = m->ctx;
  if (!poly || !pp_has_pointer(poly))
    return poly;
  pp_atom_list pointers = pp_atoms_in(m, poly, PP_ATOM_POINTER);
  if (!pointers.n && m->loop_test)
    pointers = pp_atoms_in(m, poly, PP_ATOM_DATA);
  for (int end = 0; pointers.n == 2 && end < 2; end++) {
    pp_atom *last = pointers.at[end], *first = pointers.at[!end];
    const pp_polynomial *rest =
        pp_poly_add(ctx, pp_poly_sub(ctx, poly, pp_poly_of(m, last)), pp_poly_of(m, first));
    if (!rest || pp_has_pointer(rest) || !pp_atom_is_pointer(first) || !pp_atom_is_pointer(last))
      continue;
    if (!unit)
      unit = rest->n && rest->denominator == 1 ? pp_poly_content(rest) : 1;
    /* In `begin + 8 i - end`, the size that the user has in mind is `end - begin`.  */
    if (rest->n && rest->at[0].coefficient > 0)
      return pp_poly_sub(ctx, rest, distance(m, last, first, unit));
    return pp_poly_add(ctx, rest, distance(m, first, last, unit));
  }
  return NULL;
}

bool pp_is_multiple(pp_modeller *m, const pp_polynomial *poly, int64_t divisor)
{
  if (poly->denominator == 1 && pp_poly_content(poly) % divisor == 0)
    return true;
  if (!poly->n || poly->at[0].monomial.degree < 2)
    return false;
  /* What holds for any integers holds for a piece, such as max (i, j), too.  */
  int unused = pp_poly_depth(poly);
  pp_atom_list pieces = pp_atoms_in(m, poly, PP_ATOM_PIECE);
  PP_EACH (piece, pieces)
    if (unused < PP_MAX_DEPTH)
      poly = pp_poly_substitute(m->ctx, poly, &piece->var,
                                pp_poly_of(m, pp_coordinate_atom(m, unused++)));
  if (!poly || !pp_is_plain(poly))
    return false;
  isl_qpolynomial *fraction = isl_qpolynomial_scale_down_val(
      pp_qpolynomial(m, poly, pp_poly_depth(poly)), isl_val_int_from_si(m->ctx->isl, divisor));
  isl_val *multiplier = pp_integer_multiplier(m->ctx, PP_OWN(m->ctx, fraction));
  return isl_val_is_one(PP_OWN(m->ctx, multiplier)) == isl_bool_true;
}

/* Whether POLY is like `height - kernel`, rather than `-radius`.  */
static bool is_size_less_others(const pp_polynomial *poly)
{
  for (const pp_term *term = poly->at; term < poly->at + poly->n; term++)
    if (term->monomial.degree && term->coefficient > 0)
      return true;
  return false;
}

static const pp_polynomial *quotient(pp_modeller *m, const pp_polynomial *poly, int64_t divisor,
                                     bool truncates)
{
  poly = pp_subtract_pointers(m, poly, divisor);
  if (!poly || pp_has_atom(poly, PP_ATOM_DATA))
    return NULL;
  if (pp_is_multiple(m, poly, divisor))
    return pp_poly_scale(m->ctx, poly, 1, divisor);
  if (!pp_is_affine(poly))
    return NULL;
  int depth = pp_poly_depth(poly);
  /* Rounding to zero has two cases, which would cut every domain in two.  */
  if (truncates && m->loop_test && depth == 0 && is_size_less_others(poly))
    pp_assume_if_simple(m, isl_set_params(pp_nonnegative(m, poly, 0)), "a size is negative");
  isl_pw_aff *value = pp_affine(m, poly, depth);
  isl_val *by = isl_val_int_from_si(m->ctx->isl, divisor);
  return pp_piece(
      m, truncates ? isl_pw_aff_tdiv_q(value, isl_pw_aff_val_on_domain(pp_universe(m, depth), by))
                   : isl_pw_aff_floor(isl_pw_aff_scale_down_val(value, by)));
}

static const pp_polynomial *as_one_piece(pp_modeller *m, const pp_polynomial *poly)
{
  return pp_is_affine(poly) ? pp_piece(m, pp_affine(m, poly, pp_poly_depth(poly))) : NULL;
}

/* The remainder is an atom of its own, so that `t % 2 * n` is a plane of stride n.  */
static const pp_polynomial *remainder_of(pp_modeller *m, const pp_polynomial *poly, int64_t divisor,
                                         bool truncates)
{
  const pp_polynomial *multiple =
      pp_poly_scale(m->ctx, quotient(m, poly, divisor, truncates), divisor, 1);
  return as_one_piece(m, pp_poly_sub(m->ctx, poly, multiple));
}

static bool is_power_of_two(int64_t value)
{
  return value > 0 && (value & (value - 1)) == 0;
}

/* A mask of the low bits is a remainder, and one of the high bits rounds down.  */
static pp_form masked(pp_modeller *m, pp_expr *expr)
{
  int64_t mask = 0;
  pp_form form = pp_evaluate(m, expr->args[0]);
  if (expr->args[1]->op != PP_CONST || pp_has_pointer(form.poly) ||
      is_meant_to_wrap(form.poly, expr->type) ||
      !pp_poly_is_constant(constant_form(m, expr->args[1], true).poly, &mask) || mask > INT32_MAX ||
      mask < INT32_MIN)
    return (pp_form){0};
  if (is_power_of_two(mask + 1))
    return (pp_form){remainder_of(m, form.poly, mask + 1, false), true, form.needs};
  form.poly = is_power_of_two(-mask)
                  ? pp_poly_scale(m->ctx, quotient(m, form.poly, -mask, false), -mask, 1)
                  : NULL;
  return form;
}

/* x ^ 1 is x + 1 if x is even, and x - 1 otherwise.  */
static pp_form toggled(pp_modeller *m, pp_expr *expr)
{
  pp_context *ctx = m->ctx;
  pp_form form = pp_is_const(expr->args[1], 1) ? pp_evaluate(m, expr->args[0]) : (pp_form){0};
  if (!pp_is_affine(form.poly))
    return (pp_form){0};
  const pp_polynomial *twice = pp_poly_scale(ctx, remainder_of(m, form.poly, 2, false), 2, 1);
  form.poly = as_one_piece(m, pp_poly_sub(ctx, pp_poly_plus(ctx, form.poly, 1), twice));
  return form;
}

/* A where IS_FIRST, which it takes, and B elsewhere.  */
static const pp_polynomial *either(pp_modeller *m, isl_set *is_first, const pp_polynomial *a,
                                   const pp_polynomial *b)
{
  pp_context *ctx = m->ctx;
  int depth = isl_set_dim(is_first, isl_dim_set);
  isl_pw_aff *flag = PP_OWN(ctx, isl_set_indicator_function(is_first));
  const pp_polynomial *zero = pp_poly_constant(ctx, 0), *gap = pp_poly_sub(ctx, a, b);
  if (!flag || !gap)
    return NULL;
  if (pp_is_affine(gap)) {
    const pp_polynomial *common = pp_is_affine(b) ? zero : b;
    isl_pw_aff *first = pp_affine(m, pp_poly_sub(ctx, a, common), depth);
    isl_pw_aff *second = pp_affine(m, pp_poly_sub(ctx, b, common), depth);
    return pp_poly_add(ctx, common,
                       pp_piece(m, isl_pw_aff_cond(isl_pw_aff_copy(flag), first, second)));
  }
  if (!pp_has_pointer(gap))
    return pp_poly_add(ctx, b, pp_poly_mul(ctx, pp_piece(m, isl_pw_aff_copy(flag)), gap));
  pp_atom_list firsts = pp_atoms_in(m, a, PP_ATOM_POINTER);
  pp_atom_list seconds = pp_atoms_in(m, b, PP_ATOM_POINTER);
  if (firsts.n != 1 || seconds.n != 1)
    return NULL;
  const pp_polynomial *offset = pp_poly_sub(ctx, a, pp_poly_of(m, firsts.at[0]));
  if (!pp_poly_equal(offset, pp_poly_sub(ctx, b, pp_poly_of(m, seconds.at[0]))))
    return NULL;
  pp_atom *choice = pp_choice(m, isl_pw_aff_copy(flag), 2, (pp_atom *[]){*seconds.at, *firsts.at});
  return pp_poly_add(ctx, offset, pp_poly_of(m, choice));
}

/* Whether INDEX stays between 0 and LIMIT in all iterations of SCOPE, or is written as if it did.
 */
static bool stays_near(pp_modeller *m, const pp_scope *scope, const pp_polynomial *index,
                       const pp_polynomial *period, const pp_polynomial *limit)
{
  PP_EACH (size, pp_atoms_in(m, period, PP_ATOM_PARAMETER))
    if (pp_poly_uses(index, &size->var))
      return true;
  if (!scope->where.domain)
    return false;
  isl_set *near =
      isl_set_intersect(pp_nonnegative(m, index, scope->depth),
                        pp_nonnegative(m, pp_poly_sub(m->ctx, limit, index), scope->depth));
  return pp_is_empty(pp_within_known(m, isl_set_subtract(isl_set_copy(scope->where.domain), near)));
}

/* `(i + n - 1) % n` on a ring of n cells takes n off at most twice.  */
static pp_form periodic(pp_modeller *m, pp_expr *expr)
{
  pp_context *ctx = m->ctx;
  const pp_scope *scope = pp_value_of(m, expr)->place.scope;
  pp_form index = pp_evaluate_exactly(m, expr->args[0]),
          period = pp_evaluate_exactly(m, expr->args[1]);
  const pp_polynomial *limit = pp_poly_plus(ctx, pp_poly_scale(ctx, period.poly, 3, 1), -1);
  if (!scope || !pp_is_affine(index.poly) || !pp_is_affine(limit) || !pp_poly_varies(index.poly) ||
      pp_poly_varies(limit) || !stays_near(m, scope, index.poly, period.poly, limit))
    return (pp_form){0};
  pp_form form = joined(m, index.poly, index, period);
  pp_type natural = pp_int_type(64, true);
  pp_need_range(m, &form.needs, index.poly, natural, expr->location);
  pp_need_range(m, &form.needs, pp_poly_sub(ctx, limit, index.poly), natural, expr->location);
  const pp_polynomial *less = index.poly;
  for (int turn = 0; turn < 2; turn++) {
    less = pp_poly_sub(ctx, less, period.poly);
    form.poly = either(m, pp_nonnegative(m, less, pp_poly_depth(less)), less, form.poly);
  }
  return form;
}

static pp_form division(pp_modeller *m, pp_expr *expr)
{
  if (expr->op == PP_REM && expr->args[1]->op != PP_CONST)
    return periodic(m, expr);
  int64_t divisor = expr->args[1]->op == PP_CONST ? expr->args[1]->integer : 0;
  if (expr->op == PP_SHR)
    divisor = divisor > 0 && divisor < 32 ? INT64_C(1) << divisor : 0;
  if (divisor <= 0 || divisor > INT32_MAX)
    return (pp_form){0};
  pp_form form = pp_evaluate_exactly(m, expr->args[0]);
  bool truncates = (expr->op == PP_DIV || expr->op == PP_REM) && !expr->type.is_unsigned;
  if (pp_has_pointer(form.poly) && (expr->op != PP_DIV || expr->type.is_unsigned))
    return (pp_form){0};
  form.poly = expr->op == PP_REM || expr->op == PP_FLOOR_MOD
                  ? remainder_of(m, form.poly, divisor, truncates)
                  : quotient(m, form.poly, divisor, truncates);
  return form;
}

static pp_form extremum(pp_modeller *m, pp_expr *expr)
{
  pp_form a = pp_evaluate_exactly(m, expr->args[0]), b = a;
  if (expr->op == PP_ABS)
    b.poly = pp_poly_scale(m->ctx, a.poly, -1, 1);
  else
    b = pp_evaluate_exactly(m, expr->args[1]);
  const pp_polynomial *lead = expr->op == PP_MIN ? pp_poly_sub(m->ctx, b.poly, a.poly)
                                                 : pp_poly_sub(m->ctx, a.poly, b.poly);
  if (!pp_is_affine(lead) || (expr->op == PP_ABS && expr->type.wraps))
    return (pp_form){0};
  int depth =
      pp_poly_depth(a.poly) > pp_poly_depth(b.poly) ? pp_poly_depth(a.poly) : pp_poly_depth(b.poly);
  return joined(m, either(m, pp_nonnegative(m, lead, depth), a.poly, b.poly), a, b);
}

static pp_form selection(pp_modeller *m, pp_expr *expr)
{
  const pp_scope *scope = pp_value_of(m, expr)->place.scope;
  pp_form form = {0};
  if (!scope || (expr->type.kind == PP_POINTER && pp_stage(m, expr)))
    return form;
  isl_set *holds = PP_OWN(m->ctx, pp_condition(m, expr->args[0], scope->depth, &form.needs));
  if (!holds)
    return form;
  pp_form a = pp_evaluate(m, expr->args[1]), b = pp_evaluate(m, expr->args[2]);
  /* Data that only one arm reads must stay under the condition.  */
  const pp_polynomial *gap = pp_poly_sub(m->ctx, a.poly, b.poly);
  if (!gap || pp_has_atom(gap, PP_ATOM_DATA))
    return form;
  pp_add_needs(m, &form.needs, a.needs, holds);
  if (b.needs.n)
    pp_add_needs(m, &form.needs, b.needs, PP_OWN(m->ctx, isl_set_complement(isl_set_copy(holds))));
  form.poly = either(m, isl_set_copy(holds), a.poly, b.poly);
  form.is_exact = a.is_exact && b.is_exact;
  return form;
}

/* Without a polynomial if EXPR is opaque.  */
static pp_form operation(pp_modeller *m, pp_expr *expr)
{
  switch (expr->op) {
  case PP_CONST:
    return expr->type.kind == PP_POINTER ? (pp_form){0} : constant_form(m, expr, false);
  case PP_VAR: {
    const pp_value *value = pp_value_of(m, expr);
    return value->variable ? pp_closed_form(m, value) : (pp_form){0};
  }
  case PP_CONVERT:
  case PP_REINTERPRET:
    return conversion(m, expr);
  case PP_ADD:
  case PP_SUB:
  case PP_MUL:
  case PP_NEG:
  case PP_NOT:
  case PP_SHL:
    return ring_operation(m, expr);
  case PP_AND:
    return masked(m, expr);
  case PP_XOR:
    return toggled(m, expr);
  case PP_DIV:
  case PP_REM:
  case PP_FLOOR_DIV:
  case PP_FLOOR_MOD:
  case PP_SHR:
    return division(m, expr);
  case PP_MIN:
  case PP_MAX:
  case PP_ABS:
    return extremum(m, expr);
  case PP_SELECT:
    return selection(m, expr);
  default:
    return (pp_form){0};
  }
}

pp_form pp_evaluate(pp_modeller *m, pp_expr *expr)
{
  const pp_value *key = pp_value_of(m, expr);
  pp_form *known = pp_table_get(&m->forms, key);
  if (known)
    return *known;
  pp_form form = is_integer(expr->type) && !pp_failed(m->ctx) ? operation(m, expr) : (pp_form){0};
  known = PP_NEW(m->ctx, pp_form);
  *known = form.poly ? form : pp_opaque(m, expr);
  pp_table_set(m->ctx, &m->forms, key, known);
  return *known;
}

bool pp_address_of(pp_modeller *m, pp_expr *reference, pp_address *address)
{
  pp_form form = pp_evaluate(m, reference->args[0]);
  for (const pp_term *term = form.poly->at; term < form.poly->at + form.poly->n; term++) {
    pp_atom *base = term->monomial.degree == 1 ? pp_atom_of(term->monomial.atoms[0]) : NULL;
    if (!base || !pp_atom_is_pointer(base) || term->coefficient != form.poly->denominator)
      continue;
    const pp_polynomial *offset =
        pp_subtract_pointers(m, pp_poly_sub(m->ctx, form.poly, pp_poly_of(m, base)), 0);
    *address = (pp_address){base, offset, form.needs};
    if (offset)
      return true;
  }
  return pp_refuse(m->ctx, reference->location ? reference->location : m->location,
                   "this address mixes several pointers; index one of them instead");
}
