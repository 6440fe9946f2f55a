/* Lifts references to memory, as loads and stores at byte addresses.  */
#include "lifter.h"

#include <alias.h>
#include <gimple-walk.h>
#include <langhooks.h>
#include <tree-dfa.h>
#include <tree-eh.h>

#include "spelling.h"
#include "types.h"

namespace
{

/* A pointer type that stands for what REFERENCE may alias, and that any function may name.  */
tree alias_type(tree reference)
{
  if (get_alias_set(reference) == 0)
    return NULL_TREE;
  tree pointer = reference_alias_ptr_type(reference);
  return variably_modified_type_p(pointer, NULL_TREE) ? NULL_TREE : pointer;
}

void note_rows(tree reference, pp_memory *memory)
{
  for (; handled_component_p(reference); reference = TREE_OPERAND(reference, 0)) {
    HOST_WIDE_INT bytes = int_size_in_bytes(TREE_TYPE(TREE_OPERAND(reference, 0)));
    if (TREE_CODE(reference) == ARRAY_REF && bytes > 0 && memory->n_rows < PP_MAX_ROWS)
      memory->row_bytes[memory->n_rows++] = bytes;
  }
}

/* Whether a value of TYPE at POSITION in OBJECT, a MEM_REF, lies within what a C++ reference
   parameter or `this` refers to.  Fortran passes absent arguments as null references.  */
bool is_in_referent(tree object, poly_int64 position, tree type)
{
  tree pointer = TREE_CODE(object) == MEM_REF ? TREE_OPERAND(object, 0) : NULL_TREE;
  if (!lang_GNU_CXX() || !pointer || TREE_CODE(pointer) != SSA_NAME ||
      !SSA_NAME_IS_DEFAULT_DEF(pointer))
    return false;
  bool is_this = TREE_CODE(TREE_TYPE(current_function_decl)) == METHOD_TYPE &&
                 SSA_NAME_VAR(pointer) == DECL_ARGUMENTS(current_function_decl);
  HOST_WIDE_INT first = (mem_ref_offset(object).force_shwi() + position).to_constant();
  return (is_this || TREE_CODE(TREE_TYPE(pointer)) == REFERENCE_TYPE) && first >= 0 &&
         first + int_size_in_bytes(type) <= int_size_in_bytes(TREE_TYPE(TREE_TYPE(pointer)));
}

/* Fortran's LOGICAL is a truth value that is wider than a byte.  */
pp_type stored_type(tree type)
{
  pp_type lifted = lift_type(type);
  int bits = (int)int_size_in_bytes(type) * BITS_PER_UNIT;
  return lifted.kind == PP_BOOL && bits != lifted.bits ? pp_int_type(bits, true) : lifted;
}

bool forget_object(gimple *, tree reference, tree, void *objects)
{
  static_cast<std::set<tree> *>(objects)->erase(get_base_address(reference));
  return false;
}

} // namespace

pp_expr *lifter::object_address(tree object)
{
  if (VAR_P(object) && DECL_HARD_REGISTER(object))
    return refuse("a variable in a named register cannot be modelled");
  pp_expr *&known = values[object];
  if (!known) {
    tree host = build1(ADDR_EXPR, build_pointer_type(TREE_TYPE(object)), object);
    known = input(host, pp_pointer, spell(object));
    tree size =
        DECL_P(object) && TREE_CODE(object) != FUNCTION_DECL ? DECL_SIZE_UNIT(object) : nullptr;
    PP_PUSH(ctx, nest->objects,
            pp_object{known->var, size && tree_fits_shwi_p(size) ? tree_to_shwi(size) : 0, false});
  }
  return known;
}

/* A size or bound as GCC spells it in a reference, in pp_index.  */
pp_expr *lifter::byte_count(tree size)
{
  if (TREE_CODE(size) == MULT_EXPR)
    return pp_mul(ctx, byte_count(TREE_OPERAND(size, 0)), byte_count(TREE_OPERAND(size, 1)));
  if (CONVERT_EXPR_P(size))
    return byte_count(TREE_OPERAND(size, 0));
  return pp_convert(ctx, pp_index, value(size));
}

