/* What the parts of the generator share.  */
#ifndef PP_GENERATE_GENERATOR_H
#define PP_GENERATE_GENERATOR_H

#include "generate/form.h"
#include "generate/range.h"
#include "schedule/dependence.h"

enum { PP_LINE_BYTES = 64, PP_MAX_GROUPS = 8 };

/* A loop whose iterations run together, inside all other loops.  */
typedef struct {
  int depth;
  pp_var *first;  /* the position of the group's first member */
  pp_var *member; /* that of any */
  int width;
  int lanes; /* of one vector; 0 if the members are jammed */
} pp_group;

/* Where the cells of an array are kept, instead of at their own addresses.  */
typedef struct pp_storage {
  const struct pp_storage *outer;
  const pp_array *array;
  pp_var *variable; /* if there is only one cell */
  pp_expr *base;
  pp_expr **origins, **extents, **strides; /* of each subscript; strides are in bytes */
  pp_expr *bytes;                          /* of all cells */
  int depth;                               /* each iteration of so many loops uses it afresh */
  int lane_depth; /* if not -1, each lane of the group at this depth has cells of its own */
} pp_storage;

/* A place in the program that is being written, and what is to run there.  */
typedef struct {
  pp_span span;
  isl_set **instances; /* by piece: those that the open loops leave to this place */
  isl_set *known;      /* of the parameters and counters; convex */
  pp_edge_list edges;  /* those that the open loops leave open */
  int n_groups;
  pp_group groups[PP_MAX_GROUPS];
  const pp_storage *storage;
  pp_expr *scratch, *scratch_used; /* the scratch memory of this thread, and the bytes taken */
  bool in_team;
  pp_code *block;
} pp_scope;

typedef struct {
  pp_context *ctx;
  const pp_options *options;
  const pp_variant *variant;
  const pp_region *region;
  const pp_schedule *schedule;
  const pp_piece_list *pieces;
  int deepest; /* the most loops of the source around a statement */

  /* Runs before anything is written, with only the region's parameters known.  */
  pp_code *sizing;
  pp_var *scratch, *shared_bytes, *thread_bytes;
  bool has_scratch;
  int n_buffers;       /* taken so far, on the stack or in scratch memory */
  pp_var *max_threads; /* NULL until a team is asked for */

  bool reorders; /* some reduction runs in another order than the source's */
  int errno_codes;
  pp_expr *errno_record;
} pp_generator;

static inline const pp_piece *pp_piece_at(const pp_generator *g, int index)
{
  return &g->pieces->at[index];
}

/* The loop that all pieces of SCOPE have next.  */
static inline const pp_axis *pp_next_axis(const pp_generator *g, const pp_scope *scope)
{
  return pp_piece_at(g, scope->span.first)->levels[scope->span.depth].axis;
}

/* ---- generate.c */

/* As pp_when; under trace-guards the program prints REASON if TEST fails.  */
pp_code *pp_emit_guard(pp_generator *g, pp_code *block, pp_expr *test, const char *reason);

/* ---- scan.c: sequences and plain loops */

/* The next loop of a scope, ready to be written.  */
typedef struct {
  pp_var *counter;
  pp_range range;
  int step;
  pp_scope body; /* without a block */
} pp_run_of;

/* Writes the pieces of SCOPE, one loop or statement after the other.  */
void pp_emit_body(pp_generator *g, pp_scope scope);
/* SCOPE with only its pieces FIRST to END - 1.  */
pp_scope pp_narrowed(pp_generator *g, pp_scope scope, int first, int end);
/* The next loop of SCOPE, taking WIDTH positions at a time.  */
pp_run_of pp_enter_loop(pp_generator *g, const pp_scope *scope, int width);
/* The same for the loop whose every iteration takes the positions from *FIRST to *LAST.  */
pp_scope pp_enter_range(pp_generator *g, const pp_scope *scope, pp_var *first, pp_var *last,
                        int most);
