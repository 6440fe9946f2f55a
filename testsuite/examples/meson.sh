#!/bin/bash
# Meson finds the installed plugin through pkg-config.
. "$ROOT/testsuite/lib/install.sh"
need meson ninja pkg-config

install_locally
meson setup meson "$ROOT/examples/meson"
ninja -C meson
is_fast_matmul meson/matmul
