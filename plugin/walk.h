/* Small walks over GIMPLE, and small edits of it.  */
#ifndef POLYPLUG_WALK_H
#define POLYPLUG_WALK_H

#include "gcc.h"

std::vector<basic_block> blocks_of(function *fun);
std::vector<basic_block> blocks_of(loop_p whole);
/* Each loop comes before those in it.  */
std::vector<loop_p> loops_of_function();

/* Calls VISIT on each phi and statement of BLOCK, but not on those that only serve debuggers.  */
void for_each_statement(basic_block block, const std::function<void(gimple *)> &visit);

bool is_header(basic_block block);
/* The `if` that ends BLOCK, or NULL.  */
gcond *branch_of(basic_block block);
/* PLAIN is the only edge from one block and the only one into another.  Puts a new block on it,
   which runs only if BRANCH holds.  Returns the edge that skips the block.  */
edge make_conditional(edge plain, gcond *branch);
/* Makes constant the branch that TAKEN leaves.  */
void never_take(edge taken);

/* The SSA name that STMT gives a value, or NULL.  */
tree defined_value(gimple *stmt);
/* The parameter that VALUE is on entry to the function, or NULL.  */
tree parameter_of(tree value);
/* The statements that use NAME, those for debuggers too.  */
std::vector<gimple *> users_of(tree name);
void replace_use(gimple *user, tree name, tree replacement);

#endif
