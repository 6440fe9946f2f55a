/* Writes the schedule's tree of loops, from the outside in.

   A loop runs over the hull of its pieces' positions, and whatever the hulls admit beyond a piece
   is tested at its statement.  Only innermost loops are cut into ranges that need no test, so the
   code grows with the number of loops, and not with the number of ways in which they overlap.  */
#include "generate/sweep.h"

/* Separating more pieces than this may multiply the code.  */
enum { MOST_SEPARATED = 8 };

bool pp_is_crossed(const pp_generator *g, const pp_scope *scope, const pp_array *only)
{
  PP_EACH (edge, scope->edges)
    if ((!only || edge.dependence->source->array == only) &&
        pp_edge_crosses(g->pieces, &edge, scope->span.depth))
      return true;
  return false;
}

bool pp_is_innermost(const pp_generator *g, const pp_scope *scope)
{
  for (int i = scope->span.first; i < scope->span.end; i++)
    if (pp_piece_at(g, i)->depth > scope->span.depth)
      return false;
  return true;
}

/* The body of the next loop of SCOPE, with all its instances still in it.  */
static pp_scope body_of(pp_generator *g, const pp_scope *scope)
{
  pp_scope body = *scope;
  body.span.depth++;
  body.instances = PP_NEW_ARRAY(g->ctx, isl_set *, g->pieces->n);
  body.edges = pp_edges_in_body(g->ctx, g->pieces, body.span, &scope->edges);
  body.block = NULL;
  return body;
}

static isl_set *bound_to(pp_generator *g, const pp_scope *scope, int index, pp_var *counter,
                         long spread)
{
  isl_aff *position = pp_piece_at(g, index)->levels[scope->span.depth].position;
  return pp_bind(g->ctx, isl_set_copy(scope->instances[index]), isl_aff_copy(position), counter,
                 spread);
}

static isl_set *add_values(isl_set *values, isl_set *instances)
{
  isl_set *own = isl_set_params(instances);
  return values ? isl_set_union(values, own) : own;
}

pp_run_of pp_enter_loop(pp_generator *g, const pp_scope *scope, int width)
{
  pp_context *ctx = g->ctx;
  pp_run_of loop = {pp_var_new(ctx, pp_index, pp_next_axis(g, scope)->name), .step = width,
                    .body = body_of(g, scope)};
  isl_set *values = NULL;
  for (int i = scope->span.first; i < scope->span.end; i++) {
    isl_set *at_counter = bound_to(g, scope, i, loop.counter, 0);
    loop.body.instances[i] =
        PP_OWN(ctx, width == 1 ? isl_set_copy(at_counter)
                               : bound_to(g, scope, i, loop.counter, width - 1));
    values = add_values(values, at_counter);
  }
  loop.range = pp_range_of(ctx, values, loop.counter, scope->known);
  if (!loop.range.first || !loop.range.last) {
    pp_refuse(ctx, 0, "loop '%s' has no bound that can be computed", loop.counter->name);
    loop.range.first = loop.range.last = pp_int(ctx, 0);
  }
  loop.body.known = loop.range.inside;
  return loop;
}

pp_scope pp_enter_range(pp_generator *g, const pp_scope *scope, pp_var *first, pp_var *last,
                        int most)
{
  pp_context *ctx = g->ctx;
  pp_scope body = body_of(g, scope);
  for (int i = scope->span.first; i < scope->span.end; i++) {
    isl_set *from_first = bound_to(g, scope, i, first, most - 1);
    isl_aff *position = isl_aff_copy(pp_piece_at(g, i)->levels[scope->span.depth].position);
    body.instances[i] = PP_OWN(
        ctx, pp_bind(ctx, from_first, isl_aff_add_constant_si(position, most - 1), last, most - 1));
  }
  isl_set *known = isl_set_copy(scope->known);
  body.known = PP_OWN(ctx, pp_bind(ctx, known, pp_var_on(ctx, known, last), first, most - 1));
  return body;
}

pp_scope pp_narrowed(pp_generator *g, pp_scope scope, int first, int end)
{
  scope.span.first = first;
  scope.span.end = end;
  pp_edge_list edges = {0};
  PP_EACH (edge, scope.edges)
    if (edge.source >= first && edge.source < end && edge.sink >= first && edge.sink < end)
      PP_PUSH(g->ctx, edges, edge);
  scope.edges = edges;
  return scope;
}

