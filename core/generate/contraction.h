/* A contraction,  C[rows, columns] = f (C, a (rows, sums), b (columns, sums)),  run as a tuned
   library would: C is updated in register tiles, from packed blocks of a and b.  Unless it is a
   plain rectangle of rows in memory, the tiles work on a copy of it that is.

   Rows, columns and sums may each be several coordinates, which are numbered as one.  Lanes run
   across columns, so every cell is updated in the order of the source.  */
#ifndef PP_GENERATE_CONTRACTION_H
#define PP_GENERATE_CONTRACTION_H

#include "generate/generator.h"

/* The coordinates of one role, outermost first, which fill a box.  */
typedef struct {
  int n, coordinates[PP_MAX_DEPTH];
  pp_expr *firsts[PP_MAX_DEPTH], *counts[PP_MAX_DEPTH];
  pp_expr *count; /* of the points in the box */
  pp_expr *most;  /* a bound on COUNT, in the region's parameters */
} pp_side;

/* A part of the statement that varies with rows or with columns, but not with both.  */
typedef struct {
  pp_expr *expr;
  bool is_column;
  /* If not NULL, an access of a row operand that walks along the sums.  The operand is then packed
     a register tile's rows at a time, with the sums of each row side by side.  */
  const pp_access *along_sums;
  pp_expr *packed;
} pp_operand;

/* Rows of cells of C's type in memory.  */
typedef struct {
  pp_expr *start, *pitch; /* an address, and bytes */
} pp_rectangle;

typedef struct {
  pp_generator *g;
  pp_scope scope;
  const pp_statement *statement;
  isl_set *instances;
  isl_set *fixed;      /* one point, with the values of the coordinates that have no role */
  bool is_rectangular; /* every row has every column */
  pp_side rows, columns, sums;
  PP_LIST(pp_operand) operands;
  pp_instance corner; /* the coordinates that have no role are set */

  int lanes, tile_rows, tile_vectors;
  pp_rectangle cells; /* C itself, or its copy */
  pp_rectangle edge;  /* without a copy of C: room for one of a tile that runs past it */
  pp_expr *row_pitch; /* in elements, of row operands that are packed whole */
  pp_expr *line;      /* the columns of one sum, before they go to their panels */
  pp_expr *block_first, *block_count; /* the sums that are packed */
} pp_contraction;

/* The most sums in a block, and the pitch of a panel of rows.  */
enum { PP_BLOCK_SUMS = 256, PP_SUM_PITCH = PP_BLOCK_SUMS + 16 };

/* The element INDEX of the scratch array BASE.  */
pp_expr *pp_element(const pp_contraction *c, pp_type type, pp_expr *base, pp_expr *index);
/* LANES cells of RECTANGLE, from that in ROW and COLUMN on.  */
pp_expr *pp_cells_at(const pp_contraction *c, pp_rectangle rectangle, pp_expr *row, pp_expr *column,
                     int lanes);
/* COUNT, rounded up to a multiple of UNIT.  */
pp_expr *pp_round_up(pp_context *ctx, pp_expr *count, int unit);
/* Appends a loop from 0 to below COUNT to *BLOCK, which becomes its body.  Returns the counter.  */
pp_expr *pp_count_up(pp_context *ctx, pp_code **block, const char *name, pp_expr *count, int step);

/* ---- panel.c */

/* Copies the cells of C to their copy, or BACK.  */
void pp_emit_copy(const pp_contraction *c, pp_code *block, bool back);
/* The same for the part of a TILE of WIDTH columns that is within ROWS and COLUMNS, and the edge.
 */
void pp_emit_edge_copy(const pp_contraction *c, pp_code *block, pp_rectangle tile, int width,
                       pp_expr *rows, pp_expr *columns, bool back);
/* Packs the block of sums of OPERAND: all of it, or if it walks along them, the panel at ROW.  */
void pp_emit_packing(const pp_contraction *c, pp_code *block, const pp_operand *operand);
void pp_emit_row_panel(const pp_contraction *c, pp_code *block, const pp_operand *operand,
                       pp_expr *row);
/* The address from which the block of sums of ROW will be packed.  */
pp_expr *pp_row_source(const pp_contraction *c, pp_code *block, const pp_operand *operand,
                       pp_expr *row);

/* ---- tile.c */

/* Updates the cells from the packed block.  */
void pp_emit_register_tiles(const pp_contraction *c, pp_code *block);

#endif
