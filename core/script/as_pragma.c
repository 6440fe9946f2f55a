/* Prints any schedule as the steps that reproduce it: one `schedule`, which names every loop, and
   then the marks on those loops.  */
#include "script/script.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "script/affine.h"

typedef struct {
  const char *name, *marks;
} named_loop;

typedef struct {
  pp_context *ctx;
  const pp_schedule *schedule;
  pp_piece_list statements;
  pp_word_list clauses, marks;
  PP_LIST(named_loop) loops;
} printer;

/* What stands for the outer dates of all pieces in one body.  */
typedef struct path {
  const struct path *outer;
  const char *loop; /* its name, or NULL for a place in a sequence */
  int number;       /* that place, or the loop's depth */
} path;

static bool is_identifier(const char *text, bool allows_dots)
{
  for (const char *c = text; *c; c++) {
    bool starts = c == text || c[-1] == '.';
    if (*c == '.' ? !allows_dots || starts || !c[1]
                  : *c != '_' && !(starts ? isalpha : isalnum)((unsigned char)*c))
      return false;
  }
  return *text;
}

static pp_word_list counter_names(pp_context *ctx, const pp_statement *statement)
{
  pp_word_list names = {0};
  for (int d = 0; d < statement->depth; d++) {
    const char *name = statement->loops[d]->name;
    bool is_usable = is_identifier(name, false) && !pp_has_word(names, name);
    PP_PUSH(ctx, names, is_usable ? name : pp_format(ctx, "_c%d", d));
  }
  return names;
}

/* The coordinates of STATEMENT's instances as functions of their counters.  */
static isl_multi_aff *from_counters(pp_context *ctx, const pp_statement *statement)
{
  isl_multi_aff *result =
      isl_multi_aff_identity_on_domain_space(isl_set_get_space(statement->domain));
  for (int d = 0; d < statement->depth; d++) {
    isl_aff *counter = pp_counter(statement, d);
    isl_val *step = isl_aff_get_coefficient_val(counter, isl_dim_in, d);
    isl_aff *start = isl_aff_pullback_multi_aff(
        isl_aff_set_coefficient_si(counter, isl_dim_in, d, 0), isl_multi_aff_copy(result));
    isl_aff *travelled = isl_aff_sub(isl_multi_aff_get_aff(result, d), start);
    result = isl_multi_aff_set_aff(result, d,
                                   isl_aff_floor(isl_aff_scale_val(travelled, isl_val_inv(step))));
  }
  return PP_OWN(ctx, result);
}

/* isl writes "floor((i)/32)".  */
static char *without_idle_parentheses(char *text)
{
  for (char *open = text; (open = strstr(open, "((")); open++) {
    size_t length = strcspn(open + 2, " ()*/-");
    if (open[2 + length] == ')') {
      memmove(open + 1, open + 2, length);
      memmove(open + 1 + length, open + 3 + length, strlen(open + 3 + length) + 1);
    }
  }
  return text;
}

/* Takes VALUE, a function of the COUNTERS.  */
static const char *spell(pp_context *ctx, isl_aff *value, pp_word_list counters)
{
  PP_EACH (name, counters)
    value = isl_aff_set_dim_name(value, isl_dim_in, name_index, name);
  pp_word_list taken = counters;
  taken.capacity = taken.n;
  for (int i = 0; i < isl_aff_dim(value, isl_dim_param); i++) {
    const char *name = isl_aff_get_dim_name(value, isl_dim_param, i);
    if (is_identifier(name, false) && !pp_has_word(taken, name))
      PP_PUSH(ctx, taken, pp_format(ctx, "%s", name));
    else
      value = isl_aff_set_dim_name(value, isl_dim_param, i, pp_format(ctx, "_p%d", i));
  }
  const char *text = pp_defer(ctx, isl_aff_to_str(value), free);
  isl_aff_free(value);
  const char *first = text ? strstr(text, "[(") : NULL;
  return first ? without_idle_parentheses(
                     pp_format(ctx, "%.*s", (int)(strrchr(text, ')') - first - 2), first + 2))
               : "";
}

static const char *spell_conjunction(pp_context *ctx, isl_basic_set *set, pp_word_list counters)
{
  isl_constraint_list *constraints = isl_basic_set_get_constraint_list(set);
  pp_word_list terms = {0};
  for (int i = 0; i < isl_constraint_list_size(constraints); i++) {
    isl_constraint *constraint = isl_constraint_list_get_at(constraints, i);
    const char *left = spell(ctx, isl_constraint_get_aff(constraint), counters);
    bool is_equality = isl_constraint_is_equality(constraint) == isl_bool_true;
    PP_PUSH(ctx, terms, pp_format(ctx, "%s %s 0", left, is_equality ? "=" : ">="));
    isl_constraint_free(constraint);
  }
  isl_constraint_list_free(constraints);
  isl_basic_set_free(set);
  return terms.n ? pp_join(ctx, terms, " and ") : "0 = 0";
}

/* " : CONDITION" if PIECE is not all of its statement.  */
static const char *spell_condition(pp_context *ctx, const pp_piece *piece,
                                   isl_multi_aff *coordinates, pp_word_list counters)
{
  if (isl_set_is_subset(piece->statement->domain, piece->instances) == isl_bool_true)
    return "";
  isl_set *set =
      isl_set_gist(isl_set_copy(piece->instances), isl_set_copy(piece->statement->domain));
  set = isl_set_compute_divs(isl_set_preimage_multi_aff(set, isl_multi_aff_copy(coordinates)));
  isl_basic_set_list *parts = isl_set_get_basic_set_list(set);
  pp_word_list cases = {0};
  for (int i = 0; i < isl_basic_set_list_size(parts); i++)
    PP_PUSH(ctx, cases, spell_conjunction(ctx, isl_basic_set_list_get_at(parts, i), counters));
  isl_basic_set_list_free(parts);
  isl_set_free(set);
  return pp_format(ctx, " : %s", cases.n ? pp_join(ctx, cases, " or ") : "0 = 1");
}

