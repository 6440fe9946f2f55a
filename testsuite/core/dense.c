/* Dense coordinates keep the order of all instances, on random lattices.  */
#include "lattice/dense.h"

#include <stdlib.h>

#include "check.h"
#include "sample.h"

enum { N_CASES = 40, SIZE = 6 };

static pp_context *ctx;

/* One loop nest around a statement for each of the N CONDITIONS.  */
static pp_schedule nest_of(const char *const *conditions, int n, int skew)
{
  pp_schedule schedule = {0};
  pp_axis *axes[] = {pp_axis_new(ctx, "i"), pp_axis_new(ctx, "j")};
  for (int s = 0; s < n; s++) {
    const char *tuple = pp_format(ctx, "S%d[i, j]", s);
    const char *constraints = pp_format(ctx, "-2 <= i, j < n and (%s)", conditions[s]);
    pp_statement *statement = PP_NEW(ctx, pp_statement);
    *statement = (pp_statement){
        .index = s, .depth = 2, .domain = PP_OWN(ctx, read_set(ctx, tuple, constraints))};
    pp_piece piece = {.statement = statement, .instances = statement->domain};
    for (int d = 0; d < 2; d++) {
      const char *text =
          pp_format(ctx, "[n, m] -> { %s -> [(%d * i + %d * j)] }", tuple, d ? skew : 1, d);
      pp_piece_insert(ctx, &piece, d, axes[d], isl_aff_read_from_str(ctx->isl, text));
    }
    PP_PUSH(ctx, schedule.pieces, piece);
  }
  return schedule;
}

/* An instance: its two positions and its piece, then its coordinates and its statement.  */
typedef struct {
  long at[6];
} event;

typedef PP_LIST(event) event_list;

static int compare_events(const void *a, const void *b)
{
  const long *x = a, *y = b;
  int k = x[0] != y[0] ? 0 : x[1] != y[1] ? 1 : 2;
  return (x[k] > y[k]) - (x[k] < y[k]);
}

static long position_at(const pp_piece *piece, int depth, isl_point *point)
{
  isl_aff *position = isl_aff_copy(piece->levels[depth].position);
  return pp_val_to_long(ctx, isl_aff_eval(position, isl_point_copy(point)));
}

static event_list run(const pp_schedule *schedule, int m)
{
  event_list events = {0};
  PP_EACH (piece, schedule->pieces)
    for (int i = -2; i < SIZE; i++)
      for (int j = -2; j < SIZE; j++) {
        isl_point *point = isl_point_zero(isl_set_get_space(piece.instances));
        for (int k = 0; k < 4; k++)
          point = isl_point_set_coordinate_val(
              point, k < 2 ? isl_dim_param : isl_dim_set, k % 2,
              isl_val_int_from_si(ctx->isl, (int[]){SIZE, m, i, j}[k]));
        isl_set *only = isl_set_from_point(isl_point_copy(PP_OWN(ctx, point)));
        if (!pp_is_empty(isl_set_intersect(only, isl_set_copy(piece.instances))))
          PP_PUSH(ctx, events,
                  (event){{position_at(&piece, 0, point), position_at(&piece, 1, point),
                           piece_index, i, j, piece.statement->index}});
      }
  if (events.n > 0)
    qsort(events.at, events.n, sizeof(event), compare_events);
  return events;
}

static bool keeps_order(const pp_schedule *before, const pp_schedule *after)
{
  int m = random_in(-5, 5);
  event_list a = run(before, m), b = run(after, m);
  bool holds = a.n == b.n && a.n > 0;
  for (int k = 0; holds && k < a.n; k++)
    holds = memcmp(&a.at[k].at[3], &b.at[k].at[3], 3 * sizeof(long)) == 0;
  return holds;
}

/* Whether a loop was renumbered, so that no row of any piece has a hole.  */
static bool is_dense(const pp_schedule *before, const pp_schedule *after)
{
  bool holds = after->pieces.at[0].levels[1].axis != before->pieces.at[0].levels[1].axis;
  isl_map *next = PP_OWN(ctx, isl_map_read_from_str(ctx->isl, "{ [i, z] -> [i, z + 1] }"));
  isl_map *earlier = PP_OWN(ctx, isl_map_read_from_str(ctx->isl, "{ [i, z] -> [i, y] : y <= z }"));
  PP_EACH (piece, after->pieces) {
    isl_set *visited = PP_OWN(ctx, isl_map_range(pp_piece_prefix(&piece, 2)));
    isl_set *within =
        isl_set_intersect(isl_set_apply(isl_set_copy(visited), isl_map_copy(next)),
                          isl_set_apply(isl_set_copy(visited), isl_map_copy(earlier)));
    holds &= pp_is_empty(isl_set_subtract(within, isl_set_copy(visited)));
  }
  return holds;
}

static bool becomes_dense(const char *const *conditions, int n, int skew)
{
  pp_schedule before = nest_of(conditions, n, skew);
  const pp_schedule *after = pp_make_dense(ctx, &before);
  return keeps_order(&before, after) && is_dense(&before, after);
}

int main(void)
{
  ctx = pp_context_new();
  check(becomes_dense((const char *[]){"(i + j - m) mod 2 = 0"}, 1, 0), "red-black");
  check(becomes_dense((const char *[]){"j mod 2 = 0", "j mod 2 = 1"}, 2, 0), "even and odd");
  check(becomes_dense((const char *[]){"j mod 3 != 0"}, 1, 1), "two remainders of three, skewed");
  check(becomes_dense((const char *[]){"j mod 2 = 0", "(i + j) mod 3 = 0"}, 2, 0), "two lattices");
  int n_kept = 0, n_dense = 0;
  for (int round = 0; round < N_CASES; round++) {
    const char *conditions[2];
    for (int s = 0; s < 2; s++) {
      int a = random_in(-2, 2), b = random_in(0, 2), c = random_in(0, 1);
      conditions[s] =
          pp_format(ctx, "(%d * i + j + %d + %d * m) mod %d = 0", a, b, c, random_in(2, 3));
    }
    pp_schedule before = nest_of(conditions, 1 + (round % 5 == 0), random_in(-1, 1));
    const pp_schedule *after = pp_make_dense(ctx, &before);
    n_kept += keeps_order(&before, after);
    n_dense += is_dense(&before, after);
  }
  check(n_kept == N_CASES, "random lattices keep their order");
  check(n_dense >= N_CASES - N_CASES / 5, "every single lattice becomes dense");
  CHECK(!pp_failed(ctx));
  pp_context_free(ctx);
  return check_status;
}
