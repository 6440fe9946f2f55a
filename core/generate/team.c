/* Teams of threads: how many are worth starting, and how they share out numbered tasks.  */
#include "generate/generator.h"

/* A thread must have about so many instructions to run before it repays its start.  */
static const double WORK_PER_THREAD = 200000;
/* A thread of a pipeline must also repay the cache lines that it hands on.  */
static const double WORK_PER_STAGE = 1e7;
/* Creating the threads can take milliseconds: a new one may wait for the processor on which libgomp
   spins.  So a region runs alone until it has met work that takes about as long.  */
static const int64_t WORK_BEFORE_THREADS = 100000000;

bool pp_is_threaded(const pp_axis *axis)
{
  return axis->run == PP_RUN_THREADS || axis->run == PP_RUN_PIPELINE || axis->threaded;
}

pp_expr *pp_work_of(pp_generator *g, const pp_scope *scope)
{
  enum { MOST_COUNTED = 3 };
  pp_context *ctx = g->ctx;
  int depth = 0, cost = 0, n_counted = 0;
  for (int i = scope->span.first; i < scope->span.end; i++)
    if (pp_piece_at(g, i)->statement->depth > depth)
      depth = pp_piece_at(g, i)->statement->depth;
  pp_expr *volume = NULL;
  const pp_statement *counted = NULL;
  for (int i = scope->span.first; i < scope->span.end; i++) {
    const pp_statement *statement = pp_piece_at(g, i)->statement;
    if (statement->depth < depth || statement == counted)
      continue;
    cost += pp_statement_cost(statement);
    bool is_alike =
        counted && (depth == 0 || counted->loops[depth - 1] == statement->loops[depth - 1]);
    counted = statement;
    if (is_alike || n_counted++ >= MOST_COUNTED)
      continue;
    isl_set *instances = scope->span.depth ? scope->instances[i] : statement->domain;
    pp_expr *own = pp_box_volume(ctx, instances, scope->known);
    volume = !volume || pp_expr_equal(volume, own) ? own : pp_binary(ctx, PP_MAX, volume, own);
  }
  return volume ? pp_mul(ctx, volume, pp_real(ctx, pp_double, cost)) : pp_real(ctx, pp_double, 0);
}

/* Sets THREADS to 1 if, with WORK, the region has not yet earned more.  */
static void emit_warm_up(pp_context *ctx, pp_code *block, pp_expr *threads, pp_expr *work)
{
  pp_expr *tally = pp_runtime_call(ctx, PP_RT_TALLY_ADDRESS, NULL, NULL);
  pp_expr *is_cold = pp_with(ctx, PP_LT, pp_runtime_call(ctx, PP_RT_LOAD_ACQUIRE, tally, NULL),
                             WORK_BEFORE_THREADS);
  block =
      pp_when(ctx, block, pp_binary(ctx, PP_AND_THEN, pp_with(ctx, PP_GT, threads, 1), is_cold));
  work = pp_binary(ctx, PP_MIN, work, pp_real(ctx, pp_double, (double)WORK_BEFORE_THREADS));
  work = pp_emit_let(ctx, block, "work", pp_convert(ctx, pp_index, work));
  pp_expr *total = pp_add(ctx, pp_runtime_call(ctx, PP_RT_FETCH_ADD, tally, work), work);
  pp_emit_assign(ctx, pp_when(ctx, block, pp_with(ctx, PP_LT, total, WORK_BEFORE_THREADS)),
                 threads->var, pp_int(ctx, 1));
}

pp_expr *pp_emit_thread_count(pp_generator *g, const pp_scope *scope, pp_expr *n_tasks)
{
  pp_context *ctx = g->ctx;
  if (!g->options->threads || scope->in_team)
    return pp_int(ctx, 1);
  if (!g->max_threads) {
    pp_expr *most = pp_runtime_call(ctx, PP_RT_MAX_THREADS, NULL, NULL);
    pp_expr *is_nested = pp_runtime_call(ctx, PP_RT_IN_PARALLEL, NULL, NULL);
    g->max_threads =
        pp_emit_let(ctx, g->sizing, "max_threads", pp_select(ctx, is_nested, pp_int(ctx, 1), most))
            ->var;
  }
  pp_expr *count = pp_binary(ctx, PP_MIN, pp_ref(ctx, g->max_threads), n_tasks);
  if (pp_is_clocked(g, scope->span.first) || pp_next_axis(g, scope)->is_pinned ||
      g->options->ignore_profit)
    return pp_emit_let(ctx, scope->block, "threads", pp_with(ctx, PP_MAX, count, 1));
  double least = pp_next_axis(g, scope)->run == PP_RUN_PIPELINE ? WORK_PER_STAGE : WORK_PER_THREAD;
  pp_expr *work = pp_emit_let(ctx, scope->block, "work", pp_work_of(g, scope));
  pp_expr *worth = pp_binary(ctx, PP_MIN, pp_mul(ctx, work, pp_real(ctx, pp_double, 1 / least)),
                             pp_convert(ctx, pp_double, count));
  count = pp_convert(ctx, pp_index, pp_binary(ctx, PP_MAX, worth, pp_real(ctx, pp_double, 1)));
  count = pp_emit_let(ctx, scope->block, "threads", count);
  emit_warm_up(ctx, scope->block, count, work);
  return count;
}

