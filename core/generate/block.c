/* Straight-line code for full groups: a copy of each statement for each jammed member and each
   vector of lanes.  Cells that a loop keeps returning to stay in registers while it runs.  */
#include "generate/generator.h"

typedef struct {
  const pp_access *access;
  pp_expr *place;
  isl_set *cells;    /* by the member variables and the loop's counter */
  int piece, leader; /* the first use of the same cell */
  bool is_promoted;
} use;

/* One cell, or a vector of them.  */
typedef struct {
  pp_expr *place, *lane; /* the lane that comes first, or NULL */
  pp_var *variable;
  bool is_written;
} held;

typedef struct {
  pp_generator *g;
  const pp_scope *scope;
  const pp_group *lanes; /* or NULL */
  pp_instance *instances;
  PP_LIST(use) uses;
  PP_LIST(held) registers;
  pp_code *block;
  int piece;                       /* the one being written */
  pp_expr *members[PP_MAX_GROUPS]; /* their positions in the copy being written */
  pp_expr *lane;
} writer;

static pp_expr *with_members(const writer *w, pp_expr *expr)
{
  for (int k = 0; k < w->scope->n_groups; k++)
    if (&w->scope->groups[k] != w->lanes)
      expr = pp_expr_substitute(w->g->ctx, expr, w->scope->groups[k].member, w->members[k]);
  return expr;
}

static void collect_uses(writer *w, int piece, isl_set *instances)
{
  pp_context *ctx = w->g->ctx;
  PP_EACH (access, w->instances[piece].statement->accesses) {
    if (!access->array->is_written)
      continue;
    isl_set *cells = isl_set_apply(isl_set_copy(instances), isl_map_copy(access->cells));
    cells = PP_OWN(ctx, isl_set_intersect_params(cells, isl_set_copy(w->scope->known)));
    use own = {access, pp_place_at(w->g, &w->instances[piece], access), cells, piece, w->uses.n,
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
static isl_set *all_cells(const writer *w, const use *u, pp_var *counter)
{
  isl_set *cells = pp_unbind(w->g->ctx, isl_set_copy(u->cells), counter);
  for (int k = 0; k < w->scope->n_groups; k++)
    cells = pp_unbind(w->g->ctx, cells, w->scope->groups[k].member);
  return cells;
}

/* Whether members whose address is not the same expression have different cells.  */
static bool tells_members_apart(const writer *w, const use *u)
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

static bool can_promote(const writer *w, int index, pp_var *counter)
{
  pp_context *ctx = w->g->ctx;
  const use *u = &w->uses.at[index];
  if (u->place->op != PP_LOAD || !u->access->is_exact || pp_expr_has_op(u->place->args[0], PP_LOAD))
    return false;
  pp_expr *address = u->place->args[0];
  for (int k = 0; k < w->scope->n_groups; k++)
    if (w->scope->groups[k].first == counter)
      address = pp_expr_substitute(ctx, address, w->scope->groups[k].member, pp_ref(ctx, counter));
  pp_expr *slope = pp_expr_slope(ctx, address, counter);
  if (!slope || !pp_is_const(slope, 0) || !tells_members_apart(w, u))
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
  writer *w = user;
  pp_context *ctx = w->g->ctx;
  const use *leader = NULL;
  PP_EACH (u, w->uses)
    if (u.access == access && u.piece == w->piece)
      leader = &w->uses.at[u.leader];
  if (!leader || !leader->is_promoted)
    return place;
  held wanted = {with_members(w, leader->place), NULL, NULL, access->is_write};
  if (w->lanes && pp_expr_uses(wanted.place, w->lanes->member))
    wanted.lane = w->lane;
  for (int i = 0; i < w->registers.n; i++) {
    held *known = &w->registers.at[i];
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

static pp_expr *in_lanes(const writer *w, pp_code *block, pp_expr *expr, pp_expr *lane)
{
  if (w->lanes->lanes == 1)
    return pp_expr_substitute(w->g->ctx, expr, w->lanes->member, lane);
  return pp_vectorise(w->g, block, expr, w->lanes->member, lane, w->lanes->lanes);
}

static void store_lanes(const writer *w, pp_code *block, pp_expr *place, pp_expr *value,
                        pp_expr *lane)
{
  if (w->lanes->lanes == 1)
    pp_emit_store(w->g->ctx, block, in_lanes(w, block, place, lane), value);
  else
    pp_emit_vector_store(w->g, block, place, value, w->lanes->member, lane);
}

static void write_copy(writer *w)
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
static void write_members(writer *w, int k)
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

/* Writes LOOP, between the loads and the stores of the cells that it holds in registers.  */
static void write_around(const writer *w, pp_code *loop)
{
  pp_context *ctx = w->g->ctx;
  pp_code *block = w->scope->block;
  if (w->registers.n) {
    loop->first = pp_emit_let(ctx, block, "first", loop->first);
    block = pp_when(ctx, block, pp_binary(ctx, PP_LE, loop->first, loop->last));
    pp_emit_assign(ctx, block, loop->var, loop->first);
  }
  PP_EACH (cell, w->registers)
    pp_emit_assign(ctx, block, cell.variable,
                   cell.lane ? in_lanes(w, block, cell.place, cell.lane) : cell.place);
  pp_emit(ctx, block, loop);
  if (w->registers.n)
    pp_emit_assign(ctx, block, loop->var, loop->first);
  PP_EACH (cell, w->registers)
    if (cell.is_written && cell.lane)
      store_lanes(w, block, cell.place, pp_ref(ctx, cell.variable), cell.lane);
    else if (cell.is_written)
      pp_emit_store(ctx, block, cell.place, pp_ref(ctx, cell.variable));
}

void pp_emit_block(pp_generator *g, const pp_scope *body, pp_code *loop)
{
  pp_context *ctx = g->ctx;
  writer w = {g, body, .instances = PP_NEW_ARRAY(ctx, pp_instance, g->pieces->n),
              .block = loop ? loop->body : body->block};
  for (int k = 0; k < body->n_groups; k++)
    if (body->groups[k].lanes)
      w.lanes = &body->groups[k];
  for (int i = body->span.first; i < body->span.end; i++) {
    isl_set *instances = PP_OWN(ctx, pp_member_instances(g, body, i));
    w.instances[i] = pp_instance_of(g, body, i, instances);
    if (loop)
      collect_uses(&w, i, instances);
  }
  for (int i = 0; loop && i < w.uses.n; i++)
    w.uses.at[i].is_promoted = w.uses.at[i].leader == i && can_promote(&w, i, loop->var);
  if (pp_failed(ctx))
    return;
  write_members(&w, 0);
  if (loop)
    write_around(&w, loop);
}