void pp_emit_members(pp_generator *g, pp_scope scope)
{
  pp_context *ctx = g->ctx;
  isl_set **instances = PP_NEW_ARRAY(ctx, isl_set *, g->pieces->n);
  for (int i = scope.span.first; i < scope.span.end; i++)
    instances[i] = scope.instances[i];
  /* Jammed members keep their order; lanes come last, where the compiler can vectorise them.  */
  for (int k = 0; k < 2 * scope.n_groups; k++) {
    const pp_group *group = &scope.groups[k % scope.n_groups];
    if ((group->lanes > 0) != (k >= scope.n_groups))
      continue;
    isl_set *values = NULL;
    for (int i = scope.span.first; i < scope.span.end; i++) {
      isl_aff *position = isl_aff_copy(pp_piece_at(g, i)->levels[group->depth].position);
      instances[i] =
          PP_OWN(ctx, pp_bind(ctx, isl_set_copy(instances[i]), position, group->member, 0));
      values = add_values(values, isl_set_copy(instances[i]));
    }
    pp_range range = pp_range_of(ctx, values, group->member, scope.known);
    pp_code *loop = pp_open_loop(ctx, &scope.block, group->member, range);
    if (loop) {
      loop->independent = group->width > group->lanes && group->lanes > 0 && !g->errno_codes &&
                          group->depth < scope.span.depth - 1;
      loop->cold = !loop->independent;
    }
    scope.known = range.inside;
  }
  for (int i = scope.span.first; i < scope.span.end; i++)
    pp_emit_guarded(g, &scope, i, instances[i]);
}

/* Statements without a loop of their own.  */
static void emit_leaves(pp_generator *g, pp_scope scope)
{
  isl_set *full = scope.n_groups ? pp_full_groups(g, &scope) : NULL;
  if (!full) {
    pp_emit_members(g, scope);
    return;
  }
  pp_scope fast = scope;
  fast.known = PP_OWN(g->ctx, isl_set_intersect(isl_set_copy(scope.known), isl_set_copy(full)));
  pp_expr *test = pp_test_of(g->ctx, isl_set_copy(full), scope.known);
  if (!pp_is_const(test, true)) {
    pp_code *choice = pp_emit_if(g->ctx, scope.block, test);
    fast.block = choice->body;
    scope.block = choice->otherwise = pp_block(g->ctx);
    pp_emit_members(g, scope);
  }
  pp_emit_block(g, &fast, NULL);
}

static pp_code *new_loop(pp_generator *g, const pp_scope *scope, const pp_run_of *loop,
                         pp_expr *first, pp_expr *last)
{
  const pp_axis *axis = pp_next_axis(g, scope);
  pp_code *code = pp_emit_for(g->ctx, pp_block(g->ctx), loop->counter, first, last);
  code->step = loop->step;
  code->unroll = axis->unroll;
  code->location = axis->source ? axis->source->location : 0;
  return code;
}

/* Whether the iterations of the next loop of SCOPE, whose body is BODY, share no memory.  */
static bool is_independent(const pp_generator *g, const pp_scope *scope, const pp_scope *body)
{
  for (const pp_storage *own = body->storage; own && own->depth == body->span.depth;
       own = own->outer)
    if (!own->variable)
      return false;
  return !g->errno_codes && !pp_is_crossed(g, scope, NULL);
}

/* The loop from FIRST to LAST, in which every group is full.  */
static void emit_hot_loop(pp_generator *g, const pp_scope *scope, const pp_run_of *loop,
                          pp_scope body, pp_expr *first, pp_expr *last)
{
  pp_code *code = new_loop(g, scope, loop, first, last);
  bool has_lanes = false;
  for (int k = 0; k < body.n_groups; k++)
    has_lanes |= body.groups[k].lanes > 0;
  code->independent = !has_lanes && is_independent(g, scope, &body);
  pp_emit_block(g, &body, code);
}

typedef struct {
  pp_scope hot; /* its block is to get the loop from FIRST to LAST */
  pp_expr *first, *last;
  pp_scope edge; /* one iteration */
} parted_loop;

/* Runs the iterations that FULL admits as one hot loop, and the others one by one.  The code for
   the others is written once, for both ends.  The hot loop has the step HOT_STEP.  */
