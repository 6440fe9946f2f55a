#!/bin/bash
# After an illegal request, the last notes give a legal one, which compiles when it is pasted.
. "$ROOT/testsuite/lib/test.sh"

compile() {
  "$CC" -fplugin="$PLUGIN" -fopenmp -fopt-info-loop-optimized -fdiagnostics-plain-output -S \
    "$1" 2>messages
}

# advised STEPS NEST ADVICE...: the notes give each ADVICE, and the nest is transformed with them.
advised() {
  printf '%s\n' 'double A[99][99], B[99][99], x[99], y[99], z[99]; double f(int n, double s) {' \
    "#pragma poly $1" "$2" 'return s; }' >illegal.c
  ! compile illegal.c || return 1
  sed -n 's/^illegal.c:\([0-9]*\):.*note: .*: \(#pragma poly .*\)/\1 \2/p' messages >advice
  diff <(printf '#pragma poly %s\n' "${@:3}") <(cut -d' ' -f2- advice) || return 1
  sed -e 's/^2 /2c /' -e 's/^\([0-9]*\) /\1i /' advice | sed -f - illegal.c >legal.c
  compile legal.c && grep -q 'optimized: polyplug' messages
}

loop() { echo "for (int $1 = 1; $1 < n; $1++)"; }
t=$(loop t) i=$(loop i) j=$(loop j)

check "a skew before a tile" advised 'tile(8, 8)' "$t $i x[i] = x[i - 1] + x[i + 2];" \
  'skew(i, t, 2) tile(8, 8)'
check "a shift before a fusion" advised fuse "$i x[i] = 1; $i y[i] = x[i + 2];" 'shift(-2) fuse'
check "a shift for each fused loop" advised 'fuse(3)' "$i x[i] = 1;
  $i y[i] = x[i + 1];
  $i z[i] = y[i + 1];" 'fuse(3)' 'shift(i, 1)' 'shift(i, 2)'
check "a reduction" advised parallel "$i s += x[i];" 'reduction(+:s) parallel'
check "another loop" advised parallel "$i $j A[i][j] = A[i - 1][j];" 'parallel(j)'
check "a distribution" advised parallel "$i { x[i] = z[i]; y[i] = x[i - 1]; }" \
  'distribute(i) parallel'
check "two repairs" advised 'tile(8, 8) parallel' "$i $j A[i][j] = A[i - 1][j + 1] + A[i][j - 1];" \
  'skew(j, i, 1) tile(8, 8) wavefront'
check "two sweeps" advised 'tile(8, 8, 8)' "$t {
  $i $j B[i][j] = A[i - 1][j] + A[i + 1][j] + A[i][j - 1] + A[i][j + 1];
  $i $j A[i][j] = B[i][j]; }" 'skew(i, t, 2) skew(j, t, 2) tile(8, 8, 8)' 'shift(i, 1) shift(j, 1)'
check "fewer tiled loops" advised 'tile(2, 4, 8)' "$t { $i $j B[i][j] = A[j][i]; $i $j A[i][j] = B[i][j]; }" \
  'tile(i:4, j:8)'
