/* Lifts memset and memcpy as loops over elements.  */
#include "lifter.h"

#include "calls.h"
#include "types.h"

void lifter::lift_block_operation(gcall *call)
{
  tree element = block_element(call);
  pp_type type = lift_type(element), size = type_of(gimple_call_arg(call, 2));
  pp_expr *bytes = value(gimple_call_arg(call, 2));

  pp_instruction_list *outer_list = list;
  pp_expr *outer_predicate = predicate;
  pp_nest_loop *result = open_loop();
  result->name = callee_name(call);
  pp_carried counter = {pp_var_new(ctx, size, result->name), pp_var_new(ctx, size, result->name),
                        pp_const(ctx, size, 0), nullptr};
  pp_expr *offset = pp_ref(ctx, counter.inside);
  predicate = nullptr;
  list = &result->test;
  result->condition = emit(PP_LT, pp_bool, {offset, bytes});

  list = &result->body;
  auto cell_of = [&](tree pointer) {
    pp_memory *memory = PP_NEW(ctx, pp_memory);
    memory->name = array_name(pointer);
    memory->alignment = 1;
    pp_expr *place = pp_load(ctx, type, emit(PP_ADD, pp_pointer, {value(pointer), offset}), memory);
    place->location = location;
    return place;
  };
  pp_expr *stored = builtin_code(call) == BUILT_IN_MEMSET
                        ? value(build_zero_cst(element))
                        : emit_load(cell_of(gimple_call_arg(call, 1)));
  emit_store(cell_of(gimple_call_arg(call, 0)), stored);
  counter.next = emit(PP_ADD, size, {offset, pp_const(ctx, size, pp_type_bytes(type))});
  PP_PUSH(ctx, result->carried, counter);
  list = outer_list;
  predicate = outer_predicate;
}
