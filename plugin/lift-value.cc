/* Lifts statements and their operands.  */
#include "lifter.h"

#include <tree-ssa.h>

#include "calls.h"
#include "descriptors.h"
#include "diagnostics.h"
#include "spelling.h"
#include "types.h"

namespace
{

/* The core's operation for CODE on scalars, or PP_CALL if it has none.  */
pp_op core_operation(tree_code code)
{
  static const std::map<tree_code, pp_op> operations = {
      {NEGATE_EXPR, PP_NEG},    {ABS_EXPR, PP_ABS},       {BIT_NOT_EXPR, PP_NOT},
      {PLUS_EXPR, PP_ADD},      {MINUS_EXPR, PP_SUB},     {POINTER_PLUS_EXPR, PP_ADD},
      {MULT_EXPR, PP_MUL},      {RDIV_EXPR, PP_DIV},      {TRUNC_DIV_EXPR, PP_DIV},
      {EXACT_DIV_EXPR, PP_DIV}, {TRUNC_MOD_EXPR, PP_REM}, {MIN_EXPR, PP_MIN},
      {MAX_EXPR, PP_MAX},       {BIT_AND_EXPR, PP_AND},   {BIT_IOR_EXPR, PP_OR},
      {BIT_XOR_EXPR, PP_XOR},   {LSHIFT_EXPR, PP_SHL},    {RSHIFT_EXPR, PP_SHR},
      {LT_EXPR, PP_LT},         {LE_EXPR, PP_LE},         {GT_EXPR, PP_GT},
      {GE_EXPR, PP_GE},         {EQ_EXPR, PP_EQ},         {NE_EXPR, PP_NE}};
  auto found = operations.find(code);
  return found == operations.end() ? PP_CALL : found->second;
}

bool is_positive_constant(tree value)
{
  return TREE_CODE(value) == INTEGER_CST && tree_int_cst_sgn(value) > 0;
}

pp_op core_operation(const gassign *assign)
{
  tree_code code = gimple_assign_rhs_code(assign);
  if ((code == FLOOR_DIV_EXPR || code == FLOOR_MOD_EXPR) &&
      is_positive_constant(gimple_assign_rhs2(assign)))
    return code == FLOOR_DIV_EXPR ? PP_FLOOR_DIV : PP_FLOOR_MOD;
  return core_operation(code);
}

bool is_plain_float(pp_type type)
{
  return type.kind == PP_FLOAT && !type.host;
}

bool is_widened_truth(const pp_expr *expr)
{
  return expr->op == PP_CONVERT && expr->args[0]->type.kind == PP_BOOL;
}

/* Whether the definition of an input is worth showing to the core: it is cheap, cannot trap, and
   relates the input to others.  */
bool is_traceable(const gassign *assign)
{
  tree type = TREE_TYPE(gimple_assign_lhs(assign)), first = gimple_assign_rhs1(assign);
  if (lift_type(type).kind != PP_INT || lift_type(TREE_TYPE(first)).kind != PP_INT ||
      TREE_CODE(first) != SSA_NAME)
    return false;
  tree_code code = gimple_assign_rhs_code(assign);
  if (CONVERT_EXPR_CODE_P(code))
    return TYPE_PRECISION(type) >= TYPE_PRECISION(TREE_TYPE(first));
  tree second = gimple_assign_rhs2(assign);
  /* `k * n` says which row a pointer is at, and `n * m` that a loop runs over all rows.  */
  if (code == MULT_EXPR && TREE_CODE(second) == SSA_NAME)
    return TYPE_OVERFLOW_UNDEFINED(type) || TYPE_PRECISION(type) == POINTER_SIZE;
  if (!second || !tree_fits_shwi_p(second))
    return false;
  if (code == TRUNC_DIV_EXPR)
    return is_positive_constant(second) && !TYPE_UNSIGNED(type);
  /* The size of a row of a variable-length array is computed in sizetype.  */
  if (code == MULT_EXPR && type == sizetype)
    return true;
  return (code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR) &&
         TYPE_OVERFLOW_UNDEFINED(type);
}

} // namespace

