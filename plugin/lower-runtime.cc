/* Lowers what a loop tree asks of libc, libgomp and libgcc.  */
#include "emitter.h"

#include <memmodel.h>

#include "target.h"
#include "types.h"

namespace
{

/* The declaration of a library's symbol, if the file has one already.  */
tree declared_symbol(const char *name, tree_code code)
{
  symtab_node *node = symtab_node::get_for_asmname(get_identifier(name));
  return node && TREE_CODE(node->decl) == code ? node->decl : NULL_TREE;
}

tree declare_symbol(const char *name, tree_code code, tree type)
{
  tree decl = build_decl(BUILTINS_LOCATION, code, get_identifier(name), type);
  SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
  DECL_EXTERNAL(decl) = TREE_PUBLIC(decl) = DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = true;
  if (code == VAR_DECL)
    varpool_node::get_create(decl);
  else
    cgraph_node::get_create(decl);
  return decl;
}

tree integer(int value)
{
  return build_int_cst(integer_type_node, value);
}

} // namespace

/* Each front end declares its own choice of builtins, so a missing one is declared here.  */
tree emitter::call_library(const char *name, tree type, const std::vector<tree> &args,
                           built_in_function builtin)
{
  auto_vec<tree> operands, types;
  for (tree arg : args) {
    operands.safe_push(arg);
    types.safe_push(POINTER_TYPE_P(TREE_TYPE(arg)) ? ptr_type_node : TREE_TYPE(arg));
  }
  tree signature = build_function_type_array(type, (int)types.length(), types.address());
  tree decl = builtin ? builtin_decl_explicit(builtin) : NULL_TREE;
  if (decl)
    return finish_call(gimple_build_call_vec(decl, operands), type);
  if (!(decl = declared_symbol(name, FUNCTION_DECL))) {
    decl = declare_symbol(name, FUNCTION_DECL, signature);
    TREE_NOTHROW(decl) = true;
    if (builtin)
      set_decl_built_in_function(decl, BUILT_IN_NORMAL, builtin);
  }
  gcall *call = gimple_build_call_vec(decl, operands);
  gimple_call_set_fntype(call, signature);
  return finish_call(call, type);
}

/* Reads what __builtin_cpu_supports reads, which only the C front ends can expand.  */
tree emitter::has_variant(int index)
{
  enum { model_words = 4, features_offset = 12 };
  if (!variant_features(index))
    return boolean_true_node;
  tree model = declared_symbol("__cpu_model", VAR_DECL);
  if (!model)
    model = declare_symbol("__cpu_model", VAR_DECL,
                           build_array_type_nelts(unsigned_type_node, model_words));
  TREE_ADDRESSABLE(model) = true;
  tree needed = build_int_cst(unsigned_type_node, variant_features(index));
  tree present = fetch(memory_at(unsigned_type_node, build_fold_addr_expr(model), features_offset));
  return operate(EQ_EXPR, boolean_type_node,
                 operate(BIT_AND_EXPR, unsigned_type_node, present, needed), needed);
}

/* Sets the thread's modes to WANTED, or returns them if that is null.  Only the C front ends have
   builtins for this.  The clobber keeps loads and stores, and so the work between, in place.  */
tree emitter::float_modes(tree wanted)
{
  const char *instruction = float_mode_instruction(wanted != NULL_TREE);
  if (!instruction)
    return build_zero_cst(unsigned_type_node);
  tree address = build_fold_addr_expr(create_buffer(sizeof(unsigned)));
  if (wanted)
    copy(memory_at(unsigned_type_node, address, 0), wanted);
  vec<tree, va_gc> *inputs = nullptr, *clobbers = nullptr;
  vec_safe_push(inputs, build_tree_list(build_tree_list(NULL_TREE, build_string(2, "r")), address));
  vec_safe_push(clobbers, build_tree_list(NULL_TREE, build_string(sizeof "memory", "memory")));
  gasm *stmt = gimple_build_asm_vec(instruction, inputs, nullptr, clobbers, nullptr);
  gimple_asm_set_volatile(stmt, true);
  add(stmt);
  return wanted ? NULL_TREE : fetch(memory_at(unsigned_type_node, address, 0));
}