static parted_loop part_loop(pp_context *ctx, const pp_run_of *loop, pp_scope body, pp_range full,
                             pp_expr *first, pp_expr *last, int hot_step)
{
  pp_code *block = body.block;
  pp_expr *next = pp_emit_let(ctx, block, "next", first);
  last = pp_emit_let(ctx, block, "last", last);
  pp_expr *hot_last = full.last ? pp_binary(ctx, PP_MIN, last, full.last) : last;
  hot_last = pp_emit_let(ctx, block, "full", pp_with(ctx, PP_SUB, hot_last, hot_step - loop->step));
  pp_expr *is_hot =
      pp_binary(ctx, PP_AND_THEN, full.condition, pp_binary(ctx, PP_LE, next, hot_last));
  if (full.first)
    is_hot = pp_binary(ctx, PP_AND_THEN, is_hot, pp_binary(ctx, PP_GE, next, full.first));
  pp_code *outer = pp_emit_while(ctx, block, pp_binary(ctx, PP_LE, next, last));
  pp_code *choice = pp_emit_if(ctx, outer->body, is_hot);
  pp_scope hot = body;
  hot.block = pp_block(ctx);
  hot.known = full.inside;
  pp_emit(ctx, choice->body, hot.block);
  pp_expr *done = pp_with(ctx, PP_FLOOR_DIV, pp_sub(ctx, hot_last, next), hot_step);
  done = pp_with(ctx, PP_ADD, pp_with(ctx, PP_MUL, done, hot_step), hot_step - loop->step);
  pp_emit_assign(ctx, choice->body, next->var, pp_add(ctx, next, done));

  body.block = choice->otherwise = pp_block(ctx);
  pp_emit_assign(ctx, body.block, loop->counter, next);
  pp_emit_assign(ctx, outer->body, next->var, pp_with(ctx, PP_ADD, next, loop->step));
  return (parted_loop){hot, next, hot_last, body};
}

/* False if the loop has no range in which all its statements run, or none that is worth having.  */
static bool emit_innermost(pp_generator *g, const pp_scope *scope, const pp_run_of *loop,
                           pp_scope body, pp_expr *first, pp_expr *last)
{
  pp_context *ctx = g->ctx;
  isl_set *full = pp_full_groups(g, &body);
  pp_range range = {0};
  if (full)
    range = pp_range_of(ctx, isl_set_copy(full), loop->counter, body.known);
  pp_scope hot = body;
  hot.known = range.inside;
  const pp_sweep *sweep = full && body.n_groups ? pp_plan_sweep(g, &hot, loop->counter) : NULL;
  if (sweep) {
    parted_loop parts = part_loop(ctx, loop, body, range, first, last, sweep->lanes);
    pp_code *code = new_loop(g, scope, loop, parts.first, parts.last);
    code->step = sweep->lanes;
    pp_emit_sweep(g, sweep, &parts.hot, code);
    pp_emit_members(g, parts.edge);
    return true;
  }
  if (full && !range.first && !range.last && pp_is_const(range.condition, true)) {
    emit_hot_loop(g, scope, loop, body, first, last);
    return true;
  }
  int n_pieces = body.span.end - body.span.first;
  bool has_borders = false;
  for (int i = body.span.first; i < body.span.end && full; i++)
    has_borders |= pp_has_borders(pp_piece_at(g, i)->statement);
  if (body.n_groups == 0 && n_pieces <= MOST_SEPARATED && !has_borders) {
    pp_run_of placed = *loop;
    placed.body = body;
    pp_emit_separated(g, &placed, body.block, first, last, is_independent(g, scope, &body));
    return true;
  }
  if (!full)
    return false;
  parted_loop parts = part_loop(ctx, loop, body, range, first, last, loop->step);
  emit_hot_loop(g, scope, loop, parts.hot, parts.first, parts.last);
  pp_emit_members(g, parts.edge);
  return true;
}

static void emit_plain(pp_generator *g, const pp_scope *scope, const pp_run_of *loop,
                       pp_expr *first, pp_expr *last)
{
  pp_context *ctx = g->ctx;
  const pp_axis *axis = pp_next_axis(g, scope);
  pp_scope body = loop->body;
  body.block = scope->block;
  pp_code *code = NULL;
  int n_buffers = g->n_buffers;
  if (loop->range.is_point && first == loop->range.first && last == loop->range.last) {
    pp_emit_assign(ctx, body.block, loop->counter, first);
  } else {
    if (pp_is_innermost(g, &body) && axis->packed.n == 0) {
      pp_place_private(g, &body);
      if (emit_innermost(g, scope, loop, body, first, last))
        return;
    }
    isl_set *chamber = axis->packed.n ? NULL : pp_regular_chamber(g, scope, &body);
    if (chamber) {
      pp_range range = pp_range_of(ctx, isl_set_copy(chamber), loop->counter, body.known);
      parted_loop parts = part_loop(ctx, loop, body, range, first, last, loop->step);
      pp_emit_body(g, parts.edge);
      body = parts.hot;
      first = parts.first;
      last = parts.last;
    }
    code = new_loop(g, scope, loop, first, last);
    pp_emit(ctx, body.block, code);
    body.block = code->body;
  }
  PP_EACH (array, axis->packed)
    pp_pack(g, &body, array);
  pp_emit_body(g, body);
  if (code && !body.n_groups && g->n_buffers == n_buffers && pp_unroll_window(ctx, code))
    code->independent = is_independent(g, scope, &body);
}

