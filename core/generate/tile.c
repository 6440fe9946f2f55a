/* The register tiles of a contraction: a few rows of a few vectors, which stay in registers through
   a block of sums.  A panel of rows stays in the first-level cache while the columns pass it.  */
#include "generate/contraction.h"

enum { MAX_TILE_ROWS = 8, MAX_TILE_VECTORS = 4 };

/* One accumulator's view of the statement.  */
typedef struct {
  const pp_contraction *c;
  pp_expr *accumulator;
  pp_expr **operands;
} update;

static pp_expr *use_registers(pp_context *ctx, pp_expr *expr, void *user)
{
  (void)ctx;
  const update *u = user;
  PP_EACH (operand, u->c->operands)
    if (pp_expr_equal(operand.expr, expr))
      return u->operands[operand_index];
  return expr->op == PP_ACCESS ? u->accumulator : NULL;
}

static pp_expr *row_value(const pp_contraction *c, const pp_operand *operand, pp_expr *row, int r,
                          pp_expr *sum)
{
  pp_context *ctx = c->g->ctx;
  pp_expr *start = operand->along_sums ? sum : pp_add(ctx, pp_mul(ctx, sum, c->row_pitch), row);
  pp_expr *value = pp_element(c, operand->expr->type, operand->packed, start);
  int apart = pp_type_bytes(value->type) * (operand->along_sums ? PP_SUM_PITCH : 1);
  value->args[0] = pp_with(ctx, PP_ADD, value->args[0], (int64_t)r * apart);
  return pp_expr_new(ctx, PP_SPLAT, pp_vector_type(value->type, c->lanes), 1, &value);
}

static pp_expr *column_value(const pp_contraction *c, const pp_operand *operand, pp_expr *column,
                             int v, pp_expr *sum)
{
  pp_context *ctx = c->g->ctx;
  int panel = c->tile_vectors * c->lanes;
  pp_expr *start = pp_with(ctx, PP_AND, column, -panel);
  pp_expr *index = pp_add(ctx, pp_mul(ctx, start, c->block_count), pp_sub(ctx, column, start));
  index = pp_add(ctx, index, pp_with(ctx, PP_MUL, sum, panel));
  pp_expr *value =
      pp_element(c, pp_vector_type(operand->expr->type, c->lanes), operand->packed, index);
  value->args[0] = pp_with(ctx, PP_ADD, value->args[0], (int64_t)v * pp_type_bytes(value->type));
  return value;
}

static pp_expr *cell(const pp_contraction *c, pp_rectangle tile, int r, int v)
{
  pp_context *ctx = c->g->ctx;
  return pp_cells_at(c, tile, pp_int(ctx, r), pp_int(ctx, (int64_t)v * c->lanes), c->lanes);
}

/* Whether the tile at ROW and COLUMN, of WIDTH columns, holds any cell of the program's.  */
static pp_expr *has_cells(const pp_contraction *c, pp_code *block, pp_expr *row, pp_expr *column,
                          int width)
{
  pp_context *ctx = c->g->ctx;
  if (c->is_rectangular || c->rows.n > 1 || c->columns.n > 1)
    return pp_const(ctx, pp_bool, true);
  pp_var *top = pp_emit_let(ctx, block, "top", pp_add(ctx, c->rows.firsts[0], row))->var;
  pp_var *left = pp_emit_let(ctx, block, "left", pp_add(ctx, c->columns.firsts[0], column))->var;
  isl_set *cells =
      pp_bind(ctx, isl_set_copy(c->instances), pp_coordinate(c->instances, c->rows.coordinates[0]),
              top, c->tile_rows - 1);
  cells =
      pp_bind(ctx, cells, pp_coordinate(c->instances, c->columns.coordinates[0]), left, width - 1);
  return pp_test_of(ctx, isl_set_remove_divs(isl_set_params(cells)), c->scope.known);
}

static void prefetch(pp_context *ctx, pp_code *block, pp_expr *base, pp_expr *offset)
{
  pp_emit_prefetch(ctx, block, pp_add(ctx, base, offset));
}

/* Each step of the loop over sums asks for one line of the next tile of C, and of a row that is yet
   to be packed.  All at once, they would fill the queue of misses and stall the tile.  */
static void emit_prefetches(const pp_contraction *c, pp_code *before, pp_code *body,
                            pp_rectangle tile, pp_expr *row, pp_expr *column, pp_expr *sum)
{
  pp_context *ctx = c->g->ctx;
  int panel = c->tile_vectors * c->lanes, bytes = pp_type_bytes(c->statement->target->type);
  int n_lines = (panel * bytes + PP_LINE_BYTES - 1) / PP_LINE_BYTES;
  if (c->g->variant->vector_registers >= 32) {
    pp_expr *next = pp_emit_let(ctx, before, "next", cell(c, tile, 0, c->tile_vectors)->args[0]);
    pp_expr *line =
        pp_with(ctx, PP_FLOOR_MOD, pp_with(ctx, PP_FLOOR_DIV, sum, MAX_TILE_ROWS), n_lines);
    pp_expr *down = pp_mul(ctx, pp_with(ctx, PP_FLOOR_MOD, sum, MAX_TILE_ROWS), tile.pitch);
    prefetch(ctx, body, next, pp_add(ctx, down, pp_with(ctx, PP_MUL, line, PP_LINE_BYTES)));
  } else { /* a small tile has no instructions to spare, and few lines */
    for (int r = 0; r < c->tile_rows; r++)
      prefetch(ctx, before, cell(c, tile, r, c->tile_vectors)->args[0], pp_int(ctx, 0));
  }
  pp_expr *ahead = pp_add(ctx, pp_with(ctx, PP_ADD, row, c->tile_rows),
                          pp_with(ctx, PP_FLOOR_DIV, column, panel));
  ahead = pp_binary(ctx, PP_MIN, ahead, pp_with(ctx, PP_ADD, row, 2L * c->tile_rows - 1));
  PP_EACH (operand, c->operands)
    if (operand.along_sums)
      prefetch(ctx, body, pp_row_source(c, before, &operand, ahead),
               pp_with(ctx, PP_MUL, sum, pp_type_bytes(operand.along_sums->type)));
}

