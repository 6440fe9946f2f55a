/* Brings a function into the form that lifting reads, whatever the optimisation level.  */
#ifndef POLYPLUG_NORMALISE_H
#define POLYPLUG_NORMALISE_H

#include "gcc.h"

/* The loops of the current function that cannot be lifted, even once helpers are inlined.  */
std::set<loop_p> hopeless_loops();
/* Inlines the helpers that the current function's nests call.  Returns TODO flags.  */
unsigned inline_helpers();

/* Steps of the clean-up, on the current function.  They return TODO flags.  */
unsigned split_chosen_loads();
/* Drops a conditional load that repeats an earlier one, with no store between the two.  */
unsigned reuse_loads();
/* Unrolls the loop over the list in std::min({a, b, c}), and its like.  */
unsigned unroll_library_loops();
/* For `do` loops, and for Fortran's loops with a stride.  */
unsigned move_tests_to_top();

/* The clean-up, as a list of passes that run regardless of the command line.  */
opt_pass *make_cleanup_passes(gcc::context *compiler);

#endif
