/* Typed expressions, shared by the nest, the region and the loop tree.  They are immutable once
   built, so that they can be shared.  */
#ifndef PP_BASE_EXPR_H
#define PP_BASE_EXPR_H

#include "base/context.h"

typedef enum { PP_VOID, PP_BOOL, PP_INT, PP_POINTER, PP_FLOAT, PP_OPAQUE } pp_kind;

typedef struct {
  pp_kind kind;
  unsigned short bits;  /* of one lane; an integer's precision is its size */
  unsigned short lanes; /* 1 for a scalar */
  bool is_unsigned;
  bool wraps; /* overflow is defined */
  /* The compiler's own type, for PP_OPAQUE and for a PP_FLOAT that is neither float nor double.  */
  const void *host;
} pp_type;

extern const pp_type pp_void, pp_bool, pp_int32, pp_pointer, pp_float, pp_double;
extern const pp_type pp_index; /* 64 bits, signed, never overflows */

pp_type pp_int_type(int bits, bool is_unsigned);
pp_type pp_vector_type(pp_type element, int lanes);
bool pp_type_equal(pp_type a, pp_type b);
int pp_type_bytes(pp_type type);

typedef struct {
  int id;
  pp_type type;
  const char *name; /* the user's spelling, where there is one; not unique */
  const void *host; /* in an input or output of the nest, the compiler's value */
  /* If not 0, the variable is never assigned: it points to so many bytes on the stack, aligned to
     64, of the function that uses it.  */
  int buffer_bytes;
} pp_var;

enum { PP_MAX_ROWS = 8 };

/* What is known of the memory behind a load or a store.  */
typedef struct {
  const char *name;      /* the array as the user spells it: "a", "l->input" */
  const void *host;      /* the compiler's alias type; NULL may alias anything */
  int alignment;         /* in bytes */
  bool cannot_trap;      /* may be read even where the program does not read it */
  const void *structure; /* the compiler's type of `*p`, if the reference is a member of that */
  /* The constant sizes in bytes of the declared array types that the reference indexes.  */
  int n_rows;
  int64_t row_bytes[PP_MAX_ROWS];
  /* In the loop tree, references of different non-zero groups never touch the same byte, unless
     both only read it.  */
  int group;
} pp_memory;

typedef enum { PP_SETS_EDOM = 1, PP_SETS_ERANGE = 2 } pp_errno_codes;

/* A function or operation of the compiler's whose result depends on its arguments alone.  */
typedef struct {
  const char *name;
  const void *host;
  int errno_codes; /* the pp_errno_codes that it may set */
  bool is_sqrt;
} pp_callee;

/* Services of libc, libgomp and the compiler that the loop tree uses.  Integers are pp_index.  */
typedef enum {
  PP_RT_MALLOC,          /* pointer (bytes) */
  PP_RT_FREE,            /* void (pointer) */
  PP_RT_THREAD_NUMBER,   /* integer () */
  PP_RT_TEAM_SIZE,       /* integer () */
  PP_RT_MAX_THREADS,     /* integer () */
  PP_RT_IN_PARALLEL,     /* bool () */
  PP_RT_BARRIER,         /* void () */
  PP_RT_FETCH_ADD,       /* integer (pointer, integer), acquire and release */
  PP_RT_LOAD_ACQUIRE,    /* integer (pointer) */
  PP_RT_STORE_RELEASE,   /* void (pointer, integer) */
  PP_RT_YIELD,           /* void (): sched_yield */
  PP_RT_FLOAT_MODES,     /* integer (): how this thread rounds, and treats subnormals */
  PP_RT_SET_FLOAT_MODES, /* void (integer) */
  PP_RT_ERRNO_ADDRESS,   /* pointer () */
  PP_RT_TALLY_ADDRESS, /* pointer (): to an integer of this region's, which starts at 0 and lasts */
  PP_RT_PREFETCH,      /* void (pointer) */
  PP_RT_HAS_VARIANT    /* bool (constant): the processor runs that variant of the target */
} pp_runtime;

/* Operands have the type of the result, except where a comment says otherwise.  Every operation
   but PP_SELECT, PP_AND_THEN and PP_OR_ELSE evaluates all its operands.  */
