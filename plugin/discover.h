/* Finds the largest nests that can be modelled, for the option `auto`.  */
#ifndef POLYPLUG_DISCOVER_H
#define POLYPLUG_DISCOVER_H

#include "gcc.h"

/* Whether the current function is worth normalising.  */
bool has_candidate_loops();
/* Leaves alone the loops in MARKED.  */
void transform_unmarked_nests(const std::set<loop_p> &marked);

#endif
