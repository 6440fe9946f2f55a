/* The steps that say how a loop runs: parallel, pipeline, simd, jam, unroll and contract.  */
#include "script/editor.h"

enum { DEFAULT_FACTOR = 4 };

static const char *const step_names[] = {[PP_RUN_THREADS] = "parallel",
                                         [PP_RUN_PIPELINE] = "pipeline",
                                         [PP_RUN_JAM] = "jam",
                                         [PP_RUN_LANES] = "simd",
                                         [PP_RUN_CONTRACTION] = "contract"};

const char *pp_run_name(pp_run run)
{
  return step_names[run];
}

static bool is_grouped(pp_run run)
{
  return run == PP_RUN_JAM || run == PP_RUN_LANES;
}

/* False if AXIS already runs in a way that excludes RUN.  */
static bool set_run(pp_axis *axis, pp_run run, int width)
{
  if (run == PP_RUN_THREADS && is_grouped(axis->run))
    return axis->threaded = true;
  if (axis->run == PP_RUN_THREADS && is_grouped(run))
    axis->threaded = true;
  else if (axis->run != PP_RUN_SERIAL && axis->run != run)
    return false;
  axis->run = run;
  axis->width = width;
  return true;
}

static bool mark(pp_editor *editor, const pp_step *step, pp_selector loop, pp_run run, int width)
{
  PP_EACH_PIECE (piece, editor) {
    pp_level *level = pp_take_level(editor, piece, loop);
    if (level && run == PP_RUN_THREADS && width > 0 && !level->axis->is_tile)
      return pp_mistake(editor->ctx, step->pragma,
                        "only a tile loop takes a number in 'parallel'; OMP_NUM_THREADS sets the "
                        "number of threads");
    if (level && !(run == PP_RUN_JAM && width == 1) && !set_run(level->axis, run, width))
      return pp_mistake(editor->ctx, step->pragma, "loop '%s' cannot take both '%s' and '%s'",
                        level->axis->name, step_names[level->axis->run], step->kind->name);
  }
  return true;
}

bool pp_mark_threads(pp_editor *editor, const pp_step *step, pp_selector loop)
{
  return mark(editor, step, loop, PP_RUN_THREADS, 0);
}

static int number_or(const pp_step *step, int index, int otherwise)
{
  bool is_given = step->arguments.n && step->arguments.at[index].has_number;
  return is_given ? (int)step->arguments.at[index].number : otherwise;
}

static bool mark_all(pp_editor *editor, const pp_step *step, pp_run run, int default_width)
{
  pp_selection loops;
  if (!pp_select_loops(editor, step, 1, &loops))
    return false;
  PP_EACH (loop, loops)
    if (!mark(editor, step, loop, run, number_or(step, loop_index, default_width)))
      return false;
  return true;
}

bool pp_parallel(pp_editor *editor, const pp_step *step)
{
  return mark_all(editor, step, PP_RUN_THREADS, 0);
}

bool pp_pipeline(pp_editor *editor, const pp_step *step)
{
  return mark_all(editor, step, PP_RUN_PIPELINE, 0);
}

bool pp_simd(pp_editor *editor, const pp_step *step)
{
  return mark_all(editor, step, PP_RUN_LANES, 0);
}

bool pp_jam(pp_editor *editor, const pp_step *step)
{
  return mark_all(editor, step, PP_RUN_JAM, DEFAULT_FACTOR);
}

bool pp_contract(pp_editor *editor, const pp_step *step)
{
  return mark_all(editor, step, PP_RUN_CONTRACTION, 0);
}

bool pp_unroll(pp_editor *editor, const pp_step *step)
{
  pp_selection loops;
  if (!pp_select_loops(editor, step, 1, &loops))
    return false;
  PP_EACH_PIECE (piece, editor)
    PP_EACH (loop, loops) {
      pp_level *level = pp_take_level(editor, piece, loop);
      if (level)
        level->axis->unroll = number_or(step, loop_index, DEFAULT_FACTOR);
    }
  return true;
}

/* About how many copies of its statement PIECE's loops make, or a number over the limit.  */
static long count_copies(const pp_piece *piece)
{
  enum { TYPICAL_LANES = 8 };
  long copies = 1;
  for (int d = 0; d < piece->depth && copies <= PP_MAX_COPIES; d++) {
    const pp_axis *axis = piece->levels[d].axis;
    if (axis->unroll > 1)
      copies *= axis->unroll;
    if (axis->run == PP_RUN_JAM)
      copies *= axis->width;
    if (axis->run == PP_RUN_LANES && axis->width > TYPICAL_LANES)
      copies *= axis->width / TYPICAL_LANES;
  }
  return copies;
}

/* What keeps the loop of BODY from running as it is marked, or NULL.  */
static const char *shape_fault(const pp_piece_list *pieces, pp_span body)
{
  const pp_piece *first = &pieces->at[body.first];
  pp_run run = first->levels[body.depth - 1].axis->run;
  if (run == PP_RUN_PIPELINE &&
      (first->depth == body.depth || pp_loop_span(pieces, body.first, body.depth).end < body.end))
    return "its body is not a single loop";
  if (run == PP_RUN_CONTRACTION && body.end > body.first + 1)
    return "it holds more than one statement; 'distribute' it first";
  return NULL;
}

bool pp_verify_marks(pp_editor *editor, const pp_step *step)
{
  const pp_piece_list *pieces = &editor->schedule->pieces;
  for (int i = 0; i < pieces->n; i++) {
    const pp_piece *piece = &pieces->at[i];
    if (count_copies(piece) > PP_MAX_COPIES)
      return pp_mistake(editor->ctx, step->pragma,
                        "unrolling would make more than %d copies of a statement", PP_MAX_COPIES);
    for (int d = i ? pp_shared_depth(pieces, i - 1, i) : 0; d < piece->depth; d++) {
      const pp_axis *axis = piece->levels[d].axis;
      const char *fault = shape_fault(pieces, pp_loop_span(pieces, i, d));
      if (fault && axis->is_pinned)
        return pp_mistake(editor->ctx, step->pragma, "cannot %s loop '%s': %s",
                          step_names[axis->run], axis->name, fault);
    }
  }
  return true;
}
