/* The steps that change which statements share a loop: fuse, distribute and split.  */
#include "script/affine.h"

/* Merges the loops that LOOP selects among the pieces of RANGE, which share the loops around them.
   Statements between them go before the merged loop, or in the next embedding after it.  */
static void merge_loops(pp_editor *editor, pp_span range, pp_selector loop)
{
  pp_piece *pieces = editor->schedule->pieces.at;
  pp_piece_list merged = {0}, between = {0};
  pp_axis *axis = NULL;
  for (int i = range.first; i < range.end; i++) {
    pp_piece piece = pieces[i];
    if (pp_find_level(editor, &piece, loop) != range.depth) {
      PP_PUSH(editor->ctx, between, piece);
      continue;
    }
    if (!axis)
      axis = piece.levels[range.depth].axis;
    pp_merge_axis(editor->ctx, axis, piece.levels[range.depth].axis);
    axis->is_pinned = true;
    piece.levels[range.depth].axis = axis;
    PP_PUSH(editor->ctx, merged, piece);
  }
  editor->had_choice |= between.n > 0;
  bool is_after = editor->embedding == PP_EMBED_BY_NAME;
  pp_piece *next = pieces + range.first;
  PP_EACH (piece, is_after ? merged : between)
    *next++ = piece;
  PP_EACH (piece, is_after ? between : merged)
    *next++ = piece;
}

/* fuse(j): merges the loops of that name that stand side by side.  */
static bool fuse_within(pp_editor *editor, const pp_step *step)
{
  pp_selection loops;
  if (!pp_select_loops(editor, step, 1, &loops))
    return false;
  if (step->arguments.at[0].has_number)
    return pp_mistake(editor->ctx, step->pragma, "'fuse' takes a loop or a number, not both");
  const pp_piece_list *pieces = &editor->schedule->pieces;
  bool found = false;
  for (int i = editor->span.first; i < editor->span.end;) {
    pp_span range = {i, i + 1, pp_find_level(editor, &pieces->at[i], loops.at[0])};
    for (int next = i + 1; range.depth >= 0 && next < editor->span.end &&
                           pp_shared_depth(pieces, next - 1, next) >= range.depth;
         next++)
      if (pp_find_level(editor, &pieces->at[next], loops.at[0]) == range.depth)
        range.end = next + 1;
    if (range.end > i + 1 && pp_shared_depth(pieces, i, range.end - 1) == range.depth) {
      merge_loops(editor, range, loops.at[0]);
      found = true;
    }
    i = range.end;
  }
  return found ||
         pp_mistake(editor->ctx, step->pragma,
                    "too few loops: no two loops named '%s' stand side by side", loops.at[0].name);
}

static const pp_loop *next_sibling(const pp_region *region, const pp_loop *loop)
{
  bool is_past = false;
  PP_EACH (other, region->loops) {
    if (is_past && other->parent == loop->parent)
      return other;
    is_past |= other == loop;
  }
  return NULL;
}

bool pp_fuse(pp_editor *editor, const pp_step *step)
{
  int n_joined = pp_loops_joined(step);
  if (n_joined == 0)
    return fuse_within(editor, step);
  if (!editor->loop)
    return pp_mistake(editor->ctx, step->pragma, "'fuse' must stand before a loop");
  PP_PUSH(editor->ctx, editor->selected, editor->loop->name);
  for (int i = 0; i < n_joined; i++) {
    const pp_loop *next = next_sibling(editor->schedule->region, editor->last_loop);
    if (!next)
      return pp_mistake(editor->ctx, step->pragma,
                        "too few loops: '%s' needs %d loops in a row, but there %s only %d",
                        step->text, n_joined + 1, i ? "are" : "is", i + 1);
    pp_add_word(editor->ctx, &editor->selected, next->name);
    editor->last_loop = next;
    pp_span joined = pp_span_of(editor->schedule, next);
    if (editor->span.first == editor->span.end)
      editor->span = joined;
    else if (joined.first < joined.end && joined.end > editor->span.end)
      editor->span.end = joined.end;
  }
  merge_loops(editor, editor->span, (pp_selector){.depth = editor->span.depth});
  return true;
}

bool pp_distribute(pp_editor *editor, const pp_step *step)
{
  pp_selection loops;
  if (!pp_select_loops(editor, step, 1, &loops))
    return false;
  pp_piece_list *pieces = &editor->schedule->pieces;
  PP_EACH (loop, loops)
    for (int i = editor->span.first; i < editor->span.end;) {
      const pp_level *level = pp_take_level(editor, &pieces->at[i], loop);
      if (!level) {
        i++;
        continue;
      }
      int depth = (int)(level - pieces->at[i].levels);
      pp_axis *copy = pp_axis_copy(editor->ctx, level->axis);
      for (int end = pp_loop_span(pieces, i, depth + 1).end; i < end; i++)
        pieces->at[i].levels[depth].axis = copy;
    }
  return true;
}

/* The instances of PIECE that run before the point in its loop at DEPTH.  NULL after a message.  */
static isl_set *instances_before(pp_editor *editor, const pp_step *step, const pp_piece *piece,
                                 int depth)
{
  pp_scope scope = pp_scope_of(editor, step, piece, depth);
  isl_pw_aff *point = pp_affine_value(&scope, step->point);
  isl_pw_aff *counter = isl_pw_aff_from_aff(pp_counter_at(piece, depth));
  return pp_descends(piece->levels[depth].axis) ? isl_pw_aff_gt_set(counter, point)
                                                : isl_pw_aff_lt_set(counter, point);
}

/* Appends to RESULT the two loops that BODY's is split into.  */
static bool split_loop(pp_editor *editor, const pp_step *step, pp_span body, pp_piece_list *result)
{
  pp_context *ctx = editor->ctx;
  const pp_piece *pieces = editor->schedule->pieces.at;
  int depth = body.depth - 1;
  pp_axis *second_axis = pp_axis_copy(ctx, pieces[body.first].levels[depth].axis);
  pp_piece_list second = {0};
  for (int i = body.first; i < body.end; i++) {
    pp_piece piece = pieces[i];
    isl_set *before = instances_before(editor, step, &piece, depth);
    if (!before)
      return false;
    pp_add_part(ctx, result, &piece, isl_set_copy(before));
    piece.levels[depth].axis = second_axis;
    pp_add_part(ctx, &second, &piece, isl_set_complement(before));
  }
  PP_EACH (piece, second)
    PP_PUSH(ctx, *result, piece);
  return !pp_failed(ctx);
}

bool pp_split(pp_editor *editor, const pp_step *step)
{
  pp_selection loops;
  if (!pp_select_loops(editor, step, 1, &loops))
    return false;
  pp_piece_list *pieces = &editor->schedule->pieces, result = {0};
  for (int i = editor->span.first; i < editor->span.end;) {
    const pp_level *level = pp_take_level(editor, &pieces->at[i], loops.at[0]);
    if (!level) {
      PP_PUSH(editor->ctx, result, pieces->at[i++]);
      continue;
    }
    pp_span body = pp_loop_span(pieces, i, (int)(level - pieces->at[i].levels));
    if (!split_loop(editor, step, body, &result))
      return false;
    i = body.end;
  }
  pp_replace_pieces(editor, result);
  return true;
}
