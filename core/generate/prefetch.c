/* Prefetches for lanes that go down the columns of a matrix.  The processor's own prefetchers stop
   at the end of a page, and here every step is in another.  */
#include "generate/generator.h"

enum { STEPS_AHEAD = 16 };

void pp_emit_prefetch(pp_context *ctx, pp_code *block, pp_expr *address)
{
  pp_emit_eval(ctx, block, pp_runtime_call(ctx, PP_RT_PREFETCH, address, NULL));
}

void pp_emit_prefetches(pp_generator *g, pp_code *block, const pp_instance *instance,
                        const pp_group *group, pp_var *counter, int steps)
{
  pp_context *ctx = g->ctx;
  bool *is_fetched = PP_NEW_ARRAY(ctx, bool, g->region->arrays.n);
  PP_EACH (access, instance->statement->accesses) {
    if (is_fetched[access->array->index] || pp_storage_of(instance->scope, access->array))
      continue;
    pp_expr *address = pp_place_at(g, instance, access)->args[0];
    pp_expr *along = pp_expr_slope(ctx, address, counter);
    pp_expr *across = pp_expr_slope(ctx, address, group->member);
    int bytes = pp_type_bytes(access->type);
    if (!along || !across || !pp_is_const(across, bytes) || pp_expr_has_op(address, PP_LOAD) ||
        (along->op == PP_CONST && along->integer < 512 && along->integer > -512))
      continue;
    is_fetched[access->array->index] = true;
    address = pp_expr_substitute(ctx, address, group->member, pp_ref(ctx, group->first));
    for (int step = 0; step < steps; step++) {
      pp_expr *row = pp_add(ctx, address, pp_with(ctx, PP_MUL, along, STEPS_AHEAD + step));
      for (int offset = 0; offset <= group->width * bytes; offset += PP_LINE_BYTES)
        pp_emit_prefetch(ctx, block, pp_with(ctx, PP_ADD, row, offset));
    }
  }
}
