/* The context of one region's compilation: its memory, its isl budget and its messages.

   Everything that the core builds lives until pp_context_free.  An isl object that is stored in a
   structure is handed to the context with PP_OWN and only borrowed from then on; isl objects in
   local variables follow isl's own take, give and keep rules.  */
#ifndef PP_BASE_CONTEXT_H
#define PP_BASE_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A source position, opaque to the core.  0 is unknown.  */
typedef uint64_t pp_location;

/* A growing array.  Zero is the empty list.  */
#define PP_LIST(T)                                                                                 \
  struct {                                                                                         \
    T *at;                                                                                         \
    int n, capacity;                                                                               \
  }

#define PP_NEW(ctx, T) PP_NEW_ARRAY(ctx, T, 1)
#define PP_NEW_ARRAY(ctx, T, n) ((T *)pp_alloc(ctx, sizeof(T) * (size_t)(n)))

/* Appends to a list.  The value must not itself append to that list.  */
#define PP_PUSH(ctx, list, ...)                                                                    \
  ((list).at = (__typeof__((list).at))pp_grow(ctx, (list).at, (list).n, &(list).capacity,          \
                                              sizeof(__typeof__(*(list).at))),                     \
   (list).at[(list).n] = (__VA_ARGS__), (void)(list).n++)

/* Declares ITEM as each element of LIST in turn, by value.  `break` and `continue` work.  */
#define PP_EACH(item, list)                                                                        \
  for (int item##_index = 0, item##_open = 0; !item##_open && item##_index < (list).n;             \
       item##_index++)                                                                             \
    for (__typeof__(*(list).at) item = (item##_open = 1, (list).at[item##_index]); item##_open;    \
         item##_open = 0)

typedef enum {
  PP_ERROR,   /* a mistaken pragma */
  PP_ILLEGAL, /* an error, or a warning under illegal=warn */
  PP_WARNING,
  PP_NOTE,      /* belongs to the message before it */
  PP_OPTIMIZED, /* -fopt-info-loop-optimized */
  PP_MISSED     /* -fopt-info-loop-missed */
} pp_severity;

typedef struct {
  pp_severity severity;
  pp_location location;
  const char *text;
  /* If not NULL, the message is about this word of the pragma at LOCATION.  */
  const char *word;
  const char *fixit; /* replaces WORD, or NULL */
} pp_message;

typedef struct pp_cleanup pp_cleanup;

typedef struct {
  struct isl_ctx *isl;
  pp_cleanup *cleanups;
  int n_vars;
  long simplex_work; /* spent on certificates, which isl's budget does not see */
  PP_LIST(pp_message) messages;
  /* Why the nest is left as written: the first call of pp_refuse.  */
  const char *refusal;
  pp_location refusal_location;
} pp_context;

pp_context *pp_context_new(void);
void pp_context_free(pp_context *ctx);

/* Zeroed memory.  Never NULL.  */
void *pp_alloc(pp_context *ctx, size_t bytes);
void *pp_grow(pp_context *ctx, void *items, int n, int *capacity, size_t item_bytes);
char *pp_format(pp_context *ctx, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Calls RELEASE on OBJECT when the context is freed.  Returns OBJECT.  */
void *pp_defer(pp_context *ctx, void *object, void (*release)(void *));

void pp_say(pp_context *ctx, pp_severity severity, pp_location location, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* Records the construct that is in the way, unless one is already known.  Returns false.  */
bool pp_refuse(pp_context *ctx, pp_location location, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Starts an attempt that may use OPERATIONS isl operations, and forgets earlier failures.  */
void pp_set_budget(pp_context *ctx, unsigned long operations);
/* Whether the attempt was refused, ran out of budget or met an isl error.  isl then returns NULL
   or isl_bool_error from every call, so whatever the attempt computed must be dropped.  */
bool pp_failed(const pp_context *ctx);

#endif
