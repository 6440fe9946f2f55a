/* The steps that give polynomial schedules: `clock` finds one, and `schedule` may state one.  */
#include "polynomial/dates.h"
#include "script/affine.h"

static const char alone[] = "a polynomial schedule orders the whole nest by itself";

bool pp_refuse_other_steps(pp_editor *editor, const pp_step *step)
{
  return pp_mistake(editor->ctx, step->pragma, "'%s' cannot follow: %s", step->kind->name, alone);
}

/* False, after a PP_ERROR message, unless STEP has the whole region to itself.  */
static bool is_alone(pp_editor *editor, const pp_step *step)
{
  if (editor->span.depth > 0 || editor->span.first > 0 ||
      editor->span.end < editor->schedule->pieces.n)
    return pp_mistake(editor->ctx, step->pragma, "'%s' must be on the outermost loop or block: %s",
                      step->kind->name, alone);
  return editor->remarks.n == 0 ||
         pp_mistake(editor->ctx, step->pragma, "'%s' would undo an earlier step: %s",
                    step->kind->name, alone);
}

/* Makes a task, or two, of each statement.  DATES is by statement index.  */
static bool install(pp_editor *editor, const pp_step *step, isl_qpolynomial *const *dates)
{
  pp_context *ctx = editor->ctx;
  pp_piece_list tasks = {0};
  pp_word_list trends = {0};
  PP_EACH (statement, editor->schedule->region->statements) {
    const char *trend = pp_add_tasks(ctx, &tasks, statement, dates[statement->index]);
    if (!trend)
      return false;
    PP_PUSH(ctx, trends, pp_format(ctx, "%s %s", statement->name, trend));
  }
  if (tasks.n > PP_MAX_TASKS)
    return pp_refuse(ctx, step->pragma->location, "it has over %d tasks", PP_MAX_TASKS);
  pp_replace_pieces(editor, tasks);
  PP_PUSH(ctx, editor->remarks,
          pp_format(ctx, "polynomial dates (%s) by", pp_join(ctx, trends, ", ")));
  return true;
}

bool pp_clock(pp_editor *editor, const pp_step *step)
{
  if (!is_alone(editor, step))
    return false;
  isl_qpolynomial **dates =
      pp_find_dates(editor->ctx, editor->schedule->region, editor->dependences);
  if (!dates)
    return pp_refuse(editor->ctx, step->pragma->location,
                     "no polynomial dates were found with which its statements advance together");
  return install(editor, step, dates);
}
