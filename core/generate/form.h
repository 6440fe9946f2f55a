/* The form of statements: what their accesses vary with, and which fast shapes they fit.  Both the
   generator and the automatic scheduler ask.  */
#ifndef PP_GENERATE_FORM_H
#define PP_GENERATE_FORM_H

#include "model/region.h"

/* The subscript DIM of an exact access, over its statement's instances.  If it spans several cells,
 * that of the first.  */
__isl_give isl_pw_aff *pp_subscript(const pp_access *access, int dim);
/* Those that the subscript DIM, or the cell, of ACCESS varies with.  */
pp_coordinates pp_subscript_coordinates(const pp_access *access, int dim);
pp_coordinates pp_access_coordinates(const pp_access *access);
/* Those that EXPR, a part of STATEMENT, varies with.  */
pp_coordinates pp_expr_coordinates(const pp_statement *statement, const pp_expr *expr);
/* Whether two exact accesses of one statement touch the same cell in each instance.  */
bool pp_is_same_cell(const pp_access *a, const pp_access *b);

enum { PP_FAR = 1000 };
/* By how many elements ACCESS moves in memory when the coordinate D grows by one, away from
   borders; PP_FAR if that is no small constant.  A private array, whose layout is free, moves by 0
   or 1.  */
int pp_access_step(pp_context *ctx, const pp_access *access, int d);

/* The coordinates of STATEMENT that share a bound with one of SOME.  */
pp_coordinates pp_tied_to(pp_context *ctx, const pp_statement *statement, pp_coordinates some);

/* About how many simple instructions STATEMENT takes.  */
int pp_statement_cost(const pp_statement *statement);
/* The pp_errno_codes that STATEMENT may set.  */
int pp_errno_codes_of(const pp_statement *statement);

/* The size in bytes of the widest value of STATEMENT, apart from subscripts, if its interior can be
   computed in vector lanes; otherwise 0.  */
int pp_lane_bytes(const pp_statement *statement);

/* The roles of coordinates in  C[rows, columns] = f (C, a (rows, sums), b (columns, sums)).  */
typedef struct {
  pp_coordinates rows, columns, sums;
} pp_roles;

/* Whether STATEMENT has that form in the coordinates FREE, with COLUMN among the columns.  */
bool pp_is_contraction(const pp_statement *statement, pp_coordinates free, int column,
                       pp_roles *roles);
/* Whether EXPR reads the cell that STATEMENT writes.  */
bool pp_reads_target(const pp_statement *statement, const pp_expr *expr);

#endif
