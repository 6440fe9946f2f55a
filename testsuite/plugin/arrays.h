/* Arrays for tests that compare a program's output with and without the plugin.  */
#ifndef ARRAYS_H
#define ARRAYS_H

#include "../../examples/kernels/kernel.h"

/* A tile size that is 0, and so an error, unless VALUE is as EXPECTED.  */
#define IS(value, expected) (4 * ((value) == (expected)))

enum { N = 19 };
static double A[N][N], B[N][N];

static inline void fill(void)
{
  k_init(0, NULL);
  K_FILL(double, A, sizeof A / sizeof(double), k_real(-1, 1));
  K_FILL(double, B, sizeof B / sizeof(double), k_real(-1, 1));
}

static inline int finish(void)
{
  K_OUTPUT(double, A, sizeof A / sizeof(double));
  K_OUTPUT(double, B, sizeof B / sizeof(double));
  return k_report();
}

#endif
