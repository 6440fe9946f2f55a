/* The core as the plugin sees it: a nest goes in, messages and a loop tree come out.  Nothing here
   needs isl's headers.  */
#ifndef PP_POLYPLUG_H
#define PP_POLYPLUG_H

#include "base/options.h"
#include "nest/nest.h"

/* What must be known of a pragma before its nest is lifted.  */
typedef struct {
  int n_loops;       /* how many consecutive loops it covers: more than 1 with `fuse` */
  bool allows_block; /* it may stand before a { } block */
  bool is_automatic; /* it has no step but `auto` and `reduction` */
} pp_pragma_reach;

/* Parses PRAGMA.  False, after a PP_ERROR message, if it is mistaken.  */
bool pp_pragma_survey(pp_context *ctx, const pp_options *options, const pp_pragma *pragma,
                      pp_pragma_reach *reach);

/* Carries out the pragmas of NEST.  Every outcome is told in the context's messages.  The result is
   NULL if the nest stays as written.  The context's refusal is then set if it could not be modelled
   or proved, and NULL if there was nothing to gain or the request was wrong.  */
const pp_program *pp_compile(pp_context *ctx, const pp_options *options, const pp_nest *nest);

/* Tells that the nest at LOCATION is left as written, for the reason given to pp_refuse.  */
void pp_say_unproven(pp_context *ctx, pp_location location, bool unrequested);

#endif
