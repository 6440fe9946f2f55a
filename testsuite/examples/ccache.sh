#!/bin/bash
# ccache reuses transformed code, but not after the pragma or the plugin has changed.
. "$ROOT/testsuite/lib/install.sh"
need ccache

unset CCACHE_DISABLE # which DejaGnu sets
export CCACHE_DIR=$PWD/cache
cp "$PLUGIN" polyplug.so
cp "$ROOT/examples/matmul.c" .

# compiles_with_misses COUNT
compiles_with_misses() {
  rm -f matmul.o
  ccache "$CC" -O2 -fopenmp -fplugin=./polyplug.so -c matmul.c &&
    $CC -fopenmp matmul.o -o matmul && is_fast_matmul ./matmul &&
    grep -P "^cache_miss\t$1$" <(ccache --print-stats)
}

sed -i 's/poly auto/poly parallel/' matmul.c
check "first build" compiles_with_misses 1
check "second build is cached" compiles_with_misses 1
sed -i 's/poly parallel/poly interchange(i, k, j) parallel/' matmul.c
check "new pragma" compiles_with_misses 2
echo >>polyplug.so
check "new plugin" compiles_with_misses 3
