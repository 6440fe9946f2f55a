/* The automatic scheduler on the examples of Bondhugula's talk on Pluto, and against isl's own
   scheduler: both must find bands of the same depth.  */
#include <isl/schedule.h>
#include <isl/schedule_node.h>

#include "auto/planner.h"
#include "check.h"
#include "nest/parse.h"
#include "schedule/legality.h"

static const pp_options options = {.n_variants = 1,
                                   .variants = {{"test", 32, 16}},
                                   .l1_bytes = 32768,
                                   .l2_bytes = 1 << 20,
                                   .threads = true};

static const char gemver[] = "int n; double A[n][n], u[n], v[n], x[n], y[n];\n"
                             "for (int i = 0; i < n; i++) for (int j = 0; j < n; j++)\n"
                             "  A[i][j] += u[i] * v[j];\n"
                             "for (int i = 0; i < n; i++) for (int j = 0; j < n; j++)\n"
                             "  x[i] += A[j][i] * y[j];\n";
static const char stencil[] = "int m, n; double a[m][n];\n"
                              "for (int t = 1; t < m; t++) for (int i = 1; i < n - 1; i++)\n"
                              "  a[t][i] = a[t - 1][i - 1] + a[t - 1][i] + a[t - 1][i + 1];\n";
static const char fdtd[] = "int m, n; double ex[n][n], ey[n][n], hz[n][n];\n"
                           "for (int t = 0; t < m; t++) {\n"
                           "  for (int j = 0; j < n; j++) ey[0][j] = t;\n"
                           "  for (int i = 1; i < n; i++) for (int j = 0; j < n; j++)\n"
                           "    ey[i][j] -= hz[i][j] - hz[i - 1][j];\n"
                           "  for (int i = 0; i < n; i++) for (int j = 1; j < n; j++)\n"
                           "    ex[i][j] -= hz[i][j] - hz[i][j - 1];\n"
                           "  for (int i = 0; i < n - 1; i++) for (int j = 0; j < n - 1; j++)\n"
                           "    hz[i][j] -= ex[i][j + 1] - ex[i][j] + ey[i + 1][j] - ey[i][j];\n"
                           "}\n";
static const char lu[] = "int n; double a[n][n];\n"
                         "for (int k = 0; k < n; k++) {\n"
                         "  for (int j = k + 1; j < n; j++) a[k][j] /= a[k][k];\n"
                         "  for (int i = k + 1; i < n; i++) for (int j = k + 1; j < n; j++)\n"
                         "    a[i][j] -= a[i][k] * a[k][j];\n"
                         "}\n";
static const char mirrored[] = "int n; double a[n], b[n];\n"
                               "for (int i = 0; i < 50; i++) a[i] = i;\n"
                               "for (int i = 0; i < 50; i++) b[i] = a[49 - i];\n";

typedef struct {
  pp_planner planner;
  pp_schedule *schedule;
  pp_dependence_list dependences;
  pp_task task;
} example;

static example *load(pp_context *ctx, const char *text)
{
  example *e = PP_NEW(ctx, example);
  const pp_region *region = pp_region_from_nest(ctx, &options, pp_nest_parse(ctx, text));
  e->schedule = pp_schedule_original(ctx, &options, region);
  e->dependences = pp_dependences(ctx, region);
  e->planner = (pp_planner){ctx, &options, e->schedule, &e->dependences, .effort = PP_EFFORT_FULL};
  e->task = pp_task_of(&e->planner, &e->task, e->schedule->pieces);
  return e;
}

/* Whether POSITION is the function TEXT of the coordinates a, b, c.  */
static bool is_function(pp_context *ctx, isl_aff *position, const char *text)
{
  static const char *const tuples[] = {"", "a", "a, b", "a, b, c"};
  isl_space *space = isl_aff_get_domain_space(position);
  isl_aff *expected =
      isl_aff_read_from_str(ctx->isl, pp_format(ctx, "{ [%s] -> [(%s)] }",
                                                tuples[isl_space_dim(space, isl_dim_set)], text));
  expected = isl_aff_set_tuple_id(expected, isl_dim_in, isl_space_get_tuple_id(space, isl_dim_set));
  return isl_aff_plain_is_equal(PP_OWN(ctx, isl_aff_align_params(expected, space)), position) ==
         isl_bool_true;
}

