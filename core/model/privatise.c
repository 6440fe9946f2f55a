/* Privatises scratch arrays.  An array is scratch in a loop if each iteration writes every cell
   before it reads it.  It then gets the coordinates of that loop and of those around it as first
   subscripts, and the last value of each cell is copied to the user's memory:

       for r                                for r
         for p  sum[p] = f (r, p)             for p  own[r][p] = f (r, p)
                                                     if (r is the last)  sum[p] = own[r][p]
         for p  a[r][p] = sum[p]              for p  a[r][p] = own[r][p]  */
#include "model/revision.h"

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
  pp_revision r; /* first, so that it leads back here */
  usage *usages; /* by array */
} privatiser;

/* Those of the meetings in which A comes first.  */
static isl_map *ordered_meetings(const privatiser *p, const pp_access *a, const pp_access *b, int n)
{
  isl_map *equal = pp_meetings(p->r.old, a, b, n),
          *ordered = isl_map_empty(isl_map_get_space(equal));
  for (int d = n; d < pp_common_depth(a->statement, b->statement); d++) {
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
                                                isl_set_copy(p->r.old->context));
    PP_EACH (write, accesses)
      if (surely_writes(write) && pp_common_depth(write->statement, access->statement) >= n)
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
      if (pp_common_depth(write->statement, other->statement) <= d)
        continue;
      isl_map *pairs = pp_meetings(p->r.old, write, other, d);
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
  for (const usage *use = p->usages; use < p->usages + p->r.old->arrays.n; use++)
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
  usage *end = p->usages + p->r.old->arrays.n;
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
      isl_map_intersect_params(isl_map_copy(write->cells), isl_set_copy(p->r.old->context));
  PP_EACH (later, use->accesses)
    if (later->is_write)
      last = isl_map_subtract_domain(last, isl_map_domain(ordered_meetings(p, write, later, 0)));
  int depth = statement->depth, follows = statement->index;
  while (depth > use->n_loops &&
         !pp_expr_uses(write->address, statement->loops[depth - 1]->coordinate))
    depth--;
  while (depth < statement->depth && follows + 1 < p->r.old->statements.n &&
         pp_common_depth(statement, p->r.old->statements.at[follows + 1]) > depth)
    follows++;
  last =
      isl_map_project_out(last, isl_dim_in, (unsigned)depth, (unsigned)(statement->depth - depth));
  last = pp_coalesce_map(isl_map_detect_equalities(last));
  if (isl_map_is_empty(last) == isl_bool_false)
    last = isl_map_gist_params(last, isl_set_copy(p->r.old->context));
  return (final_store){write, PP_OWN(p->r.ctx, last), follows};
}

static void redirect(pp_revision *r, const pp_access *access, pp_access *copy)
{
  const usage *use = &((privatiser *)r)->usages[access->array->index];
  if (!use->private)
    return;
  int n = use->n_loops;
  isl_map *prefix = isl_set_identity(isl_map_domain(isl_map_copy(copy->cells)));
  prefix = isl_map_project_out(prefix, isl_dim_out, n, isl_map_dim(prefix, isl_dim_out) - n);
  pp_send_to(r->ctx, copy, use->private,
             isl_map_flat_range_product(prefix, isl_map_copy(copy->cells)));
}

static void add_final_store(privatiser *p, final_store store)
{
  pp_access to = *store.write;
  to.cells = store.cells;
  pp_access from = to;
  redirect(&p->r, store.write, &from);
  pp_add_move(&p->r, to, from);
}

/* Where stores follow one statement, those in deeper loops come first.  */
static void rebuild(privatiser *p)
{
  PP_LIST(final_store) stores = {0};
  for (usage *use = p->usages; use < p->usages + p->r.old->arrays.n; use++) {
    if (!use->n_loops)
      continue;
    const pp_access *first = use->accesses.at[0];
    use->private = pp_add_private(&p->r, first, use->n_loops + first->array->rank, use->n_loops);
    PP_EACH (access, use->accesses)
      if (access->is_write && !access->array->is_local)
        PP_PUSH(p->r.ctx, stores, plan_final_store(p, use, access));
  }
  PP_EACH (statement, p->r.old->statements) {
    pp_copy_statement(&p->r, statement);
    for (int depth = statement->depth; depth > 0; depth--)
      PP_EACH (store, stores)
        if (store.follows == statement->index && isl_map_dim(store.cells, isl_dim_in) == depth &&
            isl_map_is_empty(store.cells) == isl_bool_false)
          add_final_store(p, store);
  }
}

const pp_region *pp_region_privatise(pp_context *ctx, const pp_region *region,
                                     bool only_to_free_loops)
{
  privatiser p = {{ctx, region, redirect, .new = NULL}, PP_NEW_ARRAY(ctx, usage, region->arrays.n)};
  PP_EACH (statement, region->statements)
    PP_EACH (access, statement->accesses)
      PP_PUSH(ctx, p.usages[access->array->index].accesses, access);
  if (!choose_arrays(&p, only_to_free_loops) || pp_failed(ctx))
    return region;
  pp_revision_start(&p.r);
  rebuild(&p);
  return pp_revision_finish(&p.r);
}
