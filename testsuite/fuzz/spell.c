/* Turns a sketch into C, with random types, layouts, loop spellings, pragmas and compiler flags,
   and at the same time into its probe.  */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "random.h"
#include "sketch.h"

static const char size_names[] = "nmpq", counter_names[] = "ijklt", scalar_names[] = "wxyz";

typedef struct {
  const char *kernel, *probe;
} spelling;

typedef struct {
  program program;
  const char *sketch, *at;
  const char *number_type, *counter_type, *size_type;
  bool counters_are_outside, is_automatic;
  int size_of_counter[128]; /* 1 + the size that bounds it, or 0 */
  int powers[N_SIZES];      /* of the open loops */
  int depth;
} speller;

static spelling same(const char *both)
{
  return (spelling){both, both};
}

static spelling join(spelling a, spelling b)
{
  return (spelling){text("%s%s", a.kernel, b.kernel), text("%s%s", a.probe, b.probe)};
}

static int position(const char *names, char name)
{
  return name && strchr(names, name) ? (int)(strchr(names, name) - names) : -1;
}

static bool is_signed(const char *type)
{
  return type[0] != 'u';
}

/* ---- Arrays */

static void choose_element(const speller *s, array_info *array, bool is_index)
{
  static const array_info types[] = {
      {.type = "double", .element_bytes = 8},         {.type = "float", .element_bytes = 4},
      {.type = "unsigned long", .element_bytes = 8},  {.type = "unsigned", .element_bytes = 4},
      {.type = "unsigned short", .element_bytes = 2}, {.type = "unsigned char", .element_bytes = 1},
      {.type = "long", .element_bytes = 8},           {.type = "int", .element_bytes = 4},
      {.type = "short", .element_bytes = 2},          {.type = "signed char", .element_bytes = 1}};
  int choice = 0;
  while (strcmp(types[choice].type, is_index ? "int" : s->number_type) != 0)
    choice++;
  if (s->program.numbers == REAL && !is_index && chance(10))
    choice = below(2);
  if (s->program.numbers == UNSIGNED && !is_index && chance(25))
    choice = between(3, 5);
  if (s->program.numbers > UNSIGNED && !is_index && !array->is_written && chance(70))
    choice = between(8, 9);
  array->type = types[choice].type;
  array->element_bytes = types[choice].element_bytes;
}

static bool is_assignment(const char *at)
{
  at += strspn(at, " ");
  return at[0] == '=' ? at[1] != '=' : position("+-*/", at[0]) >= 0 && at[1] == '=';
}

/* Reads the rank of each array from the sketch, and whether it is written.  */
static void find_arrays(program *program, const char *sketch)
{
  for (const char *at = strchr(sketch, '['); at; at = strchr(at + 1, '[')) {
    array_info *array = &program->arrays[at[-1] - 'A'];
    const char *end = at + 1;
    array->rank = 1;
    for (int depth = 1; depth > 0; end++) {
      depth += (*end == '[') - (*end == ']');
      array->rank += *end == ',';
    }
    array->is_written |= is_assignment(end);
  }
}

static void choose_arrays(speller *s)
{
  array_layout usual = ONE_OF(array_layout, FLAT, FLAT, FLAT, TYPED_ROWS, TYPED_ROWS, ROW_POINTERS);
  find_arrays(&s->program, s->at);
  for (int i = 0; i < N_ARRAYS; i++) {
    array_info *array = &s->program.arrays[i];
    choose_element(s, array, i == INDEX_ARRAY);
    bool suits = array->rank == 2 || (array->rank == 3 && usual == TYPED_ROWS);
    array->layout = suits && chance(85) ? usual : FLAT;
    for (int d = 0; d < MAX_RANK; d++)
      array->row_size[d] = -2;
  }
  if (s->program.swaps_arrays)
    s->program.arrays[0] = s->program.arrays[1];
}

/* Arrays that trade places share their row lengths.  */
static int row_owner(const speller *s, int array)
{
  return s->program.swaps_arrays && array == 1 ? 0 : array;
}

