/* Vectors across rows, for a group of rows that a loop walks along.

   A vector holds one cell of each row, and those are far apart.  So the loop takes as many steps at
   once as there are lanes, and squares of cells are transposed in registers on their way in and
   out.  What a step writes reaches later steps in registers, moved by a lane if the next row reads
   it.  That also runs the jammed rows of a wavefront in lanes.  */
#include "generate/sweep.h"

enum { MOST_LANES = 16, MOST_VECTORS = 4, MOST_DELAY = 4, MOST_COST = 2400, LINES_AHEAD = 4 };

typedef pp_expr *vectors[MOST_VECTORS];

/* The registers of one use.  */
struct pp_held {
  vectors steps[MOST_LANES];   /* transposed cells, or in steps[0] those that the loop stays at */
  vectors carried[MOST_DELAY]; /* what the steps before this square wrote */
};

typedef struct {
  pp_generator *g;
  const pp_sweep *sweep;
  pp_code *block;
  int piece, step, vector;
} writer;

static pp_expr *first_lane(const writer *w, int vector)
{
  return pp_with(w->g->ctx, PP_ADD, pp_ref(w->g->ctx, w->sweep->group->first),
                 (int64_t)vector * w->sweep->lanes);
}

static pp_expr *at_step(const writer *w, pp_expr *expr, int step)
{
  pp_context *ctx = w->g->ctx;
  pp_var *counter = w->sweep->counter;
  return pp_expr_substitute(ctx, expr, counter, pp_with(ctx, PP_ADD, pp_ref(ctx, counter), step));
}

/* The cell of USE in one row of the group.  */
static pp_expr *cell(const writer *w, const pp_sweep_use *use, int row, int step)
{
  pp_context *ctx = w->g->ctx;
  return pp_expr_substitute(ctx, at_step(w, use->place, step), w->sweep->group->member,
                            pp_with(ctx, PP_ADD, first_lane(w, 0), row));
}

static pp_type vector_type(const writer *w, const pp_sweep_use *use)
{
  return pp_vector_type(use->access->type, w->sweep->lanes);
}

static pp_expr *shuffle(const writer *w, pp_expr *a, pp_expr *b, const int *indices)
{
  pp_context *ctx = w->g->ctx;
  pp_expr *args[2 + MOST_LANES] = {a, b};
  for (int lane = 0; lane < w->sweep->lanes; lane++)
    args[2 + lane] = pp_int(ctx, indices[lane]);
  return pp_emit_let(ctx, w->block, "mixed",
                     pp_expr_new(ctx, PP_SHUFFLE, a->type, 2 + w->sweep->lanes, args));
}

static void transpose(const writer *w, pp_expr **square)
{
  int lanes = w->sweep->lanes;
  for (int half = 1; half < lanes; half *= 2)
    for (int i = 0; i < lanes; i++) {
      if (i & half)
        continue;
      int low[MOST_LANES], high[MOST_LANES];
      for (int lane = 0; lane < lanes; lane++) {
        low[lane] = lane & half ? lanes + lane - half : lane;
        high[lane] = low[lane] + half;
      }
      pp_expr *a = square[i], *b = square[i + half];
      square[i] = shuffle(w, a, b, low);
      square[i + half] = shuffle(w, a, b, high);
    }
}

/* The step whose cell is the lane LANE of a row of the square.  */
static int step_of(const writer *w, const pp_sweep_use *use, int lane)
{
  return use->runs_backwards ? w->sweep->lanes - 1 - lane : lane;
}

static pp_expr *row_of(const writer *w, const pp_sweep_use *use, int row)
{
  pp_expr *lowest = cell(w, use, row, step_of(w, use, 0));
  return pp_load(w->g->ctx, vector_type(w, use), lowest->args[0], lowest->memory);
}

/* A sweep has more rows than the processor's prefetchers can follow.  */
static void prefetch_square(const writer *w, const pp_sweep_use *use, int vector)
{
  pp_context *ctx = w->g->ctx;
  int ahead = (use->runs_backwards ? -LINES_AHEAD : LINES_AHEAD) * PP_LINE_BYTES;
  if (pp_storage_of(w->sweep->instances[use->piece].scope, use->access->array))
    return;
  for (int i = 0; i < w->sweep->lanes; i++)
    pp_emit_prefetch(
        ctx, w->block,
        pp_with(ctx, PP_ADD, row_of(w, use, vector * w->sweep->lanes + i)->args[0], ahead));
}

