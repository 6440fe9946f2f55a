/* Plans the statements: one for each store, update of a scalar and output, with a whole tree of
   operations.  A value is computed again wherever it is used, and gets a statement and a scalar of
   its own only if that would be costly, or if what it reads is overwritten in between.

   The nest is walked backwards, so that all uses of a value are known when it is reached.  */
#include "model/modeller.h"

/* In simple operations.  */
enum { DIVISION_COST = 4, CALL_COST = 20, MAX_REPEATED_COST = 16, MAX_SUNK_COST = 3 };

typedef struct {
  pp_modeller *m;
  bool orders_errno; /* calls may set different codes, so that each keeps its place */
} planner;

static void add_data(pp_modeller *m, pp_expr_list *list, const pp_polynomial *poly)
{
  PP_EACH (data, pp_atoms_in(m, poly, PP_ATOM_DATA))
    PP_PUSH(m->ctx, *list, data->expr);
}

/* What computing EXPR takes.  Addresses and counters take only the data in their polynomials.  */
static pp_expr_list operands(pp_modeller *m, pp_expr *expr)
{
  pp_expr_list list = {0};
  if (expr->op == PP_LOAD)
    add_data(m, &list, pp_evaluate(m, expr->args[0]).poly);
  else if (expr->op != PP_VAR)
    list = (pp_expr_list){expr->args, expr->n_args, expr->n_args};
  else if (pp_value_of(m, expr)->variable && !pp_value_of(m, expr)->held)
    add_data(m, &list, pp_evaluate(m, expr).poly);
  return list;
}

/* Whether VALUE is at hand without computing it.  An invariant load is made so if it can be.  */
static bool is_ready(pp_modeller *m, const pp_value *value)
{
  return pp_home(value) || value->staged || pp_failed(m->ctx) ||
         (value->expr->op == PP_LOAD && pp_stage(m, value->expr));
}

static int own_cost(const pp_expr *expr)
{
  if (expr->op == PP_CALL)
    return CALL_COST;
  if (expr->op == PP_DIV || expr->op == PP_REM || expr->op == PP_SQRT)
    return DIVISION_COST;
  return expr->n_args && expr->op != PP_CONVERT;
}

static bool is_costly(pp_modeller *m, pp_value *value);

static int cost(pp_modeller *m, pp_value *value)
{
  if (!value->cost && !is_ready(m, value)) {
    int sum = own_cost(value->expr);
    PP_EACH (operand, operands(m, value->expr)) {
      pp_value *part = pp_value_of(m, operand);
      sum += is_costly(m, part) ? 1 : cost(m, part);
    }
    value->cost = 1 + (sum < PP_MAX_INSTRUCTIONS ? sum : PP_MAX_INSTRUCTIONS);
  }
  return value->cost ? value->cost - 1 : 0;
}

/* Too costly to compute once for each use.  */
static bool is_costly(pp_modeller *m, pp_value *value)
{
  return value->place.scope && !value->variable && value->n_uses > 1 &&
         cost(m, value) > MAX_REPEATED_COST;
}

/* The positions that run between two places, both left out.  */
typedef struct {
  int from, to;
  bool crosses_loop;
} stretch;

static stretch between(const pp_place *definition, const pp_place *use)
{
  stretch span = {definition->position, use->position, false};
  for (const pp_scope *scope = use->scope; !pp_encloses(scope, definition->scope);
       scope = scope->parent)
    span = (stretch){span.from, scope->end, true};
  return span;
}

static bool may_overwrite(pp_modeller *m, pp_expr *target, pp_expr *load, bool crosses_loop)
{
  pp_address written, read;
  int64_t gap;
  if (!pp_address_of(m, target, &written) || !pp_address_of(m, load, &read))
    return false;
  if (written.base != read.base)
    return written.base->kind != PP_ATOM_POINTER || read.base->kind != PP_ATOM_POINTER;
  return crosses_loop || !pp_poly_differ_by_constant(written.offset, read.offset, &gap) ||
         (gap < pp_type_bytes(load->type) && -gap < pp_type_bytes(target->type));
}

/* Whether anything that VALUE reads is overwritten within SPAN.  */
static bool is_disturbed(pp_modeller *m, pp_value *value, stretch span)
{
  if (!value->kept && value->held)
    PP_EACH (position, value->held->writes)
      if (span.from < position && position < span.to)
        return true;
  if (is_ready(m, value))
    return false;
  if (value->expr->op == PP_LOAD)
    PP_EACH (store, m->stores)
      if (span.from < store->place.position && store->place.position < span.to &&
          may_overwrite(m, store->instruction->target, value->expr, span.crosses_loop))
        return true;
  PP_EACH (operand, operands(m, value->expr)) {
    pp_value *part = pp_value_of(m, operand);
    if (!is_costly(m, part) && is_disturbed(m, part, span))
      return true;
  }
  return false;
}

static bool sets_errno(const pp_expr *expr)
{
  return expr->op == PP_CALL && expr->callee->errno_codes;
}

