/* A pragma's expressions as affine functions of a statement's instances.  */
#ifndef PP_SCRIPT_AFFINE_H
#define PP_SCRIPT_AFFINE_H

#include "script/editor.h"

typedef struct {
  const char *name;
  isl_aff *value; /* NULL if the expression may not use it */
} pp_named_counter;

/* What names mean: counters, the later ones first, then constants, then the nest's sizes.  */
typedef struct {
  pp_editor *editor;
  const pp_step *step;
  const pp_statement *statement;
  PP_LIST(pp_named_counter) counters;
  const char *fault;
} pp_scope;

/* The scope in which the first DEPTH loops of PIECE may be named.  */
pp_scope pp_scope_of(pp_editor *editor, const pp_step *step, const pp_piece *piece, int depth);
/* NULL after a PP_ERROR message or an isl error.  */
__isl_give isl_pw_aff *pp_affine_value(pp_scope *scope, const pp_expr *expr);
__isl_give isl_set *pp_affine_condition(pp_scope *scope, const pp_expr *expr);

/* The counter of STATEMENT's source loop at DEPTH.  */
__isl_give isl_aff *pp_counter(const pp_statement *statement, int depth);
/* Whether the loop counts down.  A merged loop counts as the first of its parts did.  */
bool pp_descends(const pp_axis *axis);
/* The position in PIECE's loop at DEPTH, with the sign of its counter.  */
__isl_give isl_aff *pp_counter_at(const pp_piece *piece, int depth);
/* Whether computing VALUE cannot overflow, whatever the sizes.  */
bool pp_stays_small(__isl_keep isl_aff *value);

#endif
