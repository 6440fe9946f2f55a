/* What each step means, by the manual, as a change to the positions of enumerated instances.  */
#ifndef PP_TEST_ORDER_H
#define PP_TEST_ORDER_H

#include <stdlib.h>
#include <string.h>

#include "nest.h"

enum { MAX_PIECES = 64 };

typedef enum {
  REVERSE,
  SHIFT,
  SKEW,
  INTERCHANGE,
  TILE,
  WAVEFRONT,
  FUSE,
  DISTRIBUTE,
  SPLIT,
  PARALLEL,
  SIMD,
  JAM,
  PIPELINE,
  UNROLL,
  PACK,
  REDUCTION,
  SCHEDULE,
  CONTRACT,
  AUTO,
  N_STEP_KINDS
} step_kind;

typedef struct {
  step_kind kind;
  int n_loops;
  const char *loops[DEPTH];
  int numbers[DEPTH];
  /* Of SCHEDULE: each statement's place before all loops, and its dates.  */
  int places[MAX_STATEMENTS];
  affine dates[MAX_STATEMENTS][DEPTH];
} step;

typedef struct {
  const char *name;
  int stride, jam;
  bool is_concurrent, is_pipeline, is_marked;
} loop;

/* Some instances of a statement.  Neighbours share their loops for as long as they are the same. */
typedef struct {
  int statement, depth;
  loop *loops[MAX_LEVELS];
  bool descends[MAX_LEVELS];
  bool is_covered; /* by the pragma */
} piece;

typedef struct {
  pp_context *ctx;
  const random_nest *nest;
  instance_list instances;
  int n_pieces;
  piece pieces[MAX_PIECES];
  bool sums_are_free;
  /* A step moved loops that some statement lacks.  The order here gives such statements loops of
     their own; where that is illegal, polyplug may sink them into the others' instead.  */
  bool may_sink;
  bool is_open; /* the last step chooses the order */
} order;

#define EACH_PIECE(p, o) for (piece *p = (o)->pieces; p < (o)->pieces + (o)->n_pieces; p++)
#define EACH_INSTANCE(at, o, p)                                                                    \
  for (instance *at = (o)->instances.at; at < (o)->instances.at + (o)->instances.n; at++)          \
    if (at->piece == (p) - (o)->pieces)

static loop *new_loop(order *o, loop model)
{
  loop *copy = PP_NEW(o->ctx, loop);
  *copy = model;
  return copy;
}

static void start_order(order *o, pp_context *ctx, const random_nest *nest, int size)
{
  *o = (order){ctx, nest, .n_pieces = nest->n_statements};
  o->instances.at = PP_NEW(ctx, instance); /* so that an empty list has an end too */
  enumerate(ctx, &nest->root, (instance){0}, size, &o->instances);
  EACH_PIECE (p, o) {
    const node *statement = nest->statements[p->statement = (int)(p - o->pieces)];
    p->depth = statement->depth;
    p->is_covered = statement->loops[0] == nest->root.children[0];
    for (int d = 0; d < p->depth; d++) {
      const node *source = statement->loops[d];
      bool is_shared = p > o->pieces && nest->statements[p->statement - 1]->loops[d] == source;
      p->loops[d] = is_shared ? p[-1].loops[d]
                              : new_loop(o, (loop){counter_names[d], abs(source->step), .jam = 0});
      p->descends[d] = source->step < 0;
    }
  }
}

static int level_of(const piece *p, const char *name)
{
  for (int d = 0; p->is_covered && d < p->depth; d++)
    if (strcmp(p->loops[d]->name, name) == 0)
      return d;
  return -1;
}

static int shared_depth(const order *o, int a, int b)
{
  const piece *first = &o->pieces[a < b ? a : b], *last = &o->pieces[a < b ? b : a];
  for (int d = 0;; d++)
    for (const piece *p = first; p <= last; p++)
      if (d == p->depth || p->loops[d] != first->loops[d])
        return d;
}

/* Whether A runs before B however threads, lanes and jammed groups fall.  */
static bool precedes(const order *o, const instance *a, const instance *b)
{
  const piece *p = &o->pieces[a->piece], *q = &o->pieces[b->piece];
  int shared = shared_depth(o, a->piece, b->piece);
  bool leads_in_group = false;
  for (int d = 0; d < shared; d++) {
    const loop *at = p->loops[d];
    int distance = b->positions[d] - a->positions[d];
    if (distance < 0 || (distance > 0 && at->is_concurrent))
      return false;
    if (distance > 0 && at->is_pipeline)
      return b->positions[d + 1] >= a->positions[d + 1];
    if (distance > 0 && distance >= at->jam * at->stride)
      return true;
    leads_in_group |= distance > 0;
  }
  /* Within a group, only neighbours with no loop between them run member by member.  */
  for (const piece *between = q; between <= p; between++)
    leads_in_group &= between->depth == shared;
  return a->piece < b->piece || leads_in_group;
}

