/* What cannot be modelled is left as written, with a note at the construct in the way.  */
#include <setjmp.h>
#include <stdatomic.h>

double A[64];
struct bits {
  int low : 3;
} B[64];
volatile int port;
atomic_int count;
jmp_buf buffer;
void effect(int);

int exits(int n)
{
#pragma poly reverse /* { dg-warning "left as written" } */
  for (int i = 0; i < n; i++) {
    A[i] += 1;
    if (A[i] > 3) /* { dg-message "'break'" } */
      break;
  }
#pragma poly reverse /* { dg-warning "left as written" } */
  for (int i = 0; i < n; i++) {
    if (A[i] > 3) /* { dg-message "'return'" } */
      return i;
    A[i] += 1;
  }
#pragma poly reverse            /* { dg-warning "left as written" } */
  for (int i = 0; i < n; i++) { /* { dg-message "never repeats" .-1 } */
    A[i] += 1;
    break;
  }
  return -1;
}

void effects(int n, void (*function)(int))
{
#pragma poly reverse /* { dg-warning "left as written" } */
  for (int i = 0; i < n; i++)
    A[i] = port;     /* { dg-message "'volatile'" } */
#pragma poly reverse /* { dg-warning "left as written" } */
  for (int i = 0; i < n; i++)
    count += i;      /* { dg-message "atomic" } */
#pragma poly reverse /* { dg-warning "left as written" } */
  for (int i = 0; i < n; i++)
    __asm__("");     /* { dg-message "'asm'" } */
#pragma poly reverse /* { dg-warning "left as written" } */
  for (int i = 0; i < n; i++)
    effect(i);       /* { dg-message "'effect' may have side effects.*const" } */
#pragma poly reverse /* { dg-warning "left as written" } */
  for (int i = 0; i < n; i++)
    function(i);     /* { dg-message "through a pointer" } */
#pragma poly reverse /* { dg-warning "left as written" } */
  for (int i = 0; i < n; i++)
    B[i].low = 1; /* { dg-message "bit-field" } */
}

void moves(int n, double *a)
{
#pragma poly reverse /* { dg-warning "left as written" } */
  for (int i = 0; i < n; i++)
    __builtin_memmove(a + 8 * i + 1, a + 8 * i, 7 * sizeof *a); /* { dg-message "overlap" } */
}

void jumps(int n)
{
  if (setjmp(buffer))
    return;
#pragma poly reverse          /* { dg-warning "left as written" } */
  for (int i = 0; i < n; i++) /* { dg-message "'setjmp'" .-1 } */
    A[i] = 0;
}
