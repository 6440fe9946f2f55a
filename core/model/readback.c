/* A value that is stored, and then also goes into a running result, is read back from its cell.
   The running result can then have a loop of its own, without a copy of all the values:

       s = f (h[i][j - 1]);                h[i][j] = f (h[i][j - 1]);
       h[i][j] = s;
       if (s > best)  best = s;            if (h[i][j] > best)  best = h[i][j];  */
#include "model/revision.h"

typedef struct {
  const pp_statement *definition, *store;
} stored_value;

typedef struct {
  pp_revision r; /* first, so that it leads back here */
  PP_LIST(stored_value) values;
} rereader;

static bool is_beside(const pp_statement *a, const pp_statement *b)
{
  return a->depth == b->depth && pp_common_depth(a, b) == a->depth;
}

/* Whether STORE copies what the statement before it, DEFINITION, has just put into a variable.  */
static bool stores_result(const pp_statement *definition, const pp_statement *store)
{
  const pp_access *variable = definition->target, *cell = store->target;
  if (!variable->array->is_private || variable->array->n_expanded != definition->depth ||
      variable->array->rank != definition->depth || definition->depth == 0 ||
      store->value->op != PP_ACCESS || store->value->access->array != variable->array ||
      !is_beside(definition, store) || definition->condition || store->condition ||
      cell->array->is_private || !cell->is_exact || cell->offset ||
      !pp_type_equal(cell->type, variable->type))
    return false;
  isl_set *defined = isl_set_set_tuple_name(isl_set_copy(definition->domain), store->name);
  bool is_same = isl_set_is_equal(defined, store->domain) == isl_bool_true;
  isl_set_free(defined);
  return is_same;
}

/* Whether all other uses of the variable read it while its cell still holds it, and one of them is
   for a result that its loop carries.  */
static bool can_read_back(const pp_region *region, stored_value value)
{
  const pp_array *variable = value.definition->target->array;
  bool is_overwritten = false, is_carried = false;
  PP_EACH (statement, region->statements) {
    if (statement == value.store)
      continue;
    bool is_later = statement->index > value.store->index;
    PP_EACH (access, statement->accesses) {
      if (access->array != variable || access == value.definition->target)
        continue;
      if (access->is_write || !is_later || is_overwritten || !is_beside(statement, value.store))
        return false;
      is_carried |=
          statement->target->array->is_private && statement->target->array->rank < statement->depth;
    }
    is_overwritten |= is_later && statement->target->array == value.store->target->array;
  }
  PP_EACH (access, value.store->accesses)
    is_carried &= access == value.store->target || access == value.store->value->access ||
                  !access->array->is_written;
  return is_carried;
}

static void redirect(pp_revision *r, const pp_access *access, pp_access *copy)
{
  PP_EACH (value, ((rereader *)r)->values)
    if (access->array == value.definition->target->array) {
      *copy = *value.store->target;
      copy->is_write = access->is_write;
      copy->location = access->location;
    }
}

const pp_region *pp_region_read_back(pp_context *ctx, const pp_region *region)
{
  rereader s = {.r = {ctx, region, redirect, .new = NULL}};
  for (int i = 1; i < region->statements.n; i++) {
    stored_value value = {region->statements.at[i - 1], region->statements.at[i]};
    if (stores_result(value.definition, value.store) && can_read_back(region, value))
      PP_PUSH(ctx, s.values, value);
  }
  if (s.values.n == 0 || pp_failed(ctx))
    return region;
  pp_revision_start(&s.r);
  PP_EACH (statement, region->statements) {
    bool is_store = false;
    PP_EACH (value, s.values)
      is_store |= value.store == statement;
    if (!is_store)
      pp_copy_statement(&s.r, statement);
  }
  return pp_revision_finish(&s.r);
}
