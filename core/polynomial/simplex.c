/* The two-phase simplex method on GMP's rationals, with Bland's rule against cycles.  */
#include "polynomial/simplex.h"

#include <gmp.h>
#include <stdlib.h>

/* About 60 MB and half a second for one program, and two seconds for all those of a region.  */
enum { MAX_CELLS = 1000000, MAX_WORK = 3000000, MAX_TOTAL_WORK = 12000000 };
enum { NO_UNKNOWN = -1 };

/* Row r says that the sum of cell(r, c) x[c] is cell(r, n_columns).  Two rows follow the last: the
   costs, and those of the first phase, which minimises what the rows without an unknown lack.  */
typedef struct {
  int n_rows, n_columns;
  mpq_t *cells;
  int *basis; /* the unknown that each row is solved for */
  int *nonzero;
  long work;
  mpq_t factor, product;
} tableau;

static mpq_ptr cell(const tableau *t, int row, int column)
{
  return t->cells[(size_t)row * (size_t)(t->n_columns + 1) + (size_t)column];
}

static void pivot(tableau *t, int row, int column)
{
  int n = 0;
  mpq_set(t->factor, cell(t, row, column));
  for (int c = 0; c <= t->n_columns; c++)
    if (mpq_sgn(cell(t, row, c)) != 0) {
      mpq_div(cell(t, row, c), cell(t, row, c), t->factor);
      t->nonzero[n++] = c;
    }
  for (int r = 0; r < t->n_rows + 2; r++) {
    if (r == row || mpq_sgn(cell(t, r, column)) == 0)
      continue;
    mpq_set(t->factor, cell(t, r, column));
    for (int i = 0; i < n; i++) {
      mpq_mul(t->product, t->factor, cell(t, row, t->nonzero[i]));
      mpq_sub(cell(t, r, t->nonzero[i]), cell(t, r, t->nonzero[i]), t->product);
    }
    t->work += n * (long)(1 + mpz_size(mpq_denref(t->factor)) / 2);
  }
  t->basis[row] = column;
}

/* The row that first stops the unknown COLUMN from growing, or -1.  */
static int limiting_row(tableau *t, int column)
{
  int best = -1;
  for (int r = 0; r < t->n_rows; r++) {
    if (mpq_sgn(cell(t, r, column)) <= 0)
      continue;
    mpq_div(t->product, cell(t, r, t->n_columns), cell(t, r, column));
    int order = best < 0 ? -1 : mpq_cmp(t->product, t->factor);
    if (order < 0 || (order == 0 && t->basis[r] < t->basis[best])) {
      best = r;
      mpq_set(t->factor, t->product);
    }
  }
  return best;
}

static bool minimise(tableau *t, int costs)
{
  while (t->work < MAX_WORK) {
    int column = 0;
    while (column < t->n_columns && mpq_sgn(cell(t, costs, column)) >= 0)
      column++;
    if (column == t->n_columns)
      return true;
    int row = limiting_row(t, column);
    if (row < 0)
      return false;
    pivot(t, row, column);
  }
  return false;
}

/* A row whose constant is 0 can be solved for any of its unknowns without moving the point.  */
static void solve_homogeneous_rows(tableau *t)
{
  for (int r = 0; r < t->n_rows && t->work < MAX_WORK; r++)
    for (int c = 0; c < t->n_columns && t->basis[r] == NO_UNKNOWN; c++)
      if (mpq_sgn(cell(t, r, t->n_columns)) == 0 && mpq_sgn(cell(t, r, c)) != 0)
        pivot(t, r, c);
}

static bool optimise(tableau *t)
{
  int lack = t->n_rows + 1;
  for (int r = 0; r < t->n_rows; r++) {
    bool is_negative = mpq_sgn(cell(t, r, t->n_columns)) < 0;
    t->basis[r] = NO_UNKNOWN;
    for (int c = 0; c <= t->n_columns; c++) {
      if (is_negative)
        mpq_neg(cell(t, r, c), cell(t, r, c));
      if (mpq_sgn(cell(t, r, c)) != 0)
        mpq_sub(cell(t, lack, c), cell(t, lack, c), cell(t, r, c));
    }
  }
  if (!minimise(t, lack) || mpq_sgn(cell(t, lack, t->n_columns)) != 0)
    return false;
  solve_homogeneous_rows(t);
  return minimise(t, t->n_rows);
}

/* Numbers cross between isl and GMP as text, since isl need not be built on GMP.  */
static bool add_entry(tableau *t, pp_lp_entry entry)
{
  char *text = isl_val_to_str(entry.value);
  bool is_number = text && mpq_set_str(t->factor, text, 10) == 0;
  free(text);
  if (!is_number)
    return false;
  if (entry.column == PP_LP_CONSTANT)
    mpq_neg(t->factor, t->factor);
  mpq_ptr sum = cell(t, entry.row == PP_LP_COST ? t->n_rows : entry.row,
                     entry.column == PP_LP_CONSTANT ? t->n_columns : entry.column);
  mpq_add(sum, sum, t->factor);
  return true;
}

static isl_val **solution(pp_context *ctx, const tableau *t)
{
  isl_val **values = PP_NEW_ARRAY(ctx, isl_val *, t->n_columns);
  isl_val *zero = PP_OWN(ctx, isl_val_zero(ctx->isl));
  for (int c = 0; c < t->n_columns; c++)
    values[c] = zero;
  for (int r = 0; r < t->n_rows; r++) {
    mpq_ptr value = cell(t, r, t->n_columns);
    if (t->basis[r] == NO_UNKNOWN || mpq_sgn(value) == 0)
      continue;
    char *text = pp_alloc(ctx, mpz_sizeinbase(mpq_numref(value), 10) +
                                   mpz_sizeinbase(mpq_denref(value), 10) + 3);
    values[t->basis[r]] =
        PP_OWN(ctx, isl_val_read_from_str(ctx->isl, mpq_get_str(text, 10, value)));
  }
  return values;
}

bool pp_lp_has_budget(const pp_context *ctx)
{
  return ctx->simplex_work < MAX_TOTAL_WORK;
}

isl_val **pp_lp_solve(pp_context *ctx, const pp_lp *lp)
{
  size_t n_cells = (size_t)(lp->n_rows + 2) * (size_t)(lp->n_columns + 1);
  tableau t = {.n_rows = lp->n_rows,
               .n_columns = lp->n_columns,
               .cells = n_cells <= MAX_CELLS ? malloc(n_cells * sizeof(mpq_t)) : NULL,
               .basis = PP_NEW_ARRAY(ctx, int, lp->n_rows),
               .nonzero = PP_NEW_ARRAY(ctx, int, lp->n_columns + 1)};
  if (!t.cells)
    return NULL;
  mpq_inits(t.factor, t.product, NULL);
  for (size_t i = 0; i < n_cells; i++)
    mpq_init(t.cells[i]);
  bool is_complete = true;
  PP_EACH (entry, lp->entries)
    is_complete = is_complete && add_entry(&t, entry);
  isl_val **values = is_complete && optimise(&t) ? solution(ctx, &t) : NULL;
  for (size_t i = 0; i < n_cells; i++)
    mpq_clear(t.cells[i]);
  ctx->simplex_work += t.work + (long)n_cells;
  mpq_clears(t.factor, t.product, NULL);
  free(t.cells);
  return values;
}