/* Guesses the row length that a programmer would give an array with this subscript.  */
static void note_subscript(speller *s, int index, int dimension, const char *subscript)
{
  array_info *array = &s->program.arrays[row_owner(s, index)];
  char *end;
  int offset = (int)strtol(subscript + 1, &end, 10);
  int size = *end ? -1 : s->size_of_counter[(int)*subscript] - 1;
  array->row_size[dimension] =
      array->row_size[dimension] == -2 || array->row_size[dimension] == size ? size : -1;
  if (offset > array->row_extra[dimension])
    array->row_extra[dimension] = offset;
}

static void settle_rows(speller *s)
{
  int free_percent = ONE_OF(int, 0, 0, 100), constant = chance(15) ? ONE_OF(int, 64, 131, 304) : 0;
  for (array_info *array = s->program.arrays; array < s->program.arrays + N_ARRAYS; array++)
    for (int d = 1; d < MAX_RANK; d++)
      if (array->row_size[d] < 0 || chance(free_percent)) {
        array->row_size[d] = -1;
        array->row_extra[d] = constant;
      }
  if (s->program.swaps_arrays)
    s->program.arrays[1] = s->program.arrays[0];
}

/* ---- Expressions and statements */

static spelling spell_until(speller *s, const char *stops);

static const char *element(const speller *s, int index, const spelling *subscripts)
{
  const array_info *array = &s->program.arrays[index];
  const char *list = subscripts[0].kernel;
  for (int d = 1; d < array->rank; d++) {
    const char *next = subscripts[d].kernel;
    if (array->layout != FLAT)
      list = text("%s][%s", list, next);
    else
      list = text(list[1] ? "(%s) * %c%d + (%s)" : "%s * %c%d + (%s)", list,
                  'a' + row_owner(s, index), d, next);
  }
  return text("%c[%s]", 'A' + index, list);
}

static spelling spell_access(speller *s)
{
  int index = *s->at - 'A';
  spelling subscripts[MAX_RANK] = {same("0"), same("0"), same("0")};
  s->at++;
  for (int d = 0; *s->at++ != ']'; d++) {
    subscripts[d] = spell_until(s, ",]");
    note_subscript(s, index, d, subscripts[d].kernel);
  }
  const char *probe = text("*touch(%d, %s, %s, %s)", row_owner(s, index), subscripts[0].probe,
                           subscripts[1].probe, subscripts[2].probe);
  const char *kernel = element(s, index, subscripts);
  if (index == INDEX_ARRAY)
    return (spelling){kernel, text("(%s, index_value(%s))", probe, subscripts[0].probe)};
  /* Narrow unsigned numbers would be multiplied as int, and overflow.  */
  bool widens = s->program.numbers == UNSIGNED && s->program.arrays[index].element_bytes < 4;
  return (spelling){widens && !is_assignment(s->at) ? text("(unsigned)%s", kernel) : kernel,
                    text("(%s)", probe)};
}

static const char *constant(const speller *s)
{
  if (s->program.numbers != REAL)
    return s->program.numbers == UNSIGNED ? WORD("3u", "5u", "77u", "alpha") : WORD("2", "alpha");
  const char *digits = WORD("0.25", "0.3", "0.125", "0.17");
  return chance(30) ? "alpha" : text("%s%s", digits, *s->number_type == 'f' ? "f" : "");
}

