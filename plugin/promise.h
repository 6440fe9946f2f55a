/* Which loops the option `auto` spends the core's time on.  */
#ifndef POLYPLUG_PROMISE_H
#define POLYPLUG_PROMISE_H

#include "gcc.h"

/* Has GCC bound the loops of the current function, by their tests and the arrays they index.  */
void bound_loops();
/* A loop that has not been bounded is taken to be long.  */
std::set<loop_p> promising_loops();
/* Whether BLOCK ends its loop on what the loop reads, as a search or a walk along a list does.  */
bool leaves_on_data(basic_block block);

#endif
