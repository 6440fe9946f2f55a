/* Random steps on random nests, held against an enumeration of the instances that uses no isl.
   A legal request must be applied, run in exactly its order, and compute the same.  An illegal one
   must be refused, with a pair of instances that it truly turns round.  The schedule that a
   report prints must do the same as the steps.

   Usage: brute_force [COUNT [FIRST_SEED]]  */
#include "brute_force/interpreter.h"
#include "brute_force/script.h"
#include "check.h"
#include "nest/parse.h"
#include "polyplug.h"
#include "report/report.h"

enum { DEFAULT_COUNT = 150 };

uint64_t random_state;

typedef struct {
  pp_context *ctx;
  random_nest nest;
  script steps;
  const pp_nest *parsed;
  const pp_program *program;
  order order;
  int clock;
} trial;

static void enumerate_order(trial *t, int size)
{
  start_order(&t->order, t->ctx, &t->nest, size);
  for (int i = 0; i < t->steps.n; i++)
    apply(&t->order, &t->steps.at[i]);
}

/* Two terms of a sum that may be reordered only have to keep out of each other's way in a
   pipeline.  */
static bool may_swap(const order *o, const instance *a, const instance *b)
{
  const piece *p = &o->pieces[a->piece];
  for (int d = 0; d < shared_depth(o, a->piece, b->piece); d++) {
    int distance = b->positions[d] - a->positions[d];
    if (p->loops[d]->is_pipeline && distance * (b->positions[d + 1] - a->positions[d + 1]) < 0)
      return false;
    if (distance != 0 && abs(distance) >= p->loops[d]->jam * p->loops[d]->stride)
      break;
  }
  return true;
}

/* Whether the order fails a dependence from A to the later B.  */
static bool violates(const order *o, const instance *a, const instance *b)
{
  if (a->statement->target.array == R && a->cells[0] == b->cells[0] && o->sums_are_free &&
      a->cells[1] != b->cells[0] && may_swap(o, a, b))
    return false;
  bool conflict = false;
  for (int i = 0; i < 3; i++)
    conflict |= a->cells[0] == b->cells[i] || a->cells[i] == b->cells[0];
  return conflict && !precedes(o, a, b);
}

/* Whether B reads the value that A wrote.  */
static bool feeds(const instance *a, const instance *b)
{
  for (const instance *between = a + 1; between < b; between++)
    if (between->cells[0] == a->cells[0])
      return false;
  return a->cells[0] == b->cells[1] || a->cells[0] == b->cells[2] ||
         (a->cells[0] == b->cells[0] && a->statement->target.array == R);
}

/* An order that only overwrites cells too early is legal if they can be made private.  */
typedef enum { LEGAL, REUSES_CELLS, BREAKS_FLOW } judgement;

static judgement judge(const order *o)
{
  judgement worst = LEGAL;
  const instance *end = o->instances.at + o->instances.n;
  for (const instance *a = o->instances.at; a < end; a++)
    for (const instance *b = a + 1; b < end; b++)
      if (violates(o, a, b)) {
        if (feeds(a, b))
          return BREAKS_FLOW;
        worst = REUSES_CELLS;
      }
  return worst;
}

static instance *find_instance(order *o, int line, const int *counters)
{
  for (instance *at = o->instances.at; at < o->instances.at + o->instances.n; at++)
    if (at->statement->line == line && memcmp(at->counters, counters, sizeof at->counters) == 0)
      return at;
  return NULL;
}

/* trace(value, statement, i, j, k) */
static int64_t trace(const int64_t *arguments, void *user)
{
  trial *t = user;
  instance *at = find_instance(&t->order, t->nest.statements[arguments[1]]->line,
                               (int[]){(int)arguments[2], (int)arguments[3], (int)arguments[4]});
  if (!at || at->time)
    stop("runs an instance twice, or one that the nest does not have");
  at->time = ++t->clock;
  return arguments[0];
}

