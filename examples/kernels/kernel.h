/* Harness for the corpus, valid as C and C++.
   `./prog` runs the usual size; the argument `small`, `power-of-two`, `tall` or `large` picks
   another.  A large one is about ten times the work.
   stdout: "hash <FNV-1a of the outputs>" and "sum <position-weighted sum of |output|>".
   stderr: "seconds <time between k_start and k_stop>". */
#ifndef KERNEL_H
#define KERNEL_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef __clang__
#define KERNEL __attribute__((noinline))
#else
#define KERNEL __attribute__((noipa))
#endif

enum { K_USUAL, K_SMALL, K_POWER_OF_TWO, K_TALL, K_LARGE, K_SHAPES };

static struct {
  int shape, nblocks;
  void *blocks[32];
  uint64_t hash, pos, rng;
  double sum, started, seconds;
} k_state;

static inline void k_init(int argc, char **argv)
{
  static const char *const names[K_SHAPES] = {"usual", "small", "power-of-two", "tall", "large"};
  memset(&k_state, 0, sizeof k_state);
  for (int shape = 0; argc > 1 && shape < K_SHAPES; shape++)
    if (strcmp(argv[1], names[shape]) == 0)
      k_state.shape = shape;
  k_state.hash = 0xcbf29ce484222325u;
  k_state.rng = 0x2545f4914f6cdd1du;
}

/* A size that the compiler cannot see through. */
static inline int k_extent(int usual, int small, int power_of_two, int tall, int large)
{
  volatile int sizes[K_SHAPES] = {usual, small, power_of_two, tall, large};
  return sizes[k_state.shape];
}

/* The same, for a size that changes only in a small run. */
static inline int k_size(int usual, int small)
{
  return k_extent(usual, small, usual, usual, usual);
}

/* Zeroed memory with its pages already touched; k_report frees it. */
static inline void *k_alloc(size_t bytes)
{
  void *p = calloc(bytes, 1);
  if (!p || k_state.nblocks == 32)
    abort();
  for (size_t i = 0; i < bytes; i += 4096)
    ((volatile char *)p)[i] = 0;
  return k_state.blocks[k_state.nblocks++] = p;
}
#define K_NEW(T, count) ((T *)k_alloc(sizeof(T) * (size_t)(count)))

/* Pseudo-random integer in [lo, hi]. */
static inline int k_int(int lo, int hi)
{
  k_state.rng = k_state.rng * 6364136223846793005u + 1442695040888963407u;
  return lo + (int)(((k_state.rng >> 32) * (uint64_t)(hi - lo + 1)) >> 32);
}

/* Pseudo-random real between lo and hi, with a full mantissa so that a reordered sum shows. */
static inline double k_real(double lo, double hi)
{
  return lo + (hi - lo) * ((k_int(0, 1000002) + 0.5) * (1.0 / 1000003));
}

#define K_FILL(T, p, count, value)                                                                 \
  do {                                                                                             \
    T *k_p = (T *)(p);                                                                             \
    for (size_t k_i = 0, k_n = (size_t)(count); k_i < k_n; k_i++)                                  \
      k_p[k_i] = (T)(value);                                                                       \
  } while (0)

static inline double k_now(void)
{
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}
static inline void k_start(void)
{
  k_state.started = k_now();
}
static inline void k_stop(void)
{
  k_state.seconds += k_now() - k_state.started;
}

/* Adds `count` elements of type T at p to the hash and the sum. */
#define K_OUTPUT(T, p, count)                                                                      \
  do {                                                                                             \
    const unsigned char *k_p = (const unsigned char *)(p);                                         \
    uint64_t k_h = k_state.hash, k_pos = k_state.pos;                                              \
    double k_s = k_state.sum;                                                                      \
    for (size_t k_i = 0, k_n = (size_t)(count); k_i < k_n; k_i++, k_p += sizeof(T)) {              \
      T k_v;                                                                                       \
      memcpy(&k_v, k_p, sizeof(T));                                                                \
      for (size_t k_b = 0; k_b < sizeof(T); k_b++)                                                 \
        k_h = (k_h ^ k_p[k_b]) * 0x100000001b3u;                                                   \
      k_s += fabs((double)k_v) * (double)(1 + (int)(k_pos++ % 61));                                \
    }                                                                                              \
    k_state.hash = k_h;                                                                            \
    k_state.pos = k_pos;                                                                           \
    k_state.sum = k_s;                                                                             \
  } while (0)

static inline int k_report(void)
{
  printf("hash %016llx\nsum %.17g\n", (unsigned long long)k_state.hash, k_state.sum);
  fprintf(stderr, "seconds %.9f\n", k_state.seconds);
  while (k_state.nblocks)
    free(k_state.blocks[--k_state.nblocks]);
  return 0;
}

#endif
