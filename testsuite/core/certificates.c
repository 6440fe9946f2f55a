/* The exact linear programs, certificates and layouts behind polynomial subscripts.  */
#include <stdlib.h>

#include "check.h"
#include "polynomial/layout.h"
#include "polynomial/search.h"
#include "polynomial/simplex.h"
#include "sample.h"

static pp_context *ctx;

/* ROWS are the costs and then the equations, each with its constant last.  */
static const char *solve(int n_rows, int n_columns, const int *rows)
{
  pp_lp lp = {.n_rows = n_rows, .n_columns = n_columns};
  for (int r = PP_LP_COST; r < n_rows; r++)
    for (int c = 0; c <= n_columns; c++, rows++)
      PP_PUSH(ctx, lp.entries,
              (pp_lp_entry){r, c < n_columns ? c : PP_LP_CONSTANT,
                            PP_OWN(ctx, isl_val_int_from_si(ctx->isl, *rows))});
  isl_val **values = pp_lp_solve(ctx, &lp);
  const char *text = values ? "" : "none";
  for (int c = 0; values && c < n_columns; c++)
    text = pp_format(ctx, "%s %ld/%ld", text, isl_val_get_num_si(values[c]),
                     isl_val_get_den_si(values[c]));
  return text;
}

static void test_simplex(void)
{
  check_text(solve(2, 4, (int[]){-1, -1, 0, 0, 0, 2, 1, 1, 0, -4, 1, 3, 0, 1, -5}),
             " 7/5 6/5 0/1 0/1", "a fractional optimum");
  check_text(solve(2, 2, (int[]){1, 2, 0, 1, 1, -1, 2, 2, -2}), " 1/1 0/1", "a repeated row");
  check_text(solve(1, 2, (int[]){0, 0, 0, 1, 1, 1}), "none", "no solution");
  check_text(solve(1, 2, (int[]){-1, 0, 0, 1, -1, 0}), "none", "no bound");
}

typedef enum { EMPTY, HAS_POINT, UNKNOWN } outcome;

/* A point that is found must be a true one.  */
static outcome decide(const char *constraints, const char *polynomial, bool is_equality)
{
  const char *tuple = "[i, j, k, l]";
  isl_qpolynomial *constraint = PP_OWN(ctx, read_polynomial(ctx, tuple, polynomial));
  pp_semialgebraic set = {.points = PP_OWN(ctx, read_set(ctx, tuple, constraints))};
  *(is_equality ? &set.zero : &set.not_negative) = constraint;
  pp_finding finding = pp_decide(ctx, set);
  if (!finding.found)
    return finding.is_empty ? EMPTY : UNKNOWN;
  isl_val *value =
      PP_OWN(ctx, isl_qpolynomial_eval(isl_qpolynomial_copy(constraint),
                                       isl_set_sample_point(isl_set_copy(finding.found))));
  bool fits = (is_equality ? isl_val_is_zero(value) : isl_val_is_nonneg(value)) == isl_bool_true;
  return fits && isl_set_is_subset(finding.found, set.points) == isl_bool_true ? HAS_POINT
                                                                               : UNKNOWN;
}

static void test_decisions(void)
{
  const char *packed = "1/2 * k * (k + 1) + l - 1/2 * i * (i + 1) - j";
  CHECK(decide("0 <= j <= i < k < n and 0 <= l <= k", packed, true) == EMPTY);
  CHECK(decide("0 <= j <= i + 1 and i < k < n and 0 <= l <= k", packed, true) == HAS_POINT);
  CHECK(decide("0 <= i < k", "k^2 - i^2", true) == EMPTY);
  CHECK(decide("-3 <= i < k", "k^2 - i^2", true) == HAS_POINT);
  CHECK(decide("i < k and 0 <= j < n and 0 <= l < n", "k * n + l - i * n - j", true) == EMPTY);
  CHECK(decide("i < k and 0 <= j <= n and 0 <= l < n", "k * n + l - i * n - j", true) == HAS_POINT);
  CHECK(decide("0 <= i <= 10", "i * (10 - i) - 40", false) == EMPTY);
  CHECK(decide("0 <= i <= 10", "i * (10 - i) - 25", false) == HAS_POINT);
  /* It has real solutions, and so no certificate.  */
  CHECK(decide("i > 0 and k > 0", "k^2 - 2 * i^2", true) == UNKNOWN);
}

