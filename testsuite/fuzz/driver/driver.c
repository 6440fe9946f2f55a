/* Runs each random program that is linked with it, with and without the plugin, on many sizes and
   placements of its arrays, and compares memory, scalars and errno.  Each trial has a process of
   its own, so that a crash ends only the trial, and every failed guard is traced.

   For each program it prints "ran SEED FAST FALLBACK": the number of trials of each kind.  */
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../program.h"
#include "../random.h"

enum { N_TRIALS = 12, MAX_ELEMENTS = 1 << 22, SECONDS_PER_TRIAL = 120 };

/* The exit status of a trial.  */
typedef enum { FAST, FALLBACK, EMPTY, UNDEFINED, DIFFERENT } outcome;

typedef struct {
  long first, count; /* the elements that the program may touch */
  int home;          /* the array whose memory it lies in */
  long start;        /* of element FIRST within that memory */
} placement;

typedef struct {
  const program *program;
  arguments arguments;
  int threads;
  bool overlaps, has_special_values, has_heavy_diagonal, ends_at_page;
  placement places[N_ARRAYS];
} trial;

/* One copy of a trial's memory.  */
typedef struct {
  arguments arguments;
  char *memory[N_ARRAYS];
  long count[N_ARRAYS];
  int error;
} world;

uint64_t random_state;

/* GCC's omp.h is closed to clang-tidy.  */
void omp_set_num_threads(int count);

/* ---- Probing */

static long least[N_ARRAYS][MAX_RANK], most[N_ARRAYS][MAX_RANK], ticks_left, touches;

void tick(void)
{
  if (--ticks_left < 0)
    _exit(UNDEFINED);
}

double *touch(int array, long i, long j, long k)
{
  static double cell;
  const long subscripts[] = {i, j, k};
  for (int d = 0; d < MAX_RANK; d++) {
    if (subscripts[d] < least[array][d])
      least[array][d] = subscripts[d];
    if (subscripts[d] > most[array][d])
      most[array][d] = subscripts[d];
  }
  touches++;
  cell = 0;
  return &cell;
}

static void probe(const trial *t, long work)
{
  for (int a = 0; a < N_ARRAYS; a++)
    for (int d = 0; d < MAX_RANK; d++) {
      least[a][d] = LONG_MAX;
      most[a][d] = -1;
    }
  ticks_left = 20 * work;
  t->program->probe(&t->arguments);
  if (t->program->swaps_arrays) {
    memcpy(least[1], least[0], sizeof least[0]);
    memcpy(most[1], most[0], sizeof most[0]);
  }
}

/* ---- Choosing a trial */

static long some_size(int scale)
{
  if (scale == 0)
    return ONE_OF(int, 0, 1, 1, 2, 3, 4, 5, 7);
  if (scale == 1)
    return ONE_OF(int, 4, 6, 8, 12, 16, 24, 32, 48, 64) + between(-1, 1);
  return chance(50) ? ONE_OF(int, 96, 128, 192, 256, 512) + between(-1, 1) : between(70, 330);
}

static double work_of(const trial *t)
{
  double work = 1;
  for (int i = 0; i < N_SIZES; i++)
    work *= pow((double)t->arguments.size[i] + 1, t->program->powers[i]);
  return work;
}

static void choose_sizes(trial *t, int scale, long work)
{
  long *size = t->arguments.size;
  for (int i = 0; i < N_SIZES; i++)
    size[i] = some_size(chance(80) ? scale : below(3));
  size[TIME_SIZE] = scale == 0 ? below(4) : chance(70) ? between(1, 9) : between(10, 70);
  if (scale == 2 && chance(20))
    size[0] = between(1000, 5000);
  while (work_of(t) > (double)work) {
    long *shrunk = &size[below(N_SIZES)];
    *shrunk -= *shrunk / 4;
  }
}

static long row_length(const trial *t, int a, int d)
{
  const array_info *array = &t->program->arrays[a];
  if (t->program->swaps_arrays && a == 1)
    return t->arguments.row[0][d];
  if (array->row_size[d] >= 0)
    return t->arguments.size[array->row_size[d]] + array->row_extra[d];
  if (array->row_extra[d])
    return array->row_extra[d];
  if (t->overlaps && array->layout != TYPED_ROWS && most[a][d] > 0 && chance(20))
    return between(1, (int)most[a][d]);
  return most[a][d] + 1 + ONE_OF(int, 0, 0, 1, 5) + (most[a][d] < 0);
}

