/* Chooses the part of the iteration space that is drawn, and lists its instances and arrows.  */
#include "report/picture.h"

#include <string.h>

/* Statements that share a plane get a smaller window.  */
enum { MAX_ARROWS = 1500, SHARED_EXTENT = 8 };

typedef struct {
  pp_context *ctx;
  const pp_outcome *outcome;
  int extent;
  pp_sample sample;
  isl_set *sizes;
  /* The window holds what is near these two instances.  Without a counterexample they are the
     corners of the window.  */
  const pp_statement *owners[2];
  isl_point *anchors[2];
  isl_set *drawn[PP_MAX_DRAWN_STATEMENTS];
  pp_dependence dependence; /* whose arrows are being listed */
} sampler;

static long coordinate(pp_context *ctx, isl_point *point, int depth)
{
  return pp_val_to_long(ctx, isl_point_get_coordinate_val(point, isl_dim_set, depth));
}

static bool is_axis(const pp_sample *sample, int depth)
{
  return depth == sample->depths[0] || depth == sample->depths[sample->n_axes - 1];
}

/* Takes the two of DEPTH loops that have the most MERIT; of equals, the outer ones.  */
static void choose_axes(pp_sample *sample, const int *merit, int depth)
{
  for (int d = 0; d < depth; d++) {
    int n_better = 0;
    for (int other = 0; other < depth; other++)
      n_better += merit[other] > merit[d] || (merit[other] == merit[d] && other < d);
    if (n_better < 2)
      sample->depths[sample->n_axes++] = d;
  }
}

/* Whether the loop at DEPTH around STATEMENT can have more than a few iterations.  */
static bool is_long(const pp_statement *statement, int depth)
{
  enum { FEW = 4 };
  isl_map *pairs = isl_map_from_domain_and_range(isl_set_copy(statement->domain),
                                                 isl_set_copy(statement->domain));
  return !pp_is_empty(isl_set_lower_bound_si(isl_map_deltas(pairs), isl_dim_set, depth, FEW));
}

/* Prefers long loops, and among them those that carry a dependence of FOCUS.  */
static void choose_carrying_axes(sampler *s, const pp_statement *focus,
                                 const pp_dependence_list *direct)
{
  int merit[PP_MAX_DEPTH] = {0};
  for (int d = 0; d < focus->depth; d++) {
    bool carries = false;
    PP_EACH (dependence, *direct)
      if (dependence.source->statement == focus && d < dependence.sink->statement->depth)
        carries = carries || !pp_is_empty(isl_map_wrap(isl_map_order_lt(
                                 isl_map_copy(dependence.pairs), isl_dim_in, d, isl_dim_out, d)));
    merit[d] = 2 * is_long(focus, d) + carries;
  }
  choose_axes(&s->sample, merit, focus->depth);
}

/* The pairs of FOCUS's instances in one plane that are SPREAD apart along each of its axes.  */
static isl_map *corners(const sampler *s, const pp_statement *focus, int spread)
{
  isl_multi_aff *across = isl_multi_aff_identity_on_domain_space(isl_set_get_space(focus->domain));
  for (int d = 0; d < focus->depth; d++)
    if (is_axis(&s->sample, d))
      across = isl_multi_aff_set_aff(
          across, d, isl_aff_add_constant_si(isl_multi_aff_get_aff(across, d), spread));
  isl_map *pairs =
      isl_map_intersect_domain(isl_map_from_multi_aff(across), isl_set_copy(focus->domain));
  return isl_map_intersect_params(isl_map_intersect_range(pairs, isl_set_copy(focus->domain)),
                                  isl_set_copy(s->outcome->region->context));
}

/* The widest corners that exist for some of SIZES.  */
static isl_map *widest_corners(const sampler *s, const pp_statement *focus, isl_set *sizes)
{
  for (int spread = s->extent - 1;; spread--) {
    isl_map *pairs = isl_map_intersect_params(corners(s, focus, spread), isl_set_copy(sizes));
    if (spread == 0 || isl_map_is_empty(pairs) != isl_bool_true)
      return pairs;
    isl_map_free(pairs);
  }
}

/* Takes PAIRS, and anchors the window at the first of them for the smallest sizes.  */
static void anchor(sampler *s, isl_map *pairs)
{
  isl_map *first = pp_smallest_pair(s->ctx, pairs, &s->sample.setting);
  s->sizes = PP_OWN(s->ctx, isl_map_params(isl_map_copy(first)));
  s->anchors[0] = PP_OWN(s->ctx, isl_set_sample_point(isl_map_domain(isl_map_copy(first))));
  s->anchors[1] = PP_OWN(s->ctx, isl_set_sample_point(isl_map_range(first)));
}

