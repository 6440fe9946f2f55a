/* Counterexamples: one concrete pair of instances that a schedule would run in the wrong order.  */
#ifndef PP_SCHEDULE_COUNTEREXAMPLE_H
#define PP_SCHEDULE_COUNTEREXAMPLE_H

#include "schedule/legality.h"

typedef struct {
  /* Its PAIRS hold the one pair, for one value of the sizes.  */
  pp_dependence dependence;
  isl_map *violated; /* all such pairs of that dependence */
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
/* Takes PAIRS, and returns the first of them for the smallest sizes.  SIZES is set to those that
   matter, as "n = 3, m = 2".  */
__isl_give isl_map *pp_smallest_pair(pp_context *ctx, __isl_take isl_map *pairs,
                                     const char **sizes);
/* LIST, such as "i = 1", with the counter at DEPTH of STATEMENT's INSTANCE.  */
const char *pp_append_counter(pp_context *ctx, const char *list, const pp_statement *statement,
                              int depth, __isl_keep isl_point *instance);
/* "flow" */
const char *pp_dependence_kind_name(pp_dependence_kind kind);
/* "a flow dependence on 'A'" */
const char *pp_describe_dependence(pp_context *ctx, const pp_dependence *dependence);
/* The pairs of DEPENDENCE with no certain write to their cell between them.  */
__isl_give isl_map *pp_direct_pairs(const pp_dependence *dependence,
                                    const pp_dependence_list *dependences);

#endif
