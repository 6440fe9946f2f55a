/* What steps share: finding the loops that they name, and changing the list of pieces.  */
#include "script/editor.h"

#include <string.h>

static bool has_alias(const pp_axis *axis, const char *name)
{
  for (const pp_alias *alias = axis->aliases; alias; alias = alias->next)
    if (strcmp(alias->name, name) == 0)
      return true;
  return false;
}

int pp_find_level(const pp_editor *editor, const pp_piece *piece, pp_selector loop)
{
  if (!loop.name)
    return loop.depth < piece->depth ? loop.depth : -1;
  for (int d = editor->span.depth; d < piece->depth; d++) {
    const pp_axis *axis = piece->levels[d].axis;
    if (loop.is_alias ? has_alias(axis, loop.name) : strcmp(axis->name, loop.name) == 0)
      return d;
  }
  return -1;
}

pp_level *pp_take_level(const pp_editor *editor, pp_piece *piece, pp_selector loop)
{
  int depth = pp_find_level(editor, piece, loop);
  if (depth < 0)
    return NULL;
  piece->levels[depth].axis->is_pinned = true;
  return &piece->levels[depth];
}

const pp_piece *pp_deepest_piece(const pp_editor *editor)
{
  static const pp_piece none;
  const pp_piece *deepest = &none;
  PP_EACH_PIECE (piece, editor)
    if (piece->depth > deepest->depth)
      deepest = piece;
  return deepest;
}

static bool exists(const pp_editor *editor, pp_selector loop)
{
  PP_EACH_PIECE (piece, editor)
    if (pp_find_level(editor, piece, loop) >= 0)
      return true;
  return false;
}

static bool is_under_pragma(const pp_editor *editor, const pp_loop *loop)
{
  while (editor->loop && loop && loop != editor->loop && loop != editor->last_loop)
    loop = loop->parent;
  return loop;
}

static bool is_idle(const pp_editor *editor, const pp_loop *loop)
{
  pp_span span = pp_span_of(editor->schedule, loop);
  return is_under_pragma(editor, loop) && span.first == span.end;
}

/* The idle loop under the pragma that WANTED selects, also by the name of its tile loop, or NULL.
 */
static const pp_loop *find_idle(const pp_editor *editor, pp_selector wanted)
{
  PP_EACH (loop, editor->schedule->region->loops) {
    bool matches = wanted.name ? strlen(loop->name) == strcspn(wanted.name, ".") &&
                                     strncmp(loop->name, wanted.name, strlen(loop->name)) == 0
                               : loop->depth == wanted.depth;
    if (matches && is_idle(editor, loop))
      return loop;
  }
  return NULL;
}

static bool unknown_loop(pp_editor *editor, const pp_step *step, const pp_argument *argument)
{
  pp_context *ctx = editor->ctx;
  const char *name = argument->loop;
  PP_EACH (other, editor->schedule->region->loops)
    if (strcmp(other->name, name) == 0 && !is_under_pragma(editor, other))
      return pp_mistake(ctx, step->pragma,
                        "loop '%s' is outside the pragma; move the pragma before it", name);
  pp_word_list names = {0};
  PP_EACH_PIECE (piece, editor)
    for (int d = editor->span.depth; d < piece->depth; d++)
      pp_add_word(ctx, &names, piece->levels[d].axis->name);
  const char *complaint = pp_format(ctx, "unknown loop '%s' in '%s'", name, step->kind->name);
  if (step->kind->read == pp_read_sizes && !argument->has_number && !pp_step_is(step, "simd"))
    complaint = pp_format(ctx, "%s, and it is not an integer constant either", complaint);
  return pp_unknown_word(ctx, editor->options, step->pragma, complaint, name, "loops here", names);
}

static bool select_by_name(pp_editor *editor, const pp_step *step, const pp_argument *argument,
                           pp_selector *loop)
{
  *loop = (pp_selector){.name = argument->loop};
  loop->is_alias = !exists(editor, *loop);
  loop->is_idle = !exists(editor, *loop);
  if (loop->is_idle && !find_idle(editor, *loop))
    return unknown_loop(editor, step, argument);
  PP_PUSH(editor->ctx, editor->selected, loop->name);
  return true;
}

