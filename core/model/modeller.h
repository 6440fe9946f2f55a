/* What the parts of modelling share.  They run in this order, the first five on demand:

       survey.c      where each value is defined, and how often it is used
       evaluate.c    integers and pointers as polynomials over the atoms of atom.c
       invariant.c   values that the guards compute once, before the nest
       induction.c   closed forms of carried variables
       domain.c      the iterations in which each instruction runs
       scalar.c      private arrays for the other carried variables
       plan.c        which values are kept in private arrays, and which are computed again
       statement.c   statements and their accesses
       array.c       arrays and cells, with shape.c for their subscripts
       overlap.c     guards that arrays are apart, with inspect.c for subscripts read from data

   While a nest is modelled, a set is over an unnamed tuple of the enclosing loops' coordinates.  */
#ifndef PP_MODEL_MODELLER_H
#define PP_MODEL_MODELLER_H

#include "base/table.h"
#include "model/polynomial.h"
#include "model/region.h"

enum { PP_MAX_STATEMENTS = 400, PP_MAX_INSTRUCTIONS = 20000, PP_MAX_PARAMETERS = 100 };
enum { PP_PARAMETER_BITS = 40, PP_COORDINATE_BITS = 48, PP_MAX_CHOICES = 4 };

typedef PP_LIST(pp_expr *) pp_expr_list;
typedef struct pp_scope pp_scope;
typedef struct pp_value pp_value;

/* ---- Atoms and forms ---- */

typedef enum {
  PP_ATOM_COORDINATE, /* of whichever loop is at .depth */
  PP_ATOM_PARAMETER,  /* an integer that an early guard assigns */
  PP_ATOM_PIECE,      /* the quasi-affine function .piece */
  PP_ATOM_DATA,       /* .expr of the nest, of which nothing is known */
  PP_ATOM_POINTER,    /* the invariant pointer .expr */
  PP_ATOM_CHOICE      /* the pointer .choices[.piece] */
} pp_atom_kind;

typedef struct pp_atom pp_atom;
struct pp_atom {
  pp_var var; /* first, so that the variables of polynomials and of isl lead back here */
  pp_atom_kind kind;
  int depth; /* it may depend on the coordinates of so many loops */
  isl_pw_aff *piece;
  pp_expr *expr;
  int64_t low, high;   /* a parameter's range */
  bool is_bounded;     /* a guard has made sure that the range is small enough */
  pp_monomial factors; /* of a parameter that stands for a product */
  int n_choices;
  pp_atom *choices[PP_MAX_CHOICES];
};

/* LOW <= VALUE <= HIGH has to hold, within WHEN unless that is NULL: nothing wraps around.  */
typedef struct {
  const pp_polynomial *value;
  int64_t low, high;
  isl_set *when;
  pp_location location;
} pp_need;

typedef PP_LIST(pp_need) pp_need_list;

/* If the NEEDS are met, a value equals POLY modulo the size of its type, or even exactly.  */
typedef struct {
  const pp_polynomial *poly;
  bool is_exact;
  pp_need_list needs;
} pp_form;

/* ---- The nest's structure ---- */

/* The instances in which something runs.  */
typedef struct {
  isl_set *domain;
  pp_expr_list conditions; /* on data: expressions of the nest, to be tested in this order */
} pp_where;

typedef struct {
  pp_scope *scope;
  pp_expr *predicate;
  bool in_test;
  int position; /* in the order of the text */
  pp_location location;
} pp_place;

/* A private array that holds a value, or the successive values of carried variables.  */
typedef struct {
  pp_array *array;
  const pp_value *latest; /* what it holds, as far as scalar.c has got */
  PP_LIST(int) writes;    /* the positions at which it is overwritten */
} pp_scalar;

