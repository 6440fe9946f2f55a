/* Lowers expressions.  */
#include "emitter.h"

#include <gimplify.h>

#include "types.h"

namespace
{

/* GCC keeps clique 1 for what it derives from `restrict`.  */
enum { dependence_clique = 2 };

tree element_type(tree type)
{
  return VECTOR_TYPE_P(type) ? TREE_TYPE(type) : type;
}

bool may_overflow(pp_op op)
{
  return op == PP_ADD || op == PP_SUB || op == PP_MUL || op == PP_NEG;
}

/* GCC 12's vectoriser fuses a product with alternating sums and differences, as in complex
   arithmetic, even where contraction is off.  */
bool needs_barrier(tree type)
{
  return BUILDING_GCC_MAJOR == 12 && SCALAR_FLOAT_TYPE_P(type) &&
         flag_fp_contract_mode != FP_CONTRACT_FAST &&
         direct_internal_fn_supported_p(IFN_FMA, type, OPTIMIZE_FOR_BOTH);
}

/* Before GCC 14, a vector of doubles that is narrowed and widened again comes back unrounded.  */
bool may_lose_rounding(const pp_expr *conversion)
{
  pp_type from = conversion->args[0]->type, to = conversion->type;
  return BUILDING_GCC_MAJOR < 14 && from.kind == PP_FLOAT && to.kind == PP_FLOAT && to.bits == 32 &&
         from.bits == 64;
}

/* N, if EXPR is a floored quotient or remainder by 2^N; otherwise -1.  */
int floor_shift(const pp_expr *expr)
{
  bool is_floored = expr->op == PP_FLOOR_DIV || expr->op == PP_FLOOR_MOD;
  return is_floored && expr->args[1]->op == PP_CONST ? exact_log2(expr->args[1]->integer) : -1;
}

} // namespace

tree_code tree_operation(pp_op op, pp_type type)
{
  static const std::map<pp_op, tree_code> codes = {{PP_NEG, NEGATE_EXPR},
                                                   {PP_ABS, ABS_EXPR},
                                                   {PP_NOT, BIT_NOT_EXPR},
                                                   {PP_ADD, PLUS_EXPR},
                                                   {PP_SUB, MINUS_EXPR},
                                                   {PP_MUL, MULT_EXPR},
                                                   {PP_DIV, TRUNC_DIV_EXPR},
                                                   {PP_REM, TRUNC_MOD_EXPR},
                                                   {PP_FLOOR_DIV, FLOOR_DIV_EXPR},
                                                   {PP_FLOOR_MOD, FLOOR_MOD_EXPR},
                                                   {PP_MIN, MIN_EXPR},
                                                   {PP_MAX, MAX_EXPR},
                                                   {PP_AND, BIT_AND_EXPR},
                                                   {PP_OR, BIT_IOR_EXPR},
                                                   {PP_XOR, BIT_XOR_EXPR},
                                                   {PP_SHL, LSHIFT_EXPR},
                                                   {PP_SHR, RSHIFT_EXPR},
                                                   {PP_LT, LT_EXPR},
                                                   {PP_LE, LE_EXPR},
                                                   {PP_GT, GT_EXPR},
                                                   {PP_GE, GE_EXPR},
                                                   {PP_EQ, EQ_EXPR},
                                                   {PP_NE, NE_EXPR},
                                                   {PP_AND_THEN, BIT_AND_EXPR},
                                                   {PP_OR_ELSE, BIT_IOR_EXPR}};
  return op == PP_DIV && type.kind == PP_FLOAT ? RDIV_EXPR : codes.at(op);
}

tree emitter::lower(const pp_expr *expr)
{
  if (auto known = computed.find(expr); known != computed.end())
    return known->second;
  location_t outer = location;
  if (expr->location)
    location = (location_t)expr->location;
  tree result = lower_operation(expr);
  location = outer;
  computed_order.push_back(expr);
  return computed[expr] = result;
}

tree emitter::lower_as(tree type, const pp_expr *expr)
{
  tree value = lower(expr);
  return VOID_TYPE_P(type) ? NULL_TREE : convert(type, value);
}

/* For code that may not run: what follows cannot share its values.  */
tree emitter::lower_lazily(tree type, const pp_expr *expr)
{
  size_t known = computed_order.size();
  tree result = lower_as(type, expr);
  for (; computed_order.size() > known; computed_order.pop_back())
    computed.erase(computed_order.back());
  return result;
}

