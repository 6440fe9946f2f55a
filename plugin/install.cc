/* Puts generated code into the user's function, with the original nest as the fallback.

       nest                             top of the program
       ... = s_1                        if (!ran)
                                          nest
                                        s_2 = PHI <output, s_1>
                                        ... = s_2  */
#include "install.h"

#include <gimplify.h>
#include <tree-into-ssa.h>

#include "emitter.h"

namespace
{

void take_inputs(emitter &top, const pp_nest *nest)
{
  PP_EACH (input, nest->inputs) {
    tree host = (tree)input->host;
    if (TREE_CODE(host) == ADDR_EXPR) {
      if (DECL_P(TREE_OPERAND(host, 0)))
        TREE_ADDRESSABLE(TREE_OPERAND(host, 0)) = true;
      recompute_tree_invariant_for_addr_expr(host);
    }
    if (!universal_value(input))
      top.assign(input, top.fetch(unshare_expr(host)));
  }
}

tree take_result(emitter &top, const pp_var *var, tree type)
{
  tree name = make_ssa_name(type);
  top.copy(name, top.convert(type, top.read(var)));
  return name;
}

/* Splits CODE into blocks on edge ENTRY.  Returns the edge that leaves them.  */
edge insert_blocks(edge entry, gimple_seq code)
{
  std::vector<gimple *> statements;
  for (gimple_stmt_iterator at = gsi_start(code); !gsi_end_p(at); gsi_next(&at))
    if (!is_a<ggoto *>(gsi_stmt(at)))
      statements.push_back(gsi_stmt(at));
  basic_block first = split_edge(entry), last = split_edge(single_succ_edge(first));
  gimple_stmt_iterator at = gsi_start_bb(first);
  gsi_insert_after(&at, gimple_build_nop(), GSI_NEW_STMT);
  free_dominance_info(CDI_DOMINATORS);
  gimple_find_sub_bbs(code, &at);
  for (gimple *stmt : statements) {
    gimple_set_modified(stmt, true);
    update_stmt(stmt);
  }
  return single_succ_edge(last);
}

void replace_later_uses(const span &original, tree name, tree replacement)
{
  for (gimple *user : users_of(name))
    if (!original.contains(gimple_bb(user)))
      replace_use(user, name, replacement);
}

/* A value that only debug statements use after the nest is lost to the debugger.  */
void reset_debug_uses(const span &original)
{
  for (basic_block block : original.blocks)
    for_each_statement(block, [&](gimple *stmt) {
      tree name = defined_value(stmt);
      for (gimple *user : name ? users_of(name) : std::vector<gimple *>())
        if (gimple_debug_bind_p(user) && !original.contains(gimple_bb(user))) {
          gimple_debug_bind_reset_value(user);
          update_stmt(user);
        }
    });
}

} // namespace

void install(pp_context *ctx, const span &original, const pp_nest *nest, const pp_program *program)
{
  lowering whole = {ctx, original.location, current_function_decl, NULL_TREE, NULL_TREE};
  emitter top(whole, -1);
  take_inputs(top, nest);
  top.lower(program->body);
  tree ran = take_result(top, program->ran, boolean_type_node);
  std::vector<tree> results;
  PP_EACH (output, nest->outputs)
    results.push_back(take_result(top, output.var, TREE_TYPE((tree)output.var->host)));

  basic_block join = split_edge(original.exit);
  edge slow_arrival = single_pred_edge(join);
  edge slow = insert_blocks(original.entry, top.finish());
  gcond *branch = gimple_build_cond(NE_EXPR, ran, boolean_false_node, NULL_TREE, NULL_TREE);
  gimple_stmt_iterator at = gsi_last_bb(slow->src);
  gsi_insert_after(&at, branch, GSI_NEW_STMT);
  slow->flags = EDGE_FALSE_VALUE;
  edge fast = make_edge(slow->src, join, EDGE_TRUE_VALUE);
  fast->probability = slow->probability = profile_probability::even();
  split_edge(slow);

  PP_EACH (output, nest->outputs) {
    tree name = (tree)output.var->host, merged = copy_ssa_name(name);
    replace_later_uses(original, name, merged);
    gphi *phi = create_phi_node(merged, join);
    add_phi_arg(phi, results[output_index], fast, UNKNOWN_LOCATION);
    add_phi_arg(phi, name, slow_arrival, UNKNOWN_LOCATION);
  }
  reset_debug_uses(original);
  loops_state_set(LOOPS_NEED_FIXUP);
  mark_virtual_operands_for_renaming(cfun);
}
