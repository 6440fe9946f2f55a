/* Integer expressions in a pragma: C's syntax, computed in 64 signed bits.  */
#include "script/reader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const struct {
  const char *symbol;
  int precedence;
  pp_op op;
} binary_operators[] = {{"||", 1, PP_OR_ELSE}, {"&&", 2, PP_AND_THEN}, {"|", 3, PP_OR},
                        {"^", 4, PP_XOR},      {"&", 5, PP_AND},       {"==", 6, PP_EQ},
                        {"!=", 6, PP_NE},      {"<", 7, PP_LT},        {"<=", 7, PP_LE},
                        {">", 7, PP_GT},       {">=", 7, PP_GE},       {"<<", 8, PP_SHL},
                        {">>", 8, PP_SHR},     {"+", 9, PP_ADD},       {"-", 9, PP_SUB},
                        {"*", 10, PP_MUL},     {"/", 10, PP_DIV},      {"%", 10, PP_REM}};

/* The plugin runs on the machine that it compiles for, so these sizes are the target's.  */
#define TYPE(T, is_unsigned)                                                                       \
  {                                                                                                \
#T, sizeof(T), is_unsigned                                                                     \
  }
static const struct {
  const char *name;
  int bytes;
  bool is_unsigned;
} type_words[] = {TYPE(char, false),      TYPE(short, false),   TYPE(long, false),
                  TYPE(int, false),       TYPE(signed, false),  TYPE(unsigned, true),
                  TYPE(float, false),     TYPE(double, false),  TYPE(size_t, true),
                  TYPE(ptrdiff_t, false), TYPE(int8_t, false),  TYPE(uint8_t, true),
                  TYPE(int16_t, false),   TYPE(uint16_t, true), TYPE(int32_t, false),
                  TYPE(uint32_t, true),   TYPE(int64_t, false), TYPE(uint64_t, true)};

static int type_word(const pp_reader *reader, int ahead)
{
  for (int i = 0; i < (int)(sizeof type_words / sizeof *type_words); i++)
    if (pp_sees(reader, ahead, type_words[i].name))
      return i;
  return -1;
}

/* Reads a fundamental type in parentheses, as the integer type of its size.  */
static bool read_type(pp_reader *reader, pp_type *type)
{
  if (!pp_expect(reader, "("))
    return false;
  if (type_word(reader, 0) < 0)
    return pp_expected(reader, "a fundamental type");
  int bytes = sizeof(int);
  bool is_unsigned = false;
  for (int word; (word = type_word(reader, 0)) >= 0; reader->next++) {
    if (pp_sees(reader, 0, "double") && bytes == sizeof(long))
      bytes = sizeof(long double);
    else if (type_words[word].bytes != sizeof(int))
      bytes = type_words[word].bytes;
    is_unsigned |= type_words[word].is_unsigned;
  }
  *type = pp_int_type(8 * bytes, is_unsigned);
  return pp_expect(reader, ")");
}

static pp_expr *read_literal(pp_reader *reader)
{
  const char *text = reader->tokens.at[reader->next++].text;
  char *digits = pp_alloc(reader->ctx, strlen(text) + 1), *end = digits;
  for (const char *c = text; *c; c++)
    if (*c != '\'')
      *end++ = *c;
  bool is_binary = strncasecmp(digits, "0b0", 3) == 0 || strncasecmp(digits, "0b1", 3) == 0;
  errno = 0;
  long long value = is_binary ? strtoll(digits + 2, &end, 2) : strtoll(digits, &end, 0);
  const char *fault = errno                        ? "is too large"
                      : end[strspn(end, "uUlLzZ")] ? "is not an integer"
                                                   : NULL;
  if (!fault)
    return pp_int(reader->ctx, value);
  pp_say(reader->ctx, PP_ERROR, reader->pragma->location, "'%.80s' %s", text, fault);
  return NULL;
}

/* NULL if an operand is.  */
static pp_expr *operation(pp_reader *reader, pp_op op, int n, pp_expr *const *operands)
{
  for (int i = 0; i < n; i++)
    if (!operands[i])
      return NULL;
  if (++reader->n_operators <= PP_MAX_OPERATORS)
    return pp_expr_new(reader->ctx, op, pp_index, n, operands);
  pp_say(reader->ctx, PP_ERROR, reader->pragma->location,
         "an expression in the pragma has more than %d operators", PP_MAX_OPERATORS);
  return NULL;
}

static pp_expr *read_unary(pp_reader *reader);
static pp_expr *read_conditional(pp_reader *reader);

static pp_expr *read_nested(pp_reader *reader, pp_expr *(*read)(pp_reader *))
{
  if (reader->nesting == PP_MAX_NESTING) {
    pp_say(reader->ctx, PP_ERROR, reader->pragma->location,
           "an expression in the pragma is nested more than %d deep", PP_MAX_NESTING);
    return NULL;
  }
  reader->nesting++;
  pp_expr *expr = read(reader);
  reader->nesting--;
  return expr;
}

static pp_expr *read_primary(pp_reader *reader)
{
  pp_token token = pp_peek(reader, 0);
  pp_type type;
  if (token.kind == PP_TOKEN_NUMBER)
    return read_literal(reader);
  if (pp_accept(reader, "sizeof"))
    return read_type(reader, &type) ? pp_int(reader->ctx, type.bits / 8) : NULL;
  if (token.kind == PP_TOKEN_NAME) {
    reader->next++;
    return pp_ref(reader->ctx, pp_var_new(reader->ctx, pp_index, token.text));
  }
  if (!pp_accept(reader, "(")) {
    pp_expected(reader, "an integer expression");
    return NULL;
  }
  pp_expr *inner = read_nested(reader, read_conditional);
  return inner && pp_expect(reader, ")") ? inner : NULL;
}

