/* Privatises scratch arrays.  An array is scratch in a loop if each iteration writes every cell
   before it reads it.  It then gets the coordinates of that loop and of those around it as first
   subscripts, and the last value of each cell is copied to the user's memory:

       for r                                for r
         for p  sum[p] = f (r, p)             for p  own[r][p] = f (r, p)
                                                     if (r is the last)  sum[p] = own[r][p]
         for p  a[r][p] = sum[p]              for p  a[r][p] = own[r][p]  */
#include "model/region.h"

#include "base/table.h"

typedef PP_LIST(const pp_access *) access_list;

typedef struct {
  access_list accesses;
  int n_loops; /* it is scratch in the loops of up to this depth; 0 if it stays as it is */
  pp_array *private;
} usage;

/* A statement that stores the last values which WRITE leaves.  */
typedef struct {
  const pp_access *write;
  isl_map *cells; /* from the instances of the new statement */
  int follows;    /* the index of a statement */
} final_store;

typedef struct {
  pp_context *ctx;
  const pp_region *old;
  pp_region *new;
  usage *usages;   /* by array */
  pp_table copies; /* of the accesses of the statement at hand */
  pp_statement *statement;
  PP_LIST(pp_statement *) statements;
} privatiser;

static int common_depth(const pp_statement *a, const pp_statement *b)
{
  int d = 0;
  while (d < a->depth && d < b->depth && a->loops[d] == b->loops[d])
    d++;
  return d;
}

/* The instances of A and B that touch one cell in one iteration of their first N loops.  */
static isl_map *meetings(const privatiser *p, const pp_access *a, const pp_access *b, int n)
{
  isl_map *pairs =
      isl_map_apply_range(isl_map_copy(a->cells), isl_map_reverse(isl_map_copy(b->cells)));
  for (int d = 0; d < n; d++)
    pairs = isl_map_equate(pairs, isl_dim_in, d, isl_dim_out, d);
  return isl_map_intersect_params(pairs, isl_set_copy(p->old->context));
}

/* Those of the meetings in which A comes first.  */
static isl_map *ordered_meetings(const privatiser *p, const pp_access *a, const pp_access *b, int n)
{
  isl_map *equal = meetings(p, a, b, n), *ordered = isl_map_empty(isl_map_get_space(equal));
  for (int d = n; d < common_depth(a->statement, b->statement); d++) {
    ordered = isl_map_union(ordered,
                            isl_map_order_lt(isl_map_copy(equal), isl_dim_in, d, isl_dim_out, d));
    equal = isl_map_equate(equal, isl_dim_in, d, isl_dim_out, d);
  }
  if (a->statement->index < b->statement->index)
    return isl_map_union(ordered, equal);
  isl_map_free(equal);
  return ordered;
}

static bool surely_writes(const pp_access *access)
{
  return access->is_write && !access->statement->condition;
}

/* Whether a sure write precedes each other access within one iteration of the first N loops.  */
static bool is_scratch(const privatiser *p, access_list accesses, int n)
{
  PP_EACH (access, accesses) {
    if (surely_writes(access))
      continue;
    isl_set *exposed = isl_set_intersect_params(isl_map_domain(isl_map_copy(access->cells)),
                                                isl_set_copy(p->old->context));
    PP_EACH (write, accesses)
      if (surely_writes(write) && common_depth(write->statement, access->statement) >= n)
        exposed = isl_set_subtract(exposed, isl_map_range(ordered_meetings(p, write, access, n)));
    if (!pp_is_empty(exposed))
      return false;
  }
  return true;
}

/* Whether two iterations of LOOP touch one cell through ACCESSES, one of them to write it.  */
static bool carries(const privatiser *p, access_list accesses, const pp_loop *loop)
{
  int d = loop->depth;
  PP_EACH (write, accesses) {
    if (!write->is_write || write->statement->depth <= d || write->statement->loops[d] != loop)
      continue;
    PP_EACH (other, accesses) {
      if (common_depth(write->statement, other->statement) <= d)
        continue;
      isl_map *pairs = meetings(p, write, other, d);
      isl_map *apart = isl_map_order_lt(isl_map_copy(pairs), isl_dim_in, d, isl_dim_out, d);
      apart = isl_map_union(apart, isl_map_order_gt(pairs, isl_dim_in, d, isl_dim_out, d));
      if (!pp_is_empty(isl_map_wrap(apart)))
        return true;
    }
  }
  return false;
}