typedef struct {
  const pp_carried *source;
  pp_scope *scope;
  pp_value *inside, *after;
  enum { PP_UNSOLVED, PP_SOLVING, PP_STEPS, PP_ALTERNATES, PP_ROTATES, PP_IRREGULAR } course;
  pp_form step;      /* what an iteration adds, or the sum of two values that alternate */
  pp_atom *token;    /* stands for the variable while it is being solved */
  pp_scalar *scalar; /* NULL if it has a closed form */
  bool is_started;   /* SCALAR already holds the initial value, or nothing reads that */
  pp_place
      update; /* at the end of the body; without a scope if SCALAR has the next value by then */
} pp_variable;

/* The body of a loop, or the nest as a whole.  */
struct pp_scope {
  const pp_nest_loop *source;
  pp_loop *loop;
  pp_scope *parent;
  int depth;  /* the number of its coordinates */
  int height; /* the depth of the deepest loop in it */
  bool has_load;
  pp_place entry;       /* of the loop */
  int top, bottom, end; /* positions: before the body, of the first update, after the loop */
  PP_LIST(pp_variable *) variables;
  PP_LIST(struct pp_item *) items; /* the test, then the body */

  pp_variable *counter;
  const pp_polynomial *first, *beyond; /* coordinates: of the first iteration, after the last */
  bool is_choosing_counter, is_being_bounded;
  pp_need_list needs; /* of its variables, until the domain is known */
  pp_where where;
  isl_set *exits; /* the coordinates at which the test fails */
  pp_table wheres;
};

/* An expression of the nest, or a carried variable.  */
struct pp_value {
  pp_expr *expr;
  pp_place place; /* without a scope if it is not listed */
  const char *name;
  pp_variable *variable;
  int n_uses, last_use;
  int cost;
  enum { PP_UNDECIDED, PP_VARIES, PP_INVARIANT } variation;
  pp_expr *staged;
  pp_atom *atom;
  const pp_variable *step_of, *searched_for; /* the reduction that it is a step of, or is not */
  pp_scalar *updated;                        /* the carried scalar that it is computed into */
  pp_scalar *held;   /* a carried variable's scalar, which holds it until that is overwritten */
  pp_scalar *kept;   /* a scalar of its own */
  bool is_evaluated; /* a statement computes it whenever the original does */
};

typedef struct pp_item {
  const pp_instruction *instruction;
  pp_place place;
  pp_scope *inner;
} pp_item;

/* An address: a pointer atom, plus so many bytes.  */
typedef struct {
  pp_atom *base;
  const pp_polynomial *offset;
  pp_need_list needs;
} pp_address;

/* An access.  Its address has no base if the array is private.  */
typedef struct {
  pp_access *access;
  const pp_place *place; /* of the load or store */
  const pp_scope *scope; /* of its statement */
  isl_set *domain;
  pp_address address;
  pp_expr_list conditions; /* on data: those that all the loads that it stands for are under */
} pp_reference;

typedef PP_LIST(pp_reference *) pp_reference_list;

/* What becomes a statement: VALUE goes to the memory TARGET, or to SCALAR.  */
typedef struct {
  const pp_place *place;
  pp_where where;
  pp_expr *value, *target;
  pp_scalar *scalar;
  bool defines; /* VALUE is computed here, and not read from SCALAR */
} pp_action;

/* Bounds that are computed at run time.  */
typedef struct {
  pp_expr *low, *high; /* the same object if there is one value */
  bool is_nonnegative;
} pp_interval;

/* Memory that the early guards read in a loop.  */
typedef struct {
  pp_expr *pointer;
  pp_interval bytes;
  const pp_memory *memory;
} pp_scanned;

/* An invariant that the early guards compute.  */
typedef struct {
  pp_expr *definition, *var;
  isl_set *when; /* the parameters for which it is computed; NULL is always */
} pp_staged;

typedef struct {
  pp_code *prelude; /* of the next guard */
  PP_LIST(pp_guard) guards;
  pp_need_list met; /* each with the whole domain on which it is guarded */
} pp_guard_queue;

