/* Closed forms of carried variables, in terms of their loop's coordinate.

       k += i + 1              steps:       the initial value, plus the sum of the steps so far
       side = 1 - side         alternates:  between the initial value and its complement
       t = u; u = v; v = t     rotates:     through the initial values of a cycle of variables

   To find the step, the next value is evaluated with a token in place of the variable.  */
#include "model/modeller.h"

#include <string.h>

static pp_atom *coordinate_of(pp_modeller *m, const pp_scope *scope)
{
  return pp_coordinate_atom(m, scope->depth - 1);
}

/* The variable of the same loop whose value VARIABLE takes next, if any.  */
static pp_variable *successor(pp_modeller *m, const pp_variable *variable)
{
  pp_expr *next = variable->source->next;
  const pp_value *value = next->op == PP_VAR ? pp_value_of(m, next) : NULL;
  pp_variable *other = value ? value->variable : NULL;
  return other && other->scope == variable->scope && other->inside == value ? other : NULL;
}

static int cycle_length(pp_modeller *m, const pp_variable *variable)
{
  const pp_variable *other = variable;
  for (int length = 1; length <= PP_MAX_CHOICES; length++) {
    other = successor(m, other);
    if (!other || other == variable)
      return other ? length : 0;
  }
  return 0;
}

static bool is_summable(const pp_polynomial *step)
{
  return step && !pp_has_atom(step, PP_ATOM_DATA) && !pp_has_pointer(step);
}

/* `x ^= 1` is `x = 1 - x` for an x that starts at 0 or 1.  */
static bool is_toggled(pp_modeller *m, const pp_variable *variable)
{
  pp_expr *next = variable->source->next, *initial = variable->source->initial;
  return next->op == PP_XOR && pp_is_const(next->args[1], 1) &&
         pp_value_of(m, next->args[0]) == variable->inside &&
         (pp_is_const(initial, 0) || pp_is_const(initial, 1));
}

static void solve(pp_modeller *m, pp_variable *variable)
{
  pp_context *ctx = m->ctx;
  if (cycle_length(m, variable) > 1) {
    variable->course = PP_ROTATES;
    return;
  }
  if (is_toggled(m, variable)) {
    variable->course = PP_ALTERNATES;
    variable->step = (pp_form){.poly = pp_poly_constant(ctx, 1), .is_exact = true};
    return;
  }
  variable->course = PP_SOLVING;
  variable->token = pp_data_atom(m, variable->inside->expr);
  pp_table forms = m->forms; /* what is evaluated meanwhile may hold the token */
  m->forms = (pp_table){0};
  pp_form next = pp_evaluate(m, variable->source->next);
  m->forms = forms;

  const pp_polynomial *token = pp_poly_of(m, variable->token);
  const pp_polynomial *step = pp_poly_sub(ctx, next.poly, token);
  const pp_polynomial *sum = pp_poly_add(ctx, next.poly, token);
  variable->course = is_summable(step)                           ? PP_STEPS
                     : pp_is_affine(sum) && !pp_poly_varies(sum) ? PP_ALTERNATES
                                                                 : PP_IRREGULAR;
  variable->step = (pp_form){variable->course == PP_STEPS ? step : sum, next.is_exact, next.needs};
  PP_EACH (need, next.needs)
    PP_EACH (data, pp_atoms_in(m, need.value, PP_ATOM_DATA))
      if (data != variable->token)
        variable->course = PP_IRREGULAR;
}

static bool has_constant_step(pp_modeller *m, pp_variable *variable, int64_t *step)
{
  pp_type type = variable->source->inside->type;
  if (type.kind != PP_INT || type.bits > 64)
    return false;
  if (variable->course == PP_UNSOLVED)
    solve(m, variable);
  return variable->course == PP_STEPS && pp_poly_is_constant(variable->step.poly, step) && *step;
}

static pp_variable *find_counter(pp_modeller *m, const pp_scope *scope)
{
  pp_variable *counter = NULL;
  int64_t step;
  PP_EACH (variable, scope->variables) {
    const pp_var *var = variable->source->inside;
    bool is_named = var->name && strcmp(var->name, scope->source->name) == 0;
    if ((is_named || !counter) && pp_expr_uses(scope->source->condition, var) &&
        has_constant_step(m, variable, &step))
      counter = variable;
  }
  return counter;
}

const pp_polynomial *pp_first_coordinate(pp_modeller *m, pp_scope *scope)
{
  if (!scope->first && !scope->is_choosing_counter) {
    scope->is_choosing_counter = true;
    pp_variable *counter = find_counter(m, scope);
    int64_t step;
    if (counter && !scope->first && has_constant_step(m, counter, &step)) {
      const pp_polynomial *initial = pp_evaluate(m, counter->source->initial).poly;
      scope->counter = pp_is_affine(initial) ? counter : NULL;
      if (scope->counter && (step == 1 || step == -1))
        scope->first = pp_poly_scale(m->ctx, initial, step, 1);
    }
  }
  if (!scope->first)
    scope->first = pp_poly_constant(m->ctx, 0);
  return scope->first;
}

