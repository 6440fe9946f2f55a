/* Lifts a span as a whole: its pragmas, its code and its outputs.  */
#include "lifter.h"

#include <tree-ssa.h>

extern "C" {
#include "nest/prune.h"
}

#include "diagnostics.h"
#include "spelling.h"
#include "target.h"

namespace
{

bool is_used_outside(const span &nest, tree name)
{
  std::vector<gimple *> users = users_of(name);
  return std::any_of(users.begin(), users.end(), [&](gimple *user) {
    return !is_gimple_debug(user) && !nest.contains(gimple_bb(user));
  });
}

/* The variable that NAME is read from, if it is declared outside any loop.  */
tree loaded_variable(tree name)
{
  gimple *definition = SSA_NAME_DEF_STMT(name);
  tree variable = gimple_assign_load_p(definition) ? gimple_assign_rhs1(definition) : NULL_TREE;
  return variable && VAR_P(variable) && is_global_var(variable) ? variable : NULL_TREE;
}

} // namespace

lifter::lifter(pp_context *context, const span &lifted)
    : ctx(context), source(lifted), nest(PP_NEW(context, pp_nest)), location(lifted.location)
{
  nest->location = source.location;
  nest->unrequested = source.unrequested;
}

pp_expr *lifter::refuse(const char *reason)
{
  pp_refuse(ctx, location, "%s", reason);
  return pp_int(ctx, 0);
}

const char *lifter::keep(const std::string &name)
{
  return name.empty() ? nullptr : pp_format(ctx, "%s", name.c_str());
}

pp_pragma lifter::lift_pragma(const marker &pragma)
{
  pp_pragma lifted = {keep(pragma.text), user_location(pragma.call), {}};
  for (auto [name, bound] : pragma.bindings()) {
    pp_expr *meaning = nullptr;
    if (TREE_CODE(bound) == INTEGER_CST)
      meaning = constant(bound);
    else if (TREE_CODE(bound) != SSA_NAME || ssa_undefined_value_p(bound, false))
      continue;
    else if (!source.defines(bound))
      meaning = value(bound);
    else if (tree variable = loaded_variable(bound))
      meaning = input(variable, type_of(variable), name);
    if (meaning)
      PP_PUSH(ctx, lifted.bindings, pp_binding{keep(name), meaning});
  }
  return lifted;
}

void lifter::attach_pragmas(const marker *opening)
{
  loop_p around = source.entry->src->loop_father;
  std::vector<marker> markers = source.markers();
  std::map<int, loop_p> loops;
  for (const marker &found : markers)
    if (found.kind == marker_kind::iteration) {
      loops[found.id] = gimple_bb(found.call)->loop_father;
      if (*found.text)
        loop_names[loops[found.id]] = keep(found.text);
    }
  if (opening)
    markers.push_back(*opening);
  std::sort(markers.begin(), markers.end(),
            [](const marker &a, const marker &b) { return a.id > b.id; });
  for (const marker &pragma : markers) {
    if (!pragma.is_pragma())
      continue;
    location = user_location(pragma.call);
    loop_p outer = gimple_bb(pragma.call)->loop_father, marked = loops[pragma.id];
    pp_pragma lifted = lift_pragma(pragma);
    if (pragma.kind == marker_kind::block_pragma && outer == around)
      PP_PUSH(ctx, nest->pragmas, lifted);
    else if (pragma.kind == marker_kind::block_pragma)
      refuse("a block with a pragma stands inside a loop of the nest; keep one of the two pragmas");
    else if (!marked || loop_outer(marked) != outer)
      refuse("the loop after this pragma never repeats");
    else
      PP_PUSH(ctx, loop_pragmas[marked], lifted);
  }
}

void lifter::lift_outputs()
{
  for (basic_block block : source.blocks)
    for_each_statement(block, [&](gimple *stmt) {
      tree name = defined_value(stmt);
      if (!name || !is_used_outside(source, name))
        return;
      pp_output output = {pp_var_new(ctx, type_of(name), keep(variable_name(name))), value(name)};
      output.var->host = name;
      PP_PUSH(ctx, nest->outputs, output);
    });
}

pp_nest *lifter::lift(const marker *pragma)
{
  if (const char *flag = obstructing_flag())
    refuse(pp_format(ctx, "loops are not transformed under %s", flag));
  else if (cfun->calls_setjmp || cfun->has_nonlocal_label)
    refuse("the function calls 'setjmp'; move the nest into a function of its own");
  else if (cgraph_node::get(current_function_decl)->offloadable)
    refuse("the nest is compiled for an offload device too");
  else if (check_closed(ctx, source))
    attach_pragmas(pragma);
  if (!ctx->refusal && !source.blocks.empty()) {
    open_residents();
    lift_part({nullptr, false, source.entry->dest, &nest->body, {}});
  }
  if (!ctx->refusal) {
    store_residents();
    lift_outputs();
  }
  if (ctx->refusal)
    return nullptr;
  mark_local_objects();
  pp_nest_prune(ctx, nest);
  return nest;
}

pp_nest *lift(pp_context *ctx, const span &nest, const marker *pragma)
{
  return lifter(ctx, nest).lift(pragma);
}
