#!/bin/bash
# Make finds the installed plugin through pkg-config.
. "$ROOT/testsuite/lib/install.sh"
need pkg-config

install_locally
cp -r "$ROOT"/examples/{make,matmul.c} .
make -C make
is_fast_matmul make/matmul
