/* Steps: what a pragma asks for, and the table of all that it can ask for.  */
#ifndef PP_SCRIPT_STEP_H
#define PP_SCRIPT_STEP_H

#include "script/reader.h"

enum { PP_MAX_STEPS = 1000, PP_MAX_ARGUMENTS = 48, PP_MAX_DATES = 100 };

/* "i", "32", "i:32", "B:j.tile" */
typedef struct {
  const char *loop; /* NULL stands for the outermost loop that no argument before it takes */
  const char *array;
  bool has_number;
  int64_t number;
} pp_argument;

typedef struct {
  const char *loop; /* the name that it gives its loop, or NULL */
  pp_expr *value;
} pp_date;

/* S0[i, j] -> [j, t = floor(i / 4)] : i < j */
typedef struct {
  const char *statement; /* NULL stands for all with so many counters */
  PP_LIST(pp_expr *) counters;
  PP_LIST(pp_date) dates;
  pp_expr *condition; /* or NULL */
} pp_clause;

typedef struct {
  const struct pp_step_kind *kind;
  const pp_pragma *pragma;
  const char *text;
  PP_LIST(pp_argument) arguments;
  pp_expr *point;             /* of `split` */
  const char *symbol;         /* the operator of `reduction` */
  PP_LIST(pp_clause) clauses; /* of `schedule` */
} pp_step;

typedef PP_LIST(pp_step) pp_step_list;

typedef enum {
  PP_STEP_BEFORE_BLOCK = 1, /* it may stand before a block */
  PP_STEP_PERMITS = 2,      /* it only permits something, so it applies before all others */
  PP_STEP_AUTOMATIC = 4,
  PP_STEP_THREADS = 8,
  PP_STEP_NEEDS_ARGUMENTS = 16
} pp_step_trait;

typedef struct pp_editor pp_editor;
/* Reads what stands between the step's parentheses.  */
typedef bool pp_argument_reader(pp_reader *reader, pp_step *step);
/* Edits the schedule.  False after a PP_ERROR message or pp_refuse.  */
typedef bool pp_step_function(pp_editor *editor, const pp_step *step);

typedef struct pp_step_kind {
  const char *name, *usage, *help;
  const char *verb; /* "cannot VERB loop 'i'" */
  pp_step_function *apply;
  pp_argument_reader *read;
  int min_arguments, max_arguments; /* where it has any */
  struct {
    const char *noun;
    int64_t min, max;
  } number;
  int traits;
} pp_step_kind;

/* Ends with a row that has no name.  */
extern const pp_step_kind pp_step_kinds[];

pp_argument_reader pp_read_loops, pp_read_sizes, pp_read_skew, pp_read_shift, pp_read_split,
    pp_read_arrays, pp_read_reduction, pp_read_schedule;

/* Appends the steps of PRAGMA.  False, after a PP_ERROR message, if it is mistaken.  */
bool pp_parse_pragma(pp_context *ctx, const pp_options *options, const pp_pragma *pragma,
                     pp_step_list *steps);
bool pp_step_is(const pp_step *step, const char *name);
/* How many loops after its own STEP takes in.  */
int pp_loops_joined(const pp_step *step);

#endif
