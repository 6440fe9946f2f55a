/* What the core must know of the target and the command line, and how kernels are compiled.  */
#include "target.h"

#include <alias.h>
#include <asan.h>
#include <opts.h>

#include "diagnostics.h"
#include "options.h"
#include "report.h"

namespace
{

struct variant {
  pp_variant shape;
  const char *attribute; /* for __attribute__((target)), or NULL */
  unsigned features;
};

#ifdef TARGET_AVX512F

/* Bits of __cpu_model, which are part of libgcc's ABI.  */
enum : unsigned { avx2 = 1U << 10, avx512 = 1U << 15 | 1U << 20 | 1U << 21 | 1U << 22 };

/* In bytes.  A tuning's own preference is for code that uses vectors less heavily.  */
int widest_asked()
{
  prefer_vector_width asked =
      global_options_set.x_prefer_vector_width_type ? prefer_vector_width_type : PVW_NONE;
  return asked == PVW_AVX128 ? 16 : asked == PVW_AVX256 ? 32 : 64;
}

variant base_variant()
{
  int registers = TARGET_AVX512VL ? 32 : 16;
  if (!TARGET_SSE2)
    return {{"scalar", 0, 0}, nullptr, 0};
  if (TARGET_AVX512F && widest_asked() == 64)
    return {{"AVX-512", 64, 32}, "prefer-vector-width=512", 0};
  if (TARGET_AVX && widest_asked() >= 32)
    return {{TARGET_AVX2 ? "AVX2" : "AVX", 32, registers}, "prefer-vector-width=256", 0};
  return {{"SSE2", 16, registers}, nullptr, 0};
}

std::vector<variant> all_variants()
{
  std::vector<variant> variants = {base_variant()};
  /* -march=native names what the processor lacks, as -mno-avx2 does.  */
  if (!requested.dispatch || !TARGET_SSE2 || TARGET_AVX2 || widest_asked() < 32 ||
      ix86_isa_flags_explicit & OPTION_MASK_ISA_AVX2)
    return variants;
  variants.push_back({{"AVX2", 32, 16}, "avx2,prefer-vector-width=256", avx2});
  if (widest_asked() == 64 && !(ix86_isa_flags_explicit & OPTION_MASK_ISA_AVX512F))
    variants.push_back({{"AVX-512", 64, 32},
                        "avx512f,avx512vl,avx512bw,avx512dq,prefer-vector-width=512",
                        avx2 | avx512});
  return variants;
}

#else

std::vector<variant> all_variants()
{
  machine_mode mode = targetm.vectorize.preferred_simd_mode(SFmode);
  int bytes = VECTOR_MODE_P(mode) ? (int)constant_lower_bound(GET_MODE_SIZE(mode)) : 0;
  return {{{"default", bytes, 32}, nullptr, 0}};
}

#endif

bool may_alias(const pp_memory *a, const pp_memory *b)
{
  return !a->host || !b->host ||
         alias_sets_conflict_p(get_deref_alias_set((tree)a->host),
                               get_deref_alias_set((tree)b->host));
}

/* Sets the flags of -O3, except those that change what a program means.  */
void raise_to_O3(gcc_options &flags, gcc_options &explicit_flags)
{
  const gcc_options user = flags;
  cl_decoded_option level[2] = {};
  generate_option(OPT_O, "3", 1, CL_COMMON, &level[1]);
  cl_option_handlers handlers;
  set_default_handlers(&handlers, nullptr);
  default_options_optimization(&flags, &explicit_flags, level, 2, UNKNOWN_LOCATION, CL_COMMON,
                               &handlers, global_dc);
  for (int gcc_options::*flag :
       {&gcc_options::x_flag_strict_aliasing, &gcc_options::x_flag_errno_math,
        &gcc_options::x_flag_finite_math_only, &gcc_options::x_flag_unsafe_math_optimizations,
        &gcc_options::x_flag_trapping_math, &gcc_options::x_flag_signed_zeros,
        &gcc_options::x_flag_associative_math, &gcc_options::x_flag_reciprocal_math,
        &gcc_options::x_flag_store_data_races})
    flags.*flag = user.*flag;
  if (explicit_flags.x_flag_omit_frame_pointer)
    flags.x_flag_omit_frame_pointer = user.x_flag_omit_frame_pointer;
}

tree kernel_optimization(int variant)
{
  gcc_options flags = global_options, explicit_flags = global_options_set;
  raise_to_O3(flags, explicit_flags);
  /* The loops have their final shape.  */
  flags.x_flag_loop_interchange = flags.x_flag_unroll_jam = 0;
  flags.x_flag_tree_loop_distribution = flags.x_flag_tree_loop_distribute_patterns = 0;
  flags.x_flag_loop_nest_optimize = flags.x_flag_loop_parallelize_all = 0;
  flags.x_flag_split_loops = flags.x_flag_split_paths = flags.x_flag_version_loops_for_strides = 0;
  flags.x_flag_tree_parallelize_loops = 1;
  /* These cost much and find nothing: a kernel has none of the user's variables.  */
  flags.x_flag_var_tracking = flags.x_flag_gcse_after_reload = flags.x_flag_tree_partial_pre = 0;
  flags.x_flag_simd_cost_model = VECT_COST_MODEL_DYNAMIC;
  /* Register tiles hide the latency for which some tunings avoid chains of FMAs.  */
  flags.x_param_avoid_fma_max_bits = 0;
  explicit_flags.x_param_avoid_fma_max_bits = 1;
  /* Every variant must round alike.  */
  if (variant > 0 && !direct_internal_fn_supported_p(IFN_FMA, double_type_node, OPTIMIZE_FOR_BOTH))
    flags.x_flag_fp_contract_mode = FP_CONTRACT_OFF;
  return build_optimization_node(&flags, &explicit_flags);
}

} // namespace