/* False if it asks for the original nest.  */
static bool run_program(trial *t, world *w, int size)
{
  machine m = {t->ctx, trace, t, PP_NEW_ARRAY(t->ctx, scalar *, t->ctx->n_vars), {0}};
  PP_EACH (input, t->parsed->inputs) {
    char name = input->name[0];
    lanes_of(&m, input)->integer =
        name == 'n'
            ? size
            : add_block(&m, name == 'R' ? (void *)w->sums : w->cells[name - 'A'], sizeof w->sums);
  }
  execute(&m, t->program->body);
  return variable(&m, t->program->ran, 0).integer;
}

static const char *order_fault(const order *o)
{
  PP_EACH (a, o->instances)
    PP_EACH (b, o->instances)
      if (a.time >= b.time && precedes(o, &a, &b))
        return pp_format(o->ctx, "S%d[%d, %d, %d] did not run before S%d[%d, %d, %d]",
                         a.statement->index, a.counters[0], a.counters[1], a.counters[2],
                         b.statement->index, b.counters[0], b.counters[1], b.counters[2]);
  return NULL;
}

static const char *applied_fault(trial *t, int size)
{
  static world expected, got;
  enumerate_order(t, size);
  if (!t->order.may_sink && !t->order.is_open && judge(&t->order) == BREAKS_FLOW)
    return "an illegal request was applied";
  for (int array = 0; array < R; array++)
    for (int i = 0; i < SIDE * SIDE; i++)
      expected.cells[array][i] = (uint64_t)(array * SIDE * SIDE + i) * 0x9e3779b97f4a7c15U >> 7;
  got = expected;
  PP_EACH (at, t->order.instances)
    run_instance(&expected, &at);
  if (!run_program(t, &got, size))
    return size < TYPICAL_SIZE ? NULL : "a guard failed";
  bool is_same = memcmp(expected.cells, got.cells, sizeof got.cells) == 0;
  for (int i = 0; i < SIDE * SIDE; i++)
    is_same &= expected.sums[i] == got.sums[i];
  return is_same ? NULL : "the results differ";
}

/* The instance of a note that ends in "when i = 1, j = 0".  */
static const instance *instance_in(trial *t, pp_message note)
{
  int counters[DEPTH] = {0};
  for (int d = 0; d < DEPTH; d++) {
    const char *value = strstr(note.text, pp_format(t->ctx, " %s = ", counter_names[d]));
    counters[d] = value ? (int)strtol(value + strlen(" i = "), NULL, 10) : 0;
  }
  return find_instance(&t->order, (int)note.location, counters);
}

static const char *refused_fault(trial *t)
{
  const pp_message *messages = t->ctx->messages.at;
  if (t->ctx->messages.n < 3 || messages[0].severity != PP_ILLEGAL)
    return "the verdict is neither applied nor illegal";
  int size = TYPICAL_SIZE;
  PP_EACH (message, t->ctx->messages)
    if (strstr(message.text, " n = "))
      size = (int)strtol(strstr(message.text, " n = ") + strlen(" n = "), NULL, 10);
  if (size > MAX_SIZE)
    return "the counterexample is not small";
  enumerate_order(t, size);
  const instance *source = instance_in(t, messages[1]), *sink = instance_in(t, messages[2]);
  if (!source || !sink || source >= sink || !violates(&t->order, source, sink))
    return judge(&t->order) == LEGAL ? "a legal request was refused"
                                     : "the counterexample is wrong";
  return NULL;
}

static const char *find_fault(trial *t)
{
  if (!t->program)
    return refused_fault(t);
  const int sizes[] = {TYPICAL_SIZE, 0, 1, 2, 8};
  for (int i = 0; i < (t->nest.has_size ? COUNT(sizes) : 1); i++) {
    t->clock = 0;
    const char *fault = applied_fault(t, sizes[i]);
    /* Only a nest of constant size shows that nothing had to sink.  */
    bool is_exact = !t->order.may_sink || (!t->nest.has_size && judge(&t->order) == LEGAL);
    if (!fault && t->clock > 0 && is_exact && !t->order.is_open)
      fault = order_fault(&t->order);
    if (fault)
      return pp_format(t->ctx, "%s with n = %d", fault, sizes[i]);
  }
  return NULL;
}

