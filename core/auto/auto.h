/* The automatic scheduler.  */
#ifndef PP_AUTO_AUTO_H
#define PP_AUTO_AUTO_H

#include "schedule/dependence.h"

/* From the best plan to the one that is cheapest to find and to generate.  */
typedef enum { PP_EFFORT_FULL, PP_EFFORT_UNFUSED, PP_EFFORT_SOURCE_LOOPS, PP_N_EFFORTS } pp_effort;

/* Replaces the loops of SPAN from its depth inwards, and with them perhaps the number of its
   pieces.  Pinned loops, and those around them, stay.  Returns what was done, for the remark, or
   NULL if nothing is to be gained; SCHEDULE is then unchanged.  */
const char *pp_auto(pp_context *ctx, const pp_options *options, pp_schedule *schedule,
                    const pp_dependence_list *dependences, pp_span span, pp_effort effort);

#endif
