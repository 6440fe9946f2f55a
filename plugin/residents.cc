/* Finds the residents of a nest: a global counter, one whose address is taken, or the pointers of
   two vectors that a time loop swaps.  */
#include "residents.h"

#include <gimple-walk.h>
#include <tree-dfa.h>
#include <tree-eh.h>

#include "types.h"

namespace
{

/* Bits FIRST to END of a declaration, or of what an SSA name points to.  */
struct place {
  tree base;
  HOST_WIDE_INT first, end;
  bool is_exact;

  bool overlaps(const place &other) const
  {
    return base == other.base && first < other.end && other.first < end;
  }
  bool operator==(const place &other) const
  {
    return overlaps(other) && first == other.first && end == other.end && is_exact &&
           other.is_exact;
  }
};

place place_of(tree reference)
{
  poly_int64 offset, size, extent;
  bool is_reversed;
  tree base = get_ref_base_and_extent(reference, &offset, &size, &extent, &is_reversed);
  HOST_WIDE_INT shift = 0;
  bool is_known = known_size_p(extent) && !is_reversed;
  if (TREE_CODE(base) == MEM_REF) {
    shift = mem_ref_offset(base).force_shwi().to_constant();
    is_known &= absu_hwi(shift) < INT_MAX;
    base = TREE_OPERAND(base, 0);
    base = TREE_CODE(base) == ADDR_EXPR ? get_base_address(TREE_OPERAND(base, 0)) : base;
  }
  if (!is_known)
    return {base, HOST_WIDE_INT_MIN, HOST_WIDE_INT_MAX, false};
  HOST_WIDE_INT first = offset.to_constant() + shift * BITS_PER_UNIT;
  return {base, first, first + extent.to_constant(), known_eq(size, extent)};
}

struct touch {
  gimple *stmt;
  tree reference;
  place where;
};

/* All that a nest does with memory.  */
struct survey {
  std::vector<touch> stores;
  std::map<tree, std::vector<touch>> by_base;
  std::set<tree> escaping; /* bases that are used in other ways too */

  void visit(gimple *stmt);
  bool collect(const touch &store, resident &found);
};

bool note_address(gimple *, tree object, tree, void *escaping)
{
  static_cast<std::set<tree> *>(escaping)->insert(place_of(object).base);
  return false;
}

void survey::visit(gimple *stmt)
{
  walk_stmt_load_store_addr_ops(stmt, &escaping, nullptr, nullptr, note_address);
  if (is_a<gcond *>(stmt))
    return;
  for (unsigned i = 0; i < (is_a<gphi *>(stmt) ? gimple_phi_num_args(stmt) : gimple_num_ops(stmt));
       i++) {
    tree operand = is_a<gphi *>(stmt) ? gimple_phi_arg_def(stmt, i) : gimple_op(stmt, i);
    if (operand && TREE_CODE(operand) == SSA_NAME)
      escaping.insert(operand);
    if (!operand || !(DECL_P(operand) || REFERENCE_CLASS_P(operand)))
      continue;
    touch found = {stmt, operand, place_of(operand)};
    by_base[found.where.base].push_back(found);
    if (gimple_clobber_p(stmt))
      escaping.insert(found.where.base);
    else if (i == 0 && is_gimple_assign(stmt) && found.where.is_exact)
      stores.push_back(found);
  }
}

/* Whether it is an integer that the header of its loop reads.  */
bool is_counter(const touch &store, const touch &other)
{
  return DECL_P(store.reference) &&
         gimple_bb(other.stmt) == gimple_bb(store.stmt)->loop_father->header;
}

/* False unless the place of STORE is always accessed whole, and is worth a variable.  */
bool survey::collect(const touch &store, resident &found)
{
  pp_type type = lift_type(TREE_TYPE(store.reference));
  if ((type.kind != PP_POINTER && type.kind != PP_INT) || escaping.count(store.where.base))
    return false;
  bool is_needed = false;
  for (const touch &other : by_base[store.where.base]) {
    if (!other.where.overlaps(store.where))
      continue;
    if (!(other.where == store.where) || !gimple_assign_single_p(other.stmt) ||
        !pp_type_equal(type, lift_type(TREE_TYPE(other.reference))))
      return false;
    found.accesses.insert(other.stmt);
    if (defined_value(other.stmt))
      is_needed |= type.kind == PP_POINTER || is_counter(store, other);
    else
      for (loop_p around = gimple_bb(other.stmt)->loop_father; around; around = loop_outer(around))
        found.changing_loops.insert(around);
  }
  return is_needed;
}

/* Whether the program reads or writes through POINTER whenever it runs NEST.  */
bool is_dereferenced(const span &nest, tree pointer)
{
  if (tree parameter = parameter_of(pointer); parameter && nonnull_arg_p(parameter))
    return true;
  for (gimple *user : users_of(pointer))
    if (gimple_assign_load_p(user) && place_of(gimple_assign_rhs1(user)).base == pointer &&
        nest.contains(gimple_bb(user)) &&
        dominated_by_p(CDI_DOMINATORS, nest.exit->src, gimple_bb(user)))
      return true;
  return false;
}

bool is_readable_before(const span &nest, const touch &store)
{
  tree base = store.where.base;
  poly_int64 offset;
  if (!get_addr_base_and_unit_offset(store.reference, &offset))
    return false;
  if (TREE_CODE(base) == SSA_NAME)
    return !nest.defines(base) && is_dereferenced(nest, base);
  return DECL_P(base) && !tree_could_trap_p(store.reference) && !TREE_READONLY(base);
}

/* What the last store before NEST has put in the place of STORE, or NULL.  */
tree value_before(const span &nest, const touch &store)
{
  gimple *last = nullptr;
  for (basic_block block = nest.entry->src; block && !last;
       block = single_pred_p(block) ? single_pred(block) : nullptr)
    for_each_statement(block, [&](gimple *stmt) { last = gimple_vdef(stmt) ? stmt : last; });
  bool is_known =
      last && gimple_assign_single_p(last) && !gimple_clobber_p(last) &&
      place_of(gimple_assign_lhs(last)) == store.where &&
      useless_type_conversion_p(TREE_TYPE(store.reference), TREE_TYPE(gimple_assign_rhs1(last)));
  return is_known ? gimple_assign_rhs1(last) : NULL_TREE;
}

} // namespace

std::vector<resident> find_residents(const span &nest)
{
  survey all;
  for (basic_block block : nest.blocks)
    for_each_statement(block, [&](gimple *stmt) { all.visit(stmt); });
  std::vector<resident> residents;
  std::set<gimple *> taken;
  for (const touch &store : all.stores) {
    resident found = {store.stmt, store.reference, NULL_TREE, {}, {}};
    if (taken.count(store.stmt) || !all.collect(store, found) || !is_readable_before(nest, store))
      continue;
    found.initial = value_before(nest, store);
    taken.insert(found.accesses.begin(), found.accesses.end());
    residents.push_back(found);
  }
  return residents;
}