static bool runs_every_statement(order *o)
{
  EACH_PIECE (p, o) {
    int count = 0;
    EACH_INSTANCE (at, o, p)
      count++;
    if (count < 2)
      return false;
  }
  return true;
}

static pp_place locate(pp_location line)
{
  return (pp_place){"nest.c", (int)line, 1};
}

static const char *no_source(pp_context *ctx, const char *file, int line)
{
  (void)ctx, (void)file, (void)line;
  return NULL;
}

/* Compiles the nest with STEPS, and leaves its report in the file REPORT.  */
static void compile(trial *t, const char *steps, bool is_block, const char *report)
{
  char *text;
  size_t size;
  FILE *file = open_memstream(&text, &size);
  print_nest(t->ctx, file, &t->nest, steps, is_block);
  fclose(file);
  description = pp_defer(t->ctx, text, free);
  pp_options options = {1,       {{"test", 32, 16}}, 32768,
                        1 << 20, .threads = true,    .ignore_profit = true};
  options.report = pp_report_new(report, "nest.c", (pp_sources){locate, no_source});
  t->ctx->messages.n = 0;
  t->parsed = pp_nest_parse(t->ctx, text);
  t->program = t->parsed ? pp_compile(t->ctx, &options, t->parsed) : NULL;
  pp_report_finish(options.report);
}

/* The schedule in the text REPORT must pass the same tests as the steps that it stands for.  */
static const char *round_trip_fault(trial *t, const char *report)
{
  const char *lead = "    #pragma poly", *steps = NULL;
  bool is_block = false;
  FILE *file = fopen(report, "r");
  char *line = NULL;
  for (size_t size = 0; !steps && getline(&line, &size, file) > 0;) {
    is_block |= strstr(line, "before a block") != NULL;
    if (strncmp(line, lead, strlen(lead)) == 0)
      steps =
          pp_format(t->ctx, "%.*s", (int)(strlen(line) - strlen(lead) - 1), line + strlen(lead));
  }
  free(line);
  fclose(file);
  if (!steps)
    return "the report has no schedule";
  compile(t, steps, is_block, "/dev/null");
  return t->program ? find_fault(t) : "the schedule of the report is refused";
}

static int n_applied[N_STEP_KINDS], n_refused, n_faults;

static void try_seed(int seed)
{
  static trial t;
  t = (trial){pp_context_new(), .clock = 0};
  random_state = (uint64_t)seed;
  do {
    make_nest(&t.nest);
    start_order(&t.order, t.ctx, &t.nest, TYPICAL_SIZE);
  } while (!runs_every_statement(&t.order));
  t.steps = random_script(&t.order);
  const char *report = seed % 2 ? "report.txt" : "report.html";
  compile(&t, t.steps.text, false, report);
  n_refused += !t.program;
  for (step_kind kind = 0; kind < N_STEP_KINDS; kind++)
    n_applied[kind] += t.program && has_step(&t.steps, kind);
  const char *fault = find_fault(&t);
  if (!fault && t.program && seed % 2)
    fault = round_trip_fault(&t, report);
  if (fault) {
    printf("seed %d,%s: %s\n%s", seed, t.steps.text, fault, description);
    PP_EACH (message, t.ctx->messages)
      printf("%d: %s\n", (int)message.location, message.text);
    n_faults++;
  }
  pp_context_free(t.ctx);
}

int main(int argc, char **argv)
{
  int count = argc > 1 ? (int)strtol(argv[1], NULL, 10) : DEFAULT_COUNT;
  int first = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 1;
  setvbuf(stdout, NULL, _IOLBF, 0);
  for (int seed = first; seed < first + count; seed++)
    try_seed(seed);
  printf("%d applied, %d refused, %d faults\n", count - n_refused, n_refused, n_faults);
  check(n_faults == 0, "verdicts, orders and results match the enumeration");
  bool is_varied = n_refused > count / 10;
  for (step_kind kind = 0; kind < N_STEP_KINDS; kind++)
    is_varied &= n_applied[kind] > 0;
  check(is_varied, "every step was applied, and many requests were refused");
  return check_status;
}