static bool select_by_depth(pp_editor *editor, const pp_step *step, int index, int n,
                            pp_selector *loop)
{
  const pp_piece *deepest = pp_deepest_piece(editor);
  *loop = (pp_selector){.depth = editor->span.depth + index};
  loop->is_idle = loop->depth >= deepest->depth;
  const pp_loop *idle = loop->is_idle ? find_idle(editor, *loop) : NULL;
  int n_there = deepest->depth > editor->span.depth ? deepest->depth - editor->span.depth : index;
  if (loop->is_idle && !idle)
    return pp_mistake(editor->ctx, step->pragma,
                      "too few loops: '%.80s' needs %d nested loop%s, but there %s %d", step->text,
                      n, n == 1 ? "" : "s", n_there == 1 ? "is" : "are", n_there);
  PP_PUSH(editor->ctx, editor->selected,
          idle ? idle->name : deepest->levels[loop->depth].axis->name);
  return true;
}

/* Whether the last of LOOPS is also one of those before it.  */
static bool repeats(const pp_editor *editor, pp_selection loops)
{
  PP_EACH_PIECE (piece, editor) {
    int depth = pp_find_level(editor, piece, loops.at[loops.n - 1]);
    for (int i = 0; depth >= 0 && i < loops.n - 1; i++)
      if (pp_find_level(editor, piece, loops.at[i]) == depth)
        return true;
  }
  return false;
}

bool pp_select_loops(pp_editor *editor, const pp_step *step, int n_default, pp_selection *loops)
{
  int n = step->arguments.n ? step->arguments.n : n_default;
  *loops = (pp_selection){0};
  for (int i = 0; i < n; i++) {
    pp_selector loop;
    bool is_named = step->arguments.n && step->arguments.at[i].loop;
    if (is_named ? !select_by_name(editor, step, &step->arguments.at[i], &loop)
                 : !select_by_depth(editor, step, i, n, &loop))
      return false;
    PP_PUSH(editor->ctx, *loops, loop);
    if (repeats(editor, *loops))
      return pp_mistake(editor->ctx, step->pragma, "loop '%s' is named twice in '%s'",
                        editor->selected.at[editor->selected.n - 1], step->kind->name);
  }
  return true;
}

bool pp_require_nested(pp_editor *editor, const pp_step *step, pp_selection loops)
{
  PP_EACH (loop, loops)
    if (loop.is_idle)
      return true;
  PP_EACH_PIECE (piece, editor) {
    int n_found = 0;
    PP_EACH (loop, loops)
      n_found += pp_find_level(editor, piece, loop) >= 0;
    if (n_found == loops.n)
      return true;
  }
  return pp_mistake(editor->ctx, step->pragma, "'%s' needs loops %s to be nested in one another",
                    step->kind->name, pp_quoted_list(editor->ctx, editor->selected));
}

bool pp_is_within(const pp_statement *statement, const pp_loop *loop)
{
  return statement->depth > loop->depth && statement->loops[loop->depth] == loop;
}

void pp_leave_out_outputs(pp_editor *editor)
{
  pp_span *span = &editor->span;
  while (span->end > span->first &&
         editor->schedule->pieces.at[span->end - 1].statement->target->array->output)
    span->end--;
}

pp_span pp_span_of(const pp_schedule *schedule, const pp_loop *loop)
{
  const pp_piece_list *pieces = &schedule->pieces;
  if (!loop)
    return (pp_span){0, pieces->n, 0};
  pp_span span = {0, 0, loop->depth};
  for (int i = 0; i < pieces->n; i++) {
    if (!pp_is_within(pieces->at[i].statement, loop))
      continue;
    if (span.end == 0)
      span.first = i;
    span.end = i + 1;
  }
  if (span.end > 0)
    span.end = pp_loop_span(pieces, span.end - 1, loop->depth).end;
  return span;
}

pp_piece_list pp_statements_in(pp_context *ctx, const pp_schedule *schedule, pp_span span)
{
  pp_piece_list statements = {0};
  PP_EACH (statement, schedule->region->statements)
    for (int i = span.first; i < span.end; i++)
      if (schedule->pieces.at[i].statement == statement) {
        PP_PUSH(ctx, statements, schedule->pieces.at[i]);
        statements.at[statements.n - 1].depth = span.depth;
        break;
      }
  return statements;
}

isl_multi_aff *pp_positions(const pp_piece *piece, int depth)
{
  isl_space *space = isl_space_from_domain(isl_set_get_space(piece->instances));
  isl_multi_aff *positions = isl_multi_aff_zero(isl_space_add_dims(space, isl_dim_out, depth));
  for (int d = 0; d < depth; d++)
    positions = isl_multi_aff_set_aff(positions, d, isl_aff_copy(piece->levels[d].position));
  return positions;
}

