/* An independent loop along rows, in vectors whose stores are aligned.

       first   |       |       |       |     last
         [ head  ]                     [ tail  ]
               [  at   ][  at   ][  at  ]

   The head and the tail overlap their neighbours, so no iteration is left for scalar code.  They
   are computed before the others and stored after them, so every vector reads the old values.  */
#include "generate/block.h"

/* Of the statements, in all their jammed copies.  */
enum { MOST_COST = 150 };
/* In so short a row, one more vector costs more than alignment saves.  */
enum { FEW_VECTORS = 6 };

/* The address that the loop writes first, or NULL if GCC's vectoriser does better.  */
static pp_expr *leading_store(const pp_copier *w, pp_var *counter, int widest, int *bytes)
{
  pp_context *ctx = w->g->ctx;
  pp_expr *leading = NULL;
  for (int i = w->scope->span.first; i < w->scope->span.end; i++)
    PP_EACH (access, w->instances[i].statement->accesses) {
      pp_expr *place = pp_place_at(w->g, &w->instances[i], access);
      if (place->op != PP_LOAD)
        continue;
      pp_expr *slope = pp_expr_slope(ctx, place->args[0], counter);
      int size = pp_type_bytes(access->type);
      /* GCC narrows the arithmetic on small integers.  */
      if (!slope || (size < 4 && size < widest) ||
          !(pp_is_const(slope, size) || (pp_is_const(slope, 0) && !access->is_write)))
        return NULL;
      if (access->is_write && !leading) {
        leading = place->args[0];
        *bytes = size;
      }
    }
  return leading;
}

/* Lets registers stand for every cell that is written.  */
static bool hold_written(pp_copier *w, pp_var *counter)
{
  pp_copier own = *w;
  w->uses.n = w->uses.capacity = 0;
  PP_EACH (use, own.uses)
    PP_PUSH(w->g->ctx, w->uses, use);
  PP_EACH (use, w->uses) {
    pp_use *leader = &w->uses.at[use.leader];
    if (!use.access->is_write || leader->is_promoted)
      continue;
    if (leader->place->op == PP_LOAD && !pp_can_hold(w, use.leader, counter))
      return false;
    leader->is_promoted = true;
  }
  return true;
}

/* Computes the vector that starts at FIRST into registers.  */
static pp_copier compute(pp_copier w, pp_code *block, pp_var *first)
{
  pp_context *ctx = w.g->ctx;
  pp_group *lanes = PP_NEW(ctx, pp_group);
  *lanes = *w.lanes;
  lanes->first = first;
  w.lanes = lanes;
  w.block = pp_block(ctx);
  pp_write_copies(&w);
  pp_load_registers(&w, block);
  pp_emit(ctx, block, w.block);
  return w;
}

void pp_emit_pointwise(pp_copier w, pp_code **block, pp_code *loop)
{
  pp_context *ctx = w.g->ctx;
  int widest = pp_scope_lane_bytes(w.g, w.scope), bytes = 0, cost = 0;
  int lanes = widest ? w.g->variant->vector_bytes / widest : 0;
  for (int i = w.scope->span.first; i < w.scope->span.end; i++)
    cost += pp_statement_cost(w.instances[i].statement);
  for (int k = 0; k < w.scope->n_groups; k++)
    cost *= w.scope->groups[k].width;
  /* Only the deepest loops of a nest repay the code.  */
  bool is_hot =
      w.instances[w.scope->span.first].statement->depth == w.g->deepest && w.scope->span.depth > 1;
  if (lanes < 4 || pp_is_short_loop(loop) || cost > MOST_COST || !is_hot || loop->step != 1 ||
      loop->unroll > 1)
    return;
  pp_expr *address = leading_store(&w, loop->var, widest, &bytes);
  if (!address || !hold_written(&w, loop->var))
    return;
  w.lanes = &(pp_group){.member = loop->var, .width = lanes, .lanes = lanes};

  pp_expr *first = loop->first = pp_emit_let(ctx, *block, "first", loop->first);
  loop->last = pp_emit_let(ctx, *block, "last", loop->last);
  pp_expr *tail = pp_emit_let(ctx, *block, "tail", pp_with(ctx, PP_SUB, loop->last, lanes - 1));
  pp_code *choice = pp_emit_if(ctx, *block, pp_binary(ctx, PP_LE, first, tail));
  *block = choice->otherwise = pp_block(ctx);
  pp_emit_assign(ctx, choice->body, loop->var, first);
  pp_copier ends[] = {compute(w, choice->body, first->var), compute(w, choice->body, tail->var)};

  for (int k = 0; k < w.scope->n_groups; k++)
    address = pp_expr_substitute(ctx, address, w.scope->groups[k].member,
                                 pp_ref(ctx, w.scope->groups[k].first));
  pp_expr *past =
      pp_with(ctx, PP_FLOOR_MOD,
              pp_with(ctx, PP_FLOOR_DIV, pp_convert(ctx, pp_index, address), bytes), lanes);
  past = pp_select(ctx, pp_with(ctx, PP_LT, pp_sub(ctx, tail, first), (int64_t)FEW_VECTORS * lanes),
                   pp_int(ctx, 0), past);
  pp_var *at = pp_var_new(ctx, pp_index, loop->var->name);
  pp_code *middle =
      pp_emit_for(ctx, choice->body, at, pp_sub(ctx, pp_with(ctx, PP_ADD, first, lanes), past),
                  pp_with(ctx, PP_SUB, tail, 1));
  middle->step = lanes;
  middle->location = loop->location;
  pp_copier each = compute(w, middle->body, at);
  pp_store_registers(&each, middle->body);
  for (int i = 0; i < 2; i++)
    pp_store_registers(&ends[i], choice->body);
}
