/* Reads the integer expressions of a pragma, in C's notation or in isl's.  */
#include "script/reader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LOWEST = 1, COMPARISON = 7, PRODUCT = 10, MAX_POWER = 8 };

typedef struct {
  const char *symbol;
  int precedence;
  pp_op op;
} binary_operator;

/* clang-format off */
static const binary_operator c_operators[] = {
    {"||", 1, PP_OR_ELSE}, {"&&", 2, PP_AND_THEN},
    {"|", 3, PP_OR}, {"^", 4, PP_XOR}, {"&", 5, PP_AND},
    {"==", 6, PP_EQ}, {"!=", 6, PP_NE},
    {"<", 7, PP_LT}, {"<=", 7, PP_LE}, {">", 7, PP_GT}, {">=", 7, PP_GE},
    {"<<", 8, PP_SHL}, {">>", 8, PP_SHR},
    {"+", 9, PP_ADD}, {"-", 9, PP_SUB},
    {"*", 10, PP_MUL}, {"/", 10, PP_DIV}, {"%", 10, PP_REM}, {0}};

static const binary_operator isl_operators[] = {
    {"or", 1, PP_OR_ELSE}, {"||", 1, PP_OR_ELSE}, {"and", 2, PP_AND_THEN}, {"&&", 2, PP_AND_THEN},
    {"=", 7, PP_EQ}, {"==", 7, PP_EQ}, {"!=", 7, PP_NE},
    {"<", 7, PP_LT}, {"<=", 7, PP_LE}, {">", 7, PP_GT}, {">=", 7, PP_GE},
    {"+", 9, PP_ADD}, {"-", 9, PP_SUB},
    {"*", 10, PP_MUL}, {"/", 10, PP_DIV}, {"//", 10, PP_FLOOR_DIV},
    {"%", 10, PP_FLOOR_MOD}, {"mod", 10, PP_FLOOR_MOD}, {0}};
/* clang-format on */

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
  if (strchr(text, '.')) {
    pp_say(reader->ctx, PP_ERROR, reader->pragma->location,
           "expected an integer, not a floating-point number");
    return NULL;
  }
  char *digits = pp_alloc(reader->ctx, strlen(text) + 1), *end = digits;
  for (const char *c = text; *c; c++)
    if (*c != '\'')
      *end++ = *c;
  bool is_binary = strncasecmp(digits, "0b0", 3) == 0 || strncasecmp(digits, "0b1", 3) == 0;
  errno = 0;
  long long value =
      is_binary ? strtoll(digits + 2, &end, 2) : strtoll(digits, &end, reader->is_isl ? 10 : 0);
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

static pp_expr *binary(pp_reader *reader, pp_op op, pp_expr *a, pp_expr *b)
{
  return operation(reader, op, 2, (pp_expr *[]){a, b});
}

static pp_expr *negation(pp_reader *reader, pp_expr *a)
{
  return binary(reader, PP_SUB, pp_int(reader->ctx, 0), a);
}

static pp_expr *read_unary(pp_reader *reader);
static pp_expr *read_binary(pp_reader *reader, int precedence);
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

/* min(a, b, ...), max(a, b, ...), and in isl's notation floor(a) and ceil(a).  */
static pp_expr *read_call(pp_reader *reader)
{
  bool is_floor = pp_sees(reader, 0, "floor"), is_ceiling = pp_sees(reader, 0, "ceil");
  bool is_min = pp_sees(reader, 0, "min"), is_extreme = is_min || pp_sees(reader, 0, "max");
  if (!is_extreme && !(reader->is_isl && (is_floor || is_ceiling))) {
    pp_say(reader->ctx, PP_ERROR, reader->pragma->location, "a pragma cannot call '%.80s'",
           pp_peek(reader, 0).text);
    return NULL;
  }
  reader->next += 2;
  pp_expr *value = read_nested(reader, read_conditional), *one = pp_int(reader->ctx, 1);
  while (value && is_extreme && pp_accept(reader, ","))
    value = binary(reader, is_min ? PP_MIN : PP_MAX, value, read_nested(reader, read_conditional));
  if (!value || !pp_expect(reader, ")"))
    return NULL;
  if (is_ceiling)
    return negation(reader, binary(reader, PP_FLOOR_DIV, negation(reader, value), one));
  return is_floor ? binary(reader, PP_FLOOR_DIV, value, one) : value;
}

