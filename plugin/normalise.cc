/* A private clean-up after inlining.  It turns iterators, closures and references into SSA values.
   It leaves out FRE and loop-invariant motion, which would turn reads of arrays into scalars that
   tie statements together.  */
#include "normalise.h"

namespace
{

/* One of GCC's passes, without its gate and its dump file.  */
class forced_pass : public gimple_opt_pass
{
public:
  forced_pass(opt_pass *pass, gcc::context *compiler)
      : gimple_opt_pass(*pass, compiler), wrapped(pass)
  {
    static_pass_number = -1;
  }

  unsigned execute(function *fun) final
  {
    return wrapped->execute(fun);
  }

private:
  opt_pass *wrapped;
};

gimple_opt_pass *make_early_phiopt(gcc::context *compiler)
{
  gimple_opt_pass *pass = make_pass_phiopt(compiler);
  pass->set_pass_param(0, true);
  return pass;
}

/* Variables whose address is no longer taken become SSA values.  */
gimple_opt_pass *make_releasing_dce(gcc::context *compiler)
{
  gimple_opt_pass *pass = make_pass_dce(compiler);
  pass->todo_flags_finish |= TODO_update_address_taken;
  return pass;
}

} // namespace

opt_pass *make_cleanup_passes(gcc::context *compiler)
{
  opt_pass *first = nullptr, **link = &first;
  for (auto make :
       {make_pass_fixup_cfg, make_pass_remove_cgraph_callee_edges, make_pass_ccp,
        make_pass_forwprop, make_pass_copy_prop, make_releasing_dce, make_pass_phiprop,
        make_pass_copy_prop, make_releasing_dce, make_pass_sra_early, make_pass_forwprop,
        make_pass_ccp, make_pass_copy_prop, make_releasing_dce, make_early_phiopt, make_pass_dce}) {
    *link = new forced_pass(make(compiler), compiler);
    link = &(*link)->next;
  }
  return first;
}
