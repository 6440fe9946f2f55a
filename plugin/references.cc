/* Turns the references that std::min and std::max return into values.

       p = y < x ? &y : &x;             v = y < x ? y : x;
       v = *p;

   GCC's own pass gives up at any store between the two, and so at std::max(x, std::min(y, 0)).  */
#include "normalise.h"

#include <gimple-fold.h>
#include <gimplify.h>

#include "walk.h"

namespace
{

std::vector<gassign *> loads_in_loops()
{
  std::vector<gassign *> loads;
  for (basic_block block : blocks_of(cfun))
    for_each_statement(block, [&](gimple *stmt) {
      if (bb_loop_depth(block) && gimple_assign_load_p(stmt) && defined_value(stmt) &&
          !gimple_has_volatile_ops(stmt) && !stmt_ends_bb_p(stmt))
        loads.push_back(as_a<gassign *>(stmt));
    });
  return loads;
}

/* The phi of the same iteration that gives LOAD its address, or NULL.  */
gphi *address_choice(const gassign *load)
{
  tree reference = gimple_assign_rhs1(load);
  if (TREE_CODE(reference) != MEM_REF || TREE_CODE(TREE_OPERAND(reference, 0)) != SSA_NAME)
    return nullptr;
  auto *phi = dyn_cast<gphi *>(SSA_NAME_DEF_STMT(TREE_OPERAND(reference, 0)));
  bool is_choice = phi && gimple_phi_num_args(phi) == 2 && !is_header(gimple_bb(phi)) &&
                   gimple_bb(phi)->loop_father == gimple_bb(load)->loop_father;
  return is_choice ? phi : nullptr;
}

bool is_known_in(basic_block block, tree value)
{
  return TREE_CODE(value) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(value) ||
         dominated_by_p(CDI_DOMINATORS, block, gimple_bb(SSA_NAME_DEF_STMT(value)));
}

/* Appends to BLOCK a copy of LOAD that reads from ADDRESS.  */
gassign *load_from(basic_block block, gassign *load, tree address)
{
  auto *copy = as_a<gassign *>(gimple_copy(load));
  gimple_assign_set_lhs(copy, make_ssa_name(TREE_TYPE(gimple_assign_lhs(load)), copy));
  TREE_OPERAND(gimple_assign_rhs1(copy), 0) = unshare_expr(address);
  gimple_stmt_iterator at = gsi_last_bb(block);
  gsi_insert_after(&at, copy, GSI_NEW_STMT);
  fold_stmt_inplace(&at);
  update_stmt(copy);
  return copy;
}

/* Repeats the choice at LOAD, with a load in each arm.  So on, while ROOM lasts.  */
void split_load(gassign *load, int &room)
{
  gphi *phi = address_choice(load);
  if (!phi || room-- <= 0)
    return;
  basic_block fork = get_immediate_dominator(CDI_DOMINATORS, gimple_bb(phi));
  gcond *branch = branch_of(fork);
  edge arrivals[2];
  if (!branch ||
      !extract_true_false_controlled_edges(fork, gimple_bb(phi), &arrivals[0], &arrivals[1]))
    return;
  tree addresses[] = {PHI_ARG_DEF_FROM_EDGE(phi, arrivals[0]),
                      PHI_ARG_DEF_FROM_EDGE(phi, arrivals[1])};
  if (!is_known_in(fork, addresses[0]) || !is_known_in(fork, addresses[1]))
    return;

  edge onward = split_block(gimple_bb(load), load);
  basic_block join = onward->dest;
  edge skip = make_conditional(onward, as_a<gcond *>(gimple_copy(branch)));
  basic_block arms[] = {onward->dest, split_edge(skip)};
  gassign *copies[] = {load_from(arms[0], load, addresses[0]),
                       load_from(arms[1], load, addresses[1])};
  tree result = gimple_assign_lhs(load);
  gimple_assign_set_lhs(load, make_ssa_name(TREE_TYPE(result), load));
  gphi *merged = create_phi_node(result, join);
  for (gassign *copy : copies)
    add_phi_arg(merged, gimple_assign_lhs(copy), single_succ_edge(gimple_bb(copy)),
                gimple_location(load));
  for (gassign *copy : copies)
    split_load(copy, room);
}

} // namespace

unsigned split_chosen_loads()
{
  enum { choice_limit = 32 };
  calculate_dominance_info(CDI_DOMINATORS);
  for (gassign *load : loads_in_loops()) {
    int room = choice_limit;
    split_load(load, room);
  }
  return 0;
}

unsigned reuse_loads()
{
  enum { search_limit = 32 };
  calculate_dominance_info(CDI_DOMINATORS);
  std::map<tree, std::vector<gassign *>> by_state;
  for (gassign *load : loads_in_loops())
    if (by_state[gimple_vuse(load)].size() < search_limit)
      by_state[gimple_vuse(load)].push_back(load);
  for (gassign *load : loads_in_loops())
    for (gassign *earlier : by_state[gimple_vuse(load)]) {
      basic_block here = gimple_bb(load), there = gimple_bb(earlier);
      tree read = gimple_assign_rhs1(load), known = gimple_assign_rhs1(earlier);
      if (here != there && here->loop_father == there->loop_father &&
          dominated_by_p(CDI_DOMINATORS, here, there) &&
          types_compatible_p(TREE_TYPE(read), TREE_TYPE(known)) && operand_equal_p(read, known)) {
        gimple_stmt_iterator at = gsi_for_stmt(load);
        gimple_assign_set_rhs_from_tree(&at, gimple_assign_lhs(earlier));
        update_stmt(load);
        break;
      }
    }
  return 0;
}
