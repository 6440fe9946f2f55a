/* Loops on threads: in chunks, in blocks of tiles, or as a pipeline.  */
#include "generate/generator.h"

enum {
  CHUNKS_PER_THREAD = 8, /* so that unequal iterations and unequal threads even out */
  PARTIAL_CHUNKS = 32,
  MOST_IN_PIPELINE = 16
};

static pp_expr *ceiling(pp_context *ctx, pp_expr *a, pp_expr *b)
{
  return pp_binary(ctx, PP_DIV, pp_with(ctx, PP_SUB, pp_add(ctx, a, b), 1), b);
}

/* Keeps the bounds of RANGE in variables, and returns how many steps it has.  */
static pp_expr *fix_range(pp_context *ctx, pp_code *block, pp_range *range, int step)
{
  range->first = pp_emit_let(ctx, block, "first", range->first);
  range->last = pp_emit_let(ctx, block, "last", range->last);
  pp_expr *count = pp_with(ctx, PP_MAX, pp_range_count(ctx, *range), 0);
  return pp_emit_let(ctx, block, "count", ceiling(ctx, count, pp_int(ctx, step)));
}

/* The first of COUNT things that belongs to PART of N_PARTS, which differ in size by one at most.
 */
static pp_expr *part_start(pp_context *ctx, pp_expr *count, pp_expr *part, pp_expr *n_parts)
{
  pp_expr *larger = pp_binary(ctx, PP_MIN, part, pp_binary(ctx, PP_REM, count, n_parts));
  return pp_add(ctx, pp_mul(ctx, part, pp_binary(ctx, PP_DIV, count, n_parts)), larger);
}

/* Gives SCOPE, in a task, the same memory and team as TASK.  */
static void move_into(pp_scope *scope, const pp_scope *task)
{
  scope->storage = task->storage;
  scope->scratch = task->scratch;
  scope->scratch_used = task->scratch_used;
  scope->in_team = task->in_team;
  scope->block = task->block;
}

/* Whether all iterations of the next loop of SCOPE take about as long.  With one chunk to a thread,
   repeated sweeps then find their cells in the same cache.  */
static bool is_uniform(pp_generator *g, const pp_scope *scope)
{
  for (int i = scope->span.first; i < scope->span.end; i++) {
    const pp_piece *piece = pp_piece_at(g, i);
    pp_coordinates own = pp_coordinates_in(piece->levels[scope->span.depth].position), inner = 0;
    for (int d = scope->span.depth + 1; d < piece->depth; d++)
      inner |= pp_coordinates_in(piece->levels[d].position);
    if (piece->statement->condition || pp_tied_to(g->ctx, piece->statement, own) & inner)
      return false;
  }
  return true;
}

static void emit_chunks(pp_generator *g, pp_scope scope)
{
  pp_context *ctx = g->ctx;
  pp_run_of loop = pp_enter_groups(g, &scope);
  scope.block = pp_when(ctx, scope.block, loop.range.condition);
  bool reduces = pp_is_crossed(g, &scope, NULL);
  if (loop.range.is_point || (reduces && !pp_can_run_apart(g, &scope)) ||
      (!reduces && (scope.in_team || !g->options->threads))) {
    pp_emit_iterations(g, &scope, &loop, loop.range.first, loop.range.last);
    return;
  }
  pp_range range = loop.range;
  pp_expr *count = fix_range(ctx, scope.block, &range, loop.step);
  pp_expr *threads = pp_emit_thread_count(g, &scope, count);
  pp_expr *wanted =
      reduces
          ? pp_int(ctx, PARTIAL_CHUNKS)
          : pp_select(ctx, pp_with(ctx, PP_EQ, threads, 1), threads,
                      pp_with(ctx, PP_MUL, threads, is_uniform(g, &scope) ? 1 : CHUNKS_PER_THREAD));
  pp_expr *n_chunks =
      pp_emit_let(ctx, scope.block, "chunks", pp_binary(ctx, PP_MIN, count, wanted));
  pp_scope shared = scope;
  if (reduces)
    pp_open_partials(g, &shared, PARTIAL_CHUNKS, false);
  pp_scope task = shared;
  pp_expr *chunk = pp_open_tasks(g, &task, threads, n_chunks);
  pp_select_partials(g, &task, &scope, chunk);
  pp_expr *ends[2];
  for (int i = 0; i < 2; i++) {
    pp_expr *steps = part_start(ctx, count, pp_with(ctx, PP_ADD, chunk, i), n_chunks);
    ends[i] = pp_add(ctx, range.first, pp_with(ctx, PP_MUL, steps, loop.step));
  }
  ends[1] = pp_binary(ctx, PP_MIN, pp_with(ctx, PP_SUB, ends[1], 1), range.last);
  move_into(&loop.body, &task);
  pp_emit_iterations(g, &task, &loop, pp_emit_let(ctx, task.block, "from", ends[0]),
                     pp_emit_let(ctx, task.block, "to", ends[1]));
  pp_close_partials(g, &shared, &scope, PARTIAL_CHUNKS);
}

