/* The driver: models a nest, tries its script until one way is legal, and generates the code.  */
#include "polyplug.h"

#include "base/watchdog.h"
#include "generate/generate.h"
#include "report/summary.h"
#include "script/script.h"

/* Of processor time for one region, unless the user sets the budget.  */
enum { MOST_SECONDS = 25 };

bool pp_pragma_survey(pp_context *ctx, const pp_options *options, const pp_pragma *pragma,
                      pp_pragma_reach *reach)
{
  pp_step_list steps = {0};
  *reach = (pp_pragma_reach){.n_loops = 1, .is_automatic = true};
  if (!pp_parse_pragma(ctx, options, pragma, &steps))
    return false;
  bool has_loops = false; /* an earlier step has made loops of the block for later ones to name */
  reach->allows_block = true;
  PP_EACH (step, steps) {
    int traits = step.kind->traits;
    reach->n_loops += pp_loops_joined(&step);
    reach->is_automatic &= (traits & (PP_STEP_AUTOMATIC | PP_STEP_PERMITS)) != 0;
    reach->allows_block &= has_loops || traits & PP_STEP_BEFORE_BLOCK;
    has_loops |= traits & PP_STEP_BEFORE_BLOCK && !(traits & PP_STEP_PERMITS);
  }
  reach->allows_block &= has_loops && reach->n_loops == 1;
  return true;
}

void pp_say_unproven(pp_context *ctx, pp_location location, bool unrequested)
{
  if (!ctx->refusal) {
    bool is_spent = isl_ctx_last_error(ctx->isl) == isl_error_quota;
    ctx->refusal = is_spent ? "its analysis takes more than the budget of isl operations, which "
                              "-fplugin-arg-polyplug-budget=N raises"
                            : "isl failed to analyse it";
    if (isl_ctx_aborted(ctx->isl))
      ctx->refusal = pp_format(ctx, "its analysis takes more than %d seconds", MOST_SECONDS);
    ctx->refusal_location = 0;
  }
  if (unrequested) {
    pp_say(ctx, PP_MISSED, location, "loop nest left as written: %s", ctx->refusal);
    return;
  }
  pp_say(ctx, PP_WARNING, location, "loop nest left as written: cannot prove the request safe");
  pp_say(ctx, PP_NOTE, ctx->refusal_location ? ctx->refusal_location : location, "%s",
         ctx->refusal);
}

/* How far a region's scratch arrays are made private.  The last form has all that helps `auto`.  */
typedef enum { AS_MODELLED, WHEREVER_POSSIBLE, TO_FREE_LOOPS, N_FORMS } region_form;

typedef struct {
  pp_context *ctx;
  const pp_options *options;
  const pp_region *modelled;
  pp_script script;
  struct form {
    const pp_region *region; /* NULL until it is needed */
    pp_dependence_list dependences;
  } forms[N_FORMS];
  int n_messages; /* before the first attempt */
  pp_trial trial; /* the latest */
  const pp_program *program;
} driver;

/* NULL if pp_failed.  Forms that turn out the same are the same object.  */
static const struct form *prepare(driver *d, region_form which)
{
  struct form form = d->forms[which];
  if (form.region)
    return &d->forms[which];
  form.region = which == AS_MODELLED
                    ? d->modelled
                    : pp_region_privatise(d->ctx, d->modelled, which == TO_FREE_LOOPS);
  if (which == TO_FREE_LOOPS && !pp_failed(d->ctx))
    form.region = pp_region_read_back(d->ctx, pp_region_snapshot(d->ctx, form.region));
  if (pp_failed(d->ctx))
    return NULL;
  if (form.region == d->modelled && which != AS_MODELLED) {
    const struct form *same = prepare(d, AS_MODELLED);
    if (same)
      d->forms[which] = *same;
    return same;
  }
  form.dependences = pp_dependences(d->ctx, form.region);
  if (pp_failed(d->ctx))
    return NULL;
  d->forms[which] = form;
  return &d->forms[which];
}

/* Tries the script once, and generates its code if it is legal and does anything.  Returns whether
   that settles the matter.  */
static bool attempt(driver *d, const struct form *form, pp_effort effort)
{
  d->ctx->messages.n = d->n_messages;
  d->trial = (pp_trial){.script = d->script, .verdict = PP_VERDICT_UNPROVEN};
  if (!form)
    return false;
  pp_renew_budget(d->ctx, d->options);
  d->trial.region = form->region;
  d->trial.editor = (pp_editor){d->ctx, d->options, &form->dependences, .effort = effort};
  pp_try_script(&d->trial);
  if (d->trial.verdict != PP_VERDICT_LEGAL)
    return false;
  if (d->trial.editor.remarks.n == 0 && pp_step_with(d->script, PP_STEP_AUTOMATIC))
    return true;
  pp_renew_budget(d->ctx, d->options);
  d->program = pp_generate(d->ctx, d->options, d->trial.editor.schedule, &form->dependences);
  if (d->program && !pp_failed(d->ctx))
    return true;
  d->program = NULL;
  d->trial.verdict = PP_VERDICT_UNPROVEN;
  return false;
}

static bool attempt_automatic(driver *d)
{
  const struct form *form = prepare(d, TO_FREE_LOOPS);
  if (!form) {
    pp_renew_budget(d->ctx, d->options);
    form = prepare(d, AS_MODELLED);
  }
  for (pp_effort effort = PP_EFFORT_FULL; effort < PP_N_EFFORTS; effort++)
    if (attempt(d, form, effort))
      return true;
  return false;
}

