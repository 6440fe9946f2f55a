/* Affine lattices in Hermite normal form.  */
#include "lattice/lattice.h"

/* The first row of GENERATORS says which combinations of its columns are points: those where it is
   1.  The Hermite form gathers that row's greatest common divisor in the corner.  */
isl_mat *pp_lattice(isl_mat *generators)
{
  isl_mat *form = isl_mat_left_hermite(generators, 0, NULL, NULL);
  int rank = isl_mat_initial_non_zero_cols(form);
  if (rank < 0)
    return isl_mat_free(form);
  if (rank > 0) {
    isl_val *corner = isl_mat_get_element_val(form, 0, 0);
    if (isl_val_is_one(corner) != isl_bool_true)
      rank = 0;
    isl_val_free(corner);
  }
  return isl_mat_drop_cols(form, rank, isl_mat_cols(form) - rank);
}

isl_mat *pp_lattice_of_solutions(isl_mat *equations)
{
  return pp_lattice(isl_mat_right_kernel(equations));
}

static isl_mat *side_by_side(isl_mat *left, isl_mat *right)
{
  return isl_mat_transpose(isl_mat_concat(isl_mat_transpose(left), isl_mat_transpose(right)));
}

isl_mat *pp_lattice_join(isl_mat *a, isl_mat *b)
{
  return pp_lattice(side_by_side(a, b));
}

static isl_mat *negated(isl_mat *matrix)
{
  for (int i = 0; i < isl_mat_rows(matrix); i++)
    for (int j = 0; j < isl_mat_cols(matrix); j++)
      matrix =
          isl_mat_set_element_val(matrix, i, j, isl_val_neg(isl_mat_get_element_val(matrix, i, j)));
  return matrix;
}

/* The first equation of [A -B] makes the constants of (1, x) and (1, y) one.  */
void pp_functions_meet(isl_mat *a, isl_mat *b, isl_mat **in_a, isl_mat **in_b)
{
  isl_mat *pairs = pp_lattice_of_solutions(side_by_side(isl_mat_copy(a), negated(isl_mat_copy(b))));
  *in_a = isl_mat_drop_rows(isl_mat_copy(pairs), isl_mat_cols(a), isl_mat_cols(b));
  *in_b = isl_mat_drop_rows(pairs, 0, isl_mat_cols(a));
}

isl_mat *pp_lattice_image(isl_mat *lattice, isl_mat *function)
{
  return pp_lattice(isl_mat_product(function, lattice));
}

isl_mat *pp_lattice_preimage(isl_mat *lattice, isl_mat *function)
{
  isl_mat *arguments, *coordinates;
  pp_functions_meet(function, lattice, &arguments, &coordinates);
  isl_mat_free(coordinates);
  isl_mat_free(function);
  isl_mat_free(lattice);
  return pp_lattice(arguments);
}

isl_mat *pp_lattice_intersect(isl_mat *a, isl_mat *b)
{
  if (isl_mat_cols(a) == 0) {
    isl_mat_free(b);
    return a;
  }
  isl_mat *coordinates = pp_lattice_preimage(b, isl_mat_copy(a));
  return pp_lattice_image(coordinates, a);
}

int pp_lattice_pivot(isl_mat *lattice, int row)
{
  int column = 0;
  bool is_pivot = false;
  for (int i = 0; i <= row; i++) {
    column += is_pivot;
    if (column >= isl_mat_cols(lattice))
      return -1;
    isl_val *entry = isl_mat_get_element_val(lattice, i, column);
    is_pivot = isl_val_is_zero(entry) == isl_bool_false;
    isl_val_free(entry);
  }
  return is_pivot ? column : -1;
}
