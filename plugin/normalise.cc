/* A private clean-up after inlining.  It turns iterators, closures and references into SSA values.
   It leaves out FRE and loop-invariant motion, which would turn reads of arrays into scalars that
   tie statements together.  */
#include "normalise.h"

#include <tree-cfgcleanup.h>
#include <tree-ssa.h>

#include "walk.h"

namespace
{

/* A pass without a gate and without a dump file.  */
class cleanup_pass : public gimple_opt_pass
{
public:
  cleanup_pass(const pass_data &data, gcc::context *compiler, std::function<unsigned()> work)
      : gimple_opt_pass(data, compiler), action(std::move(work))
  {
    static_pass_number = -1;
    properties_provided = 0;
  }

  unsigned execute(function *) final
  {
    return action();
  }

private:
  std::function<unsigned()> action;
};

class pass_list
{
public:
  explicit pass_list(gcc::context *context) : compiler(context)
  {
  }

  pass_list &operator<<(gimple_opt_pass *(*make)(gcc::context *))
  {
    gimple_opt_pass *pass = make(compiler);
    return append(*pass, [pass] { return pass->execute(cfun); });
  }

  pass_list &operator<<(unsigned (*action)())
  {
    return append({GIMPLE_PASS, "*polyplug", OPTGROUP_NONE, TV_PLUGIN_RUN, PROP_ssa, 0, 0, 0, 0},
                  action);
  }

  opt_pass *first = nullptr;

private:
  pass_list &append(const pass_data &data, std::function<unsigned()> action)
  {
    opt_pass *pass = new cleanup_pass(data, compiler, std::move(action));
    last = (last ? last->next : first) = pass;
    return *this;
  }

  gcc::context *compiler;
  opt_pass *last = nullptr;
};

gimple_opt_pass *make_early_phiopt(gcc::context *compiler)
{
  gimple_opt_pass *pass = make_pass_phiopt(compiler);
  pass->set_pass_param(0, true);
  return pass;
}

/* Variables whose address is no longer taken become SSA values.  The TODO flag for that does
   nothing at -O0.  */
unsigned release_variables()
{
  execute_update_addresses_taken();
  return 0;
}

/* In a loop or right after it, `if (x) __builtin_unreachable()` is no way out.  */
unsigned drop_assumptions()
{
  for (basic_block block : blocks_of(cfun)) {
    bool is_near =
        bb_loop_depth(block) || (single_pred_p(block) && bb_loop_depth(single_pred(block)));
    for (edge taken : block->succs)
      if (is_near && branch_of(block) && !EDGE_COUNT(taken->dest->succs) &&
          gimple_seq_unreachable_p(bb_seq(taken->dest)))
        never_take(taken);
  }
  return TODO_cleanup_cfg;
}

} // namespace

opt_pass *make_cleanup_passes(gcc::context *compiler)
{
  pass_list list(compiler);
  list << make_pass_fixup_cfg << make_pass_remove_cgraph_callee_edges << release_variables
       << make_pass_ccp << make_pass_forwprop << drop_assumptions << make_pass_copy_prop
       << make_pass_dce << release_variables << make_pass_sra_early << make_pass_ccp
       << unroll_library_loops << make_pass_ccp << make_pass_forwprop << split_chosen_loads
       << make_pass_phiprop << make_pass_dce << release_variables << make_pass_sra_early
       << make_pass_lower_complex << make_pass_forwprop << reuse_loads << make_pass_ccp
       << make_pass_copy_prop << move_tests_to_top << make_pass_copy_prop << make_pass_dce
       << release_variables << make_early_phiopt << make_pass_dce;
  return list.first;
}
