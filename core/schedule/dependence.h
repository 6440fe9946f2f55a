/* Dependences: pairs of instances that touch one cell, at least one of them to write it.  */
#ifndef PP_SCHEDULE_DEPENDENCE_H
#define PP_SCHEDULE_DEPENDENCE_H

#include "schedule/schedule.h"

typedef enum { PP_FLOW, PP_ANTI, PP_OUTPUT } pp_dependence_kind;

typedef struct {
  pp_dependence_kind kind;
  const pp_access *source, *sink;
  /* From each source instance to every later sink instance, whether or not a write lies between.
     Not empty.  */
  isl_map *pairs;
  bool in_reduction; /* both accesses are accumulators or targets of reductions with one op */
} pp_dependence;

typedef PP_LIST(pp_dependence) pp_dependence_list;

pp_dependence_list pp_dependences(pp_context *ctx, const pp_region *region);

/* Whether SCHEDULE is free to turn DEPENDENCE round.  */
bool pp_dependence_is_relaxed(const pp_schedule *schedule, const pp_dependence *dependence);
/* The pairs of DEPENDENCE from the piece SOURCE to the piece SINK that have equal positions in the
   first DEPTH loops.  */
__isl_give isl_map *pp_pairs_within(const pp_dependence *dependence, const pp_piece *source,
                                    const pp_piece *sink, int depth);
/* Over PAIRS wrapped as a set: the sink's position at DEPTH minus the source's.  */
__isl_give isl_aff *pp_distance(const pp_piece *source, const pp_piece *sink, int depth);

#endif