/* Jammed groups are whole: the iterations that are left over run one by one.  */
static void emit_jammed(pp_generator *g, const pp_scope *scope, pp_run_of loop, pp_expr *first,
                        pp_expr *last)
{
  pp_context *ctx = g->ctx;
  first = pp_emit_let(ctx, scope->block, "first", first);
  pp_expr *count = pp_with(ctx, PP_MAX, pp_with(ctx, PP_ADD, pp_sub(ctx, last, first), 1), 0);
  pp_expr *whole = pp_sub(ctx, count, pp_with(ctx, PP_FLOOR_MOD, count, loop.step));
  pp_expr *rest = pp_emit_let(ctx, scope->block, "rest", pp_add(ctx, first, whole));

  pp_var *member = loop.body.groups[loop.body.n_groups - 1].member;
  isl_set *known = loop.body.known;
  isl_aff *end = isl_aff_add_constant_si(pp_var_on(ctx, known, member), 1 - loop.step);
  isl_set *of_last =
      pp_bind(ctx, isl_set_copy(known), pp_var_on(ctx, known, loop.counter), member, 0);
  of_last = pp_bind(ctx, pp_unbind(ctx, of_last, loop.counter), end, loop.counter, 0);
  loop.body.known =
      PP_OWN(ctx, isl_set_intersect(isl_set_copy(known), pp_unbind(ctx, of_last, member)));
  if (isl_set_is_empty(loop.body.known) == isl_bool_false)
    emit_plain(g, scope, &loop, first, pp_with(ctx, PP_SUB, rest, 1));

  pp_run_of single = pp_enter_loop(g, scope, 1);
  emit_plain(g, scope, &single, rest, last);
}

void pp_emit_iterations(pp_generator *g, const pp_scope *scope, const pp_run_of *loop,
                        pp_expr *first, pp_expr *last)
{
  if (loop->step > 1 && !loop->body.groups[loop->body.n_groups - 1].lanes) {
    emit_jammed(g, scope, *loop, first, last);
    return;
  }
  if (loop->step == 1 || !pp_is_crossed(g, scope, NULL)) {
    emit_plain(g, scope, loop, first, last);
    return;
  }
  pp_scope apart = *scope;
  pp_open_partials(g, &apart, loop->step, true);
  pp_run_of lanes = *loop;
  lanes.body.storage = apart.storage;
  lanes.body.scratch_used = apart.scratch_used;
  emit_plain(g, &apart, &lanes, first, last);
  pp_close_partials(g, &apart, scope, loop->step);
}

static void emit_loop(pp_generator *g, pp_scope scope)
{
  const pp_axis *axis = pp_next_axis(g, &scope);
  if (axis->run == PP_RUN_CONTRACTION && pp_emit_contraction(g, scope))
    return;
  if (axis->run == PP_RUN_THREADS || axis->run == PP_RUN_PIPELINE || axis->threaded) {
    pp_emit_threaded(g, scope);
    return;
  }
  pp_run_of loop = pp_enter_groups(g, &scope);
  if (pp_is_const(loop.range.condition, false))
    return;
  scope.block = pp_when(g->ctx, scope.block, loop.range.condition);
  pp_emit_iterations(g, &scope, &loop, loop.range.first, loop.range.last);
}

void pp_emit_body(pp_generator *g, pp_scope scope)
{
  pp_place_private(g, &scope);
  int depth = scope.span.depth;
  for (int first = scope.span.first, end; first < scope.span.end && !pp_failed(g->ctx);
       first = end) {
    end = first;
    while (end < scope.span.end && pp_is_clocked(g, end))
      end++;
    if (end > first + 1) {
      pp_emit_clocked(g, pp_narrowed(g, scope, first, end));
      continue;
    }
    if (pp_piece_at(g, first)->depth > depth) {
      end = pp_loop_span(g->pieces, first, depth).end;
      emit_loop(g, pp_narrowed(g, scope, first, end));
      continue;
    }
    end = first + 1;
    while (end < scope.span.end && pp_piece_at(g, end)->depth == depth)
      end++;
    emit_leaves(g, pp_narrowed(g, scope, first, end));
  }
}
