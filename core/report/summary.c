/* Turns what became of a nest into plain text and numbers.  */
#include "report/summary.h"

#include <string.h>

#include "script/script.h"

enum { MAX_DEPENDENCES = 200 };

typedef struct {
  pp_context *ctx;
  pp_sources sources;
  const pp_outcome *outcome;
  pp_summary summary;
  int last_line;
} summariser;

/* Where LOCATION is.  The excerpt comes to include it.  */
static pp_place place_in_nest(summariser *s, pp_location location)
{
  pp_place place = s->sources.locate(location), first = s->summary.place;
  if (place.file && first.file && strcmp(place.file, first.file) == 0 && place.line > s->last_line)
    s->last_line = place.line;
  return place;
}

static void add_messages(summariser *s)
{
  static const char *const kinds[] = {
      [PP_ERROR] = "error", [PP_ILLEGAL] = "error",       [PP_WARNING] = "warning",
      [PP_NOTE] = "note",   [PP_OPTIMIZED] = "optimized", [PP_MISSED] = "missed"};
  PP_EACH (message, s->ctx->messages)
    PP_PUSH(s->ctx, s->summary.messages,
            (pp_message_summary){kinds[message.severity], s->sources.locate(message.location),
                                 message.text});
}

static void add_statements(summariser *s)
{
  const pp_loop *marked = s->outcome->loop;
  int n_named = 0;
  PP_EACH (loop, s->outcome->region->loops)
    place_in_nest(s, loop->location);
  PP_EACH (statement, s->outcome->region->statements) {
    pp_statement_summary *summary = PP_NEW(s->ctx, pp_statement_summary);
    if (marked ? pp_is_within(statement, marked) : !statement->target->array->output)
      summary->name = pp_format(s->ctx, "S%d", n_named++);
    summary->target = statement->target->array->name;
    summary->place = place_in_nest(s, statement->location);
    for (int d = 0; d < statement->depth; d++)
      PP_PUSH(s->ctx, summary->counters, statement->loops[d]->name);
    PP_PUSH(s->ctx, s->summary.statements, summary);
  }
}

/* Takes VALUE.  False if it is infinite or unknown.  */
static bool take_bound(isl_val *value, long *bound)
{
  bool is_finite = isl_val_is_int(value) == isl_bool_true && isl_val_cmp_si(value, INT32_MAX) < 0 &&
                   isl_val_cmp_si(value, -INT32_MAX) > 0;
  *bound = is_finite ? isl_val_get_num_si(value) : 0;
  isl_val_free(value);
  return is_finite;
}

static void add_distances(summariser *s, const pp_schedule *original, const pp_dependence *direct,
                          pp_dependence_summary *summary)
{
  int source = direct->source->statement->index, sink = direct->sink->statement->index;
  isl_set *pairs = isl_set_intersect_params(isl_map_wrap(isl_map_copy(direct->pairs)),
                                            isl_set_copy(original->region->context));
  pp_word_list from = summary->source->counters, to = summary->sink->counters;
  for (int d = 0; d < from.n && d < to.n && strcmp(from.at[d], to.at[d]) == 0; d++) {
    isl_aff *distance = pp_distance(&original->pieces.at[source], &original->pieces.at[sink], d);
    pp_distance_range range = {.loop = from.at[d]};
    range.has_min = take_bound(isl_set_min_val(pairs, distance), &range.min);
    range.has_max = take_bound(isl_set_max_val(pairs, distance), &range.max);
    isl_aff_free(distance);
    PP_PUSH(s->ctx, summary->distance, range);
  }
  isl_set_free(pairs);
}

