/* Recognises a contraction, lays out its scratch memory, and writes the loop over blocks of sums.
 */
#include "generate/contraction.h"

pp_expr *pp_element(const pp_contraction *c, pp_type type, pp_expr *base, pp_expr *index)
{
  pp_context *ctx = c->g->ctx;
  return pp_scratch_at(c->g, type, pp_add(ctx, base, pp_with(ctx, PP_MUL, index, type.bits / 8)));
}

pp_expr *pp_cells_at(const pp_contraction *c, pp_rectangle rectangle, pp_expr *row, pp_expr *column,
                     int lanes)
{
  pp_context *ctx = c->g->ctx;
  const pp_access *target = c->statement->target;
  pp_memory *memory = PP_NEW(ctx, pp_memory);
  *memory = (pp_memory){.name = target->array->name, .alignment = 1};
  pp_expr *address = pp_add(ctx, rectangle.start, pp_mul(ctx, row, rectangle.pitch));
  address = pp_add(ctx, address, pp_with(ctx, PP_MUL, column, pp_type_bytes(target->type)));
  return pp_load(ctx, pp_vector_type(target->type, lanes), address, memory);
}

pp_expr *pp_round_up(pp_context *ctx, pp_expr *count, int unit)
{
  return pp_with(ctx, PP_MUL,
                 pp_with(ctx, PP_FLOOR_DIV, pp_with(ctx, PP_ADD, count, unit - 1), unit), unit);
}

pp_expr *pp_count_up(pp_context *ctx, pp_code **block, const char *name, pp_expr *count, int step)
{
  pp_var *counter = pp_var_new(ctx, pp_index, name);
  pp_code *loop = pp_emit_for(ctx, *block, counter, pp_int(ctx, 0), pp_with(ctx, PP_SUB, count, 1));
  loop->step = step;
  *block = loop->body;
  return pp_ref(ctx, counter);
}

/* The coordinate that POSITION is, or -1.  */
static int plain_coordinate(isl_set *instances, isl_aff *position)
{
  for (int d = 0; d < isl_set_dim(instances, isl_dim_set); d++) {
    isl_aff *offset = isl_aff_sub(isl_aff_copy(position), pp_coordinate(instances, d));
    bool is_plain = isl_aff_involves_dims(offset, isl_dim_in, 0,
                                          isl_set_dim(instances, isl_dim_set)) == isl_bool_false;
    isl_aff_free(offset);
    if (is_plain)
      return d;
  }
  return -1;
}

/* The points that agree with one of SET in the coordinates KEPT.  */
static isl_set *shadow(isl_set *set, pp_coordinates kept)
{
  set = isl_set_copy(set);
  for (int d = 0; d < isl_set_dim(set, isl_dim_set); d++)
    if (!pp_has_coordinate(kept, d))
      set = isl_set_eliminate(set, isl_dim_set, d, 1);
  return set;
}

/* Takes PART.  */
static bool covers(isl_set *whole, isl_set *part)
{
  bool is_subset = isl_set_is_subset(part, whole) == isl_bool_true;
  isl_set_free(part);
  return is_subset;
}

/* Whether the COORDINATES of the instances take every combination of values within their bounds. */
static bool fills_box(const pp_contraction *c, pp_coordinates coordinates)
{
  pp_context *ctx = c->g->ctx;
  isl_set *box = shadow(c->instances, 0);
  for (int d = 0; d < c->statement->depth; d++)
    if (pp_has_coordinate(coordinates, d))
      box = isl_set_intersect(box, isl_set_from_basic_set(isl_set_simple_hull(
                                       isl_set_remove_divs(shadow(c->instances, 1U << d)))));
  return covers(PP_OWN(ctx, shadow(c->instances, coordinates)), box);
}

/* Whether the only order among the instances is that of the updates of each cell.  */
static bool only_accumulates(const pp_contraction *c, pp_coordinates outputs)
{
  PP_EACH (edge, c->scope.edges) {
    isl_map *pairs = isl_set_unwrap(isl_set_copy(edge.pairs));
    pairs = isl_map_intersect_domain(pairs, isl_set_copy(c->instances));
    pairs = PP_OWN(c->g->ctx, isl_map_intersect_range(pairs, isl_set_copy(c->instances)));
    isl_map *allowed = isl_map_universe(isl_map_get_space(pairs));
    if (!pp_is_same_cell(edge.dependence->source, c->statement->target) ||
        !pp_is_same_cell(edge.dependence->sink, c->statement->target))
      allowed = isl_map_complement(allowed);
    for (int d = 0; d < c->statement->depth; d++)
      if (pp_has_coordinate(outputs, d))
        allowed = isl_map_equate(allowed, isl_dim_in, d, isl_dim_out, d);
    if (isl_map_is_subset(pairs, PP_OWN(c->g->ctx, allowed)) != isl_bool_true)
      return false;
  }
  return true;
}

