/* Finds the nests of a function, and takes each through the core.  */
#include "transform.h"

#include "diagnostics.h"
#include "install.h"
#include "lift.h"
#include "options.h"
#include "report.h"
#include "target.h"

extern "C" {
#include "base/print.h"
#include "nest/print.h"
}

namespace
{

/* How many adjacent loops the option `auto` takes as one nest.  */
enum { run_limit = 16 };

using loop_list = std::vector<loop_p>;

/* False if something in the nest cannot be modelled, so that its parts are worth a try.  */
bool transform(const span &source, const marker *pragma)
{
  context_ptr owner(pp_context_new());
  pp_context *ctx = owner.get();
  pp_options options = core_options();
  const pp_nest *nest = lift(ctx, source, pragma);
  if (!nest) {
    pp_say_unproven(ctx, source.location, source.unrequested);
    if (unit_report)
      pp_report_unlifted(unit_report, ctx, source.location);
  } else if (requested.dump) {
    pp_nest_print(stderr, nest);
  }
  const pp_program *program = nest ? pp_compile(ctx, &options, nest) : nullptr;
  tell_messages(ctx);
  if (program && requested.dump)
    pp_program_print(stderr, program);
  if (program && !seen_error())
    install(ctx, source, nest, program);
  calculate_dominance_info(CDI_DOMINATORS);
  return program || !ctx->refusal;
}

/* Outer pragmas come first.  Returns the loops that have one.  */
std::set<loop_p> transform_marked_nests()
{
  std::vector<marker> markers = all_markers();
  split_at_markers(markers);
  std::set<int> done;
  std::set<loop_p> marked;
  for (const marker &pragma : markers) {
    if (!pragma.is_pragma() || done.count(pragma.id))
      continue;
    span source = span_of(pragma, markers);
    for (basic_block block : source.blocks)
      if (is_header(block))
        marked.insert(block->loop_father);
    if (transform(source, &pragma))
      for (const marker &inner : source.markers())
        done.insert(inner.id);
  }
  return marked;
}

/* Finds the largest nests that can be modelled, for the option `auto`.  */
struct nest_finder {
  std::set<loop_p> marked;

  bool is_free(loop_p candidate) const;
  void transform_run(const loop_list &run);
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

/* A single loop has nothing to gain but threads.  */
bool is_promising(loop_p candidate)
{
  return candidate->inner || flag_openmp || requested.ignore_profit;
}

bool nest_finder::is_free(loop_p candidate) const
{
  return std::none_of(marked.begin(), marked.end(), [&](loop_p other) {
    return other == candidate || flow_loop_nested_p(candidate, other);
  });
}

void nest_finder::transform_run(const loop_list &run)
{
  if (std::none_of(run.begin(), run.end(), is_promising))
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
  for (loop_p candidate = current_loops->tree_root->inner; candidate; candidate = candidate->next)
    if (is_promising(candidate))
      return true;
  return false;
}

void transform_function()
{
  loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
  calculate_dominance_info(CDI_DOMINATORS);
  nest_finder finder = {transform_marked_nests()};
  remove_markers();
  if (has_candidate_loops())
    finder.transform_inside(current_loops->tree_root);
  loop_optimizer_finalize();
  free_dominance_info(CDI_DOMINATORS);
}
