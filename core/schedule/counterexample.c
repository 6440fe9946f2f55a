/* Counterexamples: one concrete pair of instances that a schedule would run in the wrong order.  */
#include "schedule/counterexample.h"

const char *pp_dependence_kind_name(pp_dependence_kind kind)
{
  return kind == PP_FLOW ? "flow" : kind == PP_ANTI ? "anti" : "output";
}

const char *pp_describe_dependence(pp_context *ctx, const pp_dependence *dependence)
{
  return pp_format(ctx, "%s %s dependence on '%s'", dependence->kind == PP_FLOW ? "a" : "an",
                   pp_dependence_kind_name(dependence->kind), dependence->source->array->name);
}

isl_map *pp_direct_pairs(const pp_dependence *dependence, const pp_dependence_list *dependences)
{
  isl_map *pairs = isl_map_copy(dependence->pairs);
  PP_EACH (to_write, *dependences) {
    const pp_access *write = to_write.sink;
    if (to_write.source != dependence->source || !write->is_write || !write->is_exact ||
        write->is_conditional)
      continue;
    PP_EACH (from_write, *dependences)
      if (from_write.source == write && from_write.sink == dependence->sink)
        pairs = isl_map_subtract(pairs, isl_map_apply_range(isl_map_copy(to_write.pairs),
                                                            isl_map_copy(from_write.pairs)));
  }
  return pairs;
}

/* Whether SCHEDULE certainly violates DEPENDENCE, and if so how.  */
static bool violates(pp_context *ctx, const pp_schedule *schedule, pp_dependence *dependence,
                     pp_violation *violation)
{
  pp_dependence_list only = {dependence, 1, 1};
  return pp_check(ctx, schedule, &only, violation) == PP_VERDICT_ILLEGAL;
}

static void prefer_direct(pp_context *ctx, const pp_schedule *schedule,
                          const pp_dependence_list *dependences, pp_violation *violation)
{
  pp_dependence *candidate = PP_NEW(ctx, pp_dependence);
  for (pp_dependence_kind kind = PP_FLOW; kind <= PP_OUTPUT; kind++)
    PP_EACH (dependence, *dependences) {
      pp_violation found;
      *candidate = dependence;
      candidate->is_repeat = false;
      if (dependence.kind != kind || !violates(ctx, schedule, candidate, &found))
        continue;
      candidate->pairs = PP_OWN(ctx, pp_direct_pairs(&dependence, dependences));
      if (violates(ctx, schedule, candidate, &found)) {
        *violation = found;
        return;
      }
    }
}

/* The part of SET where the parameter at INDEX is as close to zero as can be, and not negative
   unless it must be.  */
static isl_set *smallest_parameter(isl_set *set, int index)
{
  isl_set *natural = isl_set_lower_bound_si(isl_set_copy(set), isl_dim_param, index, 0);
  bool is_negative = isl_set_is_empty(natural) == isl_bool_true;
  isl_set_free(is_negative ? natural : set);
  set = is_negative ? set : natural;
  isl_aff *parameter = isl_aff_var_on_domain(isl_local_space_from_space(isl_set_get_space(set)),
                                             isl_dim_param, index);
  isl_val *value = is_negative ? isl_set_max_val(set, parameter) : isl_set_min_val(set, parameter);
  isl_aff_free(parameter);
  return isl_set_fix_val(set, isl_dim_param, index, value);
}

static const char *append(pp_context *ctx, const char *list, const char *name, isl_val *value)
{
  return pp_format(ctx, "%s%s%s = %ld", list, *list ? ", " : "", name, pp_val_to_long(ctx, value));
}

isl_map *pp_smallest_pair(pp_context *ctx, isl_map *pairs, const char **sizes)
{
  isl_set *smallest = isl_map_wrap(isl_map_copy(pairs));
  *sizes = "";
  for (int i = 0; i < isl_set_dim(smallest, isl_dim_param); i++) {
    smallest = smallest_parameter(smallest, i);
    if (isl_map_involves_dims(pairs, isl_dim_param, i, 1) != isl_bool_true)
      continue;
    isl_point *point = isl_set_sample_point(isl_set_copy(smallest));
    *sizes = append(ctx, *sizes, isl_set_get_dim_name(smallest, isl_dim_param, i),
                    isl_point_get_coordinate_val(point, isl_dim_param, i));
    isl_point_free(point);
  }
  isl_map_free(pairs);
  return isl_set_unwrap(isl_set_lexmin(smallest));
}

const char *pp_append_counter(pp_context *ctx, const char *list, const pp_statement *statement,
                              int depth, isl_point *instance)
{
  isl_val *value = isl_aff_eval(pp_source_position(statement, depth), isl_point_copy(instance));
  return append(ctx, list, statement->loops[depth]->name,
                statement->loops[depth]->step < 0 ? isl_val_neg(value) : value);
}

/* The counters of STATEMENT in the one INSTANCE.  */
static const char *describe_instance(pp_context *ctx, const pp_statement *statement,
                                     isl_set *instance)
{
  isl_point *point = PP_OWN(ctx, isl_set_sample_point(instance));
  const char *text = "";
  for (int d = 0; d < statement->depth; d++)
    text = pp_append_counter(ctx, text, statement, d, point);
  return text;
}

static isl_set *cells_touched(const pp_access *access, isl_set *instance)
{
  return isl_set_apply(instance, isl_map_copy(access->cells));
}

static const char *describe_cell(pp_context *ctx, const pp_dependence *pair)
{
  const pp_array *array = pair->source->array;
  if (pair->source->offset) {
    isl_point *instance = isl_set_sample_point(isl_map_domain(isl_map_copy(pair->pairs)));
    isl_val *offset = isl_qpolynomial_eval(isl_qpolynomial_copy(pair->source->offset), instance);
    return pp_format(ctx, "%s[%ld]", array->name, pp_val_to_long(ctx, offset));
  }
  isl_point *cell = isl_set_sample_point(
      isl_set_intersect(cells_touched(pair->source, isl_map_domain(isl_map_copy(pair->pairs))),
                        cells_touched(pair->sink, isl_map_range(isl_map_copy(pair->pairs)))));
  const char *text = array->name;
  for (int i = array->n_expanded; i < array->rank; i++)
    text = pp_format(ctx, "%s[%ld]", text,
                     pp_val_to_long(ctx, isl_point_get_coordinate_val(cell, isl_dim_set, i)));
  isl_point_free(cell);
  return text;
}

pp_counterexample pp_find_counterexample(pp_context *ctx, const pp_schedule *schedule,
                                         const pp_dependence_list *dependences,
                                         pp_violation violation)
{
  if (dependences)
    prefer_direct(ctx, schedule, dependences, &violation);
  isl_map *violated =
      PP_OWN(ctx, isl_map_intersect_params(isl_map_copy(violation.pairs),
                                           isl_set_copy(schedule->region->context)));
  pp_counterexample example = {*violation.dependence, violated, violation.is_concurrent,
                               .sizes = ""};
  pp_dependence *pair = &example.dependence;
  pair->pairs = PP_OWN(ctx, pp_smallest_pair(ctx, isl_map_copy(violated), &example.sizes));
  pair->is_repeat = false;
  example.cell = describe_cell(ctx, pair);
  example.source_when =
      describe_instance(ctx, pair->source->statement, isl_map_domain(isl_map_copy(pair->pairs)));
  example.sink_when =
      describe_instance(ctx, pair->sink->statement, isl_map_range(isl_map_copy(pair->pairs)));
  return example;
}
