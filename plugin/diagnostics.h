/* The core's messages, told through GCC's diagnostics and -fopt-info.  */
#ifndef POLYPLUG_DIAGNOSTICS_H
#define POLYPLUG_DIAGNOSTICS_H

#include "gcc.h"

#include <diagnostic.h>

struct context_deleter {
  void operator()(pp_context *ctx) const
  {
    pp_context_free(ctx);
  }
};
using context_ptr = std::unique_ptr<pp_context, context_deleter>;

/* Where the user sees STMT: for inlined code, that is the call.  */
location_t user_location(const gimple *stmt);
std::optional<std::string> source_line(const char *file, int line);
const char *closest_word(const char *word, const char *const *candidates, int n);

void tell_messages(const pp_context *ctx);

/* An error in the front end would keep GCC from the pass that judges the other pragmas.  So the
   front end's messages wait for that pass, or for the end of the compilation.  */
void postpone_messages(const pp_context *ctx);
void postpone_error(location_t location, const std::string &text);
/* Tells those about FUNCTION, or all that are left if it is NULL.  */
void tell_postponed_messages(tree function);

/* GCC's warnings about a kernel would blame the user's lines for generated code.  */
void mute_warnings(bool is_muted);

#endif
