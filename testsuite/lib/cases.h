/* For tests with many small cases: each prints a hash under its name, and may run as `auto`.  */
#ifndef PP_TEST_CASES_H
#define PP_TEST_CASES_H

#include <errno.h>
#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../../examples/kernels/kernel.h"

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#ifdef AUTO
#define POLY(...) PRAGMA(poly auto)
#else
#define POLY(...) PRAGMA(poly __VA_ARGS__)
#endif

enum { CELLS = 16384 };

static double xs[CELLS], ys[CELLS], zs[CELLS];
static int is[CELLS], js[CELLS];

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t n)
{
  for (size_t i = 0; i < n; i++)
    hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U;
  return hash;
}

static inline void refill(void)
{
  K_FILL(double, xs, CELLS, k_real(-1, 1));
  K_FILL(double, ys, CELLS, k_real(-1, 1));
  K_FILL(double, zs, CELLS, k_real(1, 2));
  K_FILL(int, is, CELLS, k_int(-99, 99));
  K_FILL(int, js, CELLS, k_int(-99, 99));
}

static inline void show(const char *call, long double result)
{
  int error = errno;
  uint64_t hash = hash_bytes(hash_bytes(1, xs, sizeof xs), ys, sizeof ys);
  hash = hash_bytes(hash_bytes(hash_bytes(hash, zs, sizeof zs), is, sizeof is), js, sizeof js);
  printf("%s = %La, errno %d, %llx\n", call, result, error, (unsigned long long)hash);
  fflush(stdout);
}

/* Runs CALL on fresh data, and prints its value, errno and a hash of all the arrays.  */
#define SHOW(call) (refill(), errno = 0, show(#call, call))
#define RUN(call) (refill(), errno = 0, call, show(#call, 0))

/* Zeroed memory that ends at an unmapped page.  */
static inline void *fenced(size_t bytes)
{
  size_t page = (size_t)sysconf(_SC_PAGESIZE), size = (bytes + page - 1) / page * page;
  char *start = (char *)mmap(NULL, size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED || mprotect(start + page, size, PROT_READ | PROT_WRITE))
    abort();
  return start + page + size - bytes;
}

#endif
