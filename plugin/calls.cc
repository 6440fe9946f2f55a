/* What a call in a nest amounts to.  */
#include "calls.h"

#include <langhooks.h>

#include "types.h"

namespace
{

bool is_number(tree value)
{
  tree type = TREE_TYPE(value);
  return INTEGRAL_TYPE_P(type) || FLOAT_TYPE_P(type);
}

bool is_scalar(tree value)
{
  return !VECTOR_TYPE_P(TREE_TYPE(value));
}

bool all_arguments(const gcall *call, bool (*test)(tree))
{
  for (unsigned i = 0; i < gimple_call_num_args(call); i++)
    if (!test(gimple_call_arg(call, i)))
      return false;
  return true;
}

/* Whether CALL is one of FUNCTIONS of libm, for any floating type.  */
bool is_one_of(const gcall *call, std::initializer_list<built_in_function> functions)
{
  return builtin_code(call) && std::any_of(functions.begin(), functions.end(), [&](auto function) {
           tree decl = mathfn_built_in(gimple_call_return_type(call), function);
           return decl && DECL_FUNCTION_CODE(decl) == builtin_code(call);
         });
}

/* A function of libm whose only effect is on errno.  The gamma functions set signgam.  */
bool is_math_function(const gcall *call)
{
  return builtin_code(call) && FLOAT_TYPE_P(TREE_TYPE(gimple_call_arg(call, 0))) &&
         all_arguments(call, is_number) && !strstr(callee_name(call), "lgamma") &&
         strncmp(callee_name(call), "gamma", strlen("gamma")) != 0;
}

bool is_constant(const gcall *call)
{
  /* A `const` function without arguments, such as pthread_self, tells threads apart.  */
  if (gimple_call_num_args(call) == 0 || !all_arguments(call, is_gimple_val) ||
      gimple_call_chain(call))
    return false;
  if (tree result = gimple_call_lhs(call); result && TREE_CODE(result) != SSA_NAME)
    return false;
  int flags = gimple_call_flags(call);
  bool is_const = (flags & (ECF_CONST | ECF_LOOPING_CONST_OR_PURE | ECF_NORETURN)) == ECF_CONST;
  if (gimple_call_internal_p(call)) {
    internal_fn function = gimple_call_internal_fn(call);
    return is_const && (direct_internal_fn_p(function) || function == IFN_ADD_OVERFLOW ||
                        function == IFN_SUB_OVERFLOW || function == IFN_MUL_OVERFLOW ||
                        function == IFN_VEC_CONVERT);
  }
  tree callee = gimple_call_fndecl(call);
  if (!callee || fndecl_built_in_p(callee, BUILT_IN_MD))
    return false;
  /* Kernels for wider vectors would pass them in other registers.  */
  if (VECTOR_TYPE_P(gimple_call_return_type(call)) || !all_arguments(call, is_scalar))
    return false;
  /* Builtins such as __builtin_object_size ask about the code around them.  */
  if (fndecl_built_in_p(callee) && !all_arguments(call, is_number))
    return false;
  return is_const || is_math_function(call);
}

/* The number that ADDRESS points to, as far as the types of its definitions tell; or NULL.  */
tree pointee(tree address)
{
  tree type = TREE_TYPE(TREE_TYPE(address));
  while (TREE_CODE(type) == ARRAY_TYPE || TREE_CODE(type) == COMPLEX_TYPE)
    type = TREE_TYPE(type);
  if (TREE_CODE(type) == INTEGER_TYPE || (SCALAR_FLOAT_TYPE_P(type) && !lift_type(type).host))
    return TYPE_MAIN_VARIANT(type);
  gimple *definition = TREE_CODE(address) == SSA_NAME ? SSA_NAME_DEF_STMT(address) : nullptr;
  if (!definition || !is_gimple_assign(definition) || gimple_assign_load_p(definition))
    return NULL_TREE;
  tree base = gimple_assign_rhs1(definition);
  return POINTER_TYPE_P(TREE_TYPE(base)) ? pointee(base) : NULL_TREE;
}

/* How many of the low bits of VALUE are surely zero.  */
unsigned trailing_zeros(tree value, int depth)
{
  gimple *definition = TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : nullptr;
  if (!definition || !is_gimple_assign(definition) || depth == 0)
    return tree_ctz(value);
  tree first = gimple_assign_rhs1(definition);
  if (gimple_assign_rhs_code(definition) == MULT_EXPR)
    return trailing_zeros(first, depth - 1) +
           trailing_zeros(gimple_assign_rhs2(definition), depth - 1);
  if (gimple_assign_rhs_code(definition) == PLUS_EXPR)
    return std::min(trailing_zeros(first, depth - 1),
                    trailing_zeros(gimple_assign_rhs2(definition), depth - 1));
  bool converts = CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(definition));
  return converts && INTEGRAL_TYPE_P(TREE_TYPE(first)) ? trailing_zeros(first, depth - 1) : 0;
}

bool is_atomic(const char *name)
{
  return strstr(name, "__atomic_") || strstr(name, "__sync_") || strstr(name, "GOMP_atomic");
}

} // namespace

built_in_function builtin_code(const gcall *call)
{
  return gimple_call_builtin_p(call, BUILT_IN_NORMAL) ? DECL_FUNCTION_CODE(gimple_call_fndecl(call))
                                                      : BUILT_IN_NONE;
}

