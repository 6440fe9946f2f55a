/* Snapshots of pivot rows.  In each step of a closure or an elimination, every row reads one row
   that later steps overwrite, and so no row can take two steps ahead of the others.  A copy of the
   pivot row removes that order:

       for k                         for k
         for i                         for i
           for j                         for j
                                           if (i is the first)  own[k][0][j] = d[k][j]
             d[i][j] = f (d[k][j])         d[i][j] = f (own[k][i > k][j])
                                           if (i == k)          own[k][1][j] = d[k][j]  */
#include "model/revision.h"

typedef struct {
  const pp_access *read;
  int step;          /* the depth of the loop over steps; that over rows is the next */
  long offset;       /* of the pivot row from the step */
  bool is_rewritten; /* by its own step */
  pp_array *array;
} pivot;

typedef struct {
  pp_revision r; /* first, so that it leads back here */
  PP_LIST(pivot) pivots;
} snapshotter;

/* Whether the row of the write in PAIRS is always the step of the read plus one *OFFSET.  */
static bool has_offset(pp_context *ctx, isl_map *pairs, int step, long *offset)
{
  isl_set *both = PP_OWN(ctx, isl_map_wrap(isl_map_copy(pairs)));
  int row = isl_map_dim(pairs, isl_dim_in) + step + 1;
  isl_aff *gap = PP_OWN(ctx, isl_aff_sub(pp_coordinate(both, row), pp_coordinate(both, step)));
  isl_val *most = PP_OWN(ctx, isl_set_max_val(both, gap));
  if (isl_val_is_int(most) != isl_bool_true ||
      isl_val_eq(most, PP_OWN(ctx, isl_set_min_val(both, gap))) != isl_bool_true)
    return false;
  *offset = pp_val_to_long(ctx, isl_val_copy(most));
  return true;
}

/* The instances of the reader whose row is LEAST past the pivot row, or unless ONLY more.  */
static isl_set *rows_past(const pivot *p, long least, bool only)
{
  isl_set *domain = p->read->statement->domain;
  isl_aff *past = isl_aff_sub(pp_coordinate(domain, p->step + 1), pp_coordinate(domain, p->step));
  isl_set *rows = isl_set_copy(domain);
  if (only)
    rows = pp_at_least(rows, isl_aff_neg(isl_aff_copy(past)), -least - p->offset);
  return pp_at_least(rows, past, least + p->offset);
}

/* From INSTANCES to their cells in the snapshot that is taken before the step, or AFTER it.  */
static isl_map *cells_of(const pivot *p, isl_set *instances, bool after)
{
  isl_map *cells = isl_map_project_out(isl_set_identity(instances), isl_dim_out, p->step + 1, 1);
  cells = isl_map_insert_dims(cells, isl_dim_out, p->step + 1, 1);
  return isl_map_fix_si(cells, isl_dim_out, p->step + 1, after);
}

/* Whether, within its own step, the pivot row is only written by the instances that read it there.
 */
static bool is_rewritten_in_place(const snapshotter *s, const pivot *p, const pp_access *write)
{
  const pp_statement *reader = p->read->statement;
  if (write != reader->target)
    return false;
  isl_map *own = cells_of(p, isl_set_copy(reader->domain), true);
  isl_map *in_place =
      isl_map_apply_range(own, isl_map_reverse(cells_of(p, rows_past(p, 0, true), true)));
  in_place = PP_OWN(s->r.ctx, isl_map_intersect_params(in_place, isl_set_copy(s->r.old->context)));
  isl_map *pairs = PP_OWN(s->r.ctx, pp_meetings(s->r.old, p->read, write, p->step + 1));
  isl_set *later =
      isl_set_intersect_params(rows_past(p, 1, false), isl_set_copy(s->r.old->context));
  return pp_is_empty(isl_set_subtract(later, isl_map_domain(isl_map_copy(in_place)))) &&
         isl_map_is_subset(pairs, in_place) == isl_bool_true;
}

