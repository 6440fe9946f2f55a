/* Cuts an innermost loop into one loop for each set of statements that run together.  isl's AST
   generator finds the cuts; with one loop to cut, it is quick.  */
#include "generate/generator.h"

typedef struct {
  pp_generator *g;
  const pp_run_of *loop;
  pp_instance *instances; /* by piece */
  pp_expr *first, *last;
  bool independent;
} separator;

static void emit_node(separator *s, pp_code *block, isl_ast_node *node, bool in_loop);

static pp_expr *call_argument(pp_context *ctx, isl_ast_expr *call)
{
  return pp_expr_from_ast(ctx, isl_ast_expr_op_get_arg(call, 1));
}

static void emit_call(separator *s, pp_code *block, isl_ast_node *node, bool in_loop)
{
  pp_context *ctx = s->g->ctx;
  isl_ast_expr *call = isl_ast_node_user_get_expr(node), *callee = isl_ast_expr_op_get_arg(call, 0);
  isl_id *id = isl_ast_expr_id_get_id(callee);
  if (id) {
    pp_expr *position = call_argument(ctx, call);
    if (!in_loop && s->first)
      block = pp_when(ctx, block,
                      pp_binary(ctx, PP_AND_THEN, pp_binary(ctx, PP_GE, position, s->first),
                                pp_binary(ctx, PP_LE, position, s->last)));
    pp_emit_assign(ctx, block, s->loop->counter, position);
    pp_emit_instance(s->g, block, isl_id_get_user(id));
  }
  isl_id_free(id);
  isl_ast_expr_free(callee);
  isl_ast_expr_free(call);
}

static void emit_for(separator *s, pp_code *block, isl_ast_node *node)
{
  pp_context *ctx = s->g->ctx;
  pp_expr *counter = pp_expr_from_ast(ctx, isl_ast_node_for_get_iterator(node));
  pp_expr *first = pp_expr_from_ast(ctx, isl_ast_node_for_get_init(node));
  pp_expr *test = pp_expr_from_ast(ctx, isl_ast_node_for_get_cond(node));
  pp_expr *step = pp_expr_from_ast(ctx, isl_ast_node_for_get_inc(node));
  if (pp_failed(ctx))
    return;
  /* isl's default options make the test a comparison of the counter with one bound.  */
  pp_expr *last = pp_with(ctx, PP_SUB, test->args[1], test->op == PP_LT);
  if (s->first) {
    pp_expr *skipped = pp_with(ctx, PP_MAX, pp_sub(ctx, s->first, first), 0);
    skipped =
        pp_with(ctx, PP_FLOOR_DIV, pp_with(ctx, PP_ADD, skipped, step->integer - 1), step->integer);
    first = pp_add(ctx, first, pp_mul(ctx, skipped, step));
    last = pp_binary(ctx, PP_MIN, last, s->last);
  }
  pp_code *loop = pp_emit_for(ctx, block, counter->var, first, last);
  loop->step = step->integer;
  loop->independent = s->independent;
  emit_node(s, loop->body, isl_ast_node_for_get_body(node), true);
}

/* Takes NODE.  */
static void emit_node(separator *s, pp_code *block, isl_ast_node *node, bool in_loop)
{
  pp_context *ctx = s->g->ctx;
  enum isl_ast_node_type type = isl_ast_node_get_type(node);
  if (type == isl_ast_node_user) {
    emit_call(s, block, node, in_loop);
  } else if (type == isl_ast_node_for) {
    emit_for(s, block, node);
  } else if (type == isl_ast_node_if) {
    pp_code *choice =
        pp_emit_if(ctx, block, pp_condition_from_ast(ctx, isl_ast_node_if_get_cond(node)));
    emit_node(s, choice->body, isl_ast_node_if_get_then_node(node), in_loop);
    if (isl_ast_node_if_has_else_node(node) == isl_bool_true)
      emit_node(s, choice->otherwise = pp_block(ctx), isl_ast_node_if_get_else_node(node), in_loop);
  } else if (type == isl_ast_node_block) {
    isl_ast_node_list *children = isl_ast_node_block_get_children(node);
    for (int i = 0; i < isl_ast_node_list_size(children); i++)
      emit_node(s, block, isl_ast_node_list_get_at(children, i), in_loop);
    isl_ast_node_list_free(children);
  }
  isl_ast_node_free(node);
}

/* { piece[x] -> [x, index] } for the positions x at which the piece INDEX runs.  */
static isl_map *dates_of(separator *s, int index)
{
  pp_context *ctx = s->g->ctx;
  isl_set *runs = isl_set_params(isl_set_copy(s->loop->body.instances[index]));
  runs = isl_set_add_dims(isl_set_from_params(runs), isl_dim_set, 1);
  runs = pp_bind(ctx, runs, pp_coordinate(runs, 0), s->loop->counter, 0);
  isl_map *dates = isl_set_identity(pp_unbind(ctx, runs, s->loop->counter));
  dates = isl_map_fix_si(isl_map_add_dims(dates, isl_dim_out, 1), isl_dim_out, 1, index);
  return isl_map_set_tuple_id(dates, isl_dim_in,
                              isl_id_alloc(ctx->isl, "piece", &s->instances[index]));
}

void pp_emit_separated(pp_generator *g, const pp_run_of *loop, pp_code *block, pp_expr *first,
                       pp_expr *last, bool independent)
{
  pp_context *ctx = g->ctx;
  const pp_scope *body = &loop->body;
  separator s = {g, loop, PP_NEW_ARRAY(ctx, pp_instance, g->pieces->n), .independent = independent};
  if (first != loop->range.first || last != loop->range.last) {
    s.first = first;
    s.last = last;
  }
  isl_union_map *dates = isl_union_map_empty(isl_set_get_space(g->region->context));
  for (int i = body->span.first; i < body->span.end; i++) {
    s.instances[i] = pp_instance_of(g, body, i, body->instances[i]);
    dates = isl_union_map_add_map(dates, dates_of(&s, i));
  }
  /* The loop may be empty, so only what was known before it holds.  */
  isl_set *known = isl_set_copy(body->known);
  isl_id *counter = pp_var_id(ctx, loop->counter);
  int place = isl_set_find_dim_by_id(known, isl_dim_param, counter);
  if (place >= 0)
    known = isl_set_drop_constraints_involving_dims(known, isl_dim_param, place, 1);
  isl_id_free(counter);
  isl_ast_build *build = isl_ast_build_from_context(pp_unbind(ctx, known, loop->counter));
  isl_id_list *iterators = isl_id_list_alloc(ctx->isl, 2);
  for (int i = 0; i < 2; i++)
    iterators =
        isl_id_list_add(iterators, pp_var_id(ctx, pp_var_new(ctx, pp_index, loop->counter->name)));
  build = isl_ast_build_set_iterators(build, iterators);
  build = isl_ast_build_set_options(
      build, isl_union_map_read_from_str(ctx->isl, "{ [x, piece] -> separate[level] }"));
  emit_node(&s, block, isl_ast_build_node_from_schedule_map(build, dates), false);
  isl_ast_build_free(build);
}
