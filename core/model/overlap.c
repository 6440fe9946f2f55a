/* Guards that no array which the nest writes overlaps another, or a value that the guards have
   loaded.  Pairs that the language keeps apart need no test.  */
#include "model/shape.h"

static pp_interval *no_offsets_yet(pp_context *ctx)
{
  return PP_NEW(ctx, pp_interval);
}

static pp_expr *root_of(pp_expr *pointer)
{
  while (pointer->op == PP_ADD)
    pointer = pointer->args[0];
  return pointer;
}

static bool is_object(const pp_modeller *m, pp_expr *pointer)
{
  pointer = root_of(pointer);
  PP_EACH (object, m->nest->objects)
    if (pointer->op == PP_VAR && pointer->var == object.address)
      return true;
  return false;
}

static bool is_written_through(pp_storage_list storages, const pp_expr *pointer)
{
  PP_EACH (storage, storages)
    PP_EACH (root, storage->roots)
      if (storage->array->is_written && pp_expr_equal(root->expr, pointer))
        return true;
  return false;
}

/* What the guards read through one pointer makes one area.  */
static void add_read(pp_modeller *m, pp_area_list *areas, pp_scanned read)
{
  pp_context *ctx = m->ctx;
  int i = 0;
  while (i < areas->n && !pp_expr_equal(areas->at[i].pointer, read.pointer))
    i++;
  if (i == areas->n)
    PP_PUSH(ctx, *areas,
            (pp_area){read.memory->name, read.pointer, .offsets = no_offsets_yet(ctx),
                      .is_object = is_object(m, read.pointer)});
  pp_area *area = &areas->at[i];
  *area->offsets = pp_interval_union(m, m->late.prelude, *area->offsets, read.bytes);
  PP_PUSH(ctx, area->loads, read.memory);
}

/* A member counts from the start of its structure, unless the nest writes other members.  */
static pp_scanned as_read(pp_context *ctx, pp_storage_list storages, const pp_expr *load)
{
  pp_expr *pointer = load->args[0], *first = pp_int(ctx, 0);
  if (pointer->op == PP_ADD && pointer->args[1]->op == PP_CONST &&
      !is_written_through(storages, pointer->args[0])) {
    first = pointer->args[1];
    pointer = pointer->args[0];
  }
  return (pp_scanned){pointer,
                      {first, pp_with(ctx, PP_ADD, first, pp_type_bytes(load->type)), false},
                      load->memory};
}

static pp_area_list list_areas(pp_modeller *m, pp_storage_list storages)
{
  pp_context *ctx = m->ctx;
  pp_area_list areas = {0};
  PP_EACH (staged, m->staged)
    if (staged.definition->op == PP_LOAD)
      add_read(m, &areas, as_read(ctx, storages, staged.definition));
  PP_EACH (table, m->tables)
    add_read(m, &areas, table);
  PP_EACH (storage, storages) {
    pp_interval *offsets = no_offsets_yet(ctx);
    PP_EACH (root, storage->roots) {
      bool is_plane = storage->roots.n > 1 && root->var.name;
      PP_PUSH(ctx, areas,
              (pp_area){is_plane ? root->var.name : storage->array->name,
                        storage->n_levels ? NULL : root->expr, storage, .offsets = offsets,
                        .is_written = storage->array->is_written,
                        .is_object = !storage->n_levels && is_object(m, root->expr)});
    }
  }
  return areas;
}

static bool may_touch(const pp_modeller *m, const pp_memory *written, const pp_area *area)
{
  if (!m->options->may_alias)
    return true;
  PP_EACH (load, area->loads)
    if (m->options->may_alias(written, load))
      return true;
  for (int i = 0; area->storage && i < area->storage->references.n; i++)
    if (m->options->may_alias(written, area->storage->references.at[i]->access->memory))
      return true;
  return false;
}

static bool may_write_into(const pp_modeller *m, const pp_area *writer, const pp_area *area)
{
  for (int i = 0; writer->is_written && i < writer->storage->references.n; i++) {
    const pp_access *access = writer->storage->references.at[i]->access;
    if (access->is_write && may_touch(m, access->memory, area))
      return true;
  }
  return false;
}

static bool is_listed(pp_var_list list, const pp_area *area)
{
  PP_EACH (var, list)
    if (area->pointer && area->pointer->op == PP_VAR && area->pointer->var == var)
      return true;
  return false;
}

/* Programs break their promise of `restrict` often enough that it is only trusted for an array A
   that no guard can bound.  */
