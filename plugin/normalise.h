/* Brings a function into the form that lifting reads, whatever the optimisation level.  */
#ifndef POLYPLUG_NORMALISE_H
#define POLYPLUG_NORMALISE_H

#include "gcc.h"

/* Inlines the helpers that the current function's nests call.  Returns TODO flags.  */
unsigned inline_helpers();

/* A list of GCC's own passes, which run regardless of the command line.  */
opt_pass *make_cleanup_passes(gcc::context *compiler);

#endif
