#!/bin/bash
# Under each flag a nest is either transformed and right, or left as written with the flag named.
. "$ROOT/testsuite/flags/sources/build.sh"

for flags in -O1 -Os -Og '-O2 -fwrapv -fno-strict-aliasing' '-O2 -fPIC -fexceptions' \
  '-O2 -g -fcompare-debug' '-O2 -g -flto' '-O0 -flto' '-O2 -std=gnu11 -pedantic -pg'; do
  read -ra words <<<"$flags"
  check "$flags" works "$CC" "${words[@]}" "$product"
done

refuses() {
  "$CC" -O2 "$1" "${plugin[@]}" -S "$product" 2>messages &&
    grep -q 'warning: .*left as written' messages && grep -q -- "note: .*$1" messages &&
    not grep -q 'polyplug\.' product.s
}
for flag in -ftrapv -frounding-math -fsignaling-nans -fsanitize=undefined --coverage \
  -fnon-call-exceptions; do
  check "$flag" refuses $flag
done

# The instructions of the generated functions.
kernels() {
  transforms "$CC" "$product" -S -o product.s "$@" &&
    sed -n '/^product\.polyplug\.[0-9]*:/,/\.size/p' product.s >kernels.s
}
is_instrumented() {
  kernels -O2 -fsanitize="$1" && grep -q "$2" kernels.s
}
check "-fsanitize=address checks the generated code" is_instrumented address __asan_report_
check "-fsanitize=thread checks the generated code" is_instrumented thread __tsan_
