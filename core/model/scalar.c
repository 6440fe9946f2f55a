/* Private arrays for the carried variables that have no closed form.

   A scalar is handed on from each value to the next, as long as the one before has no later use. So
   a sum over three loops is one statement, with one more that starts it.  These choices only save
   statements: plan.c copies any value that is still needed when its scalar is overwritten.  */
#include "model/modeller.h"

pp_array *pp_new_array(pp_modeller *m, const char *name)
{
  pp_array *array = PP_NEW(m->ctx, pp_array);
  *array = (pp_array){.index = m->region->arrays.n, .name = name};
  PP_PUSH(m->ctx, m->region->arrays, array);
  return array;
}

pp_scalar *pp_new_scalar(pp_modeller *m, const char *name, pp_type type, const pp_scope *scope)
{
  pp_scalar *scalar = PP_NEW(m->ctx, pp_scalar);
  pp_array *array = scalar->array = pp_new_array(m, name ? name : "temporary");
  array->rank = array->n_expanded = scope->depth;
  array->is_written = array->is_private = true;
  array->type = type;
  return scalar;
}

const pp_scalar *pp_home(const pp_value *value)
{
  return value->kept ? value->kept : value->held;
}

static bool is_opaque(pp_modeller *m, const pp_value *value)
{
  const pp_var *atom = pp_poly_as_atom(pp_evaluate(m, value->expr).poly);
  return atom && pp_atom_of(atom) == value->atom;
}

/* After `if (c) for (...) s += x;` stands a selection of the sum if the loop ran, and of the old
   value if not.  The scalar holds just that.  */
static pp_value *find_join(pp_modeller *m, const pp_variable *variable, const pp_value *initial)
{
  const pp_place *entry = &variable->scope->entry;
  pp_expr_list entered = {0};
  if (!entry->predicate)
    return NULL;
  pp_conjuncts(m, entry->predicate, false, &entered);
  PP_EACH (item, entry->scope->items) {
    pp_expr *join = item->instruction->value;
    if (item->instruction->kind != PP_INSTRUCTION_VALUE || join->op != PP_SELECT)
      continue;
    bool is_negated = pp_value_of(m, join->args[1]) == initial;
    if (pp_value_of(m, join->args[1 + is_negated]) != variable->after ||
        pp_value_of(m, join->args[2 - is_negated]) != initial)
      continue;
    pp_expr_list chosen = {0};
    if (item->place.predicate)
      pp_conjuncts(m, item->place.predicate, false, &chosen);
    pp_conjuncts(m, join->args[0], is_negated, &chosen);
    if (chosen.n == entered.n && pp_common_conditions(chosen, entered) == entered.n)
      return pp_value_of(m, join);
  }
  return NULL;
}

/* Whether the loop of VARIABLE can go on in the scalar that holds its initial value.  */
static bool take_over(pp_modeller *m, pp_variable *variable, pp_value **join)
{
  const pp_place *entry = &variable->scope->entry;
  const pp_value *initial = pp_value_of(m, variable->source->initial);
  if (variable->is_started || !initial->held || initial->held->latest != initial ||
      initial->place.scope != entry->scope)
    return false;
  *join = find_join(m, variable, initial);
  if (initial->last_use > (*join ? (*join)->place.position : entry->position))
    return false;
  variable->scalar = initial->held;
  variable->is_started = true;
  return true;
}

static bool has_idle_arm(pp_modeller *m, const pp_expr *expr, const pp_value *old)
{
  return expr->op == PP_SELECT &&
         (pp_value_of(m, expr->args[1]) == old || pp_value_of(m, expr->args[2]) == old);
}

/* Whether VALUE grows from VARIABLE by steps of one reduction, each of which is then marked: both
   sums in `s += a; for (...) s += b; if (c) s += d;` and the selection.  *OP is that reduction.  */
static bool mark_steps(pp_modeller *m, pp_value *value, const pp_variable *variable, pp_op *op)
{
  pp_expr *expr = value->expr;
  if (value == variable->inside || value->place.scope != variable->scope || value->step_of ||
      value->searched_for == variable)
    return value == variable->inside || value->step_of == variable;
  value->searched_for = variable;
  if (value->variable)
    return value == value->variable->after &&
           mark_steps(m, pp_value_of(m, value->variable->source->initial), variable, op);
  pp_op own = expr->op == PP_SUB ? PP_ADD : expr->op;
  if (own != PP_SELECT && (!pp_is_associative(own) || (*op != PP_SELECT && *op != own)))
    return false;
  *op = own == PP_SELECT ? *op : own;
  for (int i = own == PP_SELECT; i < (expr->op == PP_SUB ? 1 : expr->n_args); i++)
    if (mark_steps(m, pp_value_of(m, expr->args[i]), variable, op))
      value->step_of = variable;
  return value->step_of == variable;
}

