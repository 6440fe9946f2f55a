/* The guard for arrays of rows, such as `double **a`, whose rows may lie anywhere.  It lists the
   bytes of every row and of every other array, sorts the list, and looks for a written entry that
   meets another.  */
#include "model/shape.h"

/* An entry is its first address, then twice the address after its last, plus 1 if it is written. */
enum { FIRST, TAGGED_END, N_FIELDS, FIELD_BYTES = 8 };

typedef struct {
  pp_modeller *m;
  pp_expr *list, *count; /* variables */
} listing;

static const pp_memory scratch = {.name = "rows", .alignment = FIELD_BYTES};

static pp_expr *field(const listing *l, pp_expr *index, int which)
{
  pp_context *ctx = l->m->ctx;
  pp_expr *slot = pp_with(ctx, PP_ADD, pp_with(ctx, PP_MUL, index, N_FIELDS), which);
  return pp_load(ctx, pp_index, pp_add(ctx, l->list, pp_with(ctx, PP_MUL, slot, FIELD_BYTES)),
                 &scratch);
}

/* While there is no list yet, entries are only counted.  */
static void add_entry(const listing *l, pp_code *block, const pp_area *area, pp_expr *pointer,
                      pp_interval offsets)
{
  pp_context *ctx = l->m->ctx;
  if (l->list) {
    pp_expr *base = pp_emit_let(ctx, block, "base", pp_convert(ctx, pp_index, pointer));
    pp_expr *twice = pp_with(ctx, PP_MUL, pp_add(ctx, base, offsets.high), 2);
    pp_emit_store(ctx, block, field(l, l->count, FIRST), pp_add(ctx, base, offsets.low));
    pp_emit_store(ctx, block, field(l, l->count, TAGGED_END),
                  pp_with(ctx, PP_ADD, twice, area->is_written));
  }
  pp_emit_store(ctx, block, l->count, pp_with(ctx, PP_ADD, l->count, 1));
}

/* From the instances of USE to the path of its row.  */
static isl_map *row_map(pp_modeller *m, const pp_storage *storage, const pp_use *use)
{
  isl_map *rows = isl_map_from_domain(isl_set_copy(use->reference->domain));
  for (int level = 0; level < storage->n_levels; level++)
    rows = isl_map_flat_range_product(
        rows, isl_map_from_pw_aff(pp_affine(m, use->path[level], use->reference->scope->depth)));
  return rows;
}

/* The paths of USE's rows, each with the two ends of an access.  */
static isl_set *touched_by(pp_modeller *m, const pp_storage *storage, const pp_use *use)
{
  const pp_reference *reference = use->reference;
  int depth = reference->scope->depth;
  const pp_polynomial *first = reference->address.offset;
  const pp_polynomial *beyond = pp_poly_plus(m->ctx, first, pp_type_bytes(reference->access->type));
  isl_map *ends = isl_map_union(isl_map_from_pw_aff(pp_affine(m, first, depth)),
                                isl_map_from_pw_aff(pp_affine(m, beyond, depth)));
  return isl_map_range(isl_map_flat_range_product(row_map(m, storage, use), ends));
}

static isl_set *united(isl_set *a, isl_set *b)
{
  return a ? isl_set_union(a, b) : b;
}

/* The conditions on data under which the pointer to USE's row is loaded.  */
static pp_expr_list conditions_of(pp_modeller *m, const pp_use *use)
{
  return pp_place_where(m, &pp_value_of(m, use->reference->address.base->expr)->place)->conditions;
}

static pp_expr_list extended(pp_context *ctx, pp_expr_list list, pp_expr *condition)
{
  list.capacity = list.n;
  PP_PUSH(ctx, list, condition);
  return list;
}

/* From the instances of SCOPE to the rows that they are sure to load if the conditions GIVEN hold:
   under no further condition, or both where one holds and where it fails.  */
