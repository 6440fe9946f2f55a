/* Collects a region's steps, applies them, and has the result checked.  */
#include "script/script.h"

#include <string.h>

#include "script/affine.h"

/* A few seconds' worth of isl operations.  */
enum { DEFAULT_BUDGET = 10000000 };

void pp_renew_budget(pp_context *ctx, const pp_options *options)
{
  pp_set_budget(ctx, options->budget ? options->budget : DEFAULT_BUDGET);
}

/* PRAGMA, in which the name of a loop means that loop, whatever value it had before the nest.  */
static const pp_pragma *without_counters(pp_context *ctx, const pp_region *region, pp_pragma pragma)
{
  pp_pragma *copy = PP_NEW(ctx, pp_pragma);
  *copy = (pp_pragma){pragma.text, pragma.location, {0}};
  PP_EACH (binding, pragma.bindings) {
    bool is_counter = false;
    PP_EACH (loop, region->loops)
      is_counter |= strcmp(loop->name, binding.name) == 0;
    if (!is_counter)
      PP_PUSH(ctx, copy->bindings, binding);
  }
  return copy;
}

static bool add_commands(pp_context *ctx, const pp_options *options, const pp_region *region,
                         pp_pragma_list pragmas, const pp_loop *loop, pp_script *script)
{
  pp_step_list steps = {0};
  PP_EACH (pragma, pragmas)
    if (!pp_parse_pragma(ctx, options, without_counters(ctx, region, pragma), &steps))
      return false;
  PP_EACH (step, steps)
    PP_PUSH(ctx, *script, (pp_command){step, loop, .is_advised = false});
  return true;
}

bool pp_script_of(pp_context *ctx, const pp_options *options, const pp_region *region,
                  pp_script *script)
{
  *script = (pp_script){0};
  /* Backwards, so that a loop comes after those in it and those that it may be fused with.  */
  for (int i = region->loops.n - 1; i >= 0; i--)
    if (!add_commands(ctx, options, region, region->loops.at[i]->pragmas, region->loops.at[i],
                      script))
      return false;
  pp_pragma_list pragmas = region->nest->pragmas;
  if (script->n == 0 && pragmas.n == 0)
    PP_PUSH(ctx, pragmas, (pp_pragma){.text = "auto", .location = region->nest->location});
  return add_commands(ctx, options, region, pragmas, NULL, script);
}

static const pp_step *find_step(pp_script script, int traits, bool has_one)
{
  for (int i = 0; i < script.n; i++)
    if (((script.at[i].step.kind->traits & traits) != 0) == has_one)
      return &script.at[i].step;
  return NULL;
}

const pp_step *pp_step_with(pp_script script, int traits)
{
  return find_step(script, traits, true);
}

const pp_step *pp_step_without(pp_script script, int traits)
{
  return find_step(script, traits, false);
}

bool pp_automatic(pp_editor *editor, const pp_step *step)
{
  (void)step;
  if (editor->effort == PP_N_EFFORTS)
    return true;
  int n_before = editor->schedule->pieces.n;
  const char *remark = pp_auto(editor->ctx, editor->options, editor->schedule, editor->dependences,
                               editor->span, editor->effort);
  editor->span.end += editor->schedule->pieces.n - n_before;
  if (remark)
    PP_PUSH(editor->ctx, editor->remarks, remark);
  return true;
}

/* Gives each loop under the pragma an axis of its own, so that a later step cannot merge two that
   an earlier one has parted.  */
static void separate_axes(pp_editor *editor)
{
  pp_piece_list *pieces = &editor->schedule->pieces;
  pp_piece before = {0}; /* as it was */
  for (int i = editor->span.first; i < editor->span.end; i++) {
    pp_piece *piece = &pieces->at[i], original = *piece;
    int d = editor->span.depth;
    for (; d < piece->depth && d < before.depth && piece->levels[d].axis == before.levels[d].axis;
         d++)
      piece->levels[d].axis = piece[-1].levels[d].axis;
    for (; d < piece->depth; d++)
      piece->levels[d].axis = pp_axis_copy(editor->ctx, piece->levels[d].axis);
    before = original;
  }
}

/* Where nothing happens under the pragma, a step only has to name loops that exist.  */
static bool apply_unless_idle(pp_editor *editor, const pp_step *step)
{
  if (editor->span.first < editor->span.end || pp_loops_joined(step) > 0)
    return step->kind->apply(editor, step);
  pp_selection loops;
  return step->kind->read == pp_read_arrays || pp_select_loops(editor, step, 0, &loops);
}

static bool apply_step(pp_editor *editor, const pp_step *step)
{
  editor->selected = (pp_word_list){0};
  PP_EACH (piece, editor->schedule->pieces)
    if (piece.date)
      return pp_refuse_other_steps(editor, step);
  if (!apply_unless_idle(editor, step) || pp_failed(editor->ctx))
    return false;
  if (!(step->kind->traits & (PP_STEP_AUTOMATIC | PP_STEP_PERMITS))) {
    editor->schedule->is_automatic = false;
    PP_PUSH(editor->ctx, editor->remarks, step->clauses.n ? "schedule(...)" : step->text);
  }
  separate_axes(editor);
  return true;
}

