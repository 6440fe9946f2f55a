/* Loops over the rows of a vector of vectors: `j < a[i].size ()`.  The size is the distance of two
   pointers that change from row to row.  A guard looks at every row, and if all have one size, that
   is a parameter.  */
#include "model/shape.h"

/* Where the original is sure to load POINTER, if it comes from a table that the guards can read. */
static const pp_place *find_slot(pp_modeller *m, const pp_atom *pointer, pp_address *slot)
{
  const pp_place *place = &pp_value_of(m, pointer->expr)->place;
  if (pointer->expr->op != PP_LOAD || (place->in_test && place->predicate))
    return NULL;
  place = place->in_test ? &place->scope->entry : place;
  if (!pp_address_of(m, pointer->expr, slot) || slot->base->kind != PP_ATOM_POINTER ||
      !pp_is_affine(slot->offset) || pp_poly_depth(slot->offset) > place->scope->depth ||
      pp_place_where(m, place)->conditions.n)
    return NULL;
  return place;
}

pp_expr *pp_uniform_distance(pp_modeller *m, pp_atom *first, pp_atom *last)
{
  pp_context *ctx = m->ctx;
  pp_atom *ends[] = {first, last};
  pp_address slots[2];
  const pp_place *places[] = {find_slot(m, first, &slots[0]), find_slot(m, last, &slots[1])};
  if (!places[0] || !places[1] || places[0]->scope != places[1]->scope ||
      places[0]->predicate != places[1]->predicate || pp_failed(ctx))
    return NULL;
  pp_reference rows = {.place = places[0],
                       .scope = places[0]->scope,
                       .domain = pp_place_where(m, places[0])->domain};
  for (int i = 0; i < 2; i++) {
    pp_require(m, &m->early, slots[i].needs, rows.domain);
    pp_interval bytes = pp_interval_of(m, m->early.prelude, slots[i].offset, rows.domain, pp_index);
    bytes.high = pp_with(ctx, PP_ADD, bytes.high, pp_type_bytes(pp_pointer));
    PP_PUSH(ctx, m->tables, (pp_scanned){slots[i].base->expr, bytes, ends[i]->expr->memory});
  }
  const pp_polynomial *distance = pp_poly_sub(ctx, pp_poly_of(m, last), pp_poly_of(m, first));
  pp_interval seen = pp_inspect(m, m->early.prelude, &rows, distance);
  pp_guard_test(m, &m->early, pp_binary(ctx, PP_EQ, seen.low, seen.high),
                pp_format(ctx, "the rows of '%s' differ in size", first->expr->memory->name));
  return seen.low;
}