static isl_map *sure_rows(pp_modeller *m, const pp_storage *storage, const pp_scope *scope,
                          pp_expr_list given)
{
  pp_context *ctx = m->ctx;
  isl_map *sure = isl_map_empty(
      isl_space_alloc(ctx->isl, 0, (unsigned)scope->depth, (unsigned)storage->n_levels));
  pp_table tried = {0};
  for (const pp_use *use = storage->shape.uses; use < storage->shape.uses + storage->shape.n_uses;
       use++) {
    pp_expr_list own = conditions_of(m, use);
    if (use->reference->scope != scope || pp_common_conditions(own, given) < given.n)
      continue;
    pp_expr *next = own.n > given.n ? own.at[given.n] : NULL;
    if (!next) {
      sure = isl_map_union(sure, row_map(m, storage, use));
    } else if (next->op != PP_NOT && !pp_table_get(&tried, next)) {
      pp_table_set(ctx, &tried, next, next);
      isl_map *then = sure_rows(m, storage, scope, extended(ctx, given, next));
      isl_map *otherwise =
          sure_rows(m, storage, scope, extended(ctx, given, pp_unary(ctx, PP_NOT, next)));
      sure = isl_map_union(sure, isl_map_intersect(then, otherwise));
    }
  }
  return sure;
}

/* The rows of STORAGE.  The guard may only load the pointers that the original is sure to load.  */
static isl_set *rows_of(pp_modeller *m, const pp_storage *storage)
{
  const pp_use *uses = storage->shape.uses, *end = uses + storage->shape.n_uses;
  isl_set *sure = NULL;
  for (const pp_use *use = uses; use < end; use++)
    if (use == uses || use[-1].reference->scope != use->reference->scope)
      sure = united(sure,
                    isl_map_range(sure_rows(m, storage, use->reference->scope, (pp_expr_list){0})));
  for (const pp_use *use = uses; use < end; use++)
    if (conditions_of(m, use).n &&
        !pp_is_empty(pp_within_known(
            m, isl_set_subtract(isl_map_range(row_map(m, storage, use)), isl_set_copy(sure)))))
      pp_refuse(m->ctx, use->reference->access->location,
                "the pointer of this access to '%s' is only loaded under a condition on data; "
                "load it into a variable before the condition",
                storage->array->name);
  return sure;
}

/* Each row has its own length if the offsets are affine, so that triangles do not seem to meet.  */
static pp_interval row_offsets(pp_modeller *m, pp_code *body, const pp_area *area,
                               pp_var *const *path)
{
  const pp_storage *storage = area->storage;
  isl_set *bytes = NULL;
  for (int i = 0; i < storage->shape.n_uses; i++)
    if (!pp_is_affine(storage->shape.uses[i].offset))
      return *area->offsets;
  for (int i = 0; i < storage->shape.n_uses; i++)
    bytes = united(bytes, touched_by(m, storage, &storage->shape.uses[i]));
  return pp_interval_of_set(m, body, pp_fix_coordinates(m, bytes, path, storage->n_levels));
}

static void add_rows(const listing *l, pp_code *block, const pp_area *area)
{
  pp_modeller *m = l->m;
  const pp_storage *storage = area->storage;
  pp_var *path[PP_MAX_LEVELS];
  pp_expr *pointer = storage->roots.at[0]->expr;
  for (int level = 0; level < storage->n_levels; level++) {
    path[level] = pp_var_new(m->ctx, pp_index, "row");
    pp_expr *offset =
        pp_with(m->ctx, PP_MUL, pp_ref(m->ctx, path[level]), storage->slot_bytes[level]);
    pointer = pp_load(m->ctx, pp_pointer, pp_add(m->ctx, pointer, offset), &scratch);
  }
  pp_code *body = pp_scan(m, block, rows_of(m, storage), path);
  add_entry(l, body, area, pointer, l->list ? row_offsets(m, body, area, path) : *area->offsets);
}

static void add_areas(const listing *l, pp_code *block, pp_area_list areas)
{
  pp_emit_store(l->m->ctx, block, l->count, pp_int(l->m->ctx, 0));
  PP_EACH (area, areas)
    if (area.is_beside_rows && area.pointer)
      add_entry(l, block, &area, area.pointer, *area.offsets);
    else if (area.is_beside_rows)
      add_rows(l, block, &area);
}

