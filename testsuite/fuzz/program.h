/* What the generator tells the driver about a random program.

   A program comes three times: compiled with the plugin, compiled without it, and as a probe.  The
   probe has the same loops, but only reports its subscripts.  From them the driver learns how to
   allocate the arrays without a byte to spare, and which sizes would be undefined behaviour.  */
#ifndef FUZZ_PROGRAM_H
#define FUZZ_PROGRAM_H

#include <stdbool.h>

enum { N_SIZES = 4, TIME_SIZE = 3, N_ARRAYS = 9, INDEX_ARRAY = 8, MAX_RANK = 3, N_RESULTS = 12 };

/* What the arithmetic is done in.  Signed programs are safe only on small values.  */
typedef enum { REAL, UNSIGNED, SIGNED, NATURAL } number_kind;

/* a[i * ld + j], T (*a)[ld], or T **a.  */
typedef enum { FLAT, TYPED_ROWS, ROW_POINTERS } array_layout;

typedef struct {
  int rank; /* 0 if the array is not used */
  const char *type;
  int element_bytes;
  bool is_written;
  array_layout layout;
  /* The length along each dimension but the first is size[row_size] + row_extra.  If row_size is
     -1 it is row_extra, or if that is 0 too, whatever the driver chooses.  */
  int row_size[MAX_RANK], row_extra[MAX_RANK];
} array_info;

typedef struct {
  long size[N_SIZES];
  long row[N_ARRAYS][MAX_RANK];
  void *array[N_ARRAYS];
  double result[N_RESULTS]; /* scalars and counters after the nest */
} arguments;

typedef struct {
  long seed;
  number_kind numbers;
  bool may_overlap;
  bool swaps_arrays;   /* the first two arrays trade places */
  int powers[N_SIZES]; /* the work is about the product of the sizes to these powers */
  array_info arrays[N_ARRAYS];
  void (*probe)(const arguments *);
  void (*call)(void (*kernel)(void), arguments *);
  void (*reference)(void), (*transformed)(void);
} program;

/* The contents of the array of subscripts.  */
static inline int index_value(long i)
{
  return (int)(i * 5 % 11);
}

/* For probes.  */
double *touch(int array, long i, long j, long k);
void tick(void);

#endif