/* Finds the largest parts of EXPR that can be packed.  */
static void find_operands(pp_contraction *c, pp_expr *expr, pp_roles roles)
{
  pp_coordinates used = pp_expr_coordinates(c->statement, expr);
  bool is_mixed =
      (used & roles.rows && used & roles.columns) || pp_reads_target(c->statement, expr);
  if (is_mixed || expr->type.kind == PP_BOOL) {
    for (int i = 0; i < expr->n_args; i++)
      find_operands(c, expr->args[i], roles);
    return;
  }
  if (!(used & (roles.rows | roles.columns | roles.sums)) && !pp_expr_has_op(expr, PP_ACCESS))
    return;
  PP_EACH (operand, c->operands)
    if (pp_expr_equal(operand.expr, expr))
      return;
  PP_PUSH(c->g->ctx, c->operands, (pp_operand){expr, (used & roles.columns) != 0, NULL, NULL});
}

static bool recognise(pp_contraction *c)
{
  const pp_piece *piece = pp_piece_at(c->g, c->scope.span.first);
  int order[PP_MAX_LEVELS], n = 0;
  pp_coordinates free = 0;
  for (int level = c->scope.span.depth; level < piece->depth; level++) {
    int d = order[n++] = plain_coordinate(piece->instances, piece->levels[level].position);
    if (d < 0 || pp_has_coordinate(free, d))
      return false;
    free |= 1U << d;
  }
  pp_roles roles;
  int column = n - 1;
  while (column > 0 &&
         !pp_has_coordinate(pp_access_coordinates(c->statement->target), order[column]))
    column--;
  if (n == 0 || !pp_is_contraction(c->statement, free, order[column], &roles))
    return false;
  for (int i = 0; i < n; i++) {
    pp_side *side = pp_has_coordinate(roles.rows, order[i])      ? &c->rows
                    : pp_has_coordinate(roles.columns, order[i]) ? &c->columns
                                                                 : &c->sums;
    side->coordinates[side->n++] = order[i];
  }
  /* Every cell has the same sums, and the coordinates without a role have one value.  */
  pp_coordinates outputs = roles.rows | roles.columns;
  isl_set *product =
      isl_set_intersect(shadow(c->instances, outputs), shadow(c->instances, roles.sums));
  if (!covers(c->instances, isl_set_intersect(product, shadow(c->instances, ~free))))
    return false;
  c->fixed = PP_OWN(c->g->ctx, shadow(c->instances, ~free));
  for (int d = 0; d < c->statement->depth; d++)
    if (pp_has_coordinate(free, d))
      c->fixed = PP_OWN(c->g->ctx, isl_set_fix_si(isl_set_copy(c->fixed), isl_dim_set, d, 0));
  if (isl_set_is_singleton(c->fixed) != isl_bool_true || !fills_box(c, roles.rows) ||
      !fills_box(c, roles.columns) || !fills_box(c, roles.sums) || !only_accumulates(c, outputs))
    return false;
  c->is_rectangular = fills_box(c, outputs);
  find_operands(c, c->statement->value, roles);
  return true;
}

static void measure(pp_contraction *c, pp_side *side)
{
  pp_context *ctx = c->g->ctx;
  side->count = side->most = pp_int(ctx, 1);
  for (int i = 0; i < side->n; i++) {
    int d = side->coordinates[i];
    pp_range range =
        pp_range_of_aff(ctx, c->instances, pp_coordinate(c->instances, d), c->scope.known);
    side->firsts[i] = pp_emit_let(ctx, c->scope.block, "first", range.first);
    side->counts[i] = pp_emit_let(ctx, c->scope.block, "count", pp_range_count(ctx, range));
    side->count = pp_mul(ctx, side->count, side->counts[i]);
    if (side == &c->sums)
      continue;
    isl_set *line = isl_set_project_out(isl_set_copy(c->instances), isl_dim_set, d + 1,
                                        c->statement->depth - d - 1);
    line =
        isl_set_reset_tuple_id(isl_set_remove_divs(isl_set_project_out(line, isl_dim_set, 0, d)));
    isl_set *pairs = isl_set_flat_product(isl_set_copy(line), line);
    isl_aff *apart = isl_aff_sub(pp_coordinate(pairs, 0), pp_coordinate(pairs, 1));
    pp_expr *most = pp_with(ctx, PP_ADD, pp_upper_bound(c->g, &c->scope, pairs, apart), 1);
    side->most = pp_size_product(c->g, side->most, pp_with(ctx, PP_MAX, most, 1));
  }
  side->count = pp_emit_let(ctx, c->scope.block, "count", side->count);
}

