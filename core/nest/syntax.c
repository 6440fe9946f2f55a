/* Reads a nest's text form into a syntax tree, by recursive descent.  After a mistake the input
   seems to end, so that every function still returns a tree.  */
#include "nest/syntax.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TEXT_BYTES = 1 << 20, MAX_NESTING = 400 };

typedef struct {
  pp_context *ctx;
  const char *token; /* the next one; empty at the end */
  const char *rest;  /* the text after it */
  pp_location line;
  int nesting;
  bool failed;
} reader;

typedef struct {
  const char *text;
  pp_op op;
  int precedence;
} binary_operator;

static const binary_operator binary_operators[] = {
    {"||", PP_OR_ELSE, 1}, {"&&", PP_AND_THEN, 2}, {"|", PP_OR, 3},    {"^", PP_XOR, 4},
    {"&", PP_AND, 5},      {"==", PP_EQ, 6},       {"!=", PP_NE, 6},   {"<", PP_LT, 7},
    {"<=", PP_LE, 7},      {">", PP_GT, 7},        {">=", PP_GE, 7},   {"<<", PP_SHL, 8},
    {">>", PP_SHR, 8},     {"+", PP_ADD, 9},       {"-", PP_SUB, 9},   {"*", PP_MUL, 10},
    {"/", PP_DIV, 10},     {"%", PP_REM, 10},      {NULL, PP_CONST, 0}};

static void fail(reader *in, const char *message)
{
  if (!in->failed)
    pp_say(in->ctx, PP_ERROR, in->line, "%s", message);
  in->failed = true;
  in->token = in->rest = "";
}

static void fail_expecting(reader *in, const char *what)
{
  fail(in, *in->token ? pp_format(in->ctx, "expected %s before '%s'", what, in->token)
                      : pp_format(in->ctx, "expected %s at the end", what));
}

static bool starts_with(const char *text, const char *start)
{
  return strncmp(text, start, strlen(start)) == 0;
}

static bool is_word_character(char c)
{
  return isalnum((unsigned char)c) || c == '_';
}

static bool is_number(const char *text)
{
  return isdigit((unsigned char)text[text[0] == '.']);
}

static void skip_blanks(reader *in)
{
  for (;;) {
    const char *end = in->rest + strspn(in->rest, " \t\r\n");
    if (starts_with(in->rest, "//"))
      end = strchrnul(in->rest, '\n');
    if (starts_with(in->rest, "/*") && strstr(in->rest + 2, "*/"))
      end = strstr(in->rest + 2, "*/") + 2;
    if (end == in->rest)
      return;
    for (; in->rest < end; in->rest++)
      in->line += *in->rest == '\n';
  }
}

static size_t token_length(const char *text)
{
  size_t n = 0;
  if (*text == '#')
    return strcspn(text, "\r\n");
  if (is_number(text)) {
    while (is_word_character(text[n]) || text[n] == '.' ||
           ((text[n] == '-' || text[n] == '+') && tolower(text[n - 1]) == 'e'))
      n++;
    return n;
  }
  while (is_word_character(text[n]))
    n++;
  if (n || !*text)
    return n;
  n = text[0] == text[1] && strchr("+-<>&|", *text) ? 2 : 1;
  return n + (text[n] == '=' && strchr(n == 2 ? "<>" : "+-*/%&|^<>=!", *text));
}

/* Returns the next token, and moves past it.  */
static const char *advance(reader *in)
{
  const char *token = in->token;
  skip_blanks(in);
  size_t n = token_length(in->rest);
  in->token = memcpy(pp_alloc(in->ctx, n + 1), in->rest, n);
  in->rest += n;
  return token;
}

static bool at(const reader *in, const char *token)
{
  return strcmp(in->token, token) == 0;
}

static bool accept(reader *in, const char *token)
{
  return at(in, token) && advance(in);
}

static void expect(reader *in, const char *token)
{
  if (!accept(in, token))
    fail_expecting(in, pp_format(in->ctx, "'%s'", token));
}

