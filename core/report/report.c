/* Collects the regions of a unit, and merges them into the report's file.

   All compilers of a parallel build may be given the same file.  Each locks it, and replaces the
   section of its own unit.  Sections are sorted, so the result does not depend on who came first.
 */
#include "report/format.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
  int line, arrival;
  const char *text;
} written_region;

struct pp_report {
  pp_context *ctx; /* outlives those of the regions */
  const char *path, *unit;
  const pp_report_format *format;
  pp_sources sources;
  PP_LIST(written_region) regions;
};

static const pp_report_format *format_of(const char *path)
{
  const char *dot = strrchr(path, '.'), *ending = dot ? dot : "";
  if (strcasecmp(ending, ".html") == 0 || strcasecmp(ending, ".htm") == 0)
    return &pp_html_format;
  return strcasecmp(ending, ".json") == 0 ? &pp_json_format : &pp_text_format;
}

pp_report *pp_report_new(const char *path, const char *unit, pp_sources sources)
{
  pp_context *ctx = pp_context_new();
  const char *full_name = pp_defer(ctx, realpath(unit, NULL), free);
  pp_report *report = PP_NEW(ctx, pp_report);
  *report = (pp_report){ctx,
                        pp_format(ctx, "%s", path),
                        full_name ? full_name : pp_format(ctx, "%s", unit),
                        format_of(path),
                        sources,
                        {0}};
  return report;
}

void pp_report_outcome(pp_report *report, pp_context *ctx, const pp_outcome *outcome)
{
  const char *refusal = ctx->refusal;
  pp_location refusal_location = ctx->refusal_location;
  pp_summary summary = pp_summarise(ctx, report->sources, outcome);
  char *text;
  size_t size;
  pp_page page = {ctx, open_memstream(&text, &size)};
  report->format->write_region(page, &summary, outcome);
  fclose(page.file);
  written_region region = {summary.place.line, report->regions.n,
                           pp_defer(report->ctx, text, free)};
  PP_PUSH(report->ctx, report->regions, region);
  pp_set_budget(ctx, 0);
  ctx->refusal = refusal;
  ctx->refusal_location = refusal_location;
}

void pp_report_unlifted(pp_report *report, pp_context *ctx, pp_location location)
{
  pp_report_outcome(report, ctx, &(pp_outcome){location, .verdict = "unproven"});
}

static int compare_regions(const void *first, const void *second)
{
  const written_region *a = first, *b = second;
  return a->line != b->line ? a->line - b->line : a->arrival - b->arrival;
}

static int compare_sections(const void *first, const void *second)
{
  return strcmp(*(const char *const *)first, *(const char *const *)second);
}

static const char *own_section(pp_report *report, const char *heading)
{
  pp_word_list regions = {0};
  qsort(report->regions.at, (size_t)report->regions.n, sizeof(written_region), compare_regions);
  PP_EACH (region, report->regions)
    PP_PUSH(report->ctx, regions, region.text);
  return pp_format(report->ctx, "%s%s%s", heading,
                   pp_join(report->ctx, regions, report->format->separator),
                   report->format->unit_close);
}

/* The sections of TEXT, which is cut up, but the one with HEADING.  None unless TEXT is a report
   of this format and version.  */
static pp_word_list other_sections(const pp_report *report, char *text, const char *heading)
{
  const pp_report_format *format = report->format;
  pp_word_list sections = {0};
  size_t size = strlen(text), header = strlen(format->header), footer = strlen(format->footer);
  if (size <= header + footer || strncmp(text, format->header, header) != 0 ||
      strcmp(text + size - footer, format->footer) != 0)
    return sections;
  text[size - footer] = 0;
  const char *boundary = pp_format(report->ctx, "\n%s%s", format->separator, format->unit_start);
  for (const char *start = text + header; start;) {
    const char *end = strstr(start, boundary);
    int length = (int)(end ? (size_t)(end + 1 - start) : strlen(start));
    if (strncmp(start, heading, strlen(heading)) != 0)
      PP_PUSH(report->ctx, sections, pp_format(report->ctx, "%.*s", length, start));
    start = end ? end + 1 + strlen(format->separator) : NULL;
  }
  return sections;
}

/* False with errno set.  A terminal or a pipe has the size 0, and is only written.  */
static bool merge_into(pp_report *report, FILE *file)
{
  pp_context *ctx = report->ctx;
  const pp_report_format *format = report->format;
  struct stat status;
  if (flock(fileno(file), LOCK_EX) != 0 || fstat(fileno(file), &status) != 0)
    return false;
  size_t size = (size_t)status.st_size;
  char *old = pp_alloc(ctx, size + 1);
  if (size > 0 && pread(fileno(file), old, size, 0) < 0)
    return false;
  const char *heading = pp_format(ctx, "%s%s%s", format->unit_start,
                                  format->escape(ctx, report->unit), format->unit_open);
  pp_word_list sections = other_sections(report, old, heading);
  if (report->regions.n > 0) {
    PP_PUSH(ctx, sections, own_section(report, heading));
    qsort(sections.at, (size_t)sections.n, sizeof *sections.at, compare_sections);
  }
  const char *text = pp_format(ctx, "%s%s%s", format->header,
                               pp_join(ctx, sections, format->separator), format->footer);
  if (strcmp(text, old) == 0)
    return true;
  return (size == 0 || ftruncate(fileno(file), 0) == 0) && fputs(text, file) != EOF &&
         fflush(file) == 0;
}

int pp_report_finish(pp_report *report)
{
  FILE *file = fopen(report->path, "a+");
  int error = file && merge_into(report, file) ? 0 : errno;
  if (file && fclose(file) != 0 && !error)
    error = errno;
  pp_context_free(report->ctx);
  return error;
}
