/* The steps that change positions by an affine map: reverse, shift, skew, interchange and
   wavefront.  */
#include "script/editor.h"

#include <string.h>

bool pp_reverse(pp_editor *editor, const pp_step *step)
{
  pp_selection loops;
  if (!pp_select_loops(editor, step, 1, &loops))
    return false;
  PP_EACH_PIECE (piece, editor)
    PP_EACH (loop, loops) {
      pp_level *level = pp_take_level(editor, piece, loop);
      if (!level)
        continue;
      level->position = PP_OWN(editor->ctx, isl_aff_neg(isl_aff_copy(level->position)));
      int depth = (int)(level - piece->levels);
      if (piece == editor->schedule->pieces.at || piece[-1].depth <= depth ||
          piece[-1].levels[depth].axis != level->axis)
        level->axis->is_reversed = !level->axis->is_reversed;
    }
  return true;
}

/* Whether PIECE stems from a loop called NAME that was merged into AXIS.  */
static bool stems_from(const pp_piece *piece, const pp_axis *axis, const char *name)
{
  const pp_statement *statement = piece->statement;
  return name && axis->source && axis->source->depth < statement->depth &&
         strcmp(statement->loops[axis->source->depth]->name, name) == 0;
}

/* Shifting all of a merged loop would change nothing, so a name means its own part of it.  */
bool pp_shift(pp_editor *editor, const pp_step *step)
{
  pp_selection loops;
  if (!pp_select_loops(editor, step, 1, &loops))
    return false;
  int amount = (int)step->arguments.at[0].number;
  const char *name = loops.at[0].name;
  bool names_part = false;
  PP_EACH_PIECE (piece, editor) {
    const pp_level *level = pp_take_level(editor, piece, loops.at[0]);
    names_part |= level && level->axis->aliases && stems_from(piece, level->axis, name);
  }
  PP_EACH_PIECE (piece, editor) {
    pp_level *level = pp_take_level(editor, piece, loops.at[0]);
    if (level && (!names_part || !level->axis->aliases || stems_from(piece, level->axis, name)))
      level->position =
          PP_OWN(editor->ctx, isl_aff_add_constant_si(isl_aff_copy(level->position), amount));
  }
  return true;
}

static void add_multiple(pp_editor *editor, pp_selector target, pp_selector added, long factor)
{
  PP_EACH_PIECE (piece, editor) {
    pp_level *sum = pp_take_level(editor, piece, target);
    pp_level *term = pp_take_level(editor, piece, added);
    if (!sum || !term)
      continue;
    isl_aff *multiple = isl_aff_scale_val(isl_aff_copy(term->position),
                                          isl_val_int_from_si(editor->ctx->isl, factor));
    sum->position = PP_OWN(editor->ctx, isl_aff_add(isl_aff_copy(sum->position), multiple));
  }
}

static bool is_inside(const pp_editor *editor, pp_selector inner, pp_selector outer)
{
  PP_EACH_PIECE (piece, editor) {
    int depth = pp_find_level(editor, piece, outer);
    if (depth >= 0 && pp_find_level(editor, piece, inner) > depth)
      return true;
  }
  return false;
}

bool pp_skew(pp_editor *editor, const pp_step *step)
{
  pp_selection loops;
  if (!pp_select_loops(editor, step, 2, &loops) || !pp_require_nested(editor, step, loops))
    return false;
  if (is_inside(editor, loops.at[1], loops.at[0]))
    pp_sink(editor, loops);
  add_multiple(editor, loops.at[0], loops.at[1], step->arguments.at[1].number);
  editor->selected.n = 1;
  return true;
}

/* Gives those of LOOPS that PIECE has their order, in the places that they hold.  */
static void permute(const pp_editor *editor, pp_piece *piece, pp_selection loops)
{
  pp_level moved[PP_MAX_ARGUMENTS];
  bool is_held[PP_MAX_LEVELS] = {false};
  int n_moved = 0;
  PP_EACH (loop, loops) {
    pp_level *level = pp_take_level(editor, piece, loop);
    if (level && !is_held[level - piece->levels]) {
      moved[n_moved++] = *level;
      is_held[level - piece->levels] = true;
    }
  }
  for (int d = piece->depth - 1; d >= 0 && n_moved > 0; d--)
    if (is_held[d])
      piece->levels[d] = moved[--n_moved];
}

bool pp_interchange(pp_editor *editor, const pp_step *step)
{
  pp_selection loops;
  if (!pp_select_loops(editor, step, 2, &loops))
    return false;
  if (step->arguments.n == 0) {
    loops.at[0].depth++;
    loops.at[1].depth--;
  }
  bool some_nest = false;
  PP_EACH (outer, loops)
    PP_EACH (inner, loops)
      some_nest |= is_inside(editor, inner, outer);
  if (!some_nest)
    return pp_require_nested(editor, step, loops);
  pp_sink(editor, loops);
  PP_EACH_PIECE (piece, editor)
    permute(editor, piece, loops);
  return true;
}

/* The two loops of a bare `wavefront`: the outermost tile loops, or what comes closest.  */
static pp_selection default_band(pp_editor *editor)
{
  const pp_piece *piece = pp_deepest_piece(editor);
  int first = editor->span.depth;
  while (first < piece->depth && !piece->levels[first].axis->is_tile)
    first++;
  if (first + 1 >= piece->depth)
    first = editor->span.depth;
  else if (first > editor->span.depth && !piece->levels[first + 1].axis->is_tile)
    first--;
  pp_selection band = {0};
  editor->selected.n = 0;
  for (int d = first; d < first + 2; d++) {
    PP_PUSH(editor->ctx, band, (pp_selector){.depth = d});
    PP_PUSH(editor->ctx, editor->selected, piece->levels[d].axis->name);
  }
  return band;
}

/* The outermost loop of the band comes to count diagonals, and the next runs along one.  */
bool pp_wavefront(pp_editor *editor, const pp_step *step)
{
  pp_selection band;
  if (!pp_select_loops(editor, step, 2, &band) || !pp_require_nested(editor, step, band))
    return false;
  if (step->arguments.n == 0 && !band.at[1].is_idle)
    band = default_band(editor);
  pp_sink(editor, band);
  if (step->arguments.n > 0)
    PP_EACH_PIECE (piece, editor)
      permute(editor, piece, band);
  for (int i = 1; i < band.n; i++)
    add_multiple(editor, band.at[0], band.at[i], 1);
  return pp_mark_threads(editor, step, band.at[1]);
}
