/* The report as plain text.  */
#include "report/format.h"

#include <string.h>

static const char *escape(pp_context *ctx, const char *text)
{
  return pp_escape(ctx, text, "", NULL);
}

static void write_line(pp_page page, const char *text)
{
  fprintf(page.file, "    %s\n", escape(page.ctx, text));
}

static void write_heading(pp_page page, const char *heading)
{
  fprintf(page.file, "  %s\n", heading);
}

static void write_model(pp_page page, const pp_summary *summary)
{
  pp_context *ctx = page.ctx;
  if (summary->statements.n == 0)
    return;
  write_heading(page, "statements:");
  PP_EACH (statement, summary->statements)
    if (statement->name)
      write_line(page,
                 pp_format(ctx, "%s writes '%s' in line %d", pp_statement_text(ctx, statement),
                           statement->target, statement->place.line));
  write_heading(page, "dependences:");
  PP_EACH (dependence, summary->dependences)
    write_line(page, pp_format(ctx, "%s on '%s', %s -> %s, distance %s%s%s", dependence.kind,
                               dependence.array, pp_statement_text(ctx, dependence.source),
                               pp_statement_text(ctx, dependence.sink),
                               pp_distance_text(ctx, &dependence),
                               dependence.is_reduction ? ", in a reduction" : "",
                               dependence.is_violated ? ", VIOLATED" : ""));
  if (summary->dependences_are_cut || summary->dependences.n == 0)
    write_line(page, summary->dependences_are_cut ? "and more" : "none");
}

static void write_program(pp_page page, const pp_summary *summary)
{
  write_heading(page, "guards (the original nest runs if):");
  PP_EACH (guard, summary->guards)
    write_line(page, guard);
  if (summary->guards.n == 0)
    write_line(page, "none");
  write_heading(page, "generated code:");
  for (const char *line = summary->code, *end; (end = strchr(line, '\n')); line = end + 1)
    write_line(page, pp_format(page.ctx, "%.*s", (int)(end - line), line));
}

static void write_region(pp_page page, const pp_summary *summary, const pp_outcome *outcome)
{
  (void)outcome;
  pp_context *ctx = page.ctx;
  pp_place place = summary->place;
  fprintf(page.file, "\nregion %s:%d: %s\n", escape(ctx, place.file ? place.file : "?"), place.line,
          summary->verdict);
  write_heading(page, "source:");
  PP_EACH (line, summary->source)
    write_line(page, pp_format(ctx, "%4d | %s", place.line + line_index, line));
  write_heading(page, "messages:");
  PP_EACH (message, summary->messages)
    write_line(page, pp_format(ctx, "%d:%d: %s: %s", message.place.line, message.place.column,
                               message.kind, message.text));
  write_model(page, summary);
  if (summary->schedule) {
    write_heading(page, summary->schedule_needs_block ? "schedule (before a block around the nest):"
                                                      : "schedule:");
    write_line(page, pp_format(ctx, "#pragma poly %s", summary->schedule));
  }
  if (summary->code)
    write_program(page, summary);
}

const pp_report_format pp_text_format = {.header = "polyplug " PP_VERSION " report\n",
                                         .footer = "",
                                         .unit_start = "=== ",
                                         .unit_open = " ===\n",
                                         .unit_close = "\n",
                                         .separator = "",
                                         .escape = escape,
                                         .write_region = write_region};