/* The address of VARIABLE, which is made on first use.  */
static tree static_address(tree &variable, tree type, location_t location)
{
  if (!variable) {
    variable = build_decl(location, VAR_DECL, create_tmp_var_name("polyplug"), type);
    SET_DECL_ASSEMBLER_NAME(variable, DECL_NAME(variable));
    TREE_STATIC(variable) = TREE_ADDRESSABLE(variable) = true;
    DECL_ARTIFICIAL(variable) = DECL_IGNORED_P(variable) = true;
    varpool_node::add(variable);
  }
  return build_fold_addr_expr(variable);
}

tree emitter::lower_runtime(const pp_expr *expr)
{
  tree type = lower_type(expr->type), word = long_unsigned_type_node;
  auto pointer = [&] { return lower_as(ptr_type_node, expr->args[0]); };
  auto ask_libgomp = [&](const char *name) {
    return cast(type, call_library(name, integer_type_node, {}));
  };
  switch (expr->runtime) {
  case PP_RT_MALLOC:
    return call_library("malloc", type, {lower_as(size_type_node, expr->args[0])}, BUILT_IN_MALLOC);
  case PP_RT_FREE:
    return call_library("free", type, {pointer()}, BUILT_IN_FREE);
  case PP_RT_THREAD_NUMBER:
    return ask_libgomp("omp_get_thread_num");
  case PP_RT_TEAM_SIZE:
    return ask_libgomp("omp_get_num_threads");
  case PP_RT_MAX_THREADS:
    return ask_libgomp("omp_get_max_threads");
  case PP_RT_IN_PARALLEL:
    return ask_libgomp("omp_in_parallel");
  case PP_RT_BARRIER:
    return call_library("GOMP_barrier", type, {}, BUILT_IN_GOMP_BARRIER);
  case PP_RT_FETCH_ADD:
    return convert(
        type, call_library("__atomic_fetch_add_8", word,
                           {pointer(), lower_as(word, expr->args[1]), integer(MEMMODEL_ACQ_REL)},
                           BUILT_IN_ATOMIC_FETCH_ADD_8));
  case PP_RT_LOAD_ACQUIRE:
    return convert(type,
                   call_library("__atomic_load_8", word, {pointer(), integer(MEMMODEL_ACQUIRE)},
                                BUILT_IN_ATOMIC_LOAD_8));
  case PP_RT_STORE_RELEASE:
    return call_library("__atomic_store_8", type,
                        {pointer(), lower_as(word, expr->args[1]), integer(MEMMODEL_RELEASE)},
                        BUILT_IN_ATOMIC_STORE_8);
  case PP_RT_YIELD:
    call_library("sched_yield", integer_type_node, {});
    return NULL_TREE;
  case PP_RT_FLOAT_MODES:
    return convert(type, float_modes(NULL_TREE));
  case PP_RT_SET_FLOAT_MODES:
    float_modes(lower_as(unsigned_type_node, expr->args[0]));
    return NULL_TREE;
  case PP_RT_ERRNO_ADDRESS:
    return call_library("__errno_location", type, {});
  case PP_RT_TALLY_ADDRESS:
    return convert(type, static_address(shared.tally, word, shared.location));
  case PP_RT_PREFETCH:
    return call_library("__builtin_prefetch", type, {pointer()}, BUILT_IN_PREFETCH);
  case PP_RT_HAS_VARIANT:
    return has_variant((int)expr->args[0]->integer);
  }
  gcc_unreachable();
}

void emitter::lower_trace(const pp_code *code)
{
  expanded_location where = expand_location(code->location ? location : shared.location);
  const char *line =
      pp_format(shared.ctx, "%s:%d: polyplug: %s\n", where.file, where.line, code->text);
  tree was_set = call_library("__atomic_exchange_4", unsigned_type_node,
                              {static_address(shared.traced, integer_type_node, shared.location),
                               build_one_cst(unsigned_type_node), integer(MEMMODEL_RELAXED)},
                              BUILT_IN_ATOMIC_EXCHANGE_4);
  auto print = [&] {
    unsigned length = (unsigned)strlen(line);
    call_library("write", ptrdiff_type_node,
                 {integer(STDERR_FILENO), build_string_literal(length + 1, line),
                  build_int_cst(size_type_node, length)});
    return NULL_TREE;
  };
  choose(
      void_type_node, was_set, [] { return NULL_TREE; }, print);
}