pp_options core_options()
{
  enum { kibibyte = 1024 };
  pp_options options = {};
  for (const variant &known : all_variants())
    options.variants[options.n_variants++] = known.shape;
  options.l1_bytes = (int64_t)param_l1_cache_size * kibibyte;
  options.l2_bytes = (int64_t)param_l2_cache_size * kibibyte;
  options.threads = flag_openmp;
  options.associative_math = flag_associative_math;
  options.trace_guards = requested.trace_guards;
  options.ignore_profit = requested.ignore_profit;
  options.budget = requested.budget;
  options.report = unit_report;
  options.may_alias = may_alias;
  options.closest_word = closest_word;
  return options;
}

const char *obstructing_flag()
{
  const std::pair<bool, const char *> obstacles[] = {
      {POINTER_SIZE != 64, "a target whose pointers are not 64 bits wide"},
      {flag_trapv, "-ftrapv"},
      {flag_rounding_math, "-frounding-math"},
      {flag_signaling_nans, "-fsignaling-nans"},
      {cfun->can_throw_non_call_exceptions != 0, "-fnon-call-exceptions"},
      {sanitize_flags_p(SANITIZE_UNDEFINED | SANITIZE_UNDEFINED_NONDEFAULT),
       "-fsanitize=undefined"},
      {flag_test_coverage, "--coverage"},
      {flag_tm, "-fgnu-tm"},
      {targetm.c.excess_precision(EXCESS_PRECISION_TYPE_IMPLICIT) ==
               FLT_EVAL_METHOD_PROMOTE_TO_LONG_DOUBLE ||
           targetm.c.excess_precision(EXCESS_PRECISION_TYPE_IMPLICIT) ==
               FLT_EVAL_METHOD_UNPREDICTABLE,
       "excess floating-point precision"}};
  for (auto [applies, name] : obstacles)
    if (applies)
      return name;
  return nullptr;
}

void configure_kernel(tree kernel, int variant)
{
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION(kernel) = kernel_optimization(variant);
  DECL_FUNCTION_SPECIFIC_TARGET(kernel) = DECL_FUNCTION_SPECIFIC_TARGET(current_function_decl);
  if (const char *text = all_variants()[variant].attribute) {
    tree args = build_tree_list(NULL_TREE, build_string((unsigned)strlen(text) + 1, text));
    targetm.target_option.valid_attribute_p(kernel, NULL_TREE, args, 0);
  }
}

unsigned variant_features(int variant)
{
  return all_variants()[variant].features;
}

const char *float_mode_instruction(bool sets)
{
#ifdef TARGET_AVX512F
  if (TARGET_SSE)
    return sets ? "{ldmxcsr (%0)|ldmxcsr [%0]}" : "{stmxcsr (%0)|stmxcsr [%0]}";
#else
  (void)sets;
#endif
  return nullptr;
}
