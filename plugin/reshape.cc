/* Gives loops that the user did not write with `for` a shape that can be lifted.  */
#include "normalise.h"

#include <cfgloopmanip.h>
#include <gimplify.h>
#include <gimplify-me.h>
#include <tree-chrec.h>
#include <tree-into-ssa.h>
#include <tree-scalar-evolution.h>
#include <tree-ssa-loop.h>
#include <tree-ssa-loop-manip.h>
#include <tree-ssa-loop-niter.h>

#include "walk.h"

#if BUILDING_GCC_MAJOR < 12
#define gimple_duplicate_loop_body_to_header_edge gimple_duplicate_loop_to_header_edge
#endif

namespace
{

/* Calls CHANGE on each loop that passes TEST and has one exit, with how often it repeats.  */
unsigned reshape(bool (*test)(loop_p), void (*change)(loop_p, tree repeats))
{
  loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
  std::vector<loop_p> loops;
  for (loop_p candidate : loops_of_function())
    if (edge exit = single_exit(candidate); exit && branch_of(exit->src) && test(candidate))
      loops.push_back(candidate);
  for (loop_p candidate : loops) {
    calculate_dominance_info(CDI_DOMINATORS);
    rewrite_into_loop_closed_ssa(nullptr, TODO_update_ssa);
    scev_initialize();
    tree repeats = number_of_latch_executions(candidate);
    free_numbers_of_iterations_estimates(cfun);
    scev_finalize();
    if (repeats != chrec_dont_know)
      change(candidate, repeats);
    if (need_ssa_update_p(cfun))
      update_ssa(TODO_update_ssa);
  }
  loop_optimizer_finalize();
  return loops.empty() ? 0 : TODO_cleanup_cfg;
}

bool is_from_library(loop_p candidate)
{
  return !candidate->inner && bb_loop_depth(candidate->header) > 1 &&
         in_system_header_at(gimple_location(branch_of(single_exit(candidate)->src))) &&
         can_duplicate_loop_p(candidate);
}

/* Constant propagation then finds that the loop itself is never reached.  */
void peel(loop_p short_loop, tree repeats)
{
  enum { repeat_limit = 5 };
  if (!tree_fits_uhwi_p(repeats) || tree_to_uhwi(repeats) > repeat_limit)
    return;
  unsigned copies = (unsigned)tree_to_uhwi(repeats) + 1;
  auto_sbitmap never_exits((int)copies + 1);
  bitmap_clear(never_exits);
  initialize_original_copy_tables();
  gimple_duplicate_loop_body_to_header_edge(short_loop, loop_preheader_edge(short_loop), copies,
                                            never_exits, nullptr, nullptr, 0);
  free_original_copy_tables();
}

bool tests_last(loop_p candidate)
{
  basic_block latch = candidate->latch, last = single_exit(candidate)->src;
  bool has_work = last != candidate->header, is_latch_empty = true;
  for_each_statement(last, [&](gimple *stmt) { has_work |= gimple_vdef(stmt) != NULL_TREE; });
  for_each_statement(latch, [&](gimple *stmt) { is_latch_empty &= is_a<glabel *>(stmt); });
  return has_work && is_latch_empty && single_pred_p(latch) && single_pred(latch) == last;
}

/* A phi at the top of WHOLE.  */
tree carry(loop_p whole, tree name, tree initial, tree next)
{
  gphi *phi = create_phi_node(name, whole->header);
  add_phi_arg(phi, initial, loop_preheader_edge(whole), UNKNOWN_LOCATION);
  add_phi_arg(phi, next, loop_latch_edge(whole), UNKNOWN_LOCATION);
  return name;
}

/* A phi at the top of WHOLE that has the VALUE of the iteration before.  */
tree previous(loop_p whole, tree value)
{
  for (gphi_iterator at = gsi_start_phis(whole->header); !gsi_end_p(at); gsi_next(&at))
    if (PHI_ARG_DEF_FROM_EDGE(at.phi(), loop_latch_edge(whole)) == value)
      return gimple_phi_result(at.phi());
  tree type = TREE_TYPE(value);
  return carry(whole, make_ssa_name(type), build_zero_cst(type), value);
}

/*     do                               for (k = 0; k <= repeats; k++)
         S;                               S;
       while (...);

   No loop lives to see k overflow.  */
void test_first(loop_p whole, tree repeats)
{
  tree type = long_long_unsigned_type_node, count = make_ssa_name(type), next = make_ssa_name(type);
  if (TYPE_PRECISION(TREE_TYPE(repeats)) > TYPE_PRECISION(type))
    return;
  edge exit = single_exit(whole);
  basic_block after = split_edge(exit), join = split_edge(single_succ_edge(after));
  gimple_stmt_iterator at = gsi_last_bb(split_edge(loop_preheader_edge(whole)));
  tree last = force_gimple_operand_gsi(&at, fold_convert(type, unshare_expr(repeats)), true,
                                       NULL_TREE, false, GSI_CONTINUE_LINKING);
  carry(whole, count, build_zero_cst(type), next);
  at = gsi_last_bb(whole->latch);
  gsi_insert_after(&at, gimple_build_assign(next, PLUS_EXPR, count, build_one_cst(type)),
                   GSI_NEW_STMT);

  gcond *old_test = branch_of(exit->src);
  gcond *test = gimple_build_cond(LE_EXPR, count, last, NULL_TREE, NULL_TREE);
  gimple_set_location(test, gimple_location(old_test));
  free_dominance_info(CDI_DOMINATORS);
  edge inward = split_block_after_labels(whole->header);
  redirect_edge_succ(make_conditional(inward, test), join);
  basic_block following = single_succ(join);
  for (gphi_iterator phis = gsi_start_phis(following); !gsi_end_p(phis); gsi_next(&phis)) {
    use_operand_p use = PHI_ARG_DEF_PTR_FROM_EDGE(phis.phi(), single_succ_edge(join));
    tree value = USE_FROM_PTR(use);
    if (TREE_CODE(value) == SSA_NAME && !virtual_operand_p(value))
      SET_USE(use, previous(whole, value));
  }
  rescan_loop_exit(find_edge(whole->header, join), false, false);
  never_take(exit);
  mark_virtual_operands_for_renaming(cfun);
}

} // namespace

unsigned unroll_library_loops()
{
  return reshape(is_from_library, peel);
}

unsigned move_tests_to_top()
{
  return reshape(tests_last, test_first);
}
