/* Finds the statements that each recorded pragma of a finished function is about, and puts markers
   around them.  */
#include "front-end.h"

#include "diagnostics.h"
#include "marker.h"
#include "pragma.h"
#include "target.h"

namespace
{

using slot_list = std::vector<tree *>;

struct recorded_pragma {
  record_kind kind;
  const char *text;
  location_t location;
  std::vector<binding> bindings;
  int id;
};

/* X, if STATEMENT is (void)X.  */
tree discarded_value(tree statement)
{
  while (statement &&
         (TREE_CODE(statement) == EXPR_STMT || TREE_CODE(statement) == CLEANUP_POINT_EXPR))
    statement = TREE_OPERAND(statement, 0);
  bool discards = statement && CONVERT_EXPR_P(statement) && TREE_TYPE(statement) == void_type_node;
  return discards ? tree_strip_any_location_wrapper(TREE_OPERAND(statement, 0)) : NULL_TREE;
}

location_t statement_location(tree statement)
{
  while (TREE_CODE(statement) == CLEANUP_POINT_EXPR)
    statement = TREE_OPERAND(statement, 0);
  return EXPR_LOCATION(statement);
}

recorded_pragma read_record(tree statement)
{
  tree value = discarded_value(statement);
  const char *payload =
      value && TREE_CODE(value) == STRING_CST ? read_payload(TREE_STRING_POINTER(value)) : nullptr;
  if (!payload)
    return {};
  return {(record_kind)*payload, payload + 1, statement_location(statement), {}, 0};
}

slot_list statements_of(tree list)
{
  slot_list slots;
  for (tree_stmt_iterator at = tsi_start(list); !tsi_end_p(at); tsi_next(&at))
    if (TREE_CODE(tsi_stmt(at)) != DEBUG_BEGIN_STMT)
      slots.push_back(tsi_stmt_ptr(at));
  return slots;
}

/* The index after the record at INDEX and its names.  */
size_t skip_record(const slot_list &slots, size_t index)
{
  for (index++; index + 1 < slots.size() && read_record(*slots[index]).kind == record_kind::name;)
    index += 2;
  return index;
}

/* The first index from INDEX that is not part of a stack of pragmas.  */
size_t skip_pragmas(const slot_list &slots, size_t index)
{
  while (index < slots.size() && read_record(*slots[index]).kind == record_kind::pragma)
    index = skip_record(slots, index);
  return index;
}

/* Appends the statements in *SLOT, looking through scopes.  */
void flatten(tree *slot, slot_list &flat)
{
  if (TREE_CODE(*slot) == STATEMENT_LIST)
    for (tree *inner : statements_of(*slot))
      flatten(inner, flat);
  else if (TREE_CODE(*slot) == BIND_EXPR)
    flatten(&BIND_EXPR_BODY(*slot), flat);
  else if (TREE_CODE(*slot) == CLEANUP_STMT)
    flatten(&CLEANUP_BODY(*slot), flat);
  else
    flat.push_back(slot);
}

bool is_for(const tree *slot)
{
  return TREE_CODE(*slot) == FOR_STMT;
}

/* Whether STATEMENT, which precedes LOOP in the tree, does so in the source too.  */
bool is_written_before(tree statement, tree loop)
{
  location_t location = statement_location(statement);
  /* After `#pragma GCC unroll`, C++ places a loop at the end of its initialisation.  */
  if (FOR_COND(loop) && TREE_CODE(FOR_COND(loop)) == ANNOTATE_EXPR &&
      LOCATION_LINE(location) == EXPR_LINENO(loop))
    return false;
  return location != UNKNOWN_LOCATION &&
         linemap_compare_locations(line_table, location, EXPR_LOCATION(loop)) > 0;
}

/* The first N `for` statements from SLOTS[INDEX] on.  None unless one comes first.  Its
   initialisation precedes it in the tree, but not in the source.  */
slot_list leading_loops(const slot_list &slots, size_t index, size_t n)
{
  slot_list flat, loops;
  for (size_t i = index; i < slots.size() && loops.size() < n; i++) {
    size_t known = flat.size();
    flatten(slots[i], flat);
    std::copy_if(flat.begin() + (long)known, flat.end(), std::back_inserter(loops), is_for);
    bool is_longer_block = TREE_CODE(*slots[i]) == BIND_EXPR && !flat.empty() &&
                           (loops.size() != 1 || flat.back() != loops[0]);
    if (i == index && is_longer_block)
      return {};
  }
  for (size_t i = 0; !loops.empty() && flat[i] != loops[0]; i++)
    if (is_written_before(*flat[i], *loops[0]))
      return {};
  loops.resize(std::min(n, loops.size()));
  return loops;
}

tree find_loop(tree *node, int *, void *)
{
  tree_code code = TREE_CODE(*node);
  return code == FOR_STMT || code == WHILE_STMT || code == DO_STMT ? *node : NULL_TREE;
}

/* Whether *SLOT is a { } block with a loop in it.  C gives `if` and `while` a scope too.  */
bool is_block_with_loop(tree *slot)
{
  if (TREE_CODE(*slot) != BIND_EXPR || !walk_tree_without_duplicates(slot, find_loop, nullptr))
    return false;
  slot_list flat;
  flatten(slot, flat);
  return is_for(flat.back()) || statement_location(*flat.back()) != EXPR_LOCATION(*slot);
}

tree sequence(tree first, tree second)
{
  tree list = NULL_TREE;
  append_to_statement_list_force(first, &list);
  append_to_statement_list_force(second, &list);
  return list;
}

/* From GCC 16 on, constant evaluation sees the markers, and must skip them.  */
tree run_time_marker(location_t location, marker_kind kind, int id, const char *text = "",
                     const std::vector<binding> &bindings = {})
{
  tree call = build_marker(location, kind, id, text, bindings);
  if (!c_dialect_cxx() || !DECL_DECLARED_CONSTEXPR_P(current_function_decl))
    return call;
  tree is_constant = lookup_name(get_identifier("__builtin_is_constant_evaluated"));
  return build3_loc(location, COND_EXPR, void_type_node, build_call_expr(is_constant, 0), void_node,
                    call);
}

void mark_iteration(tree loop, int id, const char *name)
{
  tree call = run_time_marker(EXPR_LOCATION(loop), marker_kind::iteration, id, name);
  FOR_EXPR(loop) = FOR_EXPR(loop)
                       ? build2(COMPOUND_EXPR, TREE_TYPE(FOR_EXPR(loop)), call, FOR_EXPR(loop))
                       : call;
}

tree find_hidden_iterator(tree *node, int *, void *)
{
  bool found = VAR_P(*node) && DECL_ARTIFICIAL(*node) && DECL_NAME(*node) &&
               strstr(IDENTIFIER_POINTER(DECL_NAME(*node)), "__for_begin");
  return found ? *node : NULL_TREE;
}

tree find_declared_name(tree *node, int *, void *)
{
  return TREE_CODE(*node) == DECL_EXPR ? DECL_NAME(DECL_EXPR_DECL(*node)) : NULL_TREE;
}

/* A range-based loop goes by the name of its variable.  */
void name_range_loop(tree loop)
{
  if (walk_tree_without_duplicates(&FOR_COND(loop), find_hidden_iterator, nullptr))
    if (tree name = walk_tree_without_duplicates(&FOR_BODY(loop), find_declared_name, nullptr))
      mark_iteration(loop, 0, IDENTIFIER_POINTER(name));
}

/* False after an error.  */
bool survey(const recorded_pragma &recorded, pp_pragma_reach &reach)
{
  context_ptr owner(pp_context_new());
  pp_context *ctx = owner.get();
  pp_pragma pragma = {recorded.text, recorded.location, {}};
  for (const binding &bound : recorded.bindings) {
    pp_expr *value = tree_fits_shwi_p(bound.value)
                         ? pp_int(ctx, tree_to_shwi(bound.value))
                         : pp_ref(ctx, pp_var_new(ctx, pp_index, bound.name));
    PP_PUSH(ctx, pragma.bindings, pp_binding{bound.name, value});
  }
  pp_options options = core_options();
  if (pp_pragma_survey(ctx, &options, &pragma, &reach))
    return true;
  if (cpp_get_options(parse_in)->preprocessed)
    pp_say(ctx, PP_NOTE, recorded.location,
           "macros in a pragma are expanded only if the plugin is loaded for preprocessing too");
  postpone_messages(ctx);
  return false;
}

/* Erases the record at SLOTS[INDEX] and its names.  */
recorded_pragma take_record(const slot_list &slots, size_t index)
{
  recorded_pragma recorded = read_record(*slots[index]);
  /* Lambdas and nested functions may be inlined, so ids are unique in the file.  They grow from
     outer pragmas to inner ones, and within a stack towards the loop.  */
  static int last_id;
  recorded.id = ++last_id;
  size_t end = skip_record(slots, index);
  for (size_t i = index + 1; i < end; i += 2)
    if (tree value = named_value(discarded_value(*slots[i + 1])))
      recorded.bindings.push_back({read_record(*slots[i]).text, value});
  for (size_t i = index; i < end; i++)
    *slots[i] = build_empty_stmt(UNKNOWN_LOCATION);
  return recorded;
}

tree find_directive(tree *node, int *, void *)
{
  tree_code code = TREE_CODE(*node);
  return code == OMP_FOR || code == OMP_SIMD ? *node : NULL_TREE;
}

/* NEXT is the statement that follows, or NULL.  */
void reject_position(const recorded_pragma &recorded, bool allows_block, tree *next)
{
  std::string text = "this pragma must be followed by a 'for' loop";
  if (allows_block)
    text += ", or by a block that holds a loop";
  if (next && walk_tree_without_duplicates(next, find_directive, nullptr))
    text += "; instead of an OpenMP directive, use the step 'parallel' or 'simd'";
  else if (!next && BUILDING_GCC_MAJOR < 12 && !c_dialect_cxx())
    text += "; with this GCC, a body that starts with a pragma needs braces";
  postpone_error(recorded.location, text);
}

/* The statements of a coroutine have moved to a function that gets no PLUGIN_PRE_GENERICIZE.  */
bool is_coroutine_body(tree node)
{
  return TREE_CODE(node) == FUNCTION_DECL && DECL_ARTIFICIAL(node) && DECL_SAVED_TREE(node) &&
         c_dialect_cxx() && DECL_LANG_SPECIFIC(node) && DECL_COROUTINE_P(node) &&
         node != current_function_decl;
}

class binder
{
public:
  void bind(tree function);

private:
  /* Markers that go before *FIRST and after *LAST.  */
  struct bracket {
    tree *first, *last;
    tree begin, end;
  };
  struct opening {
    recorded_pragma recorded;
    tree *slot;
  };

