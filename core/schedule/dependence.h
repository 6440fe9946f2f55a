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
  bool is_repeat; /* an earlier dependence of the list orders the same instances in the same way */
} pp_dependence;

typedef PP_LIST(pp_dependence) pp_dependence_list;

pp_dependence_list pp_dependences(pp_context *ctx, const pp_region *region);

/* Whether SCHEDULE is free to turn DEPENDENCE round.  */
bool pp_dependence_is_relaxed(const pp_schedule *schedule, const pp_dependence *dependence);

/* Over pairs of instances, wrapped as a set: the sink's position at DEPTH minus the source's.  */
__isl_give isl_aff *pp_distance(const pp_piece *source, const pp_piece *sink, int depth);
/* The PAIRS whose DISTANCE is at most REACH, either way.  */
__isl_give isl_set *pp_pairs_within(__isl_take isl_set *pairs, __isl_take isl_aff *distance,
                                    long reach);
/* The PAIRS that may run in one iteration of the loop at DEPTH, or in one group if it is jammed. */
__isl_give isl_set *pp_pairs_together(__isl_take isl_set *pairs, const pp_piece *source,
                                      const pp_piece *sink, int depth);

/* The part of a dependence that runs from one piece to another.  */
typedef struct {
  const pp_dependence *dependence;
  int source, sink; /* indices of pieces */
  isl_set *pairs;   /* wrapped; not empty */
} pp_edge;

typedef PP_LIST(pp_edge) pp_edge_list;

/* The dependences among the pieces of SPAN that its shared loops leave open, without repeats.  */
pp_edge_list pp_edges(pp_context *ctx, const pp_piece_list *pieces, pp_span span,
                      const pp_dependence_list *dependences);
/* Those of EDGES within BODY that its last shared loop leaves open.  */
pp_edge_list pp_edges_in_body(pp_context *ctx, const pp_piece_list *pieces, pp_span body,
                              const pp_edge_list *edges);
/* Whether EDGE may join different iterations of the loop at DEPTH.  */
bool pp_edge_crosses(const pp_piece_list *pieces, const pp_edge *edge, int depth);

#endif