/* One of the loops over tiles that are cut into blocks together.  */
typedef struct {
  pp_range range;
  pp_expr *count, *n_blocks;
  pp_var *first, *last; /* of a block */
} blocked_loop;

static bool is_blocked(const pp_generator *g, const pp_scope *scope)
{
  const pp_piece *piece = pp_piece_at(g, scope->span.first);
  if (piece->depth <= scope->span.depth ||
      pp_loop_span(g->pieces, scope->span.first, scope->span.depth).end < scope->span.end)
    return false;
  const pp_axis *axis = pp_next_axis(g, scope);
  return axis->run == PP_RUN_THREADS && axis->is_tile && axis->packed.n == 0 &&
         !pp_is_crossed(g, scope, NULL);
}

/* Cuts the longest side of the blocks further until the threads have equal numbers, or many.  */
static void balance(pp_context *ctx, pp_code *block, blocked_loop *loops, int n, pp_expr *threads)
{
  pp_expr *total = pp_int(ctx, 1), *most = total;
  for (int i = 0; i < n; i++) {
    total = pp_mul(ctx, total, loops[i].n_blocks);
    most = pp_mul(ctx, most, loops[i].count);
  }
  pp_expr *is_uneven = pp_with(ctx, PP_NE, pp_binary(ctx, PP_REM, total, threads), 0);
  most = pp_binary(ctx, PP_MIN, most, pp_with(ctx, PP_MUL, threads, CHUNKS_PER_THREAD));
  block = pp_emit_while(ctx, block,
                        pp_binary(ctx, PP_AND_THEN, pp_binary(ctx, PP_LT, total, most), is_uneven))
              ->body;
  for (int i = 0; i < n; i++) {
    pp_expr *is_longest = pp_const(ctx, pp_bool, true);
    for (int j = i + 1; j < n; j++)
      is_longest = pp_binary(ctx, PP_AND_THEN, is_longest,
                             pp_binary(ctx, PP_GE, ceiling(ctx, loops[i].count, loops[i].n_blocks),
                                       ceiling(ctx, loops[j].count, loops[j].n_blocks)));
    pp_code *choice = pp_emit_if(ctx, block, is_longest);
    pp_emit_assign(ctx, choice->body, loops[i].n_blocks->var,
                   pp_with(ctx, PP_ADD, loops[i].n_blocks, 1));
    block = choice->otherwise = pp_block(ctx);
  }
}

/* Consecutive loops over independent tiles make one pool of tasks.  A task takes up to the width of
   each loop in tiles, as one, so that tiles are as large as the sizes and the threads allow.  */
static void emit_blocks(pp_generator *g, pp_scope scope)
{
  enum { MOST_LOOPS = 4 };
  pp_context *ctx = g->ctx;
  blocked_loop loops[MOST_LOOPS];
  int n = 0;
  pp_scope body = scope;
  pp_expr *n_tiles = pp_int(ctx, 1), *n_tasks = n_tiles;
  for (; n < MOST_LOOPS && is_blocked(g, &body); n++) {
    blocked_loop *loop = &loops[n];
    const pp_axis *axis = pp_next_axis(g, &body);
    int most = axis->width > 1 ? axis->width : 1;
    pp_scope unfixed = scope;
    unfixed.span.depth = body.span.depth;
    unfixed.edges.n = 0;
    pp_run_of tiles = pp_enter_loop(g, &unfixed, 1);
    loop->range = tiles.range;
    scope.block = pp_when(ctx, scope.block, loop->range.condition);
    loop->count = fix_range(ctx, scope.block, &loop->range, 1);
    loop->n_blocks =
        pp_emit_let(ctx, scope.block, "blocks", ceiling(ctx, loop->count, pp_int(ctx, most)));
    loop->first = tiles.counter;
    body.known =
        PP_OWN(ctx, isl_set_intersect(isl_set_copy(body.known), isl_set_copy(tiles.range.inside)));
    loop->last = most > 1 ? pp_var_new(ctx, pp_index, axis->name) : loop->first;
    body = pp_enter_range(g, &body, loop->first, loop->last, most);
    n_tiles = pp_mul(ctx, n_tiles, loop->count);
    n_tasks = pp_mul(ctx, n_tasks, loop->n_blocks);
  }
  pp_expr *threads = pp_emit_thread_count(g, &scope, n_tiles);
  if (!pp_is_const(threads, 1))
    balance(ctx, scope.block, loops, n, threads);
  pp_expr *task =
      pp_open_tasks(g, &scope, threads, pp_emit_let(ctx, scope.block, "tasks", n_tasks));
  for (int i = n - 1; i >= 0; i--) {
    const blocked_loop *loop = &loops[i];
    pp_expr *part = pp_binary(ctx, PP_REM, task, loop->n_blocks);
    pp_expr *next = part_start(ctx, loop->count, pp_with(ctx, PP_ADD, part, 1), loop->n_blocks);
    pp_emit_assign(ctx, scope.block, loop->last,
                   pp_with(ctx, PP_SUB, pp_add(ctx, loop->range.first, next), 1));
    pp_emit_assign(
        ctx, scope.block, loop->first,
        pp_add(ctx, loop->range.first, part_start(ctx, loop->count, part, loop->n_blocks)));
    task = pp_binary(ctx, PP_DIV, task, loop->n_blocks);
  }
  move_into(&body, &scope);
  pp_emit_body(g, body);
}

