/* Stops isl when one region has taken too much processor time.  The budget counts operations, and
   on rare sets with huge numbers each of them is very slow.  */
#ifndef PP_BASE_WATCHDOG_H
#define PP_BASE_WATCHDOG_H

#include "base/context.h"

/* After SECONDS, every isl operation in CTX fails.  0 turns the watchdog off.  */
void pp_set_watchdog(pp_context *ctx, int seconds);

#endif