static pp_expr *read_cast(pp_reader *reader)
{
  pp_type type;
  pp_expr *operand = read_type(reader, &type) ? read_nested(reader, read_unary) : NULL;
  pp_expr *cast = operation(reader, PP_CONVERT, 1, &operand);
  if (cast)
    cast->type = type;
  return cast;
}

static pp_expr *read_unary(pp_reader *reader)
{
  static const struct {
    const char *symbol;
    pp_op op;
    int left;
  } as_binary[] = {{"+", PP_ADD, 0}, {"-", PP_SUB, 0}, {"~", PP_SUB, -1}, {"!", PP_EQ, 0}};
  if (pp_sees(reader, 0, "(") && type_word(reader, 1) >= 0)
    return read_cast(reader);
  for (size_t i = 0; i < sizeof as_binary / sizeof *as_binary; i++)
    if (pp_accept(reader, as_binary[i].symbol)) {
      pp_expr *operand = read_nested(reader, read_unary);
      return operation(reader, as_binary[i].op, 2,
                       (pp_expr *[]){pp_int(reader->ctx, as_binary[i].left), operand});
    }
  return read_primary(reader);
}

/* Reads operators that bind at least as tightly as PRECEDENCE.  */
static pp_expr *read_binary(pp_reader *reader, int precedence)
{
  const size_t n = sizeof binary_operators / sizeof *binary_operators;
  pp_expr *left = read_unary(reader);
  while (left) {
    size_t i = 0;
    while (i < n && !pp_sees(reader, 0, binary_operators[i].symbol))
      i++;
    if (i == n || binary_operators[i].precedence < precedence)
      break;
    reader->next++;
    pp_expr *right = read_binary(reader, binary_operators[i].precedence + 1);
    left = operation(reader, binary_operators[i].op, 2, (pp_expr *[]){left, right});
  }
  return left;
}

static pp_expr *read_conditional(pp_reader *reader)
{
  pp_expr *condition = read_binary(reader, 1);
  if (!condition || !pp_accept(reader, "?"))
    return condition;
  pp_expr *then = read_nested(reader, read_conditional);
  pp_expr *otherwise =
      then && pp_expect(reader, ":") ? read_nested(reader, read_conditional) : NULL;
  return operation(reader, PP_SELECT, 3, (pp_expr *[]){condition, then, otherwise});
}

pp_expr *pp_read_expression(pp_reader *reader)
{
  reader->n_operators = 0;
  return read_conditional(reader);
}

const pp_expr *pp_bound_constant(const pp_pragma *pragma, const char *name)
{
  PP_EACH (binding, pragma->bindings) {
    const pp_expr *value = binding.value;
    if (strcmp(binding.name, name) == 0 && value && value->op == PP_CONST &&
        (value->type.kind == PP_INT || value->type.kind == PP_BOOL))
      return value;
  }
  return NULL;
}

static int64_t compare_or_mask(pp_op op, int64_t a, int64_t b)
{
  switch (op) {
  case PP_AND:
    return a & b;
  case PP_OR:
    return a | b;
  case PP_XOR:
    return a ^ b;
  case PP_LT:
    return a < b;
  case PP_LE:
    return a <= b;
  case PP_GT:
    return a > b;
  case PP_GE:
    return a >= b;
  case PP_EQ:
    return a == b;
  case PP_NE:
    return a != b;
  default: /* a logical operator that A did not decide */
    return b != 0;
  }
}

static const char *compute(pp_op op, int64_t a, int64_t b, int64_t *value)
{
  const char *overflow = "it overflows";
  switch (op) {
  case PP_ADD:
    return __builtin_add_overflow(a, b, value) ? overflow : NULL;
  case PP_SUB:
    return __builtin_sub_overflow(a, b, value) ? overflow : NULL;
  case PP_MUL:
    return __builtin_mul_overflow(a, b, value) ? overflow : NULL;
  case PP_DIV:
  case PP_REM:
    if (b == 0 || (b == -1 && a == INT64_MIN))
      return b ? overflow : "it divides by zero";
    *value = op == PP_DIV ? a / b : a % b;
    return NULL;
  case PP_SHL:
  case PP_SHR:
    if (b < 0 || b > 62)
      return "its shift count is out of range";
    *value = a >> b;
    return op == PP_SHL ? compute(PP_MUL, a, INT64_C(1) << b, value) : NULL;
  default:
    *value = compare_or_mask(op, a, b);
    return NULL;
  }
}

const char *pp_evaluate(pp_context *ctx, const pp_pragma *pragma, const pp_expr *expr,
                        int64_t *value)
{
  if (expr->n_args == 0) {
    const pp_expr *constant =
        expr->op == PP_VAR ? pp_bound_constant(pragma, expr->var->name) : expr;
    if (!constant)
      return pp_format(ctx, "'%s' has no constant integer value here", expr->var->name);
    *value = constant->integer;
    return NULL;
  }
  int64_t a = 0, b = 0;
  const char *fault = pp_evaluate(ctx, pragma, expr->args[0], &a);
  if (fault)
    return fault;
  if (expr->op == PP_SELECT)
    return pp_evaluate(ctx, pragma, expr->args[a ? 1 : 2], value);
  if (expr->op == PP_CONVERT)
    *value = expr->type.bits < 64 ? pp_const(ctx, expr->type, a)->integer : a;
  else if (expr->op == (a ? PP_OR_ELSE : PP_AND_THEN))
    *value = a != 0;
  else if (!(fault = pp_evaluate(ctx, pragma, expr->args[1], &b)))
    fault = compute(expr->op, a, b, value);
  return fault;
}
