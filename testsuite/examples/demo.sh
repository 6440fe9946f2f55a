#!/bin/bash
# `make demo` gives equal checksums, and shows a refusal.
. "$ROOT/testsuite/lib/test.sh"

BUILD=$PWD SIZE=200 "$ROOT/examples/demo" | tee shown
check "two equal checksums" test "$(grep -o 'checksum .*' shown | uniq -d | wc -l)" = 1
check "a refusal" grep 'prefix_sum.c:4:.*error: .*dependence' shown
