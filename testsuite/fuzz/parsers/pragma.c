/* A libFuzzer target: any pragma on a small nest ends in a program or in a message.  One that is
   mistaken in itself gets exactly one error, at its own place.  */
#include <stdlib.h>

#include "nest/parse.h"
#include "polyplug.h"

enum { PRAGMA_LINE = 2, BUDGET = 50000 };

static const char nest_text[] = "int n; static double A[64][64], B[64][64], x[64];\n"
                                "#pragma poly auto\n"
                                "for (int i = 1; i < n; i++) {\n"
                                "  x[i] = 0;\n"
                                "  for (int j = i; j > 0; j -= 2) x[i] += A[i][j] * B[j][i];\n"
                                "}\n"
                                "for (int i = 1; i < n; i++) A[i][0] = x[i - 1];\n";

static int count_errors(const pp_context *ctx)
{
  int n = 0;
  PP_EACH (message, ctx->messages) {
    if (message.severity == PP_ERROR && message.location != PRAGMA_LINE)
      abort();
    n += message.severity == PP_ERROR;
  }
  return n;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  pp_context *ctx = pp_context_new();
  pp_options options = {1, {{"test", 32, 16}}, 32768, 1 << 20, .threads = true, .budget = BUDGET};
  pp_nest *nest = pp_nest_parse(ctx, nest_text);
  pp_instruction *first = nest->body.at;
  while (!first->loop)
    first++;
  pp_pragma *pragma = first->loop->pragmas.at;
  pragma->text = pp_format(ctx, "%.*s", (int)size, (const char *)data);
  pp_pragma_reach reach;
  bool is_sound = pp_pragma_survey(ctx, &options, pragma, &reach);
  if (count_errors(ctx) != !is_sound)
    abort();
  if (is_sound) {
    pp_compile(ctx, &options, nest);
    if (ctx->messages.n == 0 || count_errors(ctx) > 1)
      abort();
  }
  pp_context_free(ctx);
  return 0;
}
