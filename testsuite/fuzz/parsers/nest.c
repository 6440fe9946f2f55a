/* A libFuzzer target: any text either gives a nest that prints, or exactly one error.  */
#include <stdlib.h>

#include "nest/parse.h"
#include "nest/print.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  pp_context *ctx = pp_context_new();
  const pp_nest *nest = pp_nest_parse(ctx, pp_format(ctx, "%.*s", (int)size, (const char *)data));
  if (ctx->messages.n != !nest)
    abort();
  if (nest) {
    FILE *sink = fopen("/dev/null", "w");
    pp_nest_print(sink, nest);
    fclose(sink);
  }
  pp_context_free(ctx);
  return 0;
}
