/* Linear programs over the rationals, solved exactly.  isl finds the optimum of one, but does not
   tell the point.  */
#ifndef PP_POLYNOMIAL_SIMPLEX_H
#define PP_POLYNOMIAL_SIMPLEX_H

#include "base/isl.h"

enum { PP_LP_CONSTANT = -1, PP_LP_COST = -1 };

typedef struct {
  int row;    /* or PP_LP_COST */
  int column; /* or PP_LP_CONSTANT */
  isl_val *value;
} pp_lp_entry;

/* Minimise the cost row, where the other rows are 0 and no unknown is negative.  Entries in one
   place add up.  */
typedef struct {
  int n_rows, n_columns;
  PP_LIST(pp_lp_entry) entries;
} pp_lp;

/* The value of each unknown.  NULL if there is no optimum, or too much work to find it.  */
isl_val **pp_lp_solve(pp_context *ctx, const pp_lp *lp);

/* Whether the region's share of time allows another program.  */
bool pp_lp_has_budget(const pp_context *ctx);

#endif
