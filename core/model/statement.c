/* Builds the planned statements: their expression trees and their accesses.  */
#include "model/modeller.h"

typedef struct {
  pp_frame frame; /* first, so that a frame leads back here */
  pp_statement *statement;
  const pp_action *action;
  int first_reference;
} builder;

static bool same_cell(const pp_access *a, const pp_access *b)
{
  return pp_type_equal(a->type, b->type) && a->array == b->array &&
         (a->array || pp_expr_equal(a->address, b->address));
}

/* The statement's read of the cell that ACCESS touches, if there is one so far.  */
static pp_reference *find_read(const builder *b, const pp_access *access)
{
  const pp_reference_list *all = &b->frame.m->references;
  for (int i = b->first_reference; i < all->n; i++)
    if (!all->at[i]->access->is_write && same_cell(all->at[i]->access, access))
      return all->at[i];
  return NULL;
}

/* PLACE is where the original has the access, or computes the value that is read.  In an arm of a
   selection, that runs in fewer instances than the statement.  */
static const pp_access *add_access(builder *b, pp_access access, const pp_place *place,
                                   pp_address address)
{
  pp_modeller *m = b->frame.m;
  const pp_where *where = access.is_write ? &b->action->where : pp_place_where(m, place);
  isl_set *domain = b->frame.domain;
  access.statement = b->statement;
  access.is_conditional = where->conditions.n > 0;
  if (!access.is_write && place->predicate) {
    isl_set *own = PP_OWN(m->ctx, pp_deepen(isl_set_copy(where->domain), b->statement->depth));
    if (isl_set_is_subset(domain, own) != isl_bool_true) {
      domain = PP_OWN(m->ctx, isl_set_intersect(isl_set_copy(domain), isl_set_copy(own)));
      access.is_conditional = true;
    }
  }
  pp_require(m, &m->late, address.needs, domain);
  pp_reference *reference = access.is_write ? NULL : find_read(b, &access);
  if (reference) {
    if (reference->domain != domain)
      reference->domain =
          PP_OWN(m->ctx,
                 pp_coalesce(isl_set_union(isl_set_copy(reference->domain), isl_set_copy(domain))));
    reference->conditions.n = pp_common_conditions(reference->conditions, where->conditions);
    reference->access->is_conditional &= access.is_conditional;
    return reference->access;
  }
  reference = PP_NEW(m->ctx, pp_reference);
  *reference = (pp_reference){PP_NEW(m->ctx, pp_access), place, b->frame.scope, domain, address,
                              where->conditions};
  *reference->access = access;
  PP_PUSH(m->ctx, m->references, reference);
  PP_PUSH(m->ctx, b->statement->accesses, reference->access);
  return reference->access;
}

static const pp_access *scalar_access(builder *b, const pp_scalar *scalar, const pp_place *place,
                                      bool is_write)
{
  pp_access access = {.array = scalar->array,
                      .location = b->statement->location,
                      .type = scalar->array->type,
                      .is_write = is_write};
  return add_access(b, access, place, (pp_address){0});
}

static const pp_access *memory_access(builder *b, pp_expr *reference, const pp_place *place,
                                      bool is_write)
{
  pp_modeller *m = b->frame.m;
  pp_address address = {0};
  pp_access access = {.location = reference->location ? reference->location : place->location,
                      .type = reference->type,
                      .is_write = is_write,
                      .address = pp_int(m->ctx, 0),
                      .memory = reference->memory};
  if (pp_address_of(m, reference, &address)) {
    address.offset = pp_simplify(m, address.offset, b->frame.domain);
    access.address = pp_add(m->ctx, pp_spell(&b->frame, pp_poly_of(m, address.base), pp_pointer),
                            pp_spell(&b->frame, address.offset, pp_index));
  }
  return add_access(b, access, place, address);
}

pp_expr *pp_read_of(pp_context *ctx, const pp_access *access)
{
  pp_expr *expr = pp_expr_new(ctx, PP_ACCESS, access->type, 0, NULL);
  expr->access = access;
  expr->location = access->location;
  return expr;
}

