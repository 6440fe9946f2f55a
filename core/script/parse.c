/* The grammar of a pragma: its steps and their arguments.  */
#include "script/step.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

/* A name such as "i.tile", or NULL after a message.  */
static const char *read_loop(pp_reader *reader)
{
  int first = reader->next;
  do {
    if (pp_peek(reader, 0).kind != PP_TOKEN_NAME) {
      pp_expected(reader, "the name of a loop");
      return NULL;
    }
    reader->next++;
  } while (pp_accept(reader, "."));
  return pp_spelling(reader, first);
}

/* Whether a loop's name comes next, and then the symbol SEPARATOR.  */
static bool sees_loop_before(const pp_reader *reader, const char *separator)
{
  int ahead = 0;
  while (pp_peek(reader, ahead).kind == PP_TOKEN_NAME && pp_sees(reader, ahead + 1, "."))
    ahead += 2;
  return pp_peek(reader, ahead).kind == PP_TOKEN_NAME && pp_sees(reader, ahead + 1, separator);
}

static bool read_number(pp_reader *reader, const pp_step_kind *kind, pp_argument *argument)
{
  pp_context *ctx = reader->ctx;
  int first = reader->next;
  const pp_expr *expr = pp_read_expression(reader);
  if (!expr)
    return false;
  const char *fault = pp_constant_value(ctx, reader->pragma, expr, &argument->number);
  if (fault)
    return pp_mistake(ctx, reader->pragma, "%s '%.80s' is not an integer constant: %s",
                      kind->number.noun, pp_spelling(reader, first), fault);
  bool is_low = argument->number < kind->number.min;
  if (is_low || argument->number > kind->number.max)
    return pp_mistake(ctx, reader->pragma, "%s must be at %s %" PRId64 ", not %" PRId64,
                      kind->number.noun, is_low ? "least" : "most",
                      is_low ? kind->number.min : kind->number.max, argument->number);
  return argument->has_number = true;
}

static bool add_argument(pp_reader *reader, pp_step *step, pp_argument argument)
{
  if (step->arguments.n == step->kind->max_arguments)
    return pp_mistake(reader->ctx, reader->pragma, "too many arguments to '%s'", step->kind->name);
  PP_PUSH(reader->ctx, step->arguments, argument);
  return true;
}

/* i, j; or j.tile:4 if the step takes numbers.  */
bool pp_read_loops(pp_reader *reader, pp_step *step)
{
  do {
    pp_argument argument = {.loop = read_loop(reader)};
    if (!argument.loop ||
        (step->kind->number.noun && pp_accept(reader, ":") &&
         !read_number(reader, step->kind, &argument)) ||
        !add_argument(reader, step, argument))
      return false;
  } while (pp_accept(reader, ","));
  return true;
}

/* i:32, j, 64 */
bool pp_read_sizes(pp_reader *reader, pp_step *step)
{
  do {
    pp_argument argument = {0};
    bool is_bare_loop =
        (sees_loop_before(reader, ",") || sees_loop_before(reader, ")")) &&
        (pp_sees(reader, 1, ".") || !pp_bound_constant(reader->pragma, pp_peek(reader, 0).text));
    if (is_bare_loop || sees_loop_before(reader, ":")) {
      argument.loop = read_loop(reader);
      pp_accept(reader, ":");
    }
    if ((!is_bare_loop && !read_number(reader, step->kind, &argument)) ||
        !add_argument(reader, step, argument))
      return false;
  } while (pp_accept(reader, ","));
  return true;
}

/* j, i, 2 */
bool pp_read_skew(pp_reader *reader, pp_step *step)
{
  pp_argument skewed = {.loop = read_loop(reader)}, added = {.number = 1};
  return skewed.loop && pp_expect(reader, ",") && (added.loop = read_loop(reader)) &&
         (!pp_accept(reader, ",") || read_number(reader, step->kind, &added)) &&
         add_argument(reader, step, skewed) && add_argument(reader, step, added);
}

static pp_argument read_optional_loop(pp_reader *reader)
{
  pp_argument argument = {0};
  if (sees_loop_before(reader, ",") || sees_loop_before(reader, ":")) {
    argument.loop = read_loop(reader);
    reader->next++;
  }
  return argument;
}

/* j, 1 */
bool pp_read_shift(pp_reader *reader, pp_step *step)
{
  pp_argument argument = read_optional_loop(reader);
  return read_number(reader, step->kind, &argument) && add_argument(reader, step, argument);
}

