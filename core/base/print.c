/* Expressions and loop trees as readable C.  */
#include "base/print.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* Records one more use of TEXT, and returns how many there are.  */
static int take_name(pp_printer *printer, const char *text)
{
  printer->uses.keys_are_text = true;
  int *uses = pp_table_get(&printer->uses, text);
  if (!uses) {
    uses = PP_NEW(printer->ctx, int);
    pp_table_set(printer->ctx, &printer->uses, text, uses);
  }
  return ++*uses;
}

char *pp_printer_fresh_name(pp_printer *printer, const char *wish)
{
  char *stem = pp_format(printer->ctx, "%s", wish && *wish ? wish : "t");
  for (char *c = stem; *c; c++)
    if (isascii(*c) && !isalnum(*c))
      *c = '_';
  for (;;) {
    int uses = take_name(printer, stem);
    if (uses == 1)
      return stem;
    char *name = pp_format(printer->ctx, "%s_%d", stem, uses);
    if (take_name(printer, name) == 1)
      return name;
  }
}

const char *pp_printer_name(pp_printer *printer, const pp_var *var)
{
  if (!pp_table_get(&printer->names, var))
    pp_table_set(printer->ctx, &printer->names, var, pp_printer_fresh_name(printer, var->name));
  return pp_table_get(&printer->names, var);
}

static void put(const pp_printer *printer, const char *text)
{
  fputs(text, printer->file);
}

void pp_print_indented(pp_printer *printer, const char *format, ...)
{
  va_list args;
  va_start(args, format);
  fprintf(printer->file, "%*s", 2 * printer->indent, "");
  vfprintf(printer->file, format, args);
  va_end(args);
}

static const char *lane_type_name(pp_context *ctx, pp_type type)
{
  switch (type.kind) {
  case PP_VOID:
    return "void";
  case PP_BOOL:
    return "bool";
  case PP_POINTER:
    return "void *";
  case PP_FLOAT:
    if (type.host)
      return pp_format(ctx, "float%d_t", type.bits);
    return type.bits == 32 ? "float" : "double";
  case PP_INT:
    if (type.bits == 32)
      return type.is_unsigned ? "unsigned" : "int";
    if (type.bits == 64)
      return type.is_unsigned ? "size_t" : "long";
    return pp_format(ctx, "%sint%d_t", type.is_unsigned ? "u" : "", type.bits);
  default:
    return pp_format(ctx, "opaque%d_t", type.bits);
  }
}

void pp_print_type(pp_printer *printer, pp_type type)
{
  put(printer, lane_type_name(printer->ctx, type));
  if (type.lanes > 1)
    fprintf(printer->file, "_x%d", type.lanes);
}

/* C's levels, loosest first.  */
typedef enum {
  ANY,
  CONDITIONAL,
  LOGICAL_OR,
  LOGICAL_AND,
  BIT_OR,
  BIT_XOR,
  BIT_AND,
  EQUALITY,
  RELATION,
  SHIFT,
  SUM,
  PRODUCT,
  PREFIX,
  PRIMARY
} precedence;

