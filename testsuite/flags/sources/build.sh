# shellcheck shell=bash
# What the scripts in the folder above share.
. "$ROOT/testsuite/lib/test.sh"

product=$ROOT/testsuite/flags/sources/product.c
plugin=(-fplugin="$PLUGIN" -fplugin-arg-polyplug-ignore-profit -fplugin-arg-polyplug-trace-guards
  -fplugin-arg-polyplug-dispatch=no -fopenmp -ffp-contract=off -fchecking=2)

"$CC" -ffp-contract=off "$product" -o reference
./reference >expected 2>/dev/null

# The compiler's command succeeds, transforms a nest, and has nothing to complain of.
transforms() {
  "$@" "${plugin[@]}" -Werror -fopt-info-loop-optimized 2>&1 | tee messages >&2 &&
    grep -q 'optimized: polyplug:' messages
}

# The program gives the right output, on the fast path.
is_right() {
  "$1" 2>traces | cmp - expected && not grep polyplug traces
}

works() {
  transforms "$@" -o program && is_right ./program
}
