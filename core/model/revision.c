/* Builds a copy of a region, statement by statement.  */
#include "model/revision.h"

int pp_common_depth(const pp_statement *a, const pp_statement *b)
{
  int d = 0;
  while (d < a->depth && d < b->depth && a->loops[d] == b->loops[d])
    d++;
  return d;
}

isl_map *pp_meetings(const pp_region *region, const pp_access *a, const pp_access *b, int n)
{
  isl_map *pairs =
      isl_map_apply_range(isl_map_copy(a->cells), isl_map_reverse(isl_map_copy(b->cells)));
  for (int d = 0; d < n; d++)
    pairs = isl_map_equate(pairs, isl_dim_in, d, isl_dim_out, d);
  return isl_map_intersect_params(pairs, isl_set_copy(region->context));
}

void pp_revision_start(pp_revision *r)
{
  r->new = PP_NEW(r->ctx, pp_region);
  *r->new = *r->old;
  r->new->statements.n = r->new->statements.capacity = 0;
  r->new->arrays.capacity = r->new->arrays.n;
}

pp_array *pp_add_private(pp_revision *r, const pp_access *like, int rank, int n_expanded)
{
  pp_array *array = PP_NEW(r->ctx, pp_array);
  *array = (pp_array){.index = r->new->arrays.n,
                      .name = like->array->name,
                      .rank = rank,
                      .is_written = true,
                      .is_private = true,
                      .type = like->type,
                      .n_expanded = n_expanded};
  PP_PUSH(r->ctx, r->new->arrays, array);
  return array;
}

void pp_send_to(pp_context *ctx, pp_access *access, const pp_array *array, isl_map *cells)
{
  access->cells = PP_OWN(ctx, cells);
  access->array = array;
  access->address = NULL;
  access->memory = NULL;
}

static pp_statement *add_statement(pp_revision *r, const pp_statement *model)
{
  pp_statement *statement = PP_NEW(r->ctx, pp_statement);
  *statement = *model;
  statement->index = r->statements.n;
  statement->accesses.n = statement->accesses.capacity = 0;
  PP_PUSH(r->ctx, r->new->statements, statement);
  PP_PUSH(r->ctx, r->statements, statement);
  r->copies = (pp_table){0};
  return statement;
}

static pp_expr *with_copies(pp_revision *r, pp_expr *expr);

/* An access comes after those in its address.  */
static pp_access *add_access(pp_revision *r, pp_access model)
{
  pp_statement *statement = r->statements.at[r->statements.n - 1];
  pp_access *access = PP_NEW(r->ctx, pp_access);
  *access = model;
  access->statement = statement;
  access->address = with_copies(r, model.address);
  if (statement->domain != model.statement->domain) {
    isl_map *cells = isl_map_set_tuple_name(isl_map_copy(model.cells), isl_dim_in, statement->name);
    access->cells =
        PP_OWN(r->ctx, isl_map_intersect_domain(cells, isl_set_copy(statement->domain)));
  }
  PP_PUSH(r->ctx, statement->accesses, access);
  return access;
}

static pp_access *copy_of(pp_revision *r, const pp_access *access)
{
  pp_access *copy = pp_table_get(&r->copies, access), model = *access;
  if (!copy) {
    r->redirect(r, access, &model);
    pp_table_set(r->ctx, &r->copies, access, copy = add_access(r, model));
  }
  return copy;
}

static pp_expr *replace_access(pp_context *ctx, pp_expr *expr, void *r)
{
  return expr->op == PP_ACCESS ? pp_read_of(ctx, copy_of(r, expr->access)) : NULL;
}

static pp_expr *with_copies(pp_revision *r, pp_expr *expr)
{
  return expr ? pp_expr_rewrite(r->ctx, expr, replace_access, r) : NULL;
}

void pp_copy_statement(pp_revision *r, const pp_statement *old)
{
  pp_statement *statement = add_statement(r, old);
  statement->condition = with_copies(r, old->condition);
  statement->value = with_copies(r, old->value);
  statement->target = copy_of(r, old->target);
  statement->accumulator = old->accumulator ? pp_table_get(&r->copies, old->accumulator) : NULL;
}

void pp_add_move(pp_revision *r, pp_access to, pp_access from)
{
  pp_statement *statement = add_statement(r, from.statement);
  statement->name = pp_format(r->ctx, "S%d", r->new->n_names++);
  statement->depth = isl_map_dim(to.cells, isl_dim_in);
  for (int d = statement->depth; d >= 0 && d < PP_MAX_DEPTH; d++)
    statement->loops[d] = NULL;
  isl_set *domain = pp_coalesce(isl_map_domain(isl_map_copy(to.cells)));
  statement->domain = PP_OWN(r->ctx, isl_set_set_tuple_name(domain, statement->name));
  statement->condition = NULL;
  statement->accumulator = NULL;
  from.is_write = from.is_conditional = to.is_conditional = false;
  to.is_write = true;
  statement->value = pp_read_of(r->ctx, add_access(r, from));
  statement->target = add_access(r, to);
}

const pp_region *pp_revision_finish(pp_revision *r)
{
  PP_EACH (statement, r->statements)
    pp_find_interior(r->ctx, r->new, statement);
  return r->new;
}
