/* Sinking: makes an imperfect nest perfect in the loops that a step moves.

       for i {                         for i
         x[i] = b[i];                    for j = 0 .. i {
         for j = 0 .. i - 1                if (j == 0) x[i] = b[i];
           x[i] -= L[i][j] * x[j];         if (j < i)  x[i] -= L[i][j] * x[j];
         x[i] /= L[i][i];                  if (j == i) x[i] /= L[i][i];
       }                                 }

   A statement before a loop takes its first position, and one after it the position past its last.
   Loops side by side merge if the embedding says so.  That may change the order, which is for the
   legality check to judge.  */
#include "script/editor.h"

#include <string.h>

typedef struct {
  pp_editor *editor;
  pp_selection loops;
  pp_piece_list done;
} sinker;

/* How many of the step's loops PIECE has at DEPTH and further in.  */
static int count_selected(const sinker *s, const pp_piece *piece, int depth)
{
  int n = 0;
  PP_EACH (loop, s->loops)
    n += pp_find_level(s->editor, piece, loop) >= depth;
  return n;
}

typedef struct {
  isl_pw_aff *bound;
  bool is_upper;
} bound_builder;

static isl_stat add_case(isl_set *where, isl_aff *value, void *user)
{
  bound_builder *builder = user;
  isl_pw_aff *next = isl_pw_aff_from_aff(value);
  isl_set_free(where);
  builder->bound = !builder->bound     ? next
                   : builder->is_upper ? isl_pw_aff_min(builder->bound, next)
                                       : isl_pw_aff_max(builder->bound, next);
  return builder->bound ? isl_stat_ok : isl_stat_error;
}

/* The first or last of POSITIONS, a map from the outer positions.  Where there is none, it is what
   the loop's bound would give.  */
static isl_pw_aff *extreme(isl_map *positions, bool is_upper)
{
  isl_space *outer = isl_space_domain(isl_map_get_space(positions));
  isl_pw_aff *cases = is_upper ? isl_map_dim_max(positions, 0) : isl_map_dim_min(positions, 0);
  cases = isl_pw_aff_coalesce(cases);
  bound_builder builder = {NULL, is_upper};
  isl_pw_aff_foreach_piece(cases, add_case, &builder);
  isl_pw_aff_free(cases);
  if (!builder.bound)
    return isl_pw_aff_zero_on_domain(isl_local_space_from_space(outer));
  isl_space_free(outer);
  return builder.bound;
}

typedef struct {
  isl_pw_aff *before, *after; /* over the positions in the loops around */
} loop_ends;

static loop_ends ends_of(pp_context *ctx, const pp_piece_list *pieces, pp_span body)
{
  int depth = body.depth - 1;
  isl_map *positions = isl_map_move_dims(isl_map_from_range(pp_visited(pieces, body)), isl_dim_in,
                                         0, isl_dim_out, 0, depth);
  isl_pw_aff *first = extreme(isl_map_copy(positions), false);
  isl_pw_aff *after = isl_pw_aff_add_constant_val(
      extreme(positions, true),
      isl_val_int_from_si(ctx->isl, pieces->at[body.first].levels[depth].axis->stride));
  after = isl_pw_aff_max(after, isl_pw_aff_copy(first));
  return (loop_ends){PP_OWN(ctx, first), PP_OWN(ctx, after)};
}

typedef struct {
  pp_context *ctx;
  pp_piece_list *result;
  const pp_piece *piece;
  pp_axis *axis;
  int depth;
} placement;

static isl_stat place_case(isl_set *where, isl_aff *position, void *user)
{
  placement *p = user;
  pp_piece placed = *p->piece;
  pp_piece_insert(p->ctx, &placed, p->depth, p->axis, position);
  pp_add_part(p->ctx, p->result, &placed, where);
  return isl_stat_ok;
}

/* Appends P's piece, put into P's loop at POSITION.  */
static void place(placement p, isl_pw_aff *position)
{
  position =
      isl_pw_aff_pullback_multi_aff(isl_pw_aff_copy(position), pp_positions(p.piece, p.depth));
  position =
      isl_pw_aff_coalesce(isl_pw_aff_intersect_domain(position, isl_set_copy(p.piece->instances)));
  isl_pw_aff_foreach_piece(position, place_case, &p);
  isl_pw_aff_free(position);
}

static bool merges(const sinker *s, const pp_piece *piece, int depth, const pp_axis *lead)
{
  return piece->depth > depth && (s->editor->embedding == PP_EMBED_BY_DEPTH ||
                                  strcmp(piece->levels[depth].axis->name, lead->name) == 0);
}

/* PIECES, which share DEPTH loops, all in one more loop: the one that LEAD has there.  */
static pp_piece_list sink_into(const sinker *s, pp_piece_list pieces, int depth,
                               const pp_axis *lead)
{
  pp_context *ctx = s->editor->ctx;
  pp_piece_list result = {0};
  placement p = {ctx, &result, NULL, pp_axis_copy(ctx, lead), depth};
  int first = 0;
  while (!merges(s, &pieces.at[first], depth, lead))
    first++;
  isl_pw_aff *position = ends_of(ctx, &pieces, pp_loop_span(&pieces, first, depth)).before;
  for (int i = 0; i < pieces.n;) {
    if (!merges(s, &pieces.at[i], depth, lead)) {
      p.piece = &pieces.at[i++];
      place(p, position);
      continue;
    }
    pp_span body = pp_loop_span(&pieces, i, depth);
    position = ends_of(ctx, &pieces, body).after;
    pp_merge_axis(ctx, p.axis, pieces.at[i].levels[depth].axis);
    for (; i < body.end; i++) {
      PP_PUSH(ctx, result, pieces.at[i]);
      result.at[result.n - 1].levels[depth].axis = p.axis;
    }
  }
  return result;
}

static pp_piece_list slice(pp_piece_list pieces, int first, int end)
{
  return (pp_piece_list){pieces.at + first, end - first, end - first};
}

/* Appends the body of one of the step's loops, or of a loop within one, made perfect.  */
static void sink_body(sinker *s, pp_piece_list pieces, int depth)
{
  for (; !pp_failed(s->editor->ctx); depth++) {
    const pp_piece *lead = pieces.at;
    for (int i = 1; i < pieces.n; i++)
      if (count_selected(s, &pieces.at[i], depth) > count_selected(s, lead, depth))
        lead = &pieces.at[i];
    if (count_selected(s, lead, depth) == 0)
      break;
    if (lead == pieces.at && pp_loop_span(&pieces, 0, depth).end == pieces.n)
      continue;
    s->editor->had_choice = true;
    if (s->editor->embedding == PP_EMBED_DISTRIBUTE)
      break;
    pieces = sink_into(s, pieces, depth, lead->levels[depth].axis);
  }
  PP_EACH (piece, pieces)
    PP_PUSH(s->editor->ctx, s->done, piece);
}

void pp_sink(pp_editor *editor, pp_selection loops)
{
  sinker s = {editor, loops, {0}};
  pp_piece_list pieces = slice(editor->schedule->pieces, editor->span.first, editor->span.end);
  for (int i = 0; i < pieces.n;) {
    int outermost = PP_MAX_LEVELS;
    PP_EACH (loop, loops) {
      int depth = pp_find_level(editor, &pieces.at[i], loop);
      if (depth >= 0 && depth < outermost)
        outermost = depth;
    }
    int end = pp_loop_span(&pieces, i, outermost).end;
    sink_body(&s, slice(pieces, i, end), outermost + 1);
    i = end;
  }
  if (!pp_failed(editor->ctx))
    pp_replace_pieces(editor, s.done);
}
