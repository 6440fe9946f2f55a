/* Straight-line code for full groups: a copy of each statement for each jammed member and each
   vector of lanes.  Cells that a loop keeps returning to stay in registers while it runs.  */
#include "generate/block.h"

static pp_expr *with_members(const pp_copier *w, pp_expr *expr)
{
  for (int k = 0; k < w->scope->n_groups; k++)
    if (&w->scope->groups[k] != w->lanes)
      expr = pp_expr_substitute(w->g->ctx, expr, w->scope->groups[k].member, w->members[k]);
  return expr;
}

static void collect_uses(pp_copier *w, int piece, isl_set *instances)
{
  pp_context *ctx = w->g->ctx;
  PP_EACH (access, w->instances[piece].statement->accesses) {
    if (!access->array->is_written)
      continue;
    isl_set *cells = isl_set_apply(isl_set_copy(instances), isl_map_copy(access->cells));
    cells = PP_OWN(ctx, isl_set_intersect_params(cells, isl_set_copy(w->scope->known)));
    pp_use own = {access, pp_place_at(w->g, &w->instances[piece], access), cells, piece, w->uses.n,
                  false};
    PP_EACH (other, w->uses)
      if (other.leader == other_index && other.access->array == access->array && access->is_exact &&
          other.access->is_exact && pp_type_equal(other.access->type, access->type) &&
          isl_set_is_equal(other.cells, cells) == isl_bool_true)
        own.leader = other_index;
    PP_PUSH(ctx, w->uses, own);
  }
}

/* The cells of a use for all members, in the whole loop.  */
static isl_set *all_cells(const pp_copier *w, const pp_use *u, pp_var *counter)
{
  isl_set *cells = pp_unbind(w->g->ctx, isl_set_copy(u->cells), counter);
  for (int k = 0; k < w->scope->n_groups; k++)
    cells = pp_unbind(w->g->ctx, cells, w->scope->groups[k].member);
  return cells;
}

/* Whether members whose address is not the same expression have different cells.  */
static bool tells_members_apart(const pp_copier *w, const pp_use *u)
{
  int n_used = 0;
  for (int k = 0; k < w->scope->n_groups; k++)
    n_used += pp_expr_uses(u->place, w->scope->groups[k].member);
  isl_set *cells = isl_set_copy(u->cells);
  isl_id_list *used = isl_id_list_alloc(w->g->ctx->isl, n_used);
  for (int k = 0; k < w->scope->n_groups; k++) {
    pp_var *member = w->scope->groups[k].member;
    if (pp_expr_uses(u->place, member))
      used = isl_id_list_add(used, pp_var_id(w->g->ctx, member));
  }
  isl_space *space = isl_space_set_alloc(w->g->ctx->isl, 0, n_used);
  isl_map *by_member =
      isl_set_unbind_params_insert_domain(cells, isl_multi_id_from_id_list(space, used));
  bool is_injective = isl_map_is_injective(by_member) == isl_bool_true;
  isl_map_free(by_member);
  const pp_storage *storage = pp_storage_of(w->scope, u->access->array);
  return is_injective || (storage && storage->lane_depth >= 0 && n_used == 1);
}

static bool stays(const pp_copier *w, const pp_use *u, pp_var *counter)
{
  pp_context *ctx = w->g->ctx;
  if (u->place->op != PP_LOAD)
    return false;
  pp_expr *address = u->place->args[0];
  for (int k = 0; k < w->scope->n_groups; k++)
    if (w->scope->groups[k].first == counter)
      address = pp_expr_substitute(ctx, address, w->scope->groups[k].member, pp_ref(ctx, counter));
  pp_expr *slope = pp_expr_slope(ctx, address, counter);
  return slope && pp_is_const(slope, 0);
}

