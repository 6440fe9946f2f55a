/* Lifts what moves many scalars at once: memset, memcpy, memmove and the assignment of aggregates.
 */
#include "lifter.h"

#include "calls.h"
#include "types.h"

namespace
{

/* The scalars of an aggregate, by offset.  */
struct piece {
  tree type;
  HOST_WIDE_INT offset;
};
enum { piece_limit = 64, short_array = 16 };

std::vector<tree> fields_of(tree type)
{
  std::vector<tree> fields;
  if (TREE_CODE(type) == RECORD_TYPE && !TYPE_REVERSE_STORAGE_ORDER(type))
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
      if (TREE_CODE(field) == FIELD_DECL && DECL_SIZE(field) && !integer_zerop(DECL_SIZE(field)))
        fields.push_back(field);
  return fields;
}

/* Appends the scalars of TYPE at OFFSET.  Padding, bit-fields and unions go byte by byte.  False if
   there are too many.  */
bool split_type(tree type, HOST_WIDE_INT offset, std::vector<piece> &pieces)
{
  HOST_WIDE_INT size = int_size_in_bytes(type), covered = 0;
  auto cover = [&](tree part) {
    covered += int_size_in_bytes(part);
    return split_type(part, offset + covered - int_size_in_bytes(part), pieces);
  };
  pp_type scalar = lift_type(type);
  if (scalar.kind != PP_VOID && !scalar.host) {
    pieces.push_back({type, offset});
    return pieces.size() <= piece_limit;
  }
  bool fits = size >= 0;
  if (TREE_CODE(type) == ARRAY_TYPE || TREE_CODE(type) == COMPLEX_TYPE)
    while (fits && covered < size)
      fits = cover(TREE_TYPE(type));
  for (tree field : fields_of(type)) {
    if (!fits || DECL_BIT_FIELD(field) || int_byte_position(field) < covered ||
        !operand_equal_p(DECL_SIZE(field), TYPE_SIZE(TREE_TYPE(field))))
      continue;
    while (fits && covered < int_byte_position(field))
      fits = cover(unsigned_char_type_node);
    fits = fits && cover(TREE_TYPE(field));
  }
  while (fits && covered < size)
    fits = cover(unsigned_char_type_node);
  return fits;
}

/* The number that TYPE is an array of, perhaps within a structure; or NULL.  */
tree array_element(tree type)
{
  std::vector<tree> fields = fields_of(type);
  if (fields.size() == 1 && int_size_in_bytes(TREE_TYPE(fields[0])) == int_size_in_bytes(type))
    return array_element(TREE_TYPE(fields[0]));
  if (TREE_CODE(type) == ARRAY_TYPE || TREE_CODE(type) == COMPLEX_TYPE)
    return array_element(TREE_TYPE(type));
  pp_type scalar = lift_type(type);
  return scalar.kind == PP_INT || (scalar.kind == PP_FLOAT && !scalar.host) ? type : NULL_TREE;
}

} // namespace

pp_nest_loop *lifter::lift_block(tree element, pp_expr *bytes, block_operand target,
                                 block_operand copied)
{
  pp_type type = lift_type(element), size = bytes->type;
  pp_instruction_list *outer_list = list;
  pp_expr *outer_predicate = predicate;
  pp_nest_loop *result = open_loop();
  result->name = copied.address ? "memcpy" : "memset";
  pp_carried counter = {pp_var_new(ctx, size, result->name), pp_var_new(ctx, size, result->name),
                        pp_const(ctx, size, 0), nullptr};
  pp_expr *offset = pp_ref(ctx, counter.inside);
  predicate = nullptr;
  list = &result->test;
  result->condition = emit(PP_LT, pp_bool, {offset, bytes});

  list = &result->body;
  auto cell_of = [&](block_operand block) {
    pp_memory *memory = PP_NEW(ctx, pp_memory);
    memory->name = block.name;
    memory->alignment = 1;
    pp_expr *place = pp_load(ctx, type, emit(PP_ADD, pp_pointer, {block.address, offset}), memory);
    place->location = location;
    return place;
  };
  pp_expr *stored = copied.address ? emit_load(cell_of(copied)) : value(build_zero_cst(element));
  emit_store(cell_of(target), stored);
  counter.next = emit(PP_ADD, size, {offset, pp_const(ctx, size, pp_type_bytes(type))});
  PP_PUSH(ctx, result->carried, counter);
  list = outer_list;
  predicate = outer_predicate;
  return result;
}

void lifter::lift_block_call(gcall *call)
{
  auto operand = [&](unsigned index) {
    tree pointer = gimple_call_arg(call, index);
    return block_operand{value(pointer), array_name(pointer)};
  };
  pp_expr *bytes = value(gimple_call_arg(call, 2));
  block_operand target = operand(0);
  block_operand copied = builtin_code(call) == BUILT_IN_MEMSET ? block_operand{} : operand(1);
  lift_block(block_element(call), bytes, target, copied)->is_move =
      builtin_code(call) == BUILT_IN_MEMMOVE;
}

void lifter::lift_aggregate_copy(tree target, tree copied)
{
  bool clears = TREE_CODE(copied) == CONSTRUCTOR;
  HOST_WIDE_INT bytes = int_size_in_bytes(TREE_TYPE(target));
  tree element = array_element(TREE_TYPE(target));
  std::vector<piece> pieces;
  if (TREE_CODE(copied) == STRING_CST && TREE_STRING_LENGTH(copied) < bytes) {
    refuse("an array is filled from a shorter string here; declare it before the nest");
  } else if (element && bytes > short_array * int_size_in_bytes(element)) {
    block_operand to = {address(target), array_name(target)};
    lift_block(element, value(size_int(bytes)), to,
               clears ? block_operand{} : block_operand{address(copied), array_name(copied)});
  } else if (split_type(TREE_TYPE(target), 0, pieces)) {
    for (auto [type, offset] : pieces)
      store(target, type, offset,
            clears ? value(build_zero_cst(type)) : load(copied, type, offset));
  } else {
    refuse("a large structure is copied here; assign its members one by one");
  }
}
