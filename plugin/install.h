/* Puts generated code into the user's function.  */
#ifndef POLYPLUG_INSTALL_H
#define POLYPLUG_INSTALL_H

#include "span.h"

/* PROGRAM runs before ORIGINAL, which NEST was lifted from, and skips it if it did the work.  */
void install(pp_context *ctx, const span &original, const pp_nest *nest, const pp_program *program);

#endif
