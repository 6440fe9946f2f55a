/* The script: all steps of a region in the order in which they apply, and its trial on a region. */
#ifndef PP_SCRIPT_SCRIPT_H
#define PP_SCRIPT_SCRIPT_H

#include "schedule/counterexample.h"
#include "script/editor.h"

typedef struct {
  pp_step step;
  const pp_loop *loop; /* that it stands before; NULL for the whole nest */
  bool is_advised;     /* it is part of a suggestion, and not the user's */
} pp_command;

typedef PP_LIST(pp_command) pp_script;

/* False after a PP_ERROR message.  A nest without any pragma has the script `auto`.  */
bool pp_script_of(pp_context *ctx, const pp_options *options, const pp_region *region,
                  pp_script *script);
/* The first of its steps that has one of TRAITS, or that has none of them; NULL if there is none.
 */
const pp_step *pp_step_with(pp_script script, int traits);
const pp_step *pp_step_without(pp_script script, int traits);

/* Starts an attempt with the budget of OPTIONS.  */
void pp_renew_budget(pp_context *ctx, const pp_options *options);

/* A script, applied in one way to one region.  */
typedef struct {
  pp_script script;
  const pp_region *region;
  pp_editor editor; /* with the schedule */
  bool is_mistaken; /* then messages say why, and nothing below is set */
  pp_verdict verdict;
  pp_violation violation;
} pp_trial;

/* Applies the first N_COMMANDS of TRIAL's script, as its editor's embedding and effort say.  False
   after a PP_ERROR message or a failure.  */
bool pp_apply_script(pp_trial *trial, int n_commands);
/* Applies the script in the first embedding that is legal.  If none is, the result is the first. */
void pp_try_script(pp_trial *trial);
/* TRIAL with SCRIPT in place of its own, tried in silence.  */
pp_trial pp_tried(const pp_trial *trial, pp_script script);
/* The first N commands of SCRIPT, and the later ones that only permit something.  */
pp_script pp_beginning(pp_context *ctx, pp_script script, int n);
/* Gives the illegal TRIAL the embedding in which most of its steps are legal, so that the blame
   falls on a step that no embedding saves.  */
void pp_choose_telling_embedding(pp_trial *trial);

/* Says that TRIAL is illegal, why, and what would be legal.  Returns the counterexample, or NULL
   if the budget was too small to find one.  */
const pp_counterexample *pp_say_illegal(const pp_trial *trial);
/* Adds notes with a legal request near TRIAL's, whose command CULPRIT is at fault, if it finds one.
 */
void pp_say_nearest_legal(const pp_trial *trial, int culprit);

/* The steps that give SCHEDULE, for a pragma before the outermost LOOP, or if that is NULL before
   a block around the whole region.  */
const char *pp_schedule_as_pragma(pp_context *ctx, const pp_schedule *schedule,
                                  const pp_loop *loop);

#endif
