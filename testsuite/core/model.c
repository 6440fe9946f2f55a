/* Nests become the regions that they should: domains, cells, statements and guards.  */
#include "check.h"
#include "model/print.h"
#include "nest/parse.h"

#include <stdlib.h>

static const pp_options options;

static const pp_region *model(pp_context *ctx, const char *text)
{
  const pp_nest *nest = pp_nest_parse(ctx, text);
  const pp_region *region = nest ? pp_region_from_nest(ctx, &options, nest) : NULL;
  if (!check(region != NULL, "the nest is modelled")) {
    puts(nest ? ctx->refusal : ctx->messages.at[0].text);
    exit(1);
  }
  return region;
}

/* Reads a map, whose parameters are the region's of the same name.  */
static isl_map *read_map(pp_context *ctx, const pp_region *region, const char *text)
{
  isl_map *map = isl_map_read_from_str(ctx->isl, text);
  for (int i = 0; i < isl_map_dim(map, isl_dim_param); i++) {
    const char *name = isl_map_get_dim_name(map, isl_dim_param, (unsigned)i);
    int own = isl_set_find_dim_by_name(region->context, isl_dim_param, name);
    map = isl_map_set_dim_id(map, isl_dim_param, (unsigned)i,
                             isl_set_get_dim_id(region->context, isl_dim_param, (unsigned)own));
  }
  return map;
}

static void check_cells(pp_context *ctx, const pp_region *region, const pp_access *access,
                        const char *expected)
{
  isl_map *maps[] = {read_map(ctx, region, expected), isl_map_copy(access->cells)};
  for (int i = 0; i < 2; i++)
    maps[i] = PP_OWN(ctx, isl_map_intersect_params(maps[i], isl_set_copy(region->context)));
  if (!check(isl_map_is_equal(maps[0], maps[1]) == isl_bool_true, expected))
    pp_region_print(ctx, stdout, region);
}

static int count_guards(const pp_region *region, const char *reason)
{
  int n = 0;
  PP_EACH (guard, region->guards)
    n += strstr(guard.reason, reason) != NULL;
  return n;
}

static void product(pp_context *ctx)
{
  const pp_region *region = model(ctx, "int n, ld; double *a, *b, *c;"
                                       "for (int i = 0; i < n; i++)"
                                       "  for (int j = 0; j < n; j++) {"
                                       "    double sum = 0;"
                                       "    for (int k = 0; k < n; k++)"
                                       "      sum += a[i * n + k] * b[k * n + j];"
                                       "    c[i * ld + j] = sum;"
                                       "  }");
  CHECK(region->statements.n == 3);
  const pp_statement *update = region->statements.at[1];
  CHECK(update->accumulator && update->reduction == PP_ADD && update->target->array->is_private);
  check_cells(ctx, region, update->target, "[n] -> { S1[i, j, k] -> [i, j] : 0 <= i, j, k < n }");
  check_cells(ctx, region, region->statements.at[2]->target,
              "[n] -> { S2[i, j] -> [i, j] : 0 <= i, j < n }");
  CHECK(count_guards(region, "overlap") == 2);
  CHECK(count_guards(region, "'c' overruns") == 1 && count_guards(region, "overruns") == 1);
  CHECK(count_guards(region, "wraps") == 0);
}

static void downward_halo(pp_context *ctx)
{
  const pp_region *region = model(ctx, "int n; double *u;"
                                       "for (int i = n; i >= 1; i--)"
                                       "  for (int j = 1; j <= n; j += 2)"
                                       "    u[i * (n + 2) + j] = u[i * (n + 2) + n + 1 - j];");
  const pp_statement *copy = region->statements.at[0];
  CHECK(copy->loops[0]->step == -1 && copy->loops[1]->step == 2);
  check_cells(ctx, region, copy->target,
              "[n] -> { S0[i, j] -> [-i, 2j + 1] : -n <= i < 0 and 0 <= 2j < n }");
  check_cells(ctx, region, copy->accesses.at[0],
              "[n] -> { S0[i, j] -> [-i, n - 2j] : -n <= i < 0 and 0 <= 2j < n }");
  CHECK(count_guards(region, "overruns") == 0);
}

static void unsigned_subscript(pp_context *ctx)
{
  const pp_region *region = model(ctx, "unsigned n, k; double *a;"
                                       "for (unsigned i = 0; i < n; i++)"
                                       "  if (i - 1 < 9) a[i + k] = 0;");
  check_cells(ctx, region, region->statements.at[0]->target,
              "[n, k] -> { S0[i] -> [i + k] : 1 <= i <= 9 and i < n }");
  CHECK(count_guards(region, "wraps") == 1);
}

static void indirect(pp_context *ctx)
{
  const pp_region *region = model(ctx, "int n, *row; double a[n][n], w[n];"
                                       "for (int i = 0; i < n; i++)"
                                       "  for (int j = 0; j < n; j++)"
                                       "    if (w[j] < 0) a[row[i]][j] = 1;");
  const pp_access *target = region->statements.at[0]->target;
  CHECK(!target->is_exact && target->is_conditional);
  check_cells(ctx, region, target, "[n] -> { S0[i, j] -> [any, j] : 0 <= i, j < n }");
}

static void scratch(pp_context *ctx)
{
  const pp_region *region = model(ctx, "int n; double a[n][n], *t;"
                                       "for (int i = 0; i < n; i++) {"
                                       "  for (int j = 0; j < n; j++) t[j] = a[i][j];"
                                       "  for (int j = 0; j < n; j++) a[i][j] = t[n - 1 - j];"
                                       "}");
  region = pp_region_privatise(ctx, region, true);
  CHECK(region->statements.n == 3 && region->statements.at[0]->target->array->is_private);
  check_cells(ctx, region, region->statements.at[0]->target,
              "[n] -> { S0[i, j] -> [i, j] : 0 <= i, j < n }");
  check_cells(ctx, region, region->statements.at[1]->target,
              "[n] -> { S2[n - 1, j] -> [j] : 0 <= j < n }");
}

static void not_scratch(pp_context *ctx)
{
  const pp_region *region = model(ctx, "int n; double a[n][n], *t;"
                                       "for (int i = 0; i < n; i++) {"
                                       "  for (int j = 0; j < n; j++)"
                                       "    if (a[i][j] > 0) t[j] = a[i][j];"
                                       "  for (int j = 0; j < n; j++) a[i][j] = t[j];"
                                       "}");
  CHECK(pp_region_privatise(ctx, region, false) == region);
}

int main(void)
{
  void (*const tests[])(pp_context *) = {product,  downward_halo, unsigned_subscript,
                                         indirect, scratch,       not_scratch};
  for (size_t i = 0; i < sizeof tests / sizeof tests[0]; i++) {
    pp_context *ctx = pp_context_new();
    tests[i](ctx);
    pp_context_free(ctx);
  }
  return check_status;
}
