/* The interior of a statement: the instances away from its borders, where it has a simpler form.

       s += k[b] * in[x + b < 0 ? 0 : x + b]       for x + b >= 0:    s += k[b] * in[x + b]
       t[i] = c[i] ? t[i - 1] : 0                  for i >= 1:        t[i - 1] is a cell that the
                                                                      nest surely touches

   There, choices by the counters are decided, and lanes may read what data would skip.  */
#include "model/region.h"

#include "base/table.h"

enum { WIDEST_BORDER = 32 };

typedef struct {
  pp_context *ctx;
  const pp_region *region;
  pp_statement *inner;
  pp_aff_list bounds; /* of the whole statement */
  pp_table copies;    /* of its accesses */
  bool is_lazy;       /* the expression at hand may be skipped */
  bool differs;
} finder;

static isl_aff *variable_of(const finder *f, pp_var *var)
{
  isl_set *domain = f->inner->domain;
  for (int d = 0; d < f->inner->depth; d++)
    if (f->inner->loops[d]->coordinate == var)
      return pp_coordinate(domain, d);
  isl_id *id = PP_OWN(f->ctx, pp_var_id(f->ctx, var));
  if (isl_set_find_dim_by_id(domain, isl_dim_param, id) < 0)
    return NULL;
  return isl_aff_param_on_domain_space_id(isl_set_get_space(domain), isl_id_copy(id));
}

/* NULL unless EXPR is affine.  */
static isl_aff *function_of(const finder *f, const pp_expr *expr)
{
  if (!pp_type_equal(expr->type, pp_index))
    return NULL;
  if (expr->op == PP_CONST)
    return isl_aff_val_on_domain_space(isl_set_get_space(f->inner->domain),
                                       isl_val_int_from_si(f->ctx->isl, expr->integer));
  if (expr->op == PP_VAR)
    return variable_of(f, expr->var);
  if (expr->op == PP_NEG)
    return isl_aff_neg(function_of(f, expr->args[0]));
  bool scales =
      expr->op == PP_MUL && (expr->args[0]->op == PP_CONST || expr->args[1]->op == PP_CONST);
  if (expr->op != PP_ADD && expr->op != PP_SUB && !scales)
    return NULL;
  isl_aff *a = PP_OWN(f->ctx, function_of(f, expr->args[0]));
  isl_aff *b = PP_OWN(f->ctx, function_of(f, expr->args[1]));
  if (!a || !b)
    return NULL;
  return (scales               ? isl_aff_mul
          : expr->op == PP_ADD ? isl_aff_add
                               : isl_aff_sub)(isl_aff_copy(a), isl_aff_copy(b));
}

/* Where TEST holds; NULL unless that is affine.  */
static isl_set *where(const finder *f, const pp_expr *test)
{
  static isl_set *(*const comparisons[])(isl_aff *, isl_aff *) = {isl_aff_lt_set, isl_aff_le_set,
                                                                  isl_aff_gt_set, isl_aff_ge_set,
                                                                  isl_aff_eq_set, isl_aff_ne_set};
  if (pp_is_comparison(test->op)) {
    isl_aff *a = PP_OWN(f->ctx, function_of(f, test->args[0]));
    isl_aff *b = PP_OWN(f->ctx, function_of(f, test->args[1]));
    return a && b ? PP_OWN(f->ctx, comparisons[test->op - PP_LT](isl_aff_copy(a), isl_aff_copy(b)))
                  : NULL;
  }
  bool is_both = test->op == PP_AND || test->op == PP_AND_THEN;
  if (!is_both && test->op != PP_OR && test->op != PP_OR_ELSE)
    return NULL;
  isl_set *a = where(f, test->args[0]), *b = a ? where(f, test->args[1]) : NULL;
  return b ? PP_OWN(f->ctx,
                    (is_both ? isl_set_intersect : isl_set_union)(isl_set_copy(a), isl_set_copy(b)))
           : NULL;
}

/* The parameters of VALUE, and those that bound its coordinates: a bit for each.  */
static uint64_t sizes_in(const finder *f, isl_aff *value)
{
  uint64_t sizes = 0;
  for (int i = 0; i < isl_aff_dim(value, isl_dim_param); i++) {
    bool is_used = isl_aff_involves_dims(value, isl_dim_param, i, 1) == isl_bool_true;
    PP_EACH (bound, f->bounds)
      is_used |= pp_coordinates_in(bound) & pp_coordinates_in(value) &&
                 isl_aff_involves_dims(bound, isl_dim_param, i, 1) == isl_bool_true;
    sizes |= (uint64_t)is_used << i % 64;
  }
  return sizes;
}

