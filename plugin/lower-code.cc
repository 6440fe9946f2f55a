/* Lowers the statements of a loop tree, and holds its variables.  */
#include "emitter.h"

#include <gimplify.h>

#include "types.h"

/* Variables start as zero, because the tree may read one before it is set, on a path never taken.
 */
tree emitter::storage(const pp_var *var)
{
  tree &decl = variables[var];
  if (decl)
    return decl;
  tree type = lower_type(var->type);
  decl = create_tmp_reg(type, var->name && ISALPHA(*var->name) ? var->name : nullptr);
  std::swap(statements, prologue);
  if (var->buffer_bytes) {
    tree buffer = create_buffer(var->buffer_bytes);
    SET_DECL_ALIGN(buffer, 64 * BITS_PER_UNIT);
    copy(decl, build_fold_addr_expr(buffer));
  } else {
    tree value = universal_value(var);
    copy(decl, value ? convert(type, value) : build_zero_cst(type));
  }
  std::swap(statements, prologue);
  return decl;
}

tree emitter::read(const pp_var *var)
{
  return storage(var);
}

void emitter::assign(const pp_var *var, tree value)
{
  tree target = storage(var);
  copy(target, cast(TREE_TYPE(target), value));
}

gimple_seq emitter::finish()
{
  gimple_seq_add_seq_without_update(&prologue, statements);
  return prologue;
}

/* Values are shared within an expression only, since a variable may change between two.  */
tree emitter::evaluate(const pp_expr *expr)
{
  return lower_lazily(lower_type(expr->type), expr);
}

void emitter::lower_if(const pp_code *code)
{
  auto arm = [this](const pp_code *body) {
    return [this, body] {
      if (body)
        lower(body);
      return NULL_TREE;
    };
  };
  choose(void_type_node, evaluate(code->value), arm(code->body), arm(code->otherwise));
}

/* GCC moves these notes from the loop's condition to the loop, when it builds the flow graph.  */
tree emitter::annotate(const pp_code *code, tree condition)
{
  auto note = [&](annot_expr_kind kind, int count) {
    condition = finish_call(gimple_build_call_internal(IFN_ANNOTATE, 3, condition,
                                                       build_int_cst(integer_type_node, kind),
                                                       build_int_cst(integer_type_node, count)),
                            boolean_type_node);
  };
  if (code->independent)
    note(annot_expr_ivdep_kind, 0);
  if (code->cold || code->independent)
    note(code->cold ? annot_expr_no_vector_kind : annot_expr_vector_kind, 0);
  if (code->cold || code->unroll > 1)
    note(annot_expr_unroll_kind, MIN(MAX(code->unroll, 1), USHRT_MAX - 1));
  return condition;
}

void emitter::lower_loop(const pp_code *code)
{
  location_t own = location;
  tree top = label(), end = label(), counter = NULL_TREE, last = NULL_TREE;
  if (code->kind == PP_CODE_FOR) {
    counter = storage(code->var);
    last = fetch(convert(TREE_TYPE(counter), evaluate(code->last)));
    assign(code->var, evaluate(code->first));
  }
  place(top);
  tree condition =
      counter ? operate(LE_EXPR, boolean_type_node, counter, last) : evaluate(code->value);
  jump_unless(own_variant < 0 ? condition : annotate(code, condition), end);
  lower(code->body);
  location = own;
  if (counter) {
    tree type = TREE_TYPE(counter);
    bool is_pointer = POINTER_TYPE_P(type);
    copy(counter, operate(is_pointer ? POINTER_PLUS_EXPR : PLUS_EXPR, type, counter,
                          build_int_cst(is_pointer ? sizetype : type, code->step)));
  }
  add(gimple_build_goto(top));
  place(end);
}

void emitter::lower(const pp_code *code)
{
  if (code->location)
    location = (location_t)code->location;
  switch (code->kind) {
  case PP_CODE_BLOCK:
    PP_EACH (item, code->items)
      lower(item);
    break;
  case PP_CODE_ASSIGN:
    assign(code->var, evaluate(code->value));
    break;
  case PP_CODE_STORE: {
    tree value = cast(lower_type(code->target->type), evaluate(code->value));
    copy(reference(code->target), value);
    computed.clear();
    computed_order.clear();
    break;
  }
  case PP_CODE_EVAL:
    evaluate(code->value);
    break;
  case PP_CODE_IF:
    lower_if(code);
    break;
  case PP_CODE_WHILE:
  case PP_CODE_FOR:
    lower_loop(code);
    break;
  case PP_CODE_OUTLINE:
  case PP_CODE_TEAM:
    lower_kernel_call(code);
    break;
  case PP_CODE_TRACE:
    lower_trace(code);
    break;
  }
}
