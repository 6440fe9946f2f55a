/* The iterations of loops, and those in which an instruction runs.

   A loop runs from its first coordinate up to the first at which its test fails.  That one rule
   serves `<`, `!=`, `i-- > 0` and tests of several bounds.  */
#include "model/modeller.h"

pp_where pp_narrow(pp_modeller *m, pp_where where, pp_expr *condition, bool is_negated)
{
  pp_expr_list terms = {0};
  pp_conjuncts(m, condition, is_negated, &terms);
  where.conditions.capacity = where.conditions.n;
  PP_EACH (term, terms) {
    pp_need_list needs = {0};
    isl_set *holds =
        where.domain ? pp_condition(m, term, isl_set_dim(where.domain, isl_dim_set), &needs) : NULL;
    if (!holds) {
      PP_PUSH(m->ctx, where.conditions, term);
      continue;
    }
    pp_require(m, &m->early, needs, where.domain);
    where.domain =
        PP_OWN(m->ctx, pp_coalesce(isl_set_intersect(holds, isl_set_copy(where.domain))));
  }
  return where;
}

static const pp_where *where_holds(pp_modeller *m, pp_scope *scope, pp_expr *predicate)
{
  if (!predicate)
    return pp_scope_where(m, scope);
  pp_where *where = pp_table_get(&scope->wheres, predicate);
  if (where)
    return where;
  bool is_nested = predicate->op == PP_AND_THEN;
  where = PP_NEW(m->ctx, pp_where);
  *where = pp_narrow(m, *where_holds(m, scope, is_nested ? predicate->args[0] : NULL),
                     is_nested ? predicate->args[1] : predicate, false);
  pp_table_set(m->ctx, &scope->wheres, predicate, where);
  return where;
}

const pp_where *pp_place_where(pp_modeller *m, const pp_place *place)
{
  return where_holds(m, place->scope, place->predicate);
}

/* From a coordinate of the loop to those that are AT_LEAST so much later.  */
static isl_map *later(pp_modeller *m, const pp_scope *scope, int at_least)
{
  isl_map *map =
      isl_map_from_domain_and_range(pp_universe(m, scope->depth), pp_universe(m, scope->depth));
  int own = scope->depth - 1;
  for (int d = 0; d < own; d++)
    map = isl_map_equate(map, isl_dim_in, d, isl_dim_out, d);
  return at_least ? isl_map_order_lt(map, isl_dim_in, own, isl_dim_out, own)
                  : isl_map_order_le(map, isl_dim_in, own, isl_dim_out, own);
}

static isl_set *without_own_coordinate(isl_set *set, const pp_scope *scope)
{
  return isl_set_project_out(set, isl_dim_set, (unsigned)scope->depth - 1, 1);
}

/* Whether a nest in which this loop is empty has too little work to be worth its own code.  */
static bool is_main_loop(const pp_modeller *m, const pp_scope *scope)
{
  if (scope->height < m->root->height)
    return false;
  for (; scope->parent; scope = scope->parent) {
    int n_deep = 0;
    PP_EACH (item, scope->parent->items)
      n_deep += item->inner && item->inner->height == m->root->height;
    if (scope->entry.predicate || (n_deep > 1 && !scope->has_load))
      return false;
  }
  return true;
}

static isl_stat keep_aff(isl_set *domain, isl_aff *aff, void *user)
{
  isl_aff_list **affs = user;
  isl_set_free(domain);
  *affs = isl_aff_list_add(*affs, aff);
  return isl_stat_ok;
}

isl_aff *pp_sole_piece(pp_modeller *m, isl_pw_aff *function, isl_set *domain)
{
  isl_aff_list *affs = isl_aff_list_alloc(m->ctx->isl, 1);
  isl_pw_aff_foreach_piece(function, keep_aff, &affs);
  isl_aff *sole = NULL;
  for (int i = 0; !sole && i < isl_aff_list_size(affs); i++) {
    isl_set *differs = isl_pw_aff_ne_set(isl_pw_aff_copy(function),
                                         isl_pw_aff_from_aff(isl_aff_list_get_at(affs, i)));
    if (pp_is_empty(pp_within_known(m, isl_set_intersect(differs, isl_set_copy(domain)))))
      sole = isl_aff_list_get_at(affs, i);
  }
  isl_aff_list_free(affs);
  return sole;
}

/* A counter that starts at a minimum or maximum and takes long steps is no affine function of the
   coordinate.  Like a pointer, it is then described by the number of the iteration.  */
static void describe_counter(pp_modeller *m, const pp_scope *scope)
{
  pp_loop *loop = scope->loop;
  const pp_polynomial *value =
      scope->counter ? pp_closed_form(m, scope->counter->inside).poly : NULL;
  int64_t step = 1;
  isl_aff *counter = NULL;
  if (value && pp_is_affine(value)) {
    isl_pw_aff *function = PP_OWN(m->ctx, pp_affine(m, value, scope->depth));
    counter = isl_pw_aff_isa_aff(function) > 0 ? isl_pw_aff_as_aff(isl_pw_aff_copy(function))
                                               : pp_sole_piece(m, function, scope->where.domain);
  }
  if (counter && scope->counter)
    pp_poly_is_constant(scope->counter->step.poly, &step);
  else
    counter =
        isl_pw_aff_as_aff(pp_atom_function(m, pp_coordinate_atom(m, loop->depth), scope->depth));
  loop->counter = PP_OWN(m->ctx, counter);
  loop->step = step;
}

