/* The correspondence between GCC's types and the core's.  */
#ifndef POLYPLUG_TYPES_H
#define POLYPLUG_TYPES_H

#include "gcc.h"

/* PP_VOID if the core cannot hold a value of TYPE.  */
pp_type lift_type(tree type);
/* A vector of pp_bool has a byte of 0 or 1 in each lane.  */
tree lower_type(pp_type type);

#endif
