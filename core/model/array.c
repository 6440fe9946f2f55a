/* Gathers references into arrays by the pointer that they start from, and gives each its cells.

   Pointers that the nest switches between are the planes of one array, with the number of the plane
   as a first subscript.  An array of rows has a first subscript for each level of pointers.  */
#include "model/shape.h"

#include <string.h>

#include "polynomial/layout.h"

typedef struct {
  pp_atom *base; /* a pointer, or a choice of pointers */
  int n_levels;
  const pp_polynomial *path[PP_MAX_LEVELS];
} origin;

static bool find_origin(pp_modeller *m, const pp_reference *reference, origin *found)
{
  *found = (origin){.base = reference->address.base};
  while (found->base->kind == PP_ATOM_DATA) {
    pp_expr *load = found->base->expr;
    pp_address slot;
    if (load->op != PP_LOAD || found->n_levels == PP_MAX_LEVELS || !pp_address_of(m, load, &slot) ||
        !pp_is_affine(slot.offset) || slot.offset->denominator != 1 ||
        slot.base->kind == PP_ATOM_CHOICE)
      return pp_refuse(m->ctx, reference->access->location,
                       "the pointer of this access to '%s' depends on data; index from a pointer "
                       "that the nest does not change",
                       reference->access->memory->name);
    for (int level = found->n_levels++; level > 0; level--)
      found->path[level] = found->path[level - 1];
    found->path[0] = slot.offset;
    found->base = slot.base;
  }
  return true;
}

static int plane_of(const pp_storage *storage, const pp_atom *root)
{
  PP_EACH (own, storage->roots)
    if (own == root)
      return own_index;
  return -1;
}

/* The storage of ROOT, after merging it into INTO unless that is NULL.  */
static pp_storage *storage_of(pp_context *ctx, pp_storage_list *list, pp_atom *root, int n_levels,
                              pp_storage *into)
{
  pp_storage *found = NULL;
  PP_EACH (storage, *list)
    if (storage->n_levels == n_levels && plane_of(storage, root) >= 0)
      found = storage;
  if (!found) {
    found = PP_NEW(ctx, pp_storage);
    found->n_levels = n_levels;
    PP_PUSH(ctx, found->roots, root);
    PP_PUSH(ctx, *list, found);
  }
  if (!into || into == found)
    return found;
  PP_EACH (other, found->roots)
    PP_PUSH(ctx, into->roots, other);
  PP_EACH (reference, found->references)
    PP_PUSH(ctx, into->references, reference);
  found->roots.n = found->references.n = 0;
  return into;
}

/* Whether REFERENCE stays within one member of the structure at its base.  */
static bool is_within_member(const pp_reference *reference)
{
  const pp_memory *memory = reference->access->memory;
  const pp_polynomial *offset = reference->address.offset;
  int64_t bytes = memory->n_rows ? memory->row_bytes[memory->n_rows - 1] : 0;
  for (int i = 0; i < offset->n; i++)
    if (offset->at[i].monomial.degree > 1 ||
        (offset->at[i].monomial.degree &&
         (offset->at[i].coefficient >= bytes || offset->at[i].coefficient <= -bytes)))
      return false;
  return strpbrk(memory->name, ".>") != NULL;
}

/* The name of the member that REFERENCE is in, if WHOLE is a structure with arrays in it.  */
static const char *member_of(const pp_storage *whole, const pp_reference *reference)
{
  bool has_rows = false;
  PP_EACH (other, whole->references) {
    if (!is_within_member(other))
      return NULL;
    has_rows |= other->access->memory->n_rows > 0;
  }
  return has_rows ? reference->access->memory->name : NULL;
}

/* Whether PARAMETER bounds a loop around the references to WHOLE, or is in one of their strides. */
static bool is_size(pp_modeller *m, const pp_storage *whole, pp_var *parameter)
{
  PP_EACH (reference, whole->references) {
    int at = isl_set_find_dim_by_id(reference->domain, isl_dim_param,
                                    PP_OWN(m->ctx, pp_var_id(m->ctx, parameter)));
    if (at >= 0 && isl_set_involves_dims(reference->domain, isl_dim_param, (unsigned)at, 1))
      return true;
    const pp_polynomial *offset = reference->address.offset;
    pp_monomial factor = {1, {parameter}}, rest;
    for (int i = 0; i < offset->n; i++)
      if (pp_monomial_divide(&offset->at[i].monomial, &factor, &rest) && rest.degree)
        return true;
  }
  return false;
}

