/* Loops that must be reshaped before they can be lifted.
   { dg-compare fast -regions 10 -levels {-O0 {-O2 -g}} -threads 2 }
   { dg-options "-fplugin-arg-polyplug-dispatch=no" } */
#include "arrays.h"

#include <complex.h>

int row, column = 77;

KERNEL void global_counters(int n)
{
#pragma poly interchange
  for (row = 0; row < n; row++)
    for (column = 0; column <= row; column++)
      A[row][column] += row - column;
  printf("%d %d\n", row, column);
}

KERNEL void escaped_counter(int n)
{
  int i;
#pragma poly reverse
  for (i = 0; i < n; i++)
    A[i][0] += i;
  K_OUTPUT(int, &i, 1);
}

KERNEL void tests_last(int n)
{
  int j = 0;
  double last = 0;
#pragma poly reverse
  for (int i = 0; i < n; i++) {
    j = 0;
    do {
      last = B[i][j];
      A[i][j] += last;
    } while (++j < n);
  }
  printf("%d %a\n", j, last);
}

KERNEL void blocks(int n, double *out, const double *in)
{
#pragma poly reverse
  for (int i = 0; i < n; i++) {
    memset(out + i * N, 0, n * sizeof *out);
    memcpy(out + i * N, in + i * N, i * sizeof *out);
  }
}

KERNEL void complex_numbers(int n, double complex z[][N / 2], double complex factor)
{
#pragma poly interchange
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      z[i][j] = z[i][j] * factor + conj(z[i][j]) / (factor + i);
}

KERNEL void assumptions(int n)
{
#pragma poly reverse
  for (int i = 0; i < n; i++) {
    if (i >= N)
      __builtin_unreachable();
    if (__builtin_expect(B[i][1] > 0, 1))
      B[i][1] *= 2;
  }
}

KERNEL void structures(int n)
{
  static struct padded {
    char tag;
    double x;
    unsigned flags : 3;
  } from[N], to[N];
  K_FILL(unsigned char, from, sizeof from, k_int(0, 99));
#pragma poly reverse
  for (int i = 0; i < n; i++)
    to[i] = from[n - 1 - i];
  K_OUTPUT(unsigned char, to, sizeof to);
#pragma poly reverse
  for (int i = 0; i < n; i++) {
    double sums[N + 1] = {0};
    for (int j = 0; j < N; j++)
      sums[j + 1] += sums[j] + A[i][j];
    A[i][0] = sums[N];
  }
}

KERNEL void switches(int n)
{
#pragma poly interchange
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      switch ((int)(A[i][j] * 4)) {
      case 0:
        B[i][j] += 1;
        __attribute__((fallthrough));
      case 1 ... 2:
      case -1:
        B[i][j] *= 3;
        break;
      case 3:
        continue;
      default:
        B[i][j] = 0;
      }
}

struct buffers {
  int steps;
  double *now, *next;
};

KERNEL void swapped_members(struct buffers *s, int n)
{
#pragma poly reverse(i)
  for (int t = 0; t < s->steps; t++) {
    for (int i = 1; i < n; i++)
      s->next[i] = s->now[i - 1] + s->now[i];
    double *spare = s->now;
    s->now = s->next;
    s->next = spare;
  }
  printf("%a\n", s->now[1]);
}

int main(void)
{
  fill();
  global_counters(N);
  escaped_counter(N);
  tests_last(N);
  K_OUTPUT(double, A, sizeof A / sizeof(double));
  blocks(N - 1, &A[0][0], &B[0][0]);
  complex_numbers(N / 2, (double complex(*)[N / 2]) B, 0.5 + 2 * I);
  assumptions(N);
  structures(N);
  switches(N);
  swapped_members(&(struct buffers){3, A[1], A[2]}, N);
  return finish();
}