static pp_syntax *add(reader *in, pp_syntax *tree, pp_syntax *part)
{
  PP_PUSH(in->ctx, tree->parts, part);
  return tree;
}

/* FIRST may be NULL.  */
static pp_syntax *node(reader *in, pp_syntax_kind kind, pp_syntax *first)
{
  pp_syntax *tree = PP_NEW(in->ctx, pp_syntax);
  tree->kind = kind;
  tree->line = first ? first->line : in->line;
  return first ? add(in, tree, first) : tree;
}

static pp_syntax *operation(reader *in, pp_syntax_kind kind, pp_op op, pp_syntax *a, pp_syntax *b)
{
  pp_syntax *tree = node(in, kind, a);
  tree->op = op;
  return b ? add(in, tree, b) : tree;
}

static pp_syntax *one(reader *in)
{
  pp_syntax *tree = node(in, PP_SYNTAX_NUMBER, NULL);
  tree->constant = pp_const(in->ctx, pp_int32, 1);
  return tree;
}

/* Counts one more level of the tree, which the caller takes back.  */
static void descend(reader *in)
{
  if (++in->nesting > MAX_NESTING)
    fail(in, "the text is nested too deeply");
}

static pp_syntax *nested(reader *in, pp_syntax *rule(reader *))
{
  int nesting = in->nesting;
  descend(in);
  pp_syntax *tree = rule(in);
  in->nesting = nesting;
  return tree;
}

/* Reads the words of a scalar type, if there are any.  */
static bool accept_type(reader *in, pp_type *type)
{
  int bits = 32;
  bool is_unsigned = false, is_real = false;
  for (bool found = false;; found = true) {
    is_real |= at(in, "float") || at(in, "double");
    is_unsigned |= at(in, "unsigned") || at(in, "size_t");
    if (accept(in, "char")) {
      bits = 8;
    } else if (accept(in, "short")) {
      bits = 16;
    } else if (accept(in, "long") || accept(in, "size_t") || accept(in, "double")) {
      bits = 64;
    } else if (!accept(in, "int") && !accept(in, "float") && !accept(in, "unsigned") &&
               !accept(in, "signed") && !accept(in, "const")) {
      *type = !is_real ? pp_int_type(bits, is_unsigned) : bits == 64 ? pp_double : pp_float;
      return found;
    }
  }
}

static const char *name(reader *in)
{
  if (!is_word_character(*in->token) || is_number(in->token))
    fail_expecting(in, "a name");
  return advance(in);
}

static pp_syntax *number(reader *in)
{
  pp_syntax *tree = node(in, PP_SYNTAX_NUMBER, NULL);
  char *suffix;
  uint64_t integer = strtoull(in->token, &suffix, 0);
  if (strpbrk(suffix, ".e")) {
    double real = strtod(in->token, &suffix);
    tree->constant = *suffix == 'f' ? pp_real(in->ctx, pp_float, (float)real)
                                    : pp_real(in->ctx, pp_double, real);
    suffix += *suffix == 'f';
  } else {
    bool is_unsigned = strpbrk(suffix, "uU");
    bool is_long = strpbrk(suffix, "lL") || integer > (is_unsigned ? UINT32_MAX : INT32_MAX);
    pp_type type = pp_int_type(is_long ? 64 : 32, is_unsigned);
    tree->constant = pp_const(in->ctx, type, (int64_t)integer);
    suffix += strspn(suffix, "uUlL");
  }
  if (*suffix)
    fail(in, pp_format(in->ctx, "'%s' is not a number", in->token));
  advance(in);
  return tree;
}

static pp_syntax *assignment(reader *in);

static pp_syntax *expression(reader *in)
{
  pp_syntax *first = nested(in, assignment);
  if (!at(in, ","))
    return first;
  pp_syntax *tree = node(in, PP_SYNTAX_SEQUENCE, first);
  while (accept(in, ","))
    add(in, tree, nested(in, assignment));
  return tree;
}

