/* How far an array reaches at run time, and the guard that its rows do not overrun.  */
#include "model/shape.h"

const pp_object *pp_object_at(const pp_modeller *m, const pp_atom *root)
{
  for (int i = 0; root->expr->op == PP_VAR && i < m->nest->objects.n; i++)
    if (m->nest->objects.at[i].address == root->expr->var)
      return &m->nest->objects.at[i];
  return NULL;
}

static pp_interval widened(pp_modeller *m, pp_interval values, int by)
{
  values.high = pp_with(m->ctx, PP_ADD, values.high, by);
  return values;
}

static pp_interval side_of(pp_modeller *m, pp_storage *storage, int d)
{
  const pp_shape *shape = &storage->shape;
  pp_interval *side = &storage->sides[d];
  if (side->low)
    return *side;
  bool has_affine = false;
  EACH_USE (use, *shape) {
    has_affine |= pp_is_affine(use->subscripts[d]);
    if (pp_is_affine(use->subscripts[d]))
      continue;
    pp_interval seen = pp_inspect(m, m->late.prelude, use->reference, use->subscripts[d]);
    *side = pp_interval_union(m, m->late.prelude, *side,
                              widened(m, seen, d == shape->rank - 1 ? use->width - 1 : 0));
  }
  if (has_affine)
    *side =
        pp_interval_union(m, m->late.prelude, *side,
                          pp_interval_of_set(m, m->late.prelude, pp_subscript_values(m, shape, d)));
  return *side;
}

/* Whatever the order of the strides, each has to exceed all that the smaller ones span.  */
static pp_expr *test_any_order(pp_modeller *m, pp_storage *storage)
{
  pp_context *ctx = m->ctx;
  const pp_shape *shape = &storage->shape;
  pp_expr *strides[PP_MAX_RANK], *spans[PP_MAX_RANK], *test = NULL;
  for (int d = 0; d < shape->rank; d++) {
    pp_interval side = side_of(m, storage, d);
    strides[d] = pp_emit_let(ctx, m->late.prelude, "stride",
                             pp_unary(ctx, PP_ABS, pp_spell_invariant(m, shape->strides[d])));
    spans[d] = side.low == side.high ? pp_int(ctx, 0) : pp_sub(ctx, side.high, side.low);
  }
  for (int d = 0; d < shape->rank; d++) {
    pp_expr *below = pp_int(ctx, 0);
    for (int k = 0; k < shape->rank; k++)
      if (k != d && !pp_is_const(spans[k], 0))
        below = pp_add(ctx, below,
                       pp_select(ctx, pp_binary(ctx, PP_LE, strides[k], strides[d]),
                                 pp_mul(ctx, strides[k], spans[k]), pp_int(ctx, 0)));
    pp_expr *clear = pp_binary(ctx, PP_OR_ELSE, pp_with(ctx, PP_EQ, spans[d], 0),
                               pp_binary(ctx, PP_GT, strides[d], below));
    test = test ? pp_binary(ctx, PP_AND_THEN, test, clear) : clear;
  }
  return test;
}

void pp_guard_rows(pp_modeller *m, pp_storage *storage)
{
  const pp_shape *shape = &storage->shape;
  const char *reason =
      pp_format(m->ctx, "a subscript of '%s' overruns its row", storage->array->name);
  bool is_nested = true;
  for (int d = 1; d < shape->rank; d++) {
    is_nested &= pp_row_length(m->ctx, shape, d) != NULL;
    EACH_USE (use, *shape)
      is_nested &= pp_is_affine(use->subscripts[d]);
  }
  if (!is_nested && pp_next_fitting_use(shape->uses, shape)) {
    pp_guard_test(m, &m->late, test_any_order(m, storage), reason);
    return;
  }
  for (int d = 1; is_nested && d < shape->rank; d++) {
    isl_set *overrun =
        pp_overrun(m, pp_subscript_values(m, shape, d), pp_row_length(m->ctx, shape, d));
    if (!pp_guard_against(m, &m->late, overrun, reason))
      pp_refuse(m->ctx, m->location, "%s", reason);
  }
}

bool pp_needs_inspection(const pp_storage *storage)
{
  for (int i = 0; i < storage->shape.n_uses; i++)
    if (pp_has_atom(storage->shape.uses[i].offset, PP_ATOM_DATA))
      return true;
  return false;
}

static pp_interval polynomial_range(pp_modeller *m, const pp_use *use)
{
  const pp_reference *reference = use->reference;
  if (pp_has_atom(use->offset, PP_ATOM_DATA))
    return pp_inspect(m, m->late.prelude, reference, use->offset);
  if (pp_is_curved(use->offset))
    return pp_curved_interval(m, &m->late, use->offset, reference->domain);
  return pp_clamped_interval(m, reference, use->offset);
}

const pp_access *pp_find_unbounded(pp_modeller *m, const pp_storage *storage)
{
  for (int i = 0; i < storage->shape.n_uses; i++) {
    const pp_use *use = &storage->shape.uses[i];
    if (pp_has_atom(use->offset, PP_ATOM_DATA) && !pp_can_inspect(m, use->reference, use->offset))
      return use->reference->access;
  }
  return NULL;
}

pp_interval pp_extent(pp_modeller *m, pp_storage *storage)
{
  pp_context *ctx = m->ctx;
  const pp_shape *shape = &storage->shape;
  const pp_object *object = pp_object_at(m, storage->roots.at[0]);
  if (pp_needs_inspection(storage) && object && object->bytes && storage->roots.n == 1 &&
      !storage->n_levels && !storage->is_part)
    return (pp_interval){pp_int(ctx, 0), pp_int(ctx, object->bytes), true};
  const pp_access *unbounded = pp_find_unbounded(m, storage);
  if (unbounded) {
    pp_refuse(ctx, unbounded->location,
              "this subscript of '%s' depends on data that the nest changes, so no test before it "
              "can rule out an overlap; declare the pointer 'restrict', or compute the subscripts "
              "in a nest of their own",
              storage->array->name);
    return (pp_interval){0};
  }
  EACH_USE (use, *shape)
    use->is_wild = !storage->array->is_written && !pp_has_atom(use->offset, PP_ATOM_DATA) &&
                   pp_is_clamped(m, use->reference);
  pp_interval units = {0};
  for (int d = 0; d < shape->rank && pp_next_fitting_use(shape->uses, shape); d++) {
    pp_interval stride =
        pp_interval_of(m, m->late.prelude, shape->strides[d], m->root->where.domain, pp_index);
    pp_interval part = pp_interval_mul(m, m->late.prelude, stride, side_of(m, storage, d));
    units = d ? pp_interval_add(m, units, part) : part;
  }
  for (const pp_use *use = shape->uses; use < shape->uses + shape->n_uses; use++)
    if (use->is_wild) {
      pp_interval own = widened(m, polynomial_range(m, use), use->width - 1);
      units = pp_interval_union(m, m->late.prelude, units, own);
    }
  pp_expr *beyond = pp_with(ctx, PP_ADD, units.high, 1);
  return (pp_interval){
      pp_emit_let(ctx, m->late.prelude, "first", pp_with(ctx, PP_MUL, units.low, storage->unit)),
      pp_emit_let(ctx, m->late.prelude, "beyond", pp_with(ctx, PP_MUL, beyond, storage->unit)),
      units.is_nonnegative};
}
