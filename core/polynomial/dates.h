/* Polynomial schedules.  Each piece is a task with loops of its own, and a polynomial gives each of
   its instances a date.  A task runs its instances in the order of its loops, in which dates never
   fall; instances of different tasks run in the order of their dates, or at the same time.  */
#ifndef PP_POLYNOMIAL_DATES_H
#define PP_POLYNOMIAL_DATES_H

#include "polynomial/algebra.h"
#include "schedule/dependence.h"

enum { PP_MAX_TASKS = 32 };

/* How a date changes as the source runs through a statement's instances.  */
typedef enum {
  PP_TREND_CONSTANT,
  PP_TREND_INCREASING,
  PP_TREND_DECREASING,
  PP_TREND_NOT_MONOTONIC, /* or not known to be */
} pp_trend;

pp_trend pp_trend_of(pp_context *ctx, __isl_keep isl_set *instances,
                     __isl_keep isl_qpolynomial *date);
/* How many outer loops of TASK fix its date.  Each of its loops is a source loop, or its reverse.
 */
int pp_dated_levels(const pp_piece *task);

/* Appends a task for INSTANCES of STATEMENT, which runs backwards if DATE decreases, or two tasks
   if DATE turns round.  Returns words for that, or NULL after pp_refuse.  DATE is an integer at
   every point.  The context owns it and INSTANCES.  */
const char *pp_add_tasks(pp_context *ctx, pp_piece_list *tasks, const pp_statement *statement,
                         isl_set *instances, isl_qpolynomial *date);

/* A legal date for each of PIECES, which are whole statements, with which they all advance
   together; NULL if none are found.  */
isl_qpolynomial **pp_find_dates(pp_context *ctx, const pp_piece_list *pieces,
                                const pp_dependence_list *dependences);

#endif
