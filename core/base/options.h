/* What the user and the target ask of a compilation.  */
#ifndef PP_BASE_OPTIONS_H
#define PP_BASE_OPTIONS_H

#include "base/expr.h"

/* A processor that code can be generated for.  */
typedef struct {
  const char *name;
  int vector_bytes; /* 0 without vectors */
  int vector_registers;
} pp_variant;

enum { PP_MAX_VARIANTS = 3 };

typedef struct {
  /* Variant 0 is the target of the command line.  Wider ones follow, to be chosen at run time.  */
  int n_variants;
  pp_variant variants[PP_MAX_VARIANTS];
  int64_t l1_bytes, l2_bytes;

  bool threads;          /* -fopenmp */
  bool associative_math; /* -fassociative-math */
  bool trace_guards;
  bool ignore_profit;       /* `auto` transforms whatever it can, and no size is too small */
  unsigned long budget;     /* isl operations for each attempt; 0 is the default */
  struct pp_report *report; /* receives each region; may be NULL */

  /* Whether the language lets the two references touch the same byte.  NULL says that they may.  */
  bool (*may_alias)(const pp_memory *a, const pp_memory *b);
  /* The candidate that WORD is a misspelling of, or NULL.  May itself be NULL.  */
  const char *(*closest_word)(const char *word, const char *const *candidates, int n);
} pp_options;

#endif
