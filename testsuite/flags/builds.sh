#!/bin/bash
# Pragmas survive the ways in which build systems split a compilation.
. "$ROOT/testsuite/flags/sources/build.sh"

check "-save-temps" works "$CC" -O1 -save-temps "$product"

apart() {
  "$CC" -E "$@" "$product" -o apart.i && works "$CC" -O1 apart.i
}
check "-E with the plugin" apart -fplugin="$PLUGIN"

directives_only() {
  "$CC" -E -fdirectives-only "${plugin[@]}" "$product" -o directives.i &&
    works "$CC" -O1 -fpreprocessed -fdirectives-only directives.i
}
check "-fdirectives-only" directives_only

unexpanded() {
  "$CC" -E "$product" -o plain.i && not "$CC" "${plugin[@]}" -c plain.i 2>messages &&
    grep -q "error: .*'STEPS'" messages && grep -q 'note: .*preprocess' messages
}
check "-E without the plugin leaves macros, and that is told" unexpanded

crlf() {
  sed 's/$/\r/; s/ tile(ROWS)/ \\\r\n  \/* rows *\/ tile ( ROWS ) \/\/ last/' "$product" >crlf.c &&
    works "$CC" -O1 -I"${product%/*}" crlf.c
}
check "CRLF, continued lines and comments" crlf

# The compiler can find only the precompiled form of the header.
precompiled() {
  mkdir -p "$2" && sed 's/^KERNEL/static &/' "$product" >"$2/whole.h" &&
    "$1" -x "$2-header" -O1 -I"${product%/*}" "${plugin[@]}" "$2/whole.h" && rm "$2/whole.h" &&
    echo '#include "whole.h"' >user.c && works "$1" -x "$2" -O1 -I"$2" -Winvalid-pch user.c
}
check "a precompiled C header" precompiled "$CC" c
check "a precompiled C++ header" precompiled "$CXX" c++

precompiled_without() {
  echo 'int x;' >bare.h && "$CC" bare.h && echo '#include "bare.h"' >bare.c &&
    "$CC" -fplugin="$PLUGIN" -c bare.c 2>messages && grep 'warning: .*without the plugin' messages
}
check "one that was built without the plugin is told of" precompiled_without

same_object() {
  "$1" "${@:2}" -c -o without.o && "$1" "${@:2}" -fplugin="$PLUGIN" -c -o with.o &&
    cmp with.o without.o
}
grep -v '^#pragma' "$product" >plain.c
check "a file without pragmas is unchanged" same_object "$CC" -O3 -I"${product%/*}" plain.c
check "and so in C++" same_object "$CXX" -x c++ -O2 -g -gno-record-gcc-switches \
  -I"${product%/*}" plain.c

repeatable() {
  transforms "$CC" -O2 -g -c "$product" -o first.o &&
    transforms "$CC" -O2 -g -c "$product" -o second.o && cmp first.o second.o
}
check "the same input gives the same object" repeatable

has_user_lines() {
  local line
  line=$(grep -n '+= a' "$product" | cut -d: -f1)
  transforms "$CC" -O2 -g -S "$product" &&
    sed -n '/^product\.polyplug\.[0-9]*:/,/\.size/p' product.s |
    grep -E "\.loc [0-9]+ $line [0-9]+( is_stmt 1| discrim|$| view)" >lines
}
check "generated code has the user's lines" has_user_lines
