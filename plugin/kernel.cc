/* Kernels: the functions that hold the bodies of PP_CODE_OUTLINE and PP_CODE_TEAM.  A kernel takes
   one pointer, to a frame on its caller's stack: first its inputs, then its results.  */
#include "emitter.h"

#include <gimplify.h>
#include <tree-ssa.h>

#include "target.h"
#include "types.h"

namespace
{

/* With a space, so that no program can spell it.  */
const char kernel_attribute[] = "polyplug kernel";

using variable_list = std::vector<const pp_var *>;

/* Finds the variables that code may read before it assigns them.  */
class input_finder
{
public:
  void visit(const pp_code *code);
  void read(const pp_var *var);

  variable_list inputs;

private:
  void visit(const pp_expr *expr);
  void visit_nested(const pp_code *body, const pp_var *counter = nullptr);
  void assign(const pp_var *var);

  std::set<const pp_var *> assigned, found;
  variable_list assignment_order;
  std::set<const pp_expr *> seen; /* in the current statement */
};

void input_finder::read(const pp_var *var)
{
  if (!assigned.count(var) && !var->buffer_bytes && !universal_value(var) &&
      found.insert(var).second)
    inputs.push_back(var);
}

void input_finder::assign(const pp_var *var)
{
  if (var && assigned.insert(var).second)
    assignment_order.push_back(var);
}

void input_finder::visit(const pp_expr *expr)
{
  if (!expr || !seen.insert(expr).second)
    return;
  if (expr->op == PP_VAR)
    read(expr->var);
  for (int i = 0; i < expr->n_args; i++)
    visit(expr->args[i]);
}

/* What BODY assigns does not count afterwards: it may not run, or it runs on copies.  */
void input_finder::visit_nested(const pp_code *body, const pp_var *counter)
{
  size_t known = assignment_order.size();
  assign(counter);
  if (body)
    visit(body);
  for (; assignment_order.size() > known; assignment_order.pop_back())
    assigned.erase(assignment_order.back());
}

void input_finder::visit(const pp_code *code)
{
  seen.clear();
  for (const pp_expr *expr : {code->target, code->value, code->first, code->last})
    visit(expr);
  PP_EACH (item, code->items)
    visit(item);
  visit_nested(code->body, code->var);
  visit_nested(code->otherwise);
  PP_EACH (result, code->results)
    read(result);
  assign(code->var);
}

variable_list find_inputs(const pp_code *code)
{
  input_finder finder;
  finder.visit(code->body);
  PP_EACH (result, code->results)
    finder.read(result);
  return finder.inputs;
}

/* Hands out the slots of a frame in turn.  */
struct frame_cursor {
  tree address;
  HOST_WIDE_INT offset;

  tree next(const pp_var *var)
  {
    enum { slot_alignment = 8 };
    tree type = lower_type(var->type);
    tree slot =
        memory_at(build_aligned_type(type, slot_alignment * BITS_PER_UNIT), address, offset);
    offset += ROUND_UP(int_size_in_bytes(type), slot_alignment);
    return slot;
  }
};

/* A kernel comes too late for the early debug information that a copy of it would refer to.
   Unless it is hot, GCC takes the loops behind a chain of guards for rarely run.  */
tree kernel_attributes(tree parent)
{
  tree list = NULL_TREE;
  for (const char *name : {kernel_attribute, "noinline", "noclone", "no_icf", "hot"})
    list = tree_cons(get_identifier(name), NULL_TREE, list);
  for (const char *name : {"no_sanitize", "no_profile_instrument_function", "no_stack_protector"})
    if (tree inherited = lookup_attribute(name, DECL_ATTRIBUTES(parent)))
      list = tree_cons(TREE_PURPOSE(inherited), TREE_VALUE(inherited), list);
  return list;
}

tree declare_kernel(tree parent, location_t location)
{
  tree name = clone_function_name_numbered(parent, "polyplug");
  tree type = build_function_type_list(void_type_node, ptr_type_node, NULL_TREE);
  tree decl = build_decl(location, FUNCTION_DECL, name, type);
  SET_DECL_ASSEMBLER_NAME(decl, name);
  TREE_STATIC(decl) = TREE_USED(decl) = TREE_NOTHROW(decl) = true;
  DECL_ARTIFICIAL(decl) = DECL_UNINLINABLE(decl) = true;
  DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT(decl) = DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT(parent);
  decl->base.nowarning_flag = true;
  DECL_ATTRIBUTES(decl) = kernel_attributes(parent);
  DECL_INITIAL(decl) = make_node(BLOCK);
  BLOCK_SUPERCONTEXT(DECL_INITIAL(decl)) = decl;
  TREE_USED(DECL_INITIAL(decl)) = true;

  tree result = DECL_RESULT(decl) = build_decl(location, RESULT_DECL, NULL_TREE, void_type_node);
  tree frame = DECL_ARGUMENTS(decl) =
      build_decl(location, PARM_DECL, get_identifier("frame"), ptr_type_node);
  DECL_ARG_TYPE(frame) = ptr_type_node;
  for (tree part : {result, frame}) {
    DECL_CONTEXT(part) = decl;
    DECL_ARTIFICIAL(part) = DECL_IGNORED_P(part) = TREE_USED(part) = true;
  }
  return decl;
}

} // namespace

