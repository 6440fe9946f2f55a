/* Cases that work on a few square arrays.  Each runs at several sizes, and prints a hash.  */
#include "../../examples/kernels/kernel.h"

enum { SIDE = 72 };

static double A[SIDE][SIDE], B[SIDE][SIDE], C[SIDE][SIDE], x[SIDE], y[SIDE];

static void run_case(const char *name, void (*nest)(int))
{
  static const int sizes[] = {5, 8, 32, 69};
  k_init(0, NULL);
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    double *arrays[] = {A[0], B[0], C[0], x, y};
    for (int a = 0; a < 5; a++)
      K_FILL(double, arrays[a], a < 3 ? SIDE * SIDE : SIDE, k_real(0.5, 1));
    nest(sizes[i]);
    for (int a = 0; a < 5; a++)
      K_OUTPUT(double, arrays[a], a < 3 ? SIDE * SIDE : SIDE);
  }
  printf("%s %llx\n", name, (unsigned long long)k_state.hash);
}

#define RUN(nest) run_case(#nest, nest)
