/* The loop tree: the final program, with its guards, threads, scratch memory and vectors.
   Lowering translates it and decides nothing.  */
#ifndef PP_BASE_CODE_H
#define PP_BASE_CODE_H

#include "base/expr.h"

typedef enum {
  PP_CODE_BLOCK,  /* .items */
  PP_CODE_ASSIGN, /* .var = .value */
  PP_CODE_STORE,  /* .target, a PP_LOAD, = .value */
  PP_CODE_EVAL,   /* .value, for its effect */
  PP_CODE_IF,     /* if (.value) .body else .otherwise, which may be NULL */
  PP_CODE_WHILE,  /* while (.value) .body */
  /* for (.var = .first; .var <= .last; .var += .step) .body; .last is evaluated once.  */
  PP_CODE_FOR,
  /* Runs .body in a function of its own, compiled for the target's .variant.  Variables that the
     body reads are copied in; of those that it assigns, only .results are copied out.  */
  PP_CODE_OUTLINE,
  /* Each thread of a team of at most .value runs .body on its own copy of the variables.  If
     .independent, a team of one may be a plain call.  */
  PP_CODE_TEAM,
  /* Prints .text and the place of .location to stderr, the first time that any PP_CODE_TRACE of
     the program runs.  */
  PP_CODE_TRACE
} pp_code_kind;

typedef PP_LIST(pp_var *) pp_var_list;

typedef struct pp_code pp_code;
struct pp_code {
  pp_code_kind kind;
  pp_location location;
  PP_LIST(pp_code *) items;
  pp_var *var;
  pp_expr *target, *value, *first, *last;
  int64_t step;
  bool independent; /* no iteration of the loop depends on another through memory: vectorise it */
  bool cold;        /* the loop runs a few edge iterations: keep its code small */
  int unroll;       /* unroll the loop so many times, if above 1 */
  pp_code *body, *otherwise;
  int variant;
  pp_var_list results;
  const char *text;
};

/* What replaces a nest.  BODY reads the nest's inputs, and assigns RAN.  If RAN is true, it has
   done the nest's work and assigned the nest's outputs.  If not, it has changed nothing, and the
   original nest must run.  BODY is small outside PP_CODE_OUTLINE, and meant to be inlined.  */
typedef struct {
  pp_code *body;
  pp_var *ran;
} pp_program;

pp_code *pp_code_new(pp_context *ctx, pp_code_kind kind);
pp_code *pp_block(pp_context *ctx);

/* These append to BLOCK.  Those that open a construct return it, with an empty block as its body.
 */
void pp_emit(pp_context *ctx, pp_code *block, pp_code *code);
pp_code *pp_emit_assign(pp_context *ctx, pp_code *block, pp_var *var, pp_expr *value);
/* Stores to a PP_LOAD, or assigns to a PP_VAR.  */
pp_code *pp_emit_store(pp_context *ctx, pp_code *block, pp_expr *target, pp_expr *value);
void pp_emit_eval(pp_context *ctx, pp_code *block, pp_expr *value);
pp_code *pp_emit_if(pp_context *ctx, pp_code *block, pp_expr *condition);
pp_code *pp_emit_while(pp_context *ctx, pp_code *block, pp_expr *condition);
pp_code *pp_emit_for(pp_context *ctx, pp_code *block, pp_var *var, pp_expr *first, pp_expr *last);
/* Assigns VALUE to a new variable, and returns a reference to that.  */
pp_expr *pp_emit_let(pp_context *ctx, pp_code *block, const char *name, pp_expr *value);

/* A deep copy of CODE, with every expression passed through pp_expr_rewrite.  */
pp_code *pp_code_rewrite(pp_context *ctx, const pp_code *code, pp_rewriter *replace, void *user);
pp_code *pp_code_substitute(pp_context *ctx, const pp_code *code, const pp_var *var,
                            pp_expr *value);

#endif
