/* The region: a nest in the polyhedral model.

   Each loop has one dense coordinate that grows by one per iteration.  An instance of a statement
   is the tuple of the coordinates of its loops.  Expressions are trees over those coordinates,
   variables that the guards assign, inputs, constants and PP_ACCESS; they hold no PP_LOAD.  */
#ifndef PP_MODEL_REGION_H
#define PP_MODEL_REGION_H

#include "base/coordinates.h"
#include "base/options.h"
#include "nest/nest.h"

typedef struct pp_loop pp_loop;
struct pp_loop {
  const char *name;
  pp_location location;
  pp_pragma_list pragmas;
  const pp_loop *parent;
  int depth;          /* 0 for an outermost loop; the index of its coordinate */
  pp_var *coordinate; /* of type pp_index */
  /* Its iterations, and the counter's value in each: over an unnamed tuple of depth + 1
     coordinates.  For a pointer the counter is the number of the iteration.  */
  isl_set *domain;
  isl_aff *counter;
  long step; /* of the counter; with 1 or -1, the coordinate is the counter times the step */
};

/* Memory that no other array overlaps, unless both are only read.  A scalar is an array too.  */
typedef struct {
  int index;
  const char *name;
  int rank;
  bool is_written;
  /* A private array has no address: generate/ finds it a register or scratch memory.  It is
     never read before it is written, and all its accesses are single-valued and of one TYPE.  */
  bool is_private;
  bool is_local; /* declared within the nest, so that nothing reads it afterwards */
  pp_type type;
  int n_expanded; /* so many leading subscripts are coordinates that privatisation added */
  /* It holds pivot rows (model/snapshot.c): that of a step is so far from the step's coordinate. */
  bool is_snapshot;
  long pivot_offset;
  pp_var *output; /* for a private array of rank 0: the nest's output that gets its last value */
} pp_array;

typedef struct pp_access {
  const pp_array *array;
  const struct pp_statement *statement;
  pp_location location;
  pp_type type;
  bool is_write;
  /* From instances to the cells that they may touch, within the statement's domain.  */
  isl_map *cells;
  bool is_exact;       /* CELLS is no larger than the truth, apart from conditions on data */
  bool is_conditional; /* it depends on data whether the access happens */
  /* If the array's subscripts are polynomials: this one, over the space of the statement's domain.
     Two accesses that have one overlap exactly where the two are equal.  Otherwise NULL.  */
  isl_qpolynomial *offset;
  /* Unless the array is private.  ADDRESS is a pointer plus pp_index arithmetic, and holds a
     PP_ACCESS where it is read from memory.  MEMORY has the array's group.  */
  pp_expr *address;
  const pp_memory *memory;
  const struct pp_access *origin; /* in an interior: the access of the whole statement */
} pp_access;

/* if (CONDITION) TARGET = VALUE;  */
typedef struct pp_statement {
  int index;
  const char *name; /* "S0", "S1", ...: the name of its domain's tuple */
  pp_location location;
  int depth;
  const pp_loop *loops[PP_MAX_DEPTH];
  isl_set *domain;    /* bounded, wherever the region's context holds */
  pp_expr *condition; /* on data, or NULL */
  const pp_access *target;
  pp_expr *value;
  PP_LIST(const pp_access *) accesses; /* every read, then TARGET */
  /* If VALUE is ACCUMULATOR op something else, for an associative and commutative op (PP_SUB counts
     as PP_ADD): the read of the target's cell, and op.  Otherwise ACCUMULATOR is NULL.  */
  const pp_access *accumulator;
  pp_op reduction;
  /* If not NULL, a simpler statement that does the same on its own domain, which is this one less
     its borders.  Its reads are not conditional if they are harmless where the program skips them.
   */
  const struct pp_statement *interior;
} pp_statement;

static inline const pp_statement *pp_interior(const pp_statement *statement)
{
  return statement->interior ? statement->interior : statement;
}

static inline bool pp_has_borders(const pp_statement *statement)
{
  return pp_interior(statement)->domain != statement->domain;
}

/* A PP_ACCESS.  */
pp_expr *pp_read_of(pp_context *ctx, const pp_access *access);

/* Runs PRELUDE, which may be NULL, then sends the program to the original nest unless TEST holds.
   A guard may rely on those before it, and writes no memory of the user's.  */
typedef struct {
  pp_code *prelude;
  pp_expr *test;
  const char *reason; /* what is wrong if it fails: "'a' and 'c' overlap" */
  /* It is cheap, and needed to know the parameters.  These guards come first.  */
  bool is_early;
} pp_guard;

typedef struct {
  const pp_nest *nest;
  PP_LIST(const pp_loop *) loops;           /* in source order, each before those in it */
  PP_LIST(const pp_statement *) statements; /* in source order */
  int n_names;                              /* that statements have had */
  PP_LIST(const pp_array *) arrays;
  /* What holds of the parameters once the guards have passed: convex, and without constraints
     that merely keep them from overflowing.  Every set and map of the region has these parameters
     in this order.  They, and the coordinates, are below 2^48 in magnitude.  */
  isl_set *context;
  PP_LIST(pp_guard) guards;
  pp_expr *footprint; /* a pp_double, valid after the guards: the bytes that the arrays span */
  /* The integer variables that a pragma may name, as functions of the parameters.  */
  PP_LIST(struct pp_named_value {
    const char *name;
    isl_pw_aff *value;
  })
  named_values;
} pp_region;

/* NULL if the nest cannot be modelled, after pp_refuse.  Scalars are private arrays, expanded over
   every loop that carries none of their values.  */
const pp_region *pp_region_from_nest(pp_context *ctx, const pp_options *options,
                                     const pp_nest *nest);

/* A copy of REGION, with the same pp_loop objects, in which the scratch arrays that iterations
   reuse are private, and further statements store their final values.  REGION if there are none.
   With ONLY_TO_FREE_LOOPS, an array is expanded only over loops that then carry no dependence.  */
const pp_region *pp_region_privatise(pp_context *ctx, const pp_region *region,
                                     bool only_to_free_loops);

/* A copy of REGION that reads its pivot rows from private snapshots, or REGION if it has none.  */
const pp_region *pp_region_snapshot(pp_context *ctx, const pp_region *region);

/* A copy of REGION in which running results read stored values from memory, or REGION.  */
const pp_region *pp_region_read_back(pp_context *ctx, const pp_region *region);

/* The instances of its statement in which READ may be of a cell that, for some data, the nest never
   touches.  */
__isl_give isl_set *pp_unsure_instances(const pp_region *region, const pp_access *read);
/* Sets the interior of STATEMENT, once REGION has all its statements.  */
void pp_find_interior(pp_context *ctx, const pp_region *region, pp_statement *statement);

#endif
