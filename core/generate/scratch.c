/* Scratch memory.  One allocation, made before anything is written, holds what the threads share
   and then a part for each thread.  Scopes take from their part as from a stack.  */
#include "generate/generator.h"

/* No allocation of this size succeeds, and sums of such sizes do not overflow.  */
static const double HUGE_BYTES = 0x1p50;
/* What `auto` may take beyond the size of the program's own arrays.  */
static const double SPARE_BYTES = 6 << 20;

int64_t pp_constant_limit(const pp_expr *size)
{
  if (size->op == PP_CONST)
    return size->integer;
  if (size->op != PP_MIN)
    return INT64_MAX;
  int64_t a = pp_constant_limit(size->args[0]), b = pp_constant_limit(size->args[1]);
  return a < b ? a : b;
}

pp_expr *pp_upper_bound(pp_generator *g, const pp_scope *scope, isl_set *set, isl_aff *value)
{
  pp_context *ctx = g->ctx;
  isl_set *context = g->region->context;
  pp_var *var = pp_var_new(ctx, pp_index, "size");
  set = isl_set_intersect_params(set, isl_set_copy(scope->known));
  set = isl_set_params(pp_bind(ctx, set, value, var, 0));
  for (int i = isl_set_dim(set, isl_dim_param) - 1; i >= 0; i--) {
    isl_id *id = isl_set_get_dim_id(set, isl_dim_param, i);
    if (id && isl_id_get_user(id) != var && isl_set_find_dim_by_id(context, isl_dim_param, id) < 0)
      set = isl_set_remove_divs(isl_set_project_out(set, isl_dim_param, i, 1));
    isl_id_free(id);
  }
  pp_expr *most = pp_range_of(ctx, set, var, context).last;
  if (!most) {
    pp_refuse(ctx, 0, "a temporary array has no size that can be computed in advance");
    return pp_int(ctx, 0);
  }
  /* A small constant makes better addresses than a tighter bound.  */
  enum { SMALL = 64 };
  return pp_constant_limit(most) < SMALL ? pp_int(ctx, pp_constant_limit(most)) : most;
}

pp_expr *pp_size_product(pp_generator *g, pp_expr *a, pp_expr *b)
{
  pp_context *ctx = g->ctx;
  if (pp_is_const(b, 1))
    return a;
  if (a->op == PP_CONST && b->op == PP_CONST &&
      (double)a->integer * (double)b->integer < HUGE_BYTES)
    return pp_mul(ctx, a, b);
  pp_expr *product = pp_mul(ctx, pp_convert(ctx, pp_double, a), pp_convert(ctx, pp_double, b));
  product = pp_binary(ctx, PP_MIN, product, pp_real(ctx, pp_double, HUGE_BYTES));
  return pp_emit_let(ctx, g->sizing, "bytes", pp_convert(ctx, pp_index, product));
}

static pp_expr *aligned(pp_context *ctx, pp_expr *value)
{
  return pp_with(ctx, PP_AND, pp_with(ctx, PP_ADD, value, PP_LINE_BYTES - 1), -PP_LINE_BYTES);
}

pp_expr *pp_take_scratch(pp_generator *g, pp_scope *scope, pp_expr *bytes)
{
  pp_context *ctx = g->ctx;
  g->has_scratch = true;
  g->n_buffers++;
  pp_expr *address =
      pp_emit_let(ctx, scope->block, "scratch", pp_add(ctx, scope->scratch, scope->scratch_used));
  scope->scratch_used =
      pp_emit_let(ctx, g->sizing, "used", pp_add(ctx, scope->scratch_used, aligned(ctx, bytes)));
  pp_var *total = scope->in_team ? g->thread_bytes : g->shared_bytes;
  pp_emit_assign(ctx, g->sizing, total,
                 pp_binary(ctx, PP_MAX, pp_ref(ctx, total), scope->scratch_used));
  return address;
}

pp_expr *pp_scratch_at(pp_generator *g, pp_type type, pp_expr *address)
{
  pp_memory *memory = PP_NEW(g->ctx, pp_memory);
  *memory = (pp_memory){.name = "scratch",
                        .alignment = type.bits / 8,
                        .cannot_trap = true,
                        .group = g->region->arrays.n + 1};
  if (type.kind == PP_OPAQUE || memory->alignment > (int)sizeof(double))
    memory->alignment = 1;
  return pp_load(g->ctx, type, address, memory);
}

void pp_start_scratch(pp_generator *g, pp_scope *scope)
{
  pp_context *ctx = g->ctx;
  g->sizing = pp_block(ctx);
  g->shared_bytes = pp_emit_let(ctx, g->sizing, "shared_bytes", pp_int(ctx, 0))->var;
  g->thread_bytes = pp_emit_let(ctx, g->sizing, "thread_bytes", pp_int(ctx, 0))->var;
  g->scratch = pp_emit_let(ctx, g->sizing, "scratch", pp_const(ctx, pp_pointer, 0))->var;
  scope->scratch = pp_ref(ctx, g->scratch);
  scope->scratch_used = pp_int(ctx, 0);
}

void pp_use_thread_scratch(pp_generator *g, pp_scope *scope, pp_expr *number)
{
  pp_context *ctx = g->ctx;
  pp_expr *offset =
      pp_add(ctx, pp_ref(ctx, g->shared_bytes), pp_mul(ctx, number, pp_ref(ctx, g->thread_bytes)));
  scope->scratch =
      pp_emit_let(ctx, scope->block, "own", pp_add(ctx, pp_ref(ctx, g->scratch), offset));
  scope->scratch_used = pp_int(ctx, 0);
}

pp_expr *pp_emit_allocation(pp_generator *g, pp_code **block)
{
  pp_context *ctx = g->ctx;
  pp_emit(ctx, *block, g->sizing);
  if (!g->has_scratch)
    return NULL;
  pp_expr *shared = pp_ref(ctx, g->shared_bytes), *each = pp_ref(ctx, g->thread_bytes);
  pp_expr *limit = g->schedule->is_automatic
                       ? pp_add(ctx, g->region->footprint, pp_real(ctx, pp_double, SPARE_BYTES))
                       : pp_real(ctx, pp_double, HUGE_BYTES / 1024);
  /* The number of threads is left out, since it must not decide which code runs.  */
  pp_expr *fits =
      pp_binary(ctx, PP_LE, pp_convert(ctx, pp_double, pp_add(ctx, shared, each)), limit);
  *block = pp_emit_guard(g, *block, fits, "it would need too much scratch memory");
  pp_expr *bytes =
      pp_add(ctx, shared, g->max_threads ? pp_mul(ctx, each, pp_ref(ctx, g->max_threads)) : each);
  pp_expr *memory = pp_emit_let(
      ctx, *block, "memory",
      pp_runtime_call(ctx, PP_RT_MALLOC, pp_with(ctx, PP_ADD, bytes, PP_LINE_BYTES), NULL));
  pp_expr *number = pp_convert(ctx, pp_index, memory);
  *block = pp_emit_guard(g, *block, pp_with(ctx, PP_NE, number, 0),
                         "no scratch memory could be allocated");
  pp_emit_assign(ctx, *block, g->scratch,
                 pp_add(ctx, memory, pp_sub(ctx, aligned(ctx, number), number)));
  return pp_runtime_call(ctx, PP_RT_FREE, memory, NULL);
}