static int shape_of(const pp_sample *sample, const pp_statement *statement)
{
  PP_EACH (drawn, sample->statements)
    if (drawn == statement)
      return drawn_index;
  return -1;
}

/* Adds the statements that have a plane like the first one's.  */
static void add_neighbours(sampler *s)
{
  const pp_statement *focus = s->sample.statements.at[0];
  PP_EACH (statement, s->outcome->region->statements) {
    bool is_alike = statement->depth == focus->depth;
    for (int d = 0; is_alike && focus->depth > 2 && d < focus->depth; d++)
      is_alike = strcmp(statement->loops[d]->name, focus->loops[d]->name) == 0;
    if (is_alike && shape_of(&s->sample, statement) < 0 &&
        s->sample.statements.n < PP_MAX_DRAWN_STATEMENTS)
      PP_PUSH(s->ctx, s->sample.statements, statement);
  }
}

static void anchor_at_example(sampler *s, const pp_counterexample *example)
{
  const pp_statement *source = s->owners[0] = example->dependence.source->statement;
  const pp_statement *sink = s->owners[1] = example->dependence.sink->statement;
  anchor(s, isl_map_copy(example->dependence.pairs));
  int differs[PP_MAX_DEPTH] = {0};
  for (int d = 0; d < source->depth && d < sink->depth; d++)
    differs[d] = coordinate(s->ctx, s->anchors[0], d) != coordinate(s->ctx, s->anchors[1], d);
  const pp_statement *focus = source->depth > sink->depth ? source : sink;
  choose_axes(&s->sample, differs, focus->depth);
  PP_PUSH(s->ctx, s->sample.statements, focus);
  if (source != sink)
    PP_PUSH(s->ctx, s->sample.statements, focus == sink ? source : sink);
  add_neighbours(s);
  /* The same pair, for sizes that leave room around it.  */
  isl_map *pair = isl_map_copy(example->violated);
  for (int d = 0; d < source->depth; d++)
    pair = isl_map_fix_si(pair, isl_dim_in, d, (int)coordinate(s->ctx, s->anchors[0], d));
  for (int d = 0; d < sink->depth; d++)
    pair = isl_map_fix_si(pair, isl_dim_out, d, (int)coordinate(s->ctx, s->anchors[1], d));
  isl_set *sizes = PP_OWN(s->ctx, isl_map_params(isl_map_copy(pair)));
  anchor(s, isl_map_intersect_params(pair, isl_map_params(widest_corners(s, focus, sizes))));
}

static void anchor_at_deepest(sampler *s, const pp_dependence_list *direct)
{
  const pp_region *region = s->outcome->region;
  const pp_statement *focus = region->statements.at[0];
  PP_EACH (statement, region->statements)
    if (statement->depth > focus->depth ||
        (statement->depth == focus->depth && focus->target->array->is_private))
      focus = statement;
  PP_PUSH(s->ctx, s->sample.statements, s->owners[0] = s->owners[1] = focus);
  choose_carrying_axes(s, focus, direct);
  add_neighbours(s);
  if (s->sample.n_axes == 2 && s->sample.statements.n > 1 && s->extent > SHARED_EXTENT)
    s->extent = SHARED_EXTENT;
  if (s->sample.n_axes > 0)
    anchor(s, widest_corners(s, focus, region->context));
}

/* The instances of STATEMENT in the plane of the anchor WHICH, from BEFORE iterations before it to
   AFTER after it.  */
static isl_set *near_anchor(const sampler *s, const pp_statement *statement, int which, int before,
                            int after)
{
  isl_set *box = isl_set_intersect_params(isl_set_copy(statement->domain), isl_set_copy(s->sizes));
  for (int d = 0; d < statement->depth; d++) {
    isl_point *anchor = s->anchors[d < s->owners[which]->depth ? which : !which];
    long centre = coordinate(s->ctx, anchor, d);
    bool spreads = is_axis(&s->sample, d);
    box = isl_set_lower_bound_val(box, isl_dim_set, d,
                                  isl_val_int_from_si(s->ctx->isl, centre - spreads * before));
    box = isl_set_upper_bound_val(box, isl_dim_set, d,
                                  isl_val_int_from_si(s->ctx->isl, centre + spreads * after));
  }
  return box;
}

static isl_set *window(const sampler *s, const pp_statement *statement)
{
  if (!s->outcome->example)
    return near_anchor(s, statement, 0, s->sample.statements.n > 1, s->extent - 1);
  int reach = s->extent / 2;
  return isl_set_union(near_anchor(s, statement, 0, reach, reach),
                       near_anchor(s, statement, 1, reach, reach));
}

