/* The context of one region's compilation: its memory, its isl budget and its messages.  */
#include "base/context.h"

#include <isl/ctx.h>
#include <isl/options.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pp_cleanup {
  pp_cleanup *next;
  void *object;
  void (*release)(void *);
  max_align_t memory[];
};

/* Like the compiler around it, the core does not survive the end of memory.  */
static void *allocate(size_t bytes)
{
  void *memory = calloc(1, bytes);
  if (!memory)
    abort();
  return memory;
}

static pp_cleanup *add_cleanup(pp_context *ctx, size_t bytes)
{
  pp_cleanup *cleanup = allocate(sizeof *cleanup + bytes);
  cleanup->next = ctx->cleanups;
  return ctx->cleanups = cleanup;
}

pp_context *pp_context_new(void)
{
  pp_context *ctx = allocate(sizeof *ctx);
  ctx->isl = isl_ctx_alloc();
  isl_options_set_on_error(ctx->isl, ISL_ON_ERROR_CONTINUE);
  return ctx;
}

void pp_context_free(pp_context *ctx)
{
  while (ctx->cleanups) {
    pp_cleanup *cleanup = ctx->cleanups;
    ctx->cleanups = cleanup->next;
    if (cleanup->release)
      cleanup->release(cleanup->object);
    free(cleanup);
  }
  isl_ctx_free(ctx->isl);
  free(ctx);
}

void *pp_alloc(pp_context *ctx, size_t bytes)
{
  return add_cleanup(ctx, bytes)->memory;
}

void *pp_grow(pp_context *ctx, void *items, int n, int *capacity, size_t item_bytes)
{
  if (n < *capacity)
    return items;
  *capacity = n < 2 ? 4 : 2 * n;
  void *grown = pp_alloc(ctx, (size_t)*capacity * item_bytes);
  return n ? memcpy(grown, items, (size_t)n * item_bytes) : grown;
}

void *pp_defer(pp_context *ctx, void *object, void (*release)(void *))
{
  pp_cleanup *cleanup = add_cleanup(ctx, 0);
  cleanup->release = release;
  return cleanup->object = object;
}

static char *format_list(pp_context *ctx, const char *format, va_list args)
{
  char *text;
  if (vasprintf(&text, format, args) < 0)
    abort();
  return pp_defer(ctx, text, free);
}

char *pp_format(pp_context *ctx, const char *format, ...)
{
  va_list args;
  va_start(args, format);
  char *text = format_list(ctx, format, args);
  va_end(args);
  return text;
}

void pp_say(pp_context *ctx, pp_severity severity, pp_location location, const char *format, ...)
{
  va_list args;
  va_start(args, format);
  PP_PUSH(ctx, ctx->messages,
          (pp_message){severity, location, format_list(ctx, format, args), NULL, NULL});
  va_end(args);
}

bool pp_refuse(pp_context *ctx, pp_location location, const char *format, ...)
{
  if (pp_failed(ctx))
    return false;
  va_list args;
  va_start(args, format);
  ctx->refusal = format_list(ctx, format, args);
  ctx->refusal_location = location;
  va_end(args);
  return false;
}

void pp_set_budget(pp_context *ctx, unsigned long operations)
{
  ctx->refusal = NULL;
  isl_ctx_reset_error(ctx->isl);
  isl_ctx_reset_operations(ctx->isl);
  isl_ctx_set_max_operations(ctx->isl, operations);
}

bool pp_failed(const pp_context *ctx)
{
  return ctx->refusal || isl_ctx_last_error(ctx->isl) != isl_error_none;
}
