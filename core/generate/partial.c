/* Partial results, for reductions that cross a loop on threads or in lanes.  Each chunk or lane
   accumulates into a copy of its own, and the copies are added up in a fixed order, so the result
   depends neither on the number of threads nor on the processor.  */
#include "generate/generator.h"

#include <math.h>

static bool accumulates(const pp_access *access, const pp_statement *like)
{
  const pp_statement *own = access->statement;
  if (!own->accumulator || (!access->is_write && access != own->accumulator))
    return false;
  bool is_sum = own->reduction == PP_ADD || own->reduction == PP_SUB;
  bool has_op = is_sum ? like->reduction == PP_ADD || like->reduction == PP_SUB
                       : like->reduction == own->reduction;
  return has_op && access->is_exact && pp_type_equal(access->type, like->target->type) &&
         (!access->is_conditional || access->array->is_private) && !access->type.host;
}

/* A statement of SCOPE that writes ARRAY.  */
static const pp_statement *writer_of(const pp_generator *g, const pp_scope *scope,
                                     const pp_array *array)
{
  for (int i = scope->span.first; i < scope->span.end; i++)
    if (pp_piece_at(g, i)->statement->target->array == array)
      return pp_piece_at(g, i)->statement;
  return NULL;
}

bool pp_can_run_apart(pp_generator *g, const pp_scope *scope)
{
  PP_EACH (array, g->region->arrays) {
    if (!pp_is_crossed(g, scope, array))
      continue;
    const pp_statement *writer = writer_of(g, scope, array);
    for (int i = scope->span.first; i < scope->span.end; i++)
      PP_EACH (access, pp_piece_at(g, i)->statement->accesses)
        if (access->array == array && !(writer && accumulates(access, writer)))
          return false;
  }
  return true;
}

static pp_expr *identity(pp_context *ctx, const pp_statement *statement)
{
  pp_type type = statement->target->type;
  pp_op op = statement->reduction;
  if (type.kind == PP_FLOAT) {
    double most = type.bits == 32 ? 0x1.fffffep127 : 0x1.fffffffffffffp1023;
    if (statement->value->op == PP_SELECT) /* it does not assume that all values are finite */
      most = INFINITY;
    return pp_real(ctx, type,
                   op == PP_MUL                     ? 1
                   : op == PP_MIN                   ? most
                   : op == PP_MAX                   ? -most
                   : op == PP_FMIN || op == PP_FMAX ? NAN
                                                    : -0.0);
  }
  int64_t most = type.is_unsigned ? -1 : (int64_t)(UINT64_MAX >> (65 - type.bits));
  if (type.kind == PP_BOOL)
    return pp_const(ctx, type, op == PP_AND || op == PP_MUL || op == PP_MIN);
  return pp_const(ctx, type,
                  op == PP_MUL   ? 1
                  : op == PP_AND ? -1
                  : op == PP_MIN ? most
                  : op == PP_MAX ? ~most
                                 : 0);
}

void pp_open_partials(pp_generator *g, pp_scope *scope, int count, bool in_lanes)
{
  pp_context *ctx = g->ctx;
  PP_EACH (array, g->region->arrays) {
    if (!pp_is_crossed(g, scope, array))
      continue;
    const pp_statement *writer = writer_of(g, scope, array);
    pp_type type = writer->target->type;
    int element = pp_type_bytes(type);
    pp_storage *box = pp_box_for(g, scope, array, in_lanes ? count * element : element);
    pp_expr *bytes = box->bytes;
    if (in_lanes) {
      box->lane_depth = scope->span.depth;
    } else { /* chunks do not share a cache line */
      box->bytes = pp_with(ctx, PP_ADD, box->bytes, PP_LINE_BYTES);
      bytes = pp_size_product(g, box->bytes, pp_int(ctx, count));
    }
    box->base = pp_take_memory(g, scope, bytes);
    pp_var *offset = pp_var_new(ctx, pp_index, "offset");
    pp_code *clear =
        pp_emit_for(ctx, scope->block, offset, pp_int(ctx, 0), pp_with(ctx, PP_SUB, bytes, 1));
    clear->step = element;
    pp_emit_store(ctx, clear->body,
                  pp_scratch_at(g, type, pp_add(ctx, box->base, pp_ref(ctx, offset))),
                  identity(ctx, writer));
    scope->storage = box;
  }
}

void pp_select_partials(pp_generator *g, pp_scope *scope, const pp_scope *outer, pp_expr *number)
{
  for (const pp_storage *all = scope->storage; all != outer->storage; all = all->outer) {
    pp_storage *own = PP_NEW(g->ctx, pp_storage);
    *own = *all;
    own->base = pp_add(g->ctx, all->base, pp_mul(g->ctx, number, all->bytes));
    own->outer = scope->storage;
    scope->storage = own;
  }
}

/* A partial result is cleared once it is added, since several statements may have the same cell. */
static void add_up(pp_generator *g, const pp_scope *outer, int index, const pp_storage *box,
                   int count)
{
  pp_context *ctx = g->ctx;
  const pp_statement *statement = pp_piece_at(g, index)->statement;
  const pp_access *target = statement->target;
  pp_instance instance;
  pp_code *body = pp_emit_cells(g, outer, index, target, &instance);
  pp_var *part = pp_var_new(ctx, pp_index, "part");
  body = pp_emit_for(ctx, body, part, pp_int(ctx, 0), pp_int(ctx, count - 1))->body;
  pp_expr *apart = box->lane_depth < 0 ? box->bytes : pp_int(ctx, pp_type_bytes(target->type));
  pp_expr *address = pp_expr_at(g, &instance, pp_stored_address(g, box, target));
  pp_expr *partial =
      pp_scratch_at(g, target->type, pp_add(ctx, address, pp_mul(ctx, pp_ref(ctx, part), apart)));
  pp_expr *total = pp_place_at(g, &instance, target);
  pp_expr *sum = pp_expr_new(ctx, statement->reduction == PP_SUB ? PP_ADD : statement->reduction,
                             target->type, 2, (pp_expr *[]){total, partial});
  sum->type.wraps |= sum->type.kind == PP_INT;
  if (statement->value->op == PP_SELECT && target->type.kind == PP_FLOAT)
    sum = pp_select(ctx,
                    pp_binary(ctx, statement->reduction == PP_MAX ? PP_GT : PP_LT, partial, total),
                    partial, total);
  pp_emit_store(ctx, body, total, sum);
  pp_emit_store(ctx, body, partial, identity(ctx, statement));
}

void pp_close_partials(pp_generator *g, const pp_scope *scope, const pp_scope *outer, int count)
{
  for (const pp_storage *box = scope->storage; box != outer->storage; box = box->outer)
    for (int i = scope->span.first; i < scope->span.end; i++)
      if (pp_piece_at(g, i)->statement->target->array == box->array)
        add_up(g, outer, i, box, count);
}