bool is_kernel(tree function)
{
  return lookup_attribute(kernel_attribute, DECL_ATTRIBUTES(function)) != NULL_TREE;
}

tree emitter::build_kernel(const pp_code *code, const variable_list &inputs)
{
  /* A kernel within a kernel is compiled for at least the same processor.  */
  int variant = std::max({code->kind == PP_CODE_OUTLINE ? code->variant : 0, own_variant, 0});
  tree decl = declare_kernel(shared.parent, shared.location);
  push_cfun(DECL_STRUCT_FUNCTION(shared.parent));
  configure_kernel(decl, variant);
  pop_cfun();
  push_struct_function(decl);
  init_tree_ssa(cfun);
  /* Without statement markers, a debugger can stop at each change of line.  */
  cfun->debug_nonbind_markers = false;
  cfun->function_end_locus = shared.location;

  emitter inner(shared, variant);
  frame_cursor frame = {DECL_ARGUMENTS(decl), 0};
  for (const pp_var *var : inputs)
    inner.assign(var, inner.fetch(frame.next(var)));
  inner.lower(code->body);
  PP_EACH (result, code->results)
    inner.copy(frame.next(result), inner.read(result));
  inner.add(gimple_build_return(NULL_TREE));

  gimple_seq body = nullptr;
  gimple_seq_add_stmt(&body, gimple_build_bind(NULL_TREE, inner.finish(), DECL_INITIAL(decl)));
  gimple_set_body(decl, body);
  cfun->curr_properties = PROP_gimple_any;
  pop_cfun();
  cgraph_node::add_new_function(decl, false);
  cgraph_node::get(decl)->force_output = false;
  return decl;
}

void emitter::lower_kernel_call(const pp_code *code)
{
  variable_list inputs = find_inputs(code);
  tree kernel = build_kernel(code, inputs);
  frame_cursor measure = {null_pointer_node, 0};
  for (const pp_var *var : inputs)
    measure.next(var);
  PP_EACH (result, code->results)
    measure.next(result);

  tree buffer = create_buffer(measure.offset);
  frame_cursor frame = {build_fold_addr_expr(buffer), 0};
  for (const pp_var *var : inputs)
    copy(frame.next(var), read(var));
  auto call_directly = [&] {
    return finish_call(gimple_build_call(kernel, 1, frame.address), void_type_node);
  };
  tree threads =
      code->kind == PP_CODE_TEAM ? convert(unsigned_type_node, evaluate(code->value)) : NULL_TREE;
  auto start_team = [&] {
    TREE_ADDRESSABLE(kernel) = true;
    return call_library(
        "GOMP_parallel", void_type_node,
        {build_fold_addr_expr(kernel), frame.address, threads, build_zero_cst(unsigned_type_node)});
  };
  if (!threads)
    call_directly();
  else if (!code->independent)
    start_team();
  else
    choose(void_type_node,
           operate(EQ_EXPR, boolean_type_node, threads, build_one_cst(unsigned_type_node)),
           call_directly, start_team);
  PP_EACH (result, code->results)
    assign(result, fetch(frame.next(result)));
  /* Frames can then share their place on the stack.  */
  copy(buffer, build_clobber(TREE_TYPE(buffer)));
}
