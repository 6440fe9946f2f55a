/* Seeded random choices, the same on every machine.  */
#ifndef FUZZ_RANDOM_H
#define FUZZ_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

extern uint64_t random_state;

/* SplitMix64.  */
static inline uint64_t random_bits(void)
{
  uint64_t bits = random_state += 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31;
}

static inline int below(int limit)
{
  return (int)(random_bits() % (uint64_t)limit);
}

static inline int between(int least, int most)
{
  return least + below(most - least + 1);
}

static inline bool chance(int percent)
{
  return below(100) < percent;
}

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define ONE_OF(T, ...) (((T[]){__VA_ARGS__})[below(COUNT(((T[]){__VA_ARGS__})))])
#define WORD(...) ONE_OF(const char *, __VA_ARGS__)

#endif
