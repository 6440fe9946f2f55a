/* Affine lattices in Hermite normal form.

   An affine function z -> L z + l is the matrix [1 0; l L], which acts on (1, z).  A lattice is the
   range of such a function, in the one form that is lower triangular, has no column of zeros, and
   has the entries left of each pivot from 0 to below the pivot.  So equal lattices are equal
   matrices, and coordinate k of a point depends on the point's first entries alone:

       (i + j) % 2 == 1      1 0 0      i = z0
                             0 1 0      j = 1 + z0 + 2 z1
                             1 1 2

   The empty lattice has no columns.  */
#ifndef PP_LATTICE_LATTICE_H
#define PP_LATTICE_LATTICE_H

#include "base/isl.h"

/* The integer combinations of the columns of GENERATORS.  */
__isl_give isl_mat *pp_lattice(__isl_take isl_mat *generators);
/* The integer points x with EQUATIONS (1, x) = 0.  */
__isl_give isl_mat *pp_lattice_of_solutions(__isl_take isl_mat *equations);

/* Finds the pairs (x, y) with A(x) = B(y), as the range of a function (*IN_A, *IN_B).  */
void pp_functions_meet(__isl_keep isl_mat *a, __isl_keep isl_mat *b, __isl_give isl_mat **in_a,
                       __isl_give isl_mat **in_b);

__isl_give isl_mat *pp_lattice_image(__isl_take isl_mat *lattice, __isl_take isl_mat *function);
__isl_give isl_mat *pp_lattice_preimage(__isl_take isl_mat *lattice, __isl_take isl_mat *function);
__isl_give isl_mat *pp_lattice_intersect(__isl_take isl_mat *a, __isl_take isl_mat *b);
/* The smallest lattice that holds both.  */
__isl_give isl_mat *pp_lattice_join(__isl_take isl_mat *a, __isl_take isl_mat *b);

/* The column whose pivot is in ROW, or -1 if the rows above determine that entry of a point.  */
int pp_lattice_pivot(__isl_keep isl_mat *lattice, int row);

#endif