tree emitter::lower_constant(const pp_expr *expr)
{
  tree type = lower_type(expr->type), element = element_type(type), value;
  if (expr->type.kind == PP_FLOAT) {
    uint64_t bits;
    memcpy(&bits, &expr->real, sizeof bits);
    long halves[2];
    halves[FLOAT_WORDS_BIG_ENDIAN] = (long)(bits & UINT32_MAX);
    halves[!FLOAT_WORDS_BIG_ENDIAN] = (long)(bits >> 32);
    REAL_VALUE_TYPE real;
    real_from_target(&real, halves, &ieee_double_format);
    value = build_real(element, real_value_truncate(TYPE_MODE(element), real));
  } else {
    value = build_int_cst(element, expr->integer);
  }
  return VECTOR_TYPE_P(type) ? build_vector_from_val(type, value) : value;
}

tree emitter::reference(const pp_expr *load)
{
  const pp_expr *address = load->args[0];
  HOST_WIDE_INT offset = 0;
  for (; address->op == PP_ADD && address->args[1]->op == PP_CONST; address = address->args[0])
    offset += address->args[1]->integer;
  tree type = lower_type(load->type);
  unsigned alignment = MAX(load->memory->alignment, 1) * BITS_PER_UNIT;
  if (alignment < TYPE_ALIGN(type))
    type = build_aligned_type(type, alignment);
  tree result = memory_at(type, lower_as(ptr_type_node, address), offset, (tree)load->memory->host);
  if (own_variant >= 0 && load->memory->group > 0 && load->memory->group <= USHRT_MAX) {
    cfun->last_clique = MR_DEPENDENCE_CLIQUE(result) = dependence_clique;
    MR_DEPENDENCE_BASE(result) = load->memory->group;
  }
  return result;
}

/* VALUE, a float or a vector of them, by way of an OR with a zero that GCC cannot see.  Unlike
   PAREN_EXPR, this survives the vectoriser.  */
tree emitter::conceal(tree value)
{
  tree type = TREE_TYPE(value);
  tree word = build_nonstandard_integer_type(element_precision(type), true);
  if (!hidden_zero) {
    std::swap(statements, prologue);
    hidden_zero = create_tmp_reg(unsigned_type_node);
    auto operand = [](const char *constraint, tree what) {
      vec<tree, va_gc> *list = nullptr;
      tree text = build_string((unsigned)strlen(constraint) + 1, constraint);
      vec_safe_push(list, build_tree_list(build_tree_list(NULL_TREE, text), what));
      return list;
    };
    add(gimple_build_asm_vec("", operand("0", build_zero_cst(unsigned_type_node)),
                             operand("=r", hidden_zero), nullptr, nullptr));
    std::swap(statements, prologue);
  }
  tree zero = convert(word, hidden_zero);
  if (VECTOR_TYPE_P(type)) {
    word = build_vector_type(word, TYPE_VECTOR_SUBPARTS(type));
    zero = fetch(build_vector_from_val(word, zero));
  }
  tree bits = fetch(build1(VIEW_CONVERT_EXPR, word, fetch(value)));
  return fetch(build1(VIEW_CONVERT_EXPR, type, operate(BIT_IOR_EXPR, word, bits, zero)));
}

/* As a cast in C.  */
tree emitter::cast(tree type, tree value)
{
  tree from = TREE_TYPE(value);
  if (useless_type_conversion_p(type, from))
    return value;
  if (VECTOR_TYPE_P(type))
    return cast_vector(type, value);
  if (TREE_CODE(type) == BOOLEAN_TYPE && TREE_CODE(from) != BOOLEAN_TYPE)
    return operate(NE_EXPR, type, value, build_zero_cst(from));
  if (SCALAR_FLOAT_TYPE_P(type) == SCALAR_FLOAT_TYPE_P(from))
    return convert(type, value);
  if (SCALAR_FLOAT_TYPE_P(from))
    return operate(FIX_TRUNC_EXPR, type, value);
  bool is_integer = TREE_CODE(from) == INTEGER_TYPE;
  return operate(FLOAT_EXPR, type, is_integer ? value : convert(ptrdiff_type_node, value));
}