static void add_dependence(summariser *s, const pp_schedule *original, pp_dependence dependence)
{
  const pp_counterexample *example = s->outcome->example;
  pp_dependence_summary summary = {
      .kind = pp_dependence_kind_name(dependence.kind),
      .array = dependence.source->array->name,
      .source = s->summary.statements.at[dependence.source->statement->index],
      .sink = s->summary.statements.at[dependence.sink->statement->index],
      .is_reduction = dependence.in_reduction,
      .is_violated = example && example->dependence.source == dependence.source &&
                     example->dependence.sink == dependence.sink};
  isl_map *direct = PP_OWN(s->ctx, pp_direct_pairs(&dependence, s->outcome->dependences));
  if (isl_map_is_empty(direct) == isl_bool_false)
    dependence.pairs = direct;
  else if (!summary.is_violated)
    return;
  add_distances(s, original, &dependence, &summary);
  if (pp_failed(s->ctx))
    return;
  PP_PUSH(s->ctx, s->summary.dependences, summary);
  PP_PUSH(s->ctx, s->summary.direct, dependence);
}

static void add_dependences(summariser *s)
{
  const pp_outcome *outcome = s->outcome;
  pp_renew_budget(s->ctx, outcome->options);
  const pp_schedule *original = pp_schedule_original(s->ctx, outcome->options, outcome->region);
  for (pp_dependence_kind kind = PP_FLOW; kind <= PP_OUTPUT; kind++)
    PP_EACH (dependence, *outcome->dependences) {
      if (dependence.kind != kind)
        continue;
      if (s->summary.dependences.n == MAX_DEPENDENCES)
        s->summary.dependences_are_cut = true;
      else if (!pp_failed(s->ctx))
        add_dependence(s, original, dependence);
    }
  s->summary.dependences_are_cut |= pp_failed(s->ctx);
}

static void add_schedule(summariser *s)
{
  pp_renew_budget(s->ctx, s->outcome->options);
  bool has_dates = false; /* no loops express those */
  PP_EACH (piece, s->outcome->schedule->pieces)
    has_dates |= piece.date != NULL;
  const char *steps = has_dates
                          ? s->outcome->last_pragma->text
                          : pp_schedule_as_pragma(s->ctx, s->outcome->schedule, s->outcome->loop);
  s->summary.schedule = pp_failed(s->ctx) ? NULL : steps;
  s->summary.schedule_needs_block = !s->outcome->loop;
}

static void add_program(summariser *s)
{
  PP_EACH (guard, s->outcome->region->guards)
    if (!pp_is_const(guard.test, true))
      pp_add_word(s->ctx, &s->summary.guards, guard.reason);
  s->summary.code = pp_listing(s->ctx, s->outcome->region->nest, s->outcome->program);
}

pp_summary pp_summarise(pp_context *ctx, pp_sources sources, const pp_outcome *outcome)
{
  summariser s = {ctx,
                  sources,
                  outcome,
                  {sources.locate(outcome->location), outcome->verdict, .code = NULL},
                  0};
  add_messages(&s);
  if (outcome->region)
    add_statements(&s);
  if (outcome->dependences)
    add_dependences(&s);
  if (outcome->schedule)
    add_schedule(&s);
  if (outcome->program)
    add_program(&s);
  s.summary.source = pp_excerpt(ctx, sources, s.summary.place, s.last_line);
  return s.summary;
}

static const char *range_text(pp_context *ctx, pp_distance_range range)
{
  if (range.has_min && range.has_max)
    return range.min == range.max ? pp_format(ctx, "%ld", range.min)
                                  : pp_format(ctx, "%ld..%ld", range.min, range.max);
  if (range.has_min)
    return pp_format(ctx, ">= %ld", range.min);
  return range.has_max ? pp_format(ctx, "<= %ld", range.max) : "any";
}

const char *pp_distance_text(pp_context *ctx, const pp_dependence_summary *dependence)
{
  pp_word_list ranges = {0};
  PP_EACH (range, dependence->distance)
    PP_PUSH(ctx, ranges, pp_format(ctx, "%s: %s", range.loop, range_text(ctx, range)));
  return ranges.n ? pp_format(ctx, "(%s)", pp_join(ctx, ranges, ", ")) : "(no common loop)";
}

const char *pp_statement_text(pp_context *ctx, const pp_statement_summary *statement)
{
  if (!statement->name)
    return pp_format(ctx, "line %d", statement->place.line);
  return pp_format(ctx, "%s[%s]", statement->name, pp_join(ctx, statement->counters, ", "));
}