typedef struct {
  pp_context *ctx;
  const pp_options *options;
  const pp_nest *nest;
  pp_region *region;

  pp_scope *root;
  PP_LIST(pp_scope *) scopes;
  PP_LIST(const pp_item *) stores;
  int n_positions;
  pp_table values; /* by expression, or by carried variable */
  pp_table forms;

  pp_atom *coordinates[PP_MAX_DEPTH];
  PP_LIST(pp_atom *) atoms; /* but for coordinates and data */
  int n_parameters;
  PP_LIST(pp_staged) staged;
  PP_LIST(pp_scanned) tables;

  isl_set *context; /* what the early guards so far establish */
  pp_guard_queue early, late;
  pp_location location;     /* of the instruction at hand */
  const pp_expr *loop_test; /* the condition of the loop that is being bounded */

  PP_LIST(pp_action) actions; /* the last first */
  PP_LIST(pp_statement *) statements;
  pp_reference_list references;
} pp_modeller;

/* ---- survey.c ---- */

void pp_survey(pp_modeller *m);
pp_value *pp_value_of(pp_modeller *m, pp_expr *expr);
bool pp_encloses(const pp_scope *outer, const pp_scope *inner);

/* ---- atom.c ---- */

static inline pp_atom *pp_atom_of(const pp_var *var)
{
  return (pp_atom *)var;
}

typedef PP_LIST(pp_atom *) pp_atom_list;

const pp_polynomial *pp_poly_of(pp_modeller *m, pp_atom *atom);
pp_atom *pp_coordinate_atom(pp_modeller *m, int index);
pp_atom *pp_data_atom(pp_modeller *m, pp_expr *expr);
/* The parameter or pointer for VALUE, which the early guards can compute.  */
pp_atom *pp_invariant_atom(pp_modeller *m, pp_expr *value, const char *name);
/* FUNCTION as a polynomial, in a new atom unless it is affine.  NULL if it has many pieces.  */
const pp_polynomial *pp_piece(pp_modeller *m, __isl_take isl_pw_aff *function);
pp_atom *pp_choice(pp_modeller *m, __isl_take isl_pw_aff *index, int n, pp_atom *const *choices);

bool pp_atom_varies(const pp_atom *atom);
bool pp_atom_is_pointer(const pp_atom *atom);
pp_atom_list pp_atoms_in(pp_modeller *m, const pp_polynomial *poly, pp_atom_kind kind);
bool pp_has_atom(const pp_polynomial *poly, pp_atom_kind kind);
bool pp_has_pointer(const pp_polynomial *poly);
bool pp_poly_varies(const pp_polynomial *poly);
int pp_poly_depth(const pp_polynomial *poly);
/* Whether isl can represent POLY, with a parameter for each product of parameters.  */
bool pp_is_affine(const pp_polynomial *poly);
/* Whether POLY has only coordinates and parameters.  */
bool pp_is_plain(const pp_polynomial *poly);

__isl_give isl_set *pp_universe(pp_modeller *m, int depth);
/* SET with further coordinates, of any value, up to DEPTH.  */
__isl_give isl_set *pp_deepen(__isl_take isl_set *set, int depth);
__isl_give isl_pw_aff *pp_atom_function(pp_modeller *m, pp_atom *atom, int depth);
__isl_give isl_pw_aff *pp_affine(pp_modeller *m, const pp_polynomial *poly, int depth);
__isl_give isl_qpolynomial *pp_qpolynomial(pp_modeller *m, const pp_polynomial *plain, int depth);
/* Where the affine POLY is not negative.  */
__isl_give isl_set *pp_nonnegative(pp_modeller *m, const pp_polynomial *poly, int depth);

/* ---- spell.c: polynomials as expressions ---- */

/* Where an expression will stand.  */
typedef struct pp_frame pp_frame;
struct pp_frame {
  pp_modeller *m;
  const pp_scope *scope;
  isl_set *domain;
  /* Translates a value of the nest that a data atom stands for.  */
  pp_expr *(*translate)(pp_frame *frame, pp_expr *value);
};