  /* A loop pragma, whose end depends on the pragmas of the loops that it covers.  */
  struct open_end {
    size_t bracket, index;
    slot_list slots;
  };

  static tree visit(tree *node, int *, void *self);
  void visit_statements(const slot_list &slots);
  void bind_to_next(const recorded_pragma &recorded, const slot_list &slots, size_t index);
  void close(const recorded_pragma &recorded, tree *slot);
  void extend(const open_end &pragma);
  void enclose(const recorded_pragma &recorded, marker_kind kind, tree *first, tree *last);

  std::vector<bracket> brackets;
  std::vector<opening> openings;
  std::vector<open_end> open_ends;
  std::map<tree *, size_t> fused; /* how many further loops the pragmas of a loop take in */
  std::vector<tree> loops;
  std::set<tree> bodies;
};

void binder::enclose(const recorded_pragma &recorded, marker_kind kind, tree *first, tree *last)
{
  int id = recorded.id;
  brackets.push_back(
      {first, last, run_time_marker(recorded.location, kind, id, recorded.text, recorded.bindings),
       run_time_marker(recorded.location, marker_kind::end, id)});
}

void binder::bind_to_next(const recorded_pragma &recorded, const slot_list &slots, size_t index)
{
  pp_pragma_reach reach;
  if (!survey(recorded, reach))
    return;
  if (slot_list next = leading_loops(slots, index, 1); !next.empty()) {
    fused[next[0]] += (size_t)reach.n_loops - 1;
    if (reach.n_loops > 1)
      open_ends.push_back({brackets.size(), index, slots});
    enclose(recorded, marker_kind::loop_pragma, next[0], next[0]);
    mark_iteration(*next[0], recorded.id, "");
  } else if (reach.allows_block && index < slots.size() && is_block_with_loop(slots[index])) {
    enclose(recorded, marker_kind::block_pragma, slots[index], slots[index]);
  } else {
    reject_position(recorded, reach.allows_block, index < slots.size() ? slots[index] : nullptr);
  }
}

void binder::extend(const open_end &pragma)
{
  slot_list following = leading_loops(pragma.slots, pragma.index, SIZE_MAX);
  size_t count = 1;
  for (size_t i = 0; i < count && i < following.size(); i++) {
    count += fused[following[i]];
    brackets[pragma.bracket].last = following[i];
  }
}

void binder::close(const recorded_pragma &recorded, tree *slot)
{
  if (openings.empty())
    return postpone_error(recorded.location, "'#pragma endscop' has no '#pragma scop' before it");
  opening opened = openings.back();
  openings.pop_back();
  pp_pragma_reach reach;
  if (!survey(opened.recorded, reach))
    return;
  if (reach.allows_block)
    enclose(opened.recorded, marker_kind::block_pragma, opened.slot, slot);
  else
    reject_position(opened.recorded, false, slot);
}

void binder::visit_statements(const slot_list &slots)
{
  for (size_t i = 0; i < slots.size(); i++) {
    if (read_record(*slots[i]).kind == record_kind::none)
      continue;
    size_t next = skip_pragmas(slots, i);
    recorded_pragma recorded = take_record(slots, i);
    if (recorded.kind == record_kind::pragma)
      bind_to_next(recorded, slots, next);
    else if (recorded.kind == record_kind::open && i + 1 == slots.size())
      reject_position(recorded, true, nullptr);
    else if (recorded.kind == record_kind::open)
      openings.push_back({recorded, slots[i]});
    else
      close(recorded, slots[i]);
  }
}

tree binder::visit(tree *node, int *, void *self)
{
  binder &it = *static_cast<binder *>(self);
  if (TREE_CODE(*node) == FOR_STMT)
    it.loops.push_back(*node);
  else if (is_coroutine_body(*node) && it.bodies.insert(*node).second)
    walk_tree_without_duplicates(&DECL_SAVED_TREE(*node), visit, self);
  else
    it.visit_statements(TREE_CODE(*node) == STATEMENT_LIST ? statements_of(*node)
                                                           : slot_list{node});
  return NULL_TREE;
}

void binder::bind(tree function)
{
  walk_tree_without_duplicates(&DECL_SAVED_TREE(function), visit, this);
  for (const opening &opened : openings)
    postpone_error(opened.recorded.location, "'#pragma scop' has no '#pragma endscop' after it");
  if (brackets.empty())
    return;
  std::for_each(loops.begin(), loops.end(), name_range_loop);
  for (const open_end &pragma : open_ends)
    extend(pragma);
  std::reverse(brackets.begin(), brackets.end());
  for (const bracket &markers : brackets) {
    *markers.first = sequence(markers.begin, *markers.first);
    *markers.last = sequence(*markers.last, markers.end);
  }
}

/* Instantiation dissolves a block that declares nothing, so in a template a pragma before a block
   becomes a pair of records around it.  */
tree bracket_template_blocks(tree *node, int *, void *)
{
  if (TREE_CODE(*node) != STATEMENT_LIST)
    return NULL_TREE;
  slot_list slots = statements_of(*node), blocks;
  for (size_t i = 0; i < slots.size(); i++) {
    recorded_pragma recorded = read_record(*slots[i]);
    size_t next = skip_pragmas(slots, i);
    if (recorded.kind == record_kind::pragma && next < slots.size() &&
        TREE_CODE(*slots[next]) == BIND_EXPR) {
      *slots[i] = build_record(recorded.location, record_kind::open, recorded.text);
      blocks.push_back(slots[next]);
    }
  }
  for (tree *block : blocks)
    *block = sequence(*block, build_record(UNKNOWN_LOCATION, record_kind::close, ""));
  return NULL_TREE;
}

} // namespace

void bind_pragmas(void *function, void *)
{
  if (file_has_records())
    binder().bind((tree)function);
}

void finish_parsed_function(void *data, void *)
{
  tree function = (tree)data;
  if (!function || TREE_CODE(function) != FUNCTION_DECL || !file_has_records())
    return;
  if (c_dialect_cxx() && processing_template_decl)
    walk_tree_without_duplicates(&DECL_SAVED_TREE(function), bracket_template_blocks, nullptr);
  /* GNU C's nested functions get no PLUGIN_PRE_GENERICIZE.  */
  else if (!c_dialect_cxx() && decl_function_context(function))
    bind_pragmas(function, nullptr);
}
