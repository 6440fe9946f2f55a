/* Loop trees printed as C: parentheses, constants and the names of variables.  */
#include <stdlib.h>

#include "base/print.h"
#include "check.h"

static void check_code(const pp_code *code, const char *expected, const char *name)
{
  char *text;
  size_t size;
  FILE *file = open_memstream(&text, &size);
  pp_code_print(file, code);
  fclose(file);
  check_text(text, expected, name);
  free(text);
}

static void check_expr(pp_context *ctx, pp_expr *expr, const char *expected)
{
  pp_code *block = pp_block(ctx);
  pp_emit_eval(ctx, block, expr);
  check_code(block, pp_format(ctx, "%s;\n", expected), expected);
}

int main(void)
{
  pp_context *ctx = pp_context_new();
  pp_expr *a = pp_ref(ctx, pp_var_new(ctx, pp_index, "a"));
  pp_expr *b = pp_ref(ctx, pp_var_new(ctx, pp_index, "b"));
  check_expr(ctx, pp_sub(ctx, pp_sub(ctx, a, b), pp_sub(ctx, a, b)), "a - b - (a - b)");
  check_expr(ctx, pp_mul(ctx, pp_with(ctx, PP_ADD, a, -1), b), "(a - 1) * b");
  check_expr(ctx, pp_unary(ctx, PP_NEG, pp_unary(ctx, PP_NEG, a)), "- -a");
  check_expr(ctx, pp_binary(ctx, PP_MIN, pp_add(ctx, a, b), b), "min(a + b, b)");
  check_expr(ctx, pp_real(ctx, pp_float, 0.1F), "0.1f");
  check_expr(ctx, pp_real(ctx, pp_double, 0.1 + 0.2), "0.30000000000000004");

  pp_code *block = pp_block(ctx);
  pp_var *tile = pp_var_new(ctx, pp_index, "i.tile");
  pp_code *loop = pp_emit_for(ctx, block, tile, pp_int(ctx, 0), a);
  loop->step = 32;
  pp_code *branch = pp_emit_if(ctx, loop->body, pp_binary(ctx, PP_LT, pp_ref(ctx, tile), b));
  pp_emit_let(ctx, branch->body, "a", a);
  check_code(block,
             "for (long i_tile = 0; i_tile <= a; i_tile += 32) {\n"
             "  if (i_tile < b) {\n"
             "    long a_2 = a;\n"
             "  }\n"
             "}\n",
             "two variables never share a name");
  pp_context_free(ctx);
  return check_status;
}
