/* Which loops the option `auto` spends the core's time on.  Most loops of most programs are short
   or simple, and modelling one costs more than compiling its function.  */
#include "promise.h"

#include <tree-scalar-evolution.h>
#include <tree-ssa-loop.h>
#include <tree-ssa-loop-niter.h>

#include "options.h"
#include "walk.h"

namespace
{

/* Work is counted in statements.  A loop without a bound may not be long enough to pay for threads
   unless each iteration has much to do.  */
const double short_loop = 8, unbounded_loop = 1000, call_work = 100, least_work = 1e5;

struct extent {
  int long_loops; /* how many are nested, at most */
  double work;
};

double iterations(loop_p counted)
{
  HOST_WIDE_INT bound = get_likely_max_loop_iterations_int(counted);
  gcond *test = branch_of(counted->header);
  if (bound < 0 && test && tree_fits_shwi_p(gimple_cond_rhs(test)))
    return std::max((double)tree_to_shwi(gimple_cond_rhs(test)), unbounded_loop);
  /* The counter's type alone bounds it too.  */
  return bound < 0 || bound >= INT_MAX / 64 ? unbounded_loop : (double)bound;
}

/* Whether VALUE comes from a load, within DEPTH statements, and that from a variable of WHOLE.  */
bool follows_data(loop_p whole, tree value, int depth, bool is_loaded)
{
  gimple *definition = TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : nullptr;
  basic_block block = definition ? gimple_bb(definition) : nullptr;
  if (depth == 0 || !block || block->loop_father != whole)
    return false;
  if (auto *phi = dyn_cast<gphi *>(definition))
    return block == whole->header &&
           (is_loaded || follows_data(whole, gimple_phi_arg_def(phi, 0), depth - 1, false) ||
            follows_data(whole, gimple_phi_arg_def(phi, gimple_phi_num_args(phi) - 1), depth - 1,
                         false));
  ssa_op_iter operands;
  tree operand;
  FOR_EACH_SSA_TREE_OPERAND(operand, definition, operands, SSA_OP_USE)
  {
    if (follows_data(whole, operand, depth - 1, is_loaded || gimple_assign_load_p(definition)))
      return true;
  }
  return false;
}

} // namespace

bool leaves_on_data(basic_block block)
{
  enum { depth_limit = 6 };
  gcond *branch = branch_of(block);
  loop_p whole = block->loop_father;
  return branch && loop_exits_from_bb_p(whole, block) &&
         (follows_data(whole, gimple_cond_lhs(branch), depth_limit, false) ||
          follows_data(whole, gimple_cond_rhs(branch), depth_limit, false));
}

void bound_loops()
{
  scev_initialize();
  for (loop_p counted : loops_of_function())
    estimate_numbers_of_iterations(counted);
  free_numbers_of_iterations_estimates(cfun);
  scev_finalize();
}

std::set<loop_p> promising_loops()
{
  std::vector<loop_p> loops = loops_of_function();
  if (requested.ignore_profit || loops.empty())
    return {loops.begin(), loops.end()};
  std::map<loop_p, extent> bodies;
  for (basic_block block : blocks_of(cfun)) {
    double &work = bodies[block->loop_father].work;
    for_each_statement(block, [&](gimple *stmt) { work += is_gimple_call(stmt) ? call_work : 1; });
  }
  std::set<loop_p> promising;
  std::reverse(loops.begin(), loops.end());
  for (loop_p inner : loops) {
    extent body = bodies[inner], &outer = bodies[loop_outer(inner)];
    double count = iterations(inner);
    extent whole = {body.long_loops + (count > short_loop), body.work * count};
    outer = {std::max(outer.long_loops, whole.long_loops), outer.work + whole.work};
    /* One long loop has nothing to gain but threads.  */
    if (whole.work >= least_work && whole.long_loops >= (flag_openmp ? 1 : 2))
      promising.insert(inner);
  }
  return promising;
}