/* Loops that a step has parted stay apart.  */
static void part_loops(order *o)
{
  order old = *o;
  for (int i = 0; i < o->n_pieces; i++)
    for (int d = 0, shared = i ? shared_depth(&old, i - 1, i) : 0; d < o->pieces[i].depth; d++)
      o->pieces[i].loops[d] =
          d < shared ? o->pieces[i - 1].loops[d] : new_loop(o, *o->pieces[i].loops[d]);
}

/* Position of TARGET = FACTOR * itself + OTHER_FACTOR * position of OTHER + CONSTANT.  */
static void combine(order *o, const char *target, int factor, const char *other, int other_factor,
                    int constant)
{
  EACH_PIECE (p, o) {
    int d = level_of(p, target), e = level_of(p, other);
    if (d < 0 || e < 0)
      continue;
    p->descends[d] ^= factor < 0;
    EACH_INSTANCE (at, o, p)
      at->positions[d] = factor * at->positions[d] + other_factor * at->positions[e] + constant;
  }
}

static int step_loop_at(const piece *p, const step *s, int depth)
{
  for (int i = 0; i < s->n_loops; i++)
    if (level_of(p, s->loops[i]) == depth)
      return i;
  return -1;
}

static void note_imperfection(order *o, const step *s)
{
  EACH_PIECE (p, o) {
    int outermost = MAX_LEVELS, innermost = -1, index = (int)(p - o->pieces);
    for (int d = 0; d < p->depth; d++)
      if (step_loop_at(p, s, d) >= 0) {
        outermost = d < outermost ? d : outermost;
        innermost = d;
      }
    for (int other = 0; other < o->n_pieces; other++)
      o->may_sink |=
          shared_depth(o, index, other) > outermost && shared_depth(o, index, other) <= innermost;
  }
}

static void interchange(order *o, const step *s)
{
  EACH_PIECE (p, o) {
    piece old = *p;
    int from[MAX_LEVELS], next = 0;
    for (int d = 0; d < p->depth; d++) {
      from[d] = step_loop_at(&old, s, d) < 0 ? d : -1;
      while (from[d] < 0)
        from[d] = level_of(&old, s->loops[next++]);
      p->loops[d] = old.loops[from[d]];
      p->descends[d] = old.descends[from[d]];
    }
    EACH_INSTANCE (at, o, p) {
      instance before = *at;
      for (int d = 0; d < p->depth; d++)
        at->positions[d] = before.positions[from[d]];
    }
  }
}

static void insert_tile_loop(order *o, piece *p, int place, int points, int size, loop *tiles)
{
  int extent = size * p->loops[points]->stride, n_moved = p->depth++ - place;
  memmove(p->loops + place + 1, p->loops + place, n_moved * sizeof *p->loops);
  memmove(p->descends + place + 1, p->descends + place, n_moved * sizeof *p->descends);
  p->loops[place] = tiles;
  p->descends[place] = false;
  EACH_INSTANCE (at, o, p) {
    int position = at->positions[points];
    memmove(at->positions + place + 1, at->positions + place, n_moved * sizeof(int));
    at->positions[place] = position / extent - (position % extent < 0);
  }
}

static const char *tile_name(order *o, const char *name)
{
  const char *fresh = pp_format(o->ctx, "%s.tile", name);
  for (int number = 2, i = 0; i < o->n_pieces; i++)
    if (level_of(&o->pieces[i], fresh) >= 0) {
      fresh = pp_format(o->ctx, "%s.tile%d", name, number++);
      i = -1;
    }
  return fresh;
}

static void tile(order *o, const step *s)
{
  order old = *o;
  const loop *points[DEPTH] = {NULL};
  loop *tiles[DEPTH] = {NULL};
  EACH_PIECE (p, o) {
    const piece *before = &old.pieces[p - o->pieces];
    for (int d = 0, place = -1; d < before->depth; d++) {
      int i = step_loop_at(before, s, d);
      if (i < 0)
        continue;
      if (points[i] != before->loops[d])
        tiles[i] = new_loop(o, (loop){tile_name(&old, s->loops[i]), 1, .jam = 0});
      points[i] = before->loops[d];
      place = place < 0 ? d : place + 1;
      insert_tile_loop(o, p, place, level_of(p, s->loops[i]), s->numbers[i], tiles[i]);
    }
  }
}

static int common_divisor(int a, int b)
{
  return b ? common_divisor(b, a % b) : a;
}

static void fuse(order *o)
{
  loop *merged = o->pieces[0].loops[0];
  EACH_PIECE (p, o) {
    merged->stride = common_divisor(merged->stride, p->loops[0]->stride);
    p->loops[0] = merged;
    p->descends[0] = o->pieces[0].descends[0];
    p->is_covered = true;
  }
}

