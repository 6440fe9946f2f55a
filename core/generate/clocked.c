/* Clocked code for a polynomial schedule (polynomial/dates.h).

   The loops that fix a task's date are turned inside out: their counters are the task's state, and
   a step moves them on to its next iteration.  So one thread can run any number of tasks:

       while (clock < NEVER) {
         for each task of this thread
           while (its date <= clock) { run the iteration; step; }
         barrier;
         clock = the earliest date of any task;
       }                                                                                          */
#include "generate/generator.h"

#include "polynomial/dates.h"
#include "polynomial/range.h"

/* Beyond all dates that pass the guard.  */
static const int64_t NEVER = INT64_C(1) << 60, START = -(INT64_C(1) << 60);

typedef struct {
  const pp_piece *piece;
  int n_loops; /* that fix the date */
  pp_run_of loops[PP_MAX_DEPTH];
  pp_scope body;
  /* The loop that is to move next: N_LOOPS at an iteration, and -1 at the end.  */
  pp_expr *level, *is_entering, *date;
} task;

bool pp_is_clocked(const pp_generator *g, int index)
{
  return pp_piece_at(g, index)->date &&
         ((index > 0 && pp_piece_at(g, index - 1)->date) ||
          (index + 1 < g->pieces->n && pp_piece_at(g, index + 1)->date));
}

pp_code *pp_emit_date_guards(pp_generator *g, pp_code *block)
{
  for (int i = 0; i < g->pieces->n; i++) {
    if (!pp_is_clocked(g, i))
      continue;
    const pp_piece *piece = pp_piece_at(g, i);
    isl_set *domain = PP_OWN(g->ctx, isl_set_intersect_params(isl_set_copy(piece->instances),
                                                              isl_set_copy(g->region->context)));
    block = pp_emit_guard(g, block, pp_polynomial_fits(g->ctx, domain, piece->date),
                          "a date is too large");
  }
  return block;
}

/* What outlives one iteration gets memory from SHARED, apart from that of all other tasks.  */
static void plan_task(pp_generator *g, pp_scope *shared, int index, task *t)
{
  t->piece = pp_piece_at(g, index);
  t->n_loops = pp_dated_levels(t->piece);
  t->body = pp_narrowed(g, *shared, index, index + 1);
  for (int d = 0; d < t->n_loops; d++) {
    pp_place_private(g, &t->body);
    t->loops[d] = pp_enter_loop(g, &t->body, 1);
    t->body = t->loops[d].body;
    t->body.block = shared->block;
  }
  shared->scratch_used = t->body.scratch_used;
}

static pp_expr *date_of(pp_context *ctx, const task *t)
{
  const pp_statement *statement = t->piece->statement;
  pp_var *coordinates[PP_MAX_DEPTH];
  for (int d = 0; d < statement->depth; d++)
    coordinates[d] = statement->loops[d]->coordinate;
  pp_expr *date = pp_polynomial_value(ctx, t->piece->date, coordinates);
  for (int d = 0; d < t->n_loops; d++) {
    const pp_level *level = &t->piece->levels[d];
    int source = level->axis->source->depth;
    long sign =
        pp_val_to_long(ctx, isl_aff_get_coefficient_val(level->position, isl_dim_in, source));
    date = pp_expr_substitute(ctx, date, coordinates[source],
                              pp_with(ctx, PP_MUL, pp_ref(ctx, t->loops[d].counter), sign));
  }
  return date;
}

/* Enters the loop at DEPTH or counts it on, and then goes inwards or outwards.  Bounds may admit
   iterations without an instance, whose dates mean nothing: the last loop passes over them.  */
static void emit_move(pp_context *ctx, pp_code *block, const task *t, int depth)
{
  const pp_run_of *loop = &t->loops[depth];
  pp_expr *counter = pp_ref(ctx, loop->counter);
  pp_emit_store(
      ctx, block, counter,
      pp_select(ctx, t->is_entering, loop->range.first, pp_with(ctx, PP_ADD, counter, 1)));
  pp_emit_store(ctx, block, t->is_entering, pp_const(ctx, pp_bool, false));
  pp_code *choice = pp_emit_if(ctx, block,
                               pp_binary(ctx, PP_AND_THEN, loop->range.condition,
                                         pp_binary(ctx, PP_LE, counter, loop->range.last)));
  choice->otherwise = pp_block(ctx);
  pp_emit_store(ctx, choice->otherwise, t->level, pp_int(ctx, depth - 1));
  block = choice->body;
  if (depth == t->n_loops - 1) {
    isl_set *instances = isl_set_copy(t->body.instances[t->body.span.first]);
    block = pp_when(ctx, block, pp_test_of(ctx, instances, t->body.known));
  } else {
    pp_emit_store(ctx, block, t->is_entering, pp_const(ctx, pp_bool, true));
  }
  pp_emit_store(ctx, block, t->level, pp_int(ctx, depth + 1));
}