static bool is_input(const pp_atom *atom)
{
  return atom->kind == PP_ATOM_PARAMETER && atom->expr->op == PP_VAR && atom->expr->var->host;
}

/* The compiler turns `second = work + size; ... second[i]` into `work[t + i]`.  Returns a name for
   such displacements in REFERENCE: inputs that the user has not named and that are no sizes.
 */
static const char *displacement_of(pp_modeller *m, const pp_storage *whole,
                                   const pp_reference *reference)
{
  const pp_polynomial *offset = reference->address.offset;
  const char *name = "";
  for (const pp_term *term = offset->at; term < offset->at + offset->n; term++) {
    pp_var *var = term->monomial.degree == 1 ? term->monomial.atoms[0] : NULL;
    if (var && !var->name && is_input(pp_atom_of(var)) && !is_size(m, whole, var))
      name = pp_format(m->ctx, "%s+%lld*%d", name, (long long)term->coefficient, var->id);
  }
  return name;
}

/* Parts of the memory behind one pointer are arrays of their own, under the usual overlap guards.
 */
static void add_parts(pp_modeller *m, pp_storage_list *list, pp_storage *whole)
{
  pp_context *ctx = m->ctx;
  if (whole->roots.n > 1 || whole->n_levels) {
    PP_PUSH(ctx, *list, whole);
    return;
  }
  pp_table parts = {.keys_are_text = true};
  PP_EACH (reference, whole->references) {
    const char *member = member_of(whole, reference),
               *key = member ? member : displacement_of(m, whole, reference);
    pp_storage *part = pp_table_get(&parts, key);
    if (!part) {
      part = PP_NEW(ctx, pp_storage);
      *part = (pp_storage){.roots = whole->roots, .is_part = *key != '\0'};
      pp_table_set(ctx, &parts, key, part);
      PP_PUSH(ctx, *list, part);
    }
    PP_PUSH(ctx, part->references, reference);
  }
}

static pp_storage_list gather(pp_modeller *m)
{
  pp_storage_list all = {0}, used = {0};
  PP_EACH (reference, m->references) {
    origin from;
    if (!reference->address.base || !find_origin(m, reference, &from))
      continue;
    pp_storage *storage = NULL;
    for (int i = 0; i < from.base->n_choices; i++)
      storage = storage_of(m->ctx, &all, from.base->choices[i], 0, storage);
    if (!storage)
      storage = storage_of(m->ctx, &all, from.base, from.n_levels, NULL);
    PP_PUSH(m->ctx, storage->references, reference);
  }
  PP_EACH (storage, all)
    if (storage->references.n)
      add_parts(m, &used, storage);
  return used;
}

static void declare(pp_modeller *m, pp_storage *storage)
{
  pp_context *ctx = m->ctx;
  const pp_object *object = pp_object_at(m, storage->roots.at[0]);
  pp_array *array = storage->array =
      pp_new_array(m, storage->references.at[0]->access->memory->name);
  array->type = storage->references.at[0]->access->type;
  array->is_local = object && object->is_local && storage->roots.n == 1 && !storage->n_levels;
  PP_EACH (reference, storage->references) {
    pp_access *access = reference->access;
    pp_memory *memory = PP_NEW(ctx, pp_memory);
    *memory = *access->memory;
    memory->group = array->index + 1;
    access->memory = memory;
    access->array = array;
    array->is_written |= access->is_write;
    storage->unit = pp_common_divisor(storage->unit, pp_type_bytes(access->type));
    const pp_polynomial *offset = reference->address.offset;
    int64_t content = pp_poly_content(offset);
    /* A fraction's values are integers, so that its denominator need not be shared with the unit.
     */
    storage->unit = pp_common_divisor(storage->unit, offset->denominator == 1 ? content : 1);
  }
}

