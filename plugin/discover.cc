/* Finds the largest nests that can be modelled, for the option `auto`.  Adjacent loops are tried
   together, then in halves, then by the loops inside them.  */
#include "discover.h"

#include "normalise.h"
#include "options.h"
#include "promise.h"
#include "target.h"
#include "transform.h"

namespace
{

/* How many adjacent loops are taken as one nest.  */
enum { run_limit = 16 };

using loop_list = std::vector<loop_p>;

struct nest_finder {
  const std::set<loop_p> &marked, &promising;

  bool is_free(loop_p candidate) const;
  void transform_run(loop_list run);
  void transform_inside(loop_p outer);
};

/* The edge by which control goes on after LAST, or NULL if there are several.  */
edge edge_after(loop_p last)
{
  auto_vec<edge> exits = get_loop_exit_edges(last);
  if (exits.length() <= 1)
    return exits.is_empty() ? nullptr : exits[0];
  basic_block next = exits[0]->dest;
  for (edge exit : exits)
    if (exit->dest != next || exit->flags & EDGE_COMPLEX)
      return nullptr;
  return EDGE_COUNT(next->preds) == exits.length() ? split_block_after_labels(next) : nullptr;
}

bool calls_out(basic_block block)
{
  bool found = false;
  for_each_statement(block, [&](gimple *stmt) { found |= is_gimple_call(stmt); });
  return found;
}

/* The loop that follows FIRST with only assignments in between, or NULL.  */
loop_p next_adjacent(loop_p first)
{
  for (edge onward = single_exit(first); onward; onward = single_succ_edge(onward->dest)) {
    basic_block block = onward->dest;
    if (is_header(block))
      return loop_outer(block->loop_father) == loop_outer(first) ? block->loop_father : nullptr;
    if (!single_pred_p(block) || !single_succ_p(block) || calls_out(block))
      break;
  }
  return nullptr;
}

bool nest_finder::is_free(loop_p candidate) const
{
  return std::none_of(marked.begin(), marked.end(), [&](loop_p other) {
    return other == candidate || flow_loop_nested_p(candidate, other);
  });
}

void nest_finder::transform_run(loop_list run)
{
  auto is_promising = [&](loop_p candidate) { return promising.count(candidate) != 0; };
  while (!run.empty() && !is_promising(run.back()))
    run.pop_back();
  run.erase(run.begin(), std::find_if(run.begin(), run.end(), is_promising));
  if (run.empty())
    return;
  edge exit = edge_after(run.back());
  if (exit && !(exit->flags & EDGE_COMPLEX) && is_free(run[0])) {
    span source = span_between(loop_preheader_edge(run[0]), exit);
    source.location = block_location(run[0]->header, DECL_SOURCE_LOCATION(current_function_decl));
    source.unrequested = true;
    if (transform(source, nullptr))
      return;
  }
  if (run.size() == 1)
    return transform_inside(run[0]);
  auto middle = run.begin() + (long)run.size() / 2;
  transform_run({run.begin(), middle});
  transform_run({middle, run.end()});
}

void nest_finder::transform_inside(loop_p outer)
{
  loop_list loops;
  std::map<loop_p, loop_p> following;
  std::set<loop_p> followers;
  for (loop_p inner = outer->inner; inner; inner = inner->next) {
    loops.push_back(inner);
    loop_p next = next_adjacent(inner);
    if (next && is_free(inner) && is_free(next))
      followers.insert(following[inner] = next);
  }
  std::sort(loops.begin(), loops.end(),
            [](loop_p a, loop_p b) { return a->header->index < b->header->index; });
  for (loop_p first : loops)
    for (loop_p next = followers.count(first) || marked.count(first) ? nullptr : first; next;) {
      loop_list run;
      for (; next && run.size() < run_limit; next = following[next])
        run.push_back(next);
      transform_run(run);
    }
}

} // namespace

bool has_candidate_loops()
{
  if (!requested.automatic || !current_loops || obstructing_flag())
    return false;
  std::set<loop_p> promising = promising_loops();
  if (promising.empty())
    return false;
  std::set<loop_p> hopeless = hopeless_loops();
  return !std::includes(hopeless.begin(), hopeless.end(), promising.begin(), promising.end());
}

void transform_unmarked_nests(const std::set<loop_p> &marked)
{
  if (requested.automatic && !obstructing_flag())
    nest_finder{marked, promising_loops()}.transform_inside(current_loops->tree_root);
}
