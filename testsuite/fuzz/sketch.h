/* A sketch is a random nest before its types, layouts and spellings are chosen:

       @i,0,n{ w = 0; @-j,0,i{ w += # * A[i,j] * B[j]; } C[i] = ROOT(w); }

   `@i,LOW,HIGH{` is a loop over LOW <= i < HIGH; `@-i` runs downward, and `@2i` in steps of 2.
   Sizes are n, m, p and the small q; counters are i, j, k, l and t; r is a running index; w, x, y
   and z are scalars; `#` is some constant.  A to H are arrays, and I is an array of subscripts.
   A condition on data is `if (DATA(...)){`, and its else is `ELSE{`.  SWAP exchanges A and B.
   `slots(T);` declares four local cells `slot(k)`, and `offset(k)` reads a constant table.  */
#ifndef FUZZ_SKETCH_H
#define FUZZ_SKETCH_H

#include <stdio.h>

#include "program.h"

typedef struct {
  const char *text;
  number_kind numbers;
} sketch;

/* Like printf, into memory that lasts as long as the generator.  */
char *text(const char *format, ...) __attribute__((format(printf, 1, 2)));

sketch random_sketch(void);

/* Random steps for the loop that starts at LOOP in a sketch.  */
const char *random_steps(const char *loop);
/* What follows the `}` of the construct that starts at START, without blanks.  */
const char *after_construct(const char *start);

/* Writes the C of the program SEED, and its probe and description.  */
void spell(long seed, sketch sketch, FILE *kernel, FILE *probe);

#endif
