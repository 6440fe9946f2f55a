#!/bin/bash
# A pragma past a limit gets an error that names the limit; a long one within them is applied.
. "$ROOT/testsuite/lib/test.sh"

repeat() { printf "%$2s" "" | sed "s/ /$1/g"; }

# says TEXT STEPS
says() {
  printf '%s\n' 'double A[99][99]; void f(int n) {' "#pragma poly $2" \
    'for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) A[i][j] = 0; }' >nest.c
  timeout 60 "$CC" -fplugin="$PLUGIN" -fopt-info-loop-optimized -fdiagnostics-plain-output -S \
    nest.c 2>messages || [ $? = 1 ]
  grep -q "^nest.c:[23]:.*$1" messages && not grep -q 'internal compiler error' messages
}

check "a megabyte" says 'error: .*longer than 65536 bytes' "$(repeat 'reverse ' 130000)"
check "too many steps" says 'error: .*more than 1000 steps' "$(repeat 'reverse ' 1001)"
check "as many steps as allowed" says 'optimized' "$(repeat 'reverse ' 1000)"
check "parentheses" says 'error: .*nested more than 64' "tile($(repeat '(' 30000)"
check "signs" says 'error: .*nested more than 64' "tile($(repeat '~' 30000)1)"
check "operators" says 'error: .*more than 1000 operators' "tile($(repeat 1+ 2000)1)"
check "arguments" says 'error: too many arguments' "tile($(repeat 1, 2000)1)"
check "dates" says 'error: .*more than 100 entries' "schedule(\"{ S[i, j] -> [$(repeat i, 999)j] }\")"
check "powers" says 'error: .*more than 1000 operators' \
  "schedule(\"{ S[i, j] -> [$(repeat '(' 20)i$(repeat ')^8' 20), j] }\")"
check "tiles of tiles" says 'more than 48 loops' "$(repeat 'tile(2, 2) ' 100)"
check "skews that overflow" says 'could overflow' "$(repeat 'skew(j, i, 1000) skew(i, j, 1000) ' 100)"