static void load_square(const writer *w, const pp_sweep_use *use, int vector)
{
  int lanes = w->sweep->lanes;
  pp_expr *square[MOST_LANES];
  for (int i = 0; i < lanes; i++)
    square[i] = pp_emit_let(w->g->ctx, w->block, "row", row_of(w, use, vector * lanes + i));
  transpose(w, square);
  for (int i = 0; i < lanes; i++)
    use->held->steps[step_of(w, use, i)][vector] = square[i];
}

static void store_square(const writer *w, const pp_sweep_use *use, int vector)
{
  int lanes = w->sweep->lanes;
  pp_expr *square[MOST_LANES];
  for (int i = 0; i < lanes; i++)
    square[i] = use->held->steps[step_of(w, use, i)][vector];
  transpose(w, square);
  for (int i = 0; i < lanes; i++)
    pp_emit_store(w->g->ctx, w->block, row_of(w, use, vector * lanes + i), square[i]);
}

/* What USE reads of the cells that an earlier step wrote.  */
static pp_expr *forwarded(const writer *w, const pp_sweep_use *use)
{
  const pp_sweep_use *writes = &w->sweep->uses.at[use->source];
  int step = w->step + use->steps, lanes = w->sweep->lanes;
  pp_expr *const *values = step < 0 ? use->held->carried[w->step] : writes->held->steps[step];
  if (use->rows == 0)
    return values[w->vector];
  pp_expr *before = w->vector ? values[w->vector - 1] : cell(w, use, 0, w->step);
  if (w->vector == 0)
    before = pp_expr_new(w->g->ctx, PP_SPLAT, vector_type(w, use), 1, &before);
  int indices[MOST_LANES];
  for (int lane = 0; lane < lanes; lane++)
    indices[lane] = lanes - 1 + lane;
  return shuffle(w, before, values[w->vector], indices);
}

static pp_expr *register_for(const pp_access *access, pp_expr *place, void *user)
{
  const writer *w = user;
  const pp_sweep_use *use = w->sweep->uses.at;
  while (use->access != access || use->piece != w->piece)
    use++;
  const pp_sweep_use *source = &w->sweep->uses.at[use->source];
  int step = w->step + use->steps;
  switch (use->way) {
  case PP_SWEEP_HELD:
    return source->held->steps[0][w->vector];
  case PP_SWEEP_LOADED:
    return step >= 0 && step < w->sweep->lanes ? source->held->steps[step][w->vector] : place;
  case PP_SWEEP_STORED:
    return use->held->steps[w->step][w->vector] =
               pp_ref(w->g->ctx, pp_var_new(w->g->ctx, vector_type(w, use), access->array->name));
  case PP_SWEEP_FORWARDED:
    return forwarded(w, use);
  default:
    return place;
  }
}

static void write_statement(writer *w)
{
  pp_instance instance = w->sweep->instances[w->piece];
  for (int d = 0; d < instance.statement->depth; d++)
    instance.coordinates[d] = at_step(w, instance.coordinates[d], w->step);
  instance.redirect = register_for;
  instance.user = w;
  pp_emit_vector_instance(w->g, w->block, &instance, w->sweep->group->member,
                          first_lane(w, w->vector), w->sweep->lanes);
}

/* The cells that USE reads at STEP, in the lanes of the rows that write them.  */
static pp_expr *initial_carry(const writer *w, const pp_sweep_use *use, int step, int vector)
{
  pp_expr *parts[MOST_LANES];
  for (int lane = 0; lane < w->sweep->lanes; lane++) {
    int reader = vector * w->sweep->lanes + lane - use->rows;
    parts[lane] = reader < w->sweep->group->width ? cell(w, use, reader, step)
                                                  : pp_const(w->g->ctx, use->access->type, 0);
  }
  return pp_expr_new(w->g->ctx, PP_VECTOR, vector_type(w, use), w->sweep->lanes, parts);
}

/* Whether no use before USE takes squares of its array.  */
static bool is_first_square(const pp_sweep *sweep, const pp_sweep_use *use)
{
  for (const pp_sweep_use *other = sweep->uses.at; other < use; other++)
    if (other->access->array == use->access->array &&
        (other->way == PP_SWEEP_LOADED || other->way == PP_SWEEP_STORED))
      return false;
  return true;
}

