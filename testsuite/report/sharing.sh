#!/bin/bash
# Compilers that run at the same time share one report, and a rebuild replaces only its own section.
. "$ROOT/testsuite/lib/test.sh"

# unit NAME STEPS
unit() {
  mkdir -p "$1"
  printf '%s\n' 'void f(int n, double *a) {' "${2:+#pragma poly $2}" \
    'for (int i = 0; i < n; i++) a[i] = i; }' >"$1/same.c"
}

compile() {
  (cd "$1" && "$CC" -fplugin="$PLUGIN" -fplugin-arg-polyplug-report="../$2" -S same.c)
}

has() { [ "$(grep -c -- "$2" "$3")" = "$1" ]; }

for report in report.txt report.json report.html; do
  echo "not a report" >$report
  for name in a b c d e f; do
    unit $name 'shift(11)'
    compile $name $report &
  done
  wait
  check "$report has every unit" has 6 'poly shift(11)' $report
  check "$report replaces another file" has 0 'not a report' $report
  cp $report first
  unit a 'shift(22)' && compile a $report
  unit c '' && compile c $report
  check "$report keeps the other units" has 4 'poly shift(11)' $report
  check "$report has the rebuilt unit" has 1 'poly shift(22)' $report
  unit c 'shift(11)' && compile c $report
  unit a 'shift(11)' && compile a $report
  check "$report does not depend on the order" cmp first $report
done

check "an unwritable report is an error" not compile a missing/report.txt
