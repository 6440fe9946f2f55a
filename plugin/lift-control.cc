/* Lifts control flow: branches become predicates, and phis selections or carried variables.

   A loop's test is made of the blocks from which an iteration can still leave; its body is the
   rest.  After the loop its test is lifted once more, on the final values of the carried variables
   and with the way into the body barred.  That tells which exit was taken, and defines whatever the
   code after the loop uses.  */
#include "lifter.h"

#include "diagnostics.h"
#include "spelling.h"

namespace
{

basic_block dominator(basic_block block)
{
  return get_immediate_dominator(CDI_DOMINATORS, block);
}

std::vector<gphi *> value_phis(basic_block block)
{
  std::vector<gphi *> phis;
  for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
    if (!virtual_operand_p(gimple_phi_result(at.phi())))
      phis.push_back(at.phi());
  return phis;
}

/* The header, and the blocks on a path from there to an exit.  */
std::vector<basic_block> test_blocks(loop_p lifted)
{
  std::vector<basic_block> blocks = {lifted->header};
  std::set<basic_block> seen = {lifted->header};
  for (edge exit : get_loop_exit_edges(lifted))
    if (seen.insert(exit->src).second)
      blocks.push_back(exit->src);
  for (size_t i = 1; i < blocks.size(); i++)
    for (edge arriving : blocks[i]->preds)
      if (seen.insert(arriving->src).second)
        blocks.push_back(arriving->src);
  return blocks;
}

/* EXPR and all that it is made of.  */
void collect_parts(const pp_expr *expr, std::set<const void *> &parts)
{
  if (parts.insert(expr->op == PP_VAR ? (const void *)expr->var : expr).second)
    for (int i = 0; i < expr->n_args; i++)
      collect_parts(expr->args[i], parts);
}

bool has_store(basic_block block)
{
  bool found = false;
  for_each_statement(block, [&](gimple *stmt) {
    found |= !is_a<gphi *>(stmt) && gimple_store_p(stmt) && !gimple_clobber_p(stmt);
  });
  return found;
}

} // namespace

lifter::course lifter::course_of(const part &within, edge taken)
{
  loop_p from = taken->src->loop_father;
  if (from != within.owner && bodies.count(from) && bodies[from] == taken->dest)
    return course::never;
  if (!within.owner)
    return taken == source.exit ? course::leaves : course::stays;
  bool leaves = taken->dest == within.owner->header ||
                !flow_bb_inside_loop_p(within.owner, taken->dest) ||
                (within.is_test && taken->src == bodies[within.owner]);
  return leaves ? course::leaves : course::stays;
}

/* A topological order that keeps the arms of a branch together, the true one first.  */
std::vector<basic_block> lifter::sort_blocks(part &within)
{
  std::map<basic_block, int> waiting_for;
  std::vector<basic_block> pending = {within.start}, order;
  while (!pending.empty()) {
    basic_block block = pending.back();
    pending.pop_back();
    if (is_header(block) && block->loop_father != within.owner)
      bodies[block->loop_father] = find_body(block->loop_father);
    if (ctx->refusal)
      return {};
    for (edge taken : block->succs)
      if (course_of(within, taken) == course::stays && waiting_for[taken->dest]++ == 0)
        pending.push_back(taken->dest);
  }
  for (pending = {within.start}; !pending.empty();) {
    basic_block block = pending.back();
    pending.pop_back();
    within.rank[block] = (int)order.size();
    order.push_back(block);
    for (bool is_true : {false, true})
      for (edge taken : block->succs)
        if (((taken->flags & EDGE_TRUE_VALUE) != 0) == is_true &&
            course_of(within, taken) == course::stays && --waiting_for[taken->dest] == 0)
          pending.push_back(taken->dest);
  }
  return order;
}

bool lifter::always_reaches(const part &within, basic_block from, basic_block to)
{
  std::vector<basic_block> pending = {from};
  std::set<basic_block> seen = {to};
  while (!pending.empty()) {
    basic_block block = pending.back();
    pending.pop_back();
    for (edge taken : block->succs) {
      course where = course_of(within, taken);
      if (where == course::leaves ||
          (where == course::stays && within.rank.at(taken->dest) > within.rank.at(to)))
        return false;
      if (where == course::stays && seen.insert(taken->dest).second)
        pending.push_back(taken->dest);
    }
  }
  return true;
}

pp_expr *lifter::both(pp_expr *first, pp_expr *second)
{
  return !first ? second : !second ? first : pp_binary(ctx, PP_AND_THEN, first, second);
}

