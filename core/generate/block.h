/* Straight-line copies of the statements of an innermost loop, with cells in registers.  */
#ifndef PP_GENERATE_BLOCK_H
#define PP_GENERATE_BLOCK_H

#include "generate/generator.h"

typedef struct {
  const pp_access *access;
  pp_expr *place;
  isl_set *cells;    /* by the member variables and the loop's counter */
  int piece, leader; /* the first use of the same cell */
  bool is_promoted;
} pp_use;

/* One cell, or a vector of them.  */
typedef struct {
  pp_expr *place, *lane; /* the lane that comes first, or NULL */
  pp_var *variable;
  bool is_written;
} pp_held_cell;

typedef struct {
  pp_generator *g;
  const pp_scope *scope;
  const pp_group *lanes; /* or NULL */
  pp_instance *instances;
  PP_LIST(pp_use) uses;
  PP_LIST(pp_held_cell) registers;
  pp_code *block;
  int piece;                       /* the one being written */
  pp_expr *members[PP_MAX_GROUPS]; /* their positions in the copy being written */
  pp_expr *lane;
} pp_copier;

/* Whether registers can stand for the cells of the use INDEX, a leader, in the loop of COUNTER: no
   other use touches them, and none is read or written that the program leaves alone.  */
bool pp_can_hold(const pp_copier *w, int index, pp_var *counter);
/* Appends a copy of the statements for each member to the block of W.  */
void pp_write_copies(pp_copier *w);
/* Fill the registers of W, and write back those that have changed.  */
void pp_load_registers(const pp_copier *w, pp_code *block);
void pp_store_registers(const pp_copier *w, pp_code *block);

/* ---- pointwise.c */

/* Appends LOOP, whose iterations are independent, to *BLOCK in aligned vectors, if it suits them.
 *BLOCK then becomes the place for the loop when it is shorter than a vector.  */
void pp_emit_pointwise(pp_copier w, pp_code **block, pp_code *loop);

#endif