/* Random quadrics on a triangle that is small enough to enumerate.  */
static void test_against_enumeration(void)
{
  int n_wrong = 0, n_proved = 0;
  for (int round = 0; round < 150; round++) {
    int a = random_in(-3, 3), b = random_in(-3, 3), c = random_in(-3, 3), d = random_in(-9, 9);
    int e = random_in(-40, 10);
    bool is_equality = round % 2, has_point = false;
    for (int i = -2; i <= 5; i++)
      for (int j = -2; j <= i; j++) {
        int value = a * i * i + b * i * j + c * j * j + d * j + e;
        has_point |= is_equality ? value == 0 : value >= 0;
      }
    outcome got = decide(
        "-2 <= j <= i <= 5",
        pp_format(ctx, "(%d) * i^2 + (%d) * i * j + (%d) * j^2 + (%d) * j + (%d)", a, b, c, d, e),
        is_equality);
    n_wrong += (got == HAS_POINT) != has_point;
    n_proved += got == EMPTY;
  }
  check(n_wrong == 0 && n_proved > 20, "random quadrics agree with enumeration");
}

/* The cells of OFFSETS, which NULL ends, or "none".  */
static const char *cells(const char *constraints, const char *const *offsets)
{
  const char *tuple = "[i, j, k]";
  PP_LIST(pp_subscript) subscripts = {0};
  for (; *offsets; offsets++)
    PP_PUSH(ctx, subscripts,
            (pp_subscript){.domain = PP_OWN(ctx, read_set(ctx, tuple, constraints)),
                           .offset = PP_OWN(ctx, read_polynomial(ctx, tuple, *offsets))});
  if (!pp_find_layout(ctx, subscripts.at, subscripts.n))
    return pp_failed(ctx) ? "failed" : "none";
  const char *text = "";
  PP_EACH (subscript, subscripts) {
    char *map = pp_defer(ctx, isl_multi_aff_to_str(subscript.cell), free);
    const char *cell = strrchr(map, '[');
    text = pp_format(ctx, "%s%.*s", text, (int)strlen(cell) - 2, cell);
  }
  return text;
}

#define CHECK_CELLS(name, expected, constraints, ...)                                              \
  check_text(cells(constraints, (const char *[]){__VA_ARGS__, NULL}), expected, name)
#define LOWER(row) "1/2 * (" row ") * (" row " + 1)"
#define UPPER(row) "(" row ") * n - " LOWER(row)

static void test_layouts(void)
{
  CHECK_CELLS("Cholesky", "[(i), (j)][(i), (k)][(j), (k)][(j), (j)]", "0 <= k < j <= i < n",
              LOWER("i") "+ j", LOWER("i") "+ k", LOWER("j") "+ k", LOWER("j") "+ j");
  CHECK_CELLS("the upper form", "[(i), (j)][(k), (i)]", "0 <= k < i <= j < n", UPPER("i") "+ j",
              UPPER("k") "+ i");
  CHECK_CELLS("the row before", "[(i), (j)][(-1 + i), (-1 + j)]", "0 < j < i < n", LOWER("i") "+ j",
              LOWER("i - 1") "+ j - 1");
  CHECK_CELLS("rows from the end", "[(i), (j)][(-1 + n - i), (k)]",
              "0 <= j <= i < n and 0 <= k < n - i", LOWER("i") "+ j", LOWER("n - 1 - i") "+ k");
  CHECK_CELLS("a tetrahedron", "[(i), (j), (k)]", "0 <= k <= j <= i < n",
              "1/6 * i * (i + 1) * (i + 2) + " LOWER("j") "+ k");
  CHECK_CELLS("rows that fall", "[(i), (-j)]", "0 <= j <= i < n", "-" LOWER("i") "- j");
  CHECK_CELLS("a batch of triangles", "[(k), (i), (j)]", "0 <= k < m and 0 <= j <= i < n",
              "k * (" LOWER("n") ") + " LOWER("i") "+ j");
  CHECK_CELLS("squares", "[(i), (0)][(1 + i), (0)]", "0 <= i < n", "i^2", "(i + 1)^2");
  CHECK_CELLS("rows one too long", "none", "0 <= j <= i + 1 and 0 <= i < n", LOWER("i") "+ j");
  CHECK_CELLS("rows one too short", "none", "0 <= j <= i < n", LOWER("i - 1") "+ j");
  CHECK_CELLS("a read past the row", "none", "0 <= j <= i < n", LOWER("i") "+ j",
              LOWER("i") "+ j + 1");
  CHECK_CELLS("both forms at once", "none", "0 <= j <= i < n", LOWER("i") "+ j", UPPER("j") "+ i");
  CHECK_CELLS("squares around 0", "none", "-2 <= i < n", "i^2");
  CHECK_CELLS("a product of counters", "none", "0 < i < n and 0 < j < n", "i * j");
}

int main(void)
{
  ctx = pp_context_new();
  test_simplex();
  test_decisions();
  test_against_enumeration();
  test_layouts();
  pp_context_free(ctx);
  return check_status;
}
