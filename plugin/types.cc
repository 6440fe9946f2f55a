/* The correspondence between GCC's types and the core's.  */
#include "types.h"

namespace
{

pp_type hosted_type(pp_kind kind, tree type)
{
  auto bits = (unsigned short)tree_to_uhwi(TYPE_SIZE(type));
  return {kind, bits, 1, false, false, TYPE_MAIN_VARIANT(type)};
}

tree lower_element_type(pp_type type)
{
  if (type.host)
    return (tree)type.host;
  switch (type.kind) {
  case PP_BOOL:
    return type.lanes > 1 ? unsigned_char_type_node : boolean_type_node;
  case PP_INT:
    return build_nonstandard_integer_type(type.bits, type.is_unsigned);
  case PP_POINTER:
    return type.lanes > 1 ? pointer_sized_int_node : ptr_type_node;
  case PP_FLOAT:
    return type.bits == pp_float.bits ? float_type_node : double_type_node;
  default:
    return void_type_node;
  }
}

} // namespace

pp_type lift_type(tree type)
{
  enum { widest_value = 4096 };
  if (!is_gimple_reg_type(type) || !tree_fits_uhwi_p(TYPE_SIZE(type)) ||
      tree_to_uhwi(TYPE_SIZE(type)) > widest_value)
    return pp_void;
  if (INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) == 1 && TYPE_UNSIGNED(type))
    return pp_bool;
  if (INTEGRAL_TYPE_P(type)) {
    if (!type_has_mode_precision_p(type))
      return pp_void;
    pp_type integer = pp_int_type(TYPE_PRECISION(type), TYPE_UNSIGNED(type));
    integer.wraps = TYPE_OVERFLOW_WRAPS(type);
    return integer;
  }
  if (POINTER_TYPE_P(type))
    return ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(type))) ? pp_pointer : pp_void;
  if (!SCALAR_FLOAT_TYPE_P(type))
    return VECTOR_BOOLEAN_TYPE_P(type) ? pp_void : hosted_type(PP_OPAQUE, type);
  if (TYPE_MODE(type) == TYPE_MODE(float_type_node))
    return pp_float;
  return TYPE_MODE(type) == TYPE_MODE(double_type_node) ? pp_double : hosted_type(PP_FLOAT, type);
}

tree lower_type(pp_type type)
{
  tree element = lower_element_type(type);
  return type.lanes > 1 ? build_vector_type(element, type.lanes) : element;
}
