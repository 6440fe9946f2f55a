/* Lattices and Z-polyhedra: each operation on random operands, against enumeration and against
   isl's sets.  With the argument "time", prints how long both representations take instead.  */
#include <stdlib.h>
#include <time.h>

#include "check.h"
#include "lattice/zpolyhedron.h"
#include "sample.h"

enum { N_CASES = 16, REACH = 40, SIDE = 2 * REACH + 1, N_ARGUMENTS = 3, LARGEST_ARGUMENT = 3 };

/* The points of the plane within REACH of the origin.  */
typedef struct {
  bool has[SIDE][SIDE];
} grid;

/* x -> (row 0 . (1, x), row 1 . (1, x)).  */
typedef struct {
  int n;
  int rows[2][1 + N_ARGUMENTS];
} function;

/* One set in three forms.  */
typedef struct {
  pp_zset z;
  isl_set *set;
  grid points;
} operand;

static pp_context *ctx;

static function random_function(int n, int largest)
{
  function f = {.n = n};
  for (int r = 0; r < 2; r++)
    for (int c = 0; c <= n; c++)
      f.rows[r][c] = random_in(-largest, largest);
  return f;
}

static int apply(const function *f, int row, const int *x)
{
  int sum = f->rows[row][0];
  for (int c = 0; c < f->n; c++)
    sum += f->rows[row][1 + c] * x[c];
  return sum;
}

static isl_mat *matrix_of(const function *f)
{
  isl_mat *matrix = isl_mat_drop_rows(isl_mat_identity(ctx->isl, 1 + f->n), 1, f->n);
  matrix = isl_mat_add_zero_rows(matrix, 2);
  for (int r = 0; r < 2; r++)
    for (int c = 0; c <= f->n; c++)
      matrix = isl_mat_set_element_si(matrix, 1 + r, c, f->rows[r][c]);
  return matrix;
}

static const char *row_text(const function *f, int r)
{
  const int *row = f->rows[r];
  return pp_format(ctx, "%d + %d*a + %d*b + %d*c", row[0], row[1], row[2], row[3]);
}

static isl_map *map_of(const function *f)
{
  isl_map *map = isl_map_read_from_str(
      ctx->isl, pp_format(ctx, "{ [a, b, c] -> [%s, %s] }", row_text(f, 0), row_text(f, 1)));
  return isl_map_project_out(map, isl_dim_in, f->n, N_ARGUMENTS - f->n);
}

static bool grid_has(const grid *points, int x, int y)
{
  return abs(x) <= REACH && abs(y) <= REACH && points->has[REACH + x][REACH + y];
}

static void grid_add(grid *points, int x, int y)
{
  if (abs(x) <= REACH && abs(y) <= REACH)
    points->has[REACH + x][REACH + y] = true;
}

/* The image of a box with one corner cut off, under a function of 1 to 3 arguments.  */
static operand random_operand(void)
{
  function f = random_function(random_in(1, N_ARGUMENTS), 2), cut = random_function(f.n, 2);
  cut.rows[0][0] += 4;
  operand result = {0};
  const int m = LARGEST_ARGUMENT;
  for (int a = -m; a <= m; a++)
    for (int b = -m; b <= m; b++)
      for (int c = -m; c <= m; c++)
        if (apply(&cut, 0, (int[]){a, b, c}) >= 0)
          grid_add(&result.points, apply(&f, 0, (int[]){a, b, c}), apply(&f, 1, (int[]){a, b, c}));
  isl_basic_set *box = isl_basic_set_read_from_str(
      ctx->isl,
      pp_format(ctx, "{ [a, b, c] : -%d <= a, b, c <= %d and %s >= 0 }", m, m, row_text(&cut, 0)));
  box = isl_basic_set_remove_dims(box, isl_dim_set, f.n, N_ARGUMENTS - f.n);
  result.set =
      PP_OWN(ctx, isl_set_apply(isl_set_from_basic_set(isl_basic_set_copy(box)), map_of(&f)));
  pp_zset_add_image(ctx, &result.z, box, matrix_of(&f));
  return result;
}