pp_type lifter::type_of(tree value)
{
  pp_type type = lift_type(TREE_TYPE(value));
  if (type.kind == PP_VOID)
    refuse(INTEGRAL_TYPE_P(TREE_TYPE(value))
               ? "a bit-field shares its bytes with its neighbours; use a whole integer"
               : "values of this type cannot be modelled");
  return type.kind == PP_VOID ? pp_index : type;
}

pp_expr *lifter::input(tree host, pp_type type, const std::string &name)
{
  pp_var *var = pp_var_new(ctx, type, keep(name));
  var->host = host;
  PP_PUSH(ctx, nest->inputs, var);
  tree parameter = parameter_of(host);
  if (parameter && type.kind == PP_POINTER) {
    PP_PUSH(ctx, nest->arguments, var);
    if (TYPE_RESTRICT(TREE_TYPE(parameter)))
      PP_PUSH(ctx, nest->restricted, var);
  }
  return pp_ref(ctx, var);
}

pp_expr *lifter::constant(tree number)
{
  pp_type type = type_of(number);
  if (TREE_CODE(number) == INTEGER_CST && type.kind != PP_OPAQUE &&
      (type.bits <= pp_index.bits || tree_fits_shwi_p(number)))
    return pp_const(ctx, type, (int64_t)TREE_INT_CST_LOW(number));
  if (!is_plain_float(type) || REAL_VALUE_ISNAN(TREE_REAL_CST(number)))
    return input(number, type, "");
  /* Each long holds 32 bits, the low ones first.  */
  long halves[2];
  real_to_target(halves, TREE_REAL_CST_PTR(number), &ieee_double_format);
  uint64_t bits = (uint64_t)(uint32_t)halves[!FLOAT_WORDS_BIG_ENDIAN] << 32 |
                  (uint32_t)halves[FLOAT_WORDS_BIG_ENDIAN];
  double real;
  memcpy(&real, &bits, sizeof real);
  return pp_real(ctx, type, real);
}

pp_expr *lifter::trace_input(tree name, int depth)
{
  enum { depth_limit = 8 };
  if (values.count(name))
    return values[name];
  pp_type type = type_of(name);
  if (ssa_undefined_value_p(name, false))
    return values[name] = constant(build_zero_cst(TREE_TYPE(name)));
  auto *assign = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(name));
  if (!assign || depth == depth_limit || !is_traceable(assign))
    return record(name, input(name, type, spell(name)));
  pp_expr *first = trace_input(gimple_assign_rhs1(assign), depth + 1);
  if (gimple_assign_cast_p(assign))
    return values[name] = pp_convert(ctx, type, first);
  tree other = gimple_assign_rhs2(assign);
  pp_expr *second = TREE_CODE(other) == SSA_NAME ? trace_input(other, depth + 1) : constant(other);
  return values[name] = pp_binary(ctx, core_operation(assign), first, second);
}

pp_expr *lifter::value(tree operand)
{
  if (TREE_CODE(operand) == ADDR_EXPR)
    return address(TREE_OPERAND(operand, 0));
  if (CONSTANT_CLASS_P(operand)) {
    pp_expr *&known = values[operand];
    return known ? known : known = constant(operand);
  }
  if (COMPARISON_CLASS_P(operand))
    return comparison(TREE_CODE(operand), TREE_OPERAND(operand, 0), TREE_OPERAND(operand, 1));
  if (TREE_CODE(operand) != SSA_NAME || (source.defines(operand) && !values.count(operand)))
    return refuse("this expression cannot be modelled");
  return trace_input(operand, 0);
}