/* Writes the iterations FIRST to LAST of the next loop of SCOPE, which LOOP has entered.  */
void pp_emit_iterations(pp_generator *g, const pp_scope *scope, const pp_run_of *loop,
                        pp_expr *first, pp_expr *last);
/* Whether an edge of SCOPE may join different iterations of its next loop.  */
bool pp_is_crossed(const pp_generator *g, const pp_scope *scope, const pp_array *only);
/* Whether no piece of SCOPE has a loop left.  */
bool pp_is_innermost(const pp_generator *g, const pp_scope *scope);
/* Writes the loop over the members of each group of SCOPE, around its statements.  */
void pp_emit_members(pp_generator *g, pp_scope scope);

/* ---- chambers.c */

/* The values of the counters for which the loops in BODY, the body of the next loop of SCOPE, are
   short and have their full lengths.  NULL unless it pays to give those a loop of their own.  */
isl_set *pp_regular_chamber(pp_generator *g, const pp_scope *scope, const pp_scope *body);

/* ---- separate.c */

/* Writes an innermost LOOP as one loop for each set of statements that run together.  */
void pp_emit_separated(pp_generator *g, const pp_run_of *loop, pp_code *block, pp_expr *first,
                       pp_expr *last, bool independent);

/* ---- window.c */

bool pp_is_short_loop(const pp_code *loop);
/* Unrolls the loops within LOOP if all are short and it is not, so that GCC can vectorise it.  */
bool pp_unroll_window(pp_context *ctx, pp_code *loop);

/* ---- group.c: jammed loops and loops in lanes */

/* The next loop of SCOPE, in groups if it is marked so and that can be done.  */
pp_run_of pp_enter_groups(pp_generator *g, const pp_scope *scope);
/* The size of the widest value of SCOPE's statements, or 0 if one cannot run in lanes.  */
int pp_scope_lane_bytes(const pp_generator *g, const pp_scope *scope);
/* The values of the counters for which every member of every group runs the interiors of all of
   SCOPE's statements; NULL if that is not known to be a convex set.  */
isl_set *pp_full_groups(pp_generator *g, const pp_scope *scope);
/* The instances of the piece INDEX that the groups' member variables select.  */
__isl_give isl_set *pp_member_instances(pp_generator *g, const pp_scope *scope, int index);

/* ---- block.c: straight-line code for full groups */

/* Writes the statements of BODY for every member of its groups.  They are known to run.  If LOOP
   is not NULL, they go into that loop, which is not yet in the block of BODY.  */
void pp_emit_block(pp_generator *g, const pp_scope *body, pp_code *loop);

/* ---- vector.c */

/* EXPR for LANES consecutive values of MEMBER, from FIRST on.  A variable of a vector type stands
   for itself.  Code that must run first goes to BLOCK.  */
pp_expr *pp_vectorise(pp_generator *g, pp_code *block, pp_expr *expr, const pp_var *member,
                      pp_expr *first, int lanes);
/* Stores the vector VALUE to TARGET, likewise.  */
void pp_emit_vector_store(pp_generator *g, pp_code *block, pp_expr *target, pp_expr *value,
                          const pp_var *member, pp_expr *first);

/* ---- statement.c */

/* A statement at one point.  Expressions hold no PP_ACCESS.  */
typedef struct {
  const pp_statement *statement;
  pp_expr *coordinates[PP_MAX_DEPTH];
  const pp_scope *scope;
  pp_expr *lane; /* its position in the loop in lanes; NULL for the group's member variable */
  /* If not NULL, it may replace the place of an access.  */
  pp_expr *(*redirect)(const pp_access *access, pp_expr *place, void *user);
  void *user;
} pp_instance;

/* The one instance in SET of the piece INDEX.  */
pp_instance pp_instance_of(pp_generator *g, const pp_scope *scope, int index,
                           __isl_keep isl_set *set);
