/* The entry point: checks GCC's version, reads the options, and registers the callbacks and the
   passes.

   SPDX-License-Identifier: GPL-3.0-or-later  */
#include "gcc.h"

#include <context.h>
#include <plugin-version.h>
#include <tree-cfgcleanup.h>

#include "diagnostics.h"
#include "discover.h"
#include "emitter.h"
#include "marker.h"
#include "normalise.h"
#include "options.h"
#include "pragma.h"
#include "promise.h"
#include "report.h"
#include "target.h"
#include "transform.h"

int plugin_is_GPL_compatible;

namespace
{

/* Whether the function that is going through the passes has nests.  */
bool is_selected;

pass_data describe_pass(const char *name, optgroup_flags_t group)
{
  return {GIMPLE_PASS, name, group, TV_PLUGIN_RUN, PROP_cfg | PROP_ssa, 0, 0, 0, 0};
}

/* Runs right after early inlining.  Before it, operator[] is still a call; later, loops are
   rotated, unrolled or turned into memset, and variables have lost their names.  */
struct normalise_pass : gimple_opt_pass {
  normalise_pass() : gimple_opt_pass(describe_pass("polyplug_inline", OPTGROUP_NONE), g)
  {
  }

  bool gate(function *fun) final
  {
    tell_postponed_messages(fun->decl);
    is_selected = !is_kernel(fun->decl) && (has_markers() || has_candidate_loops());
    return is_selected && !obstructing_flag();
  }

  unsigned execute(function *) final
  {
    if (!sub)
      sub = make_cleanup_passes(m_ctxt);
    return inline_helpers();
  }
};

struct transform_pass : gimple_opt_pass {
  transform_pass() : gimple_opt_pass(describe_pass("polyplug", OPTGROUP_LOOP), g)
  {
  }

  bool gate(function *) final
  {
    return is_selected;
  }

  unsigned execute(function *) final
  {
    loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
    calculate_dominance_info(CDI_DOMINATORS);
    if (requested.automatic)
      bound_loops();
    transform_unmarked_nests(transform_marked_nests());
    loop_optimizer_finalize();
    free_dominance_info(CDI_DOMINATORS);
    cleanup_tree_cfg();
    cgraph_edge::rebuild_edges();
    return TODO_update_ssa;
  }
};

void register_pass_after(const char *plugin, const char *previous, opt_pass *pass)
{
  register_pass_info place = {pass, previous, 1, PASS_POS_INSERT_AFTER};
  register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &place);
}

/* plugin_default_version_check also compares configure's arguments, which installers rewrite.  */
bool check_version(const plugin_gcc_version *running)
{
  if (strcmp(running->basever, gcc_version.basever) == 0 &&
      strcmp(running->datestamp, gcc_version.datestamp) == 0)
    return true;
  fprintf(stderr,
          "polyplug: error: this plugin was built for GCC %s (%s), but is loaded into GCC %s (%s); "
          "rebuild it with 'make CC=' and the name of this compiler\n",
          gcc_version.basever, gcc_version.datestamp, running->basever, running->datestamp);
  return false;
}

void start_optimising(void *, void *)
{
  mute_warnings(is_kernel(current_function_decl));
}

void finish_optimising(void *, void *)
{
  mute_warnings(false);
}

void finish_compilation(void *, void *)
{
  tell_postponed_messages(NULL_TREE);
}

} // namespace

int plugin_init(plugin_name_args *plugin_info, plugin_gcc_version *version)
{
  if (!check_version(version) || !parse_options(plugin_info))
    return 1;
  const char *name = plugin_info->base_name;
  static struct plugin_info info = {PP_VERSION, options_help()};
  register_callback(name, PLUGIN_INFO, nullptr, &info);
  register_callback(name, PLUGIN_PRAGMAS, register_pragmas, nullptr);
  if (requested.disabled)
    return 0;
  register_callback(name, PLUGIN_PRE_GENERICIZE, bind_pragmas, nullptr);
  register_callback(name, PLUGIN_FINISH_PARSE_FUNCTION, finish_parsed_function, nullptr);
  register_callback(name, PLUGIN_ALL_PASSES_START, start_optimising, nullptr);
  register_callback(name, PLUGIN_ALL_PASSES_END, finish_optimising, nullptr);
  register_callback(name, PLUGIN_START_UNIT, start_report, nullptr);
  register_callback(name, PLUGIN_FINISH, finish_report, nullptr);
  register_callback(name, PLUGIN_FINISH, finish_compilation, nullptr);
  register_pass_after(name, "einline", new transform_pass);
  register_pass_after(name, "einline", new normalise_pass);
  return 0;
}
