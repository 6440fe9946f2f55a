/* Unions, bit-fields and views of the same bytes at other widths.  { dg-compare-ways either } */
#include "../lib/cases.h"

union words {
  uint32_t wide[64];
  uint16_t narrow[128];
  float real[64];
};

KERNEL void widen_in_place(int n, union words *u)
{
#pragma poly auto
  for (int i = n - 1; i >= 0; i--)
    u->wide[i] = u->narrow[i] * 3U;
}

KERNEL void punned(int n, union words *u)
{
  POLY(tile(4))
  for (int i = 1; i < n; i++)
    u->real[i] = (float)(u->wide[i - 1] >> 20);
}

KERNEL void bytes_of_words(int n, unsigned *words, const unsigned char *bytes)
{
  POLY(reverse)
  for (int i = 0; i < n; i++)
    words[i] = bytes[i] * 0x01020304U;
}

/* Neighbouring cells share half their bytes.  */
KERNEL void straddling(int n, unsigned char *bytes)
{
  POLY(tile(8))
  for (int i = 0; i < n; i++) {
    uint32_t word;
    memcpy(&word, bytes + 2 * i, sizeof word);
    word = word * 5 + 1;
    memcpy(bytes + 2 * i, &word, sizeof word);
  }
}

struct flags {
  unsigned low : 3;
  int middle : 7;
  unsigned high : 13;
  unsigned char tag;
};

KERNEL void bit_fields(int n, struct flags *f)
{
#pragma poly auto /* { dg-warning "left as written" } */
  for (int i = 0; i < n; i++) {
    f[i].low += i;
    f[i + 1].middle = f[i].middle + f[i].low;
    f[i].tag = f[i].high;
  }
}

struct pair {
  float x, y;
};

KERNEL void whole_and_field(int n, struct pair *p)
{
#pragma poly auto
  for (int i = 1; i < n; i++) {
    p[i] = p[i - 1];
    p[i].y += 1;
  }
}

/* The pointers differ by less than one element.  */
KERNEL void misaligned(int n, unsigned char *to, const unsigned char *from)
{
  POLY(simd)
  for (int i = 0; i < n; i++) {
    uint64_t word;
    memcpy(&word, from + 8 * i, sizeof word);
    word += 0x0101010101010101U;
    memcpy(to + 8 * i, &word, sizeof word);
  }
}

int main(void)
{
  static union {
    union words words;
    struct flags flags[64];
    struct pair pairs[32];
  } u;
  unsigned char *bytes = (unsigned char *)is;
  memset(&u, 0x35, sizeof u);
  RUN((widen_in_place(64, &u.words), memcpy(js, &u, sizeof u)));
  RUN((punned(64, &u.words), memcpy(js, &u, sizeof u)));
  RUN((whole_and_field(32, u.pairs), memcpy(js, &u, sizeof u)));
  RUN((bit_fields(63, u.flags), memcpy(js, &u, sizeof u)));
  for (int start = 0; start < 200; start += 53)
    RUN(bytes_of_words(40, (unsigned *)is, bytes + start));
  RUN(straddling(99, bytes));
  for (int gap = -5; gap <= 5; gap += 5)
    RUN(misaligned(40, bytes + 64 + gap, bytes + 64));
  RUN(misaligned(40, bytes + 64 + 319, bytes + 64));
  RUN(misaligned(40, bytes + 64 + 321, bytes + 64));
}
