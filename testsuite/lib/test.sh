# What the shell tests share.  Each starts in an empty folder of its own, with ROOT, BUILD, PLUGIN,
# CC, CXX and FC set, and fails at the first command that fails.
# shellcheck shell=bash
set -euo pipefail

# Ends the test as unsupported unless the programs are installed.
need() {
  for program; do
    command -v "$program" >/dev/null || exit 77
  done
}

# check NAME COMMAND...: one result, which passes if COMMAND succeeds.
check() {
  local name=$1
  shift
  if "$@" >&2; then echo "PASS: $name"; else echo "FAIL: $name"; fi
}

# not COMMAND...: succeeds if COMMAND fails.
not() {
  ! "$@"
}