/* Whether SLACK >= 0 is a bound of the statement, moved by a little or by an unrelated size.  */
static bool is_border(const finder *f, isl_aff *slack)
{
  PP_EACH (bound, f->bounds) {
    isl_aff *width = PP_OWN(f->ctx, isl_aff_sub(isl_aff_copy(bound), isl_aff_copy(slack)));
    if (!pp_coordinates_in(bound) || pp_coordinates_in(bound) & pp_coordinates_in(width))
      continue;
    isl_val *most = PP_OWN(f->ctx, isl_set_max_val(f->inner->domain, width));
    if (isl_val_is_int(most) == isl_bool_true ? isl_val_cmp_si(most, WIDEST_BORDER) <= 0
                                              : !(sizes_in(f, width) & sizes_in(f, bound)))
      return true;
  }
  return false;
}

static isl_set *within_context(const finder *f, isl_set *set)
{
  return isl_set_intersect_params(set, isl_set_copy(f->region->context));
}

/* Takes the instances UNWANTED out of the interior, if they are only borders of it.  */
static bool trim(finder *f, isl_set *unwanted)
{
  isl_set *domain = f->inner->domain;
  unwanted = PP_OWN(f->ctx, within_context(f, isl_set_intersect(unwanted, isl_set_copy(domain))));
  if (pp_is_empty(isl_set_copy(unwanted)))
    return true;
  if (isl_set_involves_locals(unwanted) != isl_bool_false)
    return false;
  isl_set *known = PP_OWN(f->ctx, within_context(f, isl_set_copy(domain)));
  isl_set *rest = PP_OWN(f->ctx, isl_set_subtract(isl_set_copy(known), isl_set_copy(unwanted)));
  if (isl_set_is_empty(rest) != isl_bool_false)
    return false;
  isl_set *hull = isl_set_from_basic_set(isl_set_simple_hull(pp_coalesce(isl_set_copy(rest))));
  hull = PP_OWN(f->ctx, isl_set_gist(hull, isl_set_copy(known)));
  if (!pp_is_empty(isl_set_intersect(isl_set_copy(hull), isl_set_copy(unwanted))))
    return false;
  pp_aff_list slacks = pp_bounds_of(f->ctx, hull);
  PP_EACH (slack, slacks)
    if (!is_border(f, slack) ||
        pp_is_empty(pp_at_least(isl_set_copy(rest), isl_aff_copy(slack), 1)))
      return false;
  f->inner->domain = PP_OWN(f->ctx, isl_set_intersect(isl_set_copy(domain), isl_set_copy(hull)));
  return true;
}

/* The operand of CHOICE that the interior takes, or NULL.  */
static pp_expr *decide(finder *f, pp_expr *choice)
{
  pp_expr **arms = choice->args + choice->n_args - 2;
  pp_expr *test = choice->op == PP_SELECT
                      ? choice->args[0]
                      : pp_binary(f->ctx, choice->op == PP_MIN ? PP_LE : PP_GE, arms[0], arms[1]);
  isl_set *holds = where(f, test);
  if (!holds)
    return NULL;
  if (trim(f, isl_set_complement(isl_set_copy(holds))))
    return arms[0];
  return trim(f, isl_set_copy(holds)) ? arms[1] : NULL;
}

static bool is_plain(const pp_access *access)
{
  return access->is_exact && !access->offset && !access->array->is_private;
}

isl_set *pp_unsure_instances(const pp_region *region, const pp_access *read)
{
  isl_set *all = isl_set_intersect_params(isl_set_copy(read->statement->domain),
                                          isl_set_copy(region->context));
  if (!is_plain(read))
    return all;
  isl_map *unsure = isl_map_intersect_domain(isl_map_copy(read->cells), isl_set_copy(all));
  PP_EACH (statement, region->statements)
    PP_EACH (other, statement->accesses)
      if (other->array == read->array && !other->is_conditional && is_plain(other) &&
          pp_type_equal(other->type, read->type) && isl_map_is_empty(unsure) == isl_bool_false)
        unsure = isl_map_subtract_range(unsure, isl_map_range(isl_map_copy(other->cells)));
  return isl_set_union(isl_map_domain(unsure),
                       isl_set_subtract(all, isl_map_domain(isl_map_copy(read->cells))));
}

static pp_expr *simplify(pp_context *ctx, pp_expr *expr, void *user);

static pp_access *copy_of(finder *f, const pp_access *access)
{
  pp_access *copy = pp_table_get(&f->copies, access);
  if (copy)
    return copy;
  copy = PP_NEW(f->ctx, pp_access);
  *copy = *access;
  copy->statement = f->inner;
  if (access->address)
    copy->address = pp_expr_rewrite(f->ctx, access->address, simplify, f);
  pp_table_set(f->ctx, &f->copies, access, copy);
  PP_PUSH(f->ctx, f->inner->accesses, copy);
  return copy;
}

