/* The search for a legal request near an illegal one.  Each candidate is pragma text that replaces
   the step at fault, perhaps with shifts of other loops, and goes through the parser and the
   legality check like the user's own.  */
#include "script/script.h"

enum { MAX_SKEW = 4, MAX_SHIFT = 8, MAX_SKEWED_LOOPS = 4, MAX_REPAIRS = 3 };

typedef PP_LIST(const pp_loop *) loop_list;

typedef struct {
  pp_context *ctx;
  const pp_trial *trial;
  int culprit;
  pp_command command;    /* the culprit */
  pp_word_list selected; /* the loops that it acts on */
  pp_word_list loops;    /* those of the deepest statement before it, outermost first */
  pp_script shifts;      /* that go with the next candidate */
  pp_script found;       /* empty until the search has ended */
} search;

/* Appends the steps of TEXT, as those of the pragma at LOCATION before LOOP.  */
static bool add_steps(const search *s, pp_script *script, const char *text, pp_location location,
                      const pp_loop *loop)
{
  pp_pragma *pragma = PP_NEW(s->ctx, pp_pragma);
  *pragma = *s->command.step.pragma;
  pragma->text = text;
  pragma->location = location;
  pp_step_list steps = {0};
  if (!pp_parse_pragma(s->ctx, s->trial->editor.options, pragma, &steps))
    return false;
  PP_EACH (step, steps)
    PP_PUSH(s->ctx, *script, (pp_command){step, loop, .is_advised = true});
  return true;
}

/* Whether the script is legal with TEXT in the culprit's place.  If so the search has ended.  */
static bool works(search *s, const char *text)
{
  if (s->found.n > 0 || pp_failed(s->ctx))
    return s->found.n > 0;
  pp_script script = {0}, shifts = s->shifts;
  int n_messages = s->ctx->messages.n;
  bool is_sound = true;
  PP_EACH (command, s->trial->script) {
    for (; command.loop == s->command.loop && shifts.n > 0; shifts.n--)
      PP_PUSH(s->ctx, script, *shifts.at++);
    if (command_index == s->culprit)
      is_sound = add_steps(s, &script, text, command.step.pragma->location, command.loop);
    else
      PP_PUSH(s->ctx, script, command);
  }
  s->ctx->messages.n = n_messages;
  if (is_sound && pp_tried(s->trial, script).verdict == PP_VERDICT_LEGAL)
    s->found = script;
  return s->found.n > 0;
}

static bool works_after(search *s, const char *preparation)
{
  return works(s, pp_format(s->ctx, "%s %s", preparation, s->command.step.text));
}