/* The second operand of EXPR, for an operation in TYPE.  A shift keeps a scalar count.  */
tree emitter::lower_second(tree type, const pp_expr *expr)
{
  const pp_expr *second = expr->args[1];
  if (expr->op != PP_SHL && expr->op != PP_SHR)
    return cast(type, lower(second));
  second = second->op == PP_SPLAT ? second->args[0] : second;
  if (second->op == PP_CONST)
    return build_int_cst(integer_type_node, second->integer);
  return second->type.lanes == 1 ? lower(second) : cast(type, lower(second));
}

tree emitter::lower_arithmetic(const pp_expr *expr)
{
  pp_op op = expr->op;
  tree type = lower_type(expr->type), work = type;
  bool wraps = expr->type.kind == PP_INT && expr->type.wraps;
  if (POINTER_TYPE_P(type) && op == PP_ADD) {
    tree base = lower_as(type, expr->args[0]);
    return operate(POINTER_PLUS_EXPR, type, base, lower_as(sizetype, expr->args[1]));
  }
  if (POINTER_TYPE_P(type) || (wraps && may_overflow(op)))
    work = unsigned_type_for(type);
  tree a = lower_as(work, expr->args[0]);
  if (op == PP_ABS && TYPE_UNSIGNED(type))
    return a;
  if (op == PP_ABS && wraps)
    return convert(type, operate(ABSU_EXPR, unsigned_type_for(type), a));
  if (int shift = floor_shift(expr); shift >= 0) {
    const pp_expr *mask = pp_const(shared.ctx, expr->type, (INT64_C(1) << shift) - 1);
    return convert(type, op == PP_FLOOR_DIV ? operate(RSHIFT_EXPR, work, a,
                                                      build_int_cst(integer_type_node, shift))
                                            : operate(BIT_AND_EXPR, work, a, lower_as(work, mask)));
  }
  tree b = expr->n_args > 1 ? lower_second(work, expr) : NULL_TREE;
  tree result = operate(tree_operation(op, expr->type), work, a, b);
  return op == PP_MUL && needs_barrier(type) ? operate(PAREN_EXPR, type, result)
                                             : convert(type, result);
}

tree emitter::lower_select(const pp_expr *expr)
{
  tree type = lower_type(expr->type);
  const pp_expr *condition = expr->args[0], *then = expr->args[1], *otherwise = expr->args[2];
  if (condition->type.lanes > 1) {
    tree mask = lower_mask(condition, type), first = lower_as(type, then);
    return operate(VEC_COND_EXPR, type, mask, first, lower_as(type, otherwise));
  }
  return choose(
      type, lower(condition), [&] { return lower_lazily(type, then); },
      [&] { return lower_lazily(type, otherwise); });
}

/* Repeats the statement that was lifted, on new operands.  */
tree emitter::lower_call(const pp_expr *expr)
{
  auto *original = (gimple *)expr->callee->host;
  auto operand = [&](int index, tree like) { return lower_as(TREE_TYPE(like), expr->args[index]); };
  tree type = lower_type(expr->type);
  if (auto *call = dyn_cast<gcall *>(original)) {
    auto_vec<tree> args;
    for (int i = 0; i < expr->n_args; i++)
      args.safe_push(operand(i, gimple_call_arg(call, i)));
    if (gimple_call_internal_p(call))
      return convert(
          type, finish_call(gimple_build_call_internal_vec(gimple_call_internal_fn(call), args),
                            gimple_call_return_type(call)));
    gcall *again = gimple_build_call_vec(gimple_call_fndecl(call), args);
    gimple_call_set_fntype(again, gimple_call_fntype(call));
    tree result = finish_call(again, gimple_call_return_type(call));
    return result ? convert(type, result) : result;
  }
  tree first = unshare_expr(gimple_assign_rhs1(original)), args[3] = {};
  if (TREE_CODE(first) == CONSTRUCTOR) {
    std::vector<tree> parts(expr->n_args);
    for (int i = 0; i < expr->n_args; i++)
      parts[i] = operand(i, CONSTRUCTOR_ELT(first, i)->value);
    return gather(TREE_TYPE(first), parts);
  }
  if (gimple_assign_single_p(original)) {
    TREE_OPERAND(first, 0) = operand(0, TREE_OPERAND(first, 0));
    SET_EXPR_LOCATION(first, UNKNOWN_LOCATION);
    return convert(type, fetch(first));
  }
  for (int i = 0; i < expr->n_args; i++)
    args[i] = operand(i, gimple_op(original, i + 1));
  return convert(type, operate(gimple_assign_rhs_code(original),
                               TYPE_MAIN_VARIANT(TREE_TYPE(gimple_assign_lhs(original))), args[0],
                               args[1], args[2]));
}

