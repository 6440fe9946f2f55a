/* Ranges, exact divisions and trends of random polynomials, against enumeration.  */
#include <stdlib.h>

#include "check.h"
#include "polynomial/dates.h"
#include "polynomial/range.h"
#include "sample.h"

enum { N_CASES = 30, LARGEST_SIZE = 7 };
enum { N, M, I, J, N_SYMBOLS };

static pp_context *ctx;
static pp_var *vars[N_SYMBOLS];
static double values[N_SYMBOLS];

/* In doubles, which are exact at the sizes whose values are compared.  */
static double evaluate(const pp_expr *e)
{
  double x[3] = {0};
  for (int i = 0; i < e->n_args; i++)
    x[i] = evaluate(e->args[i]);
  if (e->op == PP_CONST)
    return e->type.kind == PP_FLOAT ? e->real : (double)e->integer;
  for (int i = N; e->op == PP_VAR && i < N_SYMBOLS; i++)
    if (vars[i] == e->var)
      return values[i];
  if (e->op == PP_SELECT)
    return x[0] != 0 ? x[1] : x[2];
  if (e->op == PP_CONVERT || e->op == PP_NEG || e->op == PP_ABS)
    return e->op == PP_NEG || (e->op == PP_ABS && x[0] < 0) ? -x[0] : x[0];
  if (e->op == PP_ADD || e->op == PP_SUB)
    return e->op == PP_ADD ? x[0] + x[1] : x[0] - x[1];
  if (e->op == PP_MUL || e->op == PP_AND || e->op == PP_AND_THEN)
    return x[0] * x[1];
  if (e->op == PP_OR_ELSE)
    return x[0] != 0 || x[1] != 0;
  if (e->op == PP_LT)
    return x[0] < x[1];
  pp_expr *folded = pp_binary(ctx, e->op, pp_int(ctx, (long)x[0]), pp_int(ctx, (long)x[1]));
  if (folded->op != PP_CONST)
    abort();
  return (double)folded->integer;
}

static const char tuple[] = "[i, j]";

/* As in a region, the parameters stand for variables.  */
static isl_set *domain_of(const char *constraints)
{
  isl_set *set = read_set(ctx, tuple, constraints);
  for (int i = N; i <= M; i++)
    set = isl_set_set_dim_id(set, isl_dim_param, i - N, pp_var_id(ctx, vars[i]));
  return PP_OWN(ctx, set);
}

static isl_qpolynomial *polynomial_of(const char *text)
{
  isl_space *space = isl_space_map_from_set(isl_set_get_space(domain_of("true")));
  isl_qpolynomial *p = PP_OWN(ctx, read_polynomial(ctx, tuple, text));
  return PP_OWN(ctx, pp_compose(ctx, p, isl_multi_aff_identity(space)));
}

/* a i (i + 1) / 2 + b i j + c n i + d j + e i.  */
typedef struct {
  int a, b, c, d, e;
} quadric;

static quadric random_quadric(void)
{
  return (quadric){random_in(-2, 2), random_in(-1, 1), random_in(-1, 1), random_in(-1, 1),
                   random_in(-4, 4)};
}

static int value_of(quadric q, int n, int i, int j)
{
  return q.a * (i * (i + 1) / 2) + q.b * i * j + q.c * n * i + q.d * j + q.e * i;
}

static isl_qpolynomial *as_polynomial(quadric q)
{
  return polynomial_of(
      pp_format(ctx, "1/2 * (%d) * i * (i + 1) + (%d) * i * j + (%d) * n * i + (%d) * j + (%d) * i",
                q.a, q.b, q.c, q.d, q.e));
}

