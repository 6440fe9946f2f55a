/* From a statement's date to tasks: the monotonicity classes, and splitting where it turns.  */
#include "polynomial/dates.h"

#include "polynomial/search.h"

int pp_date_depth(isl_qpolynomial *date)
{
  int depth = isl_qpolynomial_dim(date, isl_dim_in);
  while (depth > 0 &&
         isl_qpolynomial_involves_dims(date, isl_dim_in, depth - 1, 1) == isl_bool_false)
    depth--;
  return depth;
}

/* Whether it is proved that DATE never changes by SIGN or more from an instance to a later one.  */
static bool never_moves(pp_context *ctx, isl_set *instances, isl_qpolynomial *date, int sign)
{
  isl_qpolynomial *change = pp_pair_difference(ctx, date, date);
  pp_semialgebraic moves = {
      PP_OWN(ctx,
             isl_map_wrap(isl_set_lex_lt_set(isl_set_copy(instances), isl_set_copy(instances)))),
      NULL, PP_OWN(ctx, pp_plus_constant(sign < 0 ? isl_qpolynomial_neg(change) : change, -1))};
  return pp_decide(ctx, moves).is_empty;
}

pp_trend pp_trend_of(pp_context *ctx, isl_set *instances, isl_qpolynomial *date)
{
  bool never_falls = never_moves(ctx, instances, date, -1);
  if (never_moves(ctx, instances, date, 1))
    return never_falls ? PP_TREND_CONSTANT : PP_TREND_DECREASING;
  return never_falls ? PP_TREND_INCREASING : PP_TREND_NOT_MONOTONIC;
}

/* Returns the name of the trend, or NULL if there is none.  */
static const char *add_task(pp_context *ctx, pp_piece_list *tasks, const pp_statement *statement,
                            isl_set *instances, isl_qpolynomial *date)
{
  static const char *const names[] = {[PP_TREND_CONSTANT] = "constant",
                                      [PP_TREND_INCREASING] = "increasing",
                                      [PP_TREND_DECREASING] = "decreasing",
                                      [PP_TREND_NOT_MONOTONIC] = NULL};
  pp_trend trend = pp_trend_of(ctx, instances, date);
  pp_piece task = {.statement = statement, .instances = instances, .date = date};
  int n_params = isl_set_dim(instances, isl_dim_param);
  for (int d = 0; d < statement->depth; d++) {
    pp_axis *axis = pp_axis_new(ctx, statement->loops[d]->name);
    axis->source = statement->loops[d];
    isl_aff *position = pp_symbol(isl_set_get_space(instances), n_params + d);
    bool is_reversed = trend == PP_TREND_DECREASING && d < pp_date_depth(date);
    pp_piece_insert(ctx, &task, d, axis, is_reversed ? isl_aff_neg(position) : position);
  }
  PP_PUSH(ctx, *tasks, task);
  return names[trend];
}

/* How much DATE grows with the coordinate at DEPTH, if that is affine; otherwise NULL.  */
static isl_aff *growth(pp_context *ctx, isl_qpolynomial *date, int depth)
{
  isl_multi_aff *next =
      isl_multi_aff_identity_on_domain_space(isl_qpolynomial_get_domain_space(date));
  next = isl_multi_aff_set_at(next, depth,
                              isl_aff_add_constant_si(isl_multi_aff_get_at(next, depth), 1));
  isl_qpolynomial *change =
      isl_qpolynomial_sub(pp_compose(ctx, date, next), isl_qpolynomial_copy(date));
  return pp_as_integer_aff(ctx, PP_OWN(ctx, change));
}

/* Splits the statement at the vertex of a parabola in the coordinate at DEPTH.  */
static const char *add_halves(pp_context *ctx, pp_piece_list *tasks, const pp_statement *statement,
                              isl_qpolynomial *date, int depth)
{
  isl_aff *slope = growth(ctx, date, depth);
  if (!slope)
    return NULL;
  isl_set *rising = PP_OWN(ctx, pp_pairs_at_least(isl_set_copy(statement->domain), slope, 0));
  isl_set *falling =
      PP_OWN(ctx, isl_set_subtract(isl_set_copy(statement->domain), isl_set_copy(rising)));
  const char *first = add_task(ctx, tasks, statement, falling, date);
  const char *second = first ? add_task(ctx, tasks, statement, rising, date) : NULL;
  return second ? pp_format(ctx, "split into %s and %s", first, second) : NULL;
}

const char *pp_add_tasks(pp_context *ctx, pp_piece_list *tasks, const pp_statement *statement,
                         isl_qpolynomial *date)
{
  int n_before = tasks->n;
  const char *words = add_task(ctx, tasks, statement, statement->domain, date);
  for (int d = 0; !words && d < pp_date_depth(date); d++) {
    tasks->n = n_before;
    words = add_halves(ctx, tasks, statement, date, d);
  }
  if (!words)
    pp_refuse(ctx, statement->location,
              "the date of %s is not monotonic in the order of its loops as far as can be proved, "
              "and no split of its instances in two makes it so",
              statement->name);
  return words;
}
