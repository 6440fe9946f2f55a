/* Inlines the calls in nests, at -O0 too: operator[], size(), std::min and the user's helpers.  A
   helper is inlined only if no call that cannot be modelled comes with it.  */
#include "normalise.h"

#include <diagnostic-core.h>
#include <tree-inline.h>

#include "calls.h"
#include "options.h"
#include "promise.h"
#include "span.h"

namespace
{

/* How many statements one call may bring in, under a pragma and without one.  */
enum { requested_size_limit = 5000, unrequested_size_limit = 300, depth_limit = 32 };

bool may_inline(cgraph_edge *call, cgraph_node *callee)
{
  tree decl = callee->decl, caller = current_function_decl;
  function *body = DECL_STRUCT_FUNCTION(decl);
  return callee->has_gimple_body_p() && body && gimple_in_ssa_p(body) && decl != caller &&
         call->callee->get_availability(cgraph_node::get(caller)) > AVAIL_INTERPOSABLE &&
         cgraph_inline_failed_type(call->inline_failed) != CIF_FINAL_ERROR &&
         !callee->calls_comdat_local && !copy_forbidden(body) && !stdarg_p(TREE_TYPE(decl)) &&
         !lookup_attribute("noinline", DECL_ATTRIBUTES(decl)) &&
         gimple_call_fntype(call->call_stmt) &&
         types_compatible_p(gimple_call_fntype(call->call_stmt), TREE_TYPE(decl)) &&
         opts_for_fn(decl) == opts_for_fn(caller) &&
         targetm.target_option.can_inline_p(caller, decl);
}

/* Once a helper is inlined, a failed assertion may turn out to be dead code, and the size that
   std::copy hands to memmove may turn out to be whole elements.  */
bool may_be_lifted(const gcall *call)
{
  return classify_call(call) != call_kind::other || gimple_call_noreturn_p(call) ||
         builtin_code(call) == BUILT_IN_MEMMOVE || builtin_code(call) == BUILT_IN_MEMSET;
}

/* Takes from ROOM what inlining CALL and the calls in it would add.  */
bool fits_inline(cgraph_edge *call, int depth, int &room)
{
  cgraph_node *callee = call->callee->ultimate_alias_target();
  if (depth > depth_limit || !may_inline(call, callee) || callee->indirect_calls ||
      n_basic_blocks_for_fn(DECL_STRUCT_FUNCTION(callee->decl)) > room)
    return false;
  for (basic_block block : blocks_of(DECL_STRUCT_FUNCTION(callee->decl)))
    for_each_statement(block, [&](gimple *stmt) {
      room = is_a<ggoto *>(stmt) || is_a<gasm *>(stmt) ? -1 : room - 1;
    });
  for (cgraph_edge *inner = callee->callees; inner && room >= 0; inner = inner->next_callee)
    if (read_marker(inner->call_stmt).call ||
        (!may_be_lifted(inner->call_stmt) && !fits_inline(inner, depth + 1, room)))
      return false;
  return room >= 0;
}

bool is_helper(cgraph_edge *call, int room)
{
  return call && call->callee && call->inline_failed && !fndecl_built_in_p(call->callee->decl) &&
         !gimple_call_noreturn_p(call->call_stmt) && fits_inline(call, 0, room);
}

/* inline_call would do, but it needs summaries that do not exist at -O0.  */
void plan_inlining(cgraph_edge *call)
{
  cgraph_node *callee = call->callee->ultimate_alias_target();
  cgraph_node *into = cgraph_node::get(current_function_decl);
  cgraph_node *copy =
      callee->create_clone(callee->decl, call->count, false, vNULL, true, into, nullptr, nullptr);
  copy->used_as_abstract_origin = callee->used_as_abstract_origin;
  copy->inlined_to = into;
  call->redirect_callee(copy);
  call->inline_failed = CIF_OK;
  DECL_POSSIBLY_INLINED(callee->decl) = true;
  for (cgraph_edge *inner = copy->callees; inner; inner = inner->next_callee)
    if (is_helper(inner, requested_size_limit))
      plan_inlining(inner);
}

void plan_marked_calls(const std::vector<marker> &markers)
{
  cgraph_node *node = cgraph_node::get(current_function_decl);
  split_at_markers(markers);
  calculate_dominance_info(CDI_DOMINATORS);
  for (const marker &pragma : markers)
    if (pragma.is_pragma())
      for (basic_block block : span_of(pragma, markers).blocks)
        for_each_statement(block, [&](gimple *stmt) {
          if (is_gimple_call(stmt) && is_helper(node->get_edge(stmt), requested_size_limit))
            plan_inlining(node->get_edge(stmt));
        });
}

void plan_unmarked_calls()
{
  std::set<loop_p> hopeless = hopeless_loops();
  for (cgraph_edge *call = cgraph_node::get(current_function_decl)->callees; call;
       call = call->next_callee) {
    loop_p around = gimple_bb(call->call_stmt)->loop_father;
    if (loop_outer(around) && !hopeless.count(around) && is_helper(call, unrequested_size_limit))
      plan_inlining(call);
  }
}

bool is_obstacle(gimple *stmt)
{
  if (auto *call = dyn_cast<gcall *>(stmt))
    return classify_call(call) == call_kind::other &&
           !is_helper(cgraph_node::get(current_function_decl)->get_edge(call),
                      unrequested_size_limit);
  return is_a<gasm *>(stmt) || is_a<gswitch *>(stmt) ||
         (is_a<gcond *>(stmt) && leaves_on_data(gimple_bb(stmt)));
}

} // namespace

std::set<loop_p> hopeless_loops()
{
  std::set<loop_p> hopeless;
  for (basic_block block : blocks_of(cfun))
    for_each_statement(block, [&](gimple *stmt) {
      loop_p around = block->loop_father;
      if (loop_outer(around) && !hopeless.count(around) && is_obstacle(stmt))
        for (; around; around = loop_outer(around))
          hopeless.insert(around);
    });
  return hopeless;
}

unsigned inline_helpers()
{
  /* The early inliner leaves the edges of calls that it found dead.  Like it, we keep no references
     to statements that may die.  */
  cgraph_edge::rebuild_edges();
  cgraph_node::get(current_function_decl)->remove_all_references();
  if (has_markers())
    plan_marked_calls(all_markers());
  if (requested.automatic)
    plan_unmarked_calls();
  /* After an error GCC inlines nothing more, and at -O0 it would blame us for each always_inline
     call that is left.  */
  int level = optimize;
  optimize = seen_error() ? 1 : level;
  unsigned todo = optimize_inline_calls(current_function_decl);
  optimize = level;
  return todo | TODO_cleanup_cfg;
}
