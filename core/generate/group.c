/* Groups: consecutive iterations of a jammed loop, or of one in lanes, that run together.  */
#include "generate/generator.h"

/* Partial results have this many lanes on every processor, so that each gives the same bits.  */
enum { REDUCTION_BYTES = 128 };

int pp_scope_lane_bytes(const pp_generator *g, const pp_scope *scope)
{
  int widest = 0;
  bool is_ordered = g->errno_codes == (PP_SETS_EDOM | PP_SETS_ERANGE);
  for (int i = scope->span.first; i < scope->span.end; i++) {
    const pp_statement *statement = pp_piece_at(g, i)->statement;
    int bytes = pp_lane_bytes(statement);
    if (bytes == 0 || (is_ordered && pp_errno_codes_of(statement)))
      return 0;
    widest = bytes > widest ? bytes : widest;
  }
  return widest;
}

static int widest_target(const pp_generator *g, const pp_scope *scope)
{
  int widest = 1;
  for (int i = scope->span.first; i < scope->span.end; i++) {
    int bytes = pp_type_bytes(pp_piece_at(g, i)->statement->target->type);
    widest = bytes > widest ? bytes : widest;
  }
  return widest < REDUCTION_BYTES ? widest : REDUCTION_BYTES;
}

/* A width of 1 where the next loop of SCOPE is better, or only right, as a plain loop.  */
static pp_group lanes_for(pp_generator *g, const pp_scope *scope)
{
  pp_group group = {.width = 1};
  for (int k = 0; k < scope->n_groups; k++)
    if (scope->groups[k].lanes)
      return group;
  bool reduces = pp_is_crossed(g, scope, NULL);
  if (reduces && (scope->n_groups > 0 || !pp_can_run_apart(g, scope)))
    return group;
  int bytes = pp_scope_lane_bytes(g, scope);
  pp_scope body = *scope;
  body.span.depth++;
  bool is_innermost = pp_is_innermost(g, &body);
  if (!bytes && is_innermost && !reduces)
    return group;
  group.lanes = bytes && g->variant->vector_bytes > bytes ? g->variant->vector_bytes / bytes : 1;
  group.width = pp_next_axis(g, scope)->width;
  if (group.width == 0)
    group.width = reduces        ? REDUCTION_BYTES / widest_target(g, scope)
                  : is_innermost ? group.lanes
                                 : 4 * group.lanes;
  while (group.width % group.lanes)
    group.lanes /= 2;
  return group;
}

pp_run_of pp_enter_groups(pp_generator *g, const pp_scope *scope)
{
  const pp_axis *axis = pp_next_axis(g, scope);
  pp_group group = {.width = axis->run == PP_RUN_JAM ? axis->width : 1};
  if (axis->run == PP_RUN_LANES)
    group = lanes_for(g, scope);
  if (group.width <= 1 || scope->n_groups == PP_MAX_GROUPS)
    return pp_enter_loop(g, scope, 1);
  pp_run_of loop = pp_enter_loop(g, scope, group.width);
  group.depth = scope->span.depth;
  group.first = loop.counter;
  group.member = pp_var_new(g->ctx, pp_index, axis->name);
  loop.body.groups[loop.body.n_groups++] = group;
  return loop;
}

isl_set *pp_member_instances(pp_generator *g, const pp_scope *scope, int index)
{
  isl_set *set = isl_set_copy(scope->instances[index]);
  for (int k = 0; k < scope->n_groups; k++) {
    const pp_group *group = &scope->groups[k];
    isl_aff *position = isl_aff_copy(pp_piece_at(g, index)->levels[group->depth].position);
    set = pp_bind(g->ctx, set, position, group->member, 0);
  }
  return set;
}

/* Where RUNS holds of the member OFFSET of GROUP.  */
static isl_set *at_member(pp_context *ctx, isl_set *runs, const pp_group *group, int offset)
{
  isl_aff *position = isl_aff_add_constant_si(pp_var_on(ctx, runs, group->first), offset);
  return pp_unbind(ctx, pp_bind(ctx, isl_set_copy(runs), position, group->member, 0),
                   group->member);
}

static bool is_convex(isl_set *set)
{
  return isl_set_n_basic_set(set) == 1 && isl_set_involves_locals(set) == isl_bool_false;
}

isl_set *pp_full_groups(pp_generator *g, const pp_scope *scope)
{
  pp_context *ctx = g->ctx;
  isl_set *full = PP_OWN(ctx, isl_set_universe(isl_set_get_space(scope->known)));
  for (int i = scope->span.first; i < scope->span.end; i++) {
    const pp_statement *statement = pp_piece_at(g, i)->statement;
    isl_set *runs = pp_member_instances(g, scope, i);
    if (pp_has_borders(statement))
      runs = isl_set_intersect(runs, isl_set_copy(statement->interior->domain));
    runs = isl_set_params(runs);
    if (!is_convex(runs))
      runs = pp_coalesce(isl_set_gist(runs, isl_set_copy(scope->known)));
    PP_OWN(ctx, runs);
    /* A convex set that holds the ends of a group holds all of it.  */
    for (int k = 0; k < scope->n_groups && is_convex(runs); k++) {
      const pp_group *group = &scope->groups[k];
      runs = PP_OWN(ctx, isl_set_intersect(at_member(ctx, runs, group, 0),
                                           at_member(ctx, runs, group, group->width - 1)));
    }
    if (!is_convex(runs))
      return NULL;
    full = PP_OWN(ctx, isl_set_intersect(isl_set_copy(full), isl_set_copy(runs)));
  }
  return pp_is_empty(isl_set_intersect(isl_set_copy(full), isl_set_copy(scope->known))) ? NULL
                                                                                        : full;
}
