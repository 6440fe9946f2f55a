/* The formats of a report.  A report is a header, a section for each unit, and a footer.  */
#ifndef PP_REPORT_FORMAT_H
#define PP_REPORT_FORMAT_H

#include <stdio.h>

#include "report/summary.h"

/* Something to write on.  */
typedef struct {
  pp_context *ctx;
  FILE *file;
} pp_page;

/* The last line of the header, and of every section, ends in a new line.  */
typedef struct {
  const char *header, *footer;
  /* A section's first line is UNIT_START, the escaped name of the unit, and UNIT_OPEN.  No other
     line of a report starts with UNIT_START.  */
  const char *unit_start, *unit_open, *unit_close;
  const char *separator; /* the line between two sections, or two regions; may be empty */
  const char *(*escape)(pp_context *ctx, const char *text);
  void (*write_region)(pp_page page, const pp_summary *summary, const pp_outcome *outcome);
} pp_report_format;

extern const pp_report_format pp_text_format, pp_json_format, pp_html_format;

/* TEXT as valid UTF-8, with each character of SPECIAL replaced by its string in REPLACEMENTS.
   Other control characters but the tab, and stray bytes, become U+FFFD.  */
const char *pp_escape(pp_context *ctx, const char *text, const char *special,
                      const char *const *replacements);

#endif
