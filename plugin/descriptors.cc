/* What the descriptors of Fortran's arrays usually hold.  An element of a pointer array is at

       data + (offset + i * dim[0].stride + j * dim[1].stride) * span  */
#include "descriptors.h"

#include <langhooks.h>

#include "walk.h"

namespace
{

bool is_field(tree reference, const char *name)
{
  tree identifier =
      TREE_CODE(reference) == COMPONENT_REF ? DECL_NAME(TREE_OPERAND(reference, 1)) : NULL_TREE;
  return identifier && id_equal(identifier, name);
}

/* The reference that VALUE is loaded from, or else VALUE.  */
tree source_of(tree value)
{
  gimple *definition = TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : nullptr;
  return definition && gimple_assign_load_p(definition) ? gimple_assign_rhs1(definition) : value;
}

bool is_first_stride(tree value)
{
  tree reference = source_of(value);
  tree dimension = is_field(reference, "stride") ? TREE_OPERAND(reference, 0) : NULL_TREE;
  return dimension && TREE_CODE(dimension) == ARRAY_REF &&
         integer_zerop(TREE_OPERAND(dimension, 1)) && is_field(TREE_OPERAND(dimension, 0), "dim");
}

/* On entry, an assumed-shape argument turns a stride of 0 into 1.  */
bool is_adjusted_first_stride(tree name)
{
  auto *phi = dyn_cast<gphi *>(SSA_NAME_DEF_STMT(name));
  if (!phi || gimple_phi_num_args(phi) != 2)
    return false;
  tree first = gimple_phi_arg_def(phi, 0), second = gimple_phi_arg_def(phi, 1);
  return integer_onep(first) ? is_first_stride(second)
                             : integer_onep(second) && is_first_stride(first);
}

/* The size of the element whose address NAME goes into, within DEPTH statements.  */
HOST_WIDE_INT element_size(tree name, int depth)
{
  for (gimple *user : users_of(name)) {
    if (!is_gimple_assign(user))
      continue;
    for (tree operand : {gimple_assign_lhs(user), gimple_assign_rhs1(user)}) {
      while (handled_component_p(operand))
        operand = TREE_OPERAND(operand, 0);
      if (TREE_CODE(operand) == MEM_REF && TREE_OPERAND(operand, 0) == name)
        return MAX(int_size_in_bytes(TREE_TYPE(operand)), 0);
    }
    if (tree next = defined_value(user); next && depth > 0)
      return element_size(next, depth - 1);
  }
  return 0;
}

} // namespace

HOST_WIDE_INT contiguous_value(tree name)
{
  enum { statements_to_element = 3 };
  if (!lang_GNU_Fortran())
    return 0;
  if (is_first_stride(name) || is_adjusted_first_stride(name))
    return 1;
  return is_field(source_of(name), "span") ? element_size(name, statements_to_element) : 0;
}
