/* Lifting: a plain translation of a span of GIMPLE into the core's nest.  */
#ifndef POLYPLUG_LIFT_H
#define POLYPLUG_LIFT_H

#include "span.h"

/* PRAGMA is the marker that opens NEST, or NULL.  NULL after pp_refuse.

   The host of an input is an SSA name, a constant, the address of an object or a variable to load;
   that of an output is an SSA name; that of a callee is a statement that performs it.  */
pp_nest *lift(pp_context *ctx, const span &nest, const marker *pragma);

#endif