static pp_syntax *expression_before(reader *in, const char *closer)
{
  pp_syntax *tree = expression(in);
  expect(in, closer);
  return tree;
}

static pp_syntax *primary(reader *in)
{
  if (is_number(in->token))
    return number(in);
  if (!is_word_character(*in->token))
    fail_expecting(in, "an expression");
  pp_syntax *tree = node(in, PP_SYNTAX_NAME, NULL);
  tree->text = advance(in);
  if (accept(in, "(")) {
    tree->kind = PP_SYNTAX_CALL;
    do
      add(in, tree, nested(in, assignment));
    while (accept(in, ","));
    expect(in, ")");
  }
  return tree;
}

static bool accept_increment(reader *in, pp_op *op)
{
  *op = at(in, "++") ? PP_ADD : PP_SUB;
  return accept(in, "++") || accept(in, "--");
}

static pp_syntax *postfix(reader *in, pp_syntax *tree)
{
  for (pp_op op;; descend(in)) {
    if (accept(in, "["))
      tree = node(in, PP_SYNTAX_CELL,
                  operation(in, PP_SYNTAX_BINARY, PP_ADD, tree, expression_before(in, "]")));
    else if (accept_increment(in, &op))
      tree = operation(in, PP_SYNTAX_POST_UPDATE, op, tree, one(in));
    else
      return tree;
  }
}

static pp_syntax *unary(reader *in)
{
  pp_op op;
  pp_type type;
  if (accept_increment(in, &op))
    return operation(in, PP_SYNTAX_UPDATE, op, nested(in, unary), one(in));
  if (accept(in, "*"))
    return node(in, PP_SYNTAX_CELL, nested(in, unary));
  op = at(in, "-") ? PP_NEG : at(in, "~") ? PP_NOT : PP_EQ;
  if (accept(in, "-") || accept(in, "~") || accept(in, "!"))
    return operation(in, PP_SYNTAX_UNARY, op, nested(in, unary), NULL);
  if (!accept(in, "("))
    return postfix(in, primary(in));
  if (!accept_type(in, &type))
    return postfix(in, expression_before(in, ")"));
  expect(in, ")");
  pp_syntax *cast = node(in, PP_SYNTAX_CAST, nested(in, unary));
  cast->type = type;
  return cast;
}

/* The operator that the next token is, once SUFFIX is taken off; or the table's end.  */
static const binary_operator *find_operator(const reader *in, const char *suffix)
{
  const binary_operator *row = binary_operators;
  while (row->text &&
         !(starts_with(in->token, row->text) && strcmp(in->token + strlen(row->text), suffix) == 0))
    row++;
  return row;
}

static pp_syntax *binary(reader *in, int least_precedence)
{
  pp_syntax *tree = nested(in, unary);
  for (;; descend(in)) {
    const binary_operator *row = find_operator(in, "");
    if (row->precedence < least_precedence)
      return tree;
    advance(in);
    tree = operation(in, PP_SYNTAX_BINARY, row->op, tree, binary(in, row->precedence + 1));
  }
}

static pp_syntax *assignment(reader *in)
{
  pp_syntax *tree = binary(in, 1);
  if (accept(in, "?")) {
    tree = add(in, node(in, PP_SYNTAX_CHOICE, tree), expression_before(in, ":"));
    return add(in, tree, nested(in, assignment));
  }
  const binary_operator *row = find_operator(in, "=");
  if (!row->text && !at(in, "="))
    return tree;
  advance(in);
  return operation(in, row->text ? PP_SYNTAX_UPDATE : PP_SYNTAX_ASSIGN, row->op, tree,
                   nested(in, assignment));
}

