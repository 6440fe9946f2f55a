#!/bin/bash
# The MPI example gives the same result on three ranks with the plugin as on one without it.
. "$ROOT/testsuite/lib/test.sh"
need mpicc.mpich mpiexec.mpich

# The ranks talk through shared memory and the loopback interface only.
export MPICH_CC=$CC UCX_TLS=self,sm OMP_NUM_THREADS=2
launch=(mpiexec.mpich -launcher fork -localhost 127.0.0.1 -hosts 127.0.0.1)

# A GCC with a root of its own cannot link the system's MPI.
mpicc.mpich -O1 "$ROOT/examples/mpi/heat.c" -o plain || exit 77
mpicc.mpich -O2 -fopenmp -fplugin="$PLUGIN" -fplugin-arg-polyplug-{trace-guards,ignore-profit} \
  -fopt-info-loop-optimized=remarks "$ROOT/examples/mpi/heat.c" -o heat
expected=$("${launch[@]}" -n 1 ./plain 203)
check "is transformed" grep 'optimized: polyplug:' remarks
check "takes the fast path to the same result" \
  test "$("${launch[@]}" -n 3 ./heat 203 2>&1)" = "${expected:?}"
