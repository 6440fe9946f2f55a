/* Single GIMPLE statements.  Every value goes to a temporary of its own, which GCC puts into SSA
   form afterwards.  */
#include "emitter.h"

#include <gimplify.h>

tree universal_value(const pp_var *var)
{
  tree host = (tree)var->host;
  if (!host || TREE_CODE(host) != ADDR_EXPR)
    return host && CONSTANT_CLASS_P(host) ? host : NULL_TREE;
  tree object = TREE_OPERAND(host, 0);
  /* Other threads have their own copy of a thread-local object.  */
  if (VAR_P(object) && DECL_THREAD_LOCAL_P(object))
    return NULL_TREE;
  return decl_address_ip_invariant_p(object) || TREE_CODE(object) == STRING_CST ? host : NULL_TREE;
}

tree create_buffer(HOST_WIDE_INT bytes)
{
  enum { cache_line = 64, word = 16 };
  tree buffer = create_tmp_var(build_array_type_nelts(unsigned_char_type_node, MAX(bytes, 1)));
  SET_DECL_ALIGN(buffer, (bytes > 4 * cache_line ? cache_line : word) * BITS_PER_UNIT);
  DECL_USER_ALIGN(buffer) = true;
  TREE_ADDRESSABLE(buffer) = true;
  buffer->base.nowarning_flag = true;
  return buffer;
}

tree memory_at(tree type, tree address, HOST_WIDE_INT offset, tree alias)
{
  if (!alias)
    alias = build_pointer_type_for_mode(char_type_node, ptr_mode, true);
  tree reference = build2(MEM_REF, type, unshare_expr(address), build_int_cst(alias, offset));
  reference->base.nowarning_flag = true;
  return reference;
}

emitter::emitter(lowering &whole, int variant)
    : shared(whole), own_variant(variant), location(whole.location)
{
}

void emitter::add(gimple *stmt)
{
  gimple_set_location(stmt, location);
  gimple_set_block(stmt, DECL_INITIAL(current_function_decl));
  stmt->no_warning = true;
  gimple_seq_add_stmt_without_update(&statements, stmt);
}

void emitter::copy(tree target, tree value)
{
  add(gimple_build_assign(target, unshare_expr(value)));
}

tree emitter::fetch(tree reference)
{
  tree result = create_tmp_reg(TYPE_MAIN_VARIANT(TREE_TYPE(reference)));
  add(gimple_build_assign(result, reference));
  return result;
}

tree emitter::operate(tree_code code, tree type, tree a, tree b, tree c)
{
  tree result = create_tmp_reg(type);
  add(gimple_build_assign(result, code, a, b, c));
  return result;
}

/* Between types of the same kind, or between pointers and integers.  */
tree emitter::convert(tree type, tree value)
{
  tree from = TREE_TYPE(value);
  if (useless_type_conversion_p(type, from))
    return value;
  if (VECTOR_TYPE_P(type))
    return fetch(build1(VIEW_CONVERT_EXPR, type, value));
  if (TREE_CODE(value) == INTEGER_CST)
    return wide_int_to_tree(
        type, wide_int::from(wi::to_wide(value), TYPE_PRECISION(type), TYPE_SIGN(from)));
  if (POINTER_TYPE_P(type) != POINTER_TYPE_P(from) && TYPE_PRECISION(type) != TYPE_PRECISION(from))
    value = operate(NOP_EXPR, pointer_sized_int_node, value);
  return operate(NOP_EXPR, type, value);
}

tree emitter::finish_call(gcall *call, tree type)
{
  tree result = VOID_TYPE_P(type) ? NULL_TREE : create_tmp_reg(TYPE_MAIN_VARIANT(type));
  gimple_call_set_lhs(call, result);
  gimple_call_set_nothrow(call, true);
  add(call);
  return result;
}

tree emitter::label()
{
  return create_artificial_label(location);
}

void emitter::place(tree target)
{
  add(gimple_build_label(target));
}

void emitter::jump_unless(tree condition, tree target)
{
  tree onward = label();
  add(gimple_build_cond(NE_EXPR, condition, build_zero_cst(TREE_TYPE(condition)), onward, target));
  place(onward);
}

/* Emits the code of THEN and of OTHERWISE in the arms of a branch.  TYPE may be void.  */
tree emitter::choose(tree type, tree condition, const std::function<tree()> &then,
                     const std::function<tree()> &otherwise)
{
  tree result = VOID_TYPE_P(type) ? NULL_TREE : create_tmp_reg(type);
  tree second = label(), end = label();
  jump_unless(condition, second);
  if (tree value = then())
    copy(result, value);
  add(gimple_build_goto(end));
  place(second);
  if (tree value = otherwise())
    copy(result, value);
  place(end);
  return result;
}