tree block_element(const gcall *call)
{
  enum { depth_limit = 4, widest = 8 };
  built_in_function code = builtin_code(call);
  bool clears = code == BUILT_IN_MEMSET && integer_zerop(gimple_call_arg(call, 1));
  if ((!clears && code != BUILT_IN_MEMCPY && code != BUILT_IN_MEMMOVE) || gimple_call_lhs(call))
    return NULL_TREE;
  tree type = pointee(gimple_call_arg(call, 0));
  int size = type ? (int)int_size_in_bytes(type) : 0;
  bool is_whole =
      size > 0 && size <= widest && lift_type(type).bits == size * BITS_PER_UNIT &&
      trailing_zeros(gimple_call_arg(call, 2), depth_limit) >= (unsigned)exact_log2(size);
  return is_whole ? type : NULL_TREE;
}

call_kind classify_call(const gcall *call)
{
  if (gimple_call_builtin_p(call, BUILT_IN_PREFETCH))
    return call_kind::hint;
  if (gimple_call_builtin_p(call, BUILT_IN_EXPECT) ||
      gimple_call_builtin_p(call, BUILT_IN_EXPECT_WITH_PROBABILITY) ||
      gimple_call_builtin_p(call, BUILT_IN_ASSUME_ALIGNED) ||
      gimple_call_internal_p(call, IFN_BUILTIN_EXPECT))
    return call_kind::identity;
  if (block_element(call))
    return call_kind::block;
  return is_constant(call) ? call_kind::constant : call_kind::other;
}

pp_op math_operation(const gcall *call)
{
  static const std::map<built_in_function, pp_op> operations = {{BUILT_IN_FMIN, PP_FMIN},
                                                                {BUILT_IN_FMAX, PP_FMAX},
                                                                {BUILT_IN_FABS, PP_ABS},
                                                                {BUILT_IN_SQRT, PP_SQRT}};
  for (auto [function, op] : operations)
    if (is_one_of(call, {function}) && !lift_type(gimple_call_return_type(call)).host)
      return op;
  return PP_CALL;
}

int errno_codes(const gcall *call)
{
  /* GCC declares these `const`, but glibc sets errno when they are given an infinity.  */
  if (flag_errno_math && is_one_of(call, {BUILT_IN_SIN, BUILT_IN_COS, BUILT_IN_TAN}))
    return PP_SETS_EDOM;
  if (!flag_errno_math || gimple_call_flags(call) & ECF_CONST)
    return 0;
  if (is_one_of(call, {BUILT_IN_SQRT, BUILT_IN_ACOS, BUILT_IN_ACOSH, BUILT_IN_ASIN, BUILT_IN_FMOD,
                       BUILT_IN_REMAINDER}))
    return PP_SETS_EDOM;
  if (is_one_of(call, {BUILT_IN_EXP, BUILT_IN_EXP2, BUILT_IN_EXP10, BUILT_IN_EXPM1, BUILT_IN_COSH,
                       BUILT_IN_SINH, BUILT_IN_HYPOT, BUILT_IN_ERFC, BUILT_IN_FDIM, BUILT_IN_LDEXP,
                       BUILT_IN_SCALBN, BUILT_IN_ATAN2}))
    return PP_SETS_ERANGE;
  return PP_SETS_EDOM | PP_SETS_ERANGE;
}

const char *callee_name(const gcall *call)
{
  if (gimple_call_internal_p(call))
    return internal_fn_name(gimple_call_internal_fn(call));
  tree callee = gimple_call_fndecl(call);
  if (!callee || !DECL_NAME(callee))
    return "";
  const char *name = fndecl_built_in_p(callee) ? IDENTIFIER_POINTER(DECL_NAME(callee))
                                               : lang_hooks.decl_printable_name(callee, 0);
  const char prefix[] = "__builtin_";
  return strncmp(name, prefix, sizeof prefix - 1) == 0 ? name + sizeof prefix - 1 : name;
}

const char *explain_call(pp_context *ctx, const gcall *call)
{
  const char *name = callee_name(call);
  if (!*name)
    return "a call through a pointer or of a virtual function may have side effects; call the "
           "function by its name";
  if (strcmp(name, "__errno_location") == 0)
    return "'errno' is used here; set it before the nest and test it afterwards";
  if (is_atomic(name))
    return "an atomic operation fixes the order of the iterations; use a plain variable and "
           "'reduction'";
  if (gimple_call_internal_p(call))
    return pp_format(ctx, "the compiler has put '%s' here, which cannot be moved", name);
  if (builtin_code(call) == BUILT_IN_STACK_SAVE || ALLOCA_FUNCTION_CODE_P(builtin_code(call)))
    return "an array of variable length is declared here; declare it before the nest";
  if (fndecl_built_in_p(gimple_call_fndecl(call)))
    return pp_format(ctx,
                     "the call of '%s' has side effects that cannot be modelled; move it out "
                     "of the nest, or write it as a loop",
                     name);
  return pp_format(ctx,
                   "the call of '%s' may have side effects; move it out of the nest, let it be "
                   "inlined, or declare it '__attribute__((const))'",
                   name);
}
