/* Builds a copy of a region, statement by statement, with some accesses sent to private arrays.  */
#ifndef PP_MODEL_REVISION_H
#define PP_MODEL_REVISION_H

#include "base/table.h"
#include "model/region.h"

typedef struct pp_revision pp_revision;
struct pp_revision {
  pp_context *ctx;
  const pp_region *old;
  /* May change COPY, which is to stand for ACCESS.  */
  void (*redirect)(pp_revision *r, const pp_access *access, pp_access *copy);
  pp_region *new;
  PP_LIST(pp_statement *) statements;
  pp_table copies; /* of the accesses of the statement at hand */
};

void pp_revision_start(pp_revision *r);
pp_array *pp_add_private(pp_revision *r, const pp_access *like, int rank, int n_expanded);
/* Sends ACCESS to those CELLS of the private ARRAY.  */
void pp_send_to(pp_context *ctx, pp_access *access, const pp_array *array,
                __isl_take isl_map *cells);
void pp_copy_statement(pp_revision *r, const pp_statement *old);
/* Appends a statement, in the loops of that of FROM, for each of the instances that TO maps.  */
void pp_add_move(pp_revision *r, pp_access to, pp_access from);
const pp_region *pp_revision_finish(pp_revision *r);

/* The instances of A and B that touch one cell in one iteration of their first N loops.  */
__isl_give isl_map *pp_meetings(const pp_region *region, const pp_access *a, const pp_access *b,
                                int n);
/* How many loops A and B share.  */
int pp_common_depth(const pp_statement *a, const pp_statement *b);

#endif