static void add_clause(printer *p, const pp_piece *piece, const path *inner)
{
  pp_context *ctx = p->ctx;
  pp_word_list counters = counter_names(ctx, piece->statement);
  isl_multi_aff *coordinates = from_counters(ctx, piece->statement);
  const char *dates = "";
  for (const path *at = inner; at; at = at->outer) {
    const char *date = pp_format(ctx, "%d", at->number);
    if (at->loop) {
      isl_aff *position = isl_aff_copy(piece->levels[at->number].position);
      date = spell(ctx, isl_aff_pullback_multi_aff(position, isl_multi_aff_copy(coordinates)),
                   counters);
      if (strcmp(date, at->loop) != 0)
        date = pp_format(ctx, "%s = %s", at->loop, date);
    }
    dates = pp_format(ctx, "%s%s%s", date, *dates ? ", " : "", dates);
  }
  int index = 0;
  while (p->statements.at[index].statement != piece->statement)
    index++;
  PP_PUSH(ctx, p->clauses,
          pp_format(ctx, "S%d[%s] -> [%s]%s", index, pp_join(ctx, counters, ", "), dates,
                    spell_condition(ctx, piece, coordinates, counters)));
}

/* The steps that mark AXIS, if it is called NAME.  */
static const char *marks_of(pp_context *ctx, const pp_axis *axis, const char *name)
{
  pp_word_list steps = {0};
  if (axis->threaded)
    PP_PUSH(ctx, steps, pp_format(ctx, "parallel(%s)", name));
  if (axis->run != PP_RUN_SERIAL) {
    bool is_grouped = axis->run == PP_RUN_JAM || axis->run == PP_RUN_LANES;
    bool has_width = is_grouped ? axis->width > 0 : axis->run == PP_RUN_THREADS && axis->width > 1;
    PP_PUSH(ctx, steps,
            pp_format(ctx, "%s(%s%s)", pp_run_name(axis->run), name,
                      has_width ? pp_format(ctx, ":%d", axis->width) : ""));
  }
  if (axis->unroll > 1)
    PP_PUSH(ctx, steps, pp_format(ctx, "unroll(%s:%d)", name, axis->unroll));
  PP_EACH (array, axis->packed)
    PP_PUSH(ctx, steps, pp_format(ctx, "pack(%s:%s)", array->name, name));
  return pp_join(ctx, steps, " ");
}

/* Loops side by side may share a name if they have the same marks.  */
static bool is_free(const printer *p, const path *outer, const char *name, const char *marks)
{
  for (; outer; outer = outer->outer)
    if (outer->loop && strcmp(outer->loop, name) == 0)
      return false;
  PP_EACH (loop, p->loops)
    if (strcmp(loop.name, name) == 0 && strcmp(loop.marks, marks) != 0)
      return false;
  return true;
}

static const char *name_loop(printer *p, const path *outer, const pp_axis *axis)
{
  const char *wish = is_identifier(axis->name, true) ? axis->name : "c", *name = wish;
  for (int number = 2; !is_free(p, outer, name, marks_of(p->ctx, axis, name)); number++)
    name = pp_format(p->ctx, "%s%d", wish, number);
  const char *marks = marks_of(p->ctx, axis, name);
  PP_PUSH(p->ctx, p->loops, (named_loop){name, marks});
  if (*marks)
    pp_add_word(p->ctx, &p->marks, marks);
  return name;
}

static void add_body(printer *p, pp_span body, const path *outer)
{
  const pp_piece_list *pieces = &p->schedule->pieces;
  for (int i = body.first, place = 0; i < body.end; place++) {
    const pp_piece *piece = &pieces->at[i];
    pp_span child = pp_loop_span(pieces, i, body.depth);
    path in_sequence = {outer, NULL, place};
    const path *here = child.end - child.first == body.end - body.first ? outer : &in_sequence;
    if (piece->depth > body.depth)
      add_body(p, child,
               &(path){here, name_loop(p, here, piece->levels[body.depth].axis), body.depth});
    else if (!piece->statement->target->array->output)
      add_clause(p, piece, here);
    i = child.end;
  }
}

const char *pp_schedule_as_pragma(pp_context *ctx, const pp_schedule *schedule, const pp_loop *loop)
{
  pp_span span = pp_span_of(schedule, loop);
  printer p = {ctx, schedule, pp_statements_in(ctx, schedule, span), .marks = {0}};
  add_body(&p, span, NULL);
  pp_word_list steps = {0};
  PP_EACH (piece, p.statements) {
    const pp_statement *statement = piece.statement;
    if (statement->accumulator && statement->target->type.kind == PP_FLOAT &&
        schedule->reorderable[statement->target->array->index])
      pp_add_word(ctx, &steps, pp_reduction_step(ctx, statement));
  }
  PP_PUSH(ctx, steps, pp_format(ctx, "schedule(\"{ %s }\")", pp_join(ctx, p.clauses, "; ")));
  PP_EACH (marks, p.marks)
    PP_PUSH(ctx, steps, marks);
  return pp_join(ctx, steps, " ");
}