isl_set *pp_visited(const pp_piece_list *pieces, pp_span span)
{
  isl_set *visited = isl_map_range(pp_piece_prefix(&pieces->at[span.first], span.depth));
  for (int i = span.first + 1; i < span.end; i++)
    visited = isl_set_union(visited, isl_map_range(pp_piece_prefix(&pieces->at[i], span.depth)));
  return pp_coalesce(visited);
}

long pp_true_stride(pp_context *ctx, const pp_piece_list *pieces, pp_span body)
{
  isl_set *visited = pp_visited(pieces, body);
  isl_val *stride = isl_set_get_stride(visited, body.depth - 1);
  isl_set_free(visited);
  long value = pp_val_to_long(ctx, stride);
  return value > 0 ? value : 1;
}

void pp_replace_pieces(pp_editor *editor, pp_piece_list pieces)
{
  pp_piece_list *all = &editor->schedule->pieces;
  pp_span *span = &editor->span;
  int n_after = all->n - span->end, n = span->first + pieces.n + n_after;
  while (all->n < n)
    PP_PUSH(editor->ctx, *all, (pp_piece){0});
  memmove(all->at + n - n_after, all->at + span->end, n_after * sizeof *all->at);
  for (int i = 0; i < pieces.n; i++)
    all->at[span->first + i] = pieces.at[i];
  all->n = n;
  span->end = span->first + pieces.n;
}

void pp_add_part(pp_context *ctx, pp_piece_list *pieces, const pp_piece *piece, isl_set *instances)
{
  pp_piece part = *piece;
  instances = pp_coalesce(isl_set_intersect(isl_set_copy(piece->instances), instances));
  part.instances = PP_OWN(ctx, instances);
  if (pieces->n == PP_MAX_PIECES)
    pp_refuse(ctx, piece->statement->location, "the statements would be cut into over %d pieces",
              PP_MAX_PIECES);
  else if (isl_set_is_empty(instances) == isl_bool_false)
    PP_PUSH(ctx, *pieces, part);
}

pp_axis *pp_axis_copy(pp_context *ctx, const pp_axis *axis)
{
  pp_axis *copy = PP_NEW(ctx, pp_axis);
  *copy = *axis;
  copy->packed.capacity = copy->packed.n; /* so that appending to it copies it */
  return copy;
}

void pp_add_alias(pp_context *ctx, pp_axis *axis, const char *name)
{
  if (strcmp(axis->name, name) == 0 || has_alias(axis, name))
    return;
  pp_alias *alias = PP_NEW(ctx, pp_alias);
  *alias = (pp_alias){name, axis->aliases};
  axis->aliases = alias;
}

static long greatest_common_divisor(long a, long b)
{
  return b ? greatest_common_divisor(b, a % b) : a;
}

void pp_merge_axis(pp_context *ctx, pp_axis *into, const pp_axis *from)
{
  if (into == from)
    return;
  pp_add_alias(ctx, into, from->name);
  for (const pp_alias *alias = from->aliases; alias; alias = alias->next)
    pp_add_alias(ctx, into, alias->name);
  into->stride = greatest_common_divisor(into->stride, from->stride);
  bool threaded = into->threaded || from->threaded || into->run == PP_RUN_THREADS ||
                  from->run == PP_RUN_THREADS;
  if (into->run == PP_RUN_SERIAL || (into->run == PP_RUN_THREADS && from->run != PP_RUN_SERIAL)) {
    into->run = from->run;
    into->width = from->width;
  }
  into->threaded = threaded && (into->run == PP_RUN_JAM || into->run == PP_RUN_LANES);
  if (from->unroll > into->unroll)
    into->unroll = from->unroll;
  into->is_pinned |= from->is_pinned;
  PP_EACH (array, from->packed) {
    bool is_new = true;
    PP_EACH (other, into->packed)
      is_new &= other != array;
    if (is_new)
      PP_PUSH(ctx, into->packed, array);
  }
}

bool pp_subscripts_vary(const pp_access *access, int first, int end, const pp_level *level)
{
  isl_map *cells = isl_map_copy(access->cells);
  cells = isl_map_project_out(cells, isl_dim_out, end, isl_map_dim(cells, isl_dim_out) - end);
  cells = isl_map_project_out(cells, isl_dim_out, 0, first);
  cells = isl_map_gist_domain(cells, isl_set_copy(access->statement->domain));
  bool varies = false;
  for (int d = 0; d < access->statement->depth; d++)
    varies |= isl_aff_involves_dims(level->position, isl_dim_in, d, 1) == isl_bool_true &&
              isl_map_involves_dims(cells, isl_dim_in, d, 1) == isl_bool_true;
  isl_map_free(cells);
  return varies;
}
