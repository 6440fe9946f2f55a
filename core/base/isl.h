/* Where the core meets isl: ownership, variables as parameters, and isl's values as expressions. */
#ifndef PP_BASE_ISL_H
#define PP_BASE_ISL_H

#include <isl/aff.h>
#include <isl/ast.h>
#include <isl/ast_build.h>
#include <isl/constraint.h>
#include <isl/id.h>
#include <isl/ilp.h>
#include <isl/local_space.h>
#include <isl/map.h>
#include <isl/mat.h>
#include <isl/point.h>
#include <isl/polynomial.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/union_map.h>
#include <isl/union_set.h>
#include <isl/val.h>

#include "base/expr.h"

#define PP_OWNABLE(X)                                                                              \
  X(aff)                                                                                           \
  X(basic_set)                                                                                     \
  X(id)                                                                                            \
  X(map) X(mat) X(multi_aff) X(point) X(pw_aff) X(qpolynomial) X(set) X(space) X(union_map) X(val)
#define PP_DECLARE_RELEASE(T) void pp_release_##T(void *object);
#define PP_SELECT_RELEASE(T) , isl_##T * : pp_release_##T
PP_OWNABLE(PP_DECLARE_RELEASE)

/* Takes an isl object and returns it borrowed, valid as long as the context.  */
#define PP_OWN(ctx, object)                                                                        \
  ((__typeof__(object))pp_defer(ctx, object, _Generic((object)PP_OWNABLE(PP_SELECT_RELEASE))))

/* The isl identifier of VAR, which is of type pp_index.  Every isl parameter is one of these.  */
__isl_give isl_id *pp_var_id(pp_context *ctx, pp_var *var);

/* These return an expression of type pp_index or pp_bool in the variables of the parameters.  It
   is right wherever KNOWN holds; NULL stands for everywhere.  After an isl error they return a
   constant, never NULL, and pp_failed tells.  */
pp_expr *pp_expr_from_ast(pp_context *ctx, __isl_take isl_ast_expr *expr);
pp_expr *pp_condition_from_ast(pp_context *ctx, __isl_take isl_ast_expr *expr);
pp_expr *pp_expr_from_set(pp_context *ctx, __isl_take isl_set *params, __isl_keep isl_set *known);
/* Outside its domain VALUE has some harmless value.  */
pp_expr *pp_expr_from_pw_aff(pp_context *ctx, __isl_take isl_pw_aff *value,
                             __isl_keep isl_set *known);

/* Takes SET.  False also after an error: only an empty set proves anything.  */
bool pp_is_empty(__isl_take isl_set *set);

/* Use these, not isl's own, which in isl 0.25 can add points to a union that has strides.  */
__isl_give isl_set *pp_coalesce(__isl_take isl_set *set);
__isl_give isl_map *pp_coalesce_map(__isl_take isl_map *map);

/* SET, with more points in those of its parts that have many local variables.  isl can take minutes
   over a few operations on such a part.  */
__isl_give isl_set *pp_shed_locals(__isl_take isl_set *set);

/* VALUE as a long.  Refuses the nest if it is not an integer that fits.  */
long pp_val_to_long(pp_context *ctx, __isl_take isl_val *value);

#endif
