/* Conditions as sets of iterations.  */
#include "model/modeller.h"

static pp_op mirrored(pp_op op)
{
  return op == PP_LT ? PP_GT : op == PP_LE ? PP_GE : op == PP_GT ? PP_LT : op == PP_GE ? PP_LE : op;
}

const pp_polynomial *pp_slack(pp_context *ctx, pp_op op, const pp_polynomial *difference)
{
  if (op == PP_LT || op == PP_LE)
    difference = pp_poly_scale(ctx, difference, -1, 1);
  return pp_poly_plus(ctx, difference, -(op == PP_LT || op == PP_GT));
}

/* Where DIFFERENCE op 0; NULL unless that is affine.  */
static isl_set *compare_with_zero(pp_modeller *m, pp_op op, const pp_polynomial *difference,
                                  int depth)
{
  if (!pp_is_affine(difference))
    return NULL;
  if (op == PP_EQ)
    return isl_pw_aff_zero_set(pp_affine(m, difference, depth));
  if (op == PP_NE)
    return isl_pw_aff_non_zero_set(pp_affine(m, difference, depth));
  return pp_nonnegative(m, pp_slack(m->ctx, op, difference), depth);
}

/* The test of a loop whose step is a variable: `i * step < n` is `i <= (n - 1) / step`, once a
   guard has seen that the step leads towards the bound.  */
static isl_set *count_steps(pp_modeller *m, pp_op op, const pp_polynomial *difference, int depth)
{
  pp_context *ctx = m->ctx;
  pp_atom *coordinate = pp_coordinate_atom(m, depth - 1);
  const pp_polynomial *own = pp_poly_of(m, coordinate), *slack = pp_slack(ctx, op, difference);
  const pp_polynomial *room =
      pp_poly_substitute(ctx, slack, &coordinate->var, pp_poly_constant(ctx, 0));
  const pp_polynomial *step = pp_poly_sub(
      ctx, room, pp_poly_substitute(ctx, slack, &coordinate->var, pp_poly_constant(ctx, 1)));
  if (!pp_is_affine(room) || !pp_is_affine(step) || pp_poly_varies(room) || pp_poly_varies(step) ||
      !pp_poly_equal(slack, pp_poly_sub(ctx, room, pp_poly_mul(ctx, step, own))))
    return NULL;
  isl_pw_aff_free(pp_affine(m, room, 0)); /* which bounds its parameters */
  isl_set *stalls = isl_set_params(compare_with_zero(m, PP_LE, step, 0));
  if (!pp_guard_against(m, &m->early, stalls, "a loop's step does not lead towards its bound"))
    return NULL;
  pp_expr *last =
      pp_binary(ctx, PP_FLOOR_DIV, pp_spell_invariant(m, room), pp_spell_invariant(m, step));
  return pp_nonnegative(m, pp_poly_sub(ctx, pp_poly_of(m, pp_invariant_atom(m, last, "last")), own),
                        depth);
}

static void need_between(pp_modeller *m, pp_need_list *needs, const pp_polynomial *value,
                         int64_t low, int64_t high, const pp_expr *at)
{
  pp_need need = {value, low, high, NULL, at->location ? at->location : m->location};
  pp_add_needs(m, needs, (pp_need_list){&need, 1, 1}, NULL);
}

static int64_t largest_gap(pp_type type)
{
  return (INT64_C(1) << (type.bits < 64 ? type.bits : 62)) - 1;
}

/* Congruent values are equal, unless they are as far apart as their type is large.  */
static isl_set *equality(pp_modeller *m, pp_expr *test, int depth, pp_need_list *needs)
{
  pp_form a = pp_evaluate(m, test->args[0]), b = pp_evaluate(m, test->args[1]);
  const pp_polynomial *difference = pp_subtract_pointers(m, pp_poly_sub(m->ctx, a.poly, b.poly), 0);
  int64_t gap = largest_gap(test->args[0]->type);
  pp_add_needs(m, needs, a.needs, NULL);
  pp_add_needs(m, needs, b.needs, NULL);
  if (!a.is_exact || !b.is_exact)
    need_between(m, needs, difference, -gap, gap, test);
  return compare_with_zero(m, test->op, difference, depth);
}

/* Whether the loop whose condition is WHOLE goes on only if PART holds.  */
static bool is_loop_test(const pp_expr *whole, const pp_expr *part)
{
  bool is_both = whole && (whole->op == PP_AND || whole->op == PP_AND_THEN);
  return whole == part ||
         (is_both && (is_loop_test(whole->args[0], part) || is_loop_test(whole->args[1], part)));
}

static bool may_be_negative_unsigned(pp_modeller *m, pp_expr *expr)
{
  pp_form form = pp_evaluate(m, expr);
  return expr->type.kind == PP_INT && expr->type.is_unsigned && !form.is_exact &&
         pp_is_affine(form.poly) && pp_poly_varies(form.poly);
}

/* `(unsigned)(i - 1) < n` tests two bounds at once, and a loop may count down until its unsigned
   counter wraps.  So a negative left side is modelled, as larger than the right.  */
