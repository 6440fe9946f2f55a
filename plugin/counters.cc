/* Keeps a counter in a register while its loop runs, if it lives in memory: a global, or a variable
   whose address is taken.

       for (g = 0; g < n; g++)          for (g = t = 0; t < n; t++)
         S(g);                            S(t);
                                        if (t != 0) g = t;  */
#include "normalise.h"

#include <tree-into-ssa.h>

#include "spelling.h"
#include "walk.h"

namespace
{

bool reads(const gimple *stmt, tree variable)
{
  return gimple_assign_single_p(stmt) && gimple_assign_rhs1(stmt) == variable;
}

bool writes(const gimple *stmt, tree variable)
{
  return gimple_assign_single_p(stmt) && gimple_assign_lhs(stmt) == variable &&
         !gimple_clobber_p(stmt);
}

/* The integers in memory that the header of COUNTED reads and that its body writes.  */
std::vector<tree> counters_of(loop_p counted)
{
  std::vector<tree> tested, counters;
  for_each_statement(counted->header, [&](gimple *stmt) {
    tree read = gimple_assign_load_p(stmt) ? gimple_assign_rhs1(stmt) : NULL_TREE;
    if (read && (VAR_P(read) || TREE_CODE(read) == PARM_DECL) && INTEGRAL_TYPE_P(TREE_TYPE(read)) &&
        !TREE_THIS_VOLATILE(read) && !(VAR_P(read) && DECL_HARD_REGISTER(read)))
      tested.push_back(read);
  });
  for (tree variable : tested)
    for (basic_block block : blocks_of(counted))
      for_each_statement(block, [&](gimple *stmt) {
        if (writes(stmt, variable) && (counters.empty() || counters.back() != variable))
          counters.push_back(variable);
      });
  return counters;
}

/* Whether WHOLE reaches VARIABLE by its name only, and is left by plain edges only.  */
bool can_promote(loop_p whole, tree variable)
{
  bool can = true;
  for (edge exit : get_loop_exit_edges(whole))
    can &= !(exit->flags & EDGE_COMPLEX);
  for (basic_block block : blocks_of(whole))
    for_each_statement(block, [&](gimple *stmt) {
      if (can && !is_a<gphi *>(stmt) && !reads(stmt, variable) && !writes(stmt, variable))
        can =
            gimple_vuse(stmt) == NULL_TREE ||
            (is_gimple_assign(stmt) && !gimple_has_volatile_ops(stmt) &&
             !ref_maybe_used_by_stmt_p(stmt, variable) && !stmt_may_clobber_ref_p(stmt, variable));
    });
  return can;
}

/* What BLOCK stores in VARIABLE last thing, or VARIABLE itself.  */
tree value_after(basic_block block, tree variable)
{
  tree value = variable;
  for_each_statement(block, [&](gimple *stmt) {
    if (writes(stmt, variable))
      value = gimple_assign_rhs1(stmt);
    else if (!is_a<gphi *>(stmt) && stmt_may_clobber_ref_p(stmt, variable))
      value = variable;
  });
  return value;
}

void append(basic_block block, gimple *stmt)
{
  gimple_stmt_iterator at = gsi_last_bb(block);
  gsi_insert_after(&at, stmt, GSI_NEW_STMT);
}

void promote(loop_p whole, tree variable)
{
  tree type = TYPE_MAIN_VARIANT(TREE_TYPE(variable)), initial = make_ssa_name(type);
  tree held = create_tmp_reg(type, variable_name(variable).c_str());
  tree value = value_after(loop_preheader_edge(whole)->src, variable);
  basic_block before = split_edge(loop_preheader_edge(whole));
  append(before, gimple_build_assign(initial, value));
  append(before, gimple_build_assign(held, initial));
  for (basic_block block : blocks_of(whole))
    for_each_statement(block, [&](gimple *stmt) {
      if (writes(stmt, variable)) {
        unlink_stmt_vdef(stmt);
        gimple_assign_set_lhs(stmt, held);
      } else if (reads(stmt, variable)) {
        gimple_assign_set_rhs1(stmt, held);
      }
      update_stmt(stmt);
    });
  /* An inner loop may never have run, and then another thread may be using the variable.  */
  for (edge exit : get_loop_exit_edges(whole)) {
    basic_block after = split_edge(exit);
    split_edge(single_succ_edge(after));
    edge changed = single_succ_edge(after);
    make_conditional(changed, gimple_build_cond(NE_EXPR, held, initial, NULL_TREE, NULL_TREE));
    append(changed->dest, gimple_build_assign(variable, held));
  }
  mark_virtual_operands_for_renaming(cfun);
  update_ssa(TODO_update_ssa);
}

} // namespace

unsigned promote_counters()
{
  loop_optimizer_init(LOOPS_HAVE_PREHEADERS | LOOPS_HAVE_SIMPLE_LATCHES);
  for (loop_p counted : loops_of_function())
    for (tree variable : counters_of(counted)) {
      loop_p widest = nullptr;
      for (loop_p whole = counted; loop_outer(whole) && can_promote(whole, variable);
           whole = loop_outer(whole))
        widest = whole;
      if (widest)
        promote(widest, variable);
    }
  loop_optimizer_finalize();
  return TODO_cleanup_cfg;
}