static isl_set *set_of(pp_zset z, int n)
{
  isl_set *set = isl_set_empty(isl_space_set_alloc(ctx->isl, 0, n));
  PP_EACH (part, z)
    set = isl_set_union(
        set, isl_set_from_basic_set(pp_zpolyhedron_to_set(part, isl_set_get_space(set))));
  return set;
}

static long entry(isl_mat *matrix, int row, int column)
{
  return pp_val_to_long(ctx, isl_mat_get_element_val(matrix, row, column));
}

/* Solves for the coordinates of (X, Y) row by row, without any operation under test.  */
static bool lattice_has(isl_mat *lattice, int x, int y, long *z)
{
  int n = 1;
  z[0] = 1;
  for (int row = 1; row <= 2 && isl_mat_cols(lattice) > 0; row++) {
    long rest = row == 1 ? x : y, pivot = n < isl_mat_cols(lattice) ? entry(lattice, row, n) : 0;
    for (int c = 0; c < n; c++)
      rest -= entry(lattice, row, c) * z[c];
    if (pivot ? rest % pivot != 0 : rest != 0)
      return false;
    if (pivot)
      z[n++] = rest / pivot;
  }
  return isl_mat_cols(lattice) > 0;
}

/* How many parts of SET hold the point.  */
static int count_holders(pp_zset set, int x, int y)
{
  int count = 0;
  PP_EACH (part, set) {
    long z[3];
    if (!lattice_has(part.lattice, x, y, z))
      continue;
    isl_mat *bounds = isl_basic_set_inequalities_matrix(part.coordinates, isl_dim_cst,
                                                        isl_dim_param, isl_dim_set, isl_dim_div);
    bool is_inside = true;
    for (int r = 0; r < isl_mat_rows(bounds); r++) {
      long sum = 0;
      for (int c = 0; c < isl_mat_cols(bounds); c++)
        sum += entry(bounds, r, c) * z[c];
      is_inside &= sum >= 0;
    }
    isl_mat_free(bounds);
    count += is_inside;
  }
  return count;
}

static bool is_canonical(pp_zpolyhedron z)
{
  isl_mat *form = PP_OWN(ctx, pp_lattice(isl_mat_copy(z.lattice)));
  isl_basic_set *span = PP_OWN(ctx, isl_basic_set_affine_hull(isl_basic_set_copy(z.coordinates)));
  return isl_mat_is_equal(form, z.lattice) == isl_bool_true &&
         isl_basic_set_is_universe(span) == isl_bool_true &&
         isl_basic_set_dim(z.coordinates, isl_dim_div) == 0;
}

/* Whether Z is canonical, and is both SET, which it takes, and POINTS near the origin.  */
static bool agrees(pp_zset z, isl_set *set, const grid *points, bool is_disjoint)
{
  bool holds = isl_set_is_equal(PP_OWN(ctx, set_of(z, 2)), PP_OWN(ctx, set)) == isl_bool_true;
  PP_EACH (part, z)
    holds &= is_canonical(part);
  for (int x = -REACH / 4; x <= REACH / 4; x++)
    for (int y = -REACH / 4; y <= REACH / 4; y++) {
      int count = count_holders(z, x, y);
      holds &= (count > 0) == grid_has(points, x, y) && (!is_disjoint || count <= 1);
    }
  return holds && !pp_failed(ctx);
}

typedef enum { INTERSECTION, DIFFERENCE, PREIMAGE, IMAGE, N_OPERATIONS } operation;
static const char *const operation_names[] = {"intersection", "difference", "preimage", "image"};

static pp_zset on_zsets(operation op, const operand *a, const operand *b, isl_mat *f)
{
  return op == INTERSECTION ? pp_zset_intersect(ctx, a->z, b->z)
         : op == DIFFERENCE ? pp_zset_subtract(ctx, a->z, b->z)
         : op == PREIMAGE   ? pp_zset_preimage(ctx, a->z, f)
                            : pp_zset_image(ctx, a->z, f);
}

