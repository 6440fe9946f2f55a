/* Models a nest, and puts the sets of the region into their final form.  */
#include "model/modeller.h"
#include "polynomial/algebra.h"

static void name_values(pp_modeller *m, pp_pragma_list pragmas)
{
  PP_EACH (pragma, pragmas)
    PP_EACH (binding, pragma.bindings) {
      if (binding.value->type.kind != PP_INT || binding.value->op == PP_CONST)
        continue;
      m->location = pragma.location;
      pp_form form = pp_evaluate_exactly(m, binding.value);
      if (!pp_is_affine(form.poly) || pp_poly_varies(form.poly))
        continue;
      pp_require(m, &m->early, form.needs, m->root->where.domain);
      isl_pw_aff *value = isl_pw_aff_project_domain_on_params(pp_affine(m, form.poly, 0));
      PP_PUSH(m->ctx, m->region->named_values,
              (struct pp_named_value){binding.name, PP_OWN(m->ctx, value)});
    }
}

/* Collects the parameters in use, and then gives them to every object.  */
typedef struct {
  pp_modeller *m;
  isl_space *params;
  bool is_complete;
} aligner;

static void note_params(aligner *a, isl_space *space)
{
  a->params = isl_space_align_params(a->params, isl_space_params(space));
}

static void finish_set(aligner *a, isl_set **set, const char *name)
{
  isl_set *own = isl_set_copy(*set), *context = a->m->context;
  if (a->is_complete) {
    own = isl_set_align_params(own, isl_space_copy(a->params));
    own = name ? isl_set_set_tuple_name(own, name) : own;
  } else {
    own = pp_coalesce(isl_set_intersect_params(own, isl_set_copy(context)));
    own = isl_set_gist_params(isl_set_detect_equalities(own), isl_set_copy(context));
    own = isl_set_drop_unused_params(own);
    note_params(a, isl_set_get_space(own));
  }
  *set = PP_OWN(a->m->ctx, own);
}

static void finish_access(aligner *a, pp_access *access)
{
  pp_context *ctx = a->m->ctx;
  isl_map *cells = isl_map_copy(access->cells);
  if (!a->is_complete) {
    if (isl_map_n_basic_map(cells) > 1)
      cells = pp_coalesce_map(isl_map_intersect_params(cells, isl_set_copy(a->m->context)));
    cells = isl_map_drop_unused_params(isl_map_gist_params(cells, isl_set_copy(a->m->context)));
    note_params(a, isl_map_get_space(cells));
    if (access->offset)
      note_params(a, isl_qpolynomial_get_domain_space(access->offset));
    access->cells = PP_OWN(ctx, cells);
    return;
  }
  cells = isl_map_align_params(cells, isl_space_copy(a->params));
  access->cells = PP_OWN(ctx, isl_map_set_tuple_name(cells, isl_dim_in, access->statement->name));
  if (access->offset) {
    isl_qpolynomial *offset =
        PP_OWN(ctx, isl_qpolynomial_align_params(isl_qpolynomial_copy(access->offset),
                                                 isl_space_copy(a->params)));
    isl_multi_aff *same =
        isl_multi_aff_identity_on_domain_space(isl_set_get_space(access->statement->domain));
    access->offset =
        PP_OWN(ctx, pp_compose(ctx, offset, isl_multi_aff_reset_tuple_id(same, isl_dim_out)));
  }
}

static void finish_all(aligner *a)
{
  pp_modeller *m = a->m;
  PP_EACH (scope, m->scopes) {
    pp_loop *loop = scope->loop;
    finish_set(a, &loop->domain, NULL);
    isl_aff *counter = isl_aff_copy(loop->counter);
    if (a->is_complete)
      counter = isl_aff_align_params(counter, isl_space_copy(a->params));
    else
      note_params(a, isl_aff_get_domain_space(counter));
    loop->counter = PP_OWN(m->ctx, counter);
  }
  PP_EACH (statement, m->statements)
    finish_set(a, &statement->domain, statement->name);
  PP_EACH (reference, m->references)
    finish_access(a, reference->access);
  for (int i = 0; i < m->region->named_values.n; i++) {
    isl_pw_aff **value = &m->region->named_values.at[i].value;
    if (a->is_complete)
      *value = PP_OWN(m->ctx,
                      isl_pw_aff_align_params(isl_pw_aff_copy(*value), isl_space_copy(a->params)));
    else
      note_params(a, isl_pw_aff_get_domain_space(*value));
  }
}