/* Runs the iterations of T that are due at CLOCK, on the thread whose place is THREAD.  */
static void emit_turn(pp_generator *g, const pp_scope *thread, pp_code *block, const task *t,
                      pp_expr *clock)
{
  pp_context *ctx = g->ctx;
  block = pp_emit_while(ctx, block, pp_binary(ctx, PP_LE, t->date, clock))->body;
  pp_scope body = t->body;
  body.scratch = thread->scratch;
  body.scratch_used = thread->scratch_used;
  body.in_team = thread->in_team;
  body.block = pp_when(ctx, block, pp_with(ctx, PP_NE, t->date, START));
  pp_emit_body(g, body);
  pp_emit_store(ctx, body.block, t->level, pp_int(ctx, t->n_loops - 1));

  pp_expr *goes_on = pp_with(ctx, PP_GE, t->level, 0);
  pp_expr *moves = pp_binary(ctx, PP_AND_THEN, goes_on, pp_with(ctx, PP_LT, t->level, t->n_loops));
  pp_code *step = t->n_loops ? pp_emit_while(ctx, block, moves)->body : NULL;
  for (int d = 0; d < t->n_loops; d++)
    emit_move(ctx, pp_when(ctx, step, pp_with(ctx, PP_EQ, t->level, d)), t, d);
  pp_emit_store(ctx, block, t->date, pp_select(ctx, goes_on, date_of(ctx, t), pp_int(ctx, NEVER)));
}

/* Sets CLOCK to the least of the team's clocks.  Each thread posts its own on one half of BOARD;
   the halves alternate, so that a thread that is ahead overwrites nothing that is being read.  */
static void emit_tick(pp_generator *g, pp_code *block, pp_team team, pp_expr *board, pp_expr *half,
                      pp_expr *clock)
{
  pp_context *ctx = g->ctx;
  block = pp_when(ctx, block, pp_with(ctx, PP_GT, team.size, 1));
  pp_emit_store(ctx, block, half, pp_sub(ctx, pp_int(ctx, PP_MAX_TASKS), half));
  pp_var *other = pp_var_new(ctx, pp_index, "other");
  pp_expr *post = pp_add(
      ctx, board, pp_with(ctx, PP_MUL, pp_add(ctx, half, pp_ref(ctx, other)), sizeof(int64_t)));
  pp_emit_eval(ctx, block,
               pp_runtime_call(ctx, PP_RT_STORE_RELEASE,
                               pp_expr_substitute(ctx, post, other, team.number), clock));
  pp_emit_errno_flush(g, block);
  pp_emit_eval(ctx, block, pp_runtime_call(ctx, PP_RT_BARRIER, NULL, NULL));
  pp_emit_errno_reset(g, block);
  block = pp_emit_for(ctx, block, other, pp_int(ctx, 0), pp_with(ctx, PP_SUB, team.size, 1))->body;
  pp_expr *posted = pp_runtime_call(ctx, PP_RT_LOAD_ACQUIRE, post, NULL);
  pp_emit_store(ctx, block, clock, pp_binary(ctx, PP_MIN, clock, posted));
}

void pp_emit_clocked(pp_generator *g, pp_scope scope)
{
  pp_context *ctx = g->ctx;
  int n = scope.span.end - scope.span.first;
  task *tasks = PP_NEW_ARRAY(ctx, task, n);
  for (int i = 0; i < n; i++)
    plan_task(g, &scope, scope.span.first + i, &tasks[i]);
  pp_expr *board = pp_take_memory(g, &scope, pp_int(ctx, 2 * sizeof(int64_t) * PP_MAX_TASKS));
  pp_team team = pp_open_team(g, &scope, pp_emit_thread_count(g, &scope, pp_int(ctx, n)));

  pp_code *block = scope.block;
  for (int i = 0; i < n; i++) {
    task *t = &tasks[i];
    pp_expr *owner = pp_binary(ctx, PP_REM, pp_int(ctx, i), team.size);
    pp_expr *is_own = pp_binary(ctx, PP_EQ, owner, team.number);
    t->date = pp_emit_let(ctx, block, "date",
                          pp_select(ctx, is_own, pp_int(ctx, START), pp_int(ctx, NEVER)));
    t->level = pp_emit_let(ctx, block, "level", pp_int(ctx, 0));
    t->is_entering = pp_emit_let(ctx, block, "is_entering", pp_const(ctx, pp_bool, true));
    for (int d = 0; d < t->n_loops; d++)
      pp_emit_assign(ctx, block, t->loops[d].counter, pp_int(ctx, 0));
  }
  pp_expr *half = pp_emit_let(ctx, block, "half", pp_int(ctx, 0));
  pp_expr *clock = pp_emit_let(ctx, block, "clock", pp_int(ctx, START));
  block = pp_emit_while(ctx, block, pp_with(ctx, PP_LT, clock, NEVER))->body;
  pp_expr *earliest = NULL;
  for (int i = 0; i < n; i++) {
    emit_turn(g, &scope, block, &tasks[i], clock);
    earliest = earliest ? pp_binary(ctx, PP_MIN, earliest, tasks[i].date) : tasks[i].date;
  }
  pp_emit_store(ctx, block, clock, earliest);
  emit_tick(g, block, team, board, half, clock);
}
