/* Ranges of offsets under conditions that are polynomial but not affine.  In

       row = y * stride + k - pad;   if (row >= 0 && row < height)  ... in[row * width + x]

   the domain alone would let `in` reach beyond both of its ends, and so into its neighbours.  The
   offset is rewritten as width * row + x, and the conditions bound `row`.  */
#include "model/shape.h"

typedef PP_LIST(const pp_polynomial *) slack_list; /* none is negative */

static void add_slack(pp_modeller *m, slack_list *list, const pp_polynomial *slack)
{
  if (slack && !pp_is_affine(slack) && !pp_has_pointer(slack) && !pp_has_atom(slack, PP_ATOM_DATA))
    PP_PUSH(m->ctx, *list, slack);
}

/* `(unsigned)row < (unsigned)height` also says that `row` is not negative, unless `height` is.  */
static void add_condition(pp_modeller *m, slack_list *list, pp_need_list *needs, pp_expr *test)
{
  bool is_negated = test->op == PP_NOT;
  test = is_negated ? test->args[0] : test;
  if (test->op < PP_LT || test->op > PP_GE || test->args[0]->type.kind != PP_INT)
    return;
  bool is_less = (test->op == PP_LT || test->op == PP_LE) != is_negated;
  bool is_strict = (test->op == PP_LT || test->op == PP_GT) != is_negated;
  pp_expr *sides[] = {test->args[!is_less], test->args[is_less]};
  pp_type type = sides[0]->type;
  pp_form forms[] = {pp_evaluate(m, sides[0]), pp_evaluate(m, sides[1])};
  int n = list->n;
  add_slack(m, list,
            pp_slack(m->ctx, is_strict ? PP_LT : PP_LE,
                     pp_poly_sub(m->ctx, forms[0].poly, forms[1].poly)));
  if (list->n == n || pp_has_atom(forms[0].poly, PP_ATOM_DATA)) {
    list->n = n;
    return;
  }
  for (int i = 0; i < 2; i++) {
    pp_add_needs(m, needs, forms[i].needs, NULL);
    if (!forms[i].is_exact || type.is_unsigned)
      pp_need_range(m, needs, forms[i].poly, pp_int_type(type.bits, false), test->location);
  }
  if (type.is_unsigned) {
    pp_need_range(m, needs, forms[1].poly, type, test->location);
    add_slack(m, list, forms[0].poly);
  }
}

static slack_list slacks_of(pp_modeller *m, const pp_reference *reference, pp_need_list *needs)
{
  slack_list list = {0};
  PP_EACH (condition, reference->conditions)
    add_condition(m, &list, needs, condition);
  return list;
}

bool pp_is_clamped(pp_modeller *m, const pp_reference *reference)
{
  return slacks_of(m, reference, &(pp_need_list){0}).n > 0;
}

/* The invariant by which OFFSET is a multiple of SLACK, as far as its leading term tells.  */
static const pp_polynomial *factor_of(pp_context *ctx, const pp_polynomial *offset,
                                      const pp_polynomial *slack)
{
  const pp_polynomial *factor = pp_poly_leading_quotient(ctx, offset, slack);
  return factor && factor->n && !pp_poly_varies(factor) && slack->denominator == 1 ? factor : NULL;
}

static pp_interval slack_interval(pp_modeller *m, const pp_polynomial *slack, slack_list all,
                                  isl_set *domain)
{
  pp_context *ctx = m->ctx;
  pp_interval range = pp_interval_of(m, m->late.prelude, slack, domain, pp_index);
  range = (pp_interval){pp_with(ctx, PP_MAX, range.low, 0), range.high, false};
  PP_EACH (other, all) {
    const pp_polynomial *sum = pp_poly_add(ctx, slack, other);
    if (sum && !pp_poly_varies(sum))
      range.high = pp_binary(ctx, PP_MIN, range.high, pp_spell_invariant(m, sum));
  }
  return range;
}

pp_interval pp_clamped_interval(pp_modeller *m, const pp_reference *reference,
                                const pp_polynomial *offset)
{
  pp_context *ctx = m->ctx;

  pp_need_list needs = {0};
  slack_list slacks = slacks_of(m, reference, &needs);
  pp_require(m, &m->late, needs, reference->domain);
  pp_expr *zero = pp_int(ctx, 0);
  pp_interval sum = {zero, zero, true};
  pp_code *block = m->late.prelude;
  PP_EACH (slack, slacks) {
    const pp_polynomial *factor = factor_of(ctx, offset, slack);
    const pp_polynomial *rest = pp_poly_sub(ctx, offset, pp_poly_mul(ctx, factor, slack));
    if (!rest)
      continue;
    offset = rest;
    pp_interval scale = pp_interval_of(m, block, factor, reference->domain, pp_index);
    pp_interval range = slack_interval(m, slack, slacks, reference->domain);
    sum = pp_interval_add(m, sum, pp_interval_mul(m, block, scale, range));
  }
  return pp_interval_add(m, sum, pp_interval_of(m, block, offset, reference->domain, pp_index));
}
