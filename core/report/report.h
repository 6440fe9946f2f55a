/* The report of one translation unit, as the plugin sees it.  pp_compile adds each region to the
   report in its options.  */
#ifndef PP_REPORT_REPORT_H
#define PP_REPORT_REPORT_H

#include "base/context.h"

typedef struct {
  const char *file; /* NULL if the place is unknown */
  int line, column;
} pp_place;

/* How the compiler finds the user's text.  */
typedef struct {
  pp_place (*locate)(pp_location location);
  /* The line without its end, in the memory of CTX; NULL if there is no such line.  */
  const char *(*source_line)(pp_context *ctx, const char *file, int line);
} pp_sources;

typedef struct pp_report pp_report;

/* A report on the source file UNIT, for the file at PATH, whose ending selects the format.  */
pp_report *pp_report_new(const char *path, const char *unit, pp_sources sources);
/* Adds the nest at LOCATION, which never reached pp_compile, with the messages of CTX.  */
void pp_report_unlifted(pp_report *report, pp_context *ctx, pp_location location);
/* Makes REPORT the unit's part of its file, beside those of other units, and frees it.  Returns 0,
   or the errno of a failure.  */
int pp_report_finish(pp_report *report);

#endif