bool pp_can_hold(const pp_copier *w, int index, pp_var *counter)
{
  const pp_use *u = &w->uses.at[index];
  if (!u->access->is_exact || pp_expr_has_op(u->place->args[0], PP_LOAD) ||
      !tells_members_apart(w, u))
    return false;
  bool is_private = u->access->array->is_private, is_touched = is_private, is_written = false;
  bool is_surely_written = is_private;
  PP_EACH (other, w->uses)
    if (other.leader == index) {
      is_touched |= !other.access->is_conditional;
      is_written |= other.access->is_write;
      is_surely_written |= other.access->is_write && !other.access->is_conditional;
    }
  if (!is_touched || (is_written && !is_surely_written))
    return false;
  PP_EACH (other, w->uses)
    if (other.leader != index && other.access->array == u->access->array &&
        (is_written || other.access->is_write) &&
        !pp_is_empty(isl_set_intersect(all_cells(w, u, counter), all_cells(w, &other, counter))))
      return false;
  return true;
}

static pp_expr *register_for(const pp_access *access, pp_expr *place, void *user)
{
  pp_copier *w = user;
  pp_context *ctx = w->g->ctx;
  const pp_use *leader = NULL;
  PP_EACH (u, w->uses)
    if (u.access == access && u.piece == w->piece)
      leader = &w->uses.at[u.leader];
  if (!leader || !leader->is_promoted)
    return place;
  pp_held_cell wanted = {with_members(w, leader->place), NULL, NULL, access->is_write};
  if (w->lanes && (wanted.place->op == PP_VAR || pp_expr_uses(wanted.place, w->lanes->member)))
    wanted.lane = w->lane;
  for (int i = 0; i < w->registers.n; i++) {
    pp_held_cell *known = &w->registers.at[i];
    if (pp_expr_equal(known->place, wanted.place) &&
        (!wanted.lane || pp_expr_equal(known->lane, wanted.lane))) {
      known->is_written |= access->is_write;
      return pp_ref(ctx, known->variable);
    }
  }
  pp_type type = wanted.lane ? pp_vector_type(access->type, w->lanes->lanes) : access->type;
  wanted.variable = pp_var_new(ctx, type, access->array->name);
  PP_PUSH(ctx, w->registers, wanted);
  return pp_ref(ctx, wanted.variable);
}

static pp_expr *in_lanes(const pp_copier *w, pp_code *block, pp_expr *expr, pp_expr *lane)
{
  if (w->lanes->lanes == 1)
    return pp_expr_substitute(w->g->ctx, expr, w->lanes->member, lane);
  return pp_vectorise(w->g, block, expr, w->lanes->member, lane, w->lanes->lanes);
}

static void store_lanes(const pp_copier *w, pp_code *block, pp_expr *place, pp_expr *value,
                        pp_expr *lane)
{
  if (w->lanes->lanes == 1)
    pp_emit_store(w->g->ctx, block, in_lanes(w, block, place, lane), value);
  else
    pp_emit_vector_store(w->g, block, place, value, w->lanes->member, lane);
}

static void write_copy(pp_copier *w)
{
  pp_instance instance = w->instances[w->piece];
  const pp_statement *statement = instance.statement;
  for (int d = 0; d < statement->depth; d++) {
    instance.coordinates[d] = with_members(w, instance.coordinates[d]);
    if (w->lanes && w->lanes->lanes == 1)
      instance.coordinates[d] = in_lanes(w, NULL, instance.coordinates[d], w->lane);
  }
  instance.redirect = register_for;
  instance.user = w;
  if (!w->lanes || w->lanes->lanes == 1) {
    instance.lane = w->lane;
    pp_emit_instance(w->g, w->block, &instance);
    return;
  }
  pp_emit_vector_instance(w->g, w->block, &instance, w->lanes->member, w->lane, w->lanes->lanes);
}