/* The number of iterations before the coordinate AT, modulo PERIOD.  */
static isl_pw_aff *phase(pp_modeller *m, pp_scope *scope, const pp_polynomial *at, int period)
{
  const pp_polynomial *count = pp_poly_sub(m->ctx, at, pp_first_coordinate(m, scope));
  return isl_pw_aff_mod_val(pp_affine(m, count, scope->depth),
                            isl_val_int_from_si(m->ctx->isl, period));
}

static pp_form rotation(pp_modeller *m, const pp_variable *variable, const pp_polynomial *at)
{
  pp_context *ctx = m->ctx;
  int length = cycle_length(m, variable);
  isl_pw_aff *turn = PP_OWN(ctx, phase(m, variable->scope, at, length));
  pp_atom *pointers[PP_MAX_CHOICES];
  pp_form form = {.poly = pp_poly_constant(ctx, 0), .is_exact = true};
  for (int i = 0; i < length; i++, variable = successor(m, variable)) {
    pp_expr *initial = variable->source->initial;
    if (initial->type.kind == PP_POINTER) {
      pointers[i] = pp_atom_of(pp_poly_as_atom(pp_opaque(m, initial).poly));
      if (pointers[i]->kind != PP_ATOM_POINTER)
        return (pp_form){0};
      continue;
    }
    pp_form own = pp_evaluate(m, initial);
    isl_pw_aff *distance =
        isl_pw_aff_add_constant_val(isl_pw_aff_copy(turn), isl_val_int_from_si(ctx->isl, -i));
    const pp_polynomial *is_turn =
        pp_piece(m, isl_set_indicator_function(isl_pw_aff_zero_set(distance)));
    form.poly = pp_poly_add(ctx, form.poly, pp_poly_mul(ctx, is_turn, own.poly));
    form.is_exact &= own.is_exact;
    pp_add_needs(m, &form.needs, own.needs, NULL);
  }
  if (variable->source->inside->type.kind == PP_POINTER)
    form.poly = pp_poly_of(m, pp_choice(m, isl_pw_aff_copy(turn), length, pointers));
  else if (pp_is_affine(form.poly))
    form.poly = pp_piece(m, pp_affine(m, form.poly, pp_poly_depth(form.poly)));
  return form;
}

/* The value of VARIABLE when its loop has got to the coordinate AT.  */
static pp_form value_at(pp_modeller *m, const pp_variable *variable, const pp_polynomial *at)
{
  pp_context *ctx = m->ctx;
  if (!at || variable->course == PP_ROTATES)
    return at ? rotation(m, variable, at) : (pp_form){0};
  pp_form form = pp_evaluate(m, variable->source->initial);
  const pp_polynomial *change, *step = variable->step.poly;
  if (variable->course == PP_ALTERNATES) {
    change = pp_poly_mul(ctx, pp_piece(m, phase(m, variable->scope, at, 2)),
                         pp_poly_sub(ctx, step, pp_poly_scale(ctx, form.poly, 2, 1)));
  } else {
    change = pp_sum_of_steps(m, variable->scope, step, at);
  }
  form.poly = pp_poly_add(ctx, form.poly, change);
  form.is_exact &= variable->step.is_exact;
  return form;
}

/* Each step has to be as modelled, also in iterations that do not use the variable.  */
static bool require_steps(pp_modeller *m, pp_variable *variable, const pp_polynomial *inside)
{
  pp_scope *scope = variable->scope;
  pp_need_list needs = {0};
  PP_EACH (need, variable->step.needs) {
    need.value = pp_poly_substitute(m->ctx, need.value, &variable->token->var, inside);
    if (!need.value || pp_has_atom(need.value, PP_ATOM_DATA))
      return false;
    PP_PUSH(m->ctx, needs, need);
  }
  variable->step.needs.n = 0;
  if (scope->where.domain)
    pp_require(m, &m->early, needs, scope->where.domain);
  else
    pp_add_needs(m, &scope->needs, needs, NULL);
  return true;
}

pp_form pp_closed_form(pp_modeller *m, const pp_value *value)
{
  pp_variable *variable = value->variable;
  if (variable->course == PP_UNSOLVED)
    solve(m, variable);
  if (variable->course == PP_SOLVING || variable->course == PP_IRREGULAR)
    return (pp_form){0};
  pp_form inside = value_at(m, variable, pp_poly_of(m, coordinate_of(m, variable->scope)));
  if (!inside.poly || !require_steps(m, variable, inside.poly))
    return (pp_form){0};
  return value == variable->inside ? inside : value_at(m, variable, pp_beyond(m, variable->scope));
}