pp_expr *lifter::emit(pp_op op, pp_type type, std::vector<pp_expr *> args)
{
  pp_expr *result = pp_expr_new(ctx, op, type, (int)args.size(), args.data());
  result->location = location;
  PP_PUSH(
      ctx, *list,
      pp_instruction{PP_INSTRUCTION_VALUE, location, predicate, result, nullptr, nullptr, nullptr});
  return result;
}

/* As emit, unless the same choice is known here already.  */
pp_expr *lifter::emit_choice(pp_op op, pp_type type, const std::vector<pp_expr *> &args)
{
  auto &[result, computed_under] = choices[{list, op, args}];
  if (!result || !runs_only_if(computed_under)) {
    result = emit(op, type, args);
    computed_under = predicate;
  }
  return result;
}

pp_expr *lifter::emit_call(gimple *stmt, const char *name, int codes, const std::vector<tree> &args)
{
  std::vector<pp_expr *> lifted;
  lifted.reserve(args.size());
  for (tree arg : args)
    lifted.push_back(value(arg));
  tree function = is_gimple_call(stmt) ? gimple_call_fndecl(stmt) : NULL_TREE;
  bool is_shared = function && prototype_p(TREE_TYPE(function)) && !stdarg_p(TREE_TYPE(function));
  bool is_sqrt = function && math_operation(as_a<gcall *>(stmt)) == PP_SQRT;
  const pp_callee *own = nullptr, *&callee = is_shared ? callees[function] : own;
  if (!callee)
    callee = &(*PP_NEW(ctx, pp_callee) = {keep(name), stmt, codes, is_sqrt});
  pp_type type = gimple_get_lhs(stmt) ? type_of(gimple_get_lhs(stmt))
                                      : lift_type(gimple_call_return_type(as_a<gcall *>(stmt)));
  pp_expr *result = emit(PP_CALL, type, lifted);
  result->callee = callee;
  return result;
}

pp_expr *lifter::negation(pp_expr *condition)
{
  return condition->op == PP_NOT ? condition->args[0] : pp_unary(ctx, PP_NOT, condition);
}

pp_expr *lifter::comparison(tree_code code, tree left, tree right)
{
  pp_expr *truth = value(left);
  if (is_widened_truth(truth))
    truth = truth->args[0];
  if (truth->type.kind == PP_BOOL && (integer_zerop(right) || integer_onep(right)) &&
      (code == EQ_EXPR || code == NE_EXPR))
    return (code == NE_EXPR) == integer_zerop(right) ? truth : negation(truth);
  if (VECTOR_TYPE_P(TREE_TYPE(left)))
    return refuse("comparisons of vectors cannot be modelled; compare their elements");
  if (core_operation(code) != PP_CALL)
    return emit_choice(core_operation(code), pp_bool, {value(left), value(right)});
  if (code == ORDERED_EXPR)
    return emit(PP_AND, pp_bool,
                {comparison(EQ_EXPR, left, left), comparison(EQ_EXPR, right, right)});
  if (code == LTGT_EXPR)
    return emit(PP_OR, pp_bool,
                {comparison(LT_EXPR, left, right), comparison(GT_EXPR, left, right)});
  static const std::map<tree_code, tree_code> opposites = {
      {UNLT_EXPR, GE_EXPR}, {UNLE_EXPR, GT_EXPR},   {UNGT_EXPR, LE_EXPR},
      {UNGE_EXPR, LT_EXPR}, {UNEQ_EXPR, LTGT_EXPR}, {UNORDERED_EXPR, ORDERED_EXPR}};
  return negation(comparison(opposites.at(code), left, right));
}