static void finish_sets(pp_modeller *m)
{
  aligner a = {m, isl_space_params_alloc(m->ctx->isl, 0), false};
  PP_EACH (scope, m->scopes)
    scope->loop->domain = scope->where.domain;
  finish_all(&a);
  a.is_complete = true;
  finish_all(&a);
  unsigned n_used = (unsigned)isl_space_dim(a.params, isl_dim_param);
  isl_set *context = isl_set_align_params(isl_set_copy(m->context), a.params);
  unsigned n_unused = (unsigned)isl_set_dim(context, isl_dim_param) - n_used;
  context = isl_set_remove_divs(isl_set_project_out(context, isl_dim_param, n_used, n_unused));
  m->region->context = PP_OWN(m->ctx, context);
}

static void add_guards(pp_modeller *m, const pp_guard_queue *queue)
{
  PP_EACH (guard, queue->guards)
    PP_PUSH(m->ctx, m->region->guards, guard);
  if (queue->prelude->items.n)
    PP_PUSH(m->ctx, m->region->guards,
            (pp_guard){queue->prelude, pp_const(m->ctx, pp_bool, true), "", queue == &m->early});
}

static void check_moves(pp_modeller *m)
{
  PP_EACH (scope, m->scopes)
    PP_EACH (statement, m->statements) {
      if (!scope->source->is_move || statement->loops[scope->depth - 1] != scope->loop)
        continue;
      PP_EACH (access, statement->accesses)
        if (!access->is_write && access->array == statement->target->array)
          pp_refuse(m->ctx, statement->location,
                    "this copy may overlap its source; write it as a loop");
    }
}

static void bound_loops(pp_modeller *m)
{
  name_values(m, m->nest->pragmas);
  PP_EACH (scope, m->scopes) {
    pp_scope_where(m, scope);
    /* Now, and not on demand: a variable that is solved from within the test of an inner loop could
       not be followed through that loop.  */
    PP_EACH (variable, scope->variables)
      pp_evaluate(m, variable->inside->expr);
  }
  PP_EACH (scope, m->scopes)
    name_values(m, scope->loop->pragmas);
}

const pp_region *pp_region_from_nest(pp_context *ctx, const pp_options *options,
                                     const pp_nest *nest)
{
  static void (*const stages[])(pp_modeller *) = {
      pp_survey,          bound_loops,    pp_place_variables, pp_plan_actions,
      pp_make_statements, pp_make_arrays, check_moves,        finish_sets};
  pp_modeller m = {.ctx = ctx,
                   .options = options,
                   .nest = nest,
                   .region = PP_NEW(ctx, pp_region),
                   .context = PP_OWN(ctx, isl_set_universe(isl_space_params_alloc(ctx->isl, 0))),
                   .early.prelude = pp_block(ctx),
                   .late.prelude = pp_block(ctx),
                   .location = nest->location};
  m.region->nest = nest;
  for (size_t i = 0; i < sizeof stages / sizeof stages[0] && !pp_failed(ctx); i++)
    stages[i](&m);
  if (pp_failed(ctx))
    return NULL;
  PP_EACH (statement, m.statements)
    PP_PUSH(ctx, m.region->statements, statement);
  PP_EACH (statement, m.statements)
    pp_find_interior(ctx, m.region, statement);
  m.region->n_names = m.statements.n;
  add_guards(&m, &m.early);
  add_guards(&m, &m.late);
  return m.region;
}
