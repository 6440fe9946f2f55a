/* The step `schedule`: each instance gets a tuple of dates, and they run in lexicographic order.

       S0[i] -> [i, 0];  S1[i, j] -> [i, 1, j]          for i { S0; for j S1 }

   Where the dates of some statements are all plain numbers, those statements follow one another;
   otherwise they share a loop.  Short tuples are padded with zeros, and instances with the same
   dates keep their order.  */
#include "script/clock.h"

#include <string.h>

/* Instances for which a clause gives each date by one affine function.  */
typedef struct {
  pp_piece piece; /* with the loops built so far */
  const pp_clause *clause;
  const pp_level *source_levels; /* its statement's, before the step */
  isl_aff *dates[PP_MAX_DATES];
  bool repeats_dates;
} entry;

typedef struct {
  pp_context *ctx;
  pp_editor *editor;
  const pp_step *step;
  pp_piece_list statements; /* one piece for each, in source order */
  PP_LIST(entry *) entries;
  pp_piece_list result;
  pp_tasks *tasks; /* instead, if the schedule is polynomial */
} builder;

static int own_depth(const builder *b, const pp_statement *statement)
{
  return statement->depth - b->editor->span.depth;
}

static const char *statement_name(const builder *b, int index)
{
  return pp_format(b->ctx, "S%d", index);
}

/* Shows where the statements are, after an error.  Returns false.  */
static bool list_statements(const builder *b)
{
  enum { MAX_LISTED = 20 };
  for (int i = 0; i < b->statements.n && i < MAX_LISTED; i++) {
    const pp_statement *statement = b->statements.at[i].statement;
    pp_word_list counters = {0};
    for (int d = b->editor->span.depth; d < statement->depth; d++)
      PP_PUSH(b->ctx, counters, statement->loops[d]->name);
    pp_say(b->ctx, PP_NOTE, statement->location, "'S%d[%s]' is this assignment to '%s'", i,
           pp_join(b->ctx, counters, ", "), statement->target->array->name);
  }
  return false;
}

static bool is_for(const builder *b, const pp_clause *clause, int index)
{
  if (!clause->statement)
    return clause->counters.n == own_depth(b, b->statements.at[index].statement);
  return strcmp(clause->statement, statement_name(b, index)) == 0 ||
         (b->statements.n == 1 && strcmp(clause->statement, "S") == 0);
}

static bool check_clause(const builder *b, const pp_clause *clause)
{
  int i = 0;
  while (i < b->statements.n && !is_for(b, clause, i))
    i++;
  if (i < b->statements.n && clause->counters.n == own_depth(b, b->statements.at[i].statement))
    return true;
  pp_location pragma = b->step->pragma->location;
  if (i < b->statements.n)
    pp_say(b->ctx, PP_ERROR, pragma, "statement 'S%d' has %d counters, not %d", i,
           own_depth(b, b->statements.at[i].statement), clause->counters.n);
  else if (clause->statement)
    pp_say(b->ctx, PP_ERROR, pragma, "unknown statement '%s' in 'schedule'", clause->statement);
  else
    pp_say(b->ctx, PP_ERROR, pragma, "no statement has %d counters", clause->counters.n);
  return list_statements(b);
}

/* Gives CLAUSE's names to the counters, and returns the instances that it applies to.  */
static isl_set *match_clause(const builder *b, const pp_clause *clause, pp_scope *scope)
{
  isl_set *instances = isl_set_copy(scope->statement->domain);
  pp_word_list names = {0};
  PP_EACH (given, clause->counters) {
    isl_aff *counter = pp_counter(scope->statement, b->editor->span.depth + given_index);
    if (given->op == PP_VAR && !pp_has_word(names, given->var->name)) {
      PP_PUSH(b->ctx, names, given->var->name);
      PP_PUSH(b->ctx, scope->counters,
              (pp_named_counter){given->var->name, PP_OWN(b->ctx, counter)});
      continue;
    }
    instances = isl_set_intersect(
        instances, isl_pw_aff_eq_set(isl_pw_aff_from_aff(counter), pp_affine_value(scope, given)));
    if (!instances)
      return NULL;
  }
  return clause->condition
             ? isl_set_intersect(instances, pp_affine_condition(scope, clause->condition))
             : instances;
}

