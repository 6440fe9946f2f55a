/* The loop tree as C for people.  The generator leaves to GCC what GCC does anyway: folding sums,
   constants and unused values.  This does it for the reader, and writes subscripts as such:

       *(double *)(a + 8 * n * i + 8 * (j * -1 + 1) - 16)          a[n * i - j - 1]  */
#include "report/summary.h"

#include <stdlib.h>
#include <string.h>

#include "base/print.h"

typedef struct {
  int64_t factor;
  pp_expr *part; /* NULL in the constant term */
} term;

typedef PP_LIST(term) sum;

typedef struct {
  int n_assignments;
  bool is_read, is_result;
  pp_expr *meaning; /* stands for it */
} variable;

typedef struct {
  pp_context *ctx;
  variable *variables; /* by id */
  pp_printer printer;
  bool is_changed;
} lister;

/* ---- Sums */

static int64_t times(int64_t a, int64_t b)
{
  return (int64_t)((uint64_t)a * (uint64_t)b);
}

static void add_term(pp_context *ctx, sum *terms, int64_t factor, pp_expr *part)
{
  PP_EACH (t, *terms)
    if (part && t.part ? pp_expr_equal(part, t.part) : part == t.part) {
      terms->at[t_index].factor = (int64_t)((uint64_t)t.factor + (uint64_t)factor);
      return;
    }
  PP_PUSH(ctx, *terms, (term){factor, part});
}

static pp_expr *tidy(pp_context *ctx, pp_expr *expr, void *user);
static pp_expr *total(pp_context *ctx, sum terms, int64_t divisor);

static pp_expr *tidied(lister *l, pp_expr *expr)
{
  return expr ? pp_expr_rewrite(l->ctx, expr, tidy, l) : NULL;
}

static bool is_arithmetic(const pp_expr *expr)
{
  return (expr->op == PP_ADD || expr->op == PP_SUB || expr->op == PP_MUL || expr->op == PP_NEG) &&
         pp_type_equal(expr->type, pp_index);
}

static void collect(lister *l, sum *terms, int64_t factor, pp_expr *expr);

static void collect_product(lister *l, sum *terms, int64_t factor, const pp_expr *product)
{
  sum left = {0}, right = {0};
  collect(l, &left, 1, product->args[0]);
  collect(l, &right, 1, product->args[1]);
  if (left.n > 1 && right.n > 1) {
    add_term(l->ctx, terms, factor,
             pp_mul(l->ctx, total(l->ctx, left, 1), total(l->ctx, right, 1)));
    return;
  }
  PP_EACH (a, left)
    PP_EACH (b, right)
      add_term(l->ctx, terms, times(factor, times(a.factor, b.factor)),
               a.part && b.part ? pp_mul(l->ctx, a.part, b.part)
               : a.part         ? a.part
                                : b.part);
}

/* Adds FACTOR times EXPR to TERMS.  */
static void collect(lister *l, sum *terms, int64_t factor, pp_expr *expr)
{
  if (!is_arithmetic(expr)) {
    expr = tidied(l, expr);
    bool is_number = expr->op == PP_CONST;
    add_term(l->ctx, terms, is_number ? times(factor, expr->integer) : factor,
             is_number ? NULL : expr);
  } else if (expr->op == PP_MUL) {
    collect_product(l, terms, factor, expr);
  } else {
    for (int i = 0; i < expr->n_args; i++) {
      bool is_negated = expr->op != PP_ADD && i == expr->n_args - 1;
      collect(l, terms, is_negated ? times(factor, -1) : factor, expr->args[i]);
    }
  }
}

static pp_expr *scaled(pp_context *ctx, int64_t factor, pp_expr *part)
{
  if (!part)
    return pp_int(ctx, factor);
  if (factor == 1)
    return part;
  if (part->op == PP_MUL)
    return pp_mul(ctx, scaled(ctx, factor, part->args[0]), part->args[1]);
  return factor == -1 ? pp_unary(ctx, PP_NEG, part) : pp_mul(ctx, pp_int(ctx, factor), part);
}

/* TERMS over DIVISOR: those that are added, those that are subtracted, and the constant.  */
static pp_expr *total(pp_context *ctx, sum terms, int64_t divisor)
{
  pp_expr *result = NULL;
  for (int turn = 0; turn < 3; turn++)
    PP_EACH (t, terms) {
      if (t.factor == 0 || turn != (t.part ? t.factor < 0 : 2))
        continue;
      bool subtracts = result && t.factor < 0;
      pp_expr *next = scaled(ctx, times(t.factor / divisor, subtracts ? -1 : 1), t.part);
      result = result ? pp_binary(ctx, subtracts ? PP_SUB : PP_ADD, result, next) : next;
    }
  return result ? result : pp_int(ctx, 0);
}

/* Adds the offsets in ADDRESS to TERMS, and returns its pointer.  */
static pp_expr *split_address(lister *l, pp_expr *address, sum *terms)
{
  if (address->op != PP_ADD)
    return tidied(l, address);
  pp_expr *base = split_address(l, address->args[0], terms);
  collect(l, terms, 1, address->args[1]);
  return base;
}

static pp_expr *tidy(pp_context *ctx, pp_expr *expr, void *user)
{
  lister *l = user;
  sum terms = {0};
  if (expr->op == PP_VAR)
    return l->variables[expr->var->id].meaning;
  if (is_arithmetic(expr)) {
    collect(l, &terms, 1, expr);
    return total(ctx, terms, 1);
  }
  if (expr->op != PP_ADD || expr->type.kind != PP_POINTER)
    return NULL;
  pp_expr *base = split_address(l, expr, &terms);
  return pp_add(ctx, base, total(ctx, terms, 1));
}