/* Computes VALUE straight into the scalar of VARIABLE, if nothing needs what that holds.  */
static void try_in_place(pp_modeller *m, const pp_variable *variable, pp_value *value)
{
  pp_scalar *scalar = variable->scalar;
  const pp_place *place = &value->place;
  bool is_next = pp_value_of(m, variable->source->next) == value;
  bool is_step = value->step_of == variable &&
                 (value->expr->op != PP_SELECT || has_idle_arm(m, value->expr, scalar->latest));
  if ((!is_next && !is_step) || place->predicate || place->in_test || value->held ||
      !variable->inside->n_uses || scalar->latest->last_use > place->position)
    return;
  value->held = value->updated = scalar;
  scalar->latest = value;
  PP_PUSH(m->ctx, scalar->writes, place->position);
}

static void place_in_body(pp_modeller *m, const pp_scope *scope);

static void place_in_loop(pp_modeller *m, pp_scope *scope)
{
  pp_value **joins = PP_NEW_ARRAY(m->ctx, pp_value *, scope->variables.n);
  PP_EACH (variable, scope->variables) {
    const pp_var *var = variable->source->inside;
    if (!(variable->inside->n_uses && is_opaque(m, variable->inside)) &&
        !(variable->after->n_uses && is_opaque(m, variable->after)))
      continue;
    if (!take_over(m, variable, &joins[variable_index])) {
      variable->scalar = pp_new_scalar(m, var->name, var->type, scope->parent);
      joins[variable_index] = NULL;
    }
    variable->inside->held = variable->after->held = variable->scalar;
    variable->scalar->latest = variable->inside;
    mark_steps(m, pp_value_of(m, variable->source->next), variable, &(pp_op){PP_SELECT});
  }
  place_in_body(m, scope);
  PP_EACH (variable, scope->variables) {
    pp_scalar *scalar = variable->scalar;
    const pp_value *next = pp_value_of(m, variable->source->next);
    if (scalar && scalar->latest != next) {
      pp_location location = next->place.scope ? next->place.location : scope->loop->location;
      variable->update = (pp_place){scope, NULL, false, scope->bottom + variable_index, location};
      PP_PUSH(m->ctx, scalar->writes, variable->update.position);
    }
    if (scalar) {
      pp_value *result = joins[variable_index] ? joins[variable_index] : variable->after;
      result->held = scalar;
      scalar->latest = result;
    }
  }
}

static void place_in_body(pp_modeller *m, const pp_scope *scope)
{
  PP_EACH (item, scope->items)
    if (item->inner)
      place_in_loop(m, item->inner);
    else if (item->instruction->kind == PP_INSTRUCTION_VALUE)
      PP_EACH (variable, scope->variables)
        if (variable->scalar)
          try_in_place(m, variable, pp_value_of(m, item->instruction->value));
}

static bool always_iterates(pp_modeller *m, const pp_scope *scope)
{
  isl_set *runs = isl_set_project_out(isl_set_copy(scope->where.domain), isl_dim_set,
                                      (unsigned)scope->depth - 1, 1);
  isl_set *idle = isl_set_subtract(isl_set_copy(pp_place_where(m, &scope->entry)->domain), runs);
  return pp_is_empty(isl_set_intersect_params(idle, isl_set_copy(m->context)));
}

/* A variable that is assigned in an inner loop and used after it seems to be carried by the outer
   loops too, in case the inner one is empty.  Usually the context rules that out.  */
static void drop_unread_initials(pp_modeller *m)
{
  for (int i = m->scopes.n - 1; i >= 0; i--)
    PP_EACH (variable, m->scopes.at[i]->variables)
      if (!variable->inside->n_uses && always_iterates(m, variable->scope)) {
        variable->is_started = true;
        pp_value_of(m, variable->source->initial)->n_uses--;
      }
}

void pp_place_variables(pp_modeller *m)
{
  drop_unread_initials(m);
  place_in_body(m, m->root);
}