/* An operation of the level PRIMARY is written as a call.  */
static const struct {
  const char *text;
  precedence level;
} operations[] = {
    [PP_CONST] = {"", PRIMARY},
    [PP_VAR] = {"", PRIMARY},
    [PP_LOAD] = {"*", PREFIX},
    [PP_ACCESS] = {"access", PRIMARY},
    [PP_CALL] = {"", PRIMARY},
    [PP_RUNTIME] = {"", PRIMARY},
    [PP_CONVERT] = {"", PREFIX},
    [PP_REINTERPRET] = {"bit_cast", PRIMARY},
    [PP_NEG] = {"-", PREFIX},
    [PP_ABS] = {"abs", PRIMARY},
    [PP_NOT] = {"~", PREFIX},
    [PP_SQRT] = {"sqrt", PRIMARY},
    [PP_ADD] = {"+", SUM},
    [PP_SUB] = {"-", SUM},
    [PP_MUL] = {"*", PRODUCT},
    [PP_DIV] = {"/", PRODUCT},
    [PP_REM] = {"%", PRODUCT},
    [PP_FLOOR_DIV] = {"floor_div", PRIMARY},
    [PP_FLOOR_MOD] = {"floor_mod", PRIMARY},
    [PP_MIN] = {"min", PRIMARY},
    [PP_MAX] = {"max", PRIMARY},
    [PP_FMIN] = {"fmin", PRIMARY},
    [PP_FMAX] = {"fmax", PRIMARY},
    [PP_AND] = {"&", BIT_AND},
    [PP_OR] = {"|", BIT_OR},
    [PP_XOR] = {"^", BIT_XOR},
    [PP_SHL] = {"<<", SHIFT},
    [PP_SHR] = {">>", SHIFT},
    [PP_LT] = {"<", RELATION},
    [PP_LE] = {"<=", RELATION},
    [PP_GT] = {">", RELATION},
    [PP_GE] = {">=", RELATION},
    [PP_EQ] = {"==", EQUALITY},
    [PP_NE] = {"!=", EQUALITY},
    [PP_AND_THEN] = {"&&", LOGICAL_AND},
    [PP_OR_ELSE] = {"||", LOGICAL_OR},
    [PP_SELECT] = {"?", CONDITIONAL},
    [PP_SPLAT] = {"splat", PRIMARY},
    [PP_VECTOR] = {"vector", PRIMARY},
    [PP_LANE] = {"", PRIMARY},
    [PP_SHUFFLE] = {"shuffle", PRIMARY},
};

static const char *const services[] = {
    [PP_RT_MALLOC] = "malloc",
    [PP_RT_FREE] = "free",
    [PP_RT_THREAD_NUMBER] = "omp_get_thread_num",
    [PP_RT_TEAM_SIZE] = "omp_get_num_threads",
    [PP_RT_MAX_THREADS] = "omp_get_max_threads",
    [PP_RT_IN_PARALLEL] = "omp_in_parallel",
    [PP_RT_BARRIER] = "barrier",
    [PP_RT_FETCH_ADD] = "fetch_add",
    [PP_RT_LOAD_ACQUIRE] = "load_acquire",
    [PP_RT_STORE_RELEASE] = "store_release",
    [PP_RT_YIELD] = "sched_yield",
    [PP_RT_FLOAT_MODES] = "float_modes",
    [PP_RT_SET_FLOAT_MODES] = "set_float_modes",
    [PP_RT_ERRNO_ADDRESS] = "errno_address",
    [PP_RT_TALLY_ADDRESS] = "tally_address",
    [PP_RT_PREFETCH] = "prefetch",
    [PP_RT_HAS_VARIANT] = "has_variant",
};

static void print_at(pp_printer *printer, const pp_expr *expr, precedence least);

/* Prints the fewest digits that read back as the same number.  */
static void print_real(pp_printer *printer, const pp_expr *expr)
{
  bool is_float = expr->type.bits == 32;
  char text[40];
  for (int digits = 6; digits <= 17; digits++) {
    snprintf(text, sizeof text, "%.*g", digits, expr->real);
    if (is_float ? strtof(text, NULL) == (float)expr->real : strtod(text, NULL) == expr->real)
      break;
  }
  fprintf(printer->file, "%s%s%s", text, strpbrk(text, ".en") ? "" : ".0", is_float ? "f" : "");
}

static void print_constant(pp_printer *printer, const pp_expr *expr)
{
  if (expr->type.kind == PP_FLOAT)
    print_real(printer, expr);
  else if (expr->type.kind == PP_BOOL)
    put(printer, expr->integer ? "true" : "false");
  else
    fprintf(printer->file, "%" PRId64, expr->integer);
}

