/* Storage for private arrays and packed copies: a box around the cells that one iteration touches.

   A private array gets its storage in the innermost loop that carries none of its values.  So a
   scalar that was expanded over all its loops is a register again if the schedule keeps its uses
   together, and as large as a tile if the schedule parts them within a tile.  */
#include "generate/generator.h"

enum { MOST_ON_STACK = 1024 };

const pp_storage *pp_storage_of(const pp_scope *scope, const pp_array *array)
{
  const pp_storage *storage = scope->storage;
  while (storage && storage->array != array)
    storage = storage->outer;
  return storage;
}

static const pp_access *access_to(const pp_statement *statement, const pp_array *array)
{
  PP_EACH (access, statement->accesses)
    if (access->array == array)
      return access;
  return NULL;
}

static isl_set *cells_of(pp_generator *g, const pp_scope *scope, const pp_array *array)
{
  isl_set *cells = NULL;
  for (int i = scope->span.first; i < scope->span.end; i++)
    PP_EACH (access, pp_piece_at(g, i)->statement->accesses) {
      if (access->array != array)
        continue;
      isl_set *own = isl_set_apply(isl_set_copy(scope->instances[i]), isl_map_copy(access->cells));
      cells = cells ? isl_set_union(cells, own) : own;
    }
  cells = isl_set_intersect_params(isl_set_remove_divs(cells), isl_set_copy(scope->known));
  return PP_OWN(g->ctx, pp_coalesce(cells));
}

/* Of the lower bounds on the subscript DIM of CELLS, takes the one that leaves the least extent. */
static void fit_subscript(pp_generator *g, const pp_scope *scope, isl_set *cells, int dim,
                          pp_storage *box)
{
  pp_context *ctx = g->ctx;
  isl_set *line =
      isl_set_project_out(isl_set_copy(cells), isl_dim_set, dim + 1, box->array->rank - dim - 1);
  line = PP_OWN(ctx, isl_set_remove_divs(isl_set_project_out(line, isl_dim_set, 0, dim)));
  isl_basic_set *hull = isl_basic_set_remove_divs(isl_set_simple_hull(isl_set_copy(line)));
  isl_constraint_list *bounds = isl_basic_set_get_constraint_list(hull);
  pp_expr *best = NULL, *zero = pp_int(ctx, 0);
  for (int i = 0; i < isl_constraint_list_size(bounds) && !(best && pp_is_const(best, 0)); i++) {
    isl_constraint *bound = isl_constraint_list_get_at(bounds, i);
    isl_aff *offset = isl_constraint_get_aff(bound);
    long factor = pp_val_to_long(ctx, isl_aff_get_coefficient_val(offset, isl_dim_in, 0));
    if (factor == -1 && isl_constraint_is_equality(bound) == isl_bool_true) {
      offset = isl_aff_neg(offset);
      factor = 1;
    }
    pp_expr *most =
        factor == 1 ? pp_upper_bound(g, scope, isl_set_copy(line), isl_aff_copy(offset)) : NULL;
    int64_t limit = most ? pp_constant_limit(most) : 0;
    if (most && (!best || limit < pp_constant_limit(best))) {
      best = most;
      box->origins[dim] = pp_expr_from_aff(ctx, isl_aff_neg(isl_aff_copy(offset)), &zero);
    }
    isl_aff_free(offset);
    isl_constraint_free(bound);
  }
  isl_constraint_list_free(bounds);
  isl_basic_set_free(hull);
  if (!best) {
    pp_expr *below =
        pp_upper_bound(g, scope, isl_set_copy(line), isl_aff_neg(pp_coordinate(line, 0)));
    box->origins[dim] = pp_unary(ctx, PP_NEG, below);
    best = pp_add(ctx, pp_upper_bound(g, scope, isl_set_copy(line), pp_coordinate(line, 0)), below);
  }
  box->extents[dim] = pp_with(ctx, PP_MAX, pp_with(ctx, PP_ADD, best, 1), 1);
}

/* The level of PIECE whose iterations should find their cells side by side.  */
static const pp_level *fastest_level(const pp_piece *piece)
{
  for (int d = 0; d < piece->depth; d++)
    if (piece->levels[d].axis->run == PP_RUN_LANES)
      return &piece->levels[d];
  return piece->depth ? &piece->levels[piece->depth - 1] : NULL;
}