/* POLY, computed in TYPE, which is a pointer if POLY has a pointer atom.  */
pp_expr *pp_spell(pp_frame *frame, const pp_polynomial *poly, pp_type type);
pp_expr *pp_spell_invariant(pp_modeller *m, const pp_polynomial *poly);
/* The value of TYPE that POLY is congruent to.  */
pp_expr *pp_spell_value(pp_frame *frame, const pp_polynomial *poly, pp_type type);
/* SET, with the coordinates of SCOPE's loops turned into parameters.  */
__isl_give isl_set *pp_bind_scope(pp_modeller *m, __isl_take isl_set *set, const pp_scope *scope);

/* ---- evaluate.c ---- */

pp_form pp_evaluate(pp_modeller *m, pp_expr *expr);
/* As pp_evaluate, but exact.  */
pp_form pp_evaluate_exactly(pp_modeller *m, pp_expr *expr);
/* The form of a value that no polynomial describes: a new atom.  */
pp_form pp_opaque(pp_modeller *m, pp_expr *expr);
/* Adds the need that VALUE is in the range of TYPE.  */
void pp_need_range(pp_modeller *m, pp_need_list *needs, const pp_polynomial *value, pp_type type,
                   pp_location location);
void pp_add_needs(pp_modeller *m, pp_need_list *needs, pp_need_list more, isl_set *when);
/* POLY, with a multiple of UNIT for the difference of two pointers in it.  NULL if it has other
   pointers.  */
const pp_polynomial *pp_subtract_pointers(pp_modeller *m, const pp_polynomial *poly, int64_t unit);
/* Whether every value of POLY is a multiple of DIVISOR, as i (i + 1) is of 2.  */
bool pp_is_multiple(pp_modeller *m, const pp_polynomial *poly, int64_t divisor);
/* False, after refusing the nest, unless REFERENCE is at some distance from one pointer.  */
bool pp_address_of(pp_modeller *m, pp_expr *reference, pp_address *address);

/* ---- condition.c ---- */

/* Where CONDITION holds, if NEEDS are met; NULL if that depends on data.  */
__isl_give isl_set *pp_condition(pp_modeller *m, pp_expr *condition, int depth,
                                 pp_need_list *needs);
/* What is not negative exactly where DIFFERENCE op 0, for an order op.  */
const pp_polynomial *pp_slack(pp_context *ctx, pp_op op, const pp_polynomial *difference);
/* How many conditions both lists begin with.  */
int pp_common_conditions(pp_expr_list a, pp_expr_list b);
/* Adds CONDITION, or its negation, to LIST as terms that all have to hold, in their order.  */
void pp_conjuncts(pp_modeller *m, pp_expr *condition, bool is_negated, pp_expr_list *list);

/* ---- invariant.c ---- */

bool pp_may_trap(const pp_expr *expr);
/* The value of EXPR before the nest, or NULL if it varies or must not be computed there.  */
pp_expr *pp_stage(pp_modeller *m, pp_expr *expr);

/* ---- uniform.c ---- */

/* LAST - FIRST, for two pointers read from data, after a guard that it never changes; or NULL.  */
pp_expr *pp_uniform_distance(pp_modeller *m, pp_atom *first, pp_atom *last);

/* ---- induction.c ---- */

/* Chooses the loop's counter, and returns the coordinate of its first iteration.  */
const pp_polynomial *pp_first_coordinate(pp_modeller *m, pp_scope *scope);
/* The closed form of a carried variable, inside or after its loop.  Its polynomial is NULL if there
   is none.  */
pp_form pp_closed_form(pp_modeller *m, const pp_value *value);

/* ---- count.c ---- */

/* The sum of STEP over the iterations of SCOPE before the coordinate AT, which is the loop's own or
   the one at which it ends.  NULL if that is no polynomial.  */
const pp_polynomial *pp_sum_of_steps(pp_modeller *m, pp_scope *scope, const pp_polynomial *step,
                                     const pp_polynomial *at);
/* Unless POLY is affine: POLY without the pieces that have one case throughout DOMAIN.  */
const pp_polynomial *pp_simplify(pp_modeller *m, const pp_polynomial *poly, isl_set *domain);

/* ---- domain.c ---- */

/* One of the pieces of FUNCTION, if it gives every value on DOMAIN.  Otherwise NULL.  */
__isl_give isl_aff *pp_sole_piece(pp_modeller *m, __isl_keep isl_pw_aff *function,
                                  __isl_keep isl_set *domain);