static void print_call(pp_printer *printer, const char *name, const pp_expr *expr)
{
  fprintf(printer->file, "%s(", name);
  if (expr->op == PP_REINTERPRET) {
    pp_print_type(printer, expr->type);
    put(printer, ", ");
  }
  for (int i = 0; i < expr->n_args; i++) {
    put(printer, i ? ", " : "");
    print_at(printer, expr->args[i], ANY);
  }
  put(printer, ")");
}

static void print_primary(pp_printer *printer, const pp_expr *expr)
{
  switch (expr->op) {
  case PP_CONST:
    print_constant(printer, expr);
    break;
  case PP_VAR:
    put(printer, pp_printer_name(printer, expr->var));
    break;
  case PP_LANE:
    print_at(printer, expr->args[0], PRIMARY);
    fprintf(printer->file, "[%" PRId64 "]", expr->integer);
    break;
  case PP_CALL:
    print_call(printer, expr->callee->name, expr);
    break;
  case PP_RUNTIME:
    print_call(printer, services[expr->runtime], expr);
    break;
  default:
    print_call(printer, operations[expr->op].text, expr);
  }
}

static void print_prefix(pp_printer *printer, const pp_expr *expr)
{
  const pp_expr *operand = expr->args[0];
  put(printer, expr->op == PP_NOT && expr->type.kind == PP_BOOL ? "!" : operations[expr->op].text);
  if (expr->op == PP_LOAD || expr->op == PP_CONVERT) {
    put(printer, "(");
    pp_print_type(printer, expr->type);
    put(printer, expr->op == PP_LOAD ? " *)" : ")");
  }
  /* Two minus signs must not touch.  */
  if (expr->op == PP_NEG && (operand->op == PP_NEG || operand->op == PP_CONST))
    put(printer, " ");
  print_at(printer, operand, PREFIX);
}

static void print_infix(pp_printer *printer, const pp_expr *expr, precedence level)
{
  const pp_expr *right = expr->args[1];
  /* Few readers know how tightly these bind.  */
  bool is_obscure = level == SHIFT || (level >= BIT_OR && level <= BIT_AND);
  bool chains = expr->op == expr->args[0]->op;
  print_at(printer, expr->args[0],
           is_obscure && !chains ? PREFIX : level + (expr->op == PP_SELECT));
  if (expr->op == PP_ADD && right->op == PP_CONST && right->type.kind == PP_INT &&
      right->integer < 0 && right->integer != INT64_MIN) {
    fprintf(printer->file, " - %" PRId64, -right->integer);
    return;
  }
  fprintf(printer->file, " %s ", operations[expr->op].text);
  /* Parentheses that change no value are left out.  */
  bool regroups = expr->op == right->op && (expr->op == PP_AND_THEN || expr->op == PP_OR_ELSE);
  regroups |= expr->op == PP_ADD && expr->type.kind == PP_POINTER;
  print_at(printer, right, is_obscure ? PREFIX : level + !regroups);
  if (expr->op == PP_SELECT) {
    put(printer, " : ");
    print_at(printer, expr->args[2], level);
  }
}

/* Prints EXPR in parentheses if it binds more loosely than LEAST.  */
static void print_at(pp_printer *printer, const pp_expr *expr, precedence least)
{
  const char *spelling = printer->spell ? printer->spell(expr, printer->user) : NULL;
  if (spelling) {
    put(printer, spelling);
    return;
  }
  precedence level = operations[expr->op].level;
  put(printer, level < least ? "(" : "");
  if (level == PRIMARY)
    print_primary(printer, expr);
  else if (level == PREFIX)
    print_prefix(printer, expr);
  else
    print_infix(printer, expr, level);
  put(printer, level < least ? ")" : "");
}

void pp_print_expr(pp_printer *printer, const pp_expr *expr)
{
  print_at(printer, expr, ANY);
}

/* Prints "VAR = VALUE", as a declaration if VAR has not been seen.  */
static void print_assignment(pp_printer *printer, const pp_var *var, const pp_expr *value)
{
  if (!pp_table_get(&printer->names, var)) {
    pp_print_type(printer, var->type);
    put(printer, var->type.kind == PP_POINTER ? "" : " ");
  }
  fprintf(printer->file, "%s = ", pp_printer_name(printer, var));
  pp_print_expr(printer, value);
}

