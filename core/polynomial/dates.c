/* From a statement's date to tasks: the monotonicity classes, and splitting where it turns.  */
#include "polynomial/dates.h"

#include "polynomial/search.h"

static bool has_coordinate(isl_qpolynomial *date, int depth)
{
  return isl_qpolynomial_involves_dims(date, isl_dim_in, depth, 1) == isl_bool_true;
}

int pp_dated_levels(const pp_piece *task)
{
  for (int level = task->depth - 1; level >= 0; level--)
    if (has_coordinate(task->date, task->levels[level].axis->source->depth))
      return level + 1;
  return 0;
}

/* Whether it is proved that DATE never changes by SIGN or more along PAIRS, which it takes.  */
static bool never_moves(pp_context *ctx, isl_map *pairs, isl_qpolynomial *date, int sign)
{
  isl_qpolynomial *change = pp_pair_difference(ctx, date, date);
  pp_semialgebraic moves = {
      PP_OWN(ctx, isl_map_wrap(pairs)), NULL,
      PP_OWN(ctx, pp_plus_constant(sign < 0 ? isl_qpolynomial_neg(change) : change, -1))};
  return pp_decide(ctx, moves).is_empty;
}

pp_trend pp_trend_of(pp_context *ctx, isl_set *instances, isl_qpolynomial *date)
{
  isl_map *later = isl_set_lex_lt_set(isl_set_copy(instances), isl_set_copy(instances));
  bool never_falls = never_moves(ctx, isl_map_copy(later), date, -1);
  if (never_moves(ctx, later, date, 1))
    return never_falls ? PP_TREND_CONSTANT : PP_TREND_DECREASING;
  return never_falls ? PP_TREND_INCREASING : PP_TREND_NOT_MONOTONIC;
}

/* Adds the source loop at DEPTH to TASK as its innermost, running in the direction SIGN.  */
static void add_loop(pp_context *ctx, pp_piece *task, int depth, int sign)
{
  const pp_loop *loop = task->statement->loops[depth];
  pp_axis *axis = pp_axis_new(ctx, loop->name);
  axis->source = loop;
  isl_aff *position = pp_symbol(isl_set_get_space(task->instances),
                                isl_set_dim(task->instances, isl_dim_param) + depth);
  pp_piece_insert(ctx, task, task->depth, axis, sign < 0 ? isl_aff_neg(position) : position);
}

/* The direction in which dates never fall from one iteration of the loop at DEPTH to another, among
   PAIRS; 0 if there is none.  */
static int direction_of(pp_context *ctx, isl_map *pairs, isl_qpolynomial *date, int depth)
{
  for (int sign = 1; sign >= -1; sign -= 2)
    if (never_moves(ctx,
                    isl_map_order_lt(isl_map_copy(pairs), isl_dim_in, depth, isl_dim_out, depth),
                    date, -sign))
      return sign;
  return 0;
}

/* Gives TASK loops in which its date never falls, as j and then i for the date j n + i.  */
static bool reorder_loops(pp_context *ctx, pp_piece *task)
{
  int depth = task->statement->depth, n_left = 0;
  bool is_placed[PP_MAX_DEPTH] = {false};
  for (int d = 0; d < depth; d++)
    n_left += has_coordinate(task->date, d);
  isl_map *pairs =
      isl_map_from_domain_and_range(isl_set_copy(task->instances), isl_set_copy(task->instances));
  for (int d = 0; d < depth; d++) {
    int sign = !is_placed[d] && has_coordinate(task->date, d)
                   ? direction_of(ctx, pairs, task->date, d)
                   : 0;
    if (sign == 0)
      continue;
    add_loop(ctx, task, d, sign);
    pairs = isl_map_equate(pairs, isl_dim_in, d, isl_dim_out, d);
    is_placed[d] = true;
    n_left--;
    d = -1;
  }
  isl_map_free(pairs);
  for (int d = 0; d < depth; d++)
    if (!is_placed[d])
      add_loop(ctx, task, d, 1);
  return n_left == 0;
}

/* Returns the name of the trend, or NULL if there is none.  TASK has no loops yet.  */
static const char *add_task(pp_context *ctx, pp_piece_list *tasks, pp_piece task)
{
  static const char *const names[] = {[PP_TREND_CONSTANT] = "constant",
                                      [PP_TREND_INCREASING] = "increasing",
                                      [PP_TREND_DECREASING] = "decreasing",
                                      [PP_TREND_NOT_MONOTONIC] = "increasing in reordered loops"};
  pp_trend trend = pp_trend_of(ctx, task.instances, task.date);
  if (trend == PP_TREND_NOT_MONOTONIC && !reorder_loops(ctx, &task))
    return NULL;
  int depth = task.statement->depth;
  for (int d = task.depth; d < depth; d++) {
    bool is_dated =
        isl_qpolynomial_involves_dims(task.date, isl_dim_in, d, depth - d) == isl_bool_true;
    add_loop(ctx, &task, d, trend == PP_TREND_DECREASING && is_dated ? -1 : 1);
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

/* Splits WHOLE at the vertex of a parabola in the coordinate at DEPTH.  */
static const char *add_halves(pp_context *ctx, pp_piece_list *tasks, pp_piece whole, int depth)
{
  isl_aff *slope = has_coordinate(whole.date, depth) ? growth(ctx, whole.date, depth) : NULL;
  if (!slope)
    return NULL;
  pp_piece rising = whole, falling = whole;
  rising.instances = PP_OWN(ctx, pp_at_least(isl_set_copy(whole.instances), slope, 0));
  falling.instances =
      PP_OWN(ctx, isl_set_subtract(isl_set_copy(whole.instances), isl_set_copy(rising.instances)));
  const char *first = add_task(ctx, tasks, falling);
  const char *second = first ? add_task(ctx, tasks, rising) : NULL;
  return second ? pp_format(ctx, "split into %s and %s", first, second) : NULL;
}

const char *pp_add_tasks(pp_context *ctx, pp_piece_list *tasks, const pp_statement *statement,
                         isl_set *instances, isl_qpolynomial *date)
{
  pp_piece whole = {.statement = statement, .instances = instances, .date = date};
  int n_before = tasks->n;
  const char *words = add_task(ctx, tasks, whole);
  for (int d = 0; !words && d < statement->depth; d++) {
    tasks->n = n_before;
    words = add_halves(ctx, tasks, whole, d);
  }
  if (!words)
    pp_refuse(ctx, statement->location,
              "the date of this statement is not monotonic in any order of its loops as far as can "
              "be proved, and no split of its instances in two makes it so");
  return words;
}
