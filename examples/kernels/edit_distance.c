/* Levenshtein distance tables of one read against several references.
   char strings, a flat table of width m + 1, a static inline min3, a block with border loops. */
#include "kernel.h"

static inline int min3(int a, int b, int c)
{
  int m = a < b ? a : b;
  return m < c ? m : c;
}

KERNEL int levenshtein(const char *s, int n, const char *t, int m, int *d)
{
#pragma poly auto
  {
    for (int i = 0; i <= n; i++)
      d[i * (m + 1)] = i;
    for (int j = 0; j <= m; j++)
      d[j] = j;
    for (int i = 1; i <= n; i++)
      for (int j = 1; j <= m; j++) {
        int cost = s[i - 1] == t[j - 1] ? 0 : 1;
        d[i * (m + 1) + j] = min3(d[(i - 1) * (m + 1) + j] + 1, d[i * (m + 1) + j - 1] + 1,
                                  d[(i - 1) * (m + 1) + j - 1] + cost);
      }
  }
  return d[n * (m + 1) + m];
}

int main(int argc, char **argv)
{
  k_init(argc, argv);
  int n = k_extent(4001, 53, 4095, 400001, 12001), m = k_extent(4301, 67, 4095, 43, 14301),
      refs = k_size(15, 3);
  char *s = K_NEW(char, n), *t = K_NEW(char, refs *m);
  int *d = K_NEW(int, (n + 1) * (m + 1)), *distance = K_NEW(int, refs);
  K_FILL(char, s, n, "ACGT"[k_int(0, 3)]);
  K_FILL(char, t, refs *m, "ACGT"[k_int(0, 3)]);
  k_start();
  for (int r = 0; r < refs; r++)
    distance[r] = levenshtein(s, n, t + r * m, m, d);
  k_stop();
  K_OUTPUT(int, d, (n + 1) * (m + 1));
  K_OUTPUT(int, distance, refs);
  return k_report();
}
