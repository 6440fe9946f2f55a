/* Dependence tests on polynomial subscripts that have no layout.  The cells of such accesses say
   too much, and the pairs of instances that truly collide are a semi-algebraic set.  */
#ifndef PP_POLYNOMIAL_COLLISION_H
#define PP_POLYNOMIAL_COLLISION_H

#include "model/region.h"
#include "polynomial/search.h"

/* Whether the offsets of the two accesses know more than their cells.  */
bool pp_has_polynomial_test(const pp_access *source, const pp_access *sink);
/* Those of the wrapped PAIRS, which it takes, that touch one cell.  */
pp_semialgebraic pp_collisions(pp_context *ctx, const pp_access *source, const pp_access *sink,
                               __isl_take isl_set *pairs);
/* PAIRS, without the convex parts in which a certificate rules out a collision.  */
__isl_give isl_map *pp_drop_apart(pp_context *ctx, const pp_access *source, const pp_access *sink,
                                  __isl_take isl_map *pairs);

#endif
