/* Dependences: pairs of instances that touch one cell, at least one of them to write it.

   Pairs with a write between them are kept.  They follow from the direct ones, so they change no
   verdict, and with them each dependence is a few convex sets, and a reduction can be relaxed
   without losing its order with the statements around it.  */
#include "schedule/dependence.h"

#include "polynomial/collision.h"

typedef PP_LIST(const pp_access *) access_list;

static bool accumulates(const pp_access *access)
{
  const pp_statement *statement = access->statement;
  return statement->accumulator && (access == statement->accumulator || access->is_write);
}

static pp_op reduction_op(const pp_access *access)
{
  return access->statement->reduction == PP_SUB ? PP_ADD : access->statement->reduction;
}

static bool in_one_reduction(const pp_access *a, const pp_access *b)
{
  return accumulates(a) && accumulates(b) && reduction_op(a) == reduction_op(b) &&
         pp_type_equal(a->type, b->type);
}

/* Every instance of SOURCE, with each instance of SINK that the program runs later.  */
static isl_map *source_order(const pp_statement *source, const pp_statement *sink)
{
  isl_map *equal = isl_map_universe(isl_space_map_from_domain_and_range(
      isl_set_get_space(source->domain), isl_set_get_space(sink->domain)));
  isl_map *order = isl_map_empty(isl_map_get_space(equal));
  for (int d = 0; d < source->depth && d < sink->depth && source->loops[d] == sink->loops[d]; d++) {
    order = isl_map_union_disjoint(
        order, isl_map_order_lt(isl_map_copy(equal), isl_dim_in, d, isl_dim_out, d));
    equal = isl_map_equate(equal, isl_dim_in, d, isl_dim_out, d);
  }
  if (source->index < sink->index)
    return isl_map_union_disjoint(order, equal);
  isl_map_free(equal);
  return order;
}

/* Drops the empty parts that isl keeps until it is asked.  */
static isl_stat add_unless_empty(isl_basic_map *part, void *user)
{
  isl_map **kept = user;
  isl_bool empty = isl_basic_map_is_empty(part);
  if (empty == isl_bool_true)
    isl_basic_map_free(part);
  else
    *kept = isl_map_union_disjoint(*kept, isl_map_from_basic_map(part));
  return empty < 0 ? isl_stat_error : isl_stat_ok;
}

/* NULL if there are none.  */
static isl_map *conflicts(pp_context *ctx, const pp_access *source, const pp_access *sink)
{
  isl_map *pairs =
      isl_map_apply_range(isl_map_copy(source->cells), isl_map_reverse(isl_map_copy(sink->cells)));
  pairs = isl_map_intersect(pairs, source_order(source->statement, sink->statement));
  isl_map *kept = isl_map_empty(isl_map_get_space(pairs));
  isl_map_foreach_basic_map(pairs, add_unless_empty, &kept);
  isl_map_free(pairs);
  kept = pp_drop_apart(ctx, source, sink, kept);
  if (isl_map_n_basic_map(kept) > 0)
    return PP_OWN(ctx, kept);
  return isl_map_free(kept);
}

/* Whether the two accesses of one statement are alike as far as the order of instances goes.  */
static bool are_alike(const pp_access *a, const pp_access *b)
{
  if ((a->offset || b->offset) &&
      !(a->offset && b->offset &&
        isl_qpolynomial_plain_is_equal(a->offset, b->offset) == isl_bool_true))
    return false;
  return a->statement == b->statement && accumulates(a) == accumulates(b) &&
         a->is_exact == b->is_exact && isl_map_plain_is_equal(a->cells, b->cells) == isl_bool_true;
}

typedef PP_LIST(access_list) class_list;

static class_list classify(pp_context *ctx, const pp_region *region, const pp_array *array)
{
  class_list classes = {0};
  PP_EACH (statement, region->statements) {
    int first = classes.n;
    PP_EACH (access, statement->accesses) {
      if (access->array != array)
        continue;
      int i = first;
      while (i < classes.n && !are_alike(classes.at[i].at[0], access))
        i++;
      if (i == classes.n)
        PP_PUSH(ctx, classes, (access_list){0});
      PP_PUSH(ctx, classes.at[i], access);
    }
  }
  return classes;
}

static void add_dependences(pp_context *ctx, pp_dependence_list *list, access_list sources,
                            access_list sinks)
{
  const pp_access *writer = sources.at[sources.n - 1], *last_sink = sinks.at[sinks.n - 1];
  if (!writer->is_write && !last_sink->is_write)
    return;
  isl_map *pairs = conflicts(ctx, writer, last_sink);
  if (!pairs)
    return;
  const pp_dependence kinds[] = {{.kind = PP_FLOW, .source = writer, .sink = sinks.at[0]},
                                 {.kind = PP_ANTI, .source = sources.at[0], .sink = last_sink},
                                 {.kind = PP_OUTPUT, .source = writer, .sink = last_sink}};
  bool is_repeat = false;
  for (int i = 0; i < 3; i++) {
    pp_dependence dependence = kinds[i];
    if (dependence.source->is_write != (i != PP_ANTI) ||
        dependence.sink->is_write != (i != PP_FLOW))
      continue;
    dependence.pairs = pairs;
    dependence.in_reduction = in_one_reduction(dependence.source, dependence.sink);
    dependence.is_repeat = is_repeat;
    PP_PUSH(ctx, *list, dependence);
    is_repeat = true;
  }
}

pp_dependence_list pp_dependences(pp_context *ctx, const pp_region *region)
{
  pp_dependence_list list = {0};
  PP_EACH (array, region->arrays) {
    if (!array->is_written)
      continue;
    class_list classes = classify(ctx, region, array);
    for (int i = 0; i < classes.n && !pp_failed(ctx); i++)
      for (int j = 0; j < classes.n; j++)
        add_dependences(ctx, &list, classes.at[i], classes.at[j]);
  }
  return list;
}

bool pp_dependence_is_relaxed(const pp_schedule *schedule, const pp_dependence *dependence)
{
  return dependence->in_reduction && schedule->reorderable[dependence->source->array->index];
}
