/* A task with parallel loops, as its hottest piece sees it.  */
#ifndef PP_AUTO_VIEW_H
#define PP_AUTO_VIEW_H

#include "auto/planner.h"

enum {
  PP_ROW_BLOCK = 16, /* rows whose chains overlap */
  PP_NARROW_STRIP = 128,
  PP_COSTLY_STATEMENT = 16
};

typedef struct {
  pp_planner *p;
  pp_task *task;
  const pp_shape *hot;
  int n, order[PP_MAX_DEPTH];        /* the free coordinates, by their strides */
  isl_aff **positions[PP_MAX_DEPTH]; /* by coordinate; NULL unless it is parallel */
  pp_coordinates parallel, serial;
} pp_view;

/* The size of the widest value of the task, or 0 if it cannot run in lanes.  */
int pp_task_lane_bytes(const pp_task *task);
/* How many innermost loops of the task are as deep as the hottest.  */
int pp_count_sweeps(const pp_view *v);
int pp_cost_of_sweep(const pp_view *v);
/* How many accesses of the innermost serial loop would have to gather lanes along D.  */
int pp_count_gathers(const pp_view *v, int d);
/* Whether the serial loops go down the columns of a matrix, which is read best row by row.  */
bool pp_walks_columns(const pp_view *v, int d);
/* Whether the gathers along D all walk along rows, which the generator transposes, in a loop that
   is long enough for that.  */
bool pp_walks_rows(const pp_view *v, int d);
/* Whether GCC's own vectoriser would leave the task scalar, where ours needs no gather, or
   has a square root to pay for it.  */
bool pp_needs_own_lanes(const pp_view *v, int d);
/* A coordinate other than D along which some access runs that D walks badly, or -1.  */
int pp_transposed_coordinate(const pp_view *v, int d);
/* Whether a cheap sweep reads one array in three or more rows, which jammed rows would share.  */
bool pp_shares_rows(const pp_view *v);
/* Whether only sums that may be reordered cross the coordinate D of the hottest piece.  */
bool pp_only_reduces(const pp_view *v);
/* Whether an outer serial loop sweeps the same columns again and again.  */
bool pp_rereads(const pp_view *v, int d);

#endif
