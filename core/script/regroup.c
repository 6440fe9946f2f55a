/* The steps that change which statements share a loop: fuse, distribute and split.  */
#include "script/editor.h"

#include <string.h>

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
    PP_PUSH(editor->ctx, editor->selected, next->name);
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

/* The loop at DEPTH of PIECE that is being split.  */
typedef struct {
  pp_editor *editor;
  const pp_step *step;
  const pp_piece *piece;
  int depth;
  bool is_mistaken;
} splitter;

/* Whether the loop at DEPTH runs its counter downwards.  */
static bool descends(const pp_piece *piece, int depth)
{
  const pp_axis *axis = piece->levels[depth].axis;
  if (!axis->source || axis->is_tile || axis->source->depth >= piece->statement->depth)
    return false;
  isl_val *slope =
      isl_aff_get_coefficient_val(piece->levels[depth].position, isl_dim_in, axis->source->depth);
  bool is_reversed = isl_val_is_neg(slope) == isl_bool_true;
  isl_val_free(slope);
  return is_reversed != (axis->source->step < 0);
}

static isl_pw_aff *counter_at(const pp_piece *piece, int depth)
{
  isl_aff *position = isl_aff_copy(piece->levels[depth].position);
  return isl_pw_aff_from_aff(descends(piece, depth) ? isl_aff_neg(position) : position);
}

static isl_pw_aff *unusable(splitter *s, const char *why)
{
  if (!s->is_mistaken)
    pp_say(s->editor->ctx, PP_ERROR, s->step->pragma->location,
           "the point of '%.80s' is not affine in outer counters and sizes: %s", s->step->text,
           why);
  s->is_mistaken = true;
  return NULL;
}

static isl_pw_aff *value_of_name(splitter *s, const char *name)
{
  for (int d = s->piece->depth - 1; d >= 0; d--)
    if (strcmp(s->piece->levels[d].axis->name, name) == 0)
      return d < s->depth
                 ? counter_at(s->piece, d)
                 : unusable(s, pp_format(s->editor->ctx, "loop '%s' is not outside it", name));
  isl_pw_aff *value = pp_value_of_name(s->editor, s->step->pragma, name);
  if (!value)
    return unusable(
        s, pp_format(s->editor->ctx, "'%s' is no integer that is fixed before the nest", name));
  return isl_pw_aff_insert_domain(value, isl_set_get_space(s->piece->instances));
}

static isl_pw_aff *affine_value(splitter *s, const pp_expr *expr);

static isl_pw_aff *affine_operation(splitter *s, const pp_expr *expr)
{
  static isl_set *(*const comparisons[])(isl_pw_aff *, isl_pw_aff *) = {
      [PP_LT] = isl_pw_aff_lt_set, [PP_LE] = isl_pw_aff_le_set, [PP_GT] = isl_pw_aff_gt_set,
      [PP_GE] = isl_pw_aff_ge_set, [PP_EQ] = isl_pw_aff_eq_set, [PP_NE] = isl_pw_aff_ne_set};
  isl_pw_aff *a = affine_value(s, expr->args[0]), *b = affine_value(s, expr->args[1]);
  int64_t divisor = 0;
  bool is_constant = !pp_evaluate(s->editor->ctx, s->step->pragma, expr->args[1], &divisor);
  if (!s->is_mistaken) {
    if (expr->op == PP_SELECT)
      return isl_pw_aff_cond(a, b, affine_value(s, expr->args[2]));
    if (pp_is_comparison(expr->op))
      return isl_set_indicator_function(comparisons[expr->op](a, b));
    if (expr->op == PP_ADD || expr->op == PP_SUB)
      return isl_pw_aff_add(a, expr->op == PP_SUB ? isl_pw_aff_neg(b) : b);
    if (expr->op == PP_MUL && (is_constant || isl_pw_aff_is_cst(a) == isl_bool_true))
      return isl_pw_aff_mul(a, b);
    if ((expr->op == PP_DIV || expr->op == PP_REM) && is_constant && divisor > 0)
      return expr->op == PP_DIV ? isl_pw_aff_tdiv_q(a, b) : isl_pw_aff_tdiv_r(a, b);
  }
  isl_pw_aff_free(a);
  isl_pw_aff_free(b);
  return unusable(s, "it may only add, compare, and multiply or divide by constants");
}

/* NULL after a message or an isl error.  */
static isl_pw_aff *affine_value(splitter *s, const pp_expr *expr)
{
  int64_t constant = 0;
  if (expr->op == PP_VAR)
    return value_of_name(s, expr->var->name);
  if (!pp_evaluate(s->editor->ctx, s->step->pragma, expr, &constant))
    return isl_pw_aff_val_on_domain(isl_set_universe(isl_set_get_space(s->piece->instances)),
                                    isl_val_int_from_si(s->editor->ctx->isl, constant));
  return expr->op == PP_CONVERT ? affine_value(s, expr->args[0]) : affine_operation(s, expr);
}

static isl_stat check_range(isl_set *where, isl_aff *value, void *user)
{
  isl_set_free(where);
  if (!pp_stays_small(value))
    unusable(user, "its numbers are too large");
  isl_aff_free(value);
  return isl_stat_ok;
}

/* The instances of S's piece that run before the point.  */
static isl_set *instances_before(splitter *s)
{
  isl_pw_aff *point = affine_value(s, s->step->point);
  if (!point)
    return NULL;
  isl_pw_aff_foreach_piece(point, check_range, s);
  isl_pw_aff *counter = counter_at(s->piece, s->depth);
  return descends(s->piece, s->depth) ? isl_pw_aff_gt_set(counter, point)
                                      : isl_pw_aff_lt_set(counter, point);
}

/* Appends to RESULT the two loops that BODY's is split into.  */
static void split_loop(splitter *s, pp_span body, pp_piece_list *result)
{
  pp_context *ctx = s->editor->ctx;
  const pp_piece *pieces = s->editor->schedule->pieces.at;
  pp_axis *second_axis = pp_axis_copy(ctx, pieces[body.first].levels[s->depth].axis);
  pp_piece_list second = {0};
  for (int i = body.first; i < body.end && !s->is_mistaken; i++) {
    pp_piece piece = pieces[i];
    s->piece = &pieces[i];
    isl_set *before = instances_before(s);
    pp_add_part(ctx, result, &piece, isl_set_copy(before));
    piece.levels[s->depth].axis = second_axis;
    pp_add_part(ctx, &second, &piece, isl_set_complement(before));
  }
  PP_EACH (piece, second)
    PP_PUSH(ctx, *result, piece);
}

bool pp_split(pp_editor *editor, const pp_step *step)
{
  pp_selection loops;
  if (!pp_select_loops(editor, step, 1, &loops))
    return false;
  splitter s = {.editor = editor, .step = step};
  pp_piece_list *pieces = &editor->schedule->pieces, result = {0};
  for (int i = editor->span.first; i < editor->span.end && !s.is_mistaken;) {
    const pp_level *level = pp_take_level(editor, &pieces->at[i], loops.at[0]);
    if (!level) {
      PP_PUSH(editor->ctx, result, pieces->at[i++]);
      continue;
    }
    s.depth = (int)(level - pieces->at[i].levels);
    pp_span body = pp_loop_span(pieces, i, s.depth);
    split_loop(&s, body, &result);
    i = body.end;
  }
  if (s.is_mistaken || pp_failed(editor->ctx))
    return false;
  pp_replace_pieces(editor, result);
  return true;
}
