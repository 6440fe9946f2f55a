/* Splits a loop by the chambers of the loops in it (Razanajato, Loechner and Bastoul, IMPACT 2017).

       for (c = 0; c <= n + 4; c++)                            for (c = 4; c <= n; c++)
         for (j = max (0, c - n); j <= min (4, c); j++)   ->     for (j = 0; j <= 4; j++)

   In a chamber of the outer counters, each vertex of the inner iterations is one affine function,
   so the inner bounds have no min or max.  That alone gains next to nothing.  What pays is a
   chamber in which short inner loops have constant lengths: the compiler unrolls them, and may
   vectorise the loop around them.  So only that chamber is split off, and all others share one
   copy.  */
#include "generate/generator.h"

#include <isl/vertices.h>

enum { SHORT_LOOP = 16, MOST_LOOPS = 3, MOST_POINTS = 128, MOST_PIECES = 4 };

/* The positions of the piece INDEX in the loops that BODY has not opened.  */
static isl_set *inner_positions(pp_generator *g, const pp_scope *body, int index)
{
  const pp_piece *piece = pp_piece_at(g, index);
  isl_set *positions =
      isl_set_apply(isl_set_copy(body->instances[index]), pp_piece_prefix(piece, piece->depth));
  positions = isl_set_project_out(positions, isl_dim_set, 0, body->span.depth);
  positions = isl_set_intersect_params(positions, isl_set_copy(body->known));
  return PP_OWN(g->ctx, pp_coalesce(isl_set_remove_divs(positions)));
}

/* The most values that the dimension D of POSITIONS takes at once, or 0 if that is not few.  */
static long short_length(pp_context *ctx, isl_set *positions, int d)
{
  isl_set *pairs =
      PP_OWN(ctx, isl_set_flat_product(isl_set_copy(positions), isl_set_copy(positions)));
  isl_aff *apart = isl_aff_sub(pp_coordinate(pairs, d),
                               pp_coordinate(pairs, isl_set_dim(positions, isl_dim_set) + d));
  isl_val *most = PP_OWN(ctx, isl_set_max_val(pairs, PP_OWN(ctx, apart)));
  return isl_val_is_int(most) == isl_bool_true && isl_val_cmp_si(most, SHORT_LOOP) < 0
             ? isl_val_get_num_si(most) + 1
             : 0;
}

typedef struct {
  pp_context *ctx;
  const long *lengths;
  isl_multi_aff *corner; /* the first vertex of the chamber at hand */
  bool is_rigid;         /* its other vertices are at constant distances */
  unsigned spanned;      /* the dimensions in which one is as far as any can be */
  isl_set *found;
} search;

static isl_stat compare_vertex(isl_vertex *vertex, void *user)
{
  search *s = user;
  isl_multi_aff *point = PP_OWN(s->ctx, isl_vertex_get_expr(vertex));
  isl_vertex_free(vertex);
  s->corner = s->corner ? s->corner : point;
  for (int d = 0; d < isl_multi_aff_size(point); d++) {
    isl_aff *offset = PP_OWN(
        s->ctx, isl_aff_sub(isl_multi_aff_get_at(point, d), isl_multi_aff_get_at(s->corner, d)));
    s->is_rigid &= isl_aff_is_cst(offset) == isl_bool_true;
    isl_val *distance = PP_OWN(s->ctx, isl_val_abs(isl_aff_get_constant_val(offset)));
    if (distance && isl_val_cmp_si(distance, s->lengths[d] - 1) >= 0)
      s->spanned |= 1U << d;
  }
  return isl_stat_ok;
}

static isl_stat consider_chamber(isl_cell *chamber, void *user)
{
  search *s = user;
  *s = (search){s->ctx, s->lengths, .is_rigid = true, .found = s->found};
  isl_cell_foreach_vertex(chamber, compare_vertex, s);
  if (s->corner && s->is_rigid && s->spanned + 1 == 1U << isl_multi_aff_size(s->corner))
    s->found = PP_OWN(s->ctx, isl_set_from_basic_set(isl_cell_get_domain(chamber)));
  isl_cell_free(chamber);
  return isl_stat_ok;
}

/* The piece of BODY with the most loops, or -1 if BODY is too large to copy.  */
static int deepest_piece(const pp_generator *g, const pp_scope *body)
{
  int deepest = body->span.first;
  for (int i = body->span.first; i < body->span.end; i++)
    deepest = pp_piece_at(g, i)->depth > pp_piece_at(g, deepest)->depth ? i : deepest;
  const pp_piece *piece = pp_piece_at(g, deepest);
  bool is_plain = true;
  for (int d = body->span.depth; d < piece->depth; d++)
    is_plain &= piece->levels[d].axis->run == PP_RUN_SERIAL && !piece->levels[d].axis->is_tile;
  int n_loops = piece->depth - body->span.depth;
  return is_plain && n_loops > 0 && n_loops <= MOST_LOOPS &&
                 body->span.end - body->span.first <= MOST_PIECES
             ? deepest
             : -1;
}

isl_set *pp_regular_chamber(pp_generator *g, const pp_scope *scope, const pp_scope *body)
{
  pp_context *ctx = g->ctx;
  int index = body->n_groups ? -1 : deepest_piece(g, body);
  isl_set *positions = index < 0 ? NULL : inner_positions(g, body, index);
  if (!positions || isl_set_n_basic_set(positions) != 1)
    return NULL;
  long lengths[MOST_LOOPS], n_points = 1;
  for (int d = 0; d < isl_set_dim(positions, isl_dim_set) && n_points; d++)
    n_points *= lengths[d] = short_length(ctx, positions, d);
  /* If this loop is short too, the one around it has been split.  */
  if (n_points < 2 || n_points > MOST_POINTS ||
      short_length(ctx, inner_positions(g, scope, index), 0))
    return NULL;
  isl_basic_set *polytope = PP_OWN(ctx, isl_set_simple_hull(isl_set_copy(positions)));
  isl_vertices *vertices = isl_basic_set_compute_vertices(polytope);
  search s = {ctx, lengths, .found = NULL};
  isl_vertices_foreach_cell(vertices, consider_chamber, &s);
  isl_vertices_free(vertices);
  isl_set *everywhere = PP_OWN(ctx, isl_set_params(isl_set_copy(positions)));
  return s.found && isl_set_is_subset(everywhere, s.found) == isl_bool_false ? s.found : NULL;
}
