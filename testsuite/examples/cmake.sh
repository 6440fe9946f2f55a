#!/bin/bash
# CMake finds the installed plugin, and refuses it for another compiler.
. "$ROOT/testsuite/lib/install.sh"
need cmake

install_locally
cmake -S "$ROOT/examples/cmake" -B cmake -DCMAKE_BUILD_TYPE=Release
cmake --build cmake
check "builds the example" is_fast_matmul cmake/matmul

sed -i 's/GNU [0-9]\+/GNU 4/' local/share/cmake/polyplug/polyplug-config.cmake
check "names both compilers" grep "built for GCC .*, but the C compiler is GNU" \
  <(cmake -S "$ROOT/examples/cmake" -B cmake 2>&1 | tr -s '\n ' ' ')
