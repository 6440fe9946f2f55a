/* Finds the source lines of a nest.  The compiler knows where its statements are, but not where
   its last brace closes.  */
#include "report/summary.h"

#include <ctype.h>
#include <string.h>

enum { MAX_LINES = 400, MAX_COLUMNS = 500 };

typedef struct {
  int open; /* brackets */
  bool in_comment;
  char last; /* outside comments */
} scanner;

/* The closing quote of the literal at START, or else the last character of the line.  */
static const char *literal_end(const char *start)
{
  const char *c = start;
  while (c[1] && *++c != *start)
    c += *c == '\\' && c[1];
  return c;
}

static void scan(scanner *s, const char *line)
{
  if (!s->in_comment && line[strspn(line, " \t")] == '#')
    return;
  for (const char *c = line; *c; c++) {
    if (strncmp(c, s->in_comment ? "*/" : "/*", 2) == 0) {
      s->in_comment = !s->in_comment;
      c++;
    } else if (s->in_comment || isspace((unsigned char)*c)) {
      continue;
    } else if (strncmp(c, "//", 2) == 0) {
      return;
    } else if (*c == '"' || (*c == '\'' && (c == line || !isxdigit((unsigned char)c[-1])))) {
      c = literal_end(c);
    } else {
      s->open += (*c == '{' || *c == '(') - (*c == '}' || *c == ')');
      s->last = *c;
    }
  }
}

static bool is_fortran(const char *file)
{
  const char *ending = strrchr(file, '.');
  return ending && tolower((unsigned char)ending[1]) == 'f';
}

pp_word_list pp_excerpt(pp_context *ctx, pp_sources sources, pp_place first, int last)
{
  pp_word_list lines = {0};
  scanner s = {0};
  for (int number = first.line; first.file && lines.n < MAX_LINES; number++) {
    const char *line = sources.source_line(ctx, first.file, number);
    if (!line)
      break;
    int length = (int)strcspn(line, "\r");
    PP_PUSH(ctx, lines,
            length > MAX_COLUMNS ? pp_format(ctx, "%.*s...", MAX_COLUMNS, line)
                                 : pp_format(ctx, "%.*s", length, line));
    scan(&s, line);
    bool is_closed = s.open <= 0 && (s.last == ';' || s.last == '}');
    if (number >= last && (is_closed || is_fortran(first.file)))
      break;
  }
  return lines;
}