/* Whether the read of P is of a pivot row that later steps overwrite.  If so, completes P.  */
static bool is_pivot(const snapshotter *s, pivot *p)
{
  pp_context *ctx = s->r.ctx;
  const pp_region *region = s->r.old;
  const pp_access *read = p->read;
  PP_LIST(const pp_access *) writes = {0};
  bool is_overwritten = false;
  PP_EACH (statement, region->statements) {
    const pp_access *write = statement->target;
    if (write->array != read->array || pp_common_depth(statement, read->statement) < p->step + 2)
      continue;
    PP_PUSH(ctx, writes, write);
    if (is_overwritten || statement->depth != p->step + 3)
      continue;
    isl_map *later = isl_map_order_lt(pp_meetings(region, read, write, p->step), isl_dim_in,
                                      p->step, isl_dim_out, p->step);
    is_overwritten = has_offset(ctx, PP_OWN(ctx, later), p->step, &p->offset);
  }
  if (!is_overwritten || (read->is_conditional && !pp_is_empty(pp_unsure_instances(region, read))))
    return false;
  PP_EACH (write, writes) {
    if (pp_is_empty(isl_map_wrap(pp_meetings(region, read, write, p->step + 1))))
      continue;
    if (!is_rewritten_in_place(s, p, write))
      return false;
    p->is_rewritten = true;
  }
  return true;
}

/* Whether ADDRESS may vary with the iterations of LOOP.  */
static bool varies_with(const pp_expr *address, const pp_loop *loop)
{
  if (address->op == PP_ACCESS)
    return address->access->array->is_written || varies_with(address->access->address, loop);
  bool varies = address->op == PP_VAR && address->var == loop->coordinate;
  for (int i = 0; i < address->n_args && !varies; i++)
    varies = varies_with(address->args[i], loop);
  return varies;
}

static void find_pivots(snapshotter *s, const pp_statement *statement)
{
  PP_EACH (read, statement->accesses) {
    if (read->is_write || !read->array->is_written || read->array->is_private || !read->is_exact ||
        read->offset || read == statement->accumulator)
      continue;
    for (int step = statement->depth > 3 ? statement->depth - 3 : 0; step + 2 <= statement->depth;
         step++) {
      pivot p = {read, step, .is_rewritten = false};
      if (varies_with(read->address, statement->loops[step]) &&
          !varies_with(read->address, statement->loops[step + 1]) && is_pivot(s, &p)) {
        PP_PUSH(s->r.ctx, s->pivots, p);
        break;
      }
    }
  }
}

static void redirect(pp_revision *r, const pp_access *access, pp_access *copy)
{
  PP_EACH (p, ((snapshotter *)r)->pivots) {
    if (p.read != access)
      continue;
    isl_set *all = isl_set_copy(access->statement->domain);
    isl_set *later =
        p.is_rewritten ? rows_past(&p, 1, false) : isl_set_empty(isl_set_get_space(all));
    isl_map *before = cells_of(&p, isl_set_subtract(all, isl_set_copy(later)), false);
    pp_send_to(r->ctx, copy, p.array, isl_map_union(before, cells_of(&p, later, true)));
  }
}

/* Appends the statements that take the snapshots of READER before it runs, or AFTER.  */
static void add_moves(snapshotter *s, const pp_statement *reader, bool after)
{
  PP_EACH (p, s->pivots) {
    if (p.read->statement != reader || (after && !p.is_rewritten))
      continue;
    isl_map *cells =
        cells_of(&p, after ? rows_past(&p, 0, true) : isl_set_copy(reader->domain), after);
    if (!after)
      cells = isl_map_reverse(isl_map_lexmin(isl_map_reverse(cells)));
    pp_access to = *p.read;
    pp_send_to(s->r.ctx, &to, p.array, cells);
    pp_add_move(&s->r, to, *p.read);
  }
}

const pp_region *pp_region_snapshot(pp_context *ctx, const pp_region *region)
{
  snapshotter s = {.r = {ctx, region, redirect, .new = NULL}};
  PP_EACH (statement, region->statements)
    find_pivots(&s, statement);
  if (s.pivots.n == 0 || pp_failed(ctx))
    return region;
  pp_revision_start(&s.r);
  for (pivot *p = s.pivots.at; p < s.pivots.at + s.pivots.n; p++) {
    p->array = pp_add_private(&s.r, p->read, p->read->statement->depth, p->step + 1);
    p->array->is_snapshot = true;
    p->array->pivot_offset = p->offset;
  }
  PP_EACH (statement, region->statements) {
    add_moves(&s, statement, false);
    pp_copy_statement(&s.r, statement);
    add_moves(&s, statement, true);
  }
  return pp_revision_finish(&s.r);
}
