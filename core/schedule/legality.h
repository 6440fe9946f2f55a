/* The one legality check: a schedule is legal if the set of violated dependences is empty.  */
#ifndef PP_SCHEDULE_LEGALITY_H
#define PP_SCHEDULE_LEGALITY_H

#include "schedule/dependence.h"

typedef enum { PP_VERDICT_LEGAL, PP_VERDICT_ILLEGAL, PP_VERDICT_UNPROVEN } pp_verdict;

typedef struct {
  const pp_dependence *dependence;
  isl_map *pairs;      /* the violated ones; not empty */
  const pp_axis *axis; /* the loop that is at fault, or NULL if the order of statements is */
  bool is_concurrent;  /* the pairs would run at the same time, rather than backwards */
  bool is_certain;     /* every one of the pairs truly touches one cell */
} pp_violation;

/* VIOLATION, which may be NULL, is filled if a dependence may be violated.  That is illegal if
   the violation is certain, and otherwise unproven, as is any failure of isl.

   A relaxed dependence may run backwards, and may cross the iterations of a loop on threads or in
   lanes, for which the generator then keeps partial results.  It may not cross a pipeline
   backwards.  */
pp_verdict pp_check(pp_context *ctx, const pp_schedule *schedule,
                    const pp_dependence_list *dependences, pp_violation *violation);

#endif
