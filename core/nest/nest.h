/* The nest: source loops as the front end hands them over, in predicated SSA form.  It is a plain
   translation; what is a counter, a parameter or an array is found by model/.

       for (i = 0; i < n; i++)          loop "i"
         if (a[i] > 0)                    carried i: 0, then v7;  s: s0, then v6
           s += a[i];                     test   v1 = i < n
                                          body   v2 = load (a + 4 * i);  v3 = v2 > 0
                                                 v4 = load (a + 4 * i) if v3
                                                 v5 = s + v4 if v3
                                                 v6 = select (v3, v5, s);  v7 = i + 1

   A value is a pp_expr, identified by its address.  An operand is a constant, a variable (an
   input, or a carried variable inside or after its loop), or an expression.  An expression that
   is listed as an instruction is computed at that place.  One that is not listed has no load or
   call of its own and cannot trap: address arithmetic, predicates, and the definitions of inputs
   in terms of other inputs.  */
#ifndef PP_NEST_NEST_H
#define PP_NEST_NEST_H

#include "base/code.h"

/* What an identifier in a pragma means at the pragma.  */
typedef struct {
  const char *name;
  pp_expr *value; /* a constant, or a value computed before the nest */
} pp_binding;

typedef struct {
  const char *text; /* what follows `poly`, with macros expanded */
  pp_location location;
  PP_LIST(pp_binding) bindings;
} pp_pragma;

/* Nearest the loop first.  */
typedef PP_LIST(pp_pragma) pp_pragma_list;

typedef enum {
  PP_INSTRUCTION_VALUE,
  PP_INSTRUCTION_STORE,
  PP_INSTRUCTION_LOOP
} pp_instruction_kind;

typedef struct {
  pp_instruction_kind kind;
  pp_location location;
  /* When it runs, within one iteration of the enclosing loop; NULL is always.  Made of pp_bool
     values by PP_AND_THEN, PP_OR_ELSE and PP_NOT.  */
  pp_expr *predicate;
  pp_expr *value;   /* computed or stored */
  pp_expr *target;  /* of a store: a PP_LOAD that is not listed */
  const char *name; /* the user's variable that receives the value, or NULL */
  struct pp_nest_loop *loop;
} pp_instruction;

typedef PP_LIST(pp_instruction) pp_instruction_list;

/* A variable that one iteration hands to the next.  */
typedef struct {
  pp_var *inside; /* its value at the top of an iteration */
  pp_var *after;  /* its value once the loop has ended */
  pp_expr *initial, *next;
} pp_carried;

/* Runs TEST; ends unless CONDITION holds; runs BODY; repeats.  TEST has only value instructions.
   Nothing after the loop refers to a value in it, except through pp_carried.after.  */
typedef struct pp_nest_loop {
  const char *name; /* its counter, as the user spells it */
  pp_location location;
  pp_pragma_list pragmas;
  PP_LIST(pp_carried) carried;
  pp_instruction_list test, body;
  pp_expr *condition;
  bool is_move; /* it stands for memmove, and is wrong if it copies within one array */
} pp_nest_loop;

/* An input that is known to be the address of a declared object.  */
typedef struct {
  pp_var *address;
  int64_t bytes; /* 0 if not constant */
  bool is_local; /* declared within the nest, so that its contents are dead outside */
} pp_object;

/* A value that the program uses after the nest.  */
typedef struct {
  pp_var *var;
  pp_expr *value;
} pp_output;

/* A stride that is CONSTANT unless its array has gaps.  If it is invariant, a guard tests that.  */
typedef struct {
  const pp_expr *value;
  int64_t constant;
} pp_guess;

typedef struct {
  pp_location location;   /* of the outermost pragma, or of the first loop */
  pp_pragma_list pragmas; /* of the nest as a whole: those of a block */
  bool unrequested;       /* found by the whole-file option: as if marked `auto`, but silent */
  pp_var_list inputs;
  PP_LIST(pp_object) objects;
  pp_var_list arguments;  /* the inputs that are pointer arguments of the function */
  pp_var_list restricted; /* those of them that are declared `restrict` */
  pp_instruction_list body;
  PP_LIST(pp_output) outputs;
  PP_LIST(pp_guess) guesses;
} pp_nest;

#endif