static pp_expr *progress_of(pp_context *ctx, pp_expr *ring, pp_expr *row)
{
  pp_expr *slot = pp_with(ctx, PP_FLOOR_MOD, row, MOST_IN_PIPELINE);
  return pp_add(ctx, ring, pp_with(ctx, PP_MUL, slot, PP_LINE_BYTES));
}

/* A row starts a column when the row before it has finished that column, and ends only after that
   row.  So rows end in order, and a ring holds the progress of those that are running: the number
   of columns, in all rows, that are known to be done.  */
static void emit_pipeline(pp_generator *g, pp_scope scope)
{
  pp_context *ctx = g->ctx;
  pp_run_of rows = pp_enter_loop(g, &scope, 1);
  scope.block = pp_when(ctx, scope.block, rows.range.condition);
  if (scope.in_team || !g->options->threads || rows.range.is_point ||
      pp_next_axis(g, &scope)->packed.n) {
    pp_emit_iterations(g, &scope, &rows, rows.range.first, rows.range.last);
    return;
  }
  pp_scope unfixed = scope;
  unfixed.span.depth++;
  unfixed.edges.n = 0;
  pp_range box = pp_enter_loop(g, &unfixed, 1).range;
  pp_expr *n_rows = fix_range(ctx, scope.block, &rows.range, 1);
  pp_expr *n_columns = fix_range(ctx, scope.block, &box, 1);
  pp_expr *threads =
      pp_emit_thread_count(g, &scope, pp_with(ctx, PP_MIN, n_rows, MOST_IN_PIPELINE));
  pp_expr *ring = pp_take_memory(g, &scope, pp_int(ctx, (int64_t)MOST_IN_PIPELINE * PP_LINE_BYTES));
  for (int i = 0; i < MOST_IN_PIPELINE; i++)
    pp_emit_store(ctx, scope.block,
                  pp_scratch_at(g, pp_index, progress_of(ctx, ring, pp_int(ctx, i))),
                  pp_int(ctx, 0));

  pp_expr *row = pp_open_tasks(g, &scope, threads, n_rows);
  pp_scope body = rows.body;
  move_into(&body, &scope);
  pp_emit_assign(ctx, body.block, rows.counter, pp_add(ctx, rows.range.first, row));
  pp_expr *own = progress_of(ctx, ring, row),
          *ahead = progress_of(ctx, ring, pp_with(ctx, PP_SUB, row, 1));
  pp_expr *start = pp_emit_let(ctx, body.block, "start", pp_mul(ctx, row, n_columns));
  pp_place_private(g, &body);

  pp_run_of columns = pp_enter_loop(g, &body, 1);
  pp_var *column = pp_var_new(ctx, pp_index, columns.counter->name);
  pp_range range = columns.range;
  range.first = pp_binary(ctx, PP_MAX, range.first, box.first);
  range.last = pp_binary(ctx, PP_MIN, range.last, box.last);
  range.is_point = false;
  pp_open_loop(ctx, &body.block, column, range);
  pp_expr *at = pp_ref(ctx, column);
  pp_expr *done = pp_add(ctx, start, pp_with(ctx, PP_ADD, pp_sub(ctx, at, box.first), 1));
  pp_emit_wait(ctx, body.block, ahead, pp_sub(ctx, done, n_columns));
  columns.range.first = columns.range.last = at;
  columns.range.is_point = true;
  pp_emit_iterations(g, &body, &columns, at, at);
  pp_emit_eval(ctx, body.block, pp_runtime_call(ctx, PP_RT_STORE_RELEASE, own, done));

  pp_emit_wait(ctx, scope.block, ahead, start);
  pp_emit_eval(ctx, scope.block,
               pp_runtime_call(ctx, PP_RT_STORE_RELEASE, own, pp_add(ctx, start, n_columns)));
}

void pp_emit_threaded(pp_generator *g, pp_scope scope)
{
  if (pp_next_axis(g, &scope)->run == PP_RUN_PIPELINE)
    emit_pipeline(g, scope);
  else if (is_blocked(g, &scope))
    emit_blocks(g, scope);
  else
    emit_chunks(g, scope);
}