static void test_random_ranges(void)
{
  bool is_equal = true, is_within = true;
  for (int round = 0; round < N_CASES; round++) {
    quadric q = random_quadric();
    pp_expr *value = pp_polynomial_value(ctx, as_polynomial(q), &vars[I]);
    pp_polynomial_bounds range =
        pp_polynomial_range(ctx, domain_of("-3 <= i < n and m <= j <= i"), as_polynomial(q));
    for (int n = -2; n <= LARGEST_SIZE; n++)
      for (int m = -5; m <= 3; m += 2)
        for (int i = -3; i < n; i++)
          for (int j = m; j <= i; j++) {
            values[N] = n, values[M] = m, values[I] = i, values[J] = j;
            int expected = value_of(q, n, i, j);
            is_equal &= evaluate(value) == expected;
            is_within &= evaluate(range.fits) != 0 && evaluate(range.least) <= expected &&
                         expected <= evaluate(range.greatest);
          }
  }
  check(is_equal, "the code for a polynomial has its value");
  check(is_within, "every value is within the range");
}

static bool spans(const char *constraints, const char *text, int least, int greatest)
{
  pp_polynomial_bounds range =
      pp_polynomial_range(ctx, domain_of(constraints), polynomial_of(text));
  values[N] = 0x1p31;
  bool overflows = evaluate(range.fits) == 0;
  values[N] = 100;
  return overflows && evaluate(range.least) == least && evaluate(range.greatest) == greatest;
}

static long multiplier_of(const char *text)
{
  return pp_val_to_long(ctx, pp_integer_multiplier(ctx, polynomial_of(text)));
}

static void test_packed_offsets(void)
{
  CHECK(spans("0 <= j <= i < n", "1/2 * i * (i + 1) + j", 0, 5049));
  CHECK(spans("0 <= i <= j < n", "1/2 * i * (2 * n - i - 1) + j", 0, 5049));
  CHECK(spans("0 <= i < j < n", "n * i - 1/2 * i * (i + 1) + j - i - 1", 0, 4949));
  CHECK(multiplier_of("1/2 * i * (2 * n - i - 1)") == 1);
  CHECK(multiplier_of("1/6 * i * (i + 1) * (i + 2)") == 1);
  CHECK(multiplier_of("1/2 * i * (n - i)") == 2);
  CHECK(multiplier_of("1/6 * i * (i + 1)") == 3);
}

/* A trend that is claimed must be true, and most that are true must be found.  */
static void test_trends(void)
{
  int n_wrong = 0, n_monotonic = 0, n_found = 0;
  isl_set *triangle = domain_of(pp_format(ctx, "0 <= j <= i < n and n = %d", LARGEST_SIZE));
  for (int round = 0; round < 2 * N_CASES; round++) {
    quadric q = random_quadric();
    q.b *= round % 2, q.d *= round % 2; /* few that depend on j are monotonic */
    bool rises = false, falls = false;
    for (int i = 0, before = 0; i < LARGEST_SIZE; i++)
      for (int j = 0; j <= i; j++) {
        int date = value_of(q, LARGEST_SIZE, i, j);
        rises |= date > before;
        falls |= date < before;
        before = date;
      }
    pp_trend trend = pp_trend_of(ctx, triangle, as_polynomial(q));
    n_monotonic += !(rises && falls);
    n_found += trend != PP_TREND_NOT_MONOTONIC;
    n_wrong += trend != PP_TREND_NOT_MONOTONIC &&
               ((rises && trend != PP_TREND_INCREASING) || (falls && trend != PP_TREND_DECREASING));
  }
  check(n_wrong == 0 && 2 * n_found > n_monotonic, "trends agree with enumeration");
  CHECK(pp_trend_of(ctx, triangle, polynomial_of("n * m")) == PP_TREND_CONSTANT);
}

int main(void)
{
  ctx = pp_context_new();
  for (int i = N; i < N_SYMBOLS; i++)
    vars[i] = pp_var_new(ctx, pp_index, (const char *[]){"n", "m", "i", "j"}[i - N]);
  test_random_ranges();
  test_packed_offsets();
  test_trends();
  CHECK(!pp_failed(ctx));
  pp_context_free(ctx);
  return check_status;
}
