/* Walks over GIMPLE that do not depend on debug information.  */
#ifndef POLYPLUG_WALK_H
#define POLYPLUG_WALK_H

#include "gcc.h"

std::vector<basic_block> blocks_of(function *fun);
std::vector<basic_block> blocks_of(loop_p whole);

/* Calls VISIT on each phi and statement of BLOCK, but not on those that only serve debuggers.  */
void for_each_statement(basic_block block, const std::function<void(gimple *)> &visit);

/* The SSA name that STMT gives a value, or NULL.  */
tree defined_value(gimple *stmt);
/* The statements that use NAME, those for debuggers too.  */
std::vector<gimple *> users_of(tree name);
void replace_use(gimple *user, tree name, tree replacement);

#endif