/* i, n / 2 */
bool pp_read_split(pp_reader *reader, pp_step *step)
{
  pp_argument argument = read_optional_loop(reader);
  return (step->point = pp_read_expression(reader)) && add_argument(reader, step, argument);
}

/* An array as the program spells it, such as "layer->weights" or "sums[0:n]", or NULL after a
 * message.  */
static const char *read_array(pp_reader *reader)
{
  int first = reader->next, open = 0;
  while (pp_peek(reader, 0).kind != PP_TOKEN_END &&
         (open > 0 || !strchr(",:)", pp_peek(reader, 0).text[0]))) {
    open += pp_sees(reader, 0, "(") + pp_sees(reader, 0, "[") - pp_sees(reader, 0, ")") -
            pp_sees(reader, 0, "]");
    reader->next++;
  }
  if (reader->next > first)
    return pp_spelling(reader, first);
  pp_expected(reader, "the name of an array or variable");
  return NULL;
}

/* A, B:j.tile */
bool pp_read_arrays(pp_reader *reader, pp_step *step)
{
  do {
    pp_argument argument = {.array = read_array(reader)};
    if (!argument.array ||
        (!step->symbol && pp_accept(reader, ":") && !(argument.loop = read_loop(reader))) ||
        !add_argument(reader, step, argument))
      return false;
  } while (pp_accept(reader, ","));
  return true;
}

/* +:s, t */
bool pp_read_reduction(pp_reader *reader, pp_step *step)
{
  const char *operators[] = {"+", "-", "*", "&", "|", "^", "&&", "||", "min", "max"};
  pp_word_list known = {operators, sizeof operators / sizeof *operators, 0};
  if (!pp_sees(reader, 1, ":"))
    return pp_expected(reader, "an operator and ':'");
  step->symbol = pp_peek(reader, 0).text;
  if (!pp_has_word(known, step->symbol))
    return pp_unknown_word(reader->ctx, reader->options, reader->pragma,
                           pp_format(reader->ctx, "unknown reduction operator '%s'", step->symbol),
                           step->symbol, "operators", known);
  reader->next += 2;
  return pp_read_arrays(reader, step);
}

/* The characters of the string LITERAL.  An escaped letter, such as a new line, is a space.  */
static const char *unquote(pp_context *ctx, const char *literal)
{
  char *text = pp_alloc(ctx, strlen(literal)), *end = text;
  for (const char *c = literal + 1; c[1]; c++) {
    bool is_escaped = *c == '\\';
    c += is_escaped;
    *end++ = (char)(is_escaped && isalpha((unsigned char)*c) ? ' ' : *c);
  }
  return text;
}

/* [i, j], each through READ.  */
static bool read_tuple(pp_reader *reader, pp_clause *clause, bool (*read)(pp_reader *, pp_clause *))
{
  if (!pp_expect(reader, "["))
    return false;
  if (pp_accept(reader, "]"))
    return true;
  int n = 0;
  do {
    if (++n > PP_MAX_DATES)
      return pp_mistake(reader->ctx, reader->pragma,
                        "a tuple of the schedule has more than %d entries", PP_MAX_DATES);
    if (!read(reader, clause))
      return false;
  } while (pp_accept(reader, ","));
  return pp_expect(reader, "]");
}

static bool read_counter(pp_reader *reader, pp_clause *clause)
{
  pp_expr *counter = pp_read_expression(reader);
  PP_PUSH(reader->ctx, clause->counters, counter);
  return counter;
}

static bool read_date(pp_reader *reader, pp_clause *clause)
{
  pp_date date = {0};
  if (sees_loop_before(reader, "=")) {
    date.loop = read_loop(reader);
    reader->next++;
  }
  date.value = pp_read_expression(reader);
  PP_PUSH(reader->ctx, clause->dates, date);
  return date.value;
}

static bool read_clause(pp_reader *reader, pp_step *step)
{
  pp_clause clause = {0};
  if (pp_peek(reader, 0).kind == PP_TOKEN_NAME)
    clause.statement = reader->tokens.at[reader->next++].text;
  if (!read_tuple(reader, &clause, read_counter) || !pp_expect(reader, "->") ||
      !read_tuple(reader, &clause, read_date) ||
      (pp_accept(reader, ":") && !(clause.condition = pp_read_expression(reader))))
    return false;
  PP_PUSH(reader->ctx, step->clauses, clause);
  return true;
}

