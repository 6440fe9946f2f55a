/* Unrolls the short loops of constant length within a long loop, such as those over a filter's
   taps. GCC would too, but not within a loop that it is told to vectorise.  */
#include "generate/generator.h"

enum { MOST_ITERATIONS = 16, MOST_COPIES = 256 };

bool pp_is_short_loop(const pp_code *loop)
{
  return loop->first->op == PP_CONST && loop->last->op == PP_CONST && loop->step == 1 &&
         loop->last->integer < loop->first->integer + MOST_ITERATIONS;
}

/* How often unrolling would copy the innermost statement of CODE; above MOST_COPIES if it cannot.
 */
static int count_copies(const pp_code *code)
{
  if (!code)
    return 1;
  if (code->kind == PP_CODE_WHILE || code->kind == PP_CODE_TEAM ||
      (code->kind == PP_CODE_FOR && !pp_is_short_loop(code)))
    return MOST_COPIES + 1;
  int copies = count_copies(code->body), other = count_copies(code->otherwise);
  if (code->kind == PP_CODE_FOR && copies <= MOST_COPIES &&
      code->first->integer <= code->last->integer)
    copies *= (int)(code->last->integer - code->first->integer + 1);
  PP_EACH (item, code->items) {
    int own = count_copies(item);
    other = own > other ? own : other;
  }
  return copies > other ? copies : other;
}

static pp_code *unrolled(pp_context *ctx, const pp_code *code)
{
  if (!code)
    return NULL;
  pp_code *copy = pp_block(ctx);
  if (code->kind == PP_CODE_FOR) {
    pp_code *body = unrolled(ctx, code->body);
    for (int64_t at = code->first->integer; at <= code->last->integer; at++) {
      pp_emit_assign(ctx, copy, code->var, pp_int(ctx, at));
      pp_emit(ctx, copy, body);
    }
    return copy;
  }
  *copy = *code;
  copy->items.n = copy->items.capacity = 0;
  PP_EACH (item, code->items)
    pp_emit(ctx, copy, unrolled(ctx, item));
  copy->body = unrolled(ctx, code->body);
  copy->otherwise = unrolled(ctx, code->otherwise);
  return copy;
}

bool pp_unroll_window(pp_context *ctx, pp_code *loop)
{
  if (pp_is_short_loop(loop) || count_copies(loop->body) > MOST_COPIES)
    return false;
  loop->body = unrolled(ctx, loop->body);
  return true;
}
