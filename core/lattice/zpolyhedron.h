/* Z-polyhedra, the points of a lattice within a polyhedron, and their unions.

   They are kept in image representation: a lattice, and the polyhedron of those of its coordinates
   that are used.  Functions are matrices, as in lattice.h.  The context owns every part of a
   result, and after pp_failed a result means nothing.  */
#ifndef PP_LATTICE_ZPOLYHEDRON_H
#define PP_LATTICE_ZPOLYHEDRON_H

#include "lattice/lattice.h"

/* Always in canonical form: LATTICE is in Hermite normal form, and COORDINATES is not empty, has
   full dimension, and has no floors and no redundant constraints.  */
typedef struct {
  isl_mat *lattice;
  isl_basic_set *coordinates;
} pp_zpolyhedron;

typedef PP_LIST(pp_zpolyhedron) pp_zset;

/* Adds the image of POLYHEDRON, which has no floors and no parameters, under FUNCTION.  Returns
   whether that bounded lattice meets LeVerge's condition, and so is a single Z-polyhedron.  */
bool pp_zset_add_image(pp_context *ctx, pp_zset *set, __isl_take isl_basic_set *polyhedron,
                       __isl_take isl_mat *function);

/* Disjoint Z-polyhedra whose first dimensions are the parameters of SET.  There is up to one for
   each combination of the remainders of its floors.  */
pp_zset pp_zset_from_set(pp_context *ctx, __isl_take isl_set *set);
/* The intersection representation: the polyhedron in SPACE that cuts Z out of its lattice.  */
__isl_give isl_basic_set *pp_zpolyhedron_bounds(pp_zpolyhedron z, __isl_take isl_space *space);
__isl_give isl_basic_set *pp_zpolyhedron_to_set(pp_zpolyhedron z, __isl_take isl_space *space);

pp_zset pp_zset_intersect(pp_context *ctx, pp_zset a, pp_zset b);
/* The parts of the result are disjoint if those of A are.  */
pp_zset pp_zset_subtract(pp_context *ctx, pp_zset a, pp_zset b);
pp_zset pp_zset_image(pp_context *ctx, pp_zset set, __isl_keep isl_mat *function);
pp_zset pp_zset_preimage(pp_context *ctx, pp_zset set, __isl_keep isl_mat *function);
bool pp_zset_is_equal(pp_context *ctx, pp_zset a, pp_zset b);

#endif