/* The offsets of packed triangles are multiples of the element's size, though their terms are not.
 */
static void widen_unit(pp_modeller *m, pp_storage *storage)
{
  int64_t bytes = pp_type_bytes(storage->array->type);
  PP_EACH (reference, storage->references)
    if (pp_type_bytes(reference->access->type) != bytes ||
        !pp_is_multiple(m, reference->address.offset, bytes))
      return;
  storage->unit = bytes;
}

static void list_uses(pp_modeller *m, pp_storage *storage)
{
  pp_shape *shape = &storage->shape;
  shape->uses = PP_NEW_ARRAY(m->ctx, pp_use, storage->references.n);
  PP_EACH (reference, storage->references) {
    pp_use *use = &shape->uses[shape->n_uses++];
    origin from;
    find_origin(m, reference, &from);
    *use = (pp_use){reference, pp_poly_scale(m->ctx, reference->address.offset, 1, storage->unit),
                    .width = (int)(pp_type_bytes(reference->access->type) / storage->unit)};
    for (int level = 0; level < from.n_levels; level++) {
      use->path[level] = from.path[level];
      storage->slot_bytes[level] =
          pp_common_divisor(storage->slot_bytes[level], pp_poly_content(from.path[level]));
    }
  }
  for (int level = 0; level < storage->n_levels; level++)
    EACH_USE (use, *shape)
      if (storage->slot_bytes[level])
        use->path[level] = pp_poly_scale(m->ctx, use->path[level], 1, storage->slot_bytes[level]);
}

/* Data in an inner subscript could reach into other rows, unless the guards can look at it.  */
static void give_up_unbounded(pp_modeller *m, pp_storage *storage)
{
  EACH_USE (use, storage->shape)
    for (int d = 1; d < storage->shape.rank; d++)
      use->is_wild |= !pp_is_affine(use->subscripts[d]) &&
                      !pp_can_inspect(m, use->reference, use->subscripts[d]);
}

static isl_map *plane_map(pp_modeller *m, const pp_storage *storage, const pp_reference *reference)
{
  pp_atom *base = reference->address.base;
  int depth = reference->scope->depth;
  isl_map *planes = isl_map_from_domain_and_range(pp_universe(m, depth), pp_universe(m, 1));
  if (base->kind != PP_ATOM_CHOICE)
    return isl_map_fix_si(planes, isl_dim_out, 0, plane_of(storage, base));
  isl_map *numbers = isl_map_empty(isl_space_alloc(m->ctx->isl, 0, 1, 1));
  for (int i = 0; i < base->n_choices; i++) {
    isl_map *one = isl_map_fix_si(isl_map_universe(isl_map_get_space(numbers)), isl_dim_in, 0, i);
    numbers = isl_map_union(
        numbers, isl_map_fix_si(one, isl_dim_out, 0, plane_of(storage, base->choices[i])));
  }
  isl_map_free(planes);
  return isl_map_apply_range(isl_map_from_pw_aff(pp_atom_function(m, base, depth)),
                             pp_coalesce_map(numbers));
}

/* To the plane or row of USE.  */
static isl_map *leading_cells(pp_modeller *m, const pp_storage *storage, const pp_use *use)
{
  const pp_reference *reference = use->reference;
  isl_map *cells = isl_map_from_domain(isl_set_copy(reference->domain));
  if (storage->roots.n > 1)
    cells = isl_map_flat_range_product(cells, plane_map(m, storage, reference));
  for (int level = 0; level < storage->n_levels; level++)
    cells = isl_map_flat_range_product(
        cells, isl_map_from_pw_aff(pp_affine(m, use->path[level], reference->scope->depth)));
  return cells;
}

/* Whether accesses to STORAGE never meet in part, so that the first unit of each can stand for it.
   That is so for the members of structures, and for rows whose pitch is in bytes.  */
