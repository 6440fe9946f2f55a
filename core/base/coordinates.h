/* The coordinates of sets, and affine bounds on them.  */
#ifndef PP_BASE_COORDINATES_H
#define PP_BASE_COORDINATES_H

#include "base/isl.h"

enum { PP_MAX_DEPTH = 16 };

/* Some of a statement's coordinates: bit d stands for that of its loop at depth d.  */
typedef unsigned pp_coordinates;

static inline bool pp_has_coordinate(pp_coordinates set, int d)
{
  return d < PP_MAX_DEPTH && set >> d & 1U;
}

/* The innermost of SET, which is not empty.  */
static inline int pp_last_coordinate(pp_coordinates set)
{
  return 31 - __builtin_clz(set);
}

/* The coordinate D of the points of SET.  */
__isl_give isl_aff *pp_coordinate(__isl_keep isl_set *set, int d);

/* Those that VALUE varies with.  */
pp_coordinates pp_coordinates_in(__isl_keep isl_aff *value);

typedef PP_LIST(isl_aff *) pp_aff_list;

/* The bounds of the hull of SET, each as a function that is not negative.  */
pp_aff_list pp_bounds_of(pp_context *ctx, __isl_keep isl_set *set);
/* The points of SET where VALUE is at least LEAST.  */
__isl_give isl_set *pp_at_least(__isl_take isl_set *set, __isl_take isl_aff *value, long least);

#endif
