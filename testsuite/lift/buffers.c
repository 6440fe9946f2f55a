/* Ping-pong buffers in each spelling.
   { dg-compare fast -regions 9 -levels {-O2 {-O0 -DAUTO}} -threads {3} } */
#include "../lib/cases.h"

#define SMOOTH(to, from)                                                                           \
  for (int i = 1; i < n - 1; i++)                                                                  \
  (to)[i] = ((from)[i - 1] + (from)[i] + (from)[i + 1]) / 3

#define TIME_TILES POLY(skew(i, t, 1), tile(4, 16))

KERNEL void two_nests(int steps, int n, double *a, double *b)
{
  POLY(unroll(t : 2))
  for (int t = 0; t < steps; t++) {
    SMOOTH(b, a);
    SMOOTH(a, b);
  }
}

KERNEL void declared_planes(int steps, int n, double (*a)[200])
{
  TIME_TILES
  for (int t = 0; t < steps; t++)
    SMOOTH(a[(t + 1) % 2], a[t % 2]);
}

KERNEL void flat_planes(int steps, int n, double *a)
{
  TIME_TILES
  for (int t = 0; t < steps; t++)
    SMOOTH(a + (ptrdiff_t)(1 - (t & 1)) * n, a + (ptrdiff_t)(t & 1) * n);
}

KERNEL double swapped(int steps, int n, double *a, double *b)
{
  TIME_TILES
  for (int t = 0; t < steps; t++) {
    SMOOTH(b, a);
    double *old = a;
    a = b;
    b = old;
  }
  return a[n / 2];
}

KERNEL void chosen(int steps, int n, double *a, double *b)
{
  TIME_TILES
  for (int t = 0; t < steps; t++) {
    const double *from = t % 2 ? b : a;
    double *to = t % 2 ? a : b;
    SMOOTH(to, from);
  }
}

KERNEL void table_of_two(int steps, int n, double *const *a)
{
  TIME_TILES
  for (int t = 0; t < steps; t++)
    SMOOTH(a[(t + 1) & 1], a[t & 1]);
}

KERNEL int toggled(int steps, int n, double (*a)[200])
{
  int now = 0;
  TIME_TILES
  for (int t = 0; t < steps; t++, now ^= 1)
    SMOOTH(a[now ^ 1], a[now]);
  return now;
}

KERNEL int swapped_indices(int steps, int n, double (*a)[200])
{
  int now = 0, next = 1, side = 1;
  TIME_TILES
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      a[next][i] = a[now][i - 1] - a[1 - side][i + 1] + a[!side][i];
    int old = now;
    now = next;
    next = old;
    side = 1 - side;
  }
  return now + 2 * side;
}

KERNEL double three_buffers(int steps, int n, double *old, double *now, double *next)
{
  TIME_TILES
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      next[i] = (now[i - 1] + now[i + 1]) / 2 - old[i];
    double *spare = old;
    old = now;
    now = next;
    next = spare;
  }
  return now[n / 2];
}

int main(void)
{
  double(*planes)[200] = (double(*)[200])xs, *table[] = {ys, xs};
  for (int steps = 9; steps < 11; steps++) {
    RUN(two_nests(steps, 90, xs, ys));
    RUN(declared_planes(steps, 200, planes));
    RUN(flat_planes(steps, 90, xs));
    SHOW(swapped(steps, 90, xs, ys));
    RUN(chosen(steps, 90, xs, ys));
    RUN(table_of_two(steps, 90, table));
    SHOW(toggled(steps, 90, planes));
    SHOW(swapped_indices(steps, 90, planes));
    SHOW(three_buffers(steps, 90, xs, ys, zs));
  }
  return 0;
}
