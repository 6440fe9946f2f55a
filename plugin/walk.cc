/* Small walks over GIMPLE, and small edits of it.  */
#include "walk.h"

std::vector<basic_block> blocks_of(function *fun)
{
  std::vector<basic_block> blocks;
  for (basic_block block = ENTRY_BLOCK_PTR_FOR_FN(fun)->next_bb;
       block != EXIT_BLOCK_PTR_FOR_FN(fun); block = block->next_bb)
    blocks.push_back(block);
  return blocks;
}

std::vector<basic_block> blocks_of(loop_p whole)
{
  basic_block *body = get_loop_body(whole);
  std::vector<basic_block> blocks(body, body + whole->num_nodes);
  free(body);
  return blocks;
}

std::vector<loop_p> loops_of_function()
{
  std::vector<loop_p> loops = {current_loops->tree_root};
  for (size_t i = 0; i < loops.size(); i++)
    for (loop_p inner = loops[i]->inner; inner; inner = inner->next)
      loops.push_back(inner);
  return {loops.begin() + 1, loops.end()};
}

void for_each_statement(basic_block block, const std::function<void(gimple *)> &visit)
{
  for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
    visit(at.phi());
  for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at);
       gsi_next_nondebug(&at))
    visit(gsi_stmt(at));
}

bool is_header(basic_block block)
{
  return block->loop_father->header == block;
}

gcond *branch_of(basic_block block)
{
  return safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_bb(block)));
}

edge make_conditional(edge plain, gcond *branch)
{
  basic_block fork = plain->src, join = plain->dest;
  split_edge(plain);
  gimple_stmt_iterator at = gsi_last_bb(fork);
  gsi_insert_after(&at, branch, GSI_NEW_STMT);
  plain->flags = EDGE_TRUE_VALUE;
  edge skip = make_edge(fork, join, EDGE_FALSE_VALUE);
  plain->probability = skip->probability = profile_probability::even();
  if (dom_info_available_p(CDI_DOMINATORS))
    set_immediate_dominator(CDI_DOMINATORS, join, fork);
  return skip;
}

void never_take(edge taken)
{
  gcond *branch = branch_of(taken->src);
  (taken->flags & EDGE_TRUE_VALUE ? gimple_cond_make_false : gimple_cond_make_true)(branch);
  update_stmt(branch);
}

tree defined_value(gimple *stmt)
{
  tree name = is_a<gphi *>(stmt) ? gimple_phi_result(stmt) : gimple_get_lhs(stmt);
  return name && TREE_CODE(name) == SSA_NAME && !virtual_operand_p(name) ? name : NULL_TREE;
}

tree parameter_of(tree value)
{
  bool is_initial = TREE_CODE(value) == SSA_NAME && SSA_NAME_IS_DEFAULT_DEF(value);
  tree variable = is_initial ? SSA_NAME_VAR(value) : NULL_TREE;
  return variable && TREE_CODE(variable) == PARM_DECL ? variable : NULL_TREE;
}

std::vector<gimple *> users_of(tree name)
{
  std::vector<gimple *> users;
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST(use, uses, name)
  {
    users.push_back(USE_STMT(use));
  }
  return users;
}

void replace_use(gimple *user, tree name, tree replacement)
{
  ssa_op_iter operands;
  use_operand_p use;
  FOR_EACH_PHI_OR_STMT_USE(use, user, operands, SSA_OP_USE)
  {
    if (USE_FROM_PTR(use) == name)
      SET_USE(use, replacement);
  }
  update_stmt(user);
}
