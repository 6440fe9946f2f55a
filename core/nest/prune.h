/* Dead code elimination on a nest.  */
#ifndef PP_NEST_PRUNE_H
#define PP_NEST_PRUNE_H

#include "nest/nest.h"

/* Removes the values and carried variables on which no store, loop, output or errno depends.  */
void pp_nest_prune(pp_context *ctx, pp_nest *nest);

#endif