static pp_expr *simplify(pp_context *ctx, pp_expr *expr, void *user)
{
  finder *f = user;
  if (expr->op == PP_ACCESS) {
    pp_access *copy = copy_of(f, expr->access);
    f->differs |= copy->is_conditional && !f->is_lazy;
    copy->is_conditional &= f->is_lazy;
    return pp_read_of(ctx, copy);
  }
  bool is_choice = expr->op == PP_SELECT || expr->op == PP_MIN || expr->op == PP_MAX;
  pp_expr *arm = is_choice ? decide(f, expr) : NULL;
  f->differs |= arm != NULL;
  if (arm)
    return pp_expr_rewrite(ctx, arm, simplify, f);
  if (expr->op != PP_SELECT && expr->op != PP_AND_THEN && expr->op != PP_OR_ELSE)
    return NULL;
  pp_expr *copy = pp_expr_new(ctx, expr->op, expr->type, expr->n_args, expr->args);
  bool was_lazy = f->is_lazy;
  for (int i = 0; i < expr->n_args; i++, f->is_lazy = true)
    copy->args[i] = pp_expr_rewrite(ctx, expr->args[i], simplify, f);
  f->is_lazy = was_lazy;
  return copy;
}

static bool has_choice(const pp_expr *expr)
{
  bool found = expr->op == PP_SELECT || expr->op == PP_MIN || expr->op == PP_MAX;
  for (int i = 0; i < expr->n_args && !found; i++)
    found = has_choice(expr->args[i]);
  return found;
}

static bool is_revisited(const pp_access *access)
{
  return access->is_exact && isl_map_is_injective(access->cells) == isl_bool_false;
}

/* The read in TEST of the cell that STATEMENT stores to, if a loop keeps coming back to that cell.
   Such a cell may be given its own value again.  */
static pp_expr *updated_cell(const pp_statement *statement, pp_expr *test)
{
  const pp_access *target = statement->target;
  if (test->op == PP_ACCESS)
    return target->address && test->access->array == target->array &&
                   pp_type_equal(test->type, target->type) &&
                   pp_expr_equal(test->access->address, target->address) && is_revisited(target)
               ? test
               : NULL;
  pp_expr *found = NULL;
  for (int i = 0; i < test->n_args && !found; i++)
    found = updated_cell(statement, test->args[i]);
  return found;
}

void pp_find_interior(pp_context *ctx, const pp_region *region, pp_statement *statement)
{
  statement->interior = NULL;
  bool may_differ = has_choice(statement->value);
  PP_EACH (access, statement->accesses)
    may_differ |= access->is_conditional || (access->address && has_choice(access->address));
  if (!may_differ || statement->depth == 0 || isl_set_n_basic_set(statement->domain) != 1)
    return;
  pp_statement *inner = PP_NEW(ctx, pp_statement);
  *inner = *statement;
  inner->accesses.n = inner->accesses.capacity = 0;
  finder f = {ctx, region, inner, pp_bounds_of(ctx, statement->domain), .is_lazy = false};
  if (statement->condition)
    inner->condition = pp_expr_rewrite(ctx, statement->condition, simplify, &f);
  f.is_lazy = statement->condition != NULL;
  inner->value = pp_expr_rewrite(ctx, statement->value, simplify, &f);
  inner->target = copy_of(&f, statement->target);
  inner->accumulator =
      statement->accumulator ? pp_table_get(&f.copies, statement->accumulator) : NULL;

  /* Only lanes read what the program skips, and they cannot skip a store to memory.  */
  pp_expr *old = statement->condition ? updated_cell(inner, inner->condition) : NULL;
  isl_set *decided = inner->domain;
  bool is_readable = !statement->condition || statement->target->array->is_private || old;
  PP_EACH (access, inner->accesses)
    if (access->is_conditional && !access->is_write && !access->array->is_private && is_readable)
      f.differs |= is_readable = trim(&f, pp_unsure_instances(region, access));
  if (!is_readable)
    inner->domain = decided;
  if (is_readable && old) {
    inner->value = pp_select(ctx, inner->condition, inner->value, old);
    inner->condition = NULL;
    inner->accumulator = NULL;
    f.differs = true;
  }
  PP_EACH (access, statement->accesses) {
    pp_access *copy = pp_table_get(&f.copies, access);
    if (!copy)
      continue;
    copy->is_conditional &= !is_readable || copy->array->is_private;
    if (inner->domain != statement->domain)
      copy->cells = PP_OWN(
          ctx, isl_map_intersect_domain(isl_map_copy(copy->cells), isl_set_copy(inner->domain)));
    copy->origin = access;
  }
  if (f.differs)
    statement->interior = inner;
}