/* Shell's method, which is short, and quick on rows that are nearly in order.  */
static void sort(const listing *l, pp_code *block)
{
  pp_context *ctx = l->m->ctx;
  pp_expr *gap = pp_emit_let(ctx, block, "gap", l->count), *moved[N_FIELDS];
  pp_code *round = pp_emit_while(ctx, block, pp_with(ctx, PP_GT, gap, 1))->body;
  pp_emit_store(ctx, round, gap, pp_with(ctx, PP_DIV, pp_with(ctx, PP_ADD, gap, 1), 3));
  pp_var *next = pp_var_new(ctx, pp_index, "next");
  pp_code *insert = pp_emit_for(ctx, round, next, gap, pp_with(ctx, PP_SUB, l->count, 1))->body;
  pp_expr *hole = pp_emit_let(ctx, insert, "hole", pp_ref(ctx, next));
  pp_expr *before = pp_sub(ctx, hole, gap);
  for (int f = 0; f < N_FIELDS; f++)
    moved[f] = pp_emit_let(ctx, insert, "moved", field(l, hole, f));
  pp_expr *is_misplaced = pp_binary(ctx, PP_AND_THEN, pp_binary(ctx, PP_GE, hole, gap),
                                    pp_binary(ctx, PP_GT, field(l, before, FIRST), moved[FIRST]));
  pp_code *shift = pp_emit_while(ctx, insert, is_misplaced)->body;
  for (int f = 0; f < N_FIELDS; f++) {
    pp_emit_store(ctx, shift, field(l, hole, f), field(l, before, f));
    pp_emit_store(ctx, insert, field(l, hole, f), moved[f]);
  }
  pp_emit_store(ctx, shift, hole, before);
}

static void sweep(const listing *l, pp_code *block, pp_expr *are_apart)
{
  pp_context *ctx = l->m->ctx;
  pp_expr *touched = pp_emit_let(ctx, block, "touched", pp_int(ctx, INT64_MIN));
  pp_expr *written = pp_emit_let(ctx, block, "written", pp_int(ctx, INT64_MIN));
  pp_var *entry = pp_var_new(ctx, pp_index, "entry");
  pp_code *body =
      pp_emit_for(ctx, block, entry, pp_int(ctx, 0), pp_with(ctx, PP_SUB, l->count, 1))->body;
  pp_expr *tagged = pp_emit_let(ctx, body, "tagged", field(l, pp_ref(ctx, entry), TAGGED_END));
  pp_expr *end = pp_with(ctx, PP_FLOOR_DIV, tagged, 2);
  pp_expr *writes = pp_with(ctx, PP_NE, pp_with(ctx, PP_AND, tagged, 1), 0);
  pp_expr *is_clear = pp_binary(ctx, PP_GE, field(l, pp_ref(ctx, entry), FIRST),
                                pp_select(ctx, writes, touched, written));
  pp_emit_store(ctx, body, are_apart, pp_binary(ctx, PP_AND, are_apart, is_clear));
  pp_emit_store(ctx, body, touched, pp_binary(ctx, PP_MAX, touched, end));
  pp_emit_store(ctx, body, written,
                pp_select(ctx, writes, pp_binary(ctx, PP_MAX, written, end), written));
}

void pp_guard_row_overlaps(pp_modeller *m, pp_area_list areas)
{
  pp_context *ctx = m->ctx;
  const char *name = NULL;
  PP_EACH (area, areas) {
    if (area.is_beside_rows)
      pp_area_offsets(m, &area);
    if (area.is_beside_rows && !area.pointer && (!name || area.is_written))
      name = area.name;
  }
  if (!name || pp_failed(ctx))
    return;
  pp_code *block = m->late.prelude;
  listing l = {m, NULL, pp_ref(ctx, pp_var_new(ctx, pp_index, "count"))};
  add_areas(&l, block, areas);
  pp_expr *bytes =
      pp_with(ctx, PP_MUL, pp_with(ctx, PP_ADD, l.count, 1), (int64_t)N_FIELDS * FIELD_BYTES);
  pp_expr *saved = pp_emit_let(ctx, block, "saved_errno", pp_errno_place(ctx));
  l.list = pp_emit_let(ctx, block, "list", pp_runtime_call(ctx, PP_RT_MALLOC, bytes, NULL));
  pp_expr *are_apart = pp_emit_let(ctx, block, "apart", pp_with(ctx, PP_NE, l.list, 0));
  pp_code *body = pp_emit_if(ctx, block, are_apart)->body;
  add_areas(&l, body, areas);
  sort(&l, body);
  sweep(&l, body, are_apart);
  pp_emit_eval(ctx, body, pp_runtime_call(ctx, PP_RT_FREE, l.list, NULL));
  pp_emit_store(ctx, block, pp_errno_place(ctx), saved);
  pp_guard_test(m, &m->late, are_apart,
                pp_format(ctx, "rows of '%s' overlap each other or another array", name));
}