static void try_reductions(search *s)
{
  pp_word_list steps = {0};
  PP_EACH (dependence, *s->trial->editor.dependences)
    if (dependence.in_reduction &&
        !pp_dependence_is_relaxed(s->trial->editor.schedule, &dependence))
      pp_add_word(s->ctx, &steps, pp_reduction_step(s->ctx, dependence.source->statement));
  PP_EACH (step, steps)
    works_after(s, step);
  if (steps.n > 1)
    works_after(s, pp_join(s->ctx, steps, " "));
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

/* The loops that stand side by side under the pragma: those that it fuses, or else those directly
   in its loop.  */
static loop_list side_by_side(const search *s)
{
  int n_fused = 1;
  PP_EACH (command, s->trial->script)
    n_fused += command.loop == s->command.loop ? pp_loops_joined(&command.step) : 0;
  const pp_loop *own = s->command.loop, *parent = n_fused > 1 && own ? own->parent : own;
  loop_list loops = {0};
  PP_EACH (loop, s->trial->region->loops)
    if (loop->parent == parent && (n_fused == 1 || loop == own || (loops.n && loops.n < n_fused)))
      PP_PUSH(s->ctx, loops, loop);
  return loops;
}

/* Makes each of SIBLINGS trail the one before it by AMOUNT, in its DEPTH outermost loops.  */
static void stagger(search *s, loop_list siblings, int depth, int amount)
{
  s->shifts = (pp_script){0};
  for (int i = siblings.n - 1; i > 0; i--) {
    const pp_loop *outer = siblings.at[i];
    pp_word_list steps = {0};
    PP_EACH (statement, s->trial->region->statements)
      for (int d = outer->depth;
           pp_is_within(statement, outer) && d < statement->depth && d < outer->depth + depth; d++)
        pp_add_word(s->ctx, &steps,
                    pp_format(s->ctx, "shift(%s, %d)", statement->loops[d]->name, i * amount));
    int n_messages = s->ctx->messages.n;
    add_steps(s, &s->shifts, pp_join(s->ctx, steps, " "), outer->location, outer);
    s->ctx->messages.n = n_messages;
  }
}

static void try_shifts(search *s)
{
  loop_list siblings = side_by_side(s);
  int n_joined = pp_loops_joined(&s->command.step);
  for (int amount = 1; n_joined > 0 && amount <= MAX_SHIFT; amount++)
    works_after(s, pp_format(s->ctx, "shift(%d)", -amount));
  for (int amount = 1; n_joined != 1 && siblings.n > 1 && amount <= MAX_SHIFT; amount++) {
    stagger(s, siblings, n_joined ? 1 : s->loops.n, amount);
    works(s, s->command.step.text);
  }
  s->shifts.n = 0;
  works_after(s, "reverse");
}

/* A time loop over several sweeps, as in Jacobi's method: each sweep trails the one before.  */
static void try_staggered_skews(search *s, pp_word_list loops)
{
  loop_list sweeps = side_by_side(s);
  for (int amount = 1; sweeps.n > 1 && loops.n > 1 && amount <= MAX_SKEW; amount++) {
    stagger(s, sweeps, loops.n - 1, amount);
    works_after(s, skews(s, loops, sweeps.n * amount, false));
  }
  s->shifts.n = 0;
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
  try_staggered_skews(s, loops);
  for (int inner = 1; inner < loops.n; inner++)
    works_after(s, pp_format(s->ctx, "reverse(%s)", loops.at[inner]));
}

/* Tiles all loops but the outermost, or all but the innermost.  */
static void try_fewer_tiles(search *s)
{
  const pp_step *step = &s->command.step;
  for (int turn = 0; turn < 2 && s->selected.n > 2; turn++) {
    pp_word_list arguments = {0};
    for (int i = !turn; i < s->selected.n - turn; i++)
      PP_PUSH(
          s->ctx, arguments,
          step->arguments.n && step->arguments.at[i].has_number
              ? pp_format(s->ctx, "%s:%ld", s->selected.at[i], (long)step->arguments.at[i].number)
              : s->selected.at[i]);
    works(s, pp_format(s->ctx, "tile(%s)", pp_join(s->ctx, arguments, ", ")));
  }
}

static void try_other_loops(search *s)
{
  PP_EACH (loop, s->loops)
    if (!pp_has_word(s->selected, loop))
      works(s, pp_format(s->ctx, "%s(%s)", s->command.step.kind->name, loop));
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
  const pp_step *step = &s->command.step;
  const pp_violation *violation = &s->trial->violation;
  bool is_parallel = pp_step_is(step, "parallel");
  if (violation->dependence->in_reduction)
    try_reductions(s);
  if (pp_step_is(step, "fuse"))
    try_shifts(s);
  else if (pp_step_is(step, "tile") || pp_step_is(step, "interchange") ||
           pp_step_is(step, "wavefront"))
    try_skews(s, s->selected);
  else if (pp_step_is(step, "jam") || pp_step_is(step, "pipeline"))
    try_skews(s, s->loops);
  if (pp_step_is(step, "tile"))
    try_fewer_tiles(s);
  if (is_parallel || pp_step_is(step, "simd")) {
    /* Threads on a loop within the tiles would gain little.  */
    if (is_parallel && violation->axis && violation->axis->is_tile)
      works(s, "wavefront");
    try_other_loops(s);
  }
  if (is_parallel)
    try_wavefronts(s);
  if (s->selected.n > 0)
    works_after(s, pp_format(s->ctx, "distribute(%s)", s->selected.at[0]));
}

/* A legal script that differs from TRIAL's in its command CULPRIT; empty if none is found.  */
static pp_script replace_culprit(const pp_trial *trial, int culprit)
{
  search s = {trial->editor.ctx, trial, culprit, trial->script.at[culprit], .found = {0}};
  pp_trial replay = *trial;
  if (!pp_apply_script(&replay, culprit + 1))
    return s.found;
  s.selected = replay.editor.selected;
  if (!pp_apply_script(&replay, culprit))
    return s.found;
  if (culprit == 0 || replay.editor.loop != s.command.loop)
    replay.editor.span = pp_span_of(replay.editor.schedule, s.command.loop);
  const pp_piece *deepest = pp_deepest_piece(&replay.editor);
  for (int d = replay.editor.span.depth; d < deepest->depth; d++)
    pp_add_word(s.ctx, &s.loops, deepest->levels[d].axis->name);
  try_all(&s);
  return s.found;
}

/* Repairs the illegal commands one by one, each as if it were the last: `tile parallel` on a
   stencil first gets its skew, and then its wavefront.  */
static pp_script repair_in_turn(const pp_trial *trial)
{
  pp_context *ctx = trial->editor.ctx;
  pp_script script = trial->script;
  for (int n = 1, n_repairs = 0; n <= script.n; n++) {
    pp_trial part = pp_tried(trial, pp_beginning(ctx, script, n));
    if (part.verdict == PP_VERDICT_LEGAL)
      continue;
    bool is_repeat = n_repairs == 0 && part.script.n == script.n;
    if (part.verdict != PP_VERDICT_ILLEGAL || is_repeat || n_repairs++ == MAX_REPAIRS)
      return (pp_script){0};
    pp_script repaired = replace_culprit(&part, n - 1);
    if (repaired.n == 0)
      return repaired;
    repaired.n -= part.script.n - n;
    int n_done = repaired.n;
    for (int i = n; i < script.n; i++)
      PP_PUSH(ctx, repaired, script.at[i]);
    script = repaired;
    n = n_done;
  }
  return script;
}

/* The steps of SCRIPT in the pragma at LOCATION, or NULL if they are the user's own.  */
static const char *advised_line(pp_context *ctx, pp_script script, pp_location location)
{
  pp_word_list line = {0};
  bool is_advised = false;
  PP_EACH (command, script)
    if (command.step.pragma->location == location) {
      PP_PUSH(ctx, line, command.step.text);
      is_advised |= command.is_advised;
    }
  return is_advised ? pp_join(ctx, line, " ") : NULL;
}

static bool has_pragma_at(pp_script script, int n_commands, pp_location location)
{
  for (int i = 0; i < n_commands; i++)
    if (script.at[i].step.pragma->location == location)
      return true;
  return false;
}

void pp_say_nearest_legal(const pp_trial *trial, int culprit)
{
  pp_context *ctx = trial->editor.ctx;
  pp_script script = replace_culprit(trial, culprit);
  if (script.n == 0 && !pp_failed(ctx))
    script = repair_in_turn(trial);
  bool is_first = true;
  for (int i = script.n - 1; i >= 0; i--) {
    pp_location location = script.at[i].step.pragma->location;
    const char *line = advised_line(ctx, script, location);
    if (!line || has_pragma_at(script, i, location))
      continue;
    const char *lead = is_first ? "this would be legal"
                       : has_pragma_at(trial->script, trial->script.n, location)
                           ? "together with this here"
                           : "together with this before this loop";
    pp_say(ctx, PP_NOTE, location, "%s: #pragma poly %s", lead, line);
    is_first = false;
  }
}
