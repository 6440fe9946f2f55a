/* The copies that a contraction works on.  Register tiles run past the last row and column, on
   zeros or repeats; only cells that the program itself touches are read or written.  */
#include "generate/contraction.h"

/* Appends loops over the points of SIDE to *BLOCK, which becomes their body, and sets their
   coordinates in INSTANCE.  Returns the number of the point.  */
static pp_expr *each_point(const pp_contraction *c, pp_code **block, const pp_side *side,
                           pp_instance *instance)
{
  pp_context *ctx = c->g->ctx;
  pp_expr *number = pp_int(ctx, 0);
  for (int i = 0; i < side->n; i++) {
    pp_code *outer = *block;
    pp_expr *offset = pp_count_up(ctx, block, "at", side->counts[i], 1);
    outer->items.at[outer->items.n - 1]->independent = i == side->n - 1;
    instance->coordinates[side->coordinates[i]] = pp_add(ctx, side->firsts[i], offset);
    number = pp_add(ctx, pp_mul(ctx, number, side->counts[i]), offset);
  }
  return number;
}

/* Sets the coordinates in INSTANCE of the point NUMBER of SIDE.  */
static void locate(const pp_contraction *c, pp_code *block, const pp_side *side, pp_expr *number,
                   pp_instance *instance)
{
  pp_context *ctx = c->g->ctx;
  for (int i = side->n - 1; i >= 0; i--) {
    pp_expr *offset = i ? pp_binary(ctx, PP_REM, number, side->counts[i]) : number;
    instance->coordinates[side->coordinates[i]] =
        pp_emit_let(ctx, block, "at", pp_add(ctx, side->firsts[i], offset));
    number = pp_binary(ctx, PP_DIV, number, side->counts[i]);
  }
}

static pp_expr *number_of(pp_context *ctx, const pp_side *side, pp_expr *const *coordinates)
{
  pp_expr *number = pp_int(ctx, 0);
  for (int i = 0; i < side->n; i++)
    number = pp_add(ctx, pp_mul(ctx, number, side->counts[i]),
                    pp_sub(ctx, coordinates[side->coordinates[i]], side->firsts[i]));
  return number;
}

/* Clears COUNT elements from FIRST on, with vectors that may run on to a multiple of LANES.  */
static void emit_zeros(const pp_contraction *c, pp_code *block, pp_type type, pp_expr *base,
                       pp_expr *first, pp_expr *count, int lanes)
{
  pp_context *ctx = c->g->ctx;
  type = pp_vector_type(type, lanes);
  pp_code *body = block;
  pp_expr *index = pp_add(ctx, first, pp_count_up(ctx, &body, "at", count, lanes));
  block->items.at[block->items.n - 1]->cold = true;
  pp_emit_store(ctx, body, pp_element(c, type, base, index), pp_const(ctx, type, 0));
}

/* Clears the parts of the copy of C that no cell is copied to.  */
static void clear_copy(const pp_contraction *c, pp_code *block)
{
  pp_context *ctx = c->g->ctx;
  pp_type type = c->statement->target->type;
  pp_expr *row = pp_count_up(ctx, &block, "row", pp_round_up(ctx, c->rows.count, c->tile_rows), 1);
  pp_expr *filled = pp_int(ctx, 0);
  if (c->is_rectangular)
    filled = pp_select(ctx, pp_binary(ctx, PP_LT, row, c->rows.count),
                       pp_with(ctx, PP_AND, c->columns.count, -c->lanes), filled);
  filled = pp_emit_let(ctx, block, "filled", filled);
  emit_zeros(c, block, type, pp_add(ctx, c->cells.start, pp_mul(ctx, row, c->cells.pitch)), filled,
             pp_sub(ctx, c->columns.count, filled), c->lanes);
}

void pp_emit_copy(const pp_contraction *c, pp_code *block, bool back)
{
  pp_context *ctx = c->g->ctx;
  const pp_access *target = c->statement->target;
  if (!back)
    clear_copy(c, block);
  int order[PP_MAX_DEPTH], n = 0;
  for (int i = 0; i < c->rows.n + c->columns.n; i++)
    order[n++] = i < c->rows.n ? c->rows.coordinates[i] : c->columns.coordinates[i - c->rows.n];
  pp_instance instance = c->corner;
  block = pp_emit_points(ctx, block, c->instances, c->scope.known, n, order, instance.coordinates,
                         true);
  pp_expr *copy = pp_cells_at(c, c->cells, number_of(ctx, &c->rows, instance.coordinates),
                              number_of(ctx, &c->columns, instance.coordinates), 1);
  copy = pp_scratch_at(c->g, target->type, copy->args[0]);
  pp_expr *cell = pp_place_at(c->g, &instance, target);
  pp_emit_store(ctx, block, back ? cell : copy, back ? copy : cell);
}

