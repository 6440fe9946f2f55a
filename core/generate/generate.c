/* The frame of the program: guards, the choice of a processor's variant, scratch memory, errno and
   outputs, around the loops.  */
#include "generate/generate.h"

#include "generate/generator.h"
#include "lattice/dense.h"
#include "schedule/legality.h"

/* Below about so many instructions, the nest as written is as fast as any.  */
static const double LEAST_WORK = 20000;
/* The fewest updates that repay packing.  */
static const double LEAST_CONTRACTION = 2000;

pp_code *pp_emit_guard(pp_generator *g, pp_code *block, pp_expr *test, const char *reason)
{
  if (pp_is_const(test, true))
    return block;
  pp_code *choice = pp_emit_if(g->ctx, block, test);
  if (g->options->trace_guards) {
    choice->otherwise = pp_code_new(g->ctx, PP_CODE_TRACE);
    choice->otherwise->text = reason;
    choice->otherwise->location = g->region->nest->location;
  }
  return choice->body;
}

/* About how much larger the box around the deepest statements is than they: 2 for a triangle.  */
static int box_excess(const pp_generator *g)
{
  int least = 6;
  PP_EACH (statement, g->region->statements) {
    int n_tied = 0;
    for (int d = 0; d < statement->depth && statement->depth == g->deepest; d++)
      n_tied += pp_tied_to(g->ctx, statement, 1U << d) != 0;
    if (statement->depth == g->deepest && n_tied < 3)
      least = n_tied == 2 && least > 1 ? 2 : 1;
  }
  return least;
}

static pp_expr *has_enough_work(pp_generator *g, const pp_scope *scope)
{
  pp_context *ctx = g->ctx;
  pp_expr *test = pp_binary(ctx, PP_GE, pp_work_of(g, scope),
                            pp_real(ctx, pp_double, LEAST_WORK * box_excess(g)));
  /* Many tiny contractions are no better than one.  */
  PP_EACH (piece, *g->pieces) {
    int level = 0;
    while (level < piece.depth && piece.levels[level].axis->run != PP_RUN_CONTRACTION)
      level++;
    int n_contracted = piece.depth - level;
    if (n_contracted == 0 || n_contracted == g->deepest || piece.statement->depth < g->deepest)
      continue;
    pp_coordinates own = 0;
    for (; level < piece.depth; level++)
      own |= pp_coordinates_in(piece.levels[level].position);
    isl_set *one = isl_set_copy(piece.statement->domain);
    for (int d = g->deepest - 1; d >= 0; d--)
      if (!pp_has_coordinate(own, d))
        one = isl_set_project_out(one, isl_dim_set, d, 1);
    pp_expr *volume = pp_box_volume(ctx, PP_OWN(ctx, one), scope->known);
    return pp_binary(ctx, PP_AND_THEN, test,
                     pp_binary(ctx, PP_GE, volume, pp_real(ctx, pp_double, LEAST_CONTRACTION)));
  }
  return test;
}

static pp_code *emit_guards(pp_generator *g, pp_code *block, bool early)
{
  PP_EACH (guard, g->region->guards) {
    if (guard.is_early != early)
      continue;
    if (guard.prelude)
      pp_emit(g->ctx, block, guard.prelude);
    block = pp_emit_guard(g, block, guard.test, guard.reason);
  }
  return block;
}

/* Whether the positions of the loop at DEPTH, divided by its stride, still order all instances as
   they did.  Jammed members could otherwise have different remainders.  */
static bool can_divide(const pp_piece *piece, int depth)
{
  bool is_in_jam = false;
  for (int d = 0; d < depth; d++)
    is_in_jam |= piece->levels[d].axis->run == PP_RUN_JAM;
  for (int d = 0; d < piece->statement->depth && is_in_jam; d++) {
    isl_val *factor = isl_aff_get_coefficient_val(piece->levels[depth].position, isl_dim_in, d);
    bool is_multiple = isl_val_is_int(factor) == isl_bool_true &&
                       isl_val_get_num_si(factor) % piece->levels[depth].axis->stride == 0;
    isl_val_free(factor);
    if (!is_multiple)
      return false;
  }
  return true;
}

/* SCHEDULE with the positions of each loop one apart.  */
static const pp_schedule *without_strides(pp_context *ctx, const pp_schedule *schedule)
{
  pp_schedule *copy = pp_schedule_copy(ctx, schedule);
  pp_piece *pieces = copy->pieces.at;
  for (int i = 0; i < copy->pieces.n; i++)
    for (int d = i ? pp_shared_depth(&copy->pieces, i - 1, i) : 0; d < pieces[i].depth; d++) {
      if (pieces[i].levels[d].axis->stride == 1)
        continue;
      int end = pp_loop_span(&copy->pieces, i, d).end;
      bool divides = true;
      for (int k = i; k < end; k++)
        divides &= can_divide(&pieces[k], d);
      pp_axis *axis = PP_NEW(ctx, pp_axis);
      *axis = *pieces[i].levels[d].axis;
      isl_val *stride = PP_OWN(ctx, isl_val_int_from_si(ctx->isl, divides ? axis->stride : 1));
      axis->stride = 1;
      for (int k = i; k < end; k++) {
        isl_aff *scaled = isl_aff_scale_down_val(isl_aff_copy(pieces[k].levels[d].position),
                                                 isl_val_copy(stride));
        pieces[k].levels[d] = (pp_level){axis, PP_OWN(ctx, isl_aff_floor(scaled))};
      }
    }
  return copy;
}

