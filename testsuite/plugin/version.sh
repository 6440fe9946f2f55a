#!/bin/bash
# Another GCC loads the plugin far enough to hear both versions and the fix.
. "$ROOT/testsuite/lib/test.sh"

own=$("$CC" -dumpfullversion)
other=gcc-11
[[ $own != 11.* ]] || other=gcc-12
need $other

echo 'int x;' >empty.c
not $other -fplugin="$PLUGIN" -S empty.c 2>messages
check "both versions and the fix" grep \
  "built for GCC $own .* loaded into GCC $($other -dumpfullversion) .*make CC=" messages