static void emit_tile(const pp_contraction *c, pp_code *block, pp_expr *row, pp_expr *column,
                      int n_vectors)
{
  pp_context *ctx = c->g->ctx;
  int width = n_vectors * c->lanes;
  block = pp_when(ctx, block, has_cells(c, block, row, column, width));
  pp_rectangle tile = {
      pp_emit_let(ctx, block, "tile", pp_cells_at(c, c->cells, row, column, 1)->args[0]),
      c->cells.pitch};
  pp_rectangle own = tile;
  pp_expr *rows = pp_sub(ctx, c->rows.count, row), *columns = pp_sub(ctx, c->columns.count, column),
          *is_edge = NULL;
  if (c->edge.start) {
    is_edge = pp_binary(ctx, PP_OR, pp_with(ctx, PP_LT, rows, c->tile_rows),
                        pp_with(ctx, PP_LT, columns, width));
    own.start =
        pp_emit_let(ctx, block, "cells", pp_select(ctx, is_edge, c->edge.start, tile.start));
    own.pitch =
        pp_emit_let(ctx, block, "pitch", pp_select(ctx, is_edge, c->edge.pitch, tile.pitch));
    pp_emit_edge_copy(c, pp_when(ctx, block, is_edge), tile, width, rows, columns, false);
  }
  pp_expr *accumulators[MAX_TILE_ROWS][MAX_TILE_VECTORS] = {0};
  for (int r = 0; r < c->tile_rows; r++)
    for (int v = 0; v < n_vectors; v++)
      accumulators[r][v] = pp_emit_let(ctx, block, "acc", cell(c, own, r, v));

  pp_code *before = pp_block(ctx), *body = block;
  pp_emit(ctx, block, before);
  pp_expr *sum = pp_count_up(ctx, &body, "sum", c->block_count, 1);
  if (n_vectors > 1)
    emit_prefetches(c, before, body, tile, row, column, sum);
  pp_expr **operands[MAX_TILE_VECTORS];
  for (int v = 0; v < n_vectors; v++) {
    operands[v] = PP_NEW_ARRAY(ctx, pp_expr *, c->operands.n);
    PP_EACH (operand, c->operands)
      if (operand.is_column)
        operands[v][operand_index] =
            pp_emit_let(ctx, body, "b", column_value(c, &operand, column, v, sum));
  }
  for (int r = 0; r < c->tile_rows; r++) {
    PP_EACH (operand, c->operands) {
      pp_expr *value = operand.is_column
                           ? NULL
                           : pp_emit_let(ctx, body, "a", row_value(c, &operand, row, r, sum));
      for (int v = 0; v < n_vectors && value; v++)
        operands[v][operand_index] = value;
    }
    for (int v = 0; v < n_vectors; v++) {
      update u = {c, accumulators[r][v], operands[v]};
      pp_expr *value = pp_expr_at(c->g, &c->corner,
                                  pp_expr_rewrite(ctx, c->statement->value, use_registers, &u));
      pp_emit_store(ctx, body, u.accumulator, pp_vectorise(c->g, body, value, NULL, sum, c->lanes));
    }
  }

  for (int r = 0; r < c->tile_rows; r++)
    for (int v = 0; v < n_vectors; v++)
      pp_emit_store(ctx, block, cell(c, own, r, v), accumulators[r][v]);
  if (is_edge)
    pp_emit_edge_copy(c, pp_when(ctx, block, is_edge), tile, width, rows, columns, true);
}

void pp_emit_register_tiles(const pp_contraction *c, pp_code *block)
{
  pp_context *ctx = c->g->ctx;
  int panel = c->tile_vectors * c->lanes;
  pp_expr *padded = pp_round_up(ctx, c->columns.count, c->lanes);
  pp_expr *whole = pp_emit_let(ctx, block, "whole", pp_with(ctx, PP_AND, padded, -panel));
  pp_expr *row = pp_count_up(ctx, &block, "row", c->rows.count, c->tile_rows);
  PP_EACH (operand, c->operands)
    if (operand.along_sums)
      pp_emit_row_panel(c, block, &operand, row);
  pp_code *wide = block, *narrow = block;
  pp_expr *column = pp_count_up(ctx, &wide, "column", whole, panel);
  emit_tile(c, wide, row, column, c->tile_vectors);
  column = pp_count_up(ctx, &narrow, "column", pp_sub(ctx, c->columns.count, whole), c->lanes);
  emit_tile(c, narrow, row, pp_add(ctx, whole, column), 1);
}