/* Whether SCHEDULE is legal only because an integer reduction may be reordered.  */
static bool reorders_sums(pp_context *ctx, const pp_schedule *schedule,
                          const pp_dependence_list *dependences)
{
  pp_dependence_list sums = {0};
  PP_EACH (dependence, *dependences)
    if (pp_dependence_is_relaxed(schedule, &dependence) && dependence.source->type.kind == PP_INT) {
      dependence.in_reduction = false;
      PP_PUSH(ctx, sums, dependence);
    }
  return pp_check(ctx, schedule, &sums, NULL) != PP_VERDICT_LEGAL;
}

static void emit_outputs(pp_generator *g, const pp_scope *scope)
{
  PP_EACH (array, g->region->arrays) {
    const pp_storage *storage = array->output ? pp_storage_of(scope, array) : NULL;
    if (storage)
      pp_emit_assign(g->ctx, scope->block, array->output,
                     storage->variable ? pp_ref(g->ctx, storage->variable)
                                       : pp_scratch_at(g, array->type, storage->base));
  }
}

/* Appends to BLOCK all that follows the guards, for one variant.  */
static void emit_variant(pp_generator g, int variant, pp_scope scope, pp_code *block, pp_var *ran)
{
  pp_context *ctx = g.ctx;
  g.variant = &g.options->variants[variant];
  scope.block = pp_block(ctx);
  pp_start_scratch(&g, &scope);
  pp_emit_errno_start(&g, &scope);
  pp_place_private(&g, &scope);
  pp_emit_body(&g, scope);
  emit_outputs(&g, &scope);

  /* malloc and libgomp may change errno too.  */
  bool keeps_errno = g.errno_codes || g.has_scratch || g.max_threads;
  pp_expr *saved = keeps_errno ? pp_emit_errno_save(&g, block) : NULL;
  pp_code *allocated = block;
  pp_expr *release = pp_emit_allocation(&g, &allocated);
  pp_emit(ctx, allocated, scope.block);
  pp_emit_errno_end(&g, allocated, saved);
  if (release)
    pp_emit_eval(ctx, allocated, release);
  pp_emit_assign(ctx, allocated, ran, pp_const(ctx, pp_bool, true));
  if (saved)
    pp_emit_errno_restore(&g, block, saved);
}

static pp_code *emit_outline(pp_generator *g, pp_code *block, int variant, pp_var *ran)
{
  pp_code *outline = pp_code_new(g->ctx, PP_CODE_OUTLINE);
  outline->variant = variant;
  outline->body = pp_block(g->ctx);
  PP_PUSH(g->ctx, outline->results, ran);
  PP_EACH (array, g->region->arrays)
    if (array->output)
      PP_PUSH(g->ctx, outline->results, array->output);
  pp_emit(g->ctx, block, outline);
  return outline->body;
}

const pp_program *pp_generate(pp_context *ctx, const pp_options *options,
                              const pp_schedule *schedule, const pp_dependence_list *dependences)
{
  schedule = without_strides(ctx, pp_make_dense(ctx, schedule));
  pp_generator g = {ctx, options, .region = schedule->region, schedule, &schedule->pieces};
  pp_scope scope = {.span = {0, g.pieces->n, 0}, .known = g.region->context};
  scope.instances = PP_NEW_ARRAY(ctx, isl_set *, g.pieces->n);
  scope.edges = pp_edges(ctx, g.pieces, scope.span, dependences);
  PP_EACH (piece, schedule->pieces) {
    scope.instances[piece_index] = piece.instances;
    g.errno_codes |= pp_errno_codes_of(piece.statement);
    g.deepest = piece.statement->depth > g.deepest ? piece.statement->depth : g.deepest;
  }

  g.reorders = reorders_sums(ctx, schedule, dependences);

  pp_program *program = PP_NEW(ctx, pp_program);
  pp_code *block = program->body = pp_block(ctx);
  pp_var *ran = program->ran = pp_emit_let(ctx, block, "ran", pp_const(ctx, pp_bool, false))->var;
  block = emit_guards(&g, block, true);
  if (schedule->is_automatic && !options->ignore_profit)
    block = pp_emit_guard(&g, block, has_enough_work(&g, &scope), "it has too little work to gain");
  block = emit_guards(&g, emit_outline(&g, block, 0, ran), false);
  block = pp_emit_date_guards(&g, block);
  for (int variant = options->n_variants - 1; variant > 0; variant--) {
    pp_code *choice =
        pp_emit_if(ctx, block, pp_runtime_call(ctx, PP_RT_HAS_VARIANT, pp_int(ctx, variant), NULL));
    emit_variant(g, variant, scope, emit_outline(&g, choice->body, variant, ran), ran);
    block = choice->otherwise = pp_block(ctx);
  }
  emit_variant(g, 0, scope, block, ran);
  return pp_failed(ctx) ? NULL : program;
}