static bool are_aligned(pp_modeller *m, pp_shape shape)
{
  int last = shape.rank - 1;
  int64_t period = 0;
  bool has_wide = false;
  EACH_USE (use, shape) {
    const pp_polynomial *subscript = use->subscripts[last];
    if (!pp_is_affine(subscript))
      return false;
    has_wide |= use->width > 1;
    period = pp_common_divisor(period, pp_poly_content(pp_poly_plus(
                                           m->ctx, subscript, -pp_poly_constant_term(subscript))));
  }
  if (!has_wide)
    return false;
  EACH_USE (use, shape)
    EACH_USE (other, shape) {
      int64_t gap = pp_poly_constant_term(other->subscripts[last]) -
                    pp_poly_constant_term(use->subscripts[last]);
      if (period)
        gap = (gap % period + period) % period;
      if ((gap > 0 && gap < use->width) || (period && period < use->width))
        return false;
    }
  return true;
}

/* The shape that cells are counted in: STORAGE's own, or one with a cell for each access.  */
static pp_shape cell_shape(pp_modeller *m, const pp_storage *storage)
{
  if (!are_aligned(m, storage->shape))
    return storage->shape;
  pp_shape shape = pp_shape_copy(m->ctx, storage->shape);
  int64_t common = 0;
  EACH_USE (use, shape)
    common = pp_common_divisor(pp_common_divisor(common, use->width),
                               pp_poly_content(use->subscripts[shape.rank - 1]));
  EACH_USE (use, shape) {
    use->subscripts[shape.rank - 1] =
        pp_poly_scale(m->ctx, use->subscripts[shape.rank - 1], 1, common);
    use->width = 1;
  }
  return shape;
}

static void set_cells(pp_modeller *m, const pp_storage *storage, const pp_shape *shape,
                      const pp_use *use)
{
  pp_access *access = use->reference->access;
  isl_map *cells = leading_cells(m, storage, use);
  access->is_exact = true;
  for (int d = 0; d < shape->rank; d++) {
    isl_map *subscript = pp_subscript_map(m, shape, use, d);
    access->is_exact &= subscript != NULL;
    cells = subscript ? isl_map_flat_range_product(cells, subscript)
                      : isl_map_add_dims(cells, isl_dim_out, 1);
  }
  access->cells = PP_OWN(m->ctx, cells);
  storage->array->rank = isl_map_dim(cells, isl_dim_out);
}

/* Whether some offset does not fit the shape, and all are polynomials that isl can represent.  */
static bool is_polynomial(const pp_storage *storage)
{
  bool has_wild = false;
  for (const pp_use *use = storage->shape.uses; use < storage->shape.uses + storage->shape.n_uses;
       use++) {
    if (!pp_is_plain(use->offset) || use->width != 1)
      return false;
    has_wild |= use->is_wild;
  }
  return has_wild && storage->roots.n == 1 && !storage->n_levels;
}

static pp_subscript *polynomial_subscripts(pp_modeller *m, const pp_shape *shape)
{
  pp_context *ctx = m->ctx;
  pp_subscript *subscripts = PP_NEW_ARRAY(ctx, pp_subscript, shape->n_uses);
  isl_space *params = isl_set_get_space(m->context);
  for (int i = 0; i < shape->n_uses; i++) {
    const pp_reference *reference = shape->uses[i].reference;
    subscripts[i].offset = pp_qpolynomial(m, shape->uses[i].offset, reference->scope->depth);
    params = isl_space_align_params(params, isl_qpolynomial_get_domain_space(subscripts[i].offset));
    params = isl_space_align_params(params, isl_set_get_space(reference->domain));
  }
  params = isl_space_align_params(params, isl_set_get_space(m->context));
  for (int i = 0; i < shape->n_uses; i++) {
    isl_set *domain = isl_set_intersect_params(isl_set_copy(shape->uses[i].reference->domain),
                                               isl_set_copy(m->context));
    subscripts[i].domain = PP_OWN(ctx, isl_set_align_params(domain, isl_space_copy(params)));
    subscripts[i].offset =
        PP_OWN(ctx, isl_qpolynomial_align_params(subscripts[i].offset, isl_space_copy(params)));
  }
  isl_space_free(params);
  return subscripts;
}

