/* Values that do not change in the nest are staged: the early guards compute them once.

   A load or a division is staged only for the parameters with which the original reaches it.
   overlap.c later guards that no store of the nest touches what a staged load reads.  */
#include "model/modeller.h"

#include <string.h>

/* The pointer from which ADDRESS is derived, as far as the text shows.  */
static pp_expr *origin(pp_modeller *m, pp_expr *address)
{
  const pp_variable *variable = address->op == PP_VAR ? pp_value_of(m, address)->variable : NULL;
  if (variable)
    return origin(m, variable->source->initial);
  bool is_derived = (address->op == PP_ADD || address->op == PP_CONVERT) &&
                    address->args[0]->type.kind == PP_POINTER;
  return is_derived ? origin(m, address->args[0]) : address;
}

static bool is_member(const pp_expr *reference)
{
  const pp_expr *address = reference->args[0];
  while (address->op == PP_ADD && address->args[1]->op == PP_CONST)
    address = address->args[0];
  return address->op != PP_ADD && reference->memory->n_rows == 0;
}

/* A guess, which spares the program a guard that would fail.  */
static bool seems_overwritten(pp_modeller *m, const pp_expr *load)
{
  PP_EACH (store, m->stores) {
    const pp_expr *target = store->instruction->target;
    bool is_other_member = strcmp(target->memory->name, load->memory->name) != 0 &&
                           is_member(load) && (is_member(target) || target->memory->n_rows);
    if (pp_type_equal(target->type, load->type) && !is_other_member &&
        pp_expr_equal(origin(m, target->args[0]), origin(m, load->args[0])))
      return true;
  }
  return false;
}

static bool is_invariant(pp_modeller *m, pp_expr *expr)
{
  pp_value *value = pp_value_of(m, expr);
  if (value->variation == PP_UNDECIDED) {
    bool holds = !value->variable && !(expr->op == PP_CALL && expr->callee->errno_codes);
    for (int i = 0; i < expr->n_args; i++)
      holds = holds && is_invariant(m, expr->args[i]);
    holds = holds && !(expr->op == PP_LOAD && seems_overwritten(m, expr));
    value->variation = holds ? PP_INVARIANT : PP_VARIES;
  }
  return value->variation == PP_INVARIANT;
}

bool pp_may_trap(const pp_expr *expr)
{
  if (expr->op == PP_DIV || expr->op == PP_REM)
    return expr->type.kind == PP_FLOAT || expr->args[1]->op != PP_CONST ||
           expr->args[1]->integer <= 0;
  return expr->op == PP_CALL || (expr->op == PP_LOAD && !expr->memory->cannot_trap);
}

/* An instruction in a loop's test runs in the first test or in none, if what it depends on either
   is invariant or ends the loop when it fails.  */
static bool where_first_tested(pp_modeller *m, const pp_place *place, pp_where *where)
{
  pp_scope *scope = place->scope;
  *where = *pp_place_where(m, &scope->entry);
  if (!place->predicate)
    return true;
  pp_expr_list terms = {0}, continues = {0};
  pp_conjuncts(m, place->predicate, false, &terms);
  pp_conjuncts(m, scope->source->condition, false, &continues);
  PP_EACH (term, terms) {
    bool is_decisive = is_invariant(m, term);
    PP_EACH (other, continues)
      is_decisive |= pp_expr_equal(term, other);
    if (!is_decisive)
      return false;
  }
  const pp_polynomial *progress =
      pp_poly_sub(m->ctx, pp_poly_of(m, pp_coordinate_atom(m, scope->depth - 1)),
                  pp_first_coordinate(m, scope));
  isl_set *first = isl_pw_aff_zero_set(pp_affine(m, progress, scope->depth));
  where->domain = PP_OWN(
      m->ctx, isl_set_intersect(pp_deepen(isl_set_copy(where->domain), scope->depth), first));
  *where = pp_narrow(m, *where, place->predicate, false);
  return true;
}

static bool where_computed(pp_modeller *m, const pp_place *place, pp_where *where)
{
  if (place->in_test)
    return where_first_tested(m, place, where);
  *where = *pp_place_where(m, place);
  return true;
}

/* EXPR on staged operands.  An address is put in a normal form, so that two loads of one field are
   known for the same.  */
static pp_expr *definition_of(pp_modeller *m, pp_expr *expr, pp_need_list *needs)
{
  pp_expr *definition = pp_expr_new(m->ctx, expr->op, expr->type, expr->n_args, expr->args);
  definition->integer = expr->integer;
  definition->location = expr->location;
  if (expr->op == PP_LOAD) {
    pp_form address = pp_evaluate(m, expr->args[0]);
    if (pp_poly_varies(address.poly))
      return NULL;
    *needs = address.needs;
    definition->args[0] =
        pp_spell(&(pp_frame){m, m->root, m->root->where.domain, NULL}, address.poly, pp_pointer);
    return definition;
  }
  for (int i = 0; i < expr->n_args; i++) {
    definition->args[i] = pp_stage(m, expr->args[i]);
    if (!definition->args[i])
      return NULL;
  }
  return definition;
}

