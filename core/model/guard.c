/* Guards.  A test is simplified only by the guards that run before it.  */
#include "model/modeller.h"

void pp_guard_test(pp_modeller *m, pp_guard_queue *queue, pp_expr *test, const char *reason)
{
  if (pp_is_const(test, true))
    return;
  PP_EACH (guard, queue->guards)
    if (pp_expr_equal(guard.test, test))
      return;
  pp_code *prelude = queue->prelude->items.n ? queue->prelude : NULL;
  PP_PUSH(m->ctx, queue->guards, (pp_guard){prelude, test, reason, queue == &m->early});
  if (prelude)
    queue->prelude = pp_block(m->ctx);
}

void pp_bound_parameter(pp_modeller *m, pp_atom *parameter)
{
  pp_context *ctx = m->ctx;
  int64_t limit = INT64_C(1) << PP_PARAMETER_BITS;
  if (parameter->is_bounded)
    return;
  parameter->is_bounded = true;
  if (++m->n_parameters > PP_MAX_PARAMETERS)
    pp_refuse(ctx, m->location,
              "the nest has more than %d sizes and strides; put pragmas on parts of it",
              PP_MAX_PARAMETERS);
  if (parameter->high > limit) {
    parameter->low = parameter->low ? -limit : 0;
    parameter->high = limit;
    pp_expr *value = pp_ref(ctx, &parameter->var);
    pp_guard_test(m, &m->early,
                  pp_binary(ctx, PP_AND, pp_with(ctx, PP_GE, value, parameter->low),
                            pp_with(ctx, PP_LE, value, limit)),
                  parameter->var.name ? pp_format(ctx, "'%s' is too large", parameter->var.name)
                                      : "a size is too large");
  }
  if (parameter->low == 0) {
    isl_set *fact = isl_set_params(pp_nonnegative(m, pp_poly_of(m, parameter), 0));
    m->context = PP_OWN(ctx, isl_set_intersect(isl_set_copy(m->context), fact));
  }
}

/* The context, and the ranges of the parameters of SET.  */
static isl_set *known_of(pp_modeller *m, isl_set *set)
{
  isl_set *known = isl_set_universe(isl_space_params(isl_set_get_space(set)));
  for (int i = 0; i < isl_set_dim(known, isl_dim_param); i++) {
    isl_id *id = isl_set_get_dim_id(known, isl_dim_param, (unsigned)i);
    const pp_atom *parameter = pp_atom_of(isl_id_get_user(id));
    isl_id_free(id);
    if (isl_set_involves_dims(set, isl_dim_param, (unsigned)i, 1) != isl_bool_true)
      continue;
    known = isl_set_lower_bound_val(known, isl_dim_param, (unsigned)i,
                                    isl_val_int_from_si(m->ctx->isl, parameter->low));
    known = isl_set_upper_bound_val(known, isl_dim_param, (unsigned)i,
                                    isl_val_int_from_si(m->ctx->isl, parameter->high));
  }
  return isl_set_intersect(known, isl_set_copy(m->context));
}

isl_set *pp_within_known(pp_modeller *m, isl_set *set)
{
  return isl_set_intersect_params(set, known_of(m, set));
}

bool pp_guard_against(pp_modeller *m, pp_guard_queue *queue, isl_set *failure, const char *reason)
{
  pp_context *ctx = m->ctx;
  failure = PP_OWN(ctx, failure);
  if (isl_set_plain_is_empty(failure) == isl_bool_true)
    return true;
  isl_set *known = PP_OWN(ctx, known_of(m, failure));
  failure = PP_OWN(ctx, isl_set_intersect(isl_set_copy(failure), isl_set_copy(known)));
  if (pp_is_empty(isl_set_copy(failure)))
    return true;
  if (isl_set_is_subset(known, failure) != isl_bool_false)
    return false;
  failure = isl_set_gist(pp_coalesce(isl_set_copy(failure)), isl_set_copy(known));
  pp_guard_test(m, queue, pp_unary(ctx, PP_NOT, pp_expr_from_set(ctx, failure, NULL)), reason);
  return true;
}

