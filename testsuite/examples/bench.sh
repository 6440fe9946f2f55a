#!/bin/bash
# `make bench` makes its table and chart, and fails when the plugin's output differs.
. "$ROOT/testsuite/lib/test.sh"

export BUILD=$PWD COMPILERS=polyplug THREADS=2 RUNS=1 SIZES=small FLAGS=-O1
KERNELS=transpose_scale "$ROOT/testsuite/bench/run"
check "table" grep -E '^\| transpose_scale +\| +[0-9.e-]+ \| +[0-9.]+ \|$' bench/small.md
check "chart" grep '>transpose_scale</text>' bench/small.svg

sed 's/k_real(1, 2)/k_real(1, TOP)/; s/^#include.*/&\n#ifndef TOP\n#define TOP 2\n#endif/' \
  "$ROOT/examples/kernels/transpose_scale.c" >differs.c
check "fails on a wrong output" not env KERNELS=differs.c POLYPLUG_FLAGS=-DTOP=3 \
  "$ROOT/testsuite/bench/run"
check "marks a wrong output" grep WRONG bench/small.md
