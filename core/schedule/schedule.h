/* The schedule: the order in which a region's instances run, and how.

   It is a tree of loops, stored as the list of its leaves.  Each leaf, a piece, lists the loops
   around it.  Neighbouring pieces share a loop for as long as their lists name the same axes:

       S0: i j              for i { for j S0
       S1: i k j                    for k for j S1
       S2: i j                      for j S2 }

   So permuting levels interchanges loops and distributes what no longer fits, and giving two
   pieces one axis fuses their loops.  */
#ifndef PP_SCHEDULE_SCHEDULE_H
#define PP_SCHEDULE_SCHEDULE_H

#include "model/region.h"

enum { PP_MAX_LEVELS = 48 };

typedef enum {
  PP_RUN_SERIAL,
  /* No dependence crosses its iterations.  If they are tiles, up to WIDTH of them may run as one.
   */
  PP_RUN_THREADS,
  /* Each iteration runs on a thread and trails the one before it through the next loop, which all
     its pieces share.  No dependence runs backwards in either loop.  */
  PP_RUN_PIPELINE,
  /* WIDTH consecutive iterations run together: their loop moves inside all others, where
     neighbouring pieces that share their innermost loop share it.  Legal if that is so wherever a
     group starts.  */
  PP_RUN_JAM,
  /* The same in vector lanes, and no dependence crosses its iterations.  A WIDTH of 0 leaves the
     choice to the generator.  */
  PP_RUN_LANES,
  /* This loop and all within it are one piece's, and run as a packed contraction if they have
     that form (generate/contraction.h).  Every cell is updated in the order of the loops.  */
  PP_RUN_CONTRACTION
} pp_run;

/* Further names by which a step may refer to a loop, such as those of loops merged into it.  */
typedef struct pp_alias {
  const char *name;
  const struct pp_alias *next;
} pp_alias;

/* One loop of the schedule.  */
typedef struct pp_axis {
  const char *name; /* "i", "i.tile" */
  const pp_alias *aliases;
  const pp_loop *source; /* the user's loop that it stems from, or NULL */
  long stride;           /* between the positions of consecutive iterations */
  pp_run run;
  int width;
  int unroll;       /* if above 1 */
  bool threaded;    /* with PP_RUN_JAM or PP_RUN_LANES: the groups also run as by PP_RUN_THREADS */
  bool is_tile;     /* it steps through tiles */
  bool is_reversed; /* by a step of the user's */
  bool is_pinned; /* a step of the user's asked for it: `auto` keeps it, and no size is too small */
  PP_LIST(const pp_array *) packed; /* each iteration first copies what it reads of these */
} pp_axis;

typedef struct {
  pp_axis *axis;
  isl_aff *position; /* of each instance in that loop, which runs in increasing order */
} pp_level;

/* Some instances of a statement.  A statement's pieces partition its domain.  */
typedef struct {
  const pp_statement *statement;
  isl_set *instances;
  int depth;
  pp_level levels[PP_MAX_LEVELS]; /* together they tell the instances apart */
  isl_qpolynomial *date; /* in a polynomial schedule (polynomial/dates.h), and otherwise NULL */
} pp_piece;

typedef PP_LIST(pp_piece) pp_piece_list;

typedef struct {
  const pp_region *region;
  pp_piece_list pieces;
  bool *reorderable; /* by array index: its reductions may run in any order */
  bool is_automatic; /* no step of the user's is in it, so small sizes may run the original nest */
} pp_schedule;

/* The pieces FIRST to END - 1, which share their first DEPTH loops.  */
typedef struct {
  int first, end, depth;
} pp_span;

/* The order of the source.  Integer reductions are reorderable, and others if OPTIONS say so.  */
pp_schedule *pp_schedule_original(pp_context *ctx, const pp_options *options,
                                  const pp_region *region);
/* A copy with axes of its own.  */
pp_schedule *pp_schedule_copy(pp_context *ctx, const pp_schedule *schedule);

pp_axis *pp_axis_new(pp_context *ctx, const char *name);
/* The position of STATEMENT's instances in the source loop at DEPTH.  */
__isl_give isl_aff *pp_source_position(const pp_statement *statement, int depth);
/* Takes POSITION.  Refuses the nest, and returns false, if the piece has PP_MAX_LEVELS.  */
bool pp_piece_insert(pp_context *ctx, pp_piece *piece, int depth, pp_axis *axis,
                     __isl_take isl_aff *position);
/* From the piece's instances to their positions in its first DEPTH loops.  */
__isl_give isl_map *pp_piece_prefix(const pp_piece *piece, int depth);
/* How many loops the pieces A and B of the list share.  */
int pp_shared_depth(const pp_piece_list *pieces, int a, int b);
/* The body of the loop at DEPTH around the piece FIRST, from that piece on; its depth is DEPTH + 1.
 */
pp_span pp_loop_span(const pp_piece_list *pieces, int first, int depth);

#endif