static isl_set *order(pp_modeller *m, pp_expr *test, int depth, pp_need_list *needs)
{
  pp_context *ctx = m->ctx;
  bool wraps = may_be_negative_unsigned(m, test->args[0]);
  bool is_mirrored = !wraps && may_be_negative_unsigned(m, test->args[1]);
  pp_expr *left = test->args[is_mirrored], *right = test->args[!is_mirrored];
  pp_op op = is_mirrored ? mirrored(test->op) : test->op;
  wraps |= is_mirrored;
  pp_form a = wraps ? pp_evaluate(m, left) : pp_evaluate_exactly(m, left);
  pp_form b = pp_evaluate_exactly(m, right);
  const pp_polynomial *difference = pp_subtract_pointers(m, pp_poly_sub(ctx, a.poly, b.poly), 0);
  pp_add_needs(m, needs, a.needs, NULL);
  pp_add_needs(m, needs, b.needs, NULL);
  isl_set *holds = compare_with_zero(m, op, difference, depth);
  if (!holds && is_loop_test(m->loop_test, test))
    holds = count_steps(m, op, difference, depth);
  if (!holds || !wraps)
    return holds;
  int64_t gap = largest_gap(left->type);
  need_between(m, needs, a.poly, -gap, gap, test);
  need_between(m, needs, difference, -gap, gap, test);
  if (op == PP_LT || op == PP_LE)
    return isl_set_intersect(holds, pp_nonnegative(m, a.poly, depth));
  return isl_set_union(holds, compare_with_zero(m, PP_LT, a.poly, depth));
}

static isl_set *comparison(pp_modeller *m, pp_expr *test, int depth, pp_need_list *needs)
{
  pp_type type = test->args[0]->type;
  if ((type.kind != PP_INT && type.kind != PP_POINTER) || type.bits > 64 ||
      (type.kind == PP_POINTER && pp_stage(m, test)))
    return NULL;
  return test->op == PP_EQ || test->op == PP_NE ? equality(m, test, depth, needs)
                                                : order(m, test, depth, needs);
}

/* Where CONDITION holds, as far as it matters: within RELEVANT.  */
static isl_set *dependent(pp_modeller *m, pp_expr *condition, isl_set *relevant, int depth,
                          pp_need_list *needs)
{
  pp_need_list own = {0};
  isl_set *holds = pp_condition(m, condition, depth, &own);
  pp_add_needs(m, needs, own, relevant);
  return isl_set_intersect(holds, isl_set_copy(relevant));
}

/* FIRST ? THEN : OTHERWISE, where a NULL arm is the value of FIRST.  */
static isl_set *branches(pp_modeller *m, pp_expr *const arms[3], int depth, pp_need_list *needs)
{
  isl_set *first = PP_OWN(m->ctx, pp_condition(m, arms[0], depth, needs));
  if (!first)
    return NULL;
  isl_set *holds = arms[1] ? dependent(m, arms[1], first, depth, needs) : isl_set_copy(first);
  if (!holds || !arms[2])
    return holds;
  isl_set *rest = PP_OWN(m->ctx, isl_set_complement(isl_set_copy(first)));
  isl_set *also = dependent(m, arms[2], rest, depth, needs);
  return also ? pp_coalesce(isl_set_union(holds, also)) : isl_set_free(holds);
}

static isl_set *logic(pp_modeller *m, pp_expr *condition, int depth, pp_need_list *needs)
{
  pp_expr **args = condition->args;
  switch (condition->op) {
  case PP_CONST:
    return compare_with_zero(m, PP_NE, pp_poly_constant(m->ctx, condition->integer), depth);
  case PP_NOT:
    return isl_set_complement(pp_condition(m, args[0], depth, needs));
  case PP_AND:
  case PP_AND_THEN:
    return branches(m, (pp_expr *[]){args[0], args[1], NULL}, depth, needs);
  case PP_OR:
  case PP_OR_ELSE:
    return branches(m, (pp_expr *[]){args[0], NULL, args[1]}, depth, needs);
  case PP_SELECT:
    return branches(m, args, depth, needs);
  case PP_CONVERT:
    return comparison(m, pp_with(m->ctx, PP_NE, args[0], 0), depth, needs);
  default:
    return pp_is_comparison(condition->op) ? comparison(m, condition, depth, needs) : NULL;
  }
}

isl_set *pp_condition(pp_modeller *m, pp_expr *condition, int depth, pp_need_list *needs)
{
  pp_need_list own = {0};
  isl_set *holds = pp_failed(m->ctx) ? NULL : logic(m, condition, depth, &own);
  if (holds) {
    pp_add_needs(m, needs, own, NULL);
    return holds;
  }
  /* Any invariant condition is a parameter, which is 0 or 1.  */
  return compare_with_zero(m, PP_GT, pp_opaque(m, condition).poly, depth);
}

int pp_common_conditions(pp_expr_list a, pp_expr_list b)
{
  int n = 0;
  while (n < a.n && n < b.n && pp_expr_equal(a.at[n], b.at[n]))
    n++;
  return n;
}

void pp_conjuncts(pp_modeller *m, pp_expr *condition, bool is_negated, pp_expr_list *list)
{
  pp_op op = condition->op;
  if (op == PP_NOT) {
    pp_conjuncts(m, condition->args[0], !is_negated, list);
  } else if (is_negated ? op == PP_OR || op == PP_OR_ELSE : op == PP_AND || op == PP_AND_THEN) {
    pp_conjuncts(m, condition->args[0], is_negated, list);
    pp_conjuncts(m, condition->args[1], is_negated, list);
  } else {
    PP_PUSH(m->ctx, *list, is_negated ? pp_unary(m->ctx, PP_NOT, condition) : condition);
  }
}
