# Reads the benchmark's records, for a second script that presents them.  They are
#
#   compile KERNEL COMPILER THREADS STARTED ENDED
#   run KERNEL COMPILER THREADS SECONDS HASH SUM
#
# A variant is a compiler and a number of threads.  Each kernel is first run by `baseline`.

function magnitude(x) { return x < 0 ? -x : x }

# Compilers contract different products to FMA, so a sum may differ in its last places.
function is_right(kernel, hash, sum) {
  if (hash == "" || sum ~ /nan|inf/)
    return 0
  return hash == expected_hash[kernel] ||
         magnitude(sum - expected_sum[kernel]) <= 1e-5 * magnitude(expected_sum[kernel])
}

function is_timed(kernel, variant) {
  return (kernel, variant) in seconds && !((kernel, variant) in wrong)
}

function speed_up(kernel, variant) {
  return seconds[kernel, baseline " 1"] / seconds[kernel, variant]
}

{
  variant = $3 " " $4
  if (!($2 in is_kernel)) {
    is_kernel[$2] = 1
    kernels[++n_kernels] = $2
  }
  if (!(variant in is_variant)) {
    is_variant[variant] = 1
    variants[++n_variants] = variant
  }
}

$1 == "compile" { compile_seconds[$2, variant] = $6 - $5 }

$1 == "run" {
  if (!($2 in expected_hash)) {
    expected_hash[$2] = $6 ""
    expected_sum[$2] = $7
  }
  time = $5 > 1e-9 ? $5 : 1e-9
  if (!(($2, variant) in seconds) || time < seconds[$2, variant])
    seconds[$2, variant] = time
  if (!is_right($2, $6 "", $7)) {
    wrong[$2, variant] = 1
    polyplug_is_wrong += $3 == "polyplug"
  }
}