static void distribute(order *o, const char *name)
{
  order old = *o;
  for (int i = 0; i < o->n_pieces; i++) {
    piece *p = &o->pieces[i];
    int d = level_of(p, name);
    if (d >= 0)
      p->loops[d] = i > 0 && shared_depth(&old, i - 1, i) > d + 1 ? p[-1].loops[d]
                                                                  : new_loop(o, *p->loops[d]);
  }
}

/* Makes PIECES, of which the Nth was piece ORIGINS[N], the order's.  An instance that has two goes
   to the second if IS_LATE.  */
static void rearrange(order *o, const piece *pieces, const int *origins, int n, const bool *is_late)
{
  for (int i = 0; i < o->instances.n; i++) {
    int place = 0;
    for (int skipped = is_late && is_late[i];
         origins[place] != o->instances.at[i].piece || skipped--;)
      place++;
    o->instances.at[i].piece = place;
  }
  memcpy(o->pieces, pieces, n * sizeof *pieces);
  o->n_pieces = n;
}

static void split(order *o, const char *name, int point)
{
  piece pieces[MAX_PIECES];
  int origins[MAX_PIECES], n = 0;
  bool *is_late = PP_NEW_ARRAY(o->ctx, bool, o->instances.n);
  for (int first = 0, end = 1; first < o->n_pieces; first = end++) {
    int d = level_of(&o->pieces[first], name);
    while (d >= 0 && end < o->n_pieces && shared_depth(o, first, end) > d)
      end++;
    for (int i = first; i < end; i++)
      pieces[n] = o->pieces[i], origins[n++] = i;
    loop *second = d >= 0 ? new_loop(o, *o->pieces[first].loops[d]) : NULL;
    for (int i = first; second && i < end; i++) {
      const piece *p = &o->pieces[i];
      pieces[n] = *p, pieces[n].loops[d] = second, origins[n++] = i;
      EACH_INSTANCE (at, o, p)
        is_late[at - o->instances.at] = at->positions[d] >= (p->descends[d] ? -point : point);
    }
  }
  rearrange(o, pieces, origins, n, is_late);
}

static void schedule(order *o, const step *s)
{
  piece pieces[MAX_PIECES];
  int origins[MAX_PIECES], n = 0;
  for (int place = 0; place < 2; place++) {
    piece model = {.depth = s->n_loops, .is_covered = true};
    for (int d = 0; d < s->n_loops; d++)
      model.loops[d] = new_loop(o, (loop){counter_names[d], 1, .jam = 0});
    EACH_PIECE (p, o) {
      if (s->places[p->statement] != place)
        continue;
      model.statement = origins[n] = p->statement;
      pieces[n++] = model;
      EACH_INSTANCE (at, o, p)
        for (int d = 0; d < s->n_loops; d++)
          at->positions[d] = value_of(s->dates[p->statement][d], at->counters, 0);
    }
  }
  rearrange(o, pieces, origins, n, NULL);
}

static void mark(order *o, const char *name, step_kind kind, int width)
{
  EACH_PIECE (p, o) {
    int d = level_of(p, name);
    if (d < 0)
      continue;
    p->loops[d]->is_marked = true;
    p->loops[d]->is_concurrent = kind == PARALLEL || kind == SIMD;
    p->loops[d]->is_pipeline = kind == PIPELINE;
    p->loops[d]->jam = kind == JAM ? width : 0;
  }
}

static void apply(order *o, const step *s)
{
  const char *first = s->loops[0], *second = s->loops[1];
  if (s->kind >= SKEW && s->kind <= WAVEFRONT)
    note_imperfection(o, s);
  switch (s->kind) {
  case REVERSE:
    combine(o, first, -1, first, 0, 0);
    break;
  case SHIFT:
    combine(o, first, 1, first, 0, s->numbers[0]);
    break;
  case SKEW:
    combine(o, first, 1, second, s->numbers[0], 0);
    break;
  case INTERCHANGE:
    interchange(o, s);
    break;
  case TILE:
    tile(o, s);
    break;
  case WAVEFRONT:
    interchange(o, s);
    combine(o, first, 1, second, 1, 0);
    mark(o, second, PARALLEL, 0);
    break;
  case FUSE:
    fuse(o);
    break;
  case DISTRIBUTE:
    distribute(o, first);
    break;
  case SPLIT:
    split(o, first, s->numbers[0]);
    break;
  case SCHEDULE:
    schedule(o, s);
    break;
  case REDUCTION:
    o->sums_are_free = true;
    break;
  case CONTRACT:
  case AUTO:
    o->is_open = true;
    break;
  case UNROLL:
  case PACK:
    break;
  default:
    mark(o, first, s->kind, s->numbers[0]);
  }
  part_loops(o);
}

#endif
