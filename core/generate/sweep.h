/* A sweep: an innermost loop that walks along the rows of a group, with a lane for each row.  */
#ifndef PP_GENERATE_SWEEP_H
#define PP_GENERATE_SWEEP_H

#include "generate/generator.h"

typedef enum {
  PP_SWEEP_PLAIN,    /* loaded or stored at each step */
  PP_SWEEP_HELD,     /* the same cell at every step, in the register of .source */
  PP_SWEEP_LOADED,   /* from the square that .source loads, .steps further on */
  PP_SWEEP_STORED,   /* as a square, after the last step */
  PP_SWEEP_FORWARDED /* what .source stored, .rows and .steps further on */
} pp_sweep_way;

typedef struct {
  const pp_access *access;
  int piece;
  pp_expr *place; /* by the group's member and the loop's counter */
  isl_multi_aff *cell;
  pp_sweep_way way;
  bool runs_backwards;
  int source, rows, steps;
  struct pp_held *held;
} pp_sweep_use;

typedef struct {
  const pp_group *group;
  pp_var *counter;
  int lanes;
  pp_instance *instances; /* by piece */
  PP_LIST(pp_sweep_use) uses;
} pp_sweep;

/* ---- sweep_plan.c */

/* How the loop of COUNTER around BODY, whose group is full, runs as a sweep; NULL if it cannot, or
   would not gain.  */
const pp_sweep *pp_plan_sweep(pp_generator *g, const pp_scope *body, pp_var *counter);

/* ---- sweep.c */

/* Whether SWEEP, whose statements have that COST, is within the limits of the writer.  */
bool pp_sweep_fits(const pp_sweep *sweep, int cost);
/* Writes LOOP, which takes the sweep's lanes in steps at a time and runs at least once.  */
void pp_emit_sweep(pp_generator *g, const pp_sweep *sweep, const pp_scope *body, pp_code *loop);

#endif
