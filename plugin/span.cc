/* Finds the blocks between two markers or two edges.  */
#include "span.h"

#include "calls.h"
#include "diagnostics.h"

namespace
{

edge edge_before(const marker &end)
{
  return single_pred_edge(gimple_bb(end.call));
}

const marker *end_of(const marker &pragma, const std::vector<marker> &markers)
{
  auto end = std::find_if(markers.begin(), markers.end(), [&](const marker &other) {
    return other.kind == marker_kind::end && other.id == pragma.id;
  });
  return end == markers.end() ? nullptr : &*end;
}

/* The call that ends the program or throws, if LEAVING leads straight to one.  */
const gcall *failure_after(edge leaving)
{
  for (edge onward = leaving; onward && single_pred_p(onward->dest);
       onward = find_fallthru_edge(onward->dest->succs)) {
    auto *call = safe_dyn_cast<gcall *>(gsi_stmt(gsi_last_nondebug_bb(onward->dest)));
    if (call && gimple_call_noreturn_p(call))
      return call;
  }
  return nullptr;
}

bool refuse_departure(pp_context *ctx, edge leaving, location_t location)
{
  if (leaving->flags & EDGE_EH) {
    auto *call = safe_dyn_cast<gcall *>(gsi_stmt(gsi_last_nondebug_bb(leaving->src)));
    return pp_refuse(ctx, location, "%s may throw an exception; move it out of the nest",
                     call && *callee_name(call)
                         ? pp_format(ctx, "the call of '%s'", callee_name(call))
                         : "this");
  }
  const gcall *failure = failure_after(leaving);
  if (!failure)
    return pp_refuse(ctx, location,
                     "a 'break', 'return' or 'goto' leaves the nest on this condition; test before "
                     "the nest, or set a flag and test it afterwards");
  const char *name = callee_name(failure);
  location = user_location(failure);
  if (strstr(name, "throw"))
    return pp_refuse(ctx, location, "an exception may be thrown here; test before the nest%s",
                     strstr(name, "out_of_range") ? ", and use '[]' instead of 'at'" : "");
  if (strstr(name, "assert"))
    return pp_refuse(ctx, location,
                     "an assertion may fail here; test before the nest, or compile with '-D%s'",
                     strstr(name, "glibcxx") ? "_GLIBCXX_NO_ASSERTIONS" : "NDEBUG");
  return pp_refuse(ctx, location,
                   "the call of '%s' does not return; test before the nest, or set a flag and "
                   "test it afterwards",
                   name);
}

} // namespace

location_t block_location(basic_block block, location_t otherwise)
{
  for_each_statement(block, [&](gimple *stmt) {
    if (!is_a<gphi *>(stmt) && user_location(stmt) != UNKNOWN_LOCATION)
      otherwise = user_location(stmt);
  });
  return otherwise;
}

std::vector<marker> span::markers() const
{
  std::vector<marker> found;
  for (basic_block block : blocks)
    for_each_statement(block, [&](gimple *stmt) {
      if (marker read = read_marker(stmt); read.call)
        found.push_back(read);
    });
  return found;
}

void split_at_markers(const std::vector<marker> &markers)
{
  for (const marker &found : markers) {
    basic_block block = gimple_bb(found.call);
    gimple_stmt_iterator before = gsi_for_stmt(found.call);
    gsi_prev(&before);
    if (found.is_pragma())
      split_block(block, found.call);
    else if (found.kind == marker_kind::end)
      split_block(block, gsi_end_p(before) ? nullptr : gsi_stmt(before));
  }
}

span span_between(edge entry, edge exit)
{
  span nest = {entry, exit, UNKNOWN_LOCATION, false, {}, {}};
  if (entry == exit)
    return nest;
  nest.blocks.push_back(exit->src);
  nest.members.insert(exit->src);
  for (size_t i = 0; i < nest.blocks.size(); i++)
    for (edge arriving : nest.blocks[i]->preds)
      if (arriving != entry && dominated_by_p(CDI_DOMINATORS, arriving->src, entry->dest) &&
          nest.members.insert(arriving->src).second)
        nest.blocks.push_back(arriving->src);
  return nest;
}

span span_of(const marker &pragma, const std::vector<marker> &markers)
{
  edge entry = single_succ_edge(gimple_bb(pragma.call));
  span nest = {entry, nullptr, UNKNOWN_LOCATION, false, {}, {}};
  for (const marker *end = end_of(pragma, markers); end;) {
    nest = span_between(entry, edge_before(*end));
    const marker *last = end;
    end = nullptr;
    for (const marker &inner : nest.markers()) {
      const marker *later = inner.is_pragma() ? end_of(inner, markers) : nullptr;
      if (later && !nest.contains(gimple_bb(later->call)) &&
          dominated_by_p(CDI_DOMINATORS, gimple_bb(later->call), gimple_bb(last->call)))
        end = later;
    }
  }
  nest.location = user_location(pragma.call);
  return nest;
}

bool check_closed(pp_context *ctx, const span &nest)
{
  if (!nest.exit)
    return pp_refuse(ctx, nest.location, "control never reaches the end of the nest");
  for (basic_block block : nest.blocks) {
    for (edge leaving : block->succs)
      if (leaving != nest.exit && (!nest.contains(leaving->dest) || leaving->flags & EDGE_EH))
        return refuse_departure(ctx, leaving, block_location(block, nest.location));
    for (edge arriving : block->preds)
      if ((arriving != nest.entry && !nest.contains(arriving->src)) ||
          arriving->flags & (EDGE_IRREDUCIBLE_LOOP | EDGE_ABNORMAL))
        return pp_refuse(ctx, block_location(block, nest.location),
                         "a 'goto' or 'case' jumps into the middle of a loop here");
  }
  return true;
}
