/* Loop bounds and tests from isl's sets.  The generator opens one loop at a time, and the counters
   of the loops that are open are parameters of its sets.  */
#ifndef PP_GENERATE_RANGE_H
#define PP_GENERATE_RANGE_H

#include "base/code.h"
#include "base/isl.h"

typedef struct {
  pp_expr *first, *last; /* NULL where there is no bound */
  pp_expr *condition;    /* without it, there is no value */
  isl_set *inside;       /* what is known when the condition holds and the counter is in bounds */
  bool is_point;         /* FIRST is LAST */
} pp_range;

/* Bounds on COUNTER, a parameter of the parameter set VALUES, wherever KNOWN holds.  They may
   admit further values.  */
pp_range pp_range_of(pp_context *ctx, __isl_take isl_set *values, pp_var *counter,
                     __isl_keep isl_set *known);
/* The same for the values that VALUE takes on SET.  */
pp_range pp_range_of_aff(pp_context *ctx, __isl_keep isl_set *set, __isl_take isl_aff *value,
                         __isl_keep isl_set *known);
pp_expr *pp_range_count(pp_context *ctx, pp_range range);

/* VAR as a function on the points of SET.  */
__isl_give isl_aff *pp_var_on(pp_context *ctx, __isl_keep isl_set *set, pp_var *var);
/* The place of VAR among the parameters of SPACE, or -1.  */
int pp_param_index(pp_context *ctx, __isl_take isl_space *space, pp_var *var);
/* The points of SET where VALUE is VAR, or is at most SPREAD above it.  */
__isl_give isl_set *pp_bind(pp_context *ctx, __isl_take isl_set *set, __isl_take isl_aff *value,
                            pp_var *var, long spread);
/* SET for any value of the parameter VAR.  */
__isl_give isl_set *pp_unbind(pp_context *ctx, __isl_take isl_set *set, pp_var *var);

/* DIMS stand for the dimensions of the domain.  */
pp_expr *pp_expr_from_aff(pp_context *ctx, __isl_take isl_aff *value, pp_expr *const *dims);
/* VALUE is a function of the parameters.  */
pp_expr *pp_expr_from_function(pp_context *ctx, __isl_take isl_pw_aff *value,
                               __isl_keep isl_set *known);
/* Whether SET has a point, wherever KNOWN holds.  */
pp_expr *pp_test_of(pp_context *ctx, __isl_take isl_set *set, __isl_keep isl_set *known);
/* Fills COORDINATES with those of the one point of SET.  */
void pp_point_of(pp_context *ctx, __isl_keep isl_set *set, __isl_keep isl_set *known,
                 pp_expr **coordinates);

/* The block that runs if CONDITION holds: BLOCK itself if it always does.  */
pp_code *pp_when(pp_context *ctx, pp_code *block, pp_expr *condition);

/* Appends a loop over RANGE to *BLOCK, which becomes its body.  NULL if an assignment does.  */
pp_code *pp_open_loop(pp_context *ctx, pp_code **block, pp_var *counter, pp_range range);

/* Appends loops over the N dimensions ORDER of SET, in which those take each combination of values
   that they have in SET.  Sets their COORDINATES, and returns the innermost body.  The innermost
   loop is marked independent if INDEPENDENT.  */
pp_code *pp_emit_points(pp_context *ctx, pp_code *block, __isl_keep isl_set *set,
                        __isl_keep isl_set *known, int n, const int *order, pp_expr **coordinates,
                        bool independent);

/* A pp_double: the number of points in the box around SET.  */
pp_expr *pp_box_volume(pp_context *ctx, __isl_keep isl_set *set, __isl_keep isl_set *known);

#endif
