/* Surveys a nest: numbers its instructions, and notes where each value is defined and used.  */
#include "model/modeller.h"

pp_value *pp_value_of(pp_modeller *m, pp_expr *expr)
{
  const void *key = expr->op == PP_VAR ? (const void *)expr->var : expr;
  pp_value *value = pp_table_get(&m->values, key);
  if (!value) {
    value = PP_NEW(m->ctx, pp_value);
    value->expr = expr;
    value->name = expr->op == PP_VAR ? expr->var->name : NULL;
    pp_table_set(m->ctx, &m->values, key, value);
  }
  return value;
}

bool pp_encloses(const pp_scope *outer, const pp_scope *inner)
{
  while (inner && inner != outer)
    inner = inner->parent;
  return inner != NULL;
}

static void note_use(pp_modeller *m, pp_expr *expr, int position);

static void note_operands(pp_modeller *m, const pp_expr *expr, int position)
{
  for (int i = 0; i < expr->n_args; i++)
    note_use(m, expr->args[i], position);
}

/* An expression that is not listed uses its operands anew each time.  Only whether a value has one
   use or several matters, which keeps this linear.  */
static void note_use(pp_modeller *m, pp_expr *expr, int position)
{
  if (!expr || expr->op == PP_CONST)
    return;
  pp_value *value = pp_value_of(m, expr);
  value->last_use = position;
  if (value->n_uses++ < 2 && !value->place.scope)
    note_operands(m, expr, position);
}

static void survey_list(pp_modeller *m, pp_scope *scope, pp_instruction_list list, bool in_test);

static pp_scope *open_scope(pp_modeller *m, const pp_nest_loop *source, pp_place entry)
{
  pp_context *ctx = m->ctx;
  pp_scope *scope = PP_NEW(ctx, pp_scope), *parent = entry.scope;
  pp_loop *loop = PP_NEW(ctx, pp_loop);
  *loop = (pp_loop){.name = source->name,
                    .location = source->location,
                    .pragmas = source->pragmas,
                    .parent = parent->loop,
                    .depth = parent->depth,
                    .coordinate = pp_var_new(ctx, pp_index, source->name)};
  *scope = (pp_scope){.source = source,
                      .loop = loop,
                      .parent = parent,
                      .depth = parent->depth + 1,
                      .height = parent->depth + 1,
                      .entry = entry,
                      .top = m->n_positions++};
  PP_PUSH(ctx, m->scopes, scope);
  PP_PUSH(ctx, m->region->loops, loop);
  return scope;
}

static void add_variable(pp_modeller *m, pp_scope *scope, const pp_carried *carried)
{
  pp_variable *variable = PP_NEW(m->ctx, pp_variable);
  *variable = (pp_variable){.source = carried,
                            .scope = scope,
                            .inside = pp_value_of(m, pp_ref(m->ctx, carried->inside)),
                            .after = pp_value_of(m, pp_ref(m->ctx, carried->after))};
  variable->inside->variable = variable->after->variable = variable;
  variable->inside->place = (pp_place){scope, NULL, false, scope->top, scope->source->location};
  variable->after->place = scope->entry;
  note_use(m, carried->initial, scope->entry.position);
  PP_PUSH(m->ctx, scope->variables, variable);
}

/* Variables are updated in their order, so `older = old` has to come before `old = x`.  */
static void add_after_copies(pp_modeller *m, pp_scope *scope, int index, bool *is_added)
{
  const pp_carried *carried = scope->source->carried.at;
  if (is_added[index])
    return;
  is_added[index] = true;
  for (int i = 0; i < scope->source->carried.n; i++)
    if (carried[i].next->op == PP_VAR && carried[i].next->var == carried[index].inside)
      add_after_copies(m, scope, i, is_added);
  add_variable(m, scope, &carried[index]);
}

static pp_scope *survey_loop(pp_modeller *m, const pp_nest_loop *source, pp_place entry)
{
  if (entry.scope->depth == PP_MAX_DEPTH) {
    pp_refuse(m->ctx, source->location,
              "this loop is nested more than %d deep; put the pragma on an inner loop",
              PP_MAX_DEPTH);
    return NULL;
  }
  pp_scope *scope = open_scope(m, source, entry), *parent = entry.scope;
  bool *is_added = PP_NEW_ARRAY(m->ctx, bool, source->carried.n);
  for (int i = 0; i < source->carried.n; i++)
    add_after_copies(m, scope, i, is_added);
  survey_list(m, scope, source->test, true);
  note_use(m, source->condition, m->n_positions);
  survey_list(m, scope, source->body, false);
  scope->bottom = m->n_positions;
  PP_EACH (variable, scope->variables)
    note_use(m, variable->source->next, m->n_positions++);
  scope->end = m->n_positions++;
  PP_EACH (variable, scope->variables)
    variable->after->place.position = scope->end;
  parent->height = parent->height > scope->height ? parent->height : scope->height;
  parent->has_load |= scope->has_load;
  return scope;
}

static void survey_instruction(pp_modeller *m, pp_item *item)
{
  const pp_instruction *instruction = item->instruction;
  int position = item->place.position;
  if (instruction->kind == PP_INSTRUCTION_VALUE) {
    pp_value *value = pp_value_of(m, instruction->value);
    value->place = item->place;
    value->name = instruction->name;
    item->place.scope->has_load |= value->expr->op == PP_LOAD && !item->place.in_test;
    note_operands(m, value->expr, position);
    if (value->expr->op == PP_CALL) /* it may stay for the sake of errno alone */
      note_use(m, instruction->predicate, position);
    return;
  }
  note_use(m, instruction->predicate, position);
  if (instruction->kind == PP_INSTRUCTION_LOOP) {
    item->inner = survey_loop(m, instruction->loop, item->place);
    return;
  }
  note_use(m, instruction->value, position);
  note_operands(m, instruction->target, position);
  PP_PUSH(m->ctx, m->stores, item);
}

static void survey_list(pp_modeller *m, pp_scope *scope, pp_instruction_list list, bool in_test)
{
  for (int i = 0; i < list.n && !pp_failed(m->ctx); i++) {
    pp_item *item = PP_NEW(m->ctx, pp_item);
    item->instruction = &list.at[i];
    item->place =
        (pp_place){scope, list.at[i].predicate, in_test, m->n_positions++, list.at[i].location};
    PP_PUSH(m->ctx, scope->items, item);
    survey_instruction(m, item);
    if (m->n_positions > PP_MAX_INSTRUCTIONS)
      pp_refuse(m->ctx, item->place.location,
                "the nest has more than %d operations; put pragmas on parts of it",
                PP_MAX_INSTRUCTIONS);
    if (m->stores.n > PP_MAX_STATEMENTS || m->scopes.n > PP_MAX_STATEMENTS)
      pp_refuse(m->ctx, item->place.location,
                "the nest has more than %d statements; put pragmas on parts of it",
                PP_MAX_STATEMENTS);
  }
}

void pp_survey(pp_modeller *m)
{
  pp_scope *root = m->root = PP_NEW(m->ctx, pp_scope);
  root->where.domain = PP_OWN(m->ctx, pp_universe(m, 0));
  survey_list(m, root, m->nest->body, false);
  root->bottom = root->end = m->n_positions++;
  PP_EACH (output, m->nest->outputs)
    note_use(m, output.value, root->bottom);
}
