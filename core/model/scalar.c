/* Private arrays for the carried variables that have no closed form.

   A variable whose initial value is another's, and has no other use, takes over that one's scalar.
   So a sum over three loops is one statement, with one more that starts it.  */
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

static bool same_terms(pp_expr_list a, pp_expr_list b)
{
  for (int i = 0; a.n == b.n && i < a.n; i++)
    if (!pp_expr_equal(a.at[i], b.at[i]))
      return false;
  return a.n == b.n;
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
    if (same_terms(chosen, entered))
      return pp_value_of(m, join);
  }
  return NULL;
}

static void find_scalar(pp_modeller *m, pp_variable *variable)
{
  const pp_scope *around = variable->scope->parent;
  const pp_var *var = variable->source->inside;
  const pp_value *initial = pp_value_of(m, variable->source->initial);
  bool is_at_hand = !variable->is_started && initial->held && initial->place.scope == around;
  pp_value *join = is_at_hand && initial->n_uses == 2 ? find_join(m, variable, initial) : NULL;
  bool takes_over = is_at_hand && (initial->n_uses == 1 || join);
  variable->is_started |= takes_over;
  variable->scalar = takes_over ? initial->held : pp_new_scalar(m, var->name, var->type, around);
  variable->inside->held = variable->after->held = variable->scalar;
  if (join)
    join->held = variable->scalar;
}

/* Whether the next value can replace the present one as soon as it is computed.  */
static bool can_update_early(const pp_variable *variable, const pp_value *next)
{
  const pp_place *place = &next->place;
  if (place->scope != variable->scope || place->predicate || place->in_test || next->variable ||
      next->held || !variable->inside->n_uses || variable->inside->last_use > place->position)
    return false;
  PP_EACH (item, variable->scope->items)
    for (int i = 0; item->inner && i < item->inner->variables.n; i++)
      if (item->inner->variables.at[i]->scalar == variable->scalar &&
          item->place.position > place->position)
        return false;
  return true;
}

static void place_update(pp_modeller *m, pp_variable *variable, int index)
{
  pp_scope *scope = variable->scope;
  pp_value *next = pp_value_of(m, variable->source->next);
  if (next->held == variable->scalar && next->place.scope == scope)
    return;
  pp_location location = next->place.scope ? next->place.location : scope->loop->location;
  variable->update = (pp_place){scope, NULL, false, scope->bottom + index, location};
  if (can_update_early(variable, next)) {
    variable->update = next->place;
    next->held = next->updated = variable->scalar;
  }
  PP_PUSH(m->ctx, variable->scalar->writes, variable->update.position);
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
  PP_EACH (scope, m->scopes)
    PP_EACH (variable, scope->variables)
      if ((variable->inside->n_uses && is_opaque(m, variable->inside)) ||
          (variable->after->n_uses && is_opaque(m, variable->after)))
        find_scalar(m, variable);
  PP_EACH (scope, m->scopes)
    PP_EACH (variable, scope->variables)
      if (variable->scalar)
        place_update(m, variable, variable_index);
}
