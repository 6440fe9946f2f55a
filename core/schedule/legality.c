/* The one legality check: a schedule is legal if the set of violated dependences is empty.

   Each dependence is followed down the loops that its two pieces share.  At each loop, a pair of
   instances that runs backwards is violated, one that runs forwards is settled, and the others are
   left to the next loop, and in the end to the order of the pieces.  */
#include "schedule/legality.h"

#include "polynomial/collision.h"

typedef struct {
  pp_context *ctx;
  const pp_schedule *schedule;
  const pp_edge *edge;
  const pp_piece *source, *sink;
  int shared;
  isl_qpolynomial *delay; /* if not NULL, only the pairs where it is at least 0 are violated */
  pp_violation found;     /* the first that is certain, or else the first that is possible */
} checker;

/* Records PAIRS as violated, unless there are none.  */
static void forbid(checker *c, isl_set *pairs, const pp_axis *axis, bool is_concurrent)
{
  const pp_access *source = c->edge->dependence->source, *sink = c->edge->dependence->sink;
  bool is_certain = (source->is_exact && sink->is_exact) || pp_has_polynomial_test(source, sink);
  bool matters = !c->found.dependence || (is_certain && !c->found.is_certain);
  if (!matters || isl_set_is_empty(pairs) == isl_bool_true) {
    isl_set_free(pairs);
    return;
  }
  pp_semialgebraic violated = pp_collisions(c->ctx, source, sink, pairs);
  violated.not_negative = c->delay;
  pp_finding finding = {.found = violated.points};
  if (violated.zero || violated.not_negative)
    finding = pp_decide(c->ctx, violated);
  if (finding.is_empty)
    return;
  pairs = isl_set_copy(finding.found ? finding.found : violated.points);
  c->found = (pp_violation){c->edge->dependence, PP_OWN(c->ctx, isl_set_unwrap(pairs)), axis,
                            is_concurrent, is_certain && finding.found};
}

/* The PAIRS that run forwards in the loop at DEPTH, or backwards.  */
static isl_set *running(const checker *c, isl_set *pairs, int depth, bool forwards)
{
  isl_aff *distance = pp_distance(c->source, c->sink, depth);
  return pp_at_least(pairs, forwards ? distance : isl_aff_neg(distance), 1);
}

/* Forbids the OPEN pairs that run one way in the pipeline at DEPTH and the other way in its body.
 */
static void check_pipeline(checker *c, isl_set *open, int depth, bool forwards)
{
  isl_set *pairs = running(c, isl_set_copy(open), depth, forwards);
  if (depth + 1 < c->shared)
    pairs = running(c, pairs, depth + 1, !forwards);
  forbid(c, pairs, c->source->levels[depth].axis, true);
}

static void check_loop(checker *c, isl_set *open, int depth)
{
  const pp_axis *axis = c->source->levels[depth].axis;
  bool is_relaxed = pp_dependence_is_relaxed(c->schedule, c->edge->dependence);
  if (!is_relaxed)
    forbid(c, running(c, isl_set_copy(open), depth, false), axis, false);
  if (axis->run == PP_RUN_PIPELINE) {
    check_pipeline(c, open, depth, true);
    if (is_relaxed)
      check_pipeline(c, open, depth, false);
  } else if (!is_relaxed &&
             (axis->run == PP_RUN_THREADS || axis->run == PP_RUN_LANES || axis->threaded)) {
    forbid(c, running(c, isl_set_copy(open), depth, true), axis, true);
  }
}

/* Checks the OPEN pairs, which no loop orders, against the order of the pieces.  */
static void check_order(checker *c, isl_set *open)
{
  const pp_edge *edge = c->edge;
  if (edge->source < edge->sink || pp_dependence_is_relaxed(c->schedule, edge->dependence)) {
    isl_set_free(open);
    return;
  }
  /* Jammed iterations keep their order among neighbouring pieces of one loop.  */
  bool share_innermost = true;
  for (const pp_piece *piece = c->sink; piece <= c->source; piece++)
    share_innermost &= piece->depth == c->shared;
  const pp_axis *jammed = NULL;
  for (int d = 0; d < c->shared; d++) {
    if (c->source->levels[d].axis->run != PP_RUN_JAM)
      continue;
    jammed = c->source->levels[d].axis;
    if (share_innermost)
      open = pp_at_least(open, isl_aff_neg(pp_distance(c->source, c->sink, d)), 0);
  }
  forbid(c, open, share_innermost ? NULL : jammed, false);
}

/* Nothing but their dates orders two tasks of a polynomial schedule.  */
static void check_dates(checker *c)
{
  isl_qpolynomial *lead = pp_pair_difference(c->ctx, c->source->date, c->sink->date);
  for (int least = 1; least >= 0; least--) {
    c->delay =
        PP_OWN(c->ctx, pp_plus_constant(isl_qpolynomial_neg(isl_qpolynomial_copy(lead)), -least));
    forbid(c, isl_set_copy(c->edge->pairs), NULL, least == 0);
  }
  c->delay = NULL;
  isl_qpolynomial_free(lead);
}

static void check_edge(checker *c, const pp_edge *edge)
{
  const pp_piece_list *pieces = &c->schedule->pieces;
  c->edge = edge;
  c->source = &pieces->at[edge->source];
  c->sink = &pieces->at[edge->sink];
  if (c->source->date && c->sink->date && c->source != c->sink) {
    check_dates(c);
    return;
  }
  c->shared = pp_shared_depth(pieces, edge->source, edge->sink);
  isl_set *open = isl_set_copy(edge->pairs);
  for (int d = 0; d < c->shared && isl_set_is_empty(open) == isl_bool_false; d++) {
    check_loop(c, open, d);
    open = pp_pairs_together(open, c->source, c->sink, d);
  }
  check_order(c, open);
}

pp_verdict pp_check(pp_context *ctx, const pp_schedule *schedule,
                    const pp_dependence_list *dependences, pp_violation *violation)
{
  checker c = {.ctx = ctx, .schedule = schedule};
  pp_edge_list edges =
      pp_edges(ctx, &schedule->pieces, (pp_span){0, schedule->pieces.n, 0}, dependences);
  /* A flow dependence makes the clearest counterexample.  */
  for (pp_dependence_kind kind = PP_FLOW; kind <= PP_OUTPUT; kind++)
    for (int i = 0; i < edges.n && !c.found.is_certain && !pp_failed(ctx); i++)
      if (edges.at[i].dependence->kind == kind)
        check_edge(&c, &edges.at[i]);
  if (violation)
    *violation = pp_failed(ctx) ? (pp_violation){0} : c.found;
  if (pp_failed(ctx))
    return PP_VERDICT_UNPROVEN;
  if (!c.found.dependence)
    return PP_VERDICT_LEGAL;
  return c.found.is_certain ? PP_VERDICT_ILLEGAL : PP_VERDICT_UNPROVEN;
}
