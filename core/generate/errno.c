/* Keeps errno: afterwards it has the code of the last call, in the order of the source, that set
   it, on whichever thread that ran, and its old value if none did.

   Threads note failures in one record.  Where calls can set different codes, the record also holds
   the date of its instance, under a lock.  */
#include "generate/generator.h"

enum { CODE, NEXT_TICKET, SERVING, DATE, N_SLOTS = DATE + 2 * PP_MAX_DEPTH + 1 };

static pp_expr *slot_address(pp_generator *g, int index)
{
  return pp_with(g->ctx, PP_ADD, g->errno_record, index * (int64_t)sizeof(int64_t));
}

static pp_expr *slot(pp_generator *g, int index)
{
  static const pp_memory memory = {.name = "errno_record", .alignment = sizeof(int64_t)};
  return pp_load(g->ctx, pp_index, slot_address(g, index), &memory);
}

static bool needs_dates(const pp_generator *g)
{
  return g->errno_codes == (PP_SETS_EDOM | PP_SETS_ERANGE);
}

pp_expr *pp_emit_errno_save(pp_generator *g, pp_code *block)
{
  return pp_emit_let(g->ctx, block, "saved_errno", pp_errno_place(g->ctx));
}

void pp_emit_errno_start(pp_generator *g, pp_scope *scope)
{
  pp_context *ctx = g->ctx;
  if (!g->errno_codes)
    return;
  g->errno_record = pp_take_memory(g, scope, pp_int(ctx, N_SLOTS * (int64_t)sizeof(int64_t)));
  for (int i = 0; i <= DATE; i++)
    pp_emit_store(ctx, scope->block, slot(g, i), pp_int(ctx, i == DATE ? -1 : 0));
  pp_emit_errno_reset(g, scope->block);
}

void pp_emit_errno_end(pp_generator *g, pp_code *block, pp_expr *saved)
{
  pp_context *ctx = g->ctx;
  pp_emit_errno_flush(g, block);
  if (g->errno_codes)
    pp_emit_store(ctx, pp_when(ctx, block, pp_with(ctx, PP_NE, slot(g, CODE), 0)), saved,
                  pp_convert(ctx, pp_int32, slot(g, CODE)));
}

void pp_emit_errno_restore(pp_generator *g, pp_code *block, pp_expr *saved)
{
  pp_emit_store(g->ctx, block, pp_errno_place(g->ctx), saved);
}

void pp_emit_errno_reset(pp_generator *g, pp_code *block)
{
  if (g->errno_codes)
    pp_emit_errno_restore(g, block, pp_const(g->ctx, pp_int32, 0));
}

static pp_code *if_failed(pp_context *ctx, pp_code *block)
{
  return pp_when(ctx, block, pp_with(ctx, PP_NE, pp_errno_place(ctx), 0));
}

static void emit_code(pp_generator *g, pp_code *block)
{
  pp_expr *code = pp_convert(g->ctx, pp_index, pp_errno_place(g->ctx));
  pp_emit_eval(g->ctx, block,
               pp_runtime_call(g->ctx, PP_RT_STORE_RELEASE, slot_address(g, CODE), code));
}

void pp_emit_errno_flush(pp_generator *g, pp_code *block)
{
  if (g->errno_codes && !needs_dates(g))
    emit_code(g, if_failed(g->ctx, block));
}

/* Fills DATE, which orders instances as the source does, and returns its length.  */
static int date_of(pp_generator *g, const pp_instance *instance, pp_expr **date)
{
  const pp_statement *statement = instance->statement;
  int n = 0;
  for (int d = 0; d < statement->depth; d++) {
    const pp_statement *const *first = g->region->statements.at;
    while ((*first)->depth <= d || (*first)->loops[d] != statement->loops[d])
      first++;
    date[n++] = pp_int(g->ctx, (*first)->index);
    date[n++] = instance->coordinates[d];
  }
  date[n++] = pp_int(g->ctx, statement->index);
  return n;
}

void pp_emit_errno_note(pp_generator *g, pp_code *block, const pp_instance *instance)
{
  pp_context *ctx = g->ctx;
  if (!needs_dates(g) || !pp_errno_codes_of(instance->statement))
    return;
  block = if_failed(ctx, block);
  pp_expr *ticket = pp_emit_let(
      ctx, block, "ticket",
      pp_runtime_call(ctx, PP_RT_FETCH_ADD, slot_address(g, NEXT_TICKET), pp_int(ctx, 1)));
  pp_emit_wait(ctx, block, slot_address(g, SERVING), ticket);
  pp_expr *date[N_SLOTS], *is_later = pp_const(ctx, pp_bool, false);
  int n = date_of(g, instance, date);
  for (int i = n - 1; i >= 0; i--) {
    pp_expr *tie =
        pp_binary(ctx, PP_AND_THEN, pp_binary(ctx, PP_EQ, date[i], slot(g, DATE + i)), is_later);
    is_later = pp_binary(ctx, PP_OR_ELSE, pp_binary(ctx, PP_GT, date[i], slot(g, DATE + i)), tie);
  }
  pp_code *update = pp_when(ctx, block, is_later);
  for (int i = 0; i < n; i++)
    pp_emit_store(ctx, update, slot(g, DATE + i), date[i]);
  emit_code(g, update);
  pp_emit_eval(ctx, block,
               pp_runtime_call(ctx, PP_RT_STORE_RELEASE, slot_address(g, SERVING),
                               pp_with(ctx, PP_ADD, ticket, 1)));
  pp_emit_errno_reset(g, block);
}
