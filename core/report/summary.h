/* The summary of a region: all that a report says of it, as plain text and numbers.  */
#ifndef PP_REPORT_SUMMARY_H
#define PP_REPORT_SUMMARY_H

#include "report/report.h"
#include "schedule/counterexample.h"
#include "script/reader.h"

/* What became of a nest.  Whatever the compilation did not get to is NULL.  */
typedef struct {
  pp_location location;
  const char *verdict; /* "applied", "illegal", "unproven", "mistaken" or "unchanged" */
  const pp_options *options;
  const pp_region *region;
  const pp_dependence_list *dependences;
  const pp_schedule *schedule; /* if applied or illegal */
  const pp_loop *loop;         /* whose pragma covers the whole nest */
  const pp_pragma *last_pragma;
  const pp_counterexample *example;
  const pp_program *program;
} pp_outcome;

/* Leaves the messages and the refusal of CTX as they are.  */
void pp_report_outcome(pp_report *report, pp_context *ctx, const pp_outcome *outcome);

typedef struct {
  const char *kind; /* "error", "note", ... */
  pp_place place;
  const char *text;
} pp_message_summary;

typedef struct {
  const char *name;   /* as `schedule` calls it; NULL outside the pragma's loop */
  const char *target; /* the array that it writes */
  pp_place place;
  pp_word_list counters;
} pp_statement_summary;

typedef struct {
  const char *loop;
  bool has_min, has_max;
  long min, max;
} pp_distance_range;

typedef struct {
  const char *kind, *array;
  const pp_statement_summary *source, *sink;
  PP_LIST(pp_distance_range) distance; /* in the loops that both are in, or that have one name */
  bool is_reduction, is_violated;
} pp_dependence_summary;

typedef struct {
  pp_place place;
  const char *verdict;
  pp_word_list source; /* its lines, from that of PLACE on */
  PP_LIST(pp_message_summary) messages;
  PP_LIST(const pp_statement_summary *) statements;
  PP_LIST(pp_dependence_summary) dependences;
  bool dependences_are_cut; /* there are more */
  const char *schedule;     /* steps, or NULL */
  bool schedule_needs_block;
  pp_word_list guards;
  const char *code; /* or NULL */
  /* The dependences without the pairs that have a write between them.  */
  pp_dependence_list direct;
} pp_summary;

pp_summary pp_summarise(pp_context *ctx, pp_sources sources, const pp_outcome *outcome);
/* "(i: 1, j: -1..1, k: >= 1)" */
const char *pp_distance_text(pp_context *ctx, const pp_dependence_summary *dependence);
/* "S1[i, j]", or "line 7" for a statement without a name.  */
const char *pp_statement_text(pp_context *ctx, const pp_statement_summary *statement);

/* PROGRAM, which replaces NEST, as C for people (listing.c).  */
const char *pp_listing(pp_context *ctx, const pp_nest *nest, const pp_program *program);
/* The lines of the nest that starts at FIRST and reaches at least to the line LAST (excerpt.c).  */
pp_word_list pp_excerpt(pp_context *ctx, pp_sources sources, pp_place first, int last);

#endif