/* Gives polynomial offsets affine cells if they have a layout, and otherwise hands them on.  */
static bool lay_out(pp_modeller *m, pp_storage *storage)
{
  pp_shape *shape = &storage->shape;
  pp_subscript *subscripts = polynomial_subscripts(m, shape);
  bool has_layout = !pp_failed(m->ctx) && pp_find_layout(m->ctx, subscripts, shape->n_uses);
  for (int i = 0; i < shape->n_uses; i++) {
    pp_access *access = shape->uses[i].reference->access;
    if (!has_layout) {
      access->offset = subscripts[i].offset;
      continue;
    }
    isl_map *cells = isl_map_from_multi_aff(isl_multi_aff_copy(subscripts[i].cell));
    access->cells =
        PP_OWN(m->ctx, isl_map_intersect_domain(cells, isl_set_copy(subscripts[i].domain)));
    access->is_exact = shape->uses[i].is_wild = true;
    storage->array->rank = isl_map_dim(access->cells, isl_dim_out);
  }
  return has_layout;
}

/* A subscript stays within its declared object.  The context has to know, lest `s[20] = {0}` seem
   to leave s[j] uninitialised for large j.  */
static void assume_in_bounds(pp_modeller *m, const pp_storage *storage)
{
  pp_context *ctx = m->ctx;
  const pp_object *object = pp_object_at(m, storage->roots.at[0]);
  if (!object || !object->bytes || !storage->array->is_written || storage->roots.n > 1 ||
      storage->n_levels)
    return;
  PP_EACH (reference, storage->references) {
    const pp_polynomial *offset = reference->address.offset;
    if (reference->access->is_conditional || reference->access->memory->n_rows > 1 ||
        !pp_is_affine(offset))
      continue;
    isl_set *beyond =
        pp_nonnegative(m, pp_poly_plus(ctx, offset, -object->bytes), reference->scope->depth);
    beyond = isl_set_params(isl_set_intersect(beyond, isl_set_copy(reference->domain)));
    pp_assume_if_simple(
        m, isl_set_subtract(isl_set_copy(m->context), beyond),
        pp_format(ctx, "a subscript of '%s' is out of bounds", storage->array->name));
  }
}

static void shape_array(pp_modeller *m, pp_storage *storage)
{
  m->location = storage->references.at[0]->access->location;
  assume_in_bounds(m, storage);
  widen_unit(m, storage);
  list_uses(m, storage);
  pp_find_shape(m, storage);
  if (pp_failed(m->ctx) || (is_polynomial(storage) && lay_out(m, storage)))
    return;
  if (storage->array->is_written) {
    give_up_unbounded(m, storage);
    pp_guard_rows(m, storage);
  }
  pp_shape shape = cell_shape(m, storage);
  for (int i = 0; i < shape.n_uses; i++)
    set_cells(m, storage, &shape, &shape.uses[i]);
}

static void set_private_cells(pp_modeller *m, const pp_reference *reference)
{
  pp_access *access = reference->access;
  unsigned rank = (unsigned)access->array->rank;
  isl_map *cells = isl_set_identity(isl_set_copy(reference->domain));
  cells = isl_map_project_out(cells, isl_dim_out, rank, (unsigned)reference->scope->depth - rank);
  access->cells = PP_OWN(m->ctx, cells);
  access->is_exact = true;
}

static void check_tables(pp_modeller *m, pp_storage_list storages, const pp_storage *rows)
{
  PP_EACH (table, storages)
    if (table->array->is_written && table->n_levels < rows->n_levels &&
        plane_of(table, rows->roots.at[0]) >= 0)
      pp_refuse(m->ctx, rows->references.at[0]->access->location,
                "the nest changes the pointer that this access to '%s' goes through; keep the "
                "pointer in a local variable",
                rows->array->name);
}

void pp_make_arrays(pp_modeller *m)
{
  pp_storage_list storages = gather(m);
  PP_EACH (reference, m->references)
    if (!reference->address.base)
      set_private_cells(m, reference);
  PP_EACH (storage, storages)
    declare(m, storage);
  PP_EACH (storage, storages)
    check_tables(m, storages, storage);
  PP_EACH (storage, storages)
    if (!pp_failed(m->ctx))
      shape_array(m, storage);
  if (!pp_failed(m->ctx))
    pp_guard_overlaps(m, storages);
}