/* A load that varies and that EXPR, which is part of a loop's test, depends on.  */
static const pp_expr *find_tested_data(pp_modeller *m, pp_expr *expr, int patience)
{
  if (expr->op == PP_LOAD)
    return pp_stage(m, expr) ? NULL : expr;
  const pp_expr *found = NULL;
  for (int i = 0; !found && patience && i < expr->n_args; i++)
    found = find_tested_data(m, expr->args[i], patience - 1);
  return found;
}

static void refuse_bound(pp_modeller *m, const pp_scope *scope)
{
  enum { PATIENCE = 10 };
  const pp_loop *loop = scope->loop;
  const pp_expr *load = find_tested_data(m, scope->source->condition, PATIENCE);
  if (load)
    pp_refuse(m->ctx, load->location ? load->location : loop->location,
              "loop '%s' ends on the data in '%s', by its test or by a 'break'; loop to a fixed "
              "bound and use 'if', or put the pragma on an inner loop",
              loop->name, load->memory->name);
  pp_refuse(m->ctx, loop->location,
            "where loop '%s' ends, by its test or by a 'break', is not affine in the counters; "
            "loop to a fixed bound and use 'if', or put the pragma on an inner loop",
            loop->name);
}

static void bound_loop(pp_modeller *m, pp_scope *scope)
{
  pp_context *ctx = m->ctx;
  const pp_where *entry = pp_place_where(m, &scope->entry);
  const pp_polynomial *coordinate = pp_poly_of(m, pp_coordinate_atom(m, scope->depth - 1));
  const pp_polynomial *first = pp_first_coordinate(m, scope);
  pp_need_list needs = {0};
  const pp_expr *outer_test = m->loop_test;
  m->loop_test = scope->source->condition;
  isl_set *holds = pp_condition(m, scope->source->condition, scope->depth, &needs);
  m->loop_test = outer_test;
  if (!holds) {
    refuse_bound(m, scope);
    return;
  }
  isl_set *onward = pp_nonnegative(m, pp_poly_sub(ctx, coordinate, first), scope->depth);
  onward = isl_set_intersect(onward, pp_deepen(isl_set_copy(entry->domain), scope->depth));
  onward = PP_OWN(ctx, onward);
  isl_set *exits = scope->exits = PP_OWN(ctx, isl_set_subtract(isl_set_copy(onward), holds));
  isl_set *ends = pp_coalesce(without_own_coordinate(isl_set_copy(exits), scope));
  isl_set *endless = PP_OWN(ctx, isl_set_subtract(isl_set_copy(entry->domain), ends));
  isl_set *domain = isl_set_subtract(isl_set_copy(onward),
                                     isl_set_apply(isl_set_copy(exits), later(m, scope, 0)));
  domain = isl_set_subtract(domain, pp_deepen(isl_set_copy(endless), scope->depth));
  domain = PP_OWN(ctx, isl_set_remove_redundancies(pp_coalesce(domain)));
  scope->where = (pp_where){domain, entry->conditions};

  if (is_main_loop(m, scope))
    pp_assume_if_simple(m, isl_set_params(isl_set_copy(domain)),
                        pp_format(ctx, "loop '%s' is empty", scope->loop->name));
  if (!pp_guard_against(m, &m->early, isl_set_params(isl_set_copy(endless)),
                        pp_format(ctx, "loop '%s' steps over its bound", scope->loop->name)))
    pp_refuse(ctx, scope->loop->location,
              "loop '%s' does not end before its counter wraps around; use a wider counter",
              scope->loop->name);
  int64_t limit = INT64_C(1) << PP_COORDINATE_BITS;
  pp_need small = {coordinate, -limit, limit, NULL, scope->loop->location};
  pp_add_needs(m, &scope->needs, (pp_need_list){&small, 1, 1}, NULL);
  pp_require(m, &m->early, scope->needs, domain);
  if (needs.n) {
    isl_set *tested = isl_set_subtract(isl_set_copy(onward),
                                       isl_set_apply(isl_set_copy(exits), later(m, scope, 1)));
    tested = isl_set_subtract(tested, pp_deepen(isl_set_copy(endless), scope->depth));
    pp_require(m, &m->early, needs, PP_OWN(ctx, pp_coalesce(tested)));
  }
  describe_counter(m, scope);
}

const pp_where *pp_scope_where(pp_modeller *m, pp_scope *scope)
{
  if (scope->where.domain || pp_failed(m->ctx))
    return &scope->where;
  if (scope->is_being_bounded) {
    refuse_bound(m, scope);
    return &scope->where;
  }
  pp_location location = m->location;
  m->location = scope->loop->location;
  scope->is_being_bounded = true;
  bound_loop(m, scope);
  m->location = location;
  return &scope->where;
}

const pp_polynomial *pp_beyond(pp_modeller *m, pp_scope *scope)
{
  pp_scope_where(m, scope);
  if (scope->beyond || pp_failed(m->ctx))
    return scope->beyond;
  isl_set *entered = pp_place_where(m, &scope->entry)->domain;
  isl_map *exits = isl_map_move_dims(isl_map_from_range(isl_set_copy(scope->exits)), isl_dim_in, 0,
                                     isl_dim_out, 0, (unsigned)scope->depth - 1);
  isl_pw_aff *end = PP_OWN(m->ctx, isl_map_dim_min(exits, 0));
  isl_aff *sole = pp_sole_piece(m, end, entered);
  scope->beyond = pp_piece(m, sole ? isl_pw_aff_from_aff(sole)
                                   : isl_pw_aff_gist(isl_pw_aff_copy(end), isl_set_copy(entered)));
  return scope->beyond;
}