typedef struct {
  builder *b;
  entry partial; /* with its dates before INDEX */
  isl_pw_aff *const *dates;
  int index;
} expansion;

static void expand(expansion x);

static isl_stat expand_case(isl_set *where, isl_aff *date, void *user)
{
  expansion x = *(expansion *)user;
  pp_piece_list part = {0};
  pp_add_part(x.b->ctx, &part, &x.partial.piece, where);
  x.partial.dates[x.index++] = PP_OWN(x.b->ctx, date);
  if (part.n > 0) {
    x.partial.piece = part.at[0];
    expand(x);
  }
  return pp_failed(x.b->ctx) ? isl_stat_error : isl_stat_ok;
}

/* Adds an entry for each combination of the cases of the dates.  */
static void expand(expansion x)
{
  pp_context *ctx = x.b->ctx;
  for (; x.index < x.partial.clause->dates.n; x.index++) {
    isl_pw_aff *date = x.dates[x.index];
    if (isl_pw_aff_isa_aff(date) != isl_bool_true) {
      isl_pw_aff_foreach_piece(date, expand_case, &x);
      return;
    }
    x.partial.dates[x.index] = PP_OWN(ctx, isl_pw_aff_as_aff(isl_pw_aff_copy(date)));
  }
  if (x.b->entries.n == PP_MAX_PIECES) {
    pp_refuse(ctx, x.b->step->pragma->location, "the schedule has over %d cases", PP_MAX_PIECES);
    return;
  }
  entry *whole = PP_NEW(ctx, entry);
  *whole = x.partial;
  PP_PUSH(ctx, x.b->entries, whole);
}

/* Takes INSTANCES.  Whether it has none for any sizes that the fast code runs with.  */
static bool never_runs(const builder *b, isl_set *instances)
{
  return pp_is_empty(
      isl_set_intersect_params(instances, isl_set_copy(b->editor->schedule->region->context)));
}

static bool complain(const builder *b, int index, const char *fault)
{
  if (pp_failed(b->ctx))
    return false;
  pp_say(b->ctx, PP_ERROR, b->step->pragma->location, "the schedule %s of 'S%d'", fault, index);
  return list_statements(b);
}

/* Rounds the dates of E, which must be whole numbers already.  */
static bool check_entry(const builder *b, entry *e, int index)
{
  isl_map *dates = pp_piece_prefix(&e->piece, e->piece.depth);
  bool is_whole = true;
  for (int i = 0; i < e->clause->dates.n; i++) {
    isl_aff *rounded = PP_OWN(b->ctx, isl_aff_floor(isl_aff_copy(e->dates[i])));
    isl_set *fractional = isl_aff_ne_set(isl_aff_copy(rounded), isl_aff_copy(e->dates[i]));
    is_whole &= never_runs(b, isl_set_intersect(fractional, isl_set_copy(e->piece.instances)));
    e->dates[i] = rounded;
    dates = isl_map_flat_range_product(dates, isl_map_from_aff(isl_aff_copy(rounded)));
  }
  dates = isl_map_intersect_params(dates, isl_set_copy(b->editor->schedule->region->context));
  e->repeats_dates = isl_map_is_injective(dates) != isl_bool_true;
  isl_map_free(dates);
  return is_whole || complain(b, index, "needs floor(), as it gives a fraction to some instance");
}

