/* Matrices that end at an unmapped page, large enough for several tiles.  */
#ifndef PP_TEST_AUTO_CASES_H
#define PP_TEST_AUTO_CASES_H

#include "../lib/cases.h"

/* Declares NAME as COUNT values from -1 to 1, or for an integer type from -99 to 99.  */
#define DATA(T, name, count)                                                                       \
  T *name = (T *)fenced(sizeof(T) * (size_t)(count));                                              \
  K_FILL(T, name, count, (T)((T)0.5 ? k_real(-1, 1) : k_int(-99, 99)))

#define PRINT(name, count)                                                                         \
  printf("line %d: %llx\n", __LINE__,                                                              \
         (unsigned long long)hash_bytes(1, name, sizeof *(name) * (size_t)(count)))

/* Makes the N by N matrix A diagonally dominant.  */
static inline void dominate(int n, double *a)
{
  for (int i = 0; i < n; i++)
    a[i * n + i] += 2 * n;
}

#endif
