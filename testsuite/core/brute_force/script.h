/* Random steps that are well formed where they stand.  They need not be legal.  */
#ifndef PP_TEST_SCRIPT_H
#define PP_TEST_SCRIPT_H

#include "order.h"

enum { MAX_STEPS = 4 };

static const char *const step_names[N_STEP_KINDS] = {
    "reverse",    "shift",     "skew",     "interchange", "tile", "wavefront", "fuse",
    "distribute", "split",     "parallel", "simd",        "jam",  "pipeline",  "unroll",
    "pack",       "reduction", "schedule", "contract",    "auto"};

typedef struct {
  int n;
  step at[MAX_STEPS];
  const char *text;
} script;

static bool has_step(const script *steps, step_kind kind)
{
  for (int i = 0; i < steps->n; i++)
    if (steps->at[i].kind == kind)
      return true;
  return false;
}

/* Gives S so many different loops of one piece.  */
static bool choose_loops(order *o, step *s, int n)
{
  const piece *p = &o->pieces[below(o->n_pieces)];
  if (!p->is_covered || p->depth < n || p->depth + n > MAX_LEVELS)
    return false;
  while (s->n_loops < n) {
    int d = below(p->depth);
    if (step_loop_at(p, s, d) < 0)
      s->loops[s->n_loops++] = p->loops[d]->name;
  }
  return true;
}

static bool is_unmarked(order *o, const char *name)
{
  EACH_PIECE (p, o)
    if (level_of(p, name) >= 0 && p->loops[level_of(p, name)]->is_marked)
      return false;
  return true;
}

/* Whether the body of every loop called NAME is a single loop.  */
static bool has_single_loop(order *o, const char *name)
{
  for (int i = 0; i < o->n_pieces; i++) {
    int d = level_of(&o->pieces[i], name);
    if (d >= 0 && (o->pieces[i].depth == d + 1 || (i > 0 && shared_depth(o, i - 1, i) == d + 1)))
      return false;
  }
  return true;
}

/* Whether the pragma covers a use of ARRAY that moves with the outermost loop.  */
static bool uses_array(order *o, int array)
{
  EACH_PIECE (p, o) {
    const node *statement = o->nest->statements[p->statement];
    reference cell = array == R ? statement->target : statement->reads[1];
    if (p->is_covered && cell.array == array && (cell.row.counters[0] || cell.column.counters[0]))
      return true;
  }
  return false;
}

/* Each statement's dates are its counters in some order, with signs and offsets.  */
static bool choose_dates(order *o, step *s)
{
  EACH_PIECE (p, o)
    s->n_loops = p->depth > s->n_loops ? p->depth : s->n_loops;
  int rotation = chance(50) ? 0 : below(s->n_loops);
  EACH_PIECE (p, o) {
    s->places[p->statement] = chance(25);
    for (int d = 0; d < s->n_loops; d++) {
      affine *date = &s->dates[p->statement][d];
      int counter = (d + rotation) % s->n_loops;
      date->constant = ONE_OF(int, 0, 0, 0, 1, -1);
      if (counter < p->depth)
        date->counters[counter] = p->descends[counter] == chance(90) ? -1 : 1;
    }
  }
  return true;
}