static bool has_conditional_read(const pp_expr *expr)
{
  bool found = expr->op == PP_ACCESS && expr->access->is_conditional;
  for (int i = 0; i < expr->n_args && !found; i++)
    found = has_conditional_read(expr->args[i]);
  return found;
}

/* The test of SELECTION.  If it only compares counters and chooses between reads, it is spelt in
   the coordinates, where interior.c can decide it.  */
static pp_expr *translate_test(pp_frame *frame, pp_expr *selection, bool has_reads)
{
  pp_modeller *m = frame->m;
  const pp_place *place = &pp_value_of(m, selection)->place;
  pp_need_list needs = {0};
  isl_set *holds = has_reads && place->scope == frame->scope && !pp_stage(m, selection->args[0])
                       ? pp_condition(m, selection->args[0], place->scope->depth, &needs)
                       : NULL;
  if (!holds)
    return frame->translate(frame, selection->args[0]);
  isl_set *own = PP_OWN(m->ctx, isl_set_intersect(isl_set_copy(pp_place_where(m, place)->domain),
                                                  isl_set_copy(frame->domain)));
  pp_require(m, &m->late, needs, own);
  return pp_expr_from_set(m->ctx, pp_bind_scope(m, holds, frame->scope), m->context);
}

pp_expr *pp_translate_operation(pp_frame *frame, pp_expr *expr)
{
  pp_modeller *m = frame->m;
  const pp_value *value = pp_value_of(m, expr);
  if (value->staged)
    return value->staged;
  if (value->variable) {
    pp_form form = pp_evaluate(m, expr);
    isl_set *own =
        pp_deepen(isl_set_copy(pp_place_where(m, &value->place)->domain), frame->scope->depth);
    pp_require(m, &m->late, form.needs,
               PP_OWN(m->ctx, isl_set_intersect(own, isl_set_copy(frame->domain))));
    return pp_spell_value(frame, form.poly, expr->type);
  }
  if (!expr->n_args)
    return expr;
  pp_expr *copy = pp_expr_new(m->ctx, expr->op, expr->type, expr->n_args, expr->args);
  copy->integer = expr->integer;
  copy->location = expr->location;
  bool has_reads = false;
  for (int i = expr->op == PP_SELECT; i < expr->n_args; i++) {
    copy->args[i] = frame->translate(frame, expr->args[i]);
    has_reads |= has_conditional_read(copy->args[i]);
  }
  if (expr->op == PP_SELECT)
    copy->args[0] = translate_test(frame, expr, has_reads);
  return pp_as_extremum(m->ctx, copy);
}

static pp_expr *compute(builder *b, pp_expr *expr)
{
  const pp_value *value = pp_value_of(b->frame.m, expr);
  if (expr->op == PP_LOAD && !value->staged)
    return pp_read_of(b->frame.m->ctx, memory_access(b, expr, &value->place, false));
  return pp_translate_operation(&b->frame, expr);
}

static pp_expr *translate(pp_frame *frame, pp_expr *expr)
{
  builder *b = (builder *)frame;
  const pp_value *value = pp_value_of(frame->m, expr);
  if (pp_failed(frame->m->ctx))
    return expr;
  if (pp_home(value))
    return pp_read_of(frame->m->ctx, scalar_access(b, pp_home(value), &value->place, false));
  return compute(b, expr);
}

static pp_expr *right_side(builder *b)
{
  const pp_action *action = b->action;
  const pp_value *value = pp_value_of(b->frame.m, action->value);
  if (!action->defines)
    return translate(&b->frame, action->value);
  if (value->held && value->held != action->scalar)
    return pp_read_of(b->frame.m->ctx, scalar_access(b, value->held, &value->place, false));
  return compute(b, action->value);
}