pp_expr *lifter::address(tree reference)
{
  if (DECL_P(reference) || TREE_CODE(reference) == STRING_CST)
    return object_address(reference);
  auto displaced = [&](pp_expr *bytes) {
    return pp_add(ctx, address(TREE_OPERAND(reference, 0)), bytes);
  };
  switch (TREE_CODE(reference)) {
  case MEM_REF:
    return pp_with(ctx, PP_ADD, value(TREE_OPERAND(reference, 0)),
                   mem_ref_offset(reference).force_shwi().to_constant());
  case ARRAY_REF:
    return displaced(
        pp_mul(ctx,
               pp_sub(ctx, pp_convert(ctx, pp_index, value(TREE_OPERAND(reference, 1))),
                      byte_count(array_ref_low_bound(reference))),
               byte_count(array_ref_element_size(reference))));
  case COMPONENT_REF: {
    tree field = TREE_OPERAND(reference, 1);
    if (DECL_BIT_FIELD_TYPE(field) && DECL_BIT_FIELD(field))
      break;
    return displaced(pp_with(ctx, PP_ADD, byte_count(component_ref_field_offset(reference)),
                             tree_to_shwi(DECL_FIELD_BIT_OFFSET(field)) / BITS_PER_UNIT));
  }
  case REALPART_EXPR:
  case VIEW_CONVERT_EXPR:
    return address(TREE_OPERAND(reference, 0));
  case IMAGPART_EXPR:
    return displaced(pp_int(ctx, int_size_in_bytes(TREE_TYPE(reference))));
  case BIT_FIELD_REF:
    if (!VECTOR_TYPE_P(TREE_TYPE(TREE_OPERAND(reference, 0))))
      break;
    return displaced(pp_int(ctx, tree_to_shwi(TREE_OPERAND(reference, 2)) / BITS_PER_UNIT));
  default:
    return refuse("this reference to memory cannot be modelled");
  }
  return refuse("a bit-field shares its bytes with its neighbours; use a whole integer");
}

const char *lifter::array_name(tree reference)
{
  std::string name = spell(reference);
  return name.empty() ? "memory" : keep(name);
}

/* The scalar of TYPE that lies OFFSET bytes into REFERENCE, as a PP_LOAD that is not listed.  */
pp_expr *lifter::cell(tree reference, tree type, HOST_WIDE_INT offset)
{
  if (lift_type(type).kind == PP_VOID)
    return refuse("a bit-field shares its bytes with its neighbours; use a whole integer");
  if (reverse_storage_order_for_component_p(reference) ||
      !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(reference))))
    return refuse("memory with its own byte order or address space cannot be modelled");
  pp_memory *memory = PP_NEW(ctx, pp_memory);
  memory->name = array_name(reference);
  memory->host = alias_type(reference);
  memory->alignment = (int)least_bit_hwi(get_object_alignment(reference) / BITS_PER_UNIT | offset |
                                         int_size_in_bytes(type));
  poly_int64 position;
  tree object = get_addr_base_and_unit_offset(reference, &position);
  memory->cannot_trap = object && (DECL_P(object) ? !tree_could_trap_p(reference)
                                                  : is_in_referent(object, position, type));
  if (object && TREE_CODE(object) == MEM_REF && TREE_CODE(TREE_TYPE(object)) == RECORD_TYPE)
    memory->structure = TYPE_MAIN_VARIANT(TREE_TYPE(object));
  note_rows(reference, memory);
  pp_expr *result =
      pp_load(ctx, stored_type(type), pp_with(ctx, PP_ADD, address(reference), offset), memory);
  result->location = location;
  return result;
}

pp_expr *lifter::emit_load(const pp_expr *place)
{
  pp_expr *loaded = emit(PP_LOAD, place->type, {place->args[0]});
  loaded->memory = place->memory;
  return loaded;
}

void lifter::emit_store(pp_expr *place, pp_expr *stored)
{
  PP_PUSH(
      ctx, *list,
      pp_instruction{PP_INSTRUCTION_STORE, location, predicate, stored, place, nullptr, nullptr});
}

pp_expr *lifter::load(tree reference, tree type, HOST_WIDE_INT offset)
{
  pp_expr *place = cell(reference, type, offset);
  return ctx->refusal ? place : conversion(lift_type(type), emit_load(place));
}

void lifter::store(tree reference, tree type, HOST_WIDE_INT offset, pp_expr *stored)
{
  pp_expr *place = cell(reference, type, offset);
  emit_store(place, conversion(place->type, stored));
}

void lifter::mark_local_objects()
{
  if (expiring.empty())
    return;
  for (basic_block block : blocks_of(cfun))
    for_each_statement(block, [&](gimple *stmt) {
      if (!source.contains(block) && !gimple_clobber_p(stmt))
        walk_stmt_load_store_addr_ops(stmt, &expiring, forget_object, forget_object, forget_object);
    });
  for (int i = 0; i < nest->objects.n; i++) {
    tree object = TREE_OPERAND((tree)nest->objects.at[i].address->host, 0);
    nest->objects.at[i].is_local =
        expiring.count(object) && VAR_P(object) && auto_var_in_fn_p(object, current_function_decl);
  }
}