/* EXPR, a part of the statement, at INSTANCE.  */
pp_expr *pp_expr_at(pp_generator *g, const pp_instance *instance, pp_expr *expr);
/* A PP_LOAD or a PP_VAR.  */
pp_expr *pp_place_at(pp_generator *g, const pp_instance *instance, const pp_access *access);
/* What INSTANCE stores.  */
pp_expr *pp_value_at(pp_generator *g, const pp_instance *instance);
void pp_emit_instance(pp_generator *g, pp_code *block, const pp_instance *instance);
/* INSTANCE for LANES consecutive values of MEMBER, from FIRST on.  */
void pp_emit_vector_instance(pp_generator *g, pp_code *block, const pp_instance *instance,
                             const pp_var *member, pp_expr *first, int lanes);
/* Writes the one instance in SET of the piece INDEX, under a test unless SCOPE knows it runs.  */
void pp_emit_guarded(pp_generator *g, const pp_scope *scope, int index, __isl_keep isl_set *set);

/* ---- prefetch.c */

void pp_emit_prefetch(pp_context *ctx, pp_code *block, pp_expr *address);
/* Prefetches for INSTANCE, in the lanes of GROUP, what later iterations of the loop of COUNTER will
   touch; for STEPS iterations at a time.  */
void pp_emit_prefetches(pp_generator *g, pp_code *block, const pp_instance *instance,
                        const pp_group *group, pp_var *counter, int steps);

/* ---- storage.c: private arrays and packed copies */

/* Finds storage for the private arrays of SCOPE that cannot be left to one of its loops.  */
void pp_place_private(pp_generator *g, pp_scope *scope);
/* Copies what SCOPE reads of ARRAY, and has its statements read the copy.  */
void pp_pack(pp_generator *g, pp_scope *scope, const pp_array *array);
/* The layout of a box around the cells of ARRAY that SCOPE touches, ELEMENT bytes to a cell.  */
pp_storage *pp_box_for(pp_generator *g, const pp_scope *scope, const pp_array *array, int element);
/* As pp_take_scratch, but on the stack if BYTES is a small constant.  */
pp_expr *pp_take_memory(pp_generator *g, pp_scope *scope, pp_expr *bytes);
const pp_storage *pp_storage_of(const pp_scope *scope, const pp_array *array);
/* The address in STORAGE of the cell of ACCESS, in the coordinates of its statement.  */
pp_expr *pp_stored_address(pp_generator *g, const pp_storage *storage, const pp_access *access);
/* Appends loops over the cells that ACCESS touches in the piece INDEX, and sets the coordinates of
 *INSTANCE that it uses.  Returns their body.  */
pp_code *pp_emit_cells(pp_generator *g, const pp_scope *scope, int index, const pp_access *access,
                       pp_instance *instance);

/* ---- scratch.c */

/* A bound, in the region's parameters, on the values that VALUE takes on SET anywhere in SCOPE.  */
pp_expr *pp_upper_bound(pp_generator *g, const pp_scope *scope, __isl_take isl_set *set,
                        __isl_take isl_aff *value);
/* A constant that SIZE, a result of pp_upper_bound, never exceeds; INT64_MAX if there is none.  */
int64_t pp_constant_limit(const pp_expr *size);
/* A times B, for sizes in the region's parameters; huge rather than overflowing.  */
pp_expr *pp_size_product(pp_generator *g, pp_expr *a, pp_expr *b);
/* The address of BYTES of aligned memory, which are SCOPE's until it ends.  */
pp_expr *pp_take_scratch(pp_generator *g, pp_scope *scope, pp_expr *bytes);
pp_expr *pp_scratch_at(pp_generator *g, pp_type type, pp_expr *address);
/* Gives SCOPE, the whole region, the memory that the threads share.  */
void pp_start_scratch(pp_generator *g, pp_scope *scope);
/* Gives SCOPE, the start of a team's body, the scratch memory of the thread NUMBER.  */
void pp_use_thread_scratch(pp_generator *g, pp_scope *scope, pp_expr *number);
/* Appends the allocation of all scratch memory to *BLOCK, which becomes the block that runs if it
   succeeds.  Returns the call that frees it, or NULL if there is none.  */
