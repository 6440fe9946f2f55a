/* A libFuzzer target: any text is either a pragma, or gives a message.  */
#include <stdlib.h>

#include "polyplug.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  pp_context *ctx = pp_context_new();
  pp_options options = {.n_variants = 1};
  pp_pragma pragma = {.text = pp_format(ctx, "%.*s", (int)size, (const char *)data)};
  pp_pragma_reach reach;
  if (!pp_pragma_survey(ctx, &options, &pragma, &reach) && ctx->messages.n == 0)
    abort();
  pp_context_free(ctx);
  return 0;
}
