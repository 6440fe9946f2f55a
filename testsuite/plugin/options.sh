#!/bin/bash
# The plugin's options, its macro and the forms of its diagnostics.
. "$ROOT/testsuite/lib/test.sh"

cat >shift.c <<'END'
void shift(int n, double *a)
{
#pragma poly STEP
  for (int i = 1; i < n; i++)
    a[i] = a[i - 1];
}
END
echo 'void f(int n, int a[][9]) { for (int i = 0; i < n; i++) for (int j = 0; j < 9; j++)
  a[i][j] = i; }' >plain.c
key=-fplugin-arg-polyplug

# says STATUS REGEXP ARGUMENT...
says() {
  local status=0
  "$CC" -fplugin="$PLUGIN" -S "${@:3}" >messages 2>&1 || status=$?
  cat messages
  [ $status = "$1" ] && tr '\n' ' ' <messages | grep -qE -- "$2"
}
is_silent() {
  "$CC" -fplugin="$PLUGIN" -S -Wall "$@" 2>messages && not grep . messages
}

check "an unknown key" says 1 "'atuo'.*auto, illegal=.*report=FILE.*did you mean 'auto'" \
  $key-atuo plain.c
for bad in illegal=maybe illegal auto=1 budget=0 budget=-4 budget=1x report= dispatch=2; do
  check "$bad" says 1 "bad value.*'$key-${bad%=*}" $key-$bad plain.c
done
check "help" says 0 'trace-guards +print' $key-help plain.c
check "version" says 0 'polyplug [0-9]+\.[0-9]+' $key-version plain.c
check "an illegal request" says 1 'error: .*dependence' -DSTEP=reverse shift.c
check "illegal=warn" says 0 'warning: .*dependence' $key-illegal=warn -DSTEP=reverse shift.c
check "-Werror" says 1 'error: .*dependence' $key-illegal=warn -Werror -DSTEP=reverse shift.c
check "disable" is_silent -Wno-unknown-pragmas $key-disable -DSTEP=reverse shift.c
check "auto is silent" is_silent $key-auto plain.c
check "auto" says 0 'optimized: polyplug' $key-auto $key-ignore-profit -fopt-info-loop plain.c
sed 's/j < 9/j < n/; s/a\[i\]\[j\]/a[j][i]/; s/\[9\]/[n]/' plain.c >large.c
check "auto examines a large nest" says 0 'optimized: polyplug' $key-auto -fopt-info-loop large.c
check "auto passes over a small one" is_silent $key-auto -fopt-info-loop-optimized-missed plain.c
check "budget" says 0 'left as written.*budget' $key-budget=1 -DSTEP='tile(4)' shift.c
check "dump" says 0 'loop i.*original_nest' $key-dump -DSTEP='tile(4)' shift.c
check "a report that cannot be written" says 1 'cannot write the report' \
  $key-report=missing/report.txt plain.c

# GCC 11 takes the pragma for the whole body of the `if`.
sed 's/^{/{ if (n)/' shift.c >unbraced.c
if [[ $("$CC" -dumpfullversion) == 11.* ]]; then
  check "a body without braces" says 1 'needs braces' -DSTEP='tile(4)' unbraced.c
fi

has_macro() {
  "$CC" -fplugin="$PLUGIN" -E -dM "$@" plain.c | grep '__POLYPLUG__ 1' >macro
}
check "__POLYPLUG__" has_macro
check "no __POLYPLUG__ when disabled" not has_macro $key-disable

sed 's/STEP/tile(4) revrse/' shift.c >typo.c
check "a caret and a fix-it" says 1 'tile\(4\) revrse +\| {22}\^~{5} +\| {22}reverse' typo.c
check "a patch" says 1 '\+#pragma poly tile\(4\) reverse' -fdiagnostics-generate-patch typo.c
# GCC 16 has replaced its own JSON format with SARIF.
format=json
"$CC" -fdiagnostics-format=json -S plain.c 2>/dev/null || format=sarif-stderr
check "JSON" says 1 '"(message|text)": "cannot reverse loop' \
  -fdiagnostics-format=$format -DSTEP=reverse shift.c