/* False if a step of the kind of S cannot follow STEPS.  */
static bool choose_arguments(order *o, const script *steps, step *s)
{
  /* After these, the manual leaves open what a loop's counter and stride are.  */
  bool is_mixed = has_step(steps, SKEW) || has_step(steps, WAVEFRONT) || has_step(steps, SCHEDULE);
  for (int i = 0; i < DEPTH; i++)
    s->numbers[i] = between(2, 3);
  switch (s->kind) {
  case SHIFT:
  case SKEW:
    s->numbers[0] = ONE_OF(int, 1, 1, 2, -1, -2);
    return choose_loops(o, s, s->kind == SKEW ? 2 : 1);
  case INTERCHANGE:
    return choose_loops(o, s, between(2, 3));
  case TILE:
    return !(has_step(steps, SCHEDULE) && o->nest->has_strides) &&
           choose_loops(o, s, between(1, 3));
  case WAVEFRONT:
    return choose_loops(o, s, 2) && is_unmarked(o, s->loops[1]);
  case FUSE:
    return o->nest->root.n_children == 2 &&
           steps->n == has_step(steps, SHIFT) + has_step(steps, REVERSE);
  case SPLIT:
    return !is_mixed && choose_loops(o, s, 1);
  case JAM:
    return !o->nest->has_strides && choose_loops(o, s, 1) && is_unmarked(o, s->loops[0]);
  case PIPELINE:
    return !o->may_sink && choose_loops(o, s, 1) && is_unmarked(o, s->loops[0]) &&
           has_single_loop(o, s->loops[0]);
  case CONTRACT:
    return o->n_pieces == 1 && !o->may_sink && choose_loops(o, s, 1) && is_unmarked(o, s->loops[0]);
  case AUTO:
    return true;
  case PACK:
  case REDUCTION:
    return uses_array(o, s->kind == PACK ? C : R);
  case SCHEDULE:
    return steps->n == 0 && o->nest->root.n_children == 1 && choose_dates(o, s);
  default:
    return choose_loops(o, s, 1) && is_unmarked(o, s->loops[0]);
  }
}

static const char *spell_schedule(order *o, const step *s)
{
  const char *text = "";
  EACH_PIECE (p, o) {
    text = pp_format(o->ctx, "%s S%d[%.*s] -> [%d", text, p->statement, 3 * p->depth - 2, "i, j, k",
                     s->places[p->statement]);
    for (int d = 0; d < s->n_loops; d++)
      text = pp_format(o->ctx, "%s, %s = %s", text, counter_names[d],
                       spell_affine(o->ctx, s->dates[p->statement][d]));
    text = pp_format(o->ctx, "%s];", text);
  }
  return pp_format(o->ctx, "(\"{%s }\")", text);
}

/* Whether the loops of S, read with DIRECTION, are the outermost of every piece.  */
static bool are_outermost(order *o, const step *s, int direction)
{
  EACH_PIECE (p, o)
    for (int d = 0; p->is_covered && d < s->n_loops; d++)
      if (level_of(p, s->loops[direction > 0 ? d : s->n_loops - 1 - d]) != (d < p->depth ? d : -1))
        return false;
  return true;
}

static const char *spell_arguments(order *o, const step *s)
{
  if (s->kind == SCHEDULE)
    return spell_schedule(o, s);
  if (s->n_loops == 0)
    return s->kind == PACK ? "(C)" : s->kind == REDUCTION ? "(+:R)" : "";
  bool has_sizes = s->kind == TILE || s->kind == JAM || s->kind == UNROLL;
  bool has_number = s->kind == SHIFT || s->kind == SKEW || s->kind == SPLIT;
  bool is_bare = s->kind != SKEW && s->kind != WAVEFRONT &&
                 (s->kind != INTERCHANGE || s->n_loops == 2) &&
                 are_outermost(o, s, s->kind == INTERCHANGE ? -1 : 1) && chance(50);
  const char *text = "";
  for (int i = 0; i < s->n_loops && (has_sizes || !is_bare); i++)
    text = pp_format(o->ctx, "%s, %s%s%s", text, is_bare ? "" : s->loops[i],
                     has_sizes && !is_bare ? ":" : "",
                     has_sizes ? pp_format(o->ctx, "%d", s->numbers[i]) : "");
  if (has_number)
    text = pp_format(o->ctx, "%s, %d", text, s->numbers[0]);
  return *text ? pp_format(o->ctx, "(%s)", text + 2) : "";
}

/* Also applies the steps to O.  */
static script random_script(order *o)
{
  script steps = {.text = ""};
  for (int n = between(1, MAX_STEPS); steps.n < n && !o->is_open && !has_step(&steps, PIPELINE);) {
    step s = {.kind = chance(25) ? ONE_OF(step_kind, TILE, INTERCHANGE, FUSE, FUSE, REDUCTION)
                                 : (step_kind)below(N_STEP_KINDS)};
    if (!choose_arguments(o, &steps, &s))
      continue;
    steps.text =
        pp_format(o->ctx, "%s %s%s", steps.text, step_names[s.kind], spell_arguments(o, &s));
    steps.at[steps.n++] = s;
    apply(o, &s);
  }
  return steps;
}

#endif
