/* Walks over GIMPLE that do not depend on debug information.  */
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

void for_each_statement(basic_block block, const std::function<void(gimple *)> &visit)
{
  for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
    visit(at.phi());
  for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at);
       gsi_next_nondebug(&at))
    visit(gsi_stmt(at));
}

tree defined_value(gimple *stmt)
{
  tree name = is_a<gphi *>(stmt) ? gimple_phi_result(stmt) : gimple_get_lhs(stmt);
  return name && TREE_CODE(name) == SSA_NAME && !virtual_operand_p(name) ? name : NULL_TREE;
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
