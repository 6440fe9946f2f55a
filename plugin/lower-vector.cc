/* Lowers the operations that only vectors have: lanes, masks, conversions and shuffles.  */
#include "emitter.h"

#include <tree-vector-builder.h>

#include "types.h"

namespace
{

unsigned lanes_of(tree type)
{
  return (unsigned)TYPE_VECTOR_SUBPARTS(type).to_constant();
}

unsigned lane_bits(tree type)
{
  return (unsigned)tree_to_uhwi(TYPE_SIZE(TREE_TYPE(type)));
}

tree integer_vector(unsigned bits, bool is_unsigned, unsigned lanes)
{
  return build_vector_type(build_nonstandard_integer_type(bits, is_unsigned), lanes);
}

/* The next type on the way from FROM to TYPE.  GCC has vector code only for conversions that keep,
   double or halve the size of a lane.  */
tree conversion_step(tree from, tree type)
{
  unsigned bits = lane_bits(from), lanes = lanes_of(from);
  bool from_float = FLOAT_TYPE_P(from), to_float = FLOAT_TYPE_P(type);
  if (!from_float && 2 * bits < lane_bits(type) + (to_float && bits < 32))
    return integer_vector(2 * bits, TYPE_UNSIGNED(from) && !to_float, lanes);
  if (from_float && !to_float && lane_bits(type) < 32)
    return integer_vector(32, false, lanes);
  if (!from_float && !to_float && bits > 2 * lane_bits(type))
    return integer_vector(bits / 2, true, lanes);
  return type;
}

} // namespace

bool is_mask_operation(const pp_expr *expr)
{
  pp_op op = expr->op;
  return pp_is_comparison(op) || op == PP_NOT || op == PP_AND || op == PP_OR || op == PP_XOR ||
         op == PP_AND_THEN || op == PP_OR_ELSE || op == PP_CONVERT;
}

tree emitter::lane(tree vector, unsigned index, unsigned count)
{
  tree element = TREE_TYPE(TREE_TYPE(vector));
  unsigned bits = lane_bits(TREE_TYPE(vector));
  return fetch(build3(BIT_FIELD_REF, count == 1 ? element : build_vector_type(element, count),
                      fetch(vector), bitsize_int(count * bits), bitsize_int(index * bits)));
}

/* PARTS are scalars, or shorter vectors.  */
tree emitter::gather(tree type, const std::vector<tree> &parts)
{
  vec<constructor_elt, va_gc> *elements = nullptr;
  for (tree part : parts)
    CONSTRUCTOR_APPEND_ELT(elements, NULL_TREE, part);
  return fetch(build_constructor(type, elements));
}

tree emitter::cast_vector(tree type, tree value)
{
  while (!useless_type_conversion_p(type, TREE_TYPE(value))) {
    tree from = TREE_TYPE(value), step = conversion_step(from, type);
    bool keeps_bits =
        lane_bits(from) == lane_bits(step) && !FLOAT_TYPE_P(from) && !FLOAT_TYPE_P(step);
    value = keeps_bits ? convert(step, value)
                       : finish_call(gimple_build_call_internal(IFN_VEC_CONVERT, 1, value), step);
  }
  return value;
}

/* MASK came from comparing vectors of type COMPARED; the result selects among those of TYPE.  */
tree emitter::fit_mask(tree mask, tree compared, tree type)
{
  if (useless_type_conversion_p(truth_type_for(type), TREE_TYPE(mask)))
    return mask;
  tree narrow = integer_vector(lane_bits(compared), false, lanes_of(type));
  tree wide = integer_vector(lane_bits(type), false, lanes_of(type));
  tree ones =
      operate(VEC_COND_EXPR, narrow, mask, build_minus_one_cst(narrow), build_zero_cst(narrow));
  return operate(NE_EXPR, truth_type_for(type), cast_vector(wide, ones), build_zero_cst(wide));
}

/* CONDITION as the mask that selects among vectors of TYPE.  */
tree emitter::lower_mask(const pp_expr *condition, tree type)
{
  pp_op op = condition->op;
  bool compares = pp_is_comparison(op);
  if (is_mask_operation(condition) && !compares && op != PP_CONVERT) {
    tree first = lower_mask(condition->args[0], type);
    return operate(tree_operation(op, condition->type), TREE_TYPE(first), first,
                   op == PP_NOT ? NULL_TREE : lower_mask(condition->args[1], type));
  }
  tree left = lower(compares || op == PP_CONVERT ? condition->args[0] : condition);
  tree compared = TREE_TYPE(left);
  tree right = compares ? lower_as(compared, condition->args[1]) : build_zero_cst(compared);
  tree_code code = compares ? tree_operation(op, condition->type) : NE_EXPR;
  return fit_mask(operate(code, truth_type_for(compared), left, right), compared, type);
}

/* LEFT code RIGHT ? THEN : OTHERWISE without a branch, on scalars or vectors of one type.  */
tree emitter::select_where(tree_code code, tree left, tree right, tree then, tree otherwise)
{
  tree type = TREE_TYPE(then);
  bool is_vector = VECTOR_TYPE_P(type);
  tree condition = operate(code, is_vector ? truth_type_for(type) : boolean_type_node, left, right);
  return operate(is_vector ? VEC_COND_EXPR : COND_EXPR, type, condition, then, otherwise);
}

tree emitter::lower_shuffle(const pp_expr *expr)
{
  tree type = lower_type(expr->type), sources[] = {lower(expr->args[0]), lower(expr->args[1])};
  unsigned lanes = expr->type.lanes, source_lanes = expr->args[0]->type.lanes;
  gcc_assert(lanes > 1 && source_lanes > 1);
  std::vector<unsigned> indices;
  bool is_run = true;
  for (unsigned i = 0; i < lanes; i++) {
    indices.push_back((unsigned)expr->args[2 + i]->integer);
    is_run &= indices[i] == indices[0] + i;
  }
  if (is_run && lanes == 2 * source_lanes)
    return gather(type, {sources[0], sources[1]});
  if (is_run && lanes < source_lanes && indices[0] % lanes == 0)
    return lane(sources[indices[0] / source_lanes], indices[0] % source_lanes, lanes);
  if (lanes == source_lanes) {
    tree selector = integer_vector(lane_bits(type), true, lanes);
    tree_vector_builder builder(selector, lanes, 1);
    for (unsigned index : indices)
      builder.quick_push(build_int_cst(TREE_TYPE(selector), index));
    return operate(VEC_PERM_EXPR, type, sources[0], sources[1], builder.build());
  }
  std::vector<tree> parts;
  parts.reserve(lanes);
  for (unsigned index : indices)
    parts.push_back(lane(sources[index / source_lanes], index % source_lanes));
  return gather(type, parts);
}
