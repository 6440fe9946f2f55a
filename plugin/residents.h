/* Residents: counters and pointers that live in memory, but that a nest treats as variables.  */
#ifndef POLYPLUG_RESIDENTS_H
#define POLYPLUG_RESIDENTS_H

#include "span.h"

struct resident {
  gimple *store;
  tree reference; /* may be read before the nest */
  tree initial;   /* a value that is known to be there before the nest, or NULL */
  std::set<gimple *> accesses;
  std::set<loop_p> changing_loops;
};

/* The nest reaches them by its other pointers at most, which the core's guards rule out.  */
std::vector<resident> find_residents(const span &nest);

#endif
