#!/bin/bash
# The schedule that a report prints, pasted in place of `auto`, gives that same schedule and the same
# results.  KERNELS names other files than the usual few.
. "$ROOT/testsuite/lib/test.sh"

# build FILE NAME: prints the schedule in the report, and leaves the program NAME.
build() {
  local compiler=$CC
  [[ $1 == *.cc ]] && compiler=$CXX
  "$compiler" -O0 -ffp-contract=off -I"$ROOT/examples/kernels" -fopenmp -fplugin="$PLUGIN" -Werror \
    -fplugin-arg-polyplug-dispatch=no -fplugin-arg-polyplug-report="$2.txt" "$1" -lm -o "$2" &&
    sed -n 's/^    \(#pragma poly .*\)/\1/p' "$2.txt"
}

# isl has many ways to write one condition.
without_conditions() { sed 's/ : [^;}]*//g'; }

reproduces() {
  local chosen again
  rm -f ./*.txt
  chosen=$(build "$ROOT/examples/kernels/$1" automatic) && [ -n "$chosen" ] || return 1
  STEPS=$chosen awk '/^#pragma poly auto/ { $0 = ENVIRON["STEPS"] } 1' \
    "$ROOT/examples/kernels/$1" >"$1"
  again=$(build "$1" explicit) || return 1
  diff <(without_conditions <<<"$chosen") <(without_conditions <<<"$again") &&
    cmp <(./automatic small) <(./explicit small)
}

for file in ${KERNELS:-advect_1d.c attention_scores.c cholesky_columns.c tridiagonal_batch.c}; do
  check "$file" reproduces "$file"
done
