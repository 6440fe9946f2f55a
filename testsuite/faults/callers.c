/* Thread-local data, small stacks, concurrent callers, and callers within an OpenMP team.
   { dg-compare-ways either } */
#include <pthread.h>

#include "../lib/cases.h"

enum { N = 90, N_CALLERS = 4, STACK_BYTES = 65536 };

static _Thread_local double factor, local[N][N];

KERNEL void scale_local(int n, const double *a)
{
  POLY(parallel)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      local[i][j] = factor * a[i * n + j];
}

KERNEL void product(int n, double *c, const double *a, const double *b)
{
  POLY(interchange(i, k, j), tile(32, 128, 256), pack(b), parallel)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

KERNEL void sweeps(int n, double (*a)[N])
{
  POLY(tile(8, 8), wavefront)
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      a[i][j] = 0.5 * (a[i - 1][j] + a[i][j - 1]) + a[i][j];
}

KERNEL long total(int n, const int *a)
{
  long sum = 0;
  POLY(parallel)
  for (int i = 0; i < n; i++)
    sum += a[i];
  return sum;
}

static uint64_t hashes[N_CALLERS];

static void *work(void *slot)
{
  uint64_t *hash = slot;
  factor = (double)(hash - hashes + 2);
  for (int round = 0; round < 3; round++) {
    scale_local(N, xs);
    product(N, &local[0][0], ys, zs);
    sweeps(N, local);
    *hash = hash_bytes(*hash + (uint64_t)total(CELLS - round, is), local, sizeof local);
  }
  return NULL;
}

int main(void)
{
  refill();
  pthread_attr_t small;
  pthread_t threads[N_CALLERS];
  pthread_attr_init(&small);
  /* A thread's own data comes out of its stack.  */
  pthread_attr_setstacksize(&small, STACK_BYTES + sizeof local);
  for (int t = 0; t < N_CALLERS; t++)
    if (pthread_create(&threads[t], &small, work, &hashes[t]))
      return 1;
  for (int t = 0; t < N_CALLERS; t++)
    pthread_join(threads[t], NULL);
#pragma omp parallel for num_threads(3)
  for (int t = 0; t < N_CALLERS; t++)
    work(&hashes[t]);
#pragma omp parallel num_threads(2)
#pragma omp single
  work(hashes);
  for (int t = 0; t < N_CALLERS; t++)
    printf("%llx\n", (unsigned long long)hashes[t]);
}