/* GCC itself finds minima and maxima only when it optimises.  */
pp_expr *lifter::selection(pp_expr *condition, pp_expr *then, pp_expr *otherwise)
{
  if (condition->op == PP_NOT)
    return selection(condition->args[0], otherwise, then);
  bool is_less = condition->op == PP_LT || condition->op == PP_LE;
  if (then->type.kind == PP_INT && (is_less || condition->op == PP_GT || condition->op == PP_GE)) {
    pp_expr *smaller = condition->args[!is_less], *larger = condition->args[is_less];
    if (then == smaller && otherwise == larger)
      return emit_choice(PP_MIN, then->type, {then, otherwise});
    if (then == larger && otherwise == smaller)
      return emit_choice(PP_MAX, then->type, {then, otherwise});
  }
  return emit_choice(PP_SELECT, then->type, {condition, then, otherwise});
}

pp_expr *lifter::conversion(pp_type type, pp_expr *operand)
{
  if (pp_type_equal(type, operand->type))
    return operand;
  if (type.kind == PP_BOOL && is_widened_truth(operand))
    return operand->args[0];
  /* GIMPLE truncates where C compares with zero.  */
  if (type.kind == PP_BOOL && operand->type.kind == PP_INT)
    operand = emit(PP_AND, operand->type, {operand, pp_const(ctx, operand->type, 1)});
  return emit(PP_CONVERT, type, {operand});
}

pp_expr *lifter::lift_foreign_operation(gassign *assign)
{
  tree first = gimple_assign_rhs1(assign);
  std::vector<tree> args;
  if (TREE_CODE(first) == CONSTRUCTOR)
    for (unsigned i = 0; i < CONSTRUCTOR_NELTS(first); i++)
      args.push_back(CONSTRUCTOR_ELT(first, i)->value);
  else if (gimple_assign_single_p(assign))
    args.push_back(TREE_OPERAND(first, 0));
  else
    args.assign(gimple_ops(assign) + 1, gimple_ops(assign) + gimple_num_ops(assign));
  return emit_call(assign, get_tree_code_name(gimple_assign_rhs_code(assign)), 0, args);
}

pp_expr *lifter::lift_operation(gassign *assign)
{
  tree_code code = gimple_assign_rhs_code(assign);
  tree first = gimple_assign_rhs1(assign), second = gimple_assign_rhs2(assign);
  pp_type type = type_of(gimple_assign_lhs(assign));
  if (gimple_assign_load_p(assign) || (gimple_vuse(assign) && gimple_assign_single_p(assign)))
    return load(first, TREE_TYPE(first));
  /* Fortran's parentheses only keep sums from being regrouped.  */
  if (code == SSA_NAME || code == ADDR_EXPR || TREE_CODE_CLASS(code) == tcc_constant ||
      (code == PAREN_EXPR && !flag_associative_math))
    return value(first);
  if (TREE_CODE_CLASS(code) == tcc_comparison)
    return comparison(code, first, second);
  if (code == COND_EXPR)
    return selection(value(first), value(second), value(gimple_assign_rhs3(assign)));
  tree operand = code == VIEW_CONVERT_EXPR ? TREE_OPERAND(first, 0) : first;
  pp_type from = lift_type(TREE_TYPE(operand));
  if (type.kind == PP_OPAQUE || from.kind == PP_OPAQUE)
    return lift_foreign_operation(assign);
  if (code == VIEW_CONVERT_EXPR && type.kind != PP_BOOL && from.kind != PP_BOOL)
    return emit(PP_REINTERPRET, type, {value(operand)});
  if (CONVERT_EXPR_CODE_P(code) || code == FLOAT_EXPR || code == FIX_TRUNC_EXPR)
    return conversion(type, value(first));
  if (code == ABSU_EXPR) {
    from.wraps = true;
    return conversion(type, emit(PP_ABS, from, {conversion(from, value(first))}));
  }
  if (code == POINTER_DIFF_EXPR)
    return emit(PP_SUB, type, {conversion(type, value(first)), conversion(type, value(second))});
  pp_op op = core_operation(assign);
  bool is_logical = op == PP_AND || op == PP_OR || op == PP_XOR || op == PP_NOT;
  if (op == PP_CALL || (type.kind == PP_BOOL && !is_logical))
    return lift_foreign_operation(assign);
  return second ? emit(op, type, {value(first), value(second)}) : emit(op, type, {value(first)});
}