/* Here NULL is never.  */
pp_expr *lifter::either(pp_expr *first, pp_expr *second)
{
  return first ? pp_binary(ctx, PP_OR_ELSE, first, second) : second;
}

/* Whether the current predicate is CONDITION, or was made by narrowing it.  */
bool lifter::runs_only_if(const pp_expr *condition) const
{
  const pp_expr *weaker = predicate;
  while (weaker && weaker != condition)
    weaker = weaker->op == PP_AND_THEN ? weaker->args[0] : nullptr;
  return weaker == condition;
}

void lifter::lift_switch(gswitch *choice)
{
  enum { case_limit = 64 };
  if (gimple_switch_num_labels(choice) > case_limit) {
    refuse(pp_format(ctx, "this 'switch' has more than %d cases; use a table", case_limit));
    return;
  }
  tree index = gimple_switch_index(choice);
  auto compare = [&](tree_code code, tree label) {
    return comparison(code, index, fold_convert(TREE_TYPE(index), label));
  };
  for (edge taken : gimple_bb(choice)->succs)
    cases[taken] = nullptr;
  edge otherwise = gimple_switch_default_edge(cfun, choice);
  pp_expr *any = nullptr;
  for (unsigned i = 1; i < gimple_switch_num_labels(choice); i++) {
    tree label = gimple_switch_label(choice, i);
    edge taken = gimple_switch_edge(cfun, choice, i);
    if (taken == otherwise)
      continue;
    pp_expr *matches = CASE_HIGH(label) ? compare(GE_EXPR, CASE_LOW(label)) : nullptr;
    matches = both(matches, matches ? compare(LE_EXPR, CASE_HIGH(label))
                                    : compare(EQ_EXPR, CASE_LOW(label)));
    cases[taken] = either(cases[taken], matches);
    any = either(any, matches);
  }
  cases[otherwise] = any ? negation(any) : nullptr;
}

/* When control gets to TO, given that it got to FROM, which dominates it.  */
pp_expr *lifter::path_condition(basic_block from, basic_block to)
{
  return from == to ? nullptr : both(path_condition(from, dominator(to)), conditions[to].local);
}

pp_expr *lifter::edge_condition(const part &within, basic_block from, edge taken)
{
  pp_expr *path = path_condition(from, taken->src), *branch = conditions[taken->src].branch;
  for (edge other : taken->src->succs)
    if (other != taken && course_of(within, other) != course::never)
      return both(path, cases.count(taken)               ? cases[taken]
                        : taken->flags & EDGE_TRUE_VALUE ? branch
                                                         : negation(branch));
  return path;
}

pp_expr *lifter::local_condition(const part &within, basic_block block)
{
  if (block == within.start || always_reaches(within, dominator(block), block))
    return nullptr;
  pp_expr *any = nullptr;
  for (edge arriving : block->preds)
    if (within.rank.count(arriving->src))
      any = either(any, edge_condition(within, dominator(block), arriving));
  return any;
}

void lifter::lift_joins(const part &within, basic_block block)
{
  for (gphi *phi : value_phis(block)) {
    location = block_location(dominator(block), location);
    std::vector<pp_expr *> arms;
    for (edge arriving : block->preds)
      arms.push_back(value(gimple_phi_arg_def(phi, arriving->dest_idx)));
    /* The commonest value needs no condition, so that `if (a && b)` tests just that.  */
    pp_expr *common = *std::max_element(arms.begin(), arms.end(), [&](pp_expr *a, pp_expr *b) {
      return std::count(arms.begin(), arms.end(), a) < std::count(arms.begin(), arms.end(), b);
    });
    pp_expr *result = common;
    for (edge arriving : block->preds) {
      pp_expr *arm = arms[arriving->dest_idx];
      if (arm == common)
        continue;
      pp_expr *taken = edge_condition(within, dominator(block), arriving);
      result = selection(taken, arm, result);
    }
    define(gimple_phi_result(phi), result);
  }
}

