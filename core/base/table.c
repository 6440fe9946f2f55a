/* A table from addresses, or from strings, to pointers, on the C library's search trees.  */
#include "base/table.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const void *key;
  bool key_is_text;
  void *value;
} entry;

static int compare_keys(const void *left, const void *right)
{
  const entry *a = left, *b = right;
  if (a->key_is_text)
    return strcmp(a->key, b->key);
  return ((uintptr_t)a->key > (uintptr_t)b->key) - ((uintptr_t)a->key < (uintptr_t)b->key);
}

static void keep_entry(void *item)
{
  (void)item;
}

static void release_tree(void *tree)
{
  tdestroy(*(void **)tree, keep_entry);
}

void *pp_table_get(const pp_table *table, const void *key)
{
  entry **found = table->tree
                      ? tfind(&(entry){key, table->keys_are_text, NULL}, table->tree, compare_keys)
                      : NULL;
  return found ? (*found)->value : NULL;
}

void pp_table_set(pp_context *ctx, pp_table *table, const void *key, void *value)
{
  if (!table->tree)
    table->tree = pp_defer(ctx, PP_NEW(ctx, void *), release_tree);
  entry *item = PP_NEW(ctx, entry);
  *item = (entry){key, table->keys_are_text, NULL};
  entry **found = tsearch(item, table->tree, compare_keys);
  if (!found)
    abort();
  (*found)->value = value;
}
