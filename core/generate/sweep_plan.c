/* Decides how each access of a sweep gets its cells.  */
#include "generate/sweep.h"

static isl_stat keep_function(isl_set *domain, isl_multi_aff *cell, void *user)
{
  isl_set_free(domain);
  *(isl_multi_aff **)user = cell;
  return isl_stat_ok;
}

/* The subscripts of ACCESS as functions of the counters, or NULL.  */
static isl_multi_aff *cell_of(pp_context *ctx, const pp_access *access, isl_set *instances)
{
  if (!access->is_exact || access->offset)
    return NULL;
  isl_set *cells = isl_set_apply(isl_set_copy(instances), isl_map_copy(access->cells));
  cells = PP_OWN(ctx, isl_set_from_basic_set(isl_set_affine_hull(cells)));
  if (isl_set_is_singleton(cells) != isl_bool_true)
    return NULL;
  isl_pw_multi_aff *cell = isl_pw_multi_aff_from_set(isl_set_copy(cells));
  isl_multi_aff *only = NULL;
  if (isl_pw_multi_aff_n_piece(cell) == 1)
    isl_pw_multi_aff_foreach_piece(cell, keep_function, &only);
  isl_pw_multi_aff_free(cell);
  return only ? PP_OWN(ctx, only) : NULL;
}

static long factor_of(pp_context *ctx, isl_aff *value, pp_var *var)
{
  int index = pp_param_index(ctx, isl_aff_get_domain_space(value), var);
  return index < 0 ? 0
                   : pp_val_to_long(ctx, isl_aff_get_coefficient_val(value, isl_dim_param, index));
}

typedef enum { UNKNOWN, APART, FOUND } offset_result;

/* Finds the one offset in rows and steps, within a square, at which FROM has the cell of USE.  */
static offset_result find_offset(pp_context *ctx, const pp_sweep *sweep, const pp_sweep_use *from,
                                 pp_sweep_use *use)
{
  if (!from->cell || !use->cell || !pp_type_equal(from->access->type, use->access->type))
    return UNKNOWN;
  int rank = use->access->array->rank, n_found = 0;
  long(*terms)[3] = pp_alloc(ctx, (size_t)(rank + 1) * sizeof *terms);
  isl_multi_aff *difference =
      PP_OWN(ctx, isl_multi_aff_sub(isl_multi_aff_copy(use->cell), isl_multi_aff_copy(from->cell)));
  for (int dim = 0; dim < rank; dim++) {
    isl_aff *apart = PP_OWN(ctx, isl_multi_aff_get_aff(difference, dim));
    isl_aff *own = PP_OWN(ctx, isl_multi_aff_get_aff(from->cell, dim));
    if (isl_aff_is_cst(apart) != isl_bool_true || isl_aff_dim(own, isl_dim_div) != 0 ||
        isl_val_is_one(PP_OWN(ctx, isl_aff_get_denominator_val(own))) != isl_bool_true)
      return UNKNOWN;
    terms[dim][0] = pp_val_to_long(ctx, isl_aff_get_constant_val(apart));
    terms[dim][1] = factor_of(ctx, own, sweep->group->member);
    terms[dim][2] = factor_of(ctx, own, sweep->counter);
  }
  int reach = sweep->group->width + sweep->lanes;
  for (int rows = -reach; rows <= reach; rows++)
    for (int steps = -reach; steps <= reach; steps++) {
      bool matches = true;
      for (int dim = 0; dim < rank && matches; dim++)
        matches = terms[dim][0] == rows * terms[dim][1] + steps * terms[dim][2];
      if (matches && n_found++ == 0) {
        use->rows = rows;
        use->steps = steps;
      }
    }
  return n_found == 0 ? APART : n_found == 1 ? FOUND : UNKNOWN;
}

static bool is_same_cell(const pp_sweep_use *a, const pp_sweep_use *b)
{
  return a->cell && b->cell && pp_type_equal(a->access->type, b->access->type) &&
         isl_multi_aff_plain_is_equal(a->cell, b->cell) == isl_bool_true;
}

/* The way of USE by its address alone.  */
static void classify(pp_context *ctx, const pp_sweep *sweep, pp_sweep_use *use)
{
  if (use->place->op != PP_LOAD || pp_expr_has_op(use->place->args[0], PP_LOAD))
    return;
  int bytes = pp_type_bytes(use->access->type);
  pp_expr *along = pp_expr_slope(ctx, use->place->args[0], sweep->counter);
  pp_expr *across = pp_expr_slope(ctx, use->place->args[0], sweep->group->member);
  if (!along || (across && pp_is_const(across, 0)))
    return;
  use->runs_backwards = pp_is_const(along, -bytes);
  if (pp_is_const(along, 0))
    use->way = PP_SWEEP_HELD;
  else if ((use->runs_backwards || pp_is_const(along, bytes)) &&
           !(across && (pp_is_const(across, bytes) || pp_is_const(across, -bytes))))
    use->way = use->access->is_write ? PP_SWEEP_STORED : PP_SWEEP_LOADED;
}

