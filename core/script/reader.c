/* Splits a pragma into tokens, and words the complaints about them.  */
#include "script/reader.h"

#include <ctype.h>
#include <string.h>

static bool is_name_byte(char c)
{
  return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

static size_t word_length(const char *text, bool is_number)
{
  size_t n = 0;
  while (is_name_byte(text[n]) || (is_number && (text[n] == '\'' || text[n] == '.')))
    n++;
  return n;
}

/* 0 if the string does not end.  */
static size_t string_length(const char *text)
{
  for (size_t n = 1; text[n]; n++) {
    if (text[n] == '"')
      return n + 1;
    if (text[n] == '\\' && text[n + 1])
      n++;
  }
  return 0;
}

static size_t symbol_length(const char *text)
{
  static const char *const pairs[] = {
      "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "->", "::", "//"};
  for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
    if (strncmp(text, pairs[i], 2) == 0)
      return 2;
  return 1;
}

static void add_token(pp_reader *reader, pp_token_kind kind, const char *text, size_t length)
{
  PP_PUSH(reader->ctx, reader->tokens,
          (pp_token){kind, pp_format(reader->ctx, "%.*s", (int)length, text)});
  pp_token *end = reader->tokens.at + reader->tokens.n;
  if (kind == PP_TOKEN_NAME && reader->tokens.n >= 3 && end[-3].kind == PP_TOKEN_NAME &&
      strcmp(end[-2].text, "::") == 0 && strlen(end[-3].text) < PP_MAX_OPERATORS) {
    end[-3].text = pp_format(reader->ctx, "%s::%s", end[-3].text, end[-1].text);
    reader->tokens.n -= 2;
  }
}

bool pp_reader_open(pp_reader *reader, const char *text)
{
  pp_context *ctx = reader->ctx;
  const pp_pragma *pragma = reader->pragma;
  if (strlen(text) > PP_MAX_PRAGMA_BYTES)
    return pp_mistake(ctx, pragma, "the pragma is longer than %d bytes", PP_MAX_PRAGMA_BYTES);
  while (*(text += strspn(text, " \t\r\n\v\f"))) {
    pp_token_kind kind = isdigit((unsigned char)*text) ? PP_TOKEN_NUMBER
                         : is_name_byte(*text)         ? PP_TOKEN_NAME
                         : *text == '"'                ? PP_TOKEN_STRING
                                                       : PP_TOKEN_SYMBOL;
    size_t length = kind == PP_TOKEN_STRING   ? string_length(text)
                    : kind == PP_TOKEN_SYMBOL ? symbol_length(text)
                                              : word_length(text, kind == PP_TOKEN_NUMBER);
    if (kind == PP_TOKEN_NUMBER && reader->is_isl)
      length = strspn(text, "0123456789");
    if (!length)
      return pp_mistake(ctx, pragma, "a string in the pragma has no closing '\"'");
    add_token(reader, kind, text, length);
    text += length;
  }
  add_token(reader, PP_TOKEN_END, "", 0);
  return true;
}

pp_token pp_peek(const pp_reader *reader, int ahead)
{
  int last = reader->tokens.n - 1;
  return reader->tokens.at[reader->next + ahead < last ? reader->next + ahead : last];
}

bool pp_sees(const pp_reader *reader, int ahead, const char *text)
{
  return strcmp(pp_peek(reader, ahead).text, text) == 0;
}

bool pp_accept(pp_reader *reader, const char *text)
{
  bool found = pp_sees(reader, 0, text);
  reader->next += found;
  return found;
}

bool pp_expect(pp_reader *reader, const char *text)
{
  return pp_accept(reader, text) || pp_expected(reader, pp_format(reader->ctx, "'%s'", text));
}

bool pp_expected(pp_reader *reader, const char *what)
{
  pp_token found = pp_peek(reader, 0);
  if (found.kind == PP_TOKEN_END)
    return pp_mistake(reader->ctx, reader->pragma, "expected %s at the end of the %s", what,
                      reader->is_isl ? "schedule" : "pragma");
  return pp_mistake(reader->ctx, reader->pragma, "expected %s before '%.80s'", what, found.text);
}

const char *pp_spelling(const pp_reader *reader, int first)
{
  pp_word_list words = {0};
  for (int i = first; i < reader->next; i++) {
    const pp_token *token = &reader->tokens.at[i];
    if (i > first && (token[-1].text[0] == ',' ||
                      (token[-1].kind != PP_TOKEN_SYMBOL && token->kind != PP_TOKEN_SYMBOL)))
      PP_PUSH(reader->ctx, words, " ");
    PP_PUSH(reader->ctx, words, token->text);
  }
  return pp_join(reader->ctx, words, "");
}

bool pp_unknown_word(pp_context *ctx, const pp_options *options, const pp_pragma *pragma,
                     const char *complaint, const char *word, const char *plural,
                     pp_word_list known)
{
  const char *meant = options->closest_word ? options->closest_word(word, known.at, known.n) : NULL;
  if (meant)
    complaint = pp_format(ctx, "%s; did you mean '%s'?", complaint, meant);
  pp_say(ctx, PP_ERROR, pragma->location, "%s", complaint);
  ctx->messages.at[ctx->messages.n - 1].word = word;
  ctx->messages.at[ctx->messages.n - 1].fixit = meant;
  if (!meant && known.n > 0)
    pp_say(ctx, PP_NOTE, pragma->location, "the %s are: %s", plural, pp_join(ctx, known, ", "));
  return false;
}

bool pp_has_word(pp_word_list words, const char *word)
{
  PP_EACH (other, words)
    if (strcmp(other, word) == 0)
      return true;
  return false;
}

void pp_add_word(pp_context *ctx, pp_word_list *words, const char *word)
{
  if (!pp_has_word(*words, word))
    PP_PUSH(ctx, *words, word);
}

const char *pp_join(pp_context *ctx, pp_word_list words, const char *separator)
{
  size_t bytes = 1;
  PP_EACH (word, words)
    bytes += strlen(word) + strlen(separator);
  char *text = pp_alloc(ctx, bytes), *end = text;
  PP_EACH (word, words)
    end = stpcpy(word_index ? stpcpy(end, separator) : end, word);
  return text;
}

const char *pp_quoted_list(pp_context *ctx, pp_word_list words)
{
  if (words.n < 2)
    return pp_format(ctx, "'%s'", pp_join(ctx, words, ""));
  const char *last = words.at[--words.n];
  return pp_format(ctx, "'%s' and '%s'", pp_join(ctx, words, "', '"), last);
}
