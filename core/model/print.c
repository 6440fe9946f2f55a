/* A region as text: its guards, its context, and each statement with its accesses.  */
#include "model/print.h"

#include <stdlib.h>

#include "base/print.h"

static const char *owned(pp_context *ctx, char *text)
{
  return text ? pp_defer(ctx, text, free) : "?";
}

static const char *access_name(pp_context *ctx, const pp_access *access)
{
  int number = 0;
  while (access->statement->accesses.at[number] != access)
    number++;
  return pp_format(ctx, "%s#%d", access->array->name, number);
}

static const char *spell_access(const pp_expr *expr, void *ctx)
{
  return expr->op == PP_ACCESS ? access_name(ctx, expr->access) : NULL;
}

static void print_guard(pp_printer *printer, const pp_guard *guard)
{
  if (guard->prelude)
    pp_print_code(printer, guard->prelude);
  if (pp_is_const(guard->test, true))
    return;
  fputs(guard->is_early ? "early guard " : "guard ", printer->file);
  pp_print_expr(printer, guard->test);
  fprintf(printer->file, "  // %s\n", guard->reason);
}

static void print_access(pp_printer *printer, const pp_access *access)
{
  isl_map *cells =
      isl_map_gist_domain(isl_map_copy(access->cells), isl_set_copy(access->statement->domain));
  fprintf(printer->file, "  %s %s%s%s: %s", access->is_write ? "write" : "read",
          access_name(printer->ctx, access), access->is_exact ? "" : ", inexact",
          access->is_conditional ? ", conditional" : "",
          owned(printer->ctx, isl_map_to_str(PP_OWN(printer->ctx, cells))));
  if (access->address) {
    fputs(" at ", printer->file);
    pp_print_expr(printer, access->address);
  }
  fputc('\n', printer->file);
}

static void print_statement(pp_printer *printer, const pp_statement *statement)
{
  FILE *file = printer->file;
  fprintf(file, "%s\n  ", owned(printer->ctx, isl_set_to_str(statement->domain)));
  if (statement->condition) {
    fputs("if (", file);
    pp_print_expr(printer, statement->condition);
    fputs(") ", file);
  }
  fprintf(file, "%s = ", access_name(printer->ctx, statement->target));
  pp_print_expr(printer, statement->value);
  fputs(statement->accumulator ? "  // a reduction\n" : "\n", file);
  PP_EACH (access, statement->accesses)
    print_access(printer, access);
}

void pp_region_print(pp_context *ctx, FILE *file, const pp_region *region)
{
  pp_printer printer = {.ctx = ctx, .file = file, .spell = spell_access, .user = ctx};
  PP_EACH (guard, region->guards)
    print_guard(&printer, &guard);
  fprintf(file, "context %s\n", owned(ctx, isl_set_to_str(region->context)));
  PP_EACH (statement, region->statements)
    print_statement(&printer, statement);
}