static isl_stat add_instance(isl_point *point, void *user)
{
  sampler *s = user;
  PP_PUSH(s->ctx, s->sample.instances, (pp_instance){.point = PP_OWN(s->ctx, point)});
  return isl_stat_ok;
}

/* The instance of STATEMENT whose coordinates are those of POINT from OFFSET on, or -1.  */
static int find_instance(const sampler *s, const pp_statement *statement, isl_point *point,
                         int offset)
{
  long wanted[PP_MAX_DEPTH];
  for (int d = 0; d < statement->depth; d++)
    wanted[d] = coordinate(s->ctx, point, offset + d);
  PP_EACH (instance, s->sample.instances)
    if (instance.statement == statement &&
        memcmp(instance.coordinates, wanted, statement->depth * sizeof *wanted) == 0)
      return instance_index;
  return -1;
}

static isl_stat add_arrow(isl_point *pair, void *user)
{
  sampler *s = user;
  const pp_statement *source = s->dependence.source->statement;
  pp_arrow arrow = {find_instance(s, source, pair, 0),
                    find_instance(s, s->dependence.sink->statement, pair, source->depth),
                    s->dependence.kind, false};
  isl_point_free(pair);
  bool is_new = arrow.source >= 0 && arrow.sink >= 0 && s->sample.arrows.n < MAX_ARROWS;
  PP_EACH (other, s->sample.arrows)
    is_new &= other.source != arrow.source || other.sink != arrow.sink;
  if (is_new)
    PP_PUSH(s->ctx, s->sample.arrows, arrow);
  return isl_stat_ok;
}

/* Where one instance feeds a whole row, only the arrow to the first of them is drawn.  */
static void add_arrows(sampler *s, pp_dependence dependence)
{
  int source = shape_of(&s->sample, dependence.source->statement);
  int sink = shape_of(&s->sample, dependence.sink->statement);
  if (source < 0 || sink < 0)
    return;
  isl_map *pairs =
      isl_map_intersect_domain(isl_map_copy(dependence.pairs), isl_set_copy(s->drawn[source]));
  pairs = isl_map_lexmin(isl_map_intersect_range(pairs, isl_set_copy(s->drawn[sink])));
  s->dependence = dependence;
  isl_set_foreach_point(PP_OWN(s->ctx, isl_map_wrap(pairs)), add_arrow, s);
}

static void add_instances(sampler *s, int shape)
{
  const pp_statement *statement = s->sample.statements.at[shape];
  int first = s->sample.instances.n;
  s->drawn[shape] = PP_OWN(s->ctx, window(s, statement));
  isl_set_foreach_point(s->drawn[shape], add_instance, s);
  for (int i = first; i < s->sample.instances.n; i++) {
    pp_instance *instance = &s->sample.instances.at[i];
    instance->statement = statement;
    instance->shape = shape;
    for (int d = 0; d < statement->depth; d++)
      instance->coordinates[d] = coordinate(s->ctx, instance->point, d);
  }
}

/* Adds the counters that are the same all over the plane to the setting.  */
static void describe_plane(sampler *s)
{
  const pp_statement *focus = s->sample.statements.at[0];
  isl_point *anchor = s->anchors[focus == s->owners[1]];
  for (int d = 0; d < focus->depth; d++)
    if (!is_axis(&s->sample, d))
      s->sample.setting = pp_append_counter(s->ctx, s->sample.setting, focus, d, anchor);
}

pp_sample pp_take_sample(pp_context *ctx, const pp_outcome *outcome,
                         const pp_dependence_list *direct, int extent)
{
  sampler s = {ctx, outcome, extent, .sizes = NULL};
  if (outcome->example)
    anchor_at_example(&s, outcome->example);
  else if (outcome->region->statements.n > 0)
    anchor_at_deepest(&s, direct);
  if (s.sample.n_axes == 0 || pp_failed(ctx))
    return s.sample;
  for (int shape = 0; shape < s.sample.statements.n; shape++)
    add_instances(&s, shape);
  describe_plane(&s);
  if (outcome->example) {
    pp_arrow violated = {find_instance(&s, s.owners[0], s.anchors[0], 0),
                         find_instance(&s, s.owners[1], s.anchors[1], 0),
                         outcome->example->dependence.kind, true};
    if (violated.source >= 0 && violated.sink >= 0)
      PP_PUSH(ctx, s.sample.arrows, violated);
  }
  /* Flow dependences come first.  Others would only crowd a picture that has many of them.  */
  PP_EACH (dependence, *direct)
    if (dependence.kind == PP_FLOW || s.sample.arrows.n < s.sample.instances.n / 2)
      add_arrows(&s, dependence);
  return s.sample;
}
