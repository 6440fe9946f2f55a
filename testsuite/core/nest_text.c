/* The text form of nests: what it is parsed into, and how mistakes in it are told.  */
#include <stdlib.h>

#include "check.h"
#include "nest/parse.h"
#include "nest/print.h"

static void check_nest(const char *name, const char *source, const char *expected)
{
  pp_context *ctx = pp_context_new();
  char *text;
  size_t size;
  FILE *file = open_memstream(&text, &size);
  const pp_nest *nest = pp_nest_parse(ctx, source);
  if (nest)
    pp_nest_print(file, nest);
  PP_EACH (message, ctx->messages)
    fprintf(file, "%d: %s", (int)message.location, message.text);
  fclose(file);
  check_text(text, expected, name);
  free(text);
  pp_context_free(ctx);
}

static void check_mistake(const char *source, const char *expected)
{
  check_nest(expected, source, expected);
}

static void check_translations(void)
{
  check_nest("a conditional sum",
             "int n; float *a; out float s;\r\n"
             "#pragma poly reverse\r\n"
             "for (int i = 0; i < n; i++) // a comment\r\n"
             "  if (*a > 0.f) s += 2.f;",
             "input int n\ninput void *a\ninput float s\n"
             "#pragma poly reverse\n"
             "loop i\n"
             "  carried float s_2 = s\n"
             "  carried int i = 0\n"
             "  bool v1 = i < n\n"
             "  while v1\n"
             "  float v2 = *(float *)a\n"
             "  bool v3 = v2 > 0.0f\n"
             "  float s_3 = s_2 + 2.0f if v3\n"
             "  float s_4 = v3 ? s_3 : s_2\n"
             "  int i_2 = i + 1\n"
             "  next s_2 = s_4, finally s_5\n"
             "  next i = i_2, finally i_3\n"
             "output float s_6 = s_5\n");
  check_nest("addresses count bytes", "size_t i; static double A[4][10]; A[i][2] = 1;",
             "input size_t i\ninput void *A\nobject A of 320 bytes\n"
             "size_t v1 = i * 80\n"
             "void *v2 = A + v1\n"
             "void *v3 = v2 + 16\n"
             "store *(double *)v3 = 1.0\n");
  check_nest("&& guards its right side", "int d; out int r = d && 6 / d;",
             "input int d\n"
             "bool v1 = d != 0\n"
             "int v2 = 6 / d if v1\n"
             "bool v3 = v2 != 0 if v1\n"
             "int r = (int)(v1 && v3)\n"
             "output int r_2 = r\n");
  check_nest("a dead scalar is not carried", "int t; for (int i = 9; i; i--) t = i * i;",
             "input int t\nloop i\n"
             "  carried int i = 9\n"
             "  bool v1 = i != 0\n"
             "  while v1\n"
             "  int i_2 = i - 1\n"
             "  next i = i_2, finally i_3\n");
}

int main(void)
{
  check_translations();
  check_mistake("int n;\nn = m;", "2: 'm' is not declared");
  check_mistake("int n\nn = 1;", "2: expected ';' before 'n'");
  check_mistake("int n; n[0] = 1;", "1: a number is subscripted");
  check_mistake("double *a; a[0.5] = 1;", "1: an integer is needed");
  check_mistake("double a[3][3]; a[0] = 1;", "1: an array cannot be assigned");
  check_mistake("int n; while (n--) {}", "1: a loop's condition must not assign");
  check_mistake("#pragma poly auto\nint n;", "2: expected a loop or a block before 'int'");
  check_mistake("{", "1: expected '}' at the end");
  char deep[5000] = {0};
  check_mistake(memset(deep, '(', sizeof deep - 1), "1: the text is nested too deeply");
  return check_status;
}