/* The subscript that the deepest use of the array walks along.  */
static int fastest_subscript(pp_generator *g, const pp_scope *scope, const pp_array *array)
{
  const pp_piece *deepest = NULL;
  for (int i = scope->span.first; i < scope->span.end; i++) {
    const pp_piece *piece = pp_piece_at(g, i);
    if (access_to(piece->statement, array) && (!deepest || piece->depth > deepest->depth))
      deepest = piece;
  }
  const pp_level *level = deepest ? fastest_level(deepest) : NULL;
  for (int dim = array->rank - 1; level && dim >= 0; dim--) {
    isl_pw_aff *subscript = PP_OWN(g->ctx, pp_subscript(access_to(deepest->statement, array), dim));
    for (int d = 0; d < deepest->statement->depth; d++)
      if (isl_aff_involves_dims(level->position, isl_dim_in, d, 1) == isl_bool_true &&
          isl_pw_aff_involves_dims(subscript, isl_dim_in, d, 1) == isl_bool_true)
        return dim;
  }
  return array->rank - 1;
}

pp_storage *pp_box_for(pp_generator *g, const pp_scope *scope, const pp_array *array, int element)
{
  pp_context *ctx = g->ctx;
  pp_storage *box = PP_NEW(ctx, pp_storage);
  *box = (pp_storage){scope->storage, array, .bytes = pp_int(ctx, element),
                      .depth = scope->span.depth, .lane_depth = -1};
  box->origins = PP_NEW_ARRAY(ctx, pp_expr *, array->rank);
  box->extents = PP_NEW_ARRAY(ctx, pp_expr *, array->rank);
  box->strides = PP_NEW_ARRAY(ctx, pp_expr *, array->rank);
  if (array->rank == 0)
    return box;
  isl_set *cells = cells_of(g, scope, array);
  int fastest = fastest_subscript(g, scope, array);
  for (int k = array->rank; k >= 0; k--) {
    int dim = k == array->rank ? fastest : k;
    if (k == fastest)
      continue;
    fit_subscript(g, scope, cells, dim, box);
    box->strides[dim] = pp_is_const(box->extents[dim], 1) ? pp_int(ctx, 0) : box->bytes;
    box->bytes = pp_size_product(g, box->bytes, box->extents[dim]);
  }
  return box;
}

pp_expr *pp_stored_address(pp_generator *g, const pp_storage *storage, const pp_access *access)
{
  pp_context *ctx = g->ctx;
  const pp_statement *statement = access->statement;
  pp_expr *address = storage->base;
  for (int dim = 0; dim < storage->array->rank; dim++) {
    if (pp_is_const(storage->strides[dim], 0))
      continue;
    isl_id_list *ids = isl_id_list_alloc(ctx->isl, statement->depth);
    for (int d = 0; d < statement->depth; d++)
      ids = isl_id_list_add(ids, pp_var_id(ctx, statement->loops[d]->coordinate));
    isl_multi_id *tuple = isl_multi_id_from_id_list(isl_set_get_space(statement->domain), ids);
    isl_pw_aff *subscript = isl_pw_aff_bind_domain(pp_subscript(access, dim), tuple);
    pp_expr *offset =
        pp_sub(ctx, pp_expr_from_function(ctx, subscript, NULL), storage->origins[dim]);
    address = pp_add(ctx, address, pp_mul(ctx, offset, storage->strides[dim]));
  }
  return address;
}

pp_expr *pp_take_memory(pp_generator *g, pp_scope *scope, pp_expr *bytes)
{
  g->n_buffers++;
  if (bytes->op != PP_CONST || bytes->integer > MOST_ON_STACK)
    return pp_take_scratch(g, scope, bytes);
  pp_var *buffer = pp_var_new(g->ctx, pp_pointer, "buffer");
  buffer->buffer_bytes = (int)bytes->integer;
  /* A team must get the address, and not a buffer of its own.  */
  return pp_emit_let(g->ctx, scope->block, "buffer", pp_ref(g->ctx, buffer));
}