/* The number of loops around all ACCESSES, if a private array can stand for them; otherwise 0.  */
static int eligible_depth(access_list accesses)
{
  int depth = PP_MAX_DEPTH;
  bool is_read = false;
  PP_EACH (access, accesses) {
    if (access->array->is_private || !access->array->is_written || !access->is_exact ||
        !pp_type_equal(access->type, accesses.at[0]->type) ||
        pp_expr_has_op(access->address, PP_ACCESS))
      return 0;
    is_read |= !access->is_write;
    depth = access->statement->depth < depth ? access->statement->depth : depth;
  }
  return is_read ? depth : 0;
}

static bool is_free(const privatiser *p, const pp_loop *loop)
{
  for (const usage *use = p->usages; use < p->usages + p->old->arrays.n; use++)
    if (use->n_loops <= loop->depth && carries(p, use->accesses, loop))
      return false;
  return true;
}

/* Whether expanding over the loops at depth D removes a dependence, and frees one if it MUST.  */
static bool is_worthwhile(const privatiser *p, access_list accesses, int d, bool must_free)
{
  const pp_loop *previous = NULL;
  PP_EACH (access, accesses) {
    const pp_loop *loop = access->statement->loops[d];
    if (loop != previous && carries(p, accesses, loop) && (!must_free || is_free(p, loop)))
      return true;
    previous = loop;
  }
  return false;
}

static bool is_single_valued(access_list accesses)
{
  PP_EACH (access, accesses)
    if (isl_map_is_single_valued(access->cells) != isl_bool_true)
      return false;
  return true;
}

/* Returns whether any array is to be private.  */
static bool choose_arrays(privatiser *p, bool only_to_free_loops)
{
  usage *end = p->usages + p->old->arrays.n;
  for (usage *use = p->usages; use < end; use++) {
    int n = eligible_depth(use->accesses);
    if (n && !is_scratch(p, use->accesses, 1))
      n = 0;
    while (n && !(is_scratch(p, use->accesses, n) && is_worthwhile(p, use->accesses, n - 1, false)))
      n--;
    use->n_loops = n && is_single_valued(use->accesses) ? n : 0;
  }
  bool has_any = false;
  for (usage *use = p->usages; use < end; use++) {
    while (only_to_free_loops && use->n_loops &&
           !is_worthwhile(p, use->accesses, use->n_loops - 1, true))
      use->n_loops--;
    has_any |= use->n_loops > 0;
  }
  return has_any;
}

/* The store goes after the inner loops that WRITE's cell does not depend on.  */
static final_store plan_final_store(const privatiser *p, const usage *use, const pp_access *write)
{
  const pp_statement *statement = write->statement;
  isl_map *last =
      isl_map_intersect_params(isl_map_copy(write->cells), isl_set_copy(p->old->context));
  PP_EACH (later, use->accesses)
    if (later->is_write)
      last = isl_map_subtract_domain(last, isl_map_domain(ordered_meetings(p, write, later, 0)));
  int depth = statement->depth, follows = statement->index;
  while (depth > use->n_loops &&
         !pp_expr_uses(write->address, statement->loops[depth - 1]->coordinate))
    depth--;
  while (depth < statement->depth && follows + 1 < p->old->statements.n &&
         common_depth(statement, p->old->statements.at[follows + 1]) > depth)
    follows++;
  last =
      isl_map_project_out(last, isl_dim_in, (unsigned)depth, (unsigned)(statement->depth - depth));
  last = pp_coalesce_map(isl_map_detect_equalities(last));
  if (isl_map_is_empty(last) == isl_bool_false)
    last = isl_map_gist_params(last, isl_set_copy(p->old->context));
  return (final_store){write, PP_OWN(p->ctx, last), follows};
}

static pp_statement *add_statement(privatiser *p, const pp_statement *model)
{
  pp_statement *statement = p->statement = PP_NEW(p->ctx, pp_statement);
  *statement = *model;
  statement->index = p->new->statements.n;
  statement->accesses.n = statement->accesses.capacity = 0;
  PP_PUSH(p->ctx, p->new->statements, statement);
  PP_PUSH(p->ctx, p->statements, statement);
  return statement;
}

static pp_access *add_access(privatiser *p, pp_access model, bool may_be_private)
{
  pp_access *access = PP_NEW(p->ctx, pp_access);
  const usage *use = &p->usages[model.array->index];
  *access = model;
  access->statement = p->statement;
  if (may_be_private && use->private) {
    unsigned n = (unsigned)use->n_loops;
    isl_map *prefix = isl_set_identity(isl_map_domain(isl_map_copy(model.cells)));
    prefix = isl_map_project_out(prefix, isl_dim_out, n, (unsigned)p->statement->depth - n);
    access->cells = PP_OWN(p->ctx, isl_map_flat_range_product(prefix, isl_map_copy(model.cells)));
    access->array = use->private;
    access->address = NULL;
    access->memory = NULL;
  }
  PP_PUSH(p->ctx, p->statement->accesses, access);
  return access;
}