/* Chooses the array's rows, and finds the elements between its first and last.  */
static void measure_array(trial *t, int a)
{
  const array_info *array = &t->program->arrays[a];
  bool is_touched = least[a][0] != LONG_MAX;
  long first = 0, last = 0;
  for (int d = 0; d < array->rank; d++) {
    if (least[a][d] < 0 || most[a][d] > MAX_ELEMENTS)
      _exit(UNDEFINED);
    long row = t->arguments.row[a][d] = d ? row_length(t, a, d) : 0;
    if (d && array->layout == TYPED_ROWS && (most[a][d] >= row || row == 0))
      _exit(UNDEFINED);
    first = is_touched ? first * row + least[a][d] : 0;
    last = is_touched ? last * row + most[a][d] : -1;
    if (last > MAX_ELEMENTS)
      _exit(UNDEFINED);
  }
  t->places[a] = (placement){first, array->rank ? last - first + 1 : 0, a, 0};
}

/* Moves one array onto another of its type, if there is such a pair.  */
static void overlap_arrays(trial *t)
{
  for (int tries = 0; tries < 100; tries++) {
    int a = below(INDEX_ARRAY), b = below(INDEX_ARRAY), count = (int)t->places[b].count;
    if (a != b && t->places[a].count && count &&
        strcmp(t->program->arrays[a].type, t->program->arrays[b].type) == 0) {
      t->places[a].home = b;
      t->places[a].start = ONE_OF(int, 0, 1, below(count), count - 1, count);
      return;
    }
  }
}

static trial choose_trial(const program *p, int number)
{
  trial t = {.program = p, .threads = between(1, 5), .ends_at_page = chance(70)};
  long work = number == N_TRIALS - 1 && p->seed % 8 == 0 ? 15000000 : 1000000;
  t.overlaps = p->may_overlap && p->numbers <= UNSIGNED && number % 4 == 1;
  t.has_special_values = chance(10);
  t.has_heavy_diagonal = chance(70);
  choose_sizes(&t, number < 3 ? 0 : number < 9 ? 1 : 2, work);
  probe(&t, work);
  for (int a = 0; a < N_ARRAYS; a++)
    measure_array(&t, a);
  if (t.overlaps)
    overlap_arrays(&t);
  return t;
}

/* ---- Memory */