/* [n] -> { CLAUSE; CLAUSE }.  Sizes need no declaration, and the braces may be left out.  */
static bool read_clauses(pp_reader *reader, pp_step *step)
{
  bool has_braces = false;
  PP_EACH (token, reader->tokens)
    has_braces |= token.text[0] == '{';
  pp_clause sizes = {0};
  if (has_braces && pp_sees(reader, 0, "[") &&
      !(read_tuple(reader, &sizes, read_counter) && pp_expect(reader, "->")))
    return false;
  if (has_braces && !pp_expect(reader, "{"))
    return false;
  do {
    if (!read_clause(reader, step))
      return false;
  } while (pp_accept(reader, ";") && !pp_sees(reader, 0, has_braces ? "}" : ""));
  return (!has_braces || pp_expect(reader, "}")) &&
         (pp_sees(reader, 0, "") || pp_expected(reader, "the end of the schedule"));
}

/* "text" "and more" */
bool pp_read_schedule(pp_reader *reader, pp_step *step)
{
  pp_word_list parts = {0};
  while (pp_peek(reader, 0).kind == PP_TOKEN_STRING)
    PP_PUSH(reader->ctx, parts, unquote(reader->ctx, reader->tokens.at[reader->next++].text));
  if (parts.n == 0)
    return pp_expected(reader, "a string");
  pp_reader inner = {reader->ctx, reader->options, reader->pragma, .is_isl = true};
  return pp_reader_open(&inner, pp_join(reader->ctx, parts, "")) && read_clauses(&inner, step);
}

static const pp_step_kind *read_kind(pp_reader *reader)
{
  pp_word_list names = {0};
  for (const pp_step_kind *kind = pp_step_kinds; kind->name; kind++)
    if (pp_accept(reader, kind->name))
      return kind;
  for (const pp_step_kind *kind = pp_step_kinds; kind->name; kind++)
    PP_PUSH(reader->ctx, names, kind->name);
  pp_token token = pp_peek(reader, 0);
  if (token.kind == PP_TOKEN_NAME)
    pp_unknown_word(reader->ctx, reader->options, reader->pragma,
                    pp_format(reader->ctx, "unknown step '%.80s'", token.text), token.text, "steps",
                    names);
  else
    pp_expected(reader, "a step, such as 'tile' or 'auto',");
  return NULL;
}

static bool read_arguments(pp_reader *reader, pp_step *step)
{
  const pp_step_kind *kind = step->kind;
  if (!pp_accept(reader, "("))
    return !(kind->traits & PP_STEP_NEEDS_ARGUMENTS) ||
           pp_mistake(reader->ctx, reader->pragma, "'%s' needs arguments", kind->name);
  if (!kind->read)
    return pp_mistake(reader->ctx, reader->pragma, "'%s' takes no arguments", kind->name);
  if (!kind->read(reader, step) || !pp_expect(reader, ")"))
    return false;
  return step->arguments.n >= kind->min_arguments ||
         pp_mistake(reader->ctx, reader->pragma, "'%s' needs at least %d loops", kind->name,
                    kind->min_arguments);
}

static bool read_step(pp_reader *reader, pp_step_list *steps)
{
  int first = reader->next;
  pp_step step = {.kind = read_kind(reader), .pragma = reader->pragma};
  if (!step.kind)
    return false;
  if (!read_arguments(reader, &step)) {
    pp_say(reader->ctx, PP_NOTE, reader->pragma->location, "usage: %s: %s", step.kind->usage,
           step.kind->help);
    return false;
  }
  if (steps->n == PP_MAX_STEPS)
    return pp_mistake(reader->ctx, reader->pragma, "a loop has more than %d steps", PP_MAX_STEPS);
  step.text = pp_spelling(reader, first);
  PP_PUSH(reader->ctx, *steps, step);
  return true;
}

bool pp_parse_pragma(pp_context *ctx, const pp_options *options, const pp_pragma *pragma,
                     pp_step_list *steps)
{
  pp_reader reader = {.ctx = ctx, .options = options, .pragma = pragma};
  if (!pp_reader_open(&reader, pragma->text))
    return false;
  do {
    if (!read_step(&reader, steps))
      return false;
  } while (pp_accept(&reader, ",") || pp_peek(&reader, 0).kind != PP_TOKEN_END);
  return true;
}

bool pp_step_is(const pp_step *step, const char *name)
{
  return strcmp(step->kind->name, name) == 0;
}

int pp_loops_joined(const pp_step *step)
{
  if (!pp_step_is(step, "fuse"))
    return 0;
  if (step->arguments.n == 0)
    return 1;
  return step->arguments.at[0].loop ? 0 : (int)step->arguments.at[0].number - 1;
}
