/* What the parts of the automatic scheduler share.

   It works from the outside in.  A task is some pieces whose outer loops are decided, and whose
   other loops are some legal order.  A strategy decides one or more further loops of a task, and
   hands what is left back to pp_plan.  */
#ifndef PP_AUTO_PLANNER_H
#define PP_AUTO_PLANNER_H

#include "auto/auto.h"
#include "generate/form.h"

/* What a plan does that the source does not, for the remark.  */
typedef enum {
  PP_GAIN_SPLIT,
  PP_GAIN_FUSED,
  PP_GAIN_INTERCHANGED,
  PP_GAIN_TILED,
  PP_GAIN_TIME_TILED,
  PP_GAIN_CONTRACTION,
  PP_GAIN_WAVEFRONT,
  PP_GAIN_JAMMED,
  PP_GAIN_LANES,
  PP_GAIN_THREADS,
  PP_N_GAINS
} pp_gain;

typedef struct {
  pp_context *ctx;
  const pp_options *options;
  const pp_schedule *schedule;
  const pp_dependence_list *dependences;
  pp_effort effort;
  pp_piece_list result;
  bool gains[PP_N_GAINS];
} pp_planner;

typedef struct {
  pp_piece_list pieces;
  int depth;          /* of the loops that are decided, which all pieces share */
  pp_edge_list edges; /* those that they leave open */
  bool is_threaded;   /* one of them is on threads */
  bool is_tiled;      /* one of them steps through tiles */
  bool is_blocked;    /* into tiles for contractions */
  bool parts_private; /* they are small enough to keep a private array whole */
  int n_splits;
  const int *natural;     /* if not NULL, the coordinate of each piece that a hyperplane prefers */
  struct pp_cones *cones; /* by edge; NULL until a hyperplane is sought */
} pp_task;

enum { PP_UNBOUNDED = 1 << 20 };

/* A piece, as its task's decided loops leave it.  */
typedef struct {
  int index;
  const pp_piece *piece;
  const pp_statement *statement;
  pp_coordinates free;   /* those that still vary */
  pp_coordinates window; /* the innermost of those, if they are so short that GCC unrolls them */
  long extents[PP_MAX_DEPTH]; /* how many values each has at most, or PP_UNBOUNDED */
  double weight;              /* a guess at the time that it takes */
} pp_shape;

/* ---- auto.c */

/* Decides the remaining loops of TASK, and appends its pieces to the result.  */
void pp_plan(pp_planner *p, pp_task task);
/* The same for a task that is not to be distributed at its next loop.  */
void pp_plan_cluster(pp_planner *p, pp_task task);
/* Appends the pieces as they are.  */
void pp_keep(pp_planner *p, pp_task task);

/* ---- task.c */

/* The pieces of TASK that are CHOSEN, in loops of their own.  */
pp_task pp_subtask(pp_planner *p, const pp_task *task, const bool *chosen);
/* TASK with other PIECES in its decided loops.  */
pp_task pp_task_of(pp_planner *p, const pp_task *task, pp_piece_list pieces);
/* The body of a new loop around the undecided ones, with the given position for each piece.  */
pp_task pp_wrap(pp_planner *p, const pp_task *task, pp_axis *axis, isl_aff *const *positions);
/* The body of a new loop over tiles of SIZE positions.  */
pp_task pp_wrap_tiles(pp_planner *p, const pp_task *task, pp_axis *axis, isl_aff *const *positions,
                      long size);
/* The body of the next loop, which all pieces share.  */
pp_task pp_descend(pp_planner *p, const pp_task *task);
/* TASK without the edges of sums over all its loops, those of HOT, of which threads keep partial
   results.  */
pp_task pp_without_totals(pp_planner *p, const pp_task *task, const pp_shape *hot);
/* Removes the undecided loops that have one iteration.  */
void pp_drop_idle_loops(pp_planner *p, pp_task *task);
/* A loop that is named for the coordinate D of SHAPE.  */
pp_axis *pp_axis_for(pp_planner *p, const pp_shape *shape, int d, pp_run run, int width);
pp_shape pp_shape_of(pp_planner *p, const pp_task *task, int index);
/* The piece that takes most time.  */
pp_shape pp_hottest(pp_planner *p, const pp_task *task);
bool pp_is_legal(pp_planner *p, const pp_task *task);
bool pp_is_binding(const pp_planner *p, const pp_edge *edge);

/* ---- components.c */

/* Numbers the strongly connected components of TASK, in an order in which they can run, as near to
   the present one as may be.  With KEEP_PRIVATE, the pieces that share a private array stay
   together.  Returns how many there are.  */
int pp_components(pp_planner *p, const pp_task *task, bool keep_private, int *component);
/* The pieces whose component is FIRST to END - 1.  */
pp_task pp_components_task(pp_planner *p, const pp_task *task, const int *component, int first,
                           int end);

/* ---- hyperplane.c */

typedef enum {
  PP_PARALLEL, /* no edge crosses it */
  PP_NEAR,     /* none runs backwards, and direct ones span a few positions at most */
  PP_FORWARD   /* none runs backwards */
} pp_crossing;

/* A position for each piece of TASK, which for ANCHOR is its coordinate D, forwards or backwards,
   plus multiples of the coordinates SKEWED.  NULL if there is none with that CROSSING.  */
isl_aff **pp_hyperplane(pp_planner *p, pp_task *task, const pp_shape *anchor, int d,
                        pp_coordinates skewed, pp_crossing crossing);
/* Whether every edge of TASK has a distance from LEAST to MOST, or to PP_UNBOUNDED.  */
bool pp_has_distances(const pp_task *task, isl_aff *const *positions, long least, long most);

/* ---- stride.c */

/* How badly SHAPE walks through memory if the coordinate D runs innermost.  */
int pp_stride_cost(pp_planner *p, const pp_shape *shape, int d);
/* Fills ORDER with the free coordinates, those with the longest strides first; returns how many. */
int pp_stride_order(pp_planner *p, const pp_shape *shape, int *order);
/* Whether the coordinate D repeats a sweep over the same cells.  */
bool pp_is_time(const pp_access *target, int d);

/* ---- The strategies.  Each returns false, and does nothing, where it does not apply.  */

bool pp_try_pivots(pp_planner *p, pp_task *task, const pp_shape *hot);      /* pivot.c */
bool pp_try_contraction(pp_planner *p, pp_task *task, const pp_shape *hot); /* blocking.c */
bool pp_try_solve(pp_planner *p, pp_task *task, const pp_shape *hot);
bool pp_fits_contraction(pp_planner *p, const pp_shape *shape);
bool pp_try_time_tiles(pp_planner *p, pp_task *task, const pp_shape *hot); /* band.c */
bool pp_try_wavefront(pp_planner *p, pp_task *task, const pp_shape *hot);
bool pp_try_split(pp_planner *p, pp_task *task, const pp_shape *hot);    /* split.c */
bool pp_try_parallel(pp_planner *p, pp_task *task, const pp_shape *hot); /* parallel.c */
/* How many rows of TASK should share the lanes of a sweep along them; 0 if it has no lanes.  */
int pp_sweep_rows(const pp_planner *p, const pp_task *task);
/* Plans the components from FIRST on that gain by running together, at least one, and returns the
   number of the next.  */
int pp_plan_fused(pp_planner *p, const pp_task *task, const int *component, int first,
                  int n_components); /* fusion.c */

#endif
