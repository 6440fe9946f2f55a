/* Edges: dependences between the pieces of a schedule, narrowed loop by loop.  */
#include "schedule/dependence.h"

isl_aff *pp_distance(const pp_piece *source, const pp_piece *sink, int depth)
{
  isl_space *pair = isl_space_map_from_domain_and_range(isl_set_get_space(source->instances),
                                                        isl_set_get_space(sink->instances));
  isl_aff *from = isl_aff_pullback_multi_aff(isl_aff_copy(source->levels[depth].position),
                                             isl_multi_aff_domain_map(isl_space_copy(pair)));
  isl_aff *to = isl_aff_pullback_multi_aff(isl_aff_copy(sink->levels[depth].position),
                                           isl_multi_aff_range_map(pair));
  return isl_aff_sub(to, from);
}

isl_set *pp_pairs_within(isl_set *pairs, isl_aff *distance, long reach)
{
  if (reach == 0)
    return isl_set_intersect(pairs, isl_set_from_basic_set(isl_aff_zero_basic_set(distance)));
  pairs = pp_at_least(pairs, isl_aff_copy(distance), -reach);
  return pp_at_least(pairs, isl_aff_neg(distance), -reach);
}

isl_set *pp_pairs_together(isl_set *pairs, const pp_piece *source, const pp_piece *sink, int depth)
{
  const pp_axis *axis = source->levels[depth].axis;
  return pp_pairs_within(pairs, pp_distance(source, sink, depth),
                         axis->run == PP_RUN_JAM ? axis->width * axis->stride - 1 : 0);
}

static void add_edge(pp_context *ctx, pp_edge_list *edges, pp_edge edge)
{
  if (isl_set_is_empty(edge.pairs) == isl_bool_true) {
    isl_set_free(edge.pairs);
    return;
  }
  PP_OWN(ctx, edge.pairs);
  PP_PUSH(ctx, *edges, edge);
}

static isl_set *pairs_between(const pp_dependence *dependence, const pp_piece *source,
                              const pp_piece *sink, int depth)
{
  isl_map *pairs = isl_map_copy(dependence->pairs);
  if (source->instances != source->statement->domain)
    pairs = isl_map_intersect_domain(pairs, isl_set_copy(source->instances));
  if (sink->instances != sink->statement->domain)
    pairs = isl_map_intersect_range(pairs, isl_set_copy(sink->instances));
  isl_set *open = isl_map_wrap(pairs);
  for (int d = 0; d < depth; d++)
    open = pp_pairs_together(open, source, sink, d);
  return open;
}

pp_edge_list pp_edges(pp_context *ctx, const pp_piece_list *pieces, pp_span span,
                      const pp_dependence_list *dependences)
{
  pp_edge_list edges = {0};
  for (int i = 0; i < dependences->n && !pp_failed(ctx); i++) {
    const pp_dependence *dependence = &dependences->at[i];
    for (int a = span.first; a < span.end && !dependence->is_repeat; a++) {
      if (pieces->at[a].statement != dependence->source->statement)
        continue;
      for (int b = span.first; b < span.end; b++)
        if (pieces->at[b].statement == dependence->sink->statement)
          add_edge(
              ctx, &edges,
              (pp_edge){dependence, a, b,
                        pairs_between(dependence, &pieces->at[a], &pieces->at[b], span.depth)});
    }
  }
  return edges;
}

pp_edge_list pp_edges_in_body(pp_context *ctx, const pp_piece_list *pieces, pp_span body,
                              const pp_edge_list *edges)
{
  pp_edge_list open = {0};
  PP_EACH (edge, *edges) {
    if (edge.source < body.first || edge.source >= body.end || edge.sink < body.first ||
        edge.sink >= body.end)
      continue;
    edge.pairs = pp_pairs_together(isl_set_copy(edge.pairs), &pieces->at[edge.source],
                                   &pieces->at[edge.sink], body.depth - 1);
    add_edge(ctx, &open, edge);
  }
  return open;
}

bool pp_edge_crosses(const pp_piece_list *pieces, const pp_edge *edge, int depth)
{
  isl_aff *distance = pp_distance(&pieces->at[edge->source], &pieces->at[edge->sink], depth);
  bool crosses =
      !pp_is_empty(pp_at_least(isl_set_copy(edge->pairs), isl_aff_copy(distance), 1)) ||
      !pp_is_empty(pp_at_least(isl_set_copy(edge->pairs), isl_aff_neg(isl_aff_copy(distance)), 1));
  isl_aff_free(distance);
  return crosses;
}
