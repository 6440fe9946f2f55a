#!/bin/bash
# The Debian package holds a plugin that works, and depends on the GCC that it was built for.
. "$ROOT/testsuite/lib/install.sh"
need dpkg-deb
compiler=gcc-$($CC -dumpversion)
dpkg-query -S "$(realpath "$(command -v "$CC")")" >/dev/null || exit 77

make_in "$ROOT" deb
dpkg-deb -x build/polyplug_*.deb root
check "depends" grep "^$compiler (= " <(dpkg-deb -f build/polyplug_*.deb Depends)
check "runs the example" builds_matmul "$CC" \
  -fplugin="$(find "$PWD/root" -type f -name polyplug.so)"