/* Tries the user's own steps, without `auto`, with more private arrays if they need them.  */
static void attempt_explicit(driver *d)
{
  pp_renew_budget(d->ctx, d->options);
  if (attempt(d, prepare(d, AS_MODELLED), PP_N_EFFORTS) || pp_failed(d->ctx))
    return;
  region_form telling = AS_MODELLED; /* whose failure says most */
  bool is_latest = true;
  for (region_form which = WHEREVER_POSSIBLE; which < N_FORMS; which++) {
    bool was_mistaken = d->trial.is_mistaken;
    pp_renew_budget(d->ctx, d->options);
    const struct form *form = prepare(d, which);
    if (!form || form->region == d->modelled)
      continue;
    if (attempt(d, form, PP_N_EFFORTS))
      return;
    is_latest = !d->trial.is_mistaken && (was_mistaken || which == WHEREVER_POSSIBLE);
    if (is_latest)
      telling = which;
  }
  if (!is_latest)
    attempt(d, &d->forms[telling], PP_N_EFFORTS);
}

/* What a remark adds if `auto` had to settle for less.  */
static const char *shortfall(const driver *d)
{
  bool is_reduced =
      pp_step_with(d->script, PP_STEP_AUTOMATIC) && d->trial.editor.effort != PP_EFFORT_FULL;
  return is_reduced ? " (the best plan exceeded a limit)" : "";
}

static void say_applied(const driver *d, pp_location location)
{
  pp_word_list remarks = d->trial.editor.remarks;
  pp_say(d->ctx, PP_OPTIMIZED, location, "%s%s",
         remarks.n ? pp_join(d->ctx, remarks, " ") : "regenerated in the original order",
         shortfall(d));
  const pp_step *threaded = pp_step_with(d->script, PP_STEP_THREADS);
  if (threaded && !d->options->threads)
    pp_say(d->ctx, PP_WARNING, threaded->pragma->location,
           "'%s' is legal, but the loop stays serial without '-fopenmp'", threaded->kind->name);
}

static void refuse_inexact(pp_context *ctx, const pp_dependence *dependence)
{
  const pp_access *access = dependence->source->is_exact ? dependence->sink : dependence->source;
  if (access->is_exact || (dependence->source->offset && dependence->sink->offset))
    pp_refuse(ctx, access->location,
              "no certificate rules out that this access is part of %s which is violated, and no "
              "small example shows it",
              pp_describe_dependence(ctx, dependence));
  pp_refuse(ctx, access->location,
            "the cells that this access touches are not known exactly, so it may be part of %s",
            pp_describe_dependence(ctx, dependence));
}

/* The loop whose pragma covers the whole nest, or NULL if only a block around it would.  */
static const pp_loop *marked_loop(const driver *d)
{
  const pp_loop *outermost = NULL;
  PP_EACH (loop, d->modelled->loops)
    if (loop->depth == 0) {
      if (outermost)
        return NULL;
      outermost = loop;
    }
  return d->script.at[d->script.n - 1].loop == outermost ? outermost : NULL;
}

static void say_outcome(driver *d, const pp_nest *nest, pp_outcome *outcome)
{
  pp_context *ctx = d->ctx;
  const pp_trial *trial = &d->trial;
  outcome->region = trial->region;
  outcome->dependences = trial->editor.dependences;
  outcome->loop = marked_loop(d);
  outcome->last_pragma = d->script.at[d->script.n - 1].step.pragma;
  if (d->program) {
    outcome->verdict = "applied";
    outcome->schedule = trial->editor.schedule;
    outcome->program = d->program;
    say_applied(d, nest->location);
  } else if (trial->is_mistaken) {
    outcome->verdict = "mistaken";
    pp_renew_budget(ctx, d->options);
  } else if (trial->verdict == PP_VERDICT_LEGAL) {
    outcome->verdict = "unchanged";
    pp_say(ctx, PP_MISSED, nest->location, "nothing to gain in this loop nest%s", shortfall(d));
  } else if (trial->verdict == PP_VERDICT_ILLEGAL && trial->editor.effort == PP_N_EFFORTS) {
    outcome->verdict = "illegal";
    pp_renew_budget(ctx, d->options);
    pp_choose_telling_embedding(&d->trial);
    outcome->schedule = trial->editor.schedule;
    outcome->example = pp_say_illegal(trial);
  } else {
    if (trial->verdict == PP_VERDICT_ILLEGAL)
      pp_refuse(ctx, 0, "no automatic schedule passed the legality check");
    else if (trial->violation.dependence)
      refuse_inexact(ctx, trial->violation.dependence);
    pp_say_unproven(ctx, nest->location, nest->unrequested);
  }
}

static void attempt_script(driver *d)
{
  d->n_messages = d->ctx->messages.n;
  pp_renew_budget(d->ctx, d->options);
  if (!pp_step_with(d->script, PP_STEP_AUTOMATIC) ||
      (!attempt_automatic(d) && pp_step_without(d->script, PP_STEP_AUTOMATIC | PP_STEP_PERMITS)))
    attempt_explicit(d);
}

const pp_program *pp_compile(pp_context *ctx, const pp_options *options, const pp_nest *nest)
{
  pp_renew_budget(ctx, options);
  pp_set_watchdog(ctx, options->budget ? 0 : MOST_SECONDS);
  driver d = {ctx, options, pp_region_from_nest(ctx, options, nest), .program = NULL};
  pp_outcome outcome = {nest->location, "unproven", options, .region = NULL};
  if (!d.modelled || pp_failed(ctx)) {
    pp_say_unproven(ctx, nest->location, nest->unrequested);
  } else if (pp_script_of(ctx, options, d.modelled, &d.script)) {
    attempt_script(&d);
    say_outcome(&d, nest, &outcome);
  } else {
    outcome.verdict = "mistaken";
  }
  if (options->report)
    pp_report_outcome(options->report, ctx, &outcome);
  pp_set_watchdog(ctx, 0);
  return d.program;
}