void pp_assume_if_simple(pp_modeller *m, isl_set *fact, const char *reason)
{
  pp_context *ctx = m->ctx;
  fact = pp_coalesce(isl_set_intersect(fact, isl_set_copy(m->context)));
  fact = PP_OWN(ctx, isl_set_remove_redundancies(isl_set_compute_divs(fact)));
  if (isl_set_n_basic_set(fact) != 1 || isl_set_involves_locals(fact) != isl_bool_false ||
      pp_is_empty(pp_within_known(m, isl_set_copy(fact))) ||
      isl_basic_set_is_universe(PP_OWN(ctx, isl_set_affine_hull(isl_set_copy(fact)))) !=
          isl_bool_true)
    return;
  pp_guard_test(m, &m->early, pp_expr_from_set(ctx, isl_set_copy(fact), m->context), reason);
  m->context = fact;
}

static const char wraps[] = "a counter, bound or subscript wraps around or is too large";

static void require_affine(pp_modeller *m, pp_guard_queue *queue, pp_need need, isl_set *domain)
{
  isl_ctx *isl = m->ctx->isl;
  isl_pw_aff *value = pp_affine(m, need.value, isl_set_dim(domain, isl_dim_set));
  value = isl_pw_aff_intersect_domain(value, isl_set_copy(domain));
  isl_set *above = isl_pw_aff_pos_set(
      isl_pw_aff_add_constant_val(isl_pw_aff_copy(value), isl_val_int_from_si(isl, -need.high)));
  isl_set *below = isl_pw_aff_pos_set(
      isl_pw_aff_add_constant_val(isl_pw_aff_neg(value), isl_val_int_from_si(isl, need.low)));
  isl_set *outside = pp_within_known(m, isl_set_union(above, below));
  if (isl_set_is_empty(outside) == isl_bool_true)
    isl_set_free(outside);
  else if (!pp_guard_against(m, queue, isl_set_params(outside), wraps))
    pp_refuse(m->ctx, need.location,
              "this value wraps around, or is above 2^%d; compute it in a wider type, or from a "
              "smaller origin",
              PP_COORDINATE_BITS);
}

/* Products of sizes may overflow any integer, so their intervals are in floating point.  */
static void require_polynomial(pp_modeller *m, pp_guard_queue *queue, pp_need need, isl_set *domain)
{
  pp_context *ctx = m->ctx;
  pp_interval range = pp_is_curved(need.value)
                          ? pp_curved_interval(m, queue, need.value, domain)
                          : pp_interval_of(m, queue->prelude, need.value, domain, pp_double);
  pp_expr *test = pp_binary(ctx, PP_AND, pp_with(ctx, PP_GE, range.low, need.low),
                            pp_with(ctx, PP_LE, range.high, need.high));
  pp_expr *runs = pp_expr_from_set(ctx, isl_set_params(isl_set_copy(domain)), m->context);

  pp_guard_test(m, queue, pp_binary(ctx, PP_OR_ELSE, pp_unary(ctx, PP_NOT, runs), test), wraps);
}

static bool is_required(pp_modeller *m, const pp_guard_queue *queue, pp_need need, isl_set *domain)
{
  PP_EACH (met, queue->met)
    if (pp_poly_equal(met.value, need.value) && met.low >= need.low && met.high <= need.high &&
        isl_set_dim(met.when, isl_dim_set) <= isl_set_dim(domain, isl_dim_set) &&
        isl_set_is_subset(domain, PP_OWN(m->ctx, pp_deepen(isl_set_copy(met.when),
                                                           isl_set_dim(domain, isl_dim_set)))) ==
            isl_bool_true)
      return true;
  return pp_failed(m->ctx);
}

void pp_require(pp_modeller *m, pp_guard_queue *queue, pp_need_list needs, isl_set *domain)
{
  PP_EACH (need, needs) {
    if (need.when) {
      isl_set *when = pp_deepen(isl_set_copy(need.when), isl_set_dim(domain, isl_dim_set));
      need.when = PP_OWN(m->ctx, isl_set_intersect(when, isl_set_copy(domain)));
    } else {
      need.when = domain;
    }
    if (!need.value || pp_has_atom(need.value, PP_ATOM_DATA))
      pp_refuse(m->ctx, need.location,
                "this value may wrap around, and no test before the nest can tell; use a signed "
                "type");
    need.value = pp_simplify(m, need.value, need.when);
    if (is_required(m, queue, need, need.when))
      continue;
    PP_PUSH(m->ctx, queue->met, need);
    if (pp_is_affine(need.value))
      require_affine(m, queue, need, need.when);
    else
      require_polynomial(m, queue, need, need.when);
  }
}