static pp_expr *replace_access(pp_context *ctx, pp_expr *expr, void *copies)
{
  return expr->op == PP_ACCESS ? pp_read_of(ctx, pp_table_get(copies, expr->access)) : NULL;
}

static pp_expr *with_copies(privatiser *p, pp_expr *expr)
{
  return expr ? pp_expr_rewrite(p->ctx, expr, replace_access, &p->copies) : NULL;
}

/* An access comes after those in its address.  */
static void copy_statement(privatiser *p, const pp_statement *old)
{
  pp_statement *statement = add_statement(p, old);
  PP_EACH (access, old->accesses) {
    pp_access *copy = add_access(p, *access, true);
    copy->address = with_copies(p, copy->address);
    pp_table_set(p->ctx, &p->copies, access, copy);
  }
  statement->condition = with_copies(p, old->condition);
  statement->value = with_copies(p, old->value);
  statement->target = pp_table_get(&p->copies, old->target);
  statement->accumulator = old->accumulator ? pp_table_get(&p->copies, old->accumulator) : NULL;
}

static void add_final_store(privatiser *p, final_store store, int number)
{
  pp_context *ctx = p->ctx;
  pp_statement *statement = add_statement(p, store.write->statement);
  pp_access model = *store.write;
  statement->name = pp_format(ctx, "S%d", number);
  statement->depth = isl_map_dim(store.cells, isl_dim_in);
  for (int d = statement->depth; d >= 0 && d < PP_MAX_DEPTH; d++)
    statement->loops[d] = NULL;
  model.cells =
      PP_OWN(ctx, isl_map_set_tuple_name(isl_map_copy(store.cells), isl_dim_in, statement->name));
  statement->domain = PP_OWN(ctx, pp_coalesce(isl_map_domain(isl_map_copy(model.cells))));
  statement->condition = NULL;
  statement->accumulator = NULL;
  model.is_write = model.is_conditional = false;
  statement->value = pp_read_of(ctx, add_access(p, model, true));
  model.is_write = true;
  statement->target = add_access(p, model, false);
}

static void make_private(privatiser *p, usage *use)
{
  const pp_array *shared = use->accesses.at[0]->array;
  use->private = PP_NEW(p->ctx, pp_array);
  *use->private = (pp_array){.index = p->new->arrays.n,
                             .name = shared->name,
                             .rank = use->n_loops + shared->rank,
                             .is_written = true,
                             .is_private = true,
                             .type = use->accesses.at[0]->type,
                             .n_expanded = use->n_loops};
  PP_PUSH(p->ctx, p->new->arrays, use->private);
}

/* Where stores follow one statement, those in deeper loops come first.  */
static void rebuild(privatiser *p)
{
  PP_LIST(final_store) stores = {0};
  for (usage *use = p->usages; use < p->usages + p->old->arrays.n; use++) {
    if (!use->n_loops)
      continue;
    make_private(p, use);
    PP_EACH (access, use->accesses)
      if (access->is_write && !access->array->is_local)
        PP_PUSH(p->ctx, stores, plan_final_store(p, use, access));
  }
  int number = p->old->statements.n;
  PP_EACH (statement, p->old->statements) {
    copy_statement(p, statement);
    for (int depth = statement->depth; depth > 0; depth--)
      PP_EACH (store, stores)
        if (store.follows == statement->index && isl_map_dim(store.cells, isl_dim_in) == depth &&
            isl_map_is_empty(store.cells) == isl_bool_false)
          add_final_store(p, store, number++);
  }
}

const pp_region *pp_region_privatise(pp_context *ctx, const pp_region *region,
                                     bool only_to_free_loops)
{
  privatiser p = {ctx, region, .usages = PP_NEW_ARRAY(ctx, usage, region->arrays.n)};
  PP_EACH (statement, region->statements)
    PP_EACH (access, statement->accesses)
      PP_PUSH(ctx, p.usages[access->array->index].accesses, access);
  if (!choose_arrays(&p, only_to_free_loops) || pp_failed(ctx))
    return region;
  p.new = PP_NEW(ctx, pp_region);
  *p.new = *region;
  p.new->statements.n = p.new->statements.capacity = 0;
  p.new->arrays.capacity = p.new->arrays.n;
  rebuild(&p);
  PP_EACH (statement, p.statements)
    pp_find_interior(ctx, p.new, statement);
  return p.new;
}
