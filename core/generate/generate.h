/* The generator: from a legal schedule to the loop tree.  */
#ifndef PP_GENERATE_GENERATE_H
#define PP_GENERATE_GENERATE_H

#include "schedule/dependence.h"

/* NULL if pp_failed.  */
const pp_program *pp_generate(pp_context *ctx, const pp_options *options,
                              const pp_schedule *schedule, const pp_dependence_list *dependences);

#endif