/* The probe drops the name of a macro, so that it evaluates all its operands.  */
static spelling spell_capitals(speller *s)
{
  int length = (int)strspn(s->at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  const char *word = text("%.*s", length, s->at);
  s->at += length;
  if (strcmp(word, "T") == 0)
    return same(s->number_type);
  if (strcmp(word, "DATA") == 0)
    return (spelling){"", "1 | "};
  if (strcmp(word, "SWAP") == 0)
    return (spelling){"{ __typeof__(A) other = A; A = B; B = other; }", ""};
  return (spelling){word, ""};
}

static spelling spell_until(speller *s, const char *stops)
{
  spelling result = same("");
  while (!strchr(stops, *s->at)) {
    if (isupper(*s->at)) {
      result = join(result, s->at[1] == '[' ? spell_access(s) : spell_capitals(s));
    } else {
      result = join(result, same(*s->at == '#' ? constant(s) : text("%c", *s->at)));
      s->at++;
    }
  }
  return result;
}

static const char *loop_header(const speller *s, const char *manner, char i, const char *low,
                               const char *high)
{
  const char *start = s->counters_are_outside ? "" : text("%s ", s->counter_type);
  bool all_signed = is_signed(s->counter_type) && is_signed(s->size_type);
  const char *minus = strrchr(high, '-');
  if (*manner == '-' && all_signed && chance(70))
    return text("%s%c = %s - 1; %c >= %s; %c--", start, i, high, i, low, i);
  if (*manner == '-')
    return text("%s%c = %s; %c-- > %s;", start, i, high, i, low);
  const char *test = text("%c < %s", i, high);
  if (all_signed && chance(15))
    test = text("%c <= %s - 1", i, high);
  else if (minus && (!all_signed || chance(20)))
    test = text("%c + %s < %.*s", i, minus + 1, (int)(minus - high), high);
  else if (*manner == i && *low == '0' && !high[1] && chance(10))
    test = text("%c != %s", i, high);
  const char *step =
      *manner == i ? WORD(text("%c++", i), text("++%c", i)) : text("%c += %c", i, *manner);
  return text("%s%c = %s; %s; %s", start, i, low, test, step);
}

static spelling spell_statements(speller *s);

static spelling spell_braced(speller *s, spelling head)
{
  const char *indent = text("%*s", 2 * ++s->depth, "");
  s->at++;
  spelling body = spell_statements(s);
  s->at++;
  s->depth--;
  return join(join(join(same(indent), head), same(" {\n")),
              join(body, same(text("%s}\n", indent))));
}

static void count_work(speller *s, int size, int change)
{
  if (size < 0)
    return;
  s->powers[size] += change;
  if (s->powers[size] > s->program.powers[size])
    s->program.powers[size] = s->powers[size];
}

static spelling spell_loop(speller *s)
{
  bool has_steps = s->is_automatic ? chance(1) : chance(s->depth ? 8 : 90);
  const char *pragma = has_steps ? text("#pragma poly %s\n", random_steps(s->at)) : "";
  const char *manner = ++s->at;
  s->at = strchr(s->at, ',') + 1;
  char counter = s->at[-2];
  const char *low = spell_until(s, ",").kernel;
  s->at++;
  const char *high = spell_until(s, "{").kernel;
  int size = position(size_names, *high);
  if (size < 0)
    size = s->size_of_counter[(int)*high] - 1;
  s->size_of_counter[(int)counter] = size + 1;
  const char *header = text("for (%s)", loop_header(s, manner, counter, low, high));
  count_work(s, size, 1);
  spelling loop = spell_braced(s, (spelling){header, text("%s if (tick(), 1)", header)});
  count_work(s, size, -1);
  return join((spelling){pragma, ""}, loop);
}

static spelling spell_statements(speller *s)
{
  spelling result = same("");
  for (s->at += strspn(s->at, " "); *s->at && *s->at != '}'; s->at += strspn(s->at, " ")) {
    if (*s->at == '@') {
      result = join(result, spell_loop(s));
      continue;
    }
    spelling head = spell_until(s, ";{");
    if (*s->at == '{') {
      result = join(result, spell_braced(s, head));
    } else {
      result = join(join(result, same(text("%*s", 2 * s->depth + 2, ""))), join(head, same(";\n")));
      s->at++;
    }
  }
  return result;
}

/* ---- The function around the nest */

static const char macros[] =
    "#define MAX(a, b) ((a) > (b) ? (a) : (b))\n"
    "#define MIN(a, b) ((a) < (b) ? (a) : (b))\n"
    "#define PICK(c, a, b) ((c) ? (a) : (b))\n"
    "#define REAL_CALL(g, x) (sizeof(x) == 4 ? __builtin_##g##f(x) : __builtin_##g(x))\n"
    "#define ROOT(x) ((__typeof__(x))REAL_CALL(sqrt, x))\n"
    "#define ABS(x) ((__typeof__(x))REAL_CALL(fabs, x))\n"
    "#define SINE(x) __builtin_sin(x)\n"
    "#define FMAX(a, b) __builtin_fmax(a, b)\n"
    "#define ELSE else\n"
    "#define slots(T) T cells[4]\n"
    "#define slot(k) cells[k]\n"
    "#define offset(k) offsets[k]\n";

static const char *row_length(const array_info *array, char name, int d)
{
  if (array->row_size[d] >= 0)
    return text("%c + %d", size_names[array->row_size[d]], array->row_extra[d]);
  return array->row_extra[d] ? text("%d", array->row_extra[d]) : text("%c%d", name, d);
}

typedef struct {
  const char *parameters, *arguments, *locals;
  bool is_valid_cxx;
} signature;

static void add_parameter(signature *to, const char *declaration, const char *argument)
{
  to->parameters = text("%s, %s", to->parameters, declaration);
  to->arguments = text("%s, %s", to->arguments, argument);
}

static void add_array(const speller *s, signature *to, int index)
{
  const array_info *array = &s->program.arrays[index];
  char row = (char)('a' + index);
  const char *rows = "";
  for (int d = 1; d < array->rank; d++) {
    const char *length = row_length(array, row, d);
    if (*length == row)
      add_parameter(to, text("%s %s", s->size_type, length), text("a->row[%d][%d]", index, d));
    else if (array->layout == FLAT)
      to->locals = text("%s  const %s %c%d = %s;\n", to->locals, s->size_type, row, d, length);
    rows = text("%s[%s]", rows, length);
    to->is_valid_cxx &= array->layout != TYPED_ROWS || isdigit(*length);
  }
  bool is_restricted = !s->program.may_overlap && !s->program.swaps_arrays;
  const char *name = text("*%s%c", is_restricted ? "__restrict " : "", 'A' + index);
  if (array->layout != FLAT)
    name = array->layout == TYPED_ROWS ? text("(%s)%s", name, rows) : text("*%s", name);
  add_parameter(to, text("%s %s", array->type, name), text("a->array[%d]", index));
}

/* Declares the scalars and counters.  The result is the code that stores some of them.  */
static const char *add_locals(const speller *s, const char **locals)
{
  const char *stores = "";
  int n_stored = 0;
  for (const char *name = scalar_names; *name; name++) {
    *locals = text("%s  %s %c = %d;\n", *locals, s->number_type, *name, between(1, 3));
    if (chance(*name == 'x' || *name == 'y' ? 80 : 20))
      stores = text("%s  result[%d] = %c;\n", stores, n_stored++, *name);
  }
  for (const char *name = s->counters_are_outside ? counter_names : ""; *name; name++) {
    *locals = text("%s  %s %c = 7;\n", *locals, s->counter_type, *name);
    if (chance(40))
      stores = text("%s  result[%d] = %c;\n", stores, n_stored++, *name);
  }
  if (strstr(s->sketch, "offset"))
    *locals = text("%s  static const int offsets[4] = {1, 0, 2, 1};\n", *locals);
  *locals = text("%s  %s r = 0;\n", *locals, WORD("int", "long", "unsigned long"));
  return text("%s  result[%d] = r;\n", stores, n_stored);
}

/* Makes NEST read two of its sizes from memory.  */
static const char *with_sizes_in_memory(const speller *s, const char *nest)
{
  return text("  static struct { %s rows, columns; } shape;\n  shape.rows = n, shape.columns = m;\n"
              "#define n shape.rows\n#define m shape.columns\n%s#undef n\n#undef m\n",
              s->size_type, nest);
}

static const char *some_target(void)
{
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2"))
    return WORD("", "", "-mavx2 -mfma", "-march=native -mprefer-vector-width=512");
#endif
  return "";
}

static const char *plugin_option(int percent, const char *option)
{
  return chance(percent) ? text(" -fplugin-arg-polyplug-%s", option) : "";
}

static const char *compiler_flags(bool is_valid_cxx, bool is_whole_file)
{
  const char *level = WORD("-O0", "-O1", "-O2", "-O2", "-O3");
  const char *flags = text("%s %s", level, some_target());
  /* Dispatch triples the code, and the time to compile it.  */
  flags = text("%s%s", flags, plugin_option(80, "dispatch=no"));
  flags = text("%s%s", flags, plugin_option(70, "ignore-profit"));
  flags = text("%s%s", flags, plugin_option(4, text("budget=%d", 100 << below(14))));
  flags = text("%s%s", flags, plugin_option(is_whole_file ? 100 : 0, "auto"));
  /* Small caches bring the edges of automatic tiles within reach of small sizes.  */
  if (chance(40))
    flags = text("%s --param=l1-cache-size=1 --param=l2-cache-size=%d", flags, 2 << below(6));
  if (chance(85))
    flags = text("%s -fopenmp", flags);
  if (chance(45))
    flags = text("%s %s", flags, WORD("-g", "-fwrapv", "-fno-strict-aliasing", "-fPIC"));
  return is_valid_cxx && chance(25) ? text("%s -x c++", flags) : flags;
}

static void print_description(FILE *file, const program *p)
{
  fprintf(file, "    {%ld, %d, %d, %d, {%d, %d, %d, %d}, {\n", p->seed, p->numbers, p->may_overlap,
          p->swaps_arrays, p->powers[0], p->powers[1], p->powers[2], p->powers[3]);
  for (const array_info *a = p->arrays; a < p->arrays + N_ARRAYS; a++)
    fprintf(file, "      {%d, \"%s\", %d, %d, %d, {0, %d, %d}, {0, %d, %d}},\n", a->rank, a->type,
            a->element_bytes, a->is_written, a->layout, a->row_size[1], a->row_size[2],
            a->row_extra[1], a->row_extra[2]);
  fprintf(file, "    }, probe_%1$ld, call_%1$ld, (void (*)(void))reference_%1$ld, kernel_%1$ld};\n",
          p->seed);
}

static void print_probe(FILE *file, const speller *s, const char *body, const char *arguments)
{
  fprintf(file,
          "#define kernel_%1$ld reference_%1$ld\n#include \"%1$ld.c\"\n#undef kernel_%1$ld\n"
          "void kernel_%1$ld(void);\n"
          "static void probe_%1$ld(const arguments *a)\n{\n"
          "  %2$s n = a->size[0], m = a->size[1], p = a->size[2], q = a->size[3];\n"
          "  double alpha = 0;\n%3$s}\n"
          "static void call_%1$ld(void (*kernel)(void), arguments *a)\n{\n"
          "  ((__typeof__(reference_%1$ld) *)kernel)(%4$s);\n}\n"
          "__attribute__((section(\"programs\"), aligned(8))) const program program_%1$ld =\n",
          s->program.seed, s->size_type, body, arguments);
  print_description(file, &s->program);
}

static speller choose_types(long seed, sketch sketch)
{
  speller s = {.program = {seed, sketch.numbers, chance(85), strstr(sketch.text, "SWAP") != NULL},
               .sketch = sketch.text,
               .at = sketch.text};
  s.number_type = sketch.numbers == REAL       ? WORD("double", "double", "float")
                  : sketch.numbers == UNSIGNED ? WORD("unsigned", "unsigned", "unsigned long")
                                               : WORD("int", "int", "long");
  s.counter_type = WORD("int", "int", "int", "int", "long", "unsigned long", "unsigned", "short");
  s.size_type = chance(85) && *s.counter_type != 's' ? s.counter_type : WORD("int", "long");
  s.counters_are_outside = chance(30);
  s.is_automatic = chance(60);
  return s;
}

void spell(long seed, sketch sketch, FILE *kernel, FILE *probe)
{
  speller s = choose_types(seed, sketch);
  choose_arrays(&s);
  spelling nest = spell_statements(&s);
  settle_rows(&s);
  bool is_whole_file = s.is_automatic && chance(15);
  if (s.is_automatic && !is_whole_file)
    nest.kernel =
        text(chance(80) ? "#pragma poly auto\n  {\n%s  }\n" : "#pragma scop\n%s#pragma endscop\n",
             nest.kernel);
  if (chance(12))
    nest.kernel = with_sizes_in_memory(&s, nest.kernel);

  signature head = {text("double *result, %s alpha", s.number_type),
                    text("a->result, %s", sketch.numbers == REAL ? "0.3" : "3"), "", true};
  for (int i = 0; i < N_SIZES; i++)
    add_parameter(&head, text("%s %c", s.size_type, size_names[i]), text("a->size[%d]", i));
  for (int i = 0; i < N_ARRAYS; i++)
    if (s.program.arrays[i].rank)
      add_array(&s, &head, i);
  const char *locals = "", *stores = add_locals(&s, &locals);

  fprintf(kernel, "// %s\n%s#ifdef __cplusplus\nextern \"C\"\n#endif\n",
          compiler_flags(head.is_valid_cxx, is_whole_file), macros);
  fprintf(kernel, "void kernel_%ld(%s)\n{\n%s%s%s%s}\n", seed, head.parameters, head.locals, locals,
          nest.kernel, stores);
  print_probe(probe, &s, text("%s%s", locals, nest.probe), head.arguments);
}
