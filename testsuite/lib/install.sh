# What the tests of installed copies share.  None of them writes outside its own folder.
. "$ROOT/testsuite/lib/test.sh"

# make_in FOLDER ARGUMENT...: make, with the plugin that is under test.
make_in() {
  make -s -C "$@" -o "$PLUGIN" CC="$CC" PLUGIN="$PLUGIN" BUILD="$PWD/build"
}

install_locally() {
  make_in "$ROOT" install prefix="$PWD/local" plugindir="$PWD/local/lib"
  export PKG_CONFIG_PATH=$PWD/local/share/pkgconfig CMAKE_PREFIX_PATH=$PWD/local
}

# is_fast_matmul PROGRAM: it is examples/matmul.c, it has threads, and its result is right.
is_fast_matmul() {
  [ -e plain ] || $CC -O1 "$ROOT/examples/matmul.c" -o plain
  grep -q GOMP_parallel "$1" && [ "$("$1" 150)" = "$(./plain 150)" ]
}

# builds_matmul COMMAND...
builds_matmul() {
  rm -f matmul
  "$@" -O2 -fopenmp "$ROOT/examples/matmul.c" -o matmul && is_fast_matmul ./matmul
}
