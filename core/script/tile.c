/* The step `tile`.

       for i for j S          tile(i:32, j:8)          for i.tile = floor(i / 32)
                                                         for j.tile = floor(j / 8)
                                                           for i for j S

   In an imperfect nest, sinking only decides which tile a statement belongs to.  Within a tile the
   loops stay as they were.  */
#include "script/editor.h"

enum { DEFAULT_SIZE = 32, DEFAULT_ROW_SIZE = 256 };

typedef struct {
  const pp_axis *points;
  pp_axis *tiles;
} tiled_loop;

typedef struct {
  pp_editor *editor;
  pp_selection loops;
  int64_t sizes[PP_MAX_ARGUMENTS];
  pp_word_list taken; /* the names of the loops before the step */
  PP_LIST(tiled_loop) made;
} tiler;

/* Whether LOOP is innermost and only walks along rows, so that long runs of it vectorise well.  */
static bool walks_rows(const pp_editor *editor, pp_selector loop)
{
  PP_EACH_PIECE (piece, editor) {
    int depth = pp_find_level(editor, piece, loop);
    if (depth < 0)
      continue;
    if (depth < piece->depth - 1)
      return false;
    PP_EACH (access, piece->statement->accesses)
      if (access->array->rank > 1 &&
          pp_subscripts_vary(access, 0, access->array->rank - 1, &piece->levels[depth]))
        return false;
  }
  return true;
}

/* "i.tile", or "i.tile2" if there is one already.  */
static const char *tile_name(const tiler *t, const char *name)
{
  const char *fresh = pp_format(t->editor->ctx, "%s.tile", name);
  for (int number = 2; pp_has_word(t->taken, fresh); number++)
    fresh = pp_format(t->editor->ctx, "%s.tile%d", name, number);
  return fresh;
}

static pp_axis *tile_axis(tiler *t, const pp_axis *points)
{
  pp_context *ctx = t->editor->ctx;
  PP_EACH (loop, t->made)
    if (loop.points == points)
      return loop.tiles;
  pp_axis *tiles = pp_axis_new(ctx, tile_name(t, points->name));
  for (const pp_alias *alias = points->aliases; alias; alias = alias->next)
    pp_add_alias(ctx, tiles, tile_name(t, alias->name));
  tiles->source = points->source;
  tiles->is_tile = tiles->is_pinned = true;
  PP_PUSH(ctx, t->made, (tiled_loop){points, tiles});
  return tiles;
}

/* Puts the tile loops of SUNK around PIECE, which has the same instances.  */
static void add_tile_loops(tiler *t, pp_piece *piece, const pp_piece *sunk)
{
  pp_context *ctx = t->editor->ctx;
  int place = -1;
  for (int d = t->editor->span.depth; d < sunk->depth; d++)
    PP_EACH (loop, t->loops) {
      if (pp_find_level(t->editor, sunk, loop) != d)
        continue;
      const pp_level *level = &sunk->levels[d];
      isl_val *extent = isl_val_mul(isl_val_int_from_si(ctx->isl, t->sizes[loop_index]),
                                    isl_val_int_from_si(ctx->isl, level->axis->stride));
      if (place < 0)
        place = d;
      pp_piece_insert(ctx, piece, place++, tile_axis(t, level->axis),
                      isl_aff_floor(isl_aff_scale_down_val(isl_aff_copy(level->position), extent)));
    }
}

/* The piece of ORIGINALS that SUNK is a part of.  */
static const pp_piece *origin(pp_piece_list originals, const pp_piece *sunk)
{
  for (int i = 0; i < originals.n; i++)
    if (originals.at[i].statement == sunk->statement &&
        (originals.at[i].instances == sunk->instances ||
         isl_set_is_subset(sunk->instances, originals.at[i].instances) == isl_bool_true))
      return &originals.at[i];
  return sunk;
}

bool pp_tile(pp_editor *editor, const pp_step *step)
{
  tiler t = {.editor = editor};
  int n_loops = pp_deepest_piece(editor)->depth - editor->span.depth;
  if (!pp_select_loops(editor, step, n_loops ? n_loops : 1, &t.loops))
    return false;
  PP_EACH (loop, t.loops)
    t.sizes[loop_index] = step->arguments.n && step->arguments.at[loop_index].has_number
                              ? step->arguments.at[loop_index].number
                          : walks_rows(editor, loop) ? DEFAULT_ROW_SIZE
                                                     : DEFAULT_SIZE;
  pp_piece_list originals = {0};
  PP_EACH_PIECE (piece, editor) {
    for (int d = 0; d < piece->depth; d++)
      pp_add_word(editor->ctx, &t.taken, piece->levels[d].axis->name);
    PP_PUSH(editor->ctx, originals, *piece);
  }
  pp_sink(editor, t.loops);
  PP_EACH_PIECE (piece, editor) {
    pp_piece sunk = *piece;
    *piece = *origin(originals, &sunk);
    piece->instances = sunk.instances;
    add_tile_loops(&t, piece, &sunk);
  }
  return true;
}
