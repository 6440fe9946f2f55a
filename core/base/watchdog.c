/* Stops isl when one region has taken too much processor time.  */
#include "base/watchdog.h"

#include <isl/ctx.h>
#include <signal.h>
#include <sys/time.h>

static isl_ctx *watched;

static void expire(int signal)
{
  (void)signal;
  isl_ctx_abort(watched); /* NOLINT(bugprone-signal-handler): it only sets a flag */
}

void pp_set_watchdog(pp_context *ctx, int seconds)
{
  watched = ctx->isl;
  signal(SIGVTALRM, expire);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}