/* Adds the entries of CLAUSE for the statement at INDEX, and takes their instances from LEFT.  */
static bool add_clause(builder *b, const pp_clause *clause, int index, isl_set **left)
{
  const pp_piece *statement = &b->statements.at[index];
  pp_scope scope = pp_scope_of(b->editor, b->step, statement, statement->depth);
  isl_set *instances = PP_OWN(b->ctx, pp_coalesce(match_clause(b, clause, &scope)));
  if (!instances)
    return false;
  isl_pw_aff *dates[PP_MAX_DATES];
  PP_EACH (date, clause->dates)
    if (!b->tasks && !(dates[date_index] = PP_OWN(b->ctx, pp_affine_value(&scope, date.value))))
      return false;
  if (!pp_is_empty(isl_set_subtract(isl_set_copy(instances), isl_set_copy(*left))))
    return complain(b, index, "has two clauses for some instance");
  *left = PP_OWN(b->ctx, isl_set_subtract(isl_set_copy(*left), isl_set_copy(instances)));
  if (pp_is_empty(isl_set_copy(instances)))
    return true;
  if (b->tasks)
    return pp_add_dated(b->tasks, &scope, clause, instances);
  expansion x = {b, {*statement, clause, statement->levels, .repeats_dates = false}, dates, 0};
  x.partial.piece.instances = instances;
  int first = b->entries.n;
  expand(x);
  for (int i = first; i < b->entries.n; i++)
    if (!check_entry(b, b->entries.at[i], index))
      return false;
  return !pp_failed(b->ctx);
}

static bool add_statement(builder *b, int index)
{
  isl_set *left = b->statements.at[index].statement->domain;
  for (int i = 0; i < b->step->clauses.n; i++)
    if (is_for(b, &b->step->clauses.at[i], index) &&
        !add_clause(b, &b->step->clauses.at[i], index, &left))
      return false;
  return never_runs(b, isl_set_copy(left)) || complain(b, index, "leaves out instances");
}

static isl_aff *date_of(const entry *e, int index)
{
  if (index < e->clause->dates.n)
    return isl_aff_copy(e->dates[index]);
  return isl_aff_zero_on_domain(isl_local_space_from_space(isl_set_get_space(e->piece.instances)));
}

static bool is_plain_number(const entry *e, int index)
{
  return index >= e->clause->dates.n ||
         (!e->clause->dates.at[index].loop && isl_aff_is_cst(e->dates[index]) == isl_bool_true);
}

static long number_of(const builder *b, const entry *e, int index)
{
  return index < e->clause->dates.n
             ? pp_val_to_long(b->ctx, isl_aff_get_constant_val(e->dates[index]))
             : 0;
}

/* What the text calls E's date at INDEX: its label, or the counter that it consists of.  */
static const char *name_in_text(const entry *e, int index)
{
  if (index >= e->clause->dates.n)
    return NULL;
  pp_date date = e->clause->dates.at[index];
  return date.loop || date.value->op != PP_VAR ? date.loop : date.value->var->name;
}

static pp_axis *add_loop(builder *b, entry **entries, int n, int index)
{
  const char *numbered = pp_format(b->ctx, "c%d", index);
  pp_axis *axis = pp_axis_new(b->ctx, numbered);
  axis->is_pinned = true;
  for (int i = 0; i < n; i++) {
    const char *name = name_in_text(entries[i], index);
    if (name && axis->name == numbered)
      axis->name = name;
    pp_add_alias(b->ctx, axis, name ? name : numbered);
    isl_aff *date = date_of(entries[i], index);
    axis->is_tile |= isl_aff_dim(date, isl_dim_div) > 0 || (name && strstr(name, ".tile"));
    pp_piece_insert(b->ctx, &entries[i]->piece, entries[i]->piece.depth, axis, date);
  }
  pp_add_alias(b->ctx, axis, numbered);
  return axis;
}

static void sort_by_number(const builder *b, entry **entries, int n, int index)
{
  for (int i = 1; i < n; i++) {
    entry *e = entries[i];
    int place = i;
    for (; place > 0 && number_of(b, entries[place - 1], index) > number_of(b, e, index); place--)
      entries[place] = entries[place - 1];
    entries[place] = e;
  }
}