pp_expr *lifter::lift_call(gcall *call)
{
  call_kind kind = classify_call(call);
  if (kind == call_kind::hint)
    return nullptr;
  if (tree result = gimple_call_lhs(call); result && TREE_CODE(result) != SSA_NAME)
    return refuse("this call returns a structure; move it out of the nest, or let it be inlined");
  if (kind == call_kind::other)
    return refuse(explain_call(ctx, call));
  if (kind == call_kind::block) {
    lift_block_call(call);
    return nullptr;
  }
  pp_expr *first = value(gimple_call_arg(call, 0));
  if (kind == call_kind::identity)
    return first;
  if (pp_op op = math_operation(call); op != PP_CALL && !errno_codes(call))
    return gimple_call_num_args(call) == 1
               ? emit(op, first->type, {first})
               : emit(op, first->type, {first, value(gimple_call_arg(call, 1))});
  tree *args = gimple_call_arg_ptr(call, 0);
  return emit_call(call, callee_name(call), errno_codes(call),
                   {args, args + gimple_call_num_args(call)});
}

pp_expr *lifter::record(tree name, pp_expr *result)
{
  if (HOST_WIDE_INT usual = contiguous_value(name))
    PP_PUSH(ctx, nest->guesses, pp_guess{result, usual});
  return values[name] = result;
}

void lifter::define(tree name, pp_expr *result)
{
  record(name, result);
  pp_instruction *last = list->n ? &list->at[list->n - 1] : nullptr;
  tree variable = SSA_NAME_VAR(name);
  if (last && last->kind == PP_INSTRUCTION_VALUE && last->value == result && variable &&
      !DECL_ARTIFICIAL(variable))
    last->name = keep(variable_name(name));
}

void lifter::lift_statement(gimple *stmt)
{
  if (is_a<gphi *>(stmt))
    return;
  if (user_location(stmt) != UNKNOWN_LOCATION)
    location = user_location(stmt);
  tree target = gimple_get_lhs(stmt);
  if (gimple_clobber_p(stmt)) {
    expiring.insert(target);
  } else if (is_a<gasm *>(stmt)) {
    refuse("the effects of an 'asm' statement are unknown; move it out of the nest");
  } else if (gimple_has_volatile_ops(stmt)) {
    refuse("a 'volatile' access must keep its place; work on a copy that is not volatile");
  } else if (auto *branch = dyn_cast<gcond *>(stmt)) {
    conditions[gimple_bb(stmt)].branch =
        comparison(gimple_cond_code(branch), gimple_cond_lhs(branch), gimple_cond_rhs(branch));
  } else if (auto *call = dyn_cast<gcall *>(stmt)) {
    if (pp_expr *result = lift_call(call); target && TREE_CODE(target) == SSA_NAME)
      define(target, result);
  } else if (auto *assign = dyn_cast<gassign *>(stmt)) {
    resident_value *held = resident_in(stmt);
    if (held && TREE_CODE(target) == SSA_NAME)
      values[target] = read_resident(*held);
    else if (held)
      assign_resident(*held, value(gimple_assign_rhs1(assign)));
    else if (TREE_CODE(target) == SSA_NAME)
      define(target, lift_operation(assign));
    else if (is_gimple_reg_type(TREE_TYPE(target)))
      store(target, TREE_TYPE(target), 0, value(gimple_assign_rhs1(assign)));
    else
      lift_aggregate_copy(target, gimple_assign_rhs1(assign));
  } else if (auto *choice = dyn_cast<gswitch *>(stmt)) {
    lift_switch(choice);
  } else if (!is_a<glabel *>(stmt) && !gimple_nop_p(stmt) && gimple_code(stmt) != GIMPLE_PREDICT) {
    refuse("exception handling or a computed jump cannot be modelled; move it out of the nest");
  }
}