/* ---- Statements */

static pp_expr *note_read(pp_context *ctx, pp_expr *expr, void *user)
{
  (void)ctx;
  if (expr->op == PP_VAR)
    ((lister *)user)->variables[expr->var->id].is_read = true;
  return NULL;
}

static void count_assignments(lister *l, const pp_code *code)
{
  if (!code)
    return;
  if (code->var)
    l->variables[code->var->id].n_assignments += code->kind == PP_CODE_FOR ? 2 : 1;
  PP_EACH (result, code->results)
    l->variables[result->id].is_result = true;
  PP_EACH (item, code->items)
    count_assignments(l, item);
  count_assignments(l, code->body);
  count_assignments(l, code->otherwise);
}

/* Whether VALUE says no less than the name of VAR: a number, a stack buffer, or the user's variable
   that VAR is a wider copy of.  */
static bool can_stand_for(const pp_expr *value, const pp_var *var)
{
  if (value->op == PP_CONST || (value->op == PP_VAR && value->var->buffer_bytes))
    return true;
  const pp_expr *narrow = value->op == PP_CONVERT ? value->args[0] : value;
  return narrow->op == PP_VAR && narrow->var->host && var->name && narrow->var->name &&
         strcmp(narrow->var->name, var->name) == 0;
}

static bool is_needed(lister *l, const pp_code *assignment)
{
  variable *v = &l->variables[assignment->var->id];
  pp_expr *value = assignment->value;
  if (v->n_assignments == 1 && !v->is_result && can_stand_for(value, assignment->var)) {
    v->meaning = value->op == PP_CONVERT ? value->args[0] : value;
    return false;
  }
  return v->is_read || v->is_result || pp_expr_has_op(value, PP_RUNTIME);
}

static pp_code *tidied_body(lister *l, const pp_code *code);

/* Of the code for several processors, only that for the last, the command line's, is kept.  */
static void add_tidied(lister *l, pp_code *block, const pp_code *code)
{
  if (!code)
    return;
  pp_code copy = *code;
  copy.value = tidied(l, code->value);
  bool is_variant = code->kind == PP_CODE_IF && copy.value->op == PP_RUNTIME &&
                    copy.value->runtime == PP_RT_HAS_VARIANT;
  if (code->kind == PP_CODE_BLOCK) {
    PP_EACH (item, code->items)
      add_tidied(l, block, item);
  } else if (is_variant || (code->kind == PP_CODE_IF && copy.value->op == PP_CONST)) {
    add_tidied(l, block, is_variant || !copy.value->integer ? code->otherwise : code->body);
  } else if (code->kind == PP_CODE_ASSIGN && !is_needed(l, &copy)) {
    l->is_changed = true;
  } else {
    copy.target = tidied(l, code->target);
    copy.first = tidied(l, code->first);
    copy.last = tidied(l, code->last);
    copy.body = code->body ? tidied_body(l, code->body) : NULL;
    copy.otherwise = tidied_body(l, code->otherwise);
    if (copy.otherwise->items.n == 0)
      copy.otherwise = NULL;
    pp_emit(l->ctx, block, memcpy(PP_NEW(l->ctx, pp_code), &copy, sizeof copy));
  }
}

static pp_code *tidied_body(lister *l, const pp_code *code)
{
  pp_code *block = pp_block(l->ctx);
  add_tidied(l, block, code);
  return block;
}

/* ---- Text */

static const char *text_of(lister *l, const pp_expr *expr)
{
  char *text;
  size_t size;
  FILE *outer = l->printer.file;
  l->printer.file = open_memstream(&text, &size);
  pp_print_expr(&l->printer, expr);
  fclose(l->printer.file);
  l->printer.file = outer;
  return pp_defer(l->ctx, text, free);
}

static const char *spell_subscript(const pp_expr *expr, void *user)
{
  lister *l = user;
  if (expr->op != PP_LOAD)
    return NULL;
  sum terms = {0};
  const pp_expr *base = split_address(l, expr->args[0], &terms);
  if (base->op == PP_RUNTIME && base->runtime == PP_RT_ERRNO_ADDRESS)
    return "errno";
  int bytes = expr->type.bits / 8;
  bool is_whole = base->op == PP_VAR && bytes > 0;
  PP_EACH (t, terms)
    is_whole = is_whole && t.factor % bytes == 0;
  if (!is_whole)
    return NULL;
  const char *name = text_of(l, base), *index = text_of(l, total(l->ctx, terms, bytes));
  if (expr->type.lanes > 1)
    return pp_format(l->ctx, "%s[%s : %d]", name, index, expr->type.lanes);
  return pp_format(l->ctx, "%s[%s]", name, index);
}

const char *pp_listing(pp_context *ctx, const pp_nest *nest, const pp_program *program)
{
  enum { MAX_ROUNDS = 8 };
  lister l = {ctx, .printer = {ctx, NULL, spell_subscript, &l, .indent = 0}, .is_changed = true};
  pp_code *body = program->body;
  for (int round = 0; round < MAX_ROUNDS && l.is_changed; round++) {
    l.variables = PP_NEW_ARRAY(ctx, variable, ctx->n_vars);
    l.is_changed = false;
    pp_code_rewrite(ctx, body, note_read, &l);
    count_assignments(&l, body);
    body = tidied_body(&l, body);
  }
  PP_EACH (input, nest->inputs)
    pp_printer_name(&l.printer, input);
  char *text;
  size_t size;
  l.printer.file = open_memstream(&text, &size);
  pp_print_program(&l.printer, &(pp_program){body, program->ran});
  fclose(l.printer.file);
  return pp_defer(ctx, text, free);
}
