/* Writes a loop tree as flat GIMPLE, with labels and jumps, for the current function.  */
#ifndef POLYPLUG_EMITTER_H
#define POLYPLUG_EMITTER_H

#include "gcc.h"

/* What all the functions that come from one loop tree share.  */
struct lowering {
  pp_context *ctx;
  location_t location;
  tree parent;
  tree traced; /* the flag that PP_CODE_TRACE sets, once it is needed */
  tree tally;  /* likewise, what PP_RT_TALLY_ADDRESS points to */
};

class emitter
{
public:
  /* VARIANT is that of the kernel, or -1 in the user's function.  */
  emitter(lowering &whole, int variant);

  /* lower-code.cc */
  void lower(const pp_code *code);
  void assign(const pp_var *var, tree value);
  tree read(const pp_var *var);
  gimple_seq finish();

  /* emitter.cc */
  tree convert(tree type, tree value);
  void copy(tree target, tree value);
  tree fetch(tree reference);

private:
  /* emitter.cc */
  void add(gimple *stmt);
  tree operate(tree_code code, tree type, tree a, tree b = NULL_TREE, tree c = NULL_TREE);
  tree finish_call(gcall *call, tree type);
  tree label();
  void place(tree target);
  void jump_unless(tree condition, tree target);
  tree choose(tree type, tree condition, const std::function<tree()> &then,
              const std::function<tree()> &otherwise);

  /* lower-code.cc */
  tree storage(const pp_var *var);
  tree evaluate(const pp_expr *expr);
  void lower_if(const pp_code *code);
  void lower_loop(const pp_code *code);
  tree annotate(const pp_code *code, tree condition);

  /* lower-expr.cc */
  tree lower(const pp_expr *expr);
  tree lower_as(tree type, const pp_expr *expr);
  tree lower_lazily(tree type, const pp_expr *expr);
  tree lower_operation(const pp_expr *expr);
  tree lower_constant(const pp_expr *expr);
  tree reference(const pp_expr *load);
  tree lower_second(tree type, const pp_expr *expr);
  tree lower_arithmetic(const pp_expr *expr);
  tree lower_select(const pp_expr *expr);
  tree lower_call(const pp_expr *expr);
  tree lower_extremum(const pp_expr *expr);
  tree square_root(tree value);
  tree conceal(tree value);
  tree cast(tree type, tree value);

  /* lower-vector.cc */
  tree lane(tree vector, unsigned index, unsigned count = 1);
  tree gather(tree type, const std::vector<tree> &parts);
  tree cast_vector(tree type, tree value);
  tree fit_mask(tree mask, tree compared, tree type);
  tree lower_mask(const pp_expr *condition, tree type);
  tree select_where(tree_code code, tree left, tree right, tree then, tree otherwise);
  tree lower_shuffle(const pp_expr *expr);

  /* lower-runtime.cc */
  tree call_library(const char *name, tree type, const std::vector<tree> &args,
                    built_in_function builtin = BUILT_IN_NONE);
  tree has_variant(int index);
  tree float_modes(tree wanted);
  tree lower_runtime(const pp_expr *expr);
  void lower_trace(const pp_code *code);

  /* kernel.cc */
  void lower_kernel_call(const pp_code *code);
  tree build_kernel(const pp_code *code, const std::vector<const pp_var *> &inputs);

  lowering &shared;
  int own_variant;
  location_t location;
  gimple_seq prologue = nullptr, statements = nullptr;
  tree hidden_zero = NULL_TREE; /* for conceal, once it is needed */
  std::map<const pp_var *, tree> variables;
  /* The values of the current statement's expressions, and the order in which they came.  */
  std::map<const pp_expr *, tree> computed;
  std::vector<const pp_expr *> computed_order;
};

/* The value of VAR if every function can name it, such as the address of a global; or NULL.  */
tree universal_value(const pp_var *var);
/* A local array, aligned for any vector.  */
tree create_buffer(HOST_WIDE_INT bytes);
/* TYPE at OFFSET bytes from ADDRESS.  ALIAS is a pointer type, or NULL to alias everything.  */
tree memory_at(tree type, tree address, HOST_WIDE_INT offset, tree alias = NULL_TREE);
/* GCC's code for an arithmetic operation or a comparison.  */
tree_code tree_operation(pp_op op, pp_type type);
/* Whether EXPR, a vector of pp_bool, is computed as one of the target's masks.  */
bool is_mask_operation(const pp_expr *expr);
/* Whether FUNCTION was generated from a loop tree.  */
bool is_kernel(tree function);

#endif