/* Prints " { BODY }", and stays on the last line.  */
static void print_braced(pp_printer *printer, const pp_code *body)
{
  put(printer, " {\n");
  printer->indent++;
  pp_print_code(printer, body);
  printer->indent--;
  pp_print_indented(printer, "}");
}

static void print_for(pp_printer *printer, const pp_code *code)
{
  if (code->independent)
    pp_print_indented(printer, "#pragma GCC ivdep\n");
  if (code->unroll > 1)
    pp_print_indented(printer, "#pragma GCC unroll %d\n", code->unroll);
  pp_print_indented(printer, "for (");
  print_assignment(printer, code->var, code->first);
  const char *name = pp_printer_name(printer, code->var);
  fprintf(printer->file, "; %s <= ", name);
  print_at(printer, code->last, SHIFT);
  if (code->step == 1)
    fprintf(printer->file, "; %s++)", name);
  else
    fprintf(printer->file, "; %s += %" PRId64 ")", name, code->step);
}

static void print_head(pp_printer *printer, const char *keyword, const pp_expr *value)
{
  pp_print_indented(printer, "%s(", keyword);
  pp_print_expr(printer, value);
  put(printer, ")");
}

static void print_simple_statement(pp_printer *printer, const pp_code *code)
{
  pp_print_indented(printer, "%s", "");
  if (code->kind == PP_CODE_ASSIGN) {
    print_assignment(printer, code->var, code->value);
  } else if (code->kind == PP_CODE_TRACE) {
    fprintf(printer->file, "trace(\"%s\")", code->text);
  } else {
    if (code->kind == PP_CODE_STORE) {
      pp_print_expr(printer, code->target);
      put(printer, " = ");
    }
    pp_print_expr(printer, code->value);
  }
  put(printer, ";\n");
}

void pp_print_code(pp_printer *printer, const pp_code *code)
{
  switch (code->kind) {
  case PP_CODE_BLOCK:
    PP_EACH (item, code->items)
      pp_print_code(printer, item);
    return;
  case PP_CODE_FOR:
    print_for(printer, code);
    break;
  case PP_CODE_IF:
    print_head(printer, "if ", code->value);
    break;
  case PP_CODE_WHILE:
    print_head(printer, "while ", code->value);
    break;
  case PP_CODE_TEAM:
    print_head(printer, "#pragma omp parallel num_threads", code->value);
    put(printer, "\n");
    pp_print_indented(printer, "/* each thread */");
    break;
  case PP_CODE_OUTLINE:
    pp_print_indented(printer, "/* a function of its own");
    fprintf(printer->file, code->variant ? ", for variant %d */" : " */", code->variant);
    break;
  default:
    print_simple_statement(printer, code);
    return;
  }
  print_braced(printer, code->body);
  if (code->otherwise) {
    put(printer, " else");
    print_braced(printer, code->otherwise);
  }
  put(printer, "\n");
}

void pp_print_program(pp_printer *printer, const pp_program *program)
{
  pp_print_code(printer, program->body);
  fprintf(printer->file, "if (!%s)\n  original_nest();\n", pp_printer_name(printer, program->ran));
}

void pp_expr_print(FILE *file, const pp_expr *expr)
{
  pp_printer printer = {.ctx = pp_context_new(), .file = file};
  pp_print_expr(&printer, expr);
  pp_context_free(printer.ctx);
}

void pp_code_print(FILE *file, const pp_code *code)
{
  pp_printer printer = {.ctx = pp_context_new(), .file = file};
  pp_print_code(&printer, code);
  pp_context_free(printer.ctx);
}

void pp_program_print(FILE *file, const pp_program *program)
{
  pp_printer printer = {.ctx = pp_context_new(), .file = file};
  pp_print_program(&printer, program);
  pp_context_free(printer.ctx);
}
