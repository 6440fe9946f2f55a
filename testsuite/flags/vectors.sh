#!/bin/bash
# Which instructions generated code uses, for each target and each rule on FMA.
. "$ROOT/testsuite/lib/test.sh"
[[ $("$CC" -dumpmachine) == x86_64-* ]] || exit 77

cat >product.c <<'END'
void product(int n, float c[][n], float a[][n], float b[][n])
{
#pragma poly interchange(i, k, j)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
}
END

# uses EXPECTED FLAG...: which of xmm, ymm, zmm and FMA the generated functions multiply with.
uses() {
  local found
  "$CC" -fplugin="$PLUGIN" -S "${@:2}" product.c || return
  sed -n '/^product\.polyplug\.[0-9]*:/,/\.size/p' product.s | grep -E '(mul|fmadd...)ps' >products
  found=$(grep -oE 'fmadd|[yz]mm' products | sort -u | xargs)
  echo "found: $found"
  [ -s products ] && [ "$found" = "$1" ]
}
check "a portable build has every width, and no FMA" uses 'ymm zmm' -O2
check "at -O0 too" uses 'ymm zmm' -O0
check "dispatch=no" uses '' -O2 -fplugin-arg-polyplug-dispatch=no
check "-mno-avx512f" uses ymm -O2 -mno-avx512f
check "a processor with AVX2 gets only its own code" uses 'fmadd ymm' -O1 -march=znver2
check "-ffp-contract=off" uses ymm -O2 -march=haswell -ffp-contract=off
check "ISO C does not contract" uses ymm -O2 -march=haswell -std=c11
check "-mprefer-vector-width" uses 'fmadd ymm' -O2 -march=skylake-avx512 -mprefer-vector-width=256
cat >complex.c <<'END'
void rotate(int n, double z[][2], double w[][2])
{
#pragma poly unroll(i:1)
  for (int i = 0; i < n; i++) {
    double re = z[i][0] * w[i][0] - z[i][1] * w[i][1], im = z[i][0] * w[i][1] + z[i][1] * w[i][0];
    z[i][0] = re;
    z[i][1] = im;
  }
}
END
is_unfused() {
  "$CC" -fplugin="$PLUGIN" -O1 -S "$@" complex.c && grep -q 'mulpd' complex.s &&
    not grep -E 'vfn?m(add|sub)' complex.s
}
check "no FMA in portable complex arithmetic" is_unfused
check "nor with -ffp-contract=off" is_unfused -march=haswell -ffp-contract=off

full_width() {
  uses - -O2 -march=skylake-avx512 || grep -q 'fmadd.*zmm' products
}
check "AVX-512 at its full width" full_width
