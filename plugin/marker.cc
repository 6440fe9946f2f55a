/* Building and reading markers.  */
#include "marker.h"

#include "walk.h"

namespace
{

const char payload_prefix[] = "\1polyplug:";

/* Arguments 1 and 2 are the builtin's own.  Names and values alternate after the id.  */
enum { payload_argument = 0, id_argument = 3, first_binding_argument = 4 };

tree string_literal(const std::string &text)
{
  return build_string_literal((unsigned)text.size() + 1, text.c_str());
}

} // namespace

std::string make_payload(char kind, const std::string &text)
{
  return std::string(payload_prefix) + kind + text;
}

const char *read_payload(const char *string)
{
  size_t length = sizeof payload_prefix - 1;
  return string && strncmp(string, payload_prefix, length) == 0 ? string + length : nullptr;
}

tree build_marker(location_t location, marker_kind kind, int id, const char *text,
                  const std::vector<binding> &bindings)
{
  std::vector<tree> args = {string_literal(make_payload((char)kind, text)), integer_zero_node,
                            integer_zero_node, build_int_cst(integer_type_node, id)};
  for (const binding &bound : bindings)
    args.insert(args.end(), {string_literal(bound.name), bound.value});
  tree call = build_call_expr_loc_array(location, builtin_decl_explicit(BUILT_IN_PREFETCH),
                                        (int)args.size(), args.data());
  TREE_NOTHROW(call) = true;
  /* A variable that the pragma names need not be initialised.  */
  call->base.nowarning_flag = true;
  return call;
}

marker read_marker(gimple *stmt)
{
  if (!gimple_call_builtin_p(stmt, BUILT_IN_PREFETCH) || gimple_call_num_args(stmt) <= id_argument)
    return {};
  const char *payload = read_payload(c_getstr(gimple_call_arg(stmt, payload_argument)));
  if (!payload)
    return {};
  return {(marker_kind)*payload, (int)tree_to_shwi(gimple_call_arg(stmt, id_argument)), payload + 1,
          as_a<gcall *>(stmt)};
}

std::vector<binding> marker::bindings() const
{
  std::vector<binding> list;
  for (unsigned i = first_binding_argument; i + 1 < gimple_call_num_args(call); i += 2)
    list.push_back({c_getstr(gimple_call_arg(call, i)), gimple_call_arg(call, i + 1)});
  return list;
}

/* The call graph is quicker to walk than the code, but may list calls that were deleted.  */
bool has_markers()
{
  for (cgraph_edge *call = cgraph_node::get(current_function_decl)->callees; call;
       call = call->next_callee)
    if (gimple_bb(call->call_stmt) && read_marker(call->call_stmt).call)
      return true;
  return false;
}

std::vector<marker> all_markers()
{
  std::vector<marker> list;
  for (basic_block block : blocks_of(cfun))
    for_each_statement(block, [&](gimple *stmt) {
      if (marker found = read_marker(stmt); found.call)
        list.push_back(found);
    });
  std::stable_sort(list.begin(), list.end(),
                   [](const marker &a, const marker &b) { return a.id < b.id; });
  return list;
}

void remove_markers()
{
  for (const marker &found : all_markers()) {
    gimple_stmt_iterator at = gsi_for_stmt(found.call);
    unlink_stmt_vdef(found.call);
    gsi_remove(&at, true);
    release_defs(found.call);
  }
}