pp_expr *pp_emit_allocation(pp_generator *g, pp_code **block);

/* ---- partial.c: reductions that cross a loop on threads or in lanes */

/* Whether every edge that crosses the next loop of SCOPE can be cut by partial results.  */
bool pp_can_run_apart(pp_generator *g, const pp_scope *scope);
/* Gives SCOPE cleared partial results for COUNT chunks or, if IN_LANES, lanes of its next loop.  */
void pp_open_partials(pp_generator *g, pp_scope *scope, int count, bool in_lanes);
/* Makes SCOPE use the partial results, which it has over OUTER, of the chunk NUMBER.  */
void pp_select_partials(pp_generator *g, pp_scope *scope, const pp_scope *outer, pp_expr *number);
/* Adds the partial results that SCOPE has over OUTER to their cells, in a fixed order.  */
void pp_close_partials(pp_generator *g, const pp_scope *scope, const pp_scope *outer, int count);

/* ---- threads.c */

/* Writes the next loop of SCOPE, which is marked for threads or as a pipeline.  */
void pp_emit_threaded(pp_generator *g, pp_scope scope);

/* ---- team.c */

bool pp_is_threaded(const pp_axis *axis);
/* A pp_double: about how many instructions SCOPE runs.  */
pp_expr *pp_work_of(pp_generator *g, const pp_scope *scope);
/* How many threads should share the next loop of SCOPE, cut into at most N_TASKS.  */
pp_expr *pp_emit_thread_count(pp_generator *g, const pp_scope *scope, pp_expr *n_tasks);
typedef struct {
  pp_expr *number, *size;
} pp_team;

/* Starts a team of at most THREADS.  SCOPE becomes what each of them runs.  */
pp_team pp_open_team(pp_generator *g, pp_scope *scope, pp_expr *threads);
/* Has THREADS run N_TASKS tasks, starting them in order.  SCOPE becomes the body of a task, whose
   number is returned.  */
pp_expr *pp_open_tasks(pp_generator *g, pp_scope *scope, pp_expr *threads, pp_expr *n_tasks);
/* Waits until the integer at ADDRESS is at least LEAST.  */
void pp_emit_wait(pp_context *ctx, pp_code *block, pp_expr *address, pp_expr *least);

/* ---- clocked.c: polynomial schedules */

/* Whether the piece INDEX has dates to keep.  A task that is alone just runs its loops.  */
bool pp_is_clocked(const pp_generator *g, int index);

/* Returns the block that runs if no date overflows.  */
pp_code *pp_emit_date_guards(pp_generator *g, pp_code *block);
/* Writes SCOPE, whose pieces are all the tasks.  */
void pp_emit_clocked(pp_generator *g, pp_scope scope);

/* ---- errno.c */

/* Around the whole region, in this order.  The end updates the variable SAVED.  */
pp_expr *pp_emit_errno_save(pp_generator *g, pp_code *block);
void pp_emit_errno_start(pp_generator *g, pp_scope *scope);
void pp_emit_errno_end(pp_generator *g, pp_code *block, pp_expr *saved);
void pp_emit_errno_restore(pp_generator *g, pp_code *block, pp_expr *saved);
/* Where a thread starts or stops running statements.  */
void pp_emit_errno_reset(pp_generator *g, pp_code *block);
void pp_emit_errno_flush(pp_generator *g, pp_code *block);
/* After an instance.  */
void pp_emit_errno_note(pp_generator *g, pp_code *block, const pp_instance *instance);

/* ---- contraction.c */

/* Writes SCOPE as a packed contraction.  False, with nothing written, if it has another form.  */
bool pp_emit_contraction(pp_generator *g, pp_scope scope);

#endif
