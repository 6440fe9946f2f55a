#!/bin/bash
# As the budget grows, `auto` goes from a warning through a simpler plan to its best.
. "$ROOT/testsuite/lib/test.sh"

source=$ROOT/examples/kernels/cholesky_columns.c
flags=(-O0 -fopenmp -ffp-contract=off -lm)
"$CC" "$source" "${flags[@]}" -o plain

outcomes=
for ((budget = 8000; budget < 100000000; budget *= 3)); do
  "$CC" -fplugin="$PLUGIN" -fplugin-arg-polyplug-budget=$budget -fplugin-arg-polyplug-dispatch=no \
    -fplugin-arg-polyplug-ignore-profit -fopt-info-loop-optimized "$source" "${flags[@]}" -o transformed 2>messages
  case $(<messages) in
  *'left as written'*budget*) outcome=warning ;;
  *'polyplug: auto'*'exceeded a limit'*) outcome=simpler ;;
  *'polyplug: auto'*) outcome=best ;;
  *) outcome=silent ;;
  esac
  [[ $outcomes == *$outcome ]] && continue
  outcomes+=" $outcome"
  check "$outcome computes the same" cmp <(./plain small) <(./transformed small)
  [ $outcome = best ] && break
done
check "the outcomes are$outcomes" [ "$outcomes" = " warning simpler best" ]