/* A team of one is a plain call, in which libgomp would answer for the caller's team.  */
static pp_expr *ask_team(pp_context *ctx, pp_code *block, pp_expr *threads, pp_runtime question,
                         int alone)
{
  pp_expr *answer = pp_runtime_call(ctx, question, NULL, NULL);
  return pp_emit_let(ctx, block, alone ? "team_size" : "thread",
                     pp_select(ctx, pp_with(ctx, PP_EQ, threads, 1), pp_int(ctx, alone), answer));
}

/* libgomp's threads keep the modes that they were made with, but the caller's may have changed.  */
static void set_worker_modes(pp_context *ctx, pp_code *block, pp_expr *number, pp_expr *modes)
{
  pp_emit_eval(ctx, pp_when(ctx, block, pp_with(ctx, PP_NE, number, 0)),
               pp_runtime_call(ctx, PP_RT_SET_FLOAT_MODES, modes, NULL));
}

pp_team pp_open_team(pp_generator *g, pp_scope *scope, pp_expr *threads)
{
  pp_context *ctx = g->ctx;
  if (pp_is_const(threads, 1))
    return (pp_team){pp_int(ctx, 0), threads};
  pp_emit_errno_flush(g, scope->block);
  pp_expr *modes = pp_runtime_call(ctx, PP_RT_FLOAT_MODES, NULL, NULL);
  pp_expr *caller_modes = pp_emit_let(ctx, scope->block, "caller_modes", modes);
  pp_code *team = pp_code_new(ctx, PP_CODE_TEAM);
  team->value = threads;
  team->independent = true;
  team->body = pp_block(ctx);
  pp_emit(ctx, scope->block, team);
  pp_emit_errno_reset(g, scope->block);

  scope->block = team->body;
  scope->in_team = true;
  pp_expr *number = ask_team(ctx, team->body, threads, PP_RT_THREAD_NUMBER, 0);
  pp_expr *size = ask_team(ctx, team->body, threads, PP_RT_TEAM_SIZE, 1);
  pp_expr *own_modes = pp_emit_let(ctx, team->body, "own_modes", modes);
  set_worker_modes(ctx, team->body, number, caller_modes);
  pp_use_thread_scratch(g, scope, number);
  pp_emit_errno_reset(g, team->body);
  scope->block = pp_block(ctx);
  pp_emit(ctx, team->body, scope->block);
  pp_emit_errno_flush(g, team->body);
  set_worker_modes(ctx, team->body, number, own_modes);
  return (pp_team){number, size};
}

pp_expr *pp_open_tasks(pp_generator *g, pp_scope *scope, pp_expr *threads, pp_expr *n_tasks)
{
  pp_context *ctx = g->ctx;
  pp_var *task = pp_var_new(ctx, pp_index, "task");
  if (pp_is_const(threads, 1)) {
    scope->block =
        pp_emit_for(ctx, scope->block, task, pp_int(ctx, 0), pp_with(ctx, PP_SUB, n_tasks, 1))
            ->body;
    return pp_ref(ctx, task);
  }
  pp_expr *taken = pp_take_memory(g, scope, pp_int(ctx, PP_LINE_BYTES));
  pp_emit_eval(ctx, scope->block, pp_runtime_call(ctx, PP_RT_STORE_RELEASE, taken, pp_int(ctx, 0)));
  pp_team team = pp_open_team(g, scope, threads);
  pp_emit_assign(ctx, scope->block, task, team.number);
  pp_code *loop =
      pp_emit_while(ctx, scope->block, pp_binary(ctx, PP_LT, pp_ref(ctx, task), n_tasks));
  scope->block = pp_block(ctx);
  pp_emit(ctx, loop->body, scope->block);
  pp_emit_assign(
      ctx, loop->body, task,
      pp_add(ctx, team.size, pp_runtime_call(ctx, PP_RT_FETCH_ADD, taken, pp_int(ctx, 1))));
  return pp_ref(ctx, task);
}

void pp_emit_wait(pp_context *ctx, pp_code *block, pp_expr *address, pp_expr *least)
{
  enum { SPINS_BEFORE_YIELDING = 2000 };
  pp_expr *spins = pp_emit_let(ctx, block, "spins", pp_int(ctx, 0));
  pp_expr *value = pp_runtime_call(ctx, PP_RT_LOAD_ACQUIRE, address, NULL);
  block = pp_emit_while(ctx, block, pp_binary(ctx, PP_LT, value, least))->body;
  pp_emit_assign(ctx, block, spins->var, pp_with(ctx, PP_ADD, spins, 1));
  pp_emit_eval(ctx, pp_when(ctx, block, pp_with(ctx, PP_GT, spins, SPINS_BEFORE_YIELDING)),
               pp_runtime_call(ctx, PP_RT_YIELD, NULL, NULL));
}