static pp_expr *read_primary(pp_reader *reader)
{
  pp_token token = pp_peek(reader, 0);
  pp_type type;
  if (token.kind == PP_TOKEN_NUMBER)
    return read_literal(reader);
  if (pp_sees(reader, 0, "sizeof") && pp_sees(reader, 1, "(") && type_word(reader, 2) < 0 &&
      pp_sees(reader, 3, ")")) {
    const char *name = pp_format(reader->ctx, "sizeof(%s)", pp_peek(reader, 2).text);
    reader->next += 4; /* the front end binds the whole as a name */
    return pp_ref(reader->ctx, pp_var_new(reader->ctx, pp_index, name));
  }
  if (pp_accept(reader, "sizeof"))
    return read_type(reader, &type) ? pp_int(reader->ctx, type.bits / 8) : NULL;
  if (token.kind == PP_TOKEN_NAME && pp_sees(reader, 1, "("))
    return read_call(reader);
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

static const binary_operator *next_operator(const pp_reader *reader)
{
  const binary_operator *next = reader->is_isl ? isl_operators : c_operators;
  while (next->symbol && !pp_sees(reader, 0, next->symbol))
    next++;
  return next;
}

static pp_expr *read_product(pp_reader *reader)
{
  return read_binary(reader, PRODUCT);
}

static pp_expr *read_comparison(pp_reader *reader)
{
  return read_binary(reader, COMPARISON);
}

static pp_expr *read_power(pp_reader *reader, pp_expr *base, int n_operators)
{
  pp_token exponent = pp_peek(reader, 0);
  if (exponent.text[0] < '1' || exponent.text[0] > '0' + MAX_POWER || exponent.text[1]) {
    pp_expected(reader, pp_format(reader->ctx, "an exponent from 1 to %d", MAX_POWER));
    return NULL;
  }
  reader->next++;
  pp_expr *power = base;
  for (int i = exponent.text[0] - '1'; i > 0; i--) {
    reader->n_operators += n_operators;
    power = binary(reader, PP_MUL, power, base);
  }
  return power;
}

static pp_expr *read_isl_factor(pp_reader *reader)
{
  if (pp_accept(reader, "not"))
    return binary(reader, PP_EQ, pp_int(reader->ctx, 0), read_nested(reader, read_comparison));
  if (pp_accept(reader, "-"))
    return negation(reader, read_nested(reader, read_product));
  int n_before = reader->n_operators;
  bool is_number = pp_peek(reader, 0).kind == PP_TOKEN_NUMBER;
  pp_expr *factor = read_primary(reader);
  if (factor && is_number && pp_peek(reader, 0).kind == PP_TOKEN_NAME &&
      !next_operator(reader)->symbol)
    return binary(reader, PP_MUL, factor, read_isl_factor(reader));
  if (factor && pp_accept(reader, "^"))
    return read_power(reader, factor, reader->n_operators - n_before);
  return factor;
}

static pp_expr *read_unary(pp_reader *reader)
{
  static const struct {
    const char *symbol;
    pp_op op;
    int left;
  } as_binary[] = {{"+", PP_ADD, 0}, {"-", PP_SUB, 0}, {"~", PP_SUB, -1}, {"!", PP_EQ, 0}};
  if (reader->is_isl)
    return read_isl_factor(reader);
  if (pp_sees(reader, 0, "(") && type_word(reader, 1) >= 0)
    return read_cast(reader);
  for (size_t i = 0; i < sizeof as_binary / sizeof *as_binary; i++)
    if (pp_accept(reader, as_binary[i].symbol)) {
      pp_expr *operand = read_nested(reader, read_unary);
      return binary(reader, as_binary[i].op, pp_int(reader->ctx, as_binary[i].left), operand);
    }
  return read_primary(reader);
}

/* Reads operators that bind at least as tightly as PRECEDENCE.  */
static pp_expr *read_binary(pp_reader *reader, int precedence)
{
  pp_expr *left = read_unary(reader), *compared = NULL; /* the i of 0 <= i < n */
  int n_compared = 0;
  for (const binary_operator *next;
       left && (next = next_operator(reader))->precedence >= precedence;) {
    reader->next++;
    int n_before = reader->n_operators;
    pp_expr *right = read_binary(reader, next->precedence + 1);
    bool chains = reader->is_isl && next->precedence == COMPARISON;
    int n_right = reader->n_operators - n_before;
    if (chains && compared) {
      reader->n_operators += n_compared;
      left = binary(reader, PP_AND_THEN, left, binary(reader, next->op, compared, right));
    } else {
      left = binary(reader, next->op, left, right);
    }
    compared = chains ? right : NULL;
    n_compared = n_right;
    if (left && reader->is_isl && next->op == PP_DIV)
      left->type = pp_double;
  }
  return left;
}

static pp_expr *read_conditional(pp_reader *reader)
{
  pp_expr *condition = read_binary(reader, LOWEST);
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
