/* A table from addresses, or from strings, to pointers.  */
#ifndef PP_BASE_TABLE_H
#define PP_BASE_TABLE_H

#include "base/context.h"

/* Zero is the empty table keyed by address.  */
typedef struct {
  bool keys_are_text;
  void **tree;
} pp_table;

/* NULL if KEY has no value.  */
void *pp_table_get(const pp_table *table, const void *key);
void pp_table_set(pp_context *ctx, pp_table *table, const void *key, void *value);

#endif