/* As many accumulators as leave registers for a vector of each operand.  */
static void choose_tile(pp_contraction *c)
{
  const pp_variant *variant = c->g->variant;
  int n_columns = 0, bytes = pp_lane_bytes(c->statement);
  PP_EACH (operand, c->operands)
    n_columns += operand.is_column;
  c->lanes = variant->vector_bytes > bytes ? variant->vector_bytes / bytes : 2;
  c->tile_vectors = variant->vector_registers >= 32 ? 4 : 2;
  int spare =
      variant->vector_registers - n_columns * c->tile_vectors - (c->operands.n - n_columns) - 1;
  int rows = spare / c->tile_vectors;
  c->tile_rows = rows >= 6 ? 6 : rows >= 4 ? 4 : 2;
}

/* An access in EXPR that walks along the coordinate D, or NULL.  */
static const pp_access *walker(const pp_contraction *c, const pp_expr *expr, int d)
{
  if (expr->op == PP_ACCESS)
    return pp_access_step(c->g->ctx, expr->access, d) == 1 && !expr->access->array->is_private
               ? expr->access
               : NULL;
  const pp_access *found = NULL;
  for (int i = 0; i < expr->n_args && !found; i++)
    found = walker(c, expr->args[i], d);
  return found;
}

static pp_expr *take(pp_contraction *c, pp_type type, pp_expr *a, pp_expr *b)
{
  pp_expr *row = pp_size_product(c->g, a, pp_int(c->g->ctx, type.bits / 8));
  return pp_take_scratch(c->g, &c->scope, pp_size_product(c->g, row, b));
}

/* Pitches are an odd number of cache lines, so that rows spread over the sets of the cache.  */
static pp_expr *pitch_for(pp_context *ctx, pp_expr *count, int lanes)
{
  return pp_with(ctx, PP_ADD, pp_round_up(ctx, count, 2 * lanes), lanes);
}

/* Sets the cells to C itself, if its rows are contiguous and evenly spaced.  */
static bool use_in_place(pp_contraction *c)
{
  pp_context *ctx = c->g->ctx;
  if (!c->is_rectangular || c->rows.n > 1 || c->columns.n > 1)
    return false;
  pp_instance first = c->corner;
  first.coordinates[c->rows.coordinates[0]] = c->rows.firsts[0];
  first.coordinates[c->columns.coordinates[0]] = c->columns.firsts[0];
  pp_expr *place = pp_place_at(c->g, &first, c->statement->target);
  if (place->op != PP_LOAD)
    return false;
  pp_expr *down = pp_expr_slope(ctx, place->args[0], c->rows.firsts[0]->var);
  pp_expr *along = pp_expr_slope(ctx, place->args[0], c->columns.firsts[0]->var);
  if (!down || !along || !pp_is_const(along, pp_type_bytes(place->type)))
    return false;
  c->cells.start = pp_emit_let(ctx, c->scope.block, "cells", place->args[0]);
  c->cells.pitch = pp_emit_let(ctx, c->scope.block, "pitch", down);
  return true;
}

static void lay_out(pp_contraction *c)
{
  pp_context *ctx = c->g->ctx;
  pp_type type = c->statement->target->type;
  int line = PP_LINE_BYTES / pp_type_bytes(type), panel = c->tile_vectors * c->lanes;
  line = line > c->lanes ? line : c->lanes;
  pp_expr *most_rows = pp_round_up(ctx, c->rows.most, c->tile_rows);
  pp_expr *most_columns = pp_round_up(ctx, c->columns.most, panel),
          *sums = pp_int(ctx, PP_BLOCK_SUMS);
  if (use_in_place(c)) {
    c->edge.start = take(c, type, pp_int(ctx, panel), pp_int(ctx, c->tile_rows));
    c->edge.pitch = pp_int(ctx, (int64_t)panel * pp_type_bytes(type));
  } else {
    c->cells.start = take(c, type, pitch_for(ctx, c->columns.most, line), most_rows);
    c->cells.pitch = pp_emit_let(
        ctx, c->scope.block, "pitch",
        pp_with(ctx, PP_MUL, pitch_for(ctx, c->columns.count, line), pp_type_bytes(type)));
  }
  c->row_pitch = pp_emit_let(ctx, c->scope.block, "pitch",
                             pitch_for(ctx, pp_round_up(ctx, c->rows.count, c->tile_rows), line));
  c->line = take(c, pp_index, most_columns, pp_int(ctx, 1));
  for (int i = 0; i < c->operands.n; i++) {
    pp_operand *operand = &c->operands.at[i];
    if (!operand->is_column && c->sums.n == 1)
      operand->along_sums = walker(c, operand->expr, c->sums.coordinates[0]);
    operand->packed =
        operand->is_column ? take(c, operand->expr->type, most_columns, sums)
        : operand->along_sums
            ? take(c, operand->expr->type, pp_int(ctx, PP_SUM_PITCH), pp_int(ctx, c->tile_rows))
            : take(c, operand->expr->type, pitch_for(ctx, most_rows, line), sums);
  }
}