void pp_emit_edge_copy(const pp_contraction *c, pp_code *block, pp_rectangle tile, int width,
                       pp_expr *rows, pp_expr *columns, bool back)
{
  pp_context *ctx = c->g->ctx;
  if (!back)
    emit_zeros(c, block, c->statement->target->type, c->edge.start, pp_int(ctx, 0),
               pp_int(ctx, (int64_t)c->tile_rows * c->tile_vectors * c->lanes), c->lanes);
  pp_code *outer = block;
  pp_expr *row = pp_count_up(ctx, &block, "row", pp_with(ctx, PP_MIN, rows, c->tile_rows), 1);
  outer->items.at[outer->items.n - 1]->cold = true;
  outer = block;
  pp_expr *column = pp_count_up(ctx, &block, "column", pp_with(ctx, PP_MIN, columns, width), 1);
  outer->items.at[outer->items.n - 1]->cold = true;
  pp_expr *cell = pp_cells_at(c, tile, row, column, 1),
          *copy = pp_cells_at(c, c->edge, row, column, 1);
  pp_emit_store(ctx, block, back ? cell : copy, back ? copy : cell);
}

/* INSTANCE at the start of the block of sums, in the row ROW or else the last.  */
static pp_instance row_start(const pp_contraction *c, pp_code *block, pp_expr *row)
{
  pp_context *ctx = c->g->ctx;
  pp_instance instance = c->corner;
  locate(c, block, &c->rows, pp_binary(ctx, PP_MIN, row, pp_with(ctx, PP_SUB, c->rows.count, 1)),
         &instance);
  locate(c, block, &c->sums, c->block_first, &instance);
  return instance;
}

void pp_emit_row_panel(const pp_contraction *c, pp_code *block, const pp_operand *operand,
                       pp_expr *row)
{
  pp_context *ctx = c->g->ctx;
  pp_code *rows = block;
  pp_expr *r = pp_count_up(ctx, &block, "row", pp_int(ctx, c->tile_rows), 1);
  rows->items.at[rows->items.n - 1]->cold = true;
  pp_instance instance = row_start(c, block, pp_add(ctx, row, r));
  pp_side sums = c->sums;
  sums.firsts[0] = instance.coordinates[sums.coordinates[0]];
  sums.counts[0] = c->block_count;
  pp_expr *index =
      pp_add(ctx, pp_with(ctx, PP_MUL, r, PP_SUM_PITCH), each_point(c, &block, &sums, &instance));
  pp_emit_store(ctx, block, pp_element(c, operand->expr->type, operand->packed, index),
                pp_expr_at(c->g, &instance, operand->expr));
}

pp_expr *pp_row_source(const pp_contraction *c, pp_code *block, const pp_operand *operand,
                       pp_expr *row)
{
  pp_instance instance = row_start(c, block, row);
  return pp_emit_let(c->g->ctx, block, "source",
                     pp_place_at(c->g, &instance, operand->along_sums)->args[0]);
}

/* Moves the line of the sum SUM to its panels, in each of which the lines follow each other.  */
static void spread_line(const pp_contraction *c, pp_code *block, const pp_operand *operand,
                        pp_expr *sum)
{
  pp_context *ctx = c->g->ctx;
  int panel = c->tile_vectors * c->lanes;
  pp_type type = pp_vector_type(operand->expr->type, c->lanes);
  pp_expr *column = pp_count_up(ctx, &block, "column", c->columns.count, panel);
  pp_expr *start =
      pp_add(ctx, pp_mul(ctx, column, c->block_count), pp_with(ctx, PP_MUL, sum, panel));
  for (int offset = 0; offset < panel; offset += c->lanes)
    pp_emit_store(ctx, block,
                  pp_element(c, type, operand->packed, pp_with(ctx, PP_ADD, start, offset)),
                  pp_element(c, type, c->line, pp_with(ctx, PP_ADD, column, offset)));
}

void pp_emit_packing(const pp_contraction *c, pp_code *block, const pp_operand *operand)
{
  pp_context *ctx = c->g->ctx;

  pp_type type = operand->expr->type;
  const pp_side *side = operand->is_column ? &c->columns : &c->rows;
  int unit = operand->is_column ? c->tile_vectors * c->lanes : c->tile_rows;
  pp_expr *n_spare = pp_sub(ctx, pp_round_up(ctx, side->count, unit), side->count);
  if (operand->is_column)
    emit_zeros(c, block, type, c->line, side->count, n_spare, 1);
  pp_instance instance = c->corner;
  pp_expr *sum = pp_count_up(ctx, &block, "sum", c->block_count, 1);
  locate(c, block, &c->sums, pp_add(ctx, c->block_first, sum), &instance);
  pp_expr *line =
      operand->is_column
          ? c->line
          : pp_element(c, type, operand->packed, pp_mul(ctx, sum, c->row_pitch))->args[0];
  pp_code *body = block;
  pp_expr *point = each_point(c, &body, side, &instance);
  pp_emit_store(ctx, body, pp_element(c, type, line, point),
                pp_expr_at(c->g, &instance, operand->expr));
  if (operand->is_column)
    spread_line(c, block, operand, sum);
  else
    emit_zeros(c, block, type, line, side->count, n_spare, 1);
}
