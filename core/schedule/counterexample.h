/* Counterexamples: one concrete pair of instances that a schedule would run in the wrong order.  */
#ifndef PP_SCHEDULE_COUNTEREXAMPLE_H
#define PP_SCHEDULE_COUNTEREXAMPLE_H

#include "schedule/legality.h"

typedef struct {
  /* Its PAIRS hold the one pair, for one value of the sizes.  */
  pp_dependence dependence;
  bool is_concurrent;
  const char *cell;                    /* "A[1]" */
  const char *source_when, *sink_when; /* "i = 1, j = 0"; empty outside all loops */
  const char *sizes;                   /* "n = 3"; may be empty */
} pp_counterexample;

/* The smallest example of what VIOLATION says of SCHEDULE.  If possible it is a pair with no write
   between, even of another of DEPENDENCES; NULL saves that search.  Meaningless if pp_failed.  */
pp_counterexample pp_find_counterexample(pp_context *ctx, const pp_schedule *schedule,
                                         const pp_dependence_list *dependences,
                                         pp_violation violation);
/* "a flow dependence on 'A'" */
const char *pp_describe_dependence(pp_context *ctx, const pp_dependence *dependence);
/* The pairs of DEPENDENCE with no certain write to their cell between them.  */
__isl_give isl_map *pp_direct_pairs(const pp_dependence *dependence,
                                    const pp_dependence_list *dependences);

#endif
