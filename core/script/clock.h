/* Polynomial dates in the step `schedule`.  */
#ifndef PP_SCRIPT_CLOCK_H
#define PP_SCRIPT_CLOCK_H

#include "script/affine.h"

/* The tasks of a polynomial schedule, while it is being built.  */
typedef struct pp_tasks pp_tasks;

/* Whether some date of STEP multiplies two variables.  */
bool pp_is_polynomial(const pp_step *step);
/* NULL, after a PP_ERROR message, unless STEP is the first, and on an outermost loop or a block. */
pp_tasks *pp_tasks_new(pp_editor *editor, const pp_step *step);
/* Adds INSTANCES of the scope's statement, which the context owns, at the date that CLAUSE gives.
   False after a PP_ERROR message or pp_refuse.  */
bool pp_add_dated(pp_tasks *tasks, pp_scope *scope, const pp_clause *clause, isl_set *instances);
/* Makes TASKS the schedule.  Returns true.  */
bool pp_install_tasks(pp_editor *editor, const pp_tasks *tasks);

#endif
