/* The tokens of a pragma, and its integer expressions.  */
#ifndef PP_SCRIPT_READER_H
#define PP_SCRIPT_READER_H

#include "base/options.h"
#include "nest/nest.h"

enum { PP_MAX_PRAGMA_BYTES = 65536, PP_MAX_NESTING = 64, PP_MAX_OPERATORS = 1000 };

typedef enum {
  PP_TOKEN_END,
  PP_TOKEN_NAME, /* also "Config::size" */
  PP_TOKEN_NUMBER,
  PP_TOKEN_STRING, /* with its quotes */
  PP_TOKEN_SYMBOL
} pp_token_kind;

typedef struct {
  pp_token_kind kind;
  const char *text;
} pp_token;

/* Functions that read return false or NULL after a PP_ERROR message.  */
typedef struct {
  pp_context *ctx;
  const pp_options *options;
  const pp_pragma *pragma;
  /* The text is in isl's notation, not C's: 2i, i^2, floor(i / 2), i mod 2, 0 <= i < n and j = 0.
     Its exact division is a PP_DIV of type pp_double.  */
  bool is_isl;
  PP_LIST(pp_token) tokens; /* the last is PP_TOKEN_END */
  int next;
  int nesting, n_operators; /* of the expression that is being read */
} pp_reader;

typedef PP_LIST(const char *) pp_word_list;

/* Splits TEXT into the tokens of READER, whose fields before them are set.  */
bool pp_reader_open(pp_reader *reader, const char *text);
/* The token that comes AHEAD places after the next one.  */
pp_token pp_peek(const pp_reader *reader, int ahead);
bool pp_sees(const pp_reader *reader, int ahead, const char *text);
bool pp_accept(pp_reader *reader, const char *text);
bool pp_expect(pp_reader *reader, const char *text);
/* Says that WHAT should have come next.  Returns false.  */
bool pp_expected(pp_reader *reader, const char *what);
/* The tokens read since the one at FIRST, spaced as a person would write them.  */
const char *pp_spelling(const pp_reader *reader, int first);

/* An expression of type pp_index, whose variables stand for the names in it.  */
pp_expr *pp_read_expression(pp_reader *reader);
/* The constant that NAME stands for in PRAGMA, or NULL.  */
const pp_expr *pp_bound_constant(const pp_pragma *pragma, const char *name);
/* Computes EXPR, which is in C's notation.  Returns NULL, or why it is not a constant.  */
const char *pp_constant_value(pp_context *ctx, const pp_pragma *pragma, const pp_expr *expr,
                              int64_t *value);

/* Says that PRAGMA is mistaken.  Returns false.  */
#define pp_mistake(ctx, pragma, ...) (pp_say(ctx, PP_ERROR, (pragma)->location, __VA_ARGS__), false)
/* Says COMPLAINT about WORD, with the one of the KNOWN words that was meant, or else a note that
   lists them as PLURAL.  Returns false.  */
bool pp_unknown_word(pp_context *ctx, const pp_options *options, const pp_pragma *pragma,
                     const char *complaint, const char *word, const char *plural,
                     pp_word_list known);

bool pp_has_word(pp_word_list words, const char *word);
/* Appends WORD unless it is there.  */
void pp_add_word(pp_context *ctx, pp_word_list *words, const char *word);
const char *pp_join(pp_context *ctx, pp_word_list words, const char *separator);
/* "'i', 'j' and 'k'" */
const char *pp_quoted_list(pp_context *ctx, pp_word_list words);

#endif