bool pp_apply_script(pp_trial *trial, int n_commands)
{
  pp_editor *editor = &trial->editor;
  editor->schedule = pp_schedule_original(editor->ctx, editor->options, trial->region);
  editor->remarks = (pp_word_list){0};
  PP_EACH (command, trial->script)
    if (command.step.kind->traits & PP_STEP_PERMITS &&
        !command.step.kind->apply(editor, &command.step))
      return false;
  for (int i = 0; i < n_commands; i++) {
    const pp_command *command = &trial->script.at[i];
    if (i == 0 || command->loop != editor->loop) {
      editor->loop = editor->last_loop = command->loop;
      editor->span = pp_span_of(editor->schedule, command->loop);
    }
    if (!(command->step.kind->traits & PP_STEP_PERMITS) && !apply_step(editor, &command->step))
      return false;
  }
  return true;
}

/* Finishes the loops that the user's steps have touched.  */
static void settle_loops(pp_editor *editor)
{
  const pp_piece_list *pieces = &editor->schedule->pieces;
  for (int i = 0; i < pieces->n && !pp_failed(editor->ctx); i++) {
    const pp_piece *piece = &pieces->at[i];
    for (int d = 0; d < piece->depth; d++) {
      pp_axis *axis = piece->levels[d].axis;
      if (axis->is_pinned && axis->stride == 1 && !pp_stays_small(piece->levels[d].position))
        pp_refuse(editor->ctx, piece->statement->location,
                  "the position of this statement in loop '%s' could overflow", axis->name);
      bool is_first = i == 0 || pp_shared_depth(pieces, i - 1, i) <= d;
      if (is_first && axis->is_pinned &&
          (axis->stride > 1 || axis->run != PP_RUN_SERIAL || axis->unroll > 1))
        axis->stride = pp_true_stride(editor->ctx, pieces, pp_loop_span(pieces, i, d));
    }
  }
}

static bool verify_requests(pp_trial *trial)
{
  const pp_step *last = NULL;
  for (int i = 0; i < trial->script.n; i++) {
    const pp_step *step = &trial->script.at[i].step;
    if (pp_step_is(step, "pack") && !pp_verify_pack(&trial->editor, step))
      return false;
    if (!(step->kind->traits & (PP_STEP_AUTOMATIC | PP_STEP_PERMITS)))
      last = step;
  }
  if (last)
    settle_loops(&trial->editor);
  return !last || pp_verify_marks(&trial->editor, last);
}

static void try_embedding(pp_trial *trial, pp_embedding embedding)
{
  pp_editor *editor = &trial->editor;
  int n_messages = editor->ctx->messages.n;
  editor->embedding = embedding;
  editor->had_choice = false;
  trial->verdict = PP_VERDICT_UNPROVEN;
  trial->violation = (pp_violation){0};
  if (pp_apply_script(trial, trial->script.n) && verify_requests(trial))
    trial->verdict =
        pp_check(editor->ctx, editor->schedule, editor->dependences, &trial->violation);
  trial->is_mistaken = editor->ctx->messages.n > n_messages;
}

void pp_try_script(pp_trial *trial)
{
  pp_context *ctx = trial->editor.ctx;
  int n_earlier = ctx->messages.n;
  try_embedding(trial, PP_EMBED_DISTRIBUTE);
  if (trial->verdict == PP_VERDICT_LEGAL || !trial->editor.had_choice)
    return;
  int n_messages = ctx->messages.n;
  for (pp_embedding embedding = PP_EMBED_BY_NAME; embedding < PP_N_EMBEDDINGS && !pp_failed(ctx);
       embedding++) {
    pp_trial other = *trial;
    try_embedding(&other, embedding);
    ctx->messages.n = n_messages;
    if (other.verdict == PP_VERDICT_LEGAL) {
      *trial = other;
      ctx->messages.n = n_earlier;
      return;
    }
  }
}

pp_trial pp_tried(const pp_trial *trial, pp_script script)
{
  pp_trial other = *trial;
  int n_messages = trial->editor.ctx->messages.n;
  other.script = script;
  pp_try_script(&other);
  trial->editor.ctx->messages.n = n_messages;
  return other;
}

pp_script pp_beginning(pp_context *ctx, pp_script script, int n)
{
  pp_script result = {0};
  PP_EACH (command, script)
    if (command_index < n || command.step.kind->traits & PP_STEP_PERMITS)
      PP_PUSH(ctx, result, command);
  return result;
}

void pp_choose_telling_embedding(pp_trial *trial)
{
  pp_context *ctx = trial->editor.ctx;
  for (int n = trial->script.n - 1; n > 0 && trial->editor.had_choice && !pp_failed(ctx); n--) {
    pp_trial part = pp_tried(trial, pp_beginning(ctx, trial->script, n)), whole = *trial;
    if (part.verdict != PP_VERDICT_LEGAL)
      continue;
    int n_messages = ctx->messages.n;
    try_embedding(&whole, part.editor.embedding);
    ctx->messages.n = n_messages;
    if (whole.verdict == PP_VERDICT_ILLEGAL)
      *trial = whole;
    return;
  }
}