/* The hyperplanes of a band that follows the loops of the last statement; returns how many.  */
static int find_band(example *e, isl_aff ***band)
{
  pp_shape last = pp_shape_of(&e->planner, &e->task, e->task.pieces.n - 1);
  int n = 0;
  for (; n < last.statement->depth; n++) {
    band[n] = pp_hyperplane(&e->planner, &e->task, &last, n, (1U << n) - 1, PP_NEAR);
    if (!band[n])
      band[n] = pp_hyperplane(&e->planner, &e->task, &last, n, (1U << n) - 1, PP_FORWARD);
    if (!band[n])
      break;
  }
  return n;
}

static int depth_of_isl_band(const example *e)
{
  isl_space *params = isl_set_get_space(e->schedule->region->context);
  isl_union_set *domain = isl_union_set_empty(isl_space_copy(params));
  isl_union_map *validity = isl_union_map_empty(params);
  PP_EACH (piece, e->task.pieces)
    domain = isl_union_set_add_set(domain, isl_set_copy(piece.instances));
  PP_EACH (dependence, e->dependences)
    validity = isl_union_map_add_map(validity, isl_map_copy(dependence.pairs));
  isl_schedule *schedule = isl_schedule_constraints_compute_schedule(
      isl_schedule_constraints_set_validity(isl_schedule_constraints_on_domain(domain), validity));
  isl_schedule_node *band = isl_schedule_node_child(isl_schedule_get_root(schedule), 0);
  int depth = isl_schedule_node_band_n_member(band);
  isl_schedule_node_free(band);
  isl_schedule_free(schedule);
  return depth;
}

static void check_bands(pp_context *ctx)
{
  isl_aff **band[PP_MAX_DEPTH] = {0};
  example *e = load(ctx, stencil);
  if (check(find_band(e, band) == 2 && depth_of_isl_band(e) == 2, "the stencil has isl's band"))
    check(is_function(ctx, band[0][0], "a") && is_function(ctx, band[1][0], "a + b"),
          "the stencil is skewed to (t, t + i)");
  e = load(ctx, fdtd);
  if (check(find_band(e, band) == 3 && depth_of_isl_band(e) == 3, "FDTD has isl's band")) {
    check(is_function(ctx, band[1][3], "a + b") && is_function(ctx, band[2][3], "a + c"),
          "FDTD is skewed to (t, t + i, t + j)");
    check(is_function(ctx, band[1][1], "a + b - 1") && is_function(ctx, band[2][2], "a + c - 1"),
          "FDTD shifts hz by one against ey and ex");
  }
  e = load(ctx, lu);
  check(find_band(e, band) == 3 && depth_of_isl_band(e) == 3, "LU has isl's band");
  e = load(ctx, mirrored);
  pp_shape reader = pp_shape_of(&e->planner, &e->task, 1);
  band[0] = pp_hyperplane(&e->planner, &e->task, &reader, 0, 0, PP_PARALLEL);
  check(band[0] && is_function(ctx, band[0][0], "49 - a"), "a coefficient may be negative");
}

static void check_gemver(pp_context *ctx)
{
  example *e = load(ctx, gemver);
  const char *remark =
      pp_auto(ctx, &options, e->schedule, &e->dependences, (pp_span){0, 2, 0}, PP_EFFORT_FULL);
  const pp_piece *pieces = e->schedule->pieces.at;
  check(remark && pp_check(ctx, e->schedule, &e->dependences, NULL) == PP_VERDICT_LEGAL,
        "GEMVER's schedule is legal");
  check(pp_shared_depth(&e->schedule->pieces, 0, 1) > 0 &&
            pp_coordinates_in(pieces[0].levels[0].position) == 1U << 0 &&
            pp_coordinates_in(pieces[1].levels[0].position) == 1U << 1,
        "GEMVER is fused with its second nest interchanged");
}

int main(void)
{
  pp_context *ctx = pp_context_new();
  check_bands(ctx);
  check_gemver(ctx);
  CHECK(!pp_failed(ctx));
  pp_context_free(ctx);
  return check_status;
}