static bool may_be_stale(const pp_modeller *m)
{
  PP_EACH (staged, m->staged)
    PP_EACH (store, m->stores)
      if (staged.definition->op == PP_LOAD &&
          (!m->options->may_alias ||
           m->options->may_alias(store->instruction->target->memory, staged.definition->memory)))
        return true;
  return false;
}

/* Only a late guard tells that the nest leaves earlier staged loads alone.  If it does not, the
   original may never get to DEFINITION with these operands, so null and zero are ruled out now.  */
static void guard_operands(pp_modeller *m, const pp_expr *definition, pp_expr *runs)
{
  pp_context *ctx = m->ctx;
  pp_expr *is_sound = NULL;
  if (definition->op == PP_LOAD && !definition->memory->cannot_trap)
    is_sound = pp_with(ctx, PP_NE, origin(m, definition->args[0]), 0);
  else if ((definition->op == PP_DIV || definition->op == PP_REM) &&
           definition->type.kind == PP_INT)
    is_sound = pp_binary(ctx, PP_AND, pp_with(ctx, PP_NE, definition->args[1], 0),
                         pp_with(ctx, PP_NE, definition->args[1], -1));

  if (is_sound && may_be_stale(m))
    pp_guard_test(m, &m->early, pp_binary(ctx, PP_OR_ELSE, pp_unary(ctx, PP_NOT, runs), is_sound),
                  "a pointer is null, or a divisor is 0 or -1");
}

/* WHEN is NULL if DEFINITION may always be computed.  */
static pp_expr *emit_staged(pp_modeller *m, pp_expr *definition, isl_set *when, const char *name)
{
  pp_context *ctx = m->ctx;
  pp_expr *value = definition;
  if (when) {
    pp_expr *runs = pp_expr_from_set(ctx, isl_set_copy(when), m->context);
    guard_operands(m, definition, runs);
    value = pp_select(ctx, runs, definition, pp_const(ctx, definition->type, 0));
  }
  pp_expr *var = pp_emit_let(ctx, m->early.prelude, name, value);
  PP_PUSH(ctx, m->staged, (pp_staged){definition, var, when});
  return var;
}

/* Whether A and B are loads of members, `p->x` and `p->y`, through one pointer.  */
static bool are_siblings(pp_modeller *m, const pp_expr *a, const pp_expr *b)
{
  return a->op == PP_LOAD && b->op == PP_LOAD && is_member(a) && is_member(b) &&
         a->memory->structure && a->memory->structure == b->memory->structure &&
         pp_expr_equal(origin(m, a->args[0]), origin(m, b->args[0]));
}

/* Whether STAGED is computed wherever it is NEEDED, if need be thanks to a guard.  */
static bool covers(pp_modeller *m, pp_staged staged, isl_set *needed)
{
  return !staged.when ||
         (isl_set_is_disjoint(needed, staged.when) == isl_bool_false &&
          pp_guard_against(m, &m->early,
                           isl_set_subtract(isl_set_copy(needed), isl_set_copy(staged.when)),
                           "a loop is empty"));
}

static pp_expr *stage_operation(pp_modeller *m, const pp_value *value)
{
  pp_expr *expr = value->expr;
  pp_need_list needs = {0};
  pp_where where = m->root->where;
  pp_expr *definition = definition_of(m, expr, &needs);
  bool is_delicate = value->place.scope && (pp_may_trap(expr) || needs.n);
  if (!definition ||
      (is_delicate && (expr->type.host || !where_computed(m, &value->place, &where))))
    return NULL;
  pp_require(m, &m->early, needs, where.domain);
  isl_set *when = is_delicate ? PP_OWN(m->ctx, isl_set_params(isl_set_copy(where.domain))) : NULL;
  PP_EACH (staged, m->staged)
    if (pp_expr_equal(staged.definition, definition) && covers(m, staged, when ? when : m->context))
      return staged.var;
  /* Data decides whether the original gets here, but a structure is there as a whole.  */
  bool is_safe = where.conditions.n == 0;
  PP_EACH (staged, m->staged)
    is_safe =
        is_safe || (are_siblings(m, staged.definition, definition) && covers(m, staged, when));
  return is_safe ? emit_staged(m, definition, when,
                               expr->op == PP_LOAD ? expr->memory->name : value->name)
                 : NULL;
}

pp_expr *pp_stage(pp_modeller *m, pp_expr *expr)
{
  if (!is_invariant(m, expr) || pp_failed(m->ctx))
    return NULL;
  if (expr->op == PP_CONST || expr->op == PP_VAR)
    return expr;
  pp_value *value = pp_value_of(m, expr);
  if (!value->staged)
    value->staged = stage_operation(m, value);
  if (!value->staged)
    value->variation = PP_VARIES;
  return value->staged;
}