static bool must_keep(const planner *p, pp_value *value, const pp_place *use)
{
  pp_modeller *m = p->m;
  if (!value->place.scope || value->kept || value->staged || (value->variable && !value->held))
    return false;
  if (!value->held && (is_costly(m, value) || (p->orders_errno && sets_errno(value->expr)) ||
                       (value->place.scope != use->scope && cost(m, value) > MAX_SUNK_COST)))
    return true;
  return is_disturbed(m, value, between(&value->place, use));
}

static void keep(pp_modeller *m, pp_value *value)
{
  value->kept = pp_new_scalar(m, value->name, value->expr->type, value->place.scope);
}

static void use_value(const planner *p, pp_expr *expr, const pp_place *use, bool is_certain);

/* IS_CERTAIN tells that EXPR is computed whenever control gets to USE.  */
static void compute(const planner *p, pp_expr *expr, const pp_place *use, bool is_certain)
{
  pp_value *value = pp_value_of(p->m, expr);
  value->is_evaluated |=
      is_certain && value->place.scope == use->scope && value->place.predicate == use->predicate;
  bool is_lazy = expr->op == PP_SELECT || expr->op == PP_AND_THEN || expr->op == PP_OR_ELSE;
  PP_EACH (operand, operands(p->m, expr))
    use_value(p, operand, use, is_certain && !(is_lazy && operand_index > 0));
}

static void use_value(const planner *p, pp_expr *expr, const pp_place *use, bool is_certain)
{
  pp_value *value = pp_value_of(p->m, expr);
  if (must_keep(p, value, use))
    keep(p->m, value);
  else if (!is_ready(p->m, value))
    compute(p, expr, use, is_certain);
}

/* Turns `s = c ? s + x : s` into `if (c) s = s + x`.  */
static bool drop_idle_arm(pp_modeller *m, pp_action *action)
{
  pp_expr *choice = action->value;
  if (choice->op != PP_SELECT || (!action->defines && is_ready(m, pp_value_of(m, choice))))
    return false;
  for (int idle = 1; idle <= 2; idle++) {
    pp_value *arm = pp_value_of(m, choice->args[idle]);
    if (!action->scalar || arm->held != action->scalar || arm->kept ||
        is_disturbed(m, arm, between(&arm->place, action->place)))
      continue;
    action->where = pp_narrow(m, action->where, choice->args[0], idle == 1);
    action->value = choice->args[3 - idle];
    action->defines = false;
    return true;
  }
  return false;
}

static void add_action(const planner *p, pp_action action)
{
  pp_modeller *m = p->m;
  m->location = action.place->location;
  action.where = *pp_place_where(m, action.place);
  bool is_certain = true;
  while (drop_idle_arm(m, &action))
    is_certain = false;
  PP_EACH (condition, action.where.conditions)
    use_value(p, condition, action.place, false);
  if (action.target)
    compute(p, action.target, action.place, false);
  const pp_scalar *held = pp_value_of(m, action.value)->held;
  if (!action.defines)
    use_value(p, action.value, action.place, is_certain);
  else if (!held || held == action.scalar)
    compute(p, action.value, action.place, true);
  PP_PUSH(m->ctx, m->actions, action);
  if (m->actions.n > PP_MAX_STATEMENTS)
    pp_refuse(m->ctx, m->location,
              "the nest has more than %d statements; put pragmas on parts of it",
              PP_MAX_STATEMENTS);
}

/* The test that holds for A and fails for B, if they are the two arms of a branch on data.  */
static pp_expr *branch_between(const pp_action *a, const pp_action *b)
{
  pp_expr *first = a->place->predicate, *second = b->place->predicate;
  if (!first || !second || a->place->scope != b->place->scope || !a->where.conditions.n ||
      isl_set_plain_is_equal(a->where.domain, b->where.domain) != isl_bool_true)
    return NULL;
  if (first->op == PP_AND_THEN && second->op == PP_AND_THEN && first->args[0] == second->args[0]) {
    first = first->args[1];
    second = second->args[1];
  }
  bool are_opposite = (first->op == PP_NOT && first->args[0] == second) ||
                      (second->op == PP_NOT && second->args[0] == first);
  return are_opposite ? first : NULL;
}

/* `if (c) a[i] = x; else a[i] = y;` becomes `a[i] = c ? x : y`, which can be done in vector lanes.
 */