/* In a test, the phis of the body's first block go to FOLLOWING.  */
void lifter::lift_part(part within, pp_instruction_list *following)
{
  for (basic_block block : sort_blocks(within)) {
    bool is_start = block == within.start,
         is_body = within.is_test && block == bodies[within.owner];
    block_conditions &known = conditions[block];
    known.local = local_condition(within, block);
    known.predicate =
        is_start ? nullptr : both(conditions[dominator(block)].predicate, known.local);
    list = is_body ? following : within.list;
    predicate = is_body ? nullptr : known.predicate;
    if (is_header(block) && block->loop_father != within.owner) {
      lift_loop(block->loop_father);
      known = {local_condition(within, block), predicate, nullptr};
    } else if (!is_start || !within.owner) {
      lift_joins(within, block);
    }
    for_each_statement(block, [&](gimple *stmt) {
      if (!is_body && !ctx->refusal)
        lift_statement(stmt);
    });
    if (ctx->refusal)
      return;
  }
}

/* The one block by which the test of a loop goes on to the body.  */
basic_block lifter::find_body(loop_p lifted)
{
  std::vector<basic_block> test = test_blocks(lifted);
  std::set<basic_block> onward;
  bool is_plain = true;
  basic_block last_exit = lifted->header;
  for (basic_block block : test) {
    is_plain &= block->loop_father == lifted && !has_store(block);
    for (edge taken : block->succs)
      if (!flow_bb_inside_loop_p(lifted, taken->dest))
        last_exit = dominated_by_p(CDI_DOMINATORS, block, last_exit) ? block : last_exit;
      else if (std::find(test.begin(), test.end(), taken->dest) == test.end())
        onward.insert(taken->dest);
  }
  location = block_location(last_exit, location);
  if (lifted->simduid || (source.unrequested && lifted->force_vectorize))
    refuse("this loop belongs to '#pragma omp simd'; use the step 'simd' instead");
  else if (!is_plain || onward.size() != 1)
    refuse("a 'break' or other exit ends the loop here, in the middle of an iteration; bound the "
           "loop in its header, or skip the work with 'if'");
  return ctx->refusal ? nullptr : *onward.begin();
}

/* The carried variable that the test depends on, and that no store or load defines.  */
const char *lifter::counter_name(loop_p lifted, const pp_nest_loop *result)
{
  if (loop_names.count(lifted))
    return loop_names[lifted];
  std::set<const void *> tested;
  collect_parts(result->condition, tested);
  const char *name = nullptr;
  PP_EACH (carried, result->carried)
    if (carried.inside->name && tested.count(carried.inside) &&
        (!name || carried.next->op == PP_ADD))
      name = carried.inside->name;
  return name ? name : pp_format(ctx, "loop%d", LOCATION_LINE((location_t)result->location));
}

pp_nest_loop *lifter::open_loop()
{
  pp_nest_loop *result = PP_NEW(ctx, pp_nest_loop);
  result->location = location;
  PP_PUSH(
      ctx, *list,
      pp_instruction{PP_INSTRUCTION_LOOP, location, predicate, nullptr, nullptr, nullptr, result});
  return result;
}

void lifter::lift_loop(loop_p lifted)
{
  location = block_location(lifted->header, location);
  pp_instruction_list *outer_list = list;
  pp_expr *entered = predicate;
  pp_nest_loop *result = open_loop();
  result->pragmas = loop_pragmas[lifted];
  std::vector<gphi *> phis = value_phis(lifted->header);
  for (gphi *phi : phis) {
    tree name = gimple_phi_result(phi);
    const char *spelling = keep(variable_name(name));
    pp_carried carried = {pp_var_new(ctx, type_of(name), spelling),
                          pp_var_new(ctx, type_of(name), spelling),
                          value(PHI_ARG_DEF_FROM_EDGE(phi, loop_preheader_edge(lifted))), nullptr};
    PP_PUSH(ctx, result->carried, carried);
    values[name] = pp_ref(ctx, carried.inside);
  }
  carry_residents(lifted, result);
  basic_block body = bodies[lifted];
  lift_part({lifted, true, lifted->header, &result->test, {}}, &result->body);
  result->condition = conditions[body].predicate;
  if (!result->condition)
    refuse("this loop never ends");
  if (!ctx->refusal)
    lift_part({lifted, false, body, &result->body, {}});
  if (ctx->refusal)
    return;
  for (size_t i = 0; i < phis.size(); i++)
    result->carried.at[i].next = value(PHI_ARG_DEF_FROM_EDGE(phis[i], loop_latch_edge(lifted)));
  for (size_t i = 0; i < phis.size(); i++)
    values[gimple_phi_result(phis[i])] = pp_ref(ctx, result->carried.at[i].after);
  list = outer_list;
  predicate = entered;
  leave_residents(lifted, result->carried.at + phis.size());
  result->name = counter_name(lifted, result);
}