typedef enum { BEFORE_LOOP, BEFORE_STEPS, AFTER_STEPS, AFTER_LOOP } moment;

/* Moves the cells of USE that are due at WHEN between memory and registers.  */
static void move_cells(const writer *w, const pp_sweep_use *use, int vector, moment when)
{
  pp_context *ctx = w->g->ctx;
  const pp_sweep *sweep = w->sweep;
  bool is_source = &sweep->uses.at[use->source] == use;
  pp_expr **own = &use->held->steps[0][vector], *lane = first_lane(w, vector);
  if (use->way == PP_SWEEP_HELD && is_source && when == BEFORE_LOOP)
    *own = pp_emit_let(
        ctx, w->block, use->access->array->name,
        pp_vectorise(w->g, w->block, use->place, sweep->group->member, lane, sweep->lanes));
  if (use->way == PP_SWEEP_HELD && use->access->is_write && when == AFTER_LOOP)
    pp_emit_vector_store(w->g, w->block, use->place,
                         sweep->uses.at[use->source].held->steps[0][vector], sweep->group->member,
                         lane);
  if ((use->way == PP_SWEEP_LOADED || use->way == PP_SWEEP_STORED) && when == BEFORE_STEPS &&
      is_first_square(sweep, use))
    prefetch_square(w, use, vector);
  if (use->way == PP_SWEEP_LOADED && is_source && when == BEFORE_STEPS)
    load_square(w, use, vector);
  if (use->way == PP_SWEEP_STORED && when == AFTER_STEPS)
    store_square(w, use, vector);
  for (int step = 0; use->way == PP_SWEEP_FORWARDED && step < -use->steps; step++) {
    pp_expr **carried = &use->held->carried[step][vector];
    if (when == BEFORE_LOOP)
      *carried = pp_emit_let(ctx, w->block, "carried", initial_carry(w, use, step, vector));
    if (when == AFTER_STEPS)
      pp_emit_store(
          ctx, w->block, *carried,
          sweep->uses.at[use->source].held->steps[sweep->lanes + step + use->steps][vector]);
  }
}

static void move_all(writer *w, pp_code *block, moment when)
{
  w->block = block;
  for (int i = 0; i < w->sweep->uses.n; i++)
    for (int vector = 0; vector * w->sweep->lanes < w->sweep->group->width; vector++)
      move_cells(w, &w->sweep->uses.at[i], vector, when);
}

bool pp_sweep_fits(const pp_sweep *sweep, int cost)
{
  PP_EACH (use, sweep->uses)
    if (use.way == PP_SWEEP_FORWARDED &&
        (-use.steps > MOST_DELAY || -use.steps > sweep->lanes || use.rows < -1))
      return false;
  return sweep->lanes <= MOST_LANES && sweep->group->width <= MOST_VECTORS * sweep->lanes &&
         cost * sweep->group->width <= MOST_COST;
}

void pp_emit_sweep(pp_generator *g, const pp_sweep *sweep, const pp_scope *body, pp_code *loop)
{
  pp_context *ctx = g->ctx;
  writer w = {g, sweep, .step = 0};
  for (int i = 0; i < sweep->uses.n; i++)
    sweep->uses.at[i].held = PP_NEW(ctx, struct pp_held);
  pp_emit_assign(ctx, body->block, sweep->counter, loop->first);
  move_all(&w, body->block, BEFORE_LOOP);
  pp_emit(ctx, body->block, loop);
  for (int i = body->span.first; i < body->span.end; i++)
    pp_emit_prefetches(g, loop->body, &sweep->instances[i], sweep->group, sweep->counter,
                       sweep->lanes);
  move_all(&w, loop->body, BEFORE_STEPS);
  for (w.step = 0; w.step < sweep->lanes; w.step++)
    for (w.piece = body->span.first; w.piece < body->span.end; w.piece++)
      for (w.vector = 0; w.vector * sweep->lanes < sweep->group->width; w.vector++)
        write_statement(&w);
  move_all(&w, loop->body, AFTER_STEPS);
  pp_emit_assign(ctx, body->block, sweep->counter, loop->first);
  move_all(&w, body->block, AFTER_LOOP);
}