/* Equal blocks, whose column operands take not much over half of the second-level cache.  */
static pp_expr *block_length(const pp_contraction *c)
{
  enum { LEAST_SUMS = 64 };
  pp_context *ctx = c->g->ctx;
  int bytes = 1;
  PP_EACH (operand, c->operands)
    bytes += operand.is_column ? pp_type_bytes(operand.expr->type) : 0;
  pp_expr *most = pp_binary(
      ctx, PP_DIV, pp_int(ctx, c->g->options->l2_bytes * 5 / 8 / (bytes > 1 ? bytes - 1 : 1)),
      c->columns.count);
  most = pp_with(ctx, PP_MIN, pp_with(ctx, PP_MAX, most, LEAST_SUMS), PP_BLOCK_SUMS);
  pp_expr *last = pp_with(ctx, PP_SUB, c->sums.count, 1);
  pp_expr *n_blocks = pp_with(ctx, PP_ADD, pp_binary(ctx, PP_DIV, last, most), 1);
  return pp_emit_let(ctx, c->scope.block, "block",
                     pp_with(ctx, PP_ADD, pp_binary(ctx, PP_DIV, last, n_blocks), 1));
}

bool pp_emit_contraction(pp_generator *g, pp_scope scope)
{
  pp_context *ctx = g->ctx;
  if (scope.span.end > scope.span.first + 1 || scope.n_groups)
    return false;
  const pp_statement *whole = pp_piece_at(g, scope.span.first)->statement;
  pp_contraction c = {g, scope, pp_has_borders(whole) ? whole : pp_interior(whole), .lanes = 1};
  c.instances = isl_set_intersect_params(isl_set_copy(scope.instances[scope.span.first]),
                                         isl_set_copy(scope.known));
  c.instances = PP_OWN(ctx, pp_coalesce(c.instances));
  if (isl_set_n_basic_set(c.instances) != 1 || !recognise(&c))
    return false;
  isl_set *runs = PP_OWN(ctx, isl_set_params(isl_set_copy(c.instances)));
  c.scope.block = pp_when(ctx, scope.block, pp_test_of(ctx, isl_set_copy(runs), scope.known));
  c.scope.known = PP_OWN(ctx, isl_set_remove_divs(isl_set_copy(runs)));
  c.scope.block->location = c.statement->location;
  c.corner = pp_instance_of(g, &c.scope, scope.span.first, c.fixed);
  measure(&c, &c.rows);
  measure(&c, &c.columns);
  measure(&c, &c.sums);
  choose_tile(&c);
  lay_out(&c);

  pp_code *block = c.scope.block;
  if (!c.edge.start)
    pp_emit_copy(&c, block, false);
  pp_expr *length = block_length(&c);
  c.block_first = pp_emit_let(ctx, block, "sum", pp_int(ctx, 0));
  pp_code *body =
      pp_emit_while(ctx, block, pp_binary(ctx, PP_LT, c.block_first, c.sums.count))->body;
  c.block_count = pp_emit_let(
      ctx, body, "sums", pp_binary(ctx, PP_MIN, length, pp_sub(ctx, c.sums.count, c.block_first)));
  for (int i = 0; i < c.operands.n; i++)
    if (!c.operands.at[i].along_sums)
      pp_emit_packing(&c, body, &c.operands.at[i]);
  pp_emit_register_tiles(&c, body);
  pp_emit_assign(ctx, body, c.block_first->var, pp_add(ctx, c.block_first, length));
  if (!c.edge.start)
    pp_emit_copy(&c, block, true);
  return true;
}