/* Whether some loop around the statement comes back to the cell that it writes.  */
static bool is_reused(const pp_statement *statement)
{
  const pp_access *target = statement->target;
  bool found = target->array != NULL;
  for (int d = 0; !found && d < statement->depth; d++)
    found = !pp_expr_uses(target->address, statement->loops[d]->coordinate) &&
            !pp_expr_has_op(target->address, PP_ACCESS);
  return found;
}

static void make_statement(pp_modeller *m, const pp_action *action)
{
  pp_context *ctx = m->ctx;
  const pp_scope *scope = action->place->scope;
  pp_statement *statement = PP_NEW(ctx, pp_statement);
  *statement = (pp_statement){.index = m->statements.n,
                              .name = pp_format(ctx, "S%d", m->statements.n),
                              .location = m->location = action->place->location,
                              .depth = scope->depth,
                              .domain = action->where.domain};
  for (const pp_loop *loop = scope->loop; loop; loop = loop->parent)
    statement->loops[loop->depth] = loop;
  PP_PUSH(ctx, m->statements, statement);

  builder b = {{m, scope, statement->domain, translate}, statement, action, m->references.n};
  PP_EACH (condition, action->where.conditions) {
    pp_expr *term = translate(&b.frame, condition);
    statement->condition =
        statement->condition ? pp_binary(ctx, PP_AND_THEN, statement->condition, term) : term;
  }
  statement->value = right_side(&b);
  statement->target = action->target ? memory_access(&b, action->target, action->place, true)
                                     : scalar_access(&b, action->scalar, action->place, true);
  const pp_reference *read = find_read(&b, statement->target);
  if (read && !pp_failed(ctx)) {
    pp_find_reduction(ctx, statement, read->access, is_reused(statement));
    m->references.at[m->references.n - 1]->access->is_conditional = statement->condition != NULL;
  }
}

static bool is_read_within(const pp_modeller *m, const pp_array *array, const pp_loop *loop)
{
  PP_EACH (reference, m->references) {
    const pp_access *access = reference->access;
    if (access->array == array && !access->is_write && access->statement->depth > loop->depth &&
        access->statement->loops[loop->depth] == loop)
      return true;
  }
  return false;
}

/* A variable that is only used after its loops is assigned in their last iteration alone.  */
static void keep_last_instances(pp_modeller *m, pp_statement *statement)
{
  const pp_array *array = statement->target->array;
  if (!array || statement->depth == array->rank || statement->condition ||
      pp_expr_has_op(statement->value, PP_CALL) ||
      is_read_within(m, array, statement->loops[array->rank]))
    return;
  unsigned rank = (unsigned)array->rank;
  isl_map *instances = isl_map_move_dims(isl_map_from_range(isl_set_copy(statement->domain)),
                                         isl_dim_in, 0, isl_dim_out, 0, rank);
  isl_map *last = isl_map_lexmax(isl_map_intersect_params(instances, isl_set_copy(m->context)));
  statement->domain =
      PP_OWN(m->ctx, isl_map_range(isl_map_move_dims(last, isl_dim_out, 0, isl_dim_in, 0, rank)));
  statement->domain = PP_OWN(m->ctx, isl_set_reset_tuple_id(isl_set_copy(statement->domain)));
  PP_EACH (reference, m->references)
    if (reference->access->statement == statement)
      reference->domain = PP_OWN(m->ctx, isl_set_intersect(isl_set_copy(reference->domain),
                                                           isl_set_copy(statement->domain)));
}

void pp_make_statements(pp_modeller *m)
{
  for (int i = m->actions.n - 1; i >= 0 && !pp_failed(m->ctx); i--) {
    const pp_action *action = &m->actions.at[i];
    if (!pp_is_empty(
            isl_set_intersect_params(isl_set_copy(action->where.domain), isl_set_copy(m->context))))
      make_statement(m, action);
  }
  for (int i = 0; i < m->statements.n && !pp_failed(m->ctx); i++)
    keep_last_instances(m, m->statements.at[i]);
}