/* Relates USE to WRITE, which stores to the same array.  False if registers could hide a value.  */
static bool relate(pp_context *ctx, const pp_sweep *sweep, pp_sweep_use *use,
                   const pp_sweep_use *write)
{
  if (write->way == PP_SWEEP_PLAIN)
    return use->way == PP_SWEEP_PLAIN && write->place->op == PP_LOAD;
  if (write->way == PP_SWEEP_HELD)
    return use->way == PP_SWEEP_HELD && is_same_cell(use, write);
  offset_result result = find_offset(ctx, sweep, write, use);
  if (result != FOUND || use == write)
    return result != UNKNOWN && use->way != PP_SWEEP_PLAIN;
  if (use->way != PP_SWEEP_LOADED || (use->steps == 0 && use->rows != 0) ||
      (use->steps < 0 && use->rows > 0))
    return false;
  if (use->steps < 0 || (use->steps == 0 && use > write)) {
    use->way = PP_SWEEP_FORWARDED;
    use->source = (int)(write - sweep->uses.at);
  }
  return true;
}

/* Lets USE take its cells from the registers of an earlier use.  */
static void share(pp_context *ctx, const pp_sweep *sweep, pp_sweep_use *use)
{
  for (const pp_sweep_use *other = sweep->uses.at; other < use; other++) {
    if (other->way != use->way || other->access->array != use->access->array ||
        &sweep->uses.at[other->source] != other)
      continue;
    if (use->way == PP_SWEEP_HELD ? is_same_cell(use, other)
                                  : find_offset(ctx, sweep, other, use) == FOUND &&
                                        use->rows == 0 && use->steps >= -2 && use->steps <= 2) {
      use->source = other->source;
      return;
    }
  }
  use->steps = 0;
}

/* Whether jammed rows in the same step touch the same cell.  */
static bool joins_rows(const pp_generator *g, const pp_scope *body)
{
  PP_EACH (edge, body->edges)
    if (pp_edge_crosses(g->pieces, &edge, body->groups[0].depth))
      return true;
  return false;
}

const pp_sweep *pp_plan_sweep(pp_generator *g, const pp_scope *body, pp_var *counter)
{
  pp_context *ctx = g->ctx;
  const pp_group *group = &body->groups[0];
  int bytes = body->n_groups == 1 && group->first != counter ? pp_scope_lane_bytes(g, body) : 0,
      cost = 0;
  pp_sweep *sweep = PP_NEW(ctx, pp_sweep);
  *sweep = (pp_sweep){group, counter, bytes ? g->variant->vector_bytes / bytes : 0,
                      .instances = PP_NEW_ARRAY(ctx, pp_instance, g->pieces->n)};
  while (sweep->lanes > 1 && group->width % sweep->lanes)
    sweep->lanes /= 2;
  if (sweep->lanes < 4 || joins_rows(g, body))
    return NULL;
  bool transposes = false;
  for (int i = body->span.first; i < body->span.end; i++) {
    isl_set *instances = PP_OWN(ctx, pp_member_instances(g, body, i));
    sweep->instances[i] = pp_instance_of(g, body, i, instances);
    pp_instance *instance = &sweep->instances[i];
    instance->statement = pp_interior(instance->statement);
    cost += pp_statement_cost(instance->statement);
    PP_EACH (access, instance->statement->accesses) {
      pp_sweep_use use = {access, i, pp_place_at(g, instance, access),
                          cell_of(ctx, access, instances), .source = sweep->uses.n};
      classify(ctx, sweep, &use);
      const pp_storage *storage = pp_storage_of(body, access->array);
      /* Storage of one step has that step's counter in its addresses.  */
      if (storage && use.way != PP_SWEEP_HELD &&
          (storage->depth == body->span.depth || storage->lane_depth >= 0))
        return NULL;
      if (use.way == PP_SWEEP_STORED && instance->statement->condition)
        return NULL;
      transposes |= use.way == PP_SWEEP_LOADED || use.way == PP_SWEEP_STORED;
      PP_PUSH(ctx, sweep->uses, use);
    }
  }
  pp_sweep_use *first = sweep->uses.at, *end = first + sweep->uses.n;
  for (pp_sweep_use *write = first; write < end && transposes; write++)
    for (pp_sweep_use *use = first; use < end && write->access->is_write; use++)
      if (use->access->array == write->access->array && !relate(ctx, sweep, use, write))
        return NULL;
  for (pp_sweep_use *use = first; use < end && transposes; use++)
    if (use->way == PP_SWEEP_HELD || use->way == PP_SWEEP_LOADED)
      share(ctx, sweep, use);
  return transposes && pp_sweep_fits(sweep, cost) && !pp_failed(ctx) ? sweep : NULL;
}