/* Where the processor has no fmin and fmax, this is what glibc computes: the second operand if they
   are equal, and the first if the second is a NaN.  */
tree emitter::lower_extremum(const pp_expr *expr)
{
  tree type = lower_type(expr->type), a = lower(expr->args[0]), b = lower(expr->args[1]);
  bool is_minimum = expr->op == PP_FMIN;
  internal_fn function = is_minimum ? IFN_FMIN : IFN_FMAX;
  if (direct_internal_fn_supported_p(function, type, OPTIMIZE_FOR_BOTH))
    return finish_call(gimple_build_call_internal(function, 2, a, b), type);
  tree ordinary = select_where(is_minimum ? LT_EXPR : GT_EXPR, a, b, a, b);
  return expr->args[1]->op == PP_CONST ? ordinary : select_where(NE_EXPR, b, b, a, ordinary);
}

tree emitter::square_root(tree value)
{
  tree type = TREE_TYPE(value);
  if (direct_internal_fn_supported_p(IFN_SQRT, type, OPTIMIZE_FOR_BOTH))
    return finish_call(gimple_build_call_internal(IFN_SQRT, 1, value), type);
  if (!VECTOR_TYPE_P(type))
    return finish_call(gimple_build_call(mathfn_built_in(type, BUILT_IN_SQRT), 1, value), type);
  std::vector<tree> roots;
  for (unsigned i = 0; i < TYPE_VECTOR_SUBPARTS(type).to_constant(); i++)
    roots.push_back(square_root(lane(value, i)));
  return gather(type, roots);
}

tree emitter::lower_operation(const pp_expr *expr)
{
  tree type = lower_type(expr->type);
  pp_expr *const *args = expr->args;
  if (expr->type.kind == PP_BOOL && expr->type.lanes > 1 && is_mask_operation(expr))
    return operate(VEC_COND_EXPR, type, lower_mask(expr, type), build_one_cst(type),
                   build_zero_cst(type));
  if (pp_is_comparison(expr->op)) {
    tree left = lower(args[0]);
    return operate(tree_operation(expr->op, expr->type), type, left,
                   lower_as(TREE_TYPE(left), args[1]));
  }
  switch (expr->op) {
  case PP_CONST:
    return lower_constant(expr);
  case PP_VAR:
    return read(expr->var);
  case PP_LOAD:
    return fetch(reference(expr));
  case PP_CALL:
    return lower_call(expr);
  case PP_RUNTIME:
    return lower_runtime(expr);
  case PP_CONVERT:
    return may_lose_rounding(expr) ? conceal(cast(type, lower(args[0])))
                                   : cast(type, lower(args[0]));
  case PP_REINTERPRET:
    return fetch(build1(VIEW_CONVERT_EXPR, type, fetch(lower(args[0]))));
  case PP_SQRT:
    return square_root(lower(args[0]));
  case PP_FMIN:
  case PP_FMAX:
    return lower_extremum(expr);
  case PP_AND_THEN:
  case PP_OR_ELSE: {
    std::function<tree()> rest = [&] { return lower_lazily(type, args[1]); };
    std::function<tree()> decided = [&] { return build_int_cst(type, expr->op == PP_OR_ELSE); };
    return expr->op == PP_AND_THEN ? choose(type, lower(args[0]), rest, decided)
                                   : choose(type, lower(args[0]), decided, rest);
  }
  case PP_SELECT:
    return lower_select(expr);
  case PP_SPLAT:
    return gather(type, std::vector<tree>(expr->type.lanes, lower_as(TREE_TYPE(type), args[0])));
  case PP_VECTOR: {
    std::vector<tree> parts(expr->n_args);
    for (int i = 0; i < expr->n_args; i++)
      parts[i] = lower_as(TREE_TYPE(type), args[i]);
    return gather(type, parts);
  }
  case PP_LANE:
    return convert(type, lane(lower(args[0]), (unsigned)expr->integer));
  case PP_SHUFFLE:
    return lower_shuffle(expr);
  default:
    return lower_arithmetic(expr);
  }
}