/* Whether one of the loops that the N ENTRIES share is over their counter at DEPTH.  */
static bool is_dated(entry **entries, int n, int depth)
{
  for (int d = 0; d < entries[0]->piece.depth; d++) {
    int i = 0;
    while (i < n &&
           isl_aff_plain_is_equal(entries[i]->piece.levels[d].position,
                                  entries[i]->source_levels[depth].position) == isl_bool_true)
      i++;
    if (i == n)
      return true;
  }
  return false;
}

/* Gives the N ENTRIES, which have the same dates, the loops of the source from DEPTH on.  */
static void add_source_loops(builder *b, entry **entries, int n, int depth)
{
  for (int first = 0, end = 1; first < n; first = end++) {
    const pp_statement *statement = entries[first]->piece.statement;
    if (statement->depth == depth)
      continue;
    while (end < n && pp_is_within(entries[end]->piece.statement, statement->loops[depth]))
      end++;
    pp_axis *axis = pp_axis_copy(b->ctx, entries[first]->source_levels[depth].axis);
    bool is_needed = !is_dated(entries + first, end - first, depth);
    for (int i = first; is_needed && i < end; i++)
      pp_piece_insert(b->ctx, &entries[i]->piece, entries[i]->piece.depth, axis,
                      isl_aff_copy(entries[i]->source_levels[depth].position));
    add_source_loops(b, entries + first, end - first, depth + 1);
  }
}

/* Appends the pieces of the N ENTRIES, whose dates before INDEX have become shared loops.  */
static void arrange(builder *b, entry **entries, int n, int index)
{
  bool is_over = true, is_sequence = true, repeats_dates = false;
  for (int i = 0; i < n; i++) {
    repeats_dates |= entries[i]->repeats_dates;
    is_over &= index >= entries[i]->clause->dates.n;
    is_sequence &= is_plain_number(entries[i], index);
  }
  if (is_over || pp_failed(b->ctx)) {
    if (repeats_dates)
      add_source_loops(b, entries, n, b->editor->span.depth);
    for (int i = 0; i < n; i++)
      PP_PUSH(b->ctx, b->result, entries[i]->piece);
  } else if (is_sequence) {
    sort_by_number(b, entries, n, index);
    for (int first = 0, end = 1; first < n; end++)
      if (end == n || number_of(b, entries[end], index) != number_of(b, entries[first], index)) {
        arrange(b, entries + first, end - first, index + 1);
        first = end;
      }
  } else {
    pp_axis *axis = add_loop(b, entries, n, index);
    pp_span body = {b->result.n, b->result.n + n, entries[0]->piece.depth};
    arrange(b, entries, n, index + 1);
    if (!pp_failed(b->ctx))
      axis->stride = pp_true_stride(b->ctx, &b->result, body);
  }
}

bool pp_explicit_schedule(pp_editor *editor, const pp_step *step)
{
  builder b = {editor->ctx, editor, step, .result = {0}};
  PP_EACH_PIECE (piece, editor) {
    for (int d = editor->span.depth; d < piece->depth; d++)
      if (piece->levels[d].axis->is_pinned || !piece->levels[d].axis->source)
        return pp_mistake(b.ctx, step->pragma, "'schedule' would undo an earlier step on loop '%s'",
                          piece->levels[d].axis->name);
  }
  pp_leave_out_outputs(editor);
  if (pp_is_polynomial(step) && !(b.tasks = pp_tasks_new(editor, step)))
    return false;
  b.statements = pp_statements_in(b.ctx, editor->schedule, editor->span);
  for (int i = 0; i < step->clauses.n; i++)
    if (!check_clause(&b, &step->clauses.at[i]))
      return false;
  for (int i = 0; i < b.statements.n; i++)
    if (!add_statement(&b, i))
      return false;
  if (b.tasks)
    return pp_install_tasks(editor, b.tasks);
  arrange(&b, b.entries.at, b.entries.n, 0);
  if (!pp_failed(b.ctx))
    pp_replace_pieces(editor, b.result);
  return true;
}
