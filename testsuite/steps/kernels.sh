#!/bin/bash
# Sample kernels compute the same on the fast path with explicit steps in place of `auto`.
# ALL=1 adds both sizes, -O0 and -O3, and each kernel in its original order.
. "$ROOT/testsuite/lib/test.sh"

# same FILE STEPS FLAGS SIZE.  Before a block, the steps go to its last outermost loop.
same() {
  local compiler=$CC source=$ROOT/examples/kernels/$1
  [[ $1 == *.cc ]] && compiler=$CXX
  local flags=(-ffp-contract=off -I"$ROOT/examples/kernels")
  [ -e "$1.plain" ] || "$compiler" -O1 -w "${flags[@]}" "$source" -lm -o "$1.plain"
  awk -v steps="$2" '
    /^#pragma poly auto/ { inside = 1; place = NR; $0 = "" }
    inside && NR == place + 1 && /^  \{/ { in_block = 1 }
    in_block && /^    for/ { place = NR - 1 }
    /^}/ { inside = in_block = 0 }
    { lines[NR] = $0 }
    END { for (i = 1; i <= NR; i++) print lines[i] (i == place ? "\n#pragma poly " steps : "") }
  ' "$source" >"$1"
  # shellcheck disable=SC2086
  "$compiler" $3 "${flags[@]}" -fopenmp -fplugin="$PLUGIN" -fplugin-arg-polyplug-trace-guards \
    -fopt-info-loop-optimized=remarks -Werror "$1" -lm -o transformed || return 1
  grep -q 'optimized: polyplug' remarks && rm remarks || return 1
  for size in $4; do
    cmp <("./$1.plain" "$size") <(OMP_NUM_THREADS=3 ./transformed "$size" 2>trace) || return 1
    not grep polyplug trace || return 1
  done
}

while read -r file steps; do
  if [ -z "${ALL:-}" ]; then
    check "$file with $steps" same "$file" "$steps" -O1 small
    continue
  fi
  for flags in -O0 '-O3 -march=native'; do
    check "$file $flags with $steps" same "$file" "$steps" "$flags" 'small usual'
    check "$file $flags in its original order" same "$file" 'shift(0)' "$flags" 'small usual'
  done
done <<'END'
advect_1d.c skew(i, t, 1) tile(16, 512) wavefront
attention_scores.c tile(i:16, j:16) jam(i:2) parallel(h)
back_substitution.cc tile(rhs:32) interchange(i, k, rhs) parallel
cholesky_columns.c jam(i:4)
conv_relu.c simd(x) parallel
dgemm_ld.c interchange(i, p, j) tile(32, 32, 64) parallel
edge_pipeline.c tile(8, 64) parallel
edit_distance.c tile(32, 32) wavefront
least_squares_descent.c distribute(j) interchange(i, j)
quant_gemm.c interchange(r, d, c) tile(r:8) parallel simd(c)
ring_contraction.c interchange(c, k, j) parallel
shortest_paths.c split(from, via) split(to, via) unroll(to:2)
sor_2d.c skew(i, it, 1) skew(j, it, 1) tile(4, 16, 64) wavefront
transpose_scale.c tile(16, 16) parallel
wave_3d.c tile(y:8) parallel(z) simd(x)
weighted_covariance.cc interchange(s, g) parallel
END
