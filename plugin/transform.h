/* Finds the nests of a function, and takes each through the core.  */
#ifndef POLYPLUG_TRANSFORM_H
#define POLYPLUG_TRANSFORM_H

/* Whether the option `auto` should look at the current function.  */
bool has_candidate_loops();
void transform_function();

#endif