typedef enum {
  PP_CONST,   /* .integer, or .real for a float or double; all lanes alike */
  PP_VAR,     /* .var */
  PP_LOAD,    /* (pointer), .memory; a vector needs only the alignment of .memory */
  PP_ACCESS,  /* in a region only: the cell of .access */
  PP_CALL,    /* (any...), .callee */
  PP_RUNTIME, /* (any...), .runtime */

  PP_CONVERT,     /* (any), as a C cast, lane by lane */
  PP_REINTERPRET, /* (any of the same size) */
  PP_NEG,
  PP_ABS,
  PP_NOT,  /* bitwise; logical on pp_bool */
  PP_SQRT, /* leaves errno alone */

  PP_ADD, /* also (pointer, 64-bit integer of bytes) */
  PP_SUB,
  PP_MUL,
  PP_DIV, /* integers truncate */
  PP_REM,
  PP_FLOOR_DIV, /* by a positive number */
  PP_FLOOR_MOD,
  PP_MIN, /* of floats only where the compiler itself ignores NaN and the sign of zero */
  PP_MAX,
  PP_FMIN, /* C's fmin and fmax */
  PP_FMAX,
  PP_AND, /* bitwise, also on pp_bool */
  PP_OR,
  PP_XOR,
  PP_SHL, /* (value, any integer) */
  PP_SHR,

  PP_LT, /* two operands of one type; the result is pp_bool, with as many lanes */
  PP_LE,
  PP_GT,
  PP_GE,
  PP_EQ,
  PP_NE,
  PP_AND_THEN,
  PP_OR_ELSE,
  /* (pp_bool, then, else).  With vectors the condition is a comparison, and both arms run.  */
  PP_SELECT,

  PP_SPLAT,  /* (scalar) */
  PP_VECTOR, /* (a scalar for each lane) */
  PP_LANE,   /* (vector), .integer */
  PP_SHUFFLE /* (vector, vector, a constant for each lane, which indexes their concatenation) */
} pp_op;

typedef struct pp_expr pp_expr;
struct pp_expr {
  pp_op op;
  pp_type type;
  pp_location location;
  int n_args;
  pp_expr **args;
  union {
    int64_t integer; /* extended to 64 bits as its type says */
    double real;
    pp_var *var;
    const pp_memory *memory;
    const struct pp_access *access;
    const pp_callee *callee;
    pp_runtime runtime;
  };
};

pp_var *pp_var_new(pp_context *ctx, pp_type type, const char *name);

/* A node exactly as given.  ARGS is copied.  */
pp_expr *pp_expr_new(pp_context *ctx, pp_op op, pp_type type, int n_args, pp_expr *const *args);
pp_expr *pp_const(pp_context *ctx, pp_type type, int64_t value);
pp_expr *pp_real(pp_context *ctx, pp_type type, double value);
pp_expr *pp_int(pp_context *ctx, int64_t value); /* of type pp_index */
pp_expr *pp_ref(pp_context *ctx, pp_var *var);
pp_expr *pp_load(pp_context *ctx, pp_type type, pp_expr *address, const pp_memory *memory);
/* A and B are the arguments, or NULL.  */
pp_expr *pp_runtime_call(pp_context *ctx, pp_runtime service, pp_expr *a, pp_expr *b);

/* The calling thread's errno, as a PP_LOAD.  */
pp_expr *pp_errno_place(pp_context *ctx);

/* These take the result's type from the operands, and fold constants of pp_index and pp_bool.  */
pp_expr *pp_unary(pp_context *ctx, pp_op op, pp_expr *a);
pp_expr *pp_binary(pp_context *ctx, pp_op op, pp_expr *a, pp_expr *b);
pp_expr *pp_select(pp_context *ctx, pp_expr *condition, pp_expr *then, pp_expr *otherwise);
pp_expr *pp_convert(pp_context *ctx, pp_type type, pp_expr *a);
pp_expr *pp_add(pp_context *ctx, pp_expr *a, pp_expr *b);
pp_expr *pp_sub(pp_context *ctx, pp_expr *a, pp_expr *b);
pp_expr *pp_mul(pp_context *ctx, pp_expr *a, pp_expr *b);
/* A op B for the constant B of A's type, or of pp_index if A is a pointer.  */
pp_expr *pp_with(pp_context *ctx, pp_op op, pp_expr *a, int64_t b);

bool pp_is_const(const pp_expr *expr, int64_t value);
bool pp_is_comparison(pp_op op);
bool pp_expr_equal(const pp_expr *a, const pp_expr *b);
/* Whether VAR occurs in EXPR, not looking into a PP_ACCESS.  */
bool pp_expr_uses(const pp_expr *expr, const pp_var *var);
bool pp_expr_has_op(const pp_expr *expr, pp_op op);

/* Rebuilds EXPR from the root down.  Where REPLACE returns an expression, that stands for the
   whole subtree; where it returns NULL, the operands are rewritten.  */
typedef pp_expr *pp_rewriter(pp_context *ctx, pp_expr *expr, void *user);
pp_expr *pp_expr_rewrite(pp_context *ctx, pp_expr *expr, pp_rewriter *replace, void *user);
typedef struct {
  const pp_var *var;
  pp_expr *value;
} pp_substitution;
pp_rewriter pp_replace_var; /* USER is a pp_substitution */
pp_expr *pp_expr_substitute(pp_context *ctx, pp_expr *expr, const pp_var *var, pp_expr *value);
/* How much an address or index grows when VAR grows by one; NULL unless it is linear in VAR.  */
pp_expr *pp_expr_slope(pp_context *ctx, pp_expr *expr, const pp_var *var);

#endif
