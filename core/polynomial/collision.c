/* Dependence tests on polynomial subscripts that have no layout.  */
#include "polynomial/collision.h"

bool pp_has_polynomial_test(const pp_access *source, const pp_access *sink)
{
  return !(source->is_exact && sink->is_exact) && source->offset && sink->offset;
}

pp_semialgebraic pp_collisions(pp_context *ctx, const pp_access *source, const pp_access *sink,
                               isl_set *pairs)
{
  pp_semialgebraic set = {.points = PP_OWN(ctx, pairs)};
  if (pp_has_polynomial_test(source, sink))
    set.zero = PP_OWN(ctx, pp_pair_difference(ctx, source->offset, sink->offset));
  return set;
}

isl_map *pp_drop_apart(pp_context *ctx, const pp_access *source, const pp_access *sink,
                       isl_map *pairs)
{
  if (!pp_has_polynomial_test(source, sink))
    return pairs;
  isl_basic_map_list *parts = isl_map_get_basic_map_list(pairs);
  isl_map *kept = isl_map_empty(isl_map_get_space(pairs));
  for (int i = 0; i < isl_basic_map_list_size(parts); i++) {
    isl_map *part = isl_map_from_basic_map(isl_basic_map_list_get_at(parts, i));
    if (pp_certify_empty(ctx, pp_collisions(ctx, source, sink, isl_map_wrap(isl_map_copy(part))),
                         0))
      isl_map_free(part);
    else
      kept = isl_map_union(kept, part);
  }
  isl_basic_map_list_free(parts);
  isl_map_free(pairs);
  return kept;
}
