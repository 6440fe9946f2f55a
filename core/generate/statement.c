/* Writes one instance of a statement, with its coordinates and the places of its cells filled in.
 */
#include "generate/generator.h"

typedef struct {
  pp_generator *g;
  const pp_instance *instance;
} filler;

pp_instance pp_instance_of(pp_generator *g, const pp_scope *scope, int index, isl_set *set)
{
  pp_instance instance = {.statement = pp_piece_at(g, index)->statement, .scope = scope};
  for (int d = 0; d < instance.statement->depth; d++)
    instance.coordinates[d] = pp_int(g->ctx, 0);
  pp_point_of(g->ctx, set, scope->known, instance.coordinates);
  return instance;
}

static pp_expr *fill(pp_context *ctx, pp_expr *expr, void *user)
{
  (void)ctx;
  const filler *f = user;
  if (expr->op == PP_ACCESS)
    return pp_place_at(f->g, f->instance, expr->access);
  const pp_statement *statement = f->instance->statement;
  for (int d = 0; d < statement->depth && expr->op == PP_VAR; d++)
    if (statement->loops[d]->coordinate == expr->var)
      return f->instance->coordinates[d];
  return NULL;
}

pp_expr *pp_expr_at(pp_generator *g, const pp_instance *instance, pp_expr *expr)
{
  return pp_expr_rewrite(g->ctx, expr, fill, &(filler){g, instance});
}

/* The offset in STORAGE of the partial result that belongs to the lane of INSTANCE.  */
static pp_expr *lane_offset(pp_generator *g, const pp_instance *instance, const pp_storage *storage,
                            int bytes)
{
  const pp_scope *scope = instance->scope;
  for (int k = 0; k < scope->n_groups; k++) {
    const pp_group *group = &scope->groups[k];
    if (group->depth != storage->lane_depth)
      continue;
    pp_expr *member = instance->lane ? instance->lane : pp_ref(g->ctx, group->member);
    return pp_with(g->ctx, PP_MUL, pp_sub(g->ctx, member, pp_ref(g->ctx, group->first)), bytes);
  }
  return pp_int(g->ctx, 0);
}

pp_expr *pp_place_at(pp_generator *g, const pp_instance *instance, const pp_access *access)
{
  pp_context *ctx = g->ctx;
  const pp_storage *storage = pp_storage_of(instance->scope, access->array);
  pp_expr *place;
  if (!storage) {
    place = pp_load(ctx, access->type, pp_expr_at(g, instance, access->address), access->memory);
  } else if (storage->variable) {
    place = pp_ref(ctx, storage->variable);
  } else {
    pp_expr *address = pp_expr_at(g, instance, pp_stored_address(g, storage, access));
    address = pp_add(ctx, address, lane_offset(g, instance, storage, pp_type_bytes(access->type)));
    place = pp_scratch_at(g, access->type, address);
  }
  place->location = access->location;
  return instance->redirect ? instance->redirect(access, place, instance->user) : place;
}

pp_expr *pp_value_at(pp_generator *g, const pp_instance *instance)
{
  const pp_statement *statement = instance->statement;
  pp_expr *value = pp_expr_at(g, instance, statement->value);
  if (!g->reorders || !statement->accumulator || value->type.kind != PP_INT || value->n_args != 2)
    return value;
  /* In another order, a partial result may overflow where none of the program's does.  */
  pp_expr *wrapping = pp_expr_new(g->ctx, value->op, value->type, value->n_args, value->args);
  wrapping->type.wraps = true;
  return wrapping;
}

void pp_emit_instance(pp_generator *g, pp_code *block, const pp_instance *instance)
{
  const pp_statement *statement = instance->statement;
  pp_code *code = pp_block(g->ctx), *guarded = code;
  code->location = statement->location;
  pp_emit(g->ctx, block, code);
  if (statement->condition)
    guarded = pp_when(g->ctx, code, pp_expr_at(g, instance, statement->condition));
  pp_expr *value = pp_value_at(g, instance);
  pp_emit_store(g->ctx, guarded, pp_place_at(g, instance, statement->target), value);
  pp_emit_errno_note(g, code, instance);
}

void pp_emit_vector_instance(pp_generator *g, pp_code *block, const pp_instance *instance,
                             const pp_var *member, pp_expr *first, int lanes)
{
  const pp_statement *statement = instance->statement;
  pp_code *code = pp_block(g->ctx);
  code->location = statement->location;
  pp_expr *value = pp_value_at(g, instance), *place = pp_place_at(g, instance, statement->target);
  if (statement->condition) /* the target is private, so its old value may be stored again */
    value = pp_select(g->ctx, pp_expr_at(g, instance, statement->condition), value, place);
  pp_emit(g->ctx, block, code);
  pp_emit_vector_store(g, code, place, pp_vectorise(g, code, value, member, first, lanes), member,
                       first);
}

void pp_emit_guarded(pp_generator *g, const pp_scope *scope, int index, isl_set *set)
{
  if (pp_is_empty(isl_set_intersect_params(isl_set_copy(set), isl_set_copy(scope->known))))
    return;
  pp_instance instance = pp_instance_of(g, scope, index, set);
  pp_expr *runs = pp_test_of(g->ctx, isl_set_copy(set), scope->known);
  pp_emit_instance(g, pp_when(g->ctx, scope->block, runs), &instance);
}