static bool is_trusted(pp_modeller *m, const pp_area *a, const pp_area *b)
{
  const pp_nest *nest = m->nest;
  if (!a->storage || !a->pointer || !b->pointer || pp_expr_equal(a->pointer, root_of(b->pointer)))
    return false;
  bool are_unrelated =
      (is_listed(nest->restricted, a) && (b->is_object || is_listed(nest->arguments, b))) ||
      (is_listed(nest->restricted, b) && (a->is_object || is_listed(nest->arguments, a)));
  return are_unrelated && pp_find_unbounded(m, a->storage);
}

static bool may_conflict(pp_modeller *m, const pp_area *a, const pp_area *b)
{
  if (a->is_object && b->is_object && !pp_expr_equal(root_of(a->pointer), root_of(b->pointer)))
    return false;
  return (may_write_into(m, a, b) || may_write_into(m, b, a)) && !is_trusted(m, a, b) &&
         !is_trusted(m, b, a);
}

pp_interval pp_area_offsets(pp_modeller *m, const pp_area *area)
{
  if (!area->offsets->low)
    *area->offsets = pp_extent(m, area->storage);
  return *area->offsets;
}

static void guard_pair(pp_modeller *m, const pp_area *a, const pp_area *b)
{
  pp_context *ctx = m->ctx;
  pp_interval first = pp_area_offsets(m, a), second = pp_area_offsets(m, b);
  if (pp_failed(ctx))
    return;
  pp_expr *distance =
      pp_sub(ctx, pp_convert(ctx, pp_index, b->pointer), pp_convert(ctx, pp_index, a->pointer));
  pp_expr *is_after = pp_binary(ctx, PP_GE, distance, pp_sub(ctx, first.high, second.low));
  pp_expr *is_before = pp_binary(ctx, PP_LE, distance, pp_sub(ctx, first.low, second.high));
  pp_guard_test(m, &m->late, pp_binary(ctx, PP_OR, is_after, is_before),
                pp_format(ctx, "'%s' and '%s' overlap", a->name, b->name));
}

static bool is_inspected(const pp_area *area)
{
  return area->storage && pp_needs_inspection(area->storage);
}

/* An inspector runs only once the arrays that it reads are known to be apart from the others.  */
static void guard_pairs(pp_modeller *m, pp_area_list areas, bool with_inspection)
{
  for (pp_area *a = areas.at; a < areas.at + areas.n; a++)
    for (pp_area *b = a; b < areas.at + areas.n && !pp_failed(m->ctx); b++) {
      if ((is_inspected(a) || is_inspected(b)) != with_inspection || (a == b && a->pointer) ||
          !may_conflict(m, a, b))
        continue;
      if (a->pointer && b->pointer)
        guard_pair(m, a, b);
      else
        a->is_beside_rows = b->is_beside_rows = true;
    }
}

/* Leaves out what only an inspector could tell, unless one has run anyway.  */
static pp_expr *footprint(pp_modeller *m, pp_area_list areas)
{
  pp_context *ctx = m->ctx;
  pp_expr *sum = pp_real(ctx, pp_double, 0);
  PP_EACH (area, areas) {
    if (!area.storage || (is_inspected(&area) && !area.offsets->low))
      continue;
    pp_interval offsets = pp_area_offsets(m, &area);
    if (pp_failed(ctx))
      break;
    pp_expr *bytes = pp_convert(ctx, pp_double, pp_sub(ctx, offsets.high, offsets.low));
    for (int level = 0; level < area.storage->n_levels; level++) {
      const pp_use *use = area.storage->shape.uses;
      pp_interval slots =
          pp_interval_of(m, m->late.prelude, use->path[level], use->reference->domain, pp_index);
      pp_expr *gaps = pp_sub(ctx, slots.high, slots.low);
      bytes = pp_mul(ctx, bytes, pp_convert(ctx, pp_double, pp_with(ctx, PP_ADD, gaps, 1)));
    }
    sum = pp_add(ctx, sum, bytes);
  }
  return sum;
}

void pp_guard_overlaps(pp_modeller *m, pp_storage_list storages)
{
  pp_area_list areas = list_areas(m, storages);
  guard_pairs(m, areas, false);
  guard_pairs(m, areas, true);
  if (!pp_failed(m->ctx))
    pp_guard_row_overlaps(m, areas);
  if (!pp_failed(m->ctx))
    m->region->footprint = footprint(m, areas);
}