/* Writes the copies for every member of the groups from K on.  */
static void write_members(pp_copier *w, int k)
{
  pp_context *ctx = w->g->ctx;
  const pp_scope *scope = w->scope;
  if (k < scope->n_groups) {
    const pp_group *group = &scope->groups[k];
    for (int m = 0; m < (group == w->lanes ? 1 : group->width); m++) {
      w->members[k] = pp_with(ctx, PP_ADD, pp_ref(ctx, group->first), m);
      write_members(w, k + 1);
    }
    return;
  }
  for (w->piece = scope->span.first; w->piece < scope->span.end; w->piece++)
    for (int m = 0; m < (w->lanes ? w->lanes->width : 1); m += w->lanes ? w->lanes->lanes : 1) {
      w->lane = w->lanes ? pp_with(ctx, PP_ADD, pp_ref(ctx, w->lanes->first), m) : NULL;
      write_copy(w);
    }
}

void pp_write_copies(pp_copier *w)
{
  write_members(w, 0);
}

void pp_load_registers(const pp_copier *w, pp_code *block)
{
  PP_EACH (cell, w->registers)
    if (cell.place->op == PP_LOAD)
      pp_emit_assign(w->g->ctx, block, cell.variable,
                     cell.lane ? in_lanes(w, block, cell.place, cell.lane) : cell.place);
}

void pp_store_registers(const pp_copier *w, pp_code *block)
{
  pp_context *ctx = w->g->ctx;
  PP_EACH (cell, w->registers) {
    if (!cell.is_written || cell.place->op != PP_LOAD)
      continue;
    if (cell.lane)
      store_lanes(w, block, cell.place, pp_ref(ctx, cell.variable), cell.lane);
    else
      pp_emit_store(ctx, block, cell.place, pp_ref(ctx, cell.variable));
  }
}

/* Writes LOOP, between the loads and the stores of the cells that it holds in registers.  */
static void write_around(const pp_copier *w, pp_code *block, pp_code *loop)
{
  pp_context *ctx = w->g->ctx;
  if (w->registers.n == 0) {
    pp_emit(ctx, block, loop);
    return;
  }
  if (loop->first->op != PP_CONST)
    loop->first = pp_emit_let(ctx, block, "first", loop->first);
  block = pp_when(ctx, block, pp_binary(ctx, PP_LE, loop->first, loop->last));
  pp_emit_assign(ctx, block, loop->var, loop->first);
  pp_load_registers(w, block);
  pp_emit(ctx, block, loop);
  pp_emit_assign(ctx, block, loop->var, loop->first);
  pp_store_registers(w, block);
}

void pp_emit_block(pp_generator *g, const pp_scope *body, pp_code *loop)
{
  pp_context *ctx = g->ctx;
  pp_copier w = {g, body, .instances = PP_NEW_ARRAY(ctx, pp_instance, g->pieces->n),
                 .block = loop ? loop->body : body->block};
  for (int k = 0; k < body->n_groups; k++)
    if (body->groups[k].lanes)
      w.lanes = &body->groups[k];
  for (int i = body->span.first; i < body->span.end; i++) {
    isl_set *instances = PP_OWN(ctx, pp_member_instances(g, body, i));
    w.instances[i] = pp_instance_of(g, body, i, instances);
    w.instances[i].statement = pp_interior(w.instances[i].statement);
    if (loop)
      collect_uses(&w, i, instances);
  }
  for (int i = 0; loop && i < w.uses.n; i++)
    w.uses.at[i].is_promoted = w.uses.at[i].leader == i && stays(&w, &w.uses.at[i], loop->var) &&
                               pp_can_hold(&w, i, loop->var);
  if (pp_failed(ctx))
    return;
  pp_code *block = body->block;
  if (loop && loop->independent && !w.lanes)
    pp_emit_pointwise(w, &block, loop);
  if (loop && w.lanes && w.lanes->first != loop->var)
    for (int i = body->span.first; i < body->span.end; i++)
      pp_emit_prefetches(g, loop->body, &w.instances[i], w.lanes, loop->var, 1);
  pp_write_copies(&w);
  if (loop)
    write_around(&w, block, loop);
}