const pp_where *pp_scope_where(pp_modeller *m, pp_scope *scope);
const pp_where *pp_place_where(pp_modeller *m, const pp_place *place);
/* The part of WHERE in which CONDITION holds, or fails.  */
pp_where pp_narrow(pp_modeller *m, pp_where where, pp_expr *condition, bool is_negated);
/* The coordinate at which the loop ends.  */
const pp_polynomial *pp_beyond(pp_modeller *m, pp_scope *scope);

/* ---- guard.c ---- */

void pp_guard_test(pp_modeller *m, pp_guard_queue *queue, pp_expr *test, const char *reason);
/* Guards against the parameters FAILURE.  False if no others are left.  */
bool pp_guard_against(pp_modeller *m, pp_guard_queue *queue, __isl_take isl_set *failure,
                      const char *reason);
/* Guards for the parameters FACT and adds them to the context, if they are convex and leave each
   parameter some freedom.  */
void pp_assume_if_simple(pp_modeller *m, __isl_take isl_set *fact, const char *reason);
/* Guards that NEEDS are met throughout DOMAIN.  */
void pp_require(pp_modeller *m, pp_guard_queue *queue, pp_need_list needs, isl_set *domain);
/* Keeps a parameter small enough that affine arithmetic on it cannot overflow.  */
void pp_bound_parameter(pp_modeller *m, pp_atom *parameter);
/* SET, within the context and the ranges of its parameters.  */
__isl_give isl_set *pp_within_known(pp_modeller *m, __isl_take isl_set *set);

/* ---- interval.c: bounds that are computed at run time ---- */

/* Of the last coordinate of VALUES.  */
pp_interval pp_interval_of_set(pp_modeller *m, pp_code *block, __isl_take isl_set *values);
/* Of POLY, which has no data, over DOMAIN, computed in TYPE.  */
pp_interval pp_interval_of(pp_modeller *m, pp_code *block, const pp_polynomial *poly,
                           isl_set *domain, pp_type type);
/* Whether POLY is plain, and has a product of coordinates.  */
bool pp_is_curved(const pp_polynomial *poly);
/* Tighter for such a polynomial, and valid after a guard that it adds to QUEUE.  */
pp_interval pp_curved_interval(pp_modeller *m, pp_guard_queue *queue, const pp_polynomial *poly,
                               isl_set *domain);
pp_interval pp_interval_add(pp_modeller *m, pp_interval a, pp_interval b);
pp_interval pp_interval_mul(pp_modeller *m, pp_code *block, pp_interval a, pp_interval b);
/* A may be all NULL, for no values.  */
pp_interval pp_interval_union(pp_modeller *m, pp_code *block, pp_interval a, pp_interval b);

/* ---- scalar.c ---- */

pp_array *pp_new_array(pp_modeller *m, const char *name);
pp_scalar *pp_new_scalar(pp_modeller *m, const char *name, pp_type type, const pp_scope *scope);
/* Finds a scalar for each carried variable that has no closed form.  */
void pp_place_variables(pp_modeller *m);
/* The scalar that VALUE is read from, or NULL if it is computed where it is used.  */
const pp_scalar *pp_home(const pp_value *value);

/* ---- plan.c ---- */

void pp_plan_actions(pp_modeller *m);

/* ---- statement.c, reduction.c and array.c ---- */

void pp_make_statements(pp_modeller *m);
/* EXPR, which is no load, on operands that FRAME translates.  */
pp_expr *pp_translate_operation(pp_frame *frame, pp_expr *expr);
bool pp_is_associative(pp_op op);
/* A selection that is a minimum or a maximum, as that; otherwise EXPR.  */
pp_expr *pp_as_extremum(pp_context *ctx, pp_expr *expr);
/* READ is the statement's read of its target's cell.  */
void pp_find_reduction(pp_context *ctx, pp_statement *statement, const pp_access *read,
                       bool is_reused);
void pp_make_arrays(pp_modeller *m);

#endif