static pp_syntax *declarator(reader *in, const pp_syntax *specifiers)
{
  pp_syntax *tree = node(in, PP_SYNTAX_DECLARE, NULL);
  tree->type = specifiers->type;
  tree->is_static = specifiers->is_static;
  tree->is_output = specifiers->is_output;
  while (accept(in, "*"))
    tree->n_stars++;
  tree->text = name(in);
  while (accept(in, "["))
    add(in, tree, expression_before(in, "]"));
  if (accept(in, "="))
    tree->initial = nested(in, assignment);
  return tree;
}

/* A declaration, an expression or nothing, and then CLOSER.  */
static pp_syntax *simple_statement(reader *in, const char *closer)
{
  pp_syntax *tree = node(in, PP_SYNTAX_SEQUENCE, NULL);
  /* `out` is a keyword only where a word follows, since it is a common name for an array.  */
  tree->is_output =
      at(in, "out") && is_word_character(in->rest[strspn(in->rest, " ")]) && advance(in);
  tree->is_static = accept(in, "static");
  if (accept_type(in, &tree->type)) {
    do
      add(in, tree, declarator(in, tree));
    while (accept(in, ","));
  } else if (tree->is_output || tree->is_static) {
    fail_expecting(in, "a type");
  } else if (!at(in, closer)) {
    add(in, tree, expression(in));
  }
  expect(in, closer);
  return tree;
}

static pp_syntax *statement(reader *in);

static pp_syntax *statements(reader *in, pp_syntax *tree)
{
  while (*in->token && !at(in, "}"))
    add(in, tree, nested(in, statement));
  return tree;
}

static pp_syntax *pragma_statement(reader *in)
{
  static const char start[] = "#pragma poly ";
  if (!starts_with(in->token, start)) {
    fail_expecting(in, "a statement");
    return node(in, PP_SYNTAX_SEQUENCE, NULL);
  }
  pp_pragma pragma = {.text = in->token + strlen(start), .location = in->line};
  advance(in);
  if (*in->token != '#' && !at(in, "for") && !at(in, "while") && !at(in, "{"))
    fail_expecting(in, "a loop or a block");
  pp_syntax *tree = nested(in, statement);
  PP_PUSH(in->ctx, tree->pragmas, pragma);
  return tree;
}

static pp_syntax *loop(reader *in)
{
  pp_syntax *tree = node(in, PP_SYNTAX_LOOP, NULL);
  bool is_for = strcmp(advance(in), "for") == 0;
  expect(in, "(");
  add(in, tree, is_for ? simple_statement(in, ";") : node(in, PP_SYNTAX_SEQUENCE, NULL));
  add(in, tree, expression_before(in, is_for ? ";" : ")"));
  add(in, tree, is_for ? simple_statement(in, ")") : node(in, PP_SYNTAX_SEQUENCE, NULL));
  return add(in, tree, nested(in, statement));
}

static pp_syntax *statement(reader *in)
{
  if (*in->token == '#')
    return pragma_statement(in);
  if (at(in, "for") || at(in, "while"))
    return loop(in);
  pp_syntax *tree = node(in, at(in, "if") ? PP_SYNTAX_IF : PP_SYNTAX_BLOCK, NULL);
  if (accept(in, "if")) {
    expect(in, "(");
    add(in, tree, expression_before(in, ")"));
    add(in, tree, nested(in, statement));
    return add(in, tree,
               accept(in, "else") ? nested(in, statement) : node(in, PP_SYNTAX_SEQUENCE, NULL));
  }
  if (!accept(in, "{"))
    return simple_statement(in, ";");
  statements(in, tree);
  expect(in, "}");
  return tree;
}

pp_syntax *pp_syntax_parse(pp_context *ctx, const char *text)
{
  reader in = {.ctx = ctx, .rest = text, .line = 1};
  if (strlen(text) > MAX_TEXT_BYTES)
    fail(&in, "the text is too long");
  advance(&in);
  pp_syntax *tree = statements(&in, node(&in, PP_SYNTAX_SEQUENCE, NULL));
  if (*in.token)
    fail_expecting(&in, "a statement");
  return in.failed ? NULL : tree;
}
