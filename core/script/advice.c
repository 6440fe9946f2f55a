/* The search for a legal request near an illegal one.  Each candidate is pragma text that replaces
   the step at fault, and goes through the parser and the legality check like the user's own.  */
#include "script/script.h"

enum { MAX_SKEW = 4, MAX_SHIFT = 8, MAX_SKEWED_LOOPS = 4 };

typedef struct {
  pp_context *ctx;
  const pp_trial *trial;
  int culprit;
  const pp_step *step;
  pp_word_list selected; /* the loops that the step acts on */
  pp_word_list loops;    /* those of the deepest statement before the step, outermost first */
  const char *found;
} search;

/* Whether the script is legal with TEXT in the culprit's place.  If so the search has ended.  */
static bool works(search *s, const char *text)
{
  if (s->found || pp_failed(s->ctx))
    return s->found;
  pp_pragma pragma = *s->step->pragma;
  pragma.text = text;
  pp_step_list steps = {0};
  pp_trial trial = *s->trial;
  trial.script = (pp_script){0};
  int n_messages = s->ctx->messages.n;
  if (pp_parse_pragma(s->ctx, trial.editor.options, &pragma, &steps)) {
    PP_EACH (command, s->trial->script) {
      if (command_index != s->culprit)
        PP_PUSH(s->ctx, trial.script, command);
      else
        PP_EACH (step, steps)
          PP_PUSH(s->ctx, trial.script, (pp_command){step, command.loop});
    }
    pp_try_script(&trial);
  }
  s->ctx->messages.n = n_messages;
  if (trial.verdict == PP_VERDICT_LEGAL)
    s->found = text;
  return s->found;
}

static bool works_after(search *s, const char *preparation)
{
  return works(s, pp_format(s->ctx, "%s %s", preparation, s->step->text));
}

static void try_reductions(search *s)
{
  pp_word_list steps = {0};
  PP_EACH (dependence, *s->trial->editor.dependences)
    if (dependence.in_reduction &&
        !pp_dependence_is_relaxed(s->trial->editor.schedule, &dependence))
      pp_add_word(s->ctx, &steps,
                  pp_format(s->ctx, "reduction(%s:%s)",
                            pp_reduction_symbol(dependence.source->statement->reduction),
                            dependence.source->array->name));
  PP_EACH (step, steps)
    works_after(s, step);
  if (steps.n > 1)
    works_after(s, pp_join(s->ctx, steps, " "));
}

static void try_shifts(search *s)
{
  for (int amount = 1; amount <= MAX_SHIFT; amount++)
    works_after(s, pp_format(s->ctx, "shift(%d)", -amount));
  works_after(s, "reverse");
}

static const char *skew(search *s, const char *inner, const char *outer, int factor)
{
  return pp_format(s->ctx, "skew(%s, %s, %d)", inner, outer, factor);
}

/* Skews each of the inner LOOPS by the outermost, or with BY_ALL by every one outside it.  */
static const char *skews(search *s, pp_word_list loops, int factor, bool by_all)
{
  pp_word_list steps = {0};
  for (int inner = 1; inner < loops.n; inner++)
    for (int outer = 0; outer < (by_all ? inner : 1); outer++)
      PP_PUSH(s->ctx, steps, skew(s, loops.at[inner], loops.at[outer], factor));
  return pp_join(s->ctx, steps, " ");
}

static void try_skews(search *s, pp_word_list among)
{
  pp_word_list loops = {0};
  PP_EACH (loop, s->loops)
    if (pp_has_word(among, loop) && loops.n < MAX_SKEWED_LOOPS)
      PP_PUSH(s->ctx, loops, loop);
  for (int factor = 1; factor <= MAX_SKEW; factor++) {
    for (int inner = 1; inner < loops.n; inner++)
      for (int outer = 0; outer < inner; outer++)
        works_after(s, skew(s, loops.at[inner], loops.at[outer], factor));
    if (loops.n > 2 && !works_after(s, skews(s, loops, factor, false)))
      works_after(s, skews(s, loops, factor, true));
  }
  for (int inner = 1; inner < loops.n; inner++)
    works_after(s, pp_format(s->ctx, "reverse(%s)", loops.at[inner]));
}

static void try_other_loops(search *s)
{
  PP_EACH (loop, s->loops)
    if (!pp_has_word(s->selected, loop))
      works(s, pp_format(s->ctx, "%s(%s)", s->step->kind->name, loop));
}

static void try_wavefronts(search *s)
{
  if (s->loops.n < 2 || works(s, "wavefront"))
    return;
  for (int factor = 1; factor <= MAX_SKEW; factor++)
    works(s, pp_format(s->ctx, "%s wavefront", skew(s, s->loops.at[1], s->loops.at[0], factor)));
}

static void try_all(search *s)
{
  const pp_step *step = s->step;
  bool is_parallel = pp_step_is(step, "parallel");
  if (s->trial->violation.dependence->in_reduction)
    try_reductions(s);
  if (pp_step_is(step, "fuse"))
    try_shifts(s);
  else if (pp_step_is(step, "tile") || pp_step_is(step, "interchange") ||
           pp_step_is(step, "wavefront"))
    try_skews(s, s->selected);
  else if (pp_step_is(step, "jam") || pp_step_is(step, "pipeline"))
    try_skews(s, s->loops);
  if (is_parallel && s->trial->violation.axis && s->trial->violation.axis->is_tile)
    works(s, "wavefront");
  if (is_parallel || pp_step_is(step, "simd"))
    try_other_loops(s);
  if (is_parallel)
    try_wavefronts(s);
  if (s->selected.n > 0)
    works_after(s, pp_format(s->ctx, "distribute(%s)", s->selected.at[0]));
}

const char *pp_nearest_legal(const pp_trial *trial, int culprit)
{
  search s = {trial->editor.ctx, trial, culprit, &trial->script.at[culprit].step, .found = NULL};
  pp_trial replay = *trial;
  if (!pp_apply_script(&replay, culprit + 1))
    return NULL;
  s.selected = replay.editor.selected;
  if (!pp_apply_script(&replay, culprit))
    return NULL;
  if (culprit == 0 || replay.editor.loop != trial->script.at[culprit].loop)
    replay.editor.span = pp_span_of(replay.editor.schedule, trial->script.at[culprit].loop);
  const pp_piece *deepest = pp_deepest_piece(&replay.editor);
  for (int d = replay.editor.span.depth; d < deepest->depth; d++)
    pp_add_word(s.ctx, &s.loops, deepest->levels[d].axis->name);
  try_all(&s);
  if (!s.found)
    return NULL;
  pp_word_list line = {0};
  PP_EACH (command, trial->script)
    if (command.step.pragma == s.step->pragma)
      PP_PUSH(s.ctx, line, command_index == culprit ? s.found : command.step.text);
  return pp_join(s.ctx, line, " ");
}