/* Memory between two unmapped pages, which touches one of them.  */
static char *fenced_memory(size_t bytes, bool ends_at_page)
{
  size_t page = (size_t)getpagesize(), inner = (bytes + page - 1) / page * page;
  char *map = mmap(NULL, inner + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (map == MAP_FAILED || mprotect(map + page, inner, PROT_READ | PROT_WRITE) != 0)
    abort();
  return map + page + (ends_at_page ? inner - bytes : 0);
}

static double some_real(const trial *t, int a, long element)
{
  long row = t->program->arrays[a].rank == 2 ? t->arguments.row[a][1] : 0;
  if (t->has_special_values && below(64) == 0)
    return ONE_OF(double, 0.0, -0.0, -0.0, NAN, INFINITY);
  double value = (double)(int64_t)random_bits() * 0x1p-63;
  bool is_heavy = t->has_heavy_diagonal && row && element % (row + 1) == 0;
  return is_heavy ? value + (double)row : value;
}

static void fill(const trial *t, int a, char *memory, long count)
{
  const array_info *array = &t->program->arrays[a];
  for (long i = 0; i < count; i++) {
    long element = t->places[a].first + i;
    bool is_real = t->program->numbers == REAL && a != INDEX_ARRAY;
    if (is_real && array->element_bytes == 8) {
      ((double *)memory)[i] = some_real(t, a, element);
    } else if (is_real) {
      ((float *)memory)[i] = (float)some_real(t, a, element);
    } else {
      int64_t value = a == INDEX_ARRAY ? index_value(element)
                      : t->program->numbers == UNSIGNED
                          ? (int64_t)random_bits()
                          : between(t->program->numbers == SIGNED ? -11 : 0, 11);
      memcpy(memory + i * array->element_bytes, &value, (size_t)array->element_bytes);
    }
  }
}

/* What the program is given for the array whose element 0 is at BASE.  */
static void *array_argument(const trial *t, int a, char *base)
{
  const array_info *array = &t->program->arrays[a];
  if (array->layout != ROW_POINTERS)
    return base;
  char **rows = (char **)fenced_memory(sizeof *rows * (size_t)(most[a][0] + 1), true);
  for (long i = 0; i <= most[a][0]; i++)
    rows[i] = base + i * t->arguments.row[a][1] * array->element_bytes;
  return rows;
}

/* A new world with random contents, or with those of MODEL.  */
static world new_world(const trial *t, const world *model)
{
  world w = {.arguments = t->arguments};
  for (const placement *place = t->places; place < t->places + N_ARRAYS; place++)
    if (place->start + place->count > w.count[place->home])
      w.count[place->home] = place->start + place->count;
  for (int a = 0; a < N_ARRAYS; a++) {
    size_t bytes = (size_t)(w.count[a] * t->program->arrays[a].element_bytes);
    w.memory[a] = fenced_memory(bytes, t->ends_at_page);
    if (model)
      memcpy(w.memory[a], model->memory[a], bytes);
    else
      fill(t, a, w.memory[a], w.count[a]);
  }
  for (int a = 0; a < N_ARRAYS; a++) {
    const placement *place = &t->places[a];
    long offset = (place->start - place->first) * t->program->arrays[a].element_bytes;
    w.arguments.array[a] = array_argument(t, a, w.memory[place->home] + offset);
  }
  return w;
}

/* ---- Running */

/* Which NaN an operation returns depends on the order of its operands, which GCC is free to swap.
 */
static bool same_element(const char *a, const char *b, int bytes, bool is_real)
{
  if (memcmp(a, b, (size_t)bytes) == 0)
    return true;
  if (bytes == 8)
    return is_real && isnan(*(const double *)a) && isnan(*(const double *)b);
  return is_real && isnan(*(const float *)a) && isnan(*(const float *)b);
}

static bool same_worlds(const trial *t, const world *expected, const world *got)
{
  for (int a = 0; a < N_ARRAYS; a++) {
    int bytes = t->program->arrays[a].element_bytes;
    for (long i = 0; i < got->count[a]; i++)
      if (!same_element(expected->memory[a] + i * bytes, got->memory[a] + i * bytes, bytes,
                        t->program->numbers == REAL))
        return !printf("element %ld of %c differs", t->places[a].first + i, 'A' + a);
  }
  for (int i = 0; i < N_RESULTS; i++)
    if (!same_element((const char *)&expected->arguments.result[i],
                      (const char *)&got->arguments.result[i], 8, true))
      return !printf("result[%d] is %g, not %g", i, got->arguments.result[i],
                     expected->arguments.result[i]);
  return expected->error == got->error ||
         !printf("errno is %d, not %d", got->error, expected->error);
}

static void describe(const trial *t)
{
  const long *size = t->arguments.size;
  printf("n = %ld, m = %ld, p = %ld, q = %ld, %d threads, ", size[0], size[1], size[2], size[3],
         t->threads);
  for (int a = 0; a < N_ARRAYS; a++) {
    for (int d = 1; d < t->program->arrays[a].rank; d++)
      printf("%c%d = %ld, ", 'a' + a, d, t->arguments.row[a][d]);
    if (t->places[a].home != a)
      printf("%c starts %ld into %c, ", 'A' + a, t->places[a].start, 'A' + t->places[a].home);
  }
}

static void run(const trial *t, void (*kernel)(void), world *w)
{
  errno = 0;
  t->program->call(kernel, &w->arguments);
  w->error = errno;
}

static outcome run_trial(const program *p, int number)
{
  random_state = (uint64_t)p->seed * N_TRIALS + (uint64_t)number;
  alarm(SECONDS_PER_TRIAL);
  trial t = choose_trial(p, number);
  describe(&t);
  world expected = new_world(&t, NULL), got = new_world(&t, &expected);
  run(&t, p->reference, &expected);
  printf("with the plugin: ");
  omp_set_num_threads(t.threads);
  dup2(memfd_create("trace", 0), STDERR_FILENO);
  run(&t, p->transformed, &got);
  if (!same_worlds(&t, &expected, &got))
    return DIFFERENT;
  return !touches ? EMPTY : lseek(STDERR_FILENO, 0, SEEK_END) > 0 ? FALLBACK : FAST;
}

/* Runs a trial in a child, and prints what the child said only if it fails.  */
static outcome isolate_trial(const program *p, int number)
{
  int said = memfd_create("said", 0), status;
  pid_t child = fork();
  if (child == 0) {
    dup2(said, STDOUT_FILENO);
    _exit(run_trial(p, number));
  }
  if (child < 0 || waitpid(child, &status, 0) < 0)
    abort();
  outcome result =
      WIFEXITED(status) && WEXITSTATUS(status) < DIFFERENT ? WEXITSTATUS(status) : DIFFERENT;
  char words[1000] = {0};
  if (result == DIFFERENT && pread(said, words, sizeof words - 1, 0) >= 0)
    printf("failed %ld in trial %d: %s%s\n", p->seed, number, words,
           WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "");
  close(said);
  return result;
}

extern const program __start_programs[], __stop_programs[];

int main(void)
{
  setbuf(stdout, NULL);
  for (const program *p = __start_programs; p < __stop_programs; p++) {
    int counts[DIFFERENT + 1] = {0};
    for (int number = 0; number < N_TRIALS && !counts[DIFFERENT]; number++)
      counts[isolate_trial(p, number)]++;
    printf("ran %ld %d %d\n", p->seed, counts[FAST], counts[FALLBACK]);
  }
  return 0;
}
