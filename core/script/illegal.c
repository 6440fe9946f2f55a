/* Explains an illegal script: the step at fault, a counterexample, and a way out.  */
#include "script/script.h"

/* The command from which on the schedule violates PAIR.  Sets ACTION to what it does.  */
static int find_culprit(const pp_trial *trial, pp_dependence *pair, const char **action)
{
  pp_context *ctx = trial->editor.ctx;
  pp_dependence_list only = {pair, 1, 1};
  int culprit = trial->script.n - 1;
  pp_word_list loops = trial->editor.selected;
  for (; culprit > 0; culprit--) {
    pp_trial before = *trial;
    if (!pp_apply_script(&before, culprit) ||
        pp_check(ctx, before.editor.schedule, &only, NULL) != PP_VERDICT_ILLEGAL)
      break;
    loops = before.editor.selected;
  }
  *action = trial->script.at[culprit].step.kind->verb;
  if (loops.n > 0)
    *action =
        pp_format(ctx, "%s loop%s %s", *action, loops.n > 1 ? "s" : "", pp_quoted_list(ctx, loops));
  return culprit;
}

static const char *when(pp_context *ctx, const char *counters)
{
  return *counters ? pp_format(ctx, " when %s", counters) : "";
}

static void say_example(pp_context *ctx, pp_location pragma, const pp_counterexample *example)
{
  const pp_access *source = example->dependence.source, *sink = example->dependence.sink;
  pp_say(ctx, PP_NOTE, source->location, "'%s' is %s here%s", example->cell,
         source->is_write ? "written" : "read", when(ctx, example->source_when));
  pp_say(ctx, PP_NOTE, sink->location, "and %s here%s, which %s",
         sink->is_write ? "written" : "read", when(ctx, example->sink_when),
         example->is_concurrent ? "could now run at the same time" : "would now run first");
  if (*example->sizes)
    pp_say(ctx, PP_NOTE, pragma, "that happens with %s", example->sizes);
}

const pp_counterexample *pp_say_illegal(const pp_trial *trial)
{
  pp_context *ctx = trial->editor.ctx;
  const pp_schedule *schedule = trial->editor.schedule;
  pp_renew_budget(ctx, trial->editor.options);
  pp_counterexample *example = PP_NEW(ctx, pp_counterexample);
  *example = pp_find_counterexample(ctx, schedule, trial->editor.dependences, trial->violation);
  if (pp_failed(ctx)) {
    pp_renew_budget(ctx, trial->editor.options);
    *example = pp_find_counterexample(ctx, schedule, NULL, trial->violation);
  }
  if (pp_failed(ctx))
    example = NULL;
  pp_dependence pair = example ? example->dependence : *trial->violation.dependence;

  pp_renew_budget(ctx, trial->editor.options);
  const char *action;
  int culprit = find_culprit(trial, &pair, &action);
  pp_location pragma = trial->script.at[culprit].step.pragma->location;
  pp_say(ctx, PP_ILLEGAL, pragma, "cannot %s: it would violate %s", action,
         pp_describe_dependence(ctx, &pair));
  if (example)
    say_example(ctx, pragma, example);

  pp_renew_budget(ctx, trial->editor.options);
  pp_say_nearest_legal(trial, culprit);
  pp_renew_budget(ctx, trial->editor.options);
  return example;
}