/* Whether threads that start within SCOPE write ARRAY, which a variable would then hide.  */
static bool is_written_by_team(const pp_generator *g, const pp_scope *scope, const pp_array *array)
{
  for (int i = scope->span.first; i < scope->span.end && !scope->in_team; i++) {
    const pp_piece *piece = pp_piece_at(g, i);
    if (pp_is_clocked(g, i) && piece->statement->target->array == array)
      return true;
    for (int d = scope->span.depth; d < piece->depth && piece->statement->target->array == array;
         d++)
      if (pp_is_threaded(piece->levels[d].axis))
        return true;
  }
  return false;
}

/* Whether ARRAY is SCOPE's to place: it is used here, and no loop can have it to itself.  */
static bool belongs_here(const pp_generator *g, const pp_scope *scope, const pp_array *array)
{
  int first = -1, last = -1, depth = scope->span.depth;
  for (int i = scope->span.first; i < scope->span.end; i++)
    if (access_to(pp_piece_at(g, i)->statement, array)) {
      first = first < 0 ? i : first;
      last = i;
    }
  if (first < 0 || pp_storage_of(scope, array))
    return false;
  if (array->output || pp_shared_depth(g->pieces, first, last) <= depth)
    return true;
  return pp_piece_at(g, first)->levels[depth].axis->run == PP_RUN_CONTRACTION ||
         pp_is_crossed(g, scope, array);
}

void pp_place_private(pp_generator *g, pp_scope *scope)
{
  PP_EACH (array, g->region->arrays) {
    if (!array->is_private || !belongs_here(g, scope, array))
      continue;
    int element = pp_type_bytes(array->type);
    pp_storage *box = pp_box_for(g, scope, array, element);
    if (pp_is_const(box->bytes, element) && !is_written_by_team(g, scope, array))
      box->variable = pp_var_new(g->ctx, array->type, array->name);
    else
      box->base = pp_take_memory(g, scope, box->bytes);
    scope->storage = box;
  }
}

pp_code *pp_emit_cells(pp_generator *g, const pp_scope *scope, int index, const pp_access *access,
                       pp_instance *instance)
{
  const pp_statement *statement = access->statement;
  *instance = (pp_instance){.statement = statement, .scope = scope};
  pp_coordinates used = pp_access_coordinates(access);
  for (int dim = 0; dim < access->array->rank; dim++)
    used |= pp_subscript_coordinates(access, dim);
  int order[PP_MAX_DEPTH], n = 0;
  for (int pass = 0; pass < 2; pass++)
    for (int d = 0; d < statement->depth; d++) {
      instance->coordinates[d] = pp_int(g->ctx, 0);
      if (pp_has_coordinate(used, d) && (pp_access_step(g->ctx, access, d) != PP_FAR) == pass)
        order[n++] = d;
    }
  return pp_emit_points(g->ctx, scope->block, scope->instances[index], scope->known, n, order,
                        instance->coordinates, false);
}

void pp_pack(pp_generator *g, pp_scope *scope, const pp_array *array)
{
  const pp_access *sample = NULL;
  for (int i = scope->span.first; i < scope->span.end; i++)
    PP_EACH (access, pp_piece_at(g, i)->statement->accesses) {
      if (access->array != array)
        continue;
      /* A copy would read what the program may not, or would mix types.  */
      if (access->is_conditional || (sample && !pp_type_equal(sample->type, access->type)))
        return;
      sample = access;
    }
  if (!sample)
    return;
  pp_storage *box = pp_box_for(g, scope, array, pp_type_bytes(sample->type));
  box->base = pp_take_memory(g, scope, box->bytes);
  for (int i = scope->span.first; i < scope->span.end; i++)
    PP_EACH (access, pp_piece_at(g, i)->statement->accesses) {
      if (access->array != array)
        continue;
      pp_instance instance;
      pp_code *body = pp_emit_cells(g, scope, i, access, &instance);
      pp_expr *copy = pp_expr_at(g, &instance, pp_stored_address(g, box, access));
      pp_emit_store(g->ctx, body, pp_scratch_at(g, access->type, copy),
                    pp_place_at(g, &instance, access));
    }
  scope->storage = box;
}