static bool merge_last_stores(pp_modeller *m)
{
  if (m->actions.n < 2)
    return false;
  pp_action *second = &m->actions.at[m->actions.n - 2], *first = second + 1;
  pp_expr *test = first->target && second->target ? branch_between(first, second) : NULL;
  if (!test || !pp_type_equal(first->target->type, second->target->type) ||
      !pp_type_equal(first->value->type, second->value->type) ||
      first->target->memory->host != second->target->memory->host)
    return false;
  pp_form addresses[] = {pp_evaluate(m, first->target->args[0]),
                         pp_evaluate(m, second->target->args[0])};
  if (!pp_poly_equal(addresses[0].poly, addresses[1].poly))
    return false;
  pp_require(m, &m->late, addresses[0].needs, first->where.domain);
  pp_place *both = PP_NEW(m->ctx, pp_place);
  *both = *second->place;
  both->predicate = test == first->place->predicate ? NULL : both->predicate->args[0];
  if (isl_set_plain_is_equal(pp_place_where(m, both)->domain, first->where.domain) != isl_bool_true)
    return false;
  second->place = both;
  second->where = *pp_place_where(m, both);
  second->value = pp_expr_new(m->ctx, PP_SELECT, first->value->type, 3,
                              (pp_expr *[]){test, first->value, second->value});
  m->actions.n--;
  return true;
}

static void define_value(const planner *p, pp_value *value)
{
  if (sets_errno(value->expr) && !value->is_evaluated && !pp_home(value))
    keep(p->m, value);
  pp_scalar *scalars[] = {value->kept, value->updated};
  for (int i = 0; i < 2; i++)
    if (scalars[i])
      add_action(p, (pp_action){&value->place, .value = value->expr, .scalar = scalars[i],
                                .defines = true});
}

static void plan_items(const planner *p, const pp_scope *scope);

static void plan_loop(const planner *p, const pp_scope *scope)
{
  PP_EACH (variable, scope->variables)
    define_value(p, variable->after);
  for (int i = scope->variables.n - 1; i >= 0; i--) {
    const pp_variable *variable = scope->variables.at[i];
    if (variable->update.scope)
      add_action(p, (pp_action){&variable->update, .value = variable->source->next,
                                .scalar = variable->scalar});
  }
  plan_items(p, scope);
  PP_EACH (variable, scope->variables)
    define_value(p, variable->inside);
  for (int i = scope->variables.n - 1; i >= 0; i--) {
    const pp_variable *variable = scope->variables.at[i];
    if (variable->scalar && !variable->is_started)
      add_action(p, (pp_action){&scope->entry, .value = variable->source->initial,
                                .scalar = variable->scalar});
  }
}

static void plan_items(const planner *p, const pp_scope *scope)
{
  for (int i = scope->items.n - 1; i >= 0 && !pp_failed(p->m->ctx); i--) {
    const pp_item *item = scope->items.at[i];
    const pp_instruction *instruction = item->instruction;
    if (item->inner)
      plan_loop(p, item->inner);
    else if (instruction->target)
      add_action(
          p, (pp_action){&item->place, .value = instruction->value, .target = instruction->target});
    else
      define_value(p, pp_value_of(p->m, instruction->value));
    while (instruction->target && merge_last_stores(p->m))
      continue;
  }
}

/* Evaluates addresses in the order of the text, so that a pointer that is loaded in several places
   is staged by the first.  Returns the number of calls that set errno, and adds their CODES.  */
static int look_ahead(pp_modeller *m, const pp_scope *scope, int *codes)
{
  int n_calls = 0;
  PP_EACH (item, scope->items) {
    const pp_instruction *instruction = item->instruction;
    pp_expr *expr = instruction->target ? instruction->target : instruction->value;
    m->location = item->place.location;
    if (item->inner) {
      n_calls += look_ahead(m, item->inner, codes);
    } else if (expr->op == PP_LOAD) {
      pp_evaluate(m, expr->args[0]);
    } else if (sets_errno(expr)) {
      *codes |= expr->callee->errno_codes;
      n_calls++;
    }
  }
  return n_calls;
}

/* A value that its own array feeds is computed once, so that its other uses take no part in the
   recurrence.  */
static void keep_recurrent(pp_modeller *m, const pp_item *store)
{
  pp_value *value = pp_value_of(m, store->instruction->value);
  stretch around = {store->place.position - 1, store->place.position + 1, true};
  if (value->n_uses > 1 && !store->place.predicate && value->place.scope == store->place.scope &&
      !value->variable && !value->held && !value->updated && value->expr->op != PP_LOAD &&
      is_disturbed(m, value, around))
    keep(m, value);
}

void pp_plan_actions(pp_modeller *m)
{
  int codes = 0, n_calls = look_ahead(m, m->root, &codes);
  planner p = {m, n_calls > 1 && (codes & (codes - 1)) != 0};
  PP_EACH (store, m->stores)
    keep_recurrent(m, store);
  pp_place *last = PP_NEW(m->ctx, pp_place);
  *last = (pp_place){m->root, NULL, false, m->root->bottom, m->nest->location};
  for (int i = m->nest->outputs.n - 1; i >= 0; i--) {
    pp_output output = m->nest->outputs.at[i];
    pp_scalar *scalar = pp_new_scalar(m, output.var->name, output.var->type, m->root);
    scalar->array->output = output.var;
    add_action(&p, (pp_action){last, .value = output.value, .scalar = scalar});
  }
  plan_items(&p, m->root);
}