static isl_set *on_sets(operation op, const operand *a, const operand *b, isl_map *f)
{
  isl_set *set = isl_set_copy(a->set);
  return op == INTERSECTION ? isl_set_intersect(set, isl_set_copy(b->set))
         : op == DIFFERENCE ? isl_set_subtract(set, isl_set_copy(b->set))
         : op == PREIMAGE   ? isl_set_apply(set, isl_map_reverse(isl_map_copy(f)))
                            : isl_set_apply(set, isl_map_copy(f));
}

static grid on_points(operation op, const operand *a, const operand *b, const function *f)
{
  grid result = {0};
  for (int x = -REACH; x <= REACH; x++)
    for (int y = -REACH; y <= REACH; y++) {
      int u = apply(f, 0, (int[]){x, y}), v = apply(f, 1, (int[]){x, y});
      bool in_a = grid_has(&a->points, x, y), in_b = grid_has(&b->points, x, y);
      if (op == IMAGE && in_a)
        grid_add(&result, u, v);
      if (op == PREIMAGE ? grid_has(&a->points, u, v)
                         : op != IMAGE && in_a && in_b == (op == INTERSECTION))
        grid_add(&result, x, y);
    }
  return result;
}

static void test_operations(void)
{
  int passed[N_OPERATIONS] = {0}, n_built = 0, n_converted = 0, n_compared = 0, n_unions = 0;
  for (int i = 0; i < N_CASES; i++) {
    operand a = random_operand(), b = random_operand();
    function f = random_function(2, 2);
    isl_mat *matrix = PP_OWN(ctx, matrix_of(&f));
    isl_map *map = PP_OWN(ctx, map_of(&f));
    n_unions += a.z.n > 1;
    n_built += agrees(a.z, isl_set_copy(a.set), &a.points, true);
    pp_zset converted = pp_zset_from_set(ctx, isl_set_copy(a.set));
    n_converted += agrees(converted, isl_set_copy(a.set), &a.points, true);
    for (operation op = 0; op < N_OPERATIONS; op++) {
      grid expected = on_points(op, &a, &b, &f);
      passed[op] +=
          agrees(on_zsets(op, &a, &b, matrix), on_sets(op, &a, &b, map), &expected, op != IMAGE);
    }
    bool is_subset = isl_set_is_subset(a.set, b.set) == isl_bool_true;
    n_compared += pp_zset_is_equal(ctx, a.z, converted) &&
                  pp_zset_is_equal(ctx, a.z, pp_zset_intersect(ctx, a.z, b.z)) == is_subset;
  }
  check(n_built == N_CASES && n_unions > 0, "bounded lattices, some of them unions");
  check(n_converted == N_CASES, "from isl's sets");
  for (operation op = 0; op < N_OPERATIONS; op++)
    check(passed[op] == N_CASES, operation_names[op]);
  check(n_compared == N_CASES, "equality");
}

static void test_lattices(void)
{
  bool meets = true, pulls_back = true, joins = true, is_unique = true;
  for (int i = 0; i < N_CASES; i++) {
    function f = random_function(random_in(1, 3), 4), g = random_function(random_in(1, 3), 4);
    function h = random_function(2, 3);
    isl_mat *a = PP_OWN(ctx, pp_lattice(matrix_of(&f)));
    isl_mat *b = PP_OWN(ctx, pp_lattice(matrix_of(&g)));
    isl_mat *both = PP_OWN(ctx, pp_lattice_intersect(isl_mat_copy(a), isl_mat_copy(b)));
    isl_mat *either = PP_OWN(ctx, pp_lattice_join(isl_mat_copy(a), isl_mat_copy(b)));
    isl_mat *before = PP_OWN(ctx, pp_lattice_preimage(isl_mat_copy(a), matrix_of(&h)));
    isl_mat *again = PP_OWN(ctx, pp_lattice_intersect(isl_mat_copy(either), matrix_of(&f)));
    is_unique &= isl_mat_is_equal(a, again) == isl_bool_true;
    long z[3];
    for (int x = -12; x <= 12; x++)
      for (int y = -12; y <= 12; y++) {
        bool in_a = lattice_has(a, x, y, z), in_b = lattice_has(b, x, y, z);
        meets &= lattice_has(both, x, y, z) == (in_a && in_b);
        joins &= lattice_has(either, x, y, z) || !(in_a || in_b);
        pulls_back &= lattice_has(before, x, y, z) ==
                      lattice_has(a, apply(&h, 0, (int[]){x, y}), apply(&h, 1, (int[]){x, y}), z);
      }
  }
  check(meets, "intersection of lattices");
  check(joins, "join of lattices");
  check(pulls_back, "preimage of a lattice");
  check(is_unique, "a lattice has one Hermite form, however it is reached");
}

/* Whether { I_FACTOR i + J_FACTOR j : (i, j) in POLYHEDRON } is EXPECTED.  */
static bool is_image(const char *polyhedron, int i_factor, int j_factor, bool meets_leverge,
                     const char *expected)
{
  function f = {2, {{0, i_factor, j_factor}}};
  pp_zset z = {0};
  bool meets = pp_zset_add_image(ctx, &z, isl_basic_set_read_from_str(ctx->isl, polyhedron),
                                 isl_mat_drop_rows(matrix_of(&f), 2, 1));
  return meets == meets_leverge && (z.n == 1) == meets_leverge &&
         isl_set_is_equal(PP_OWN(ctx, set_of(z, 1)),
                          PP_OWN(ctx, isl_set_read_from_str(ctx->isl, expected))) == isl_bool_true;
}

static void test_leverge(void)
{
  check(is_image("{ [i, j] : 0 <= j <= i <= 3 }", 1, 3, false,
                 "{ [x] : 0 <= x <= 12 and x != 7 and x != 10 and x != 11 }"),
        "a bounded lattice that is no Z-polyhedron");
  check(is_image("{ [i, j] : 0 <= i + 3j <= 9 }", 2, 6, true,
                 "{ [x] : 0 <= x <= 18 and x mod 2 = 0 }"),
        "LeVerge's condition holds where the bounds ignore the kernel");
  check(is_image("{ [i, j] : i = j and 0 <= j <= 3 }", 1, 3, true,
                 "{ [x] : 0 <= x <= 12 and x mod 4 = 0 }"),
        "LeVerge's condition holds where an equality cuts the kernel");
}

/* isl is lazy, so each of its results is also asked whether it is empty, which a pp_zset knows.  */
static void print_times(void)
{
  double spent[N_OPERATIONS][2] = {0};
  const int n_cases = 400;
  for (int i = 0; i < n_cases;) {
    operand a = random_operand(), b = random_operand();
    function f = random_function(2, 2);
    if (a.z.n != 1 || b.z.n != 1)
      continue;
    i++;
    isl_mat *matrix = PP_OWN(ctx, matrix_of(&f));
    isl_map *map = PP_OWN(ctx, map_of(&f));
    for (operation op = 0; op < N_OPERATIONS; op++) {
      clock_t start = clock();
      on_zsets(op, &a, &b, matrix);
      clock_t middle = clock();
      pp_is_empty(on_sets(op, &a, &b, map));
      spent[op][0] += (double)(middle - start);
      spent[op][1] += (double)(clock() - middle);
    }
  }
  double microseconds = 1e6 / CLOCKS_PER_SEC / n_cases;
  for (operation op = 0; op < N_OPERATIONS; op++)
    printf("%-12s  image representation %6.0f us   isl %6.0f us\n", operation_names[op],
           spent[op][0] * microseconds, spent[op][1] * microseconds);
}

int main(int argc, char **argv)
{
  ctx = pp_context_new();
  if (argc > 1 && strcmp(argv[1], "time") == 0) {
    print_times();
  } else {
    test_lattices();
    test_operations();
    test_leverge();
  }
  pp_context_free(ctx);
  return check_status;
}
