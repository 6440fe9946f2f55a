/* The steps that give polynomial schedules: `clock` finds one, and `schedule` may state one.  */
#include "script/clock.h"

#include "polynomial/dates.h"

enum { MAX_DEGREE = 6, N_RANKS = 128 };

struct pp_tasks {
  pp_piece_list pieces;
  pp_word_list trends;
};

static const char alone[] = "a polynomial schedule orders the whole nest by itself";

bool pp_refuse_other_steps(pp_editor *editor, const pp_step *step)
{
  return pp_mistake(editor->ctx, step->pragma, "'%s' cannot follow: %s", step->kind->name, alone);
}

pp_tasks *pp_tasks_new(pp_editor *editor, const pp_step *step)
{
  const char *fault = NULL;
  if (editor->span.depth > 0)
    fault = "cannot stand within another pragma's nest";
  else if (editor->remarks.n > 0)
    fault = "would undo an earlier step";
  if (!fault)
    return PP_NEW(editor->ctx, pp_tasks);
  pp_say(editor->ctx, PP_ERROR, step->pragma->location, "'%s' %s: %s", step->kind->name, fault,
         alone);
  return NULL;
}

/* Statements are numbered from the first under the pragma.  */
static const char *name_of(const pp_editor *editor, const pp_statement *statement)
{
  const pp_statement *first = editor->schedule->pieces.at[editor->span.first].statement;
  return pp_format(editor->ctx, "S%d", statement->index - first->index);
}

static bool add(const pp_editor *editor, pp_tasks *tasks, const pp_statement *statement,
                isl_set *instances, isl_qpolynomial *date)
{
  pp_context *ctx = editor->ctx;
  const char *trend = pp_add_tasks(ctx, &tasks->pieces, statement, instances, date);
  if (!trend)
    return false;
  PP_PUSH(ctx, tasks->trends, pp_format(ctx, "%s %s", name_of(editor, statement), trend));
  return tasks->pieces.n <= PP_MAX_TASKS ||
         pp_refuse(ctx, statement->location, "a polynomial schedule can have at most %d tasks",
                   PP_MAX_TASKS);
}

bool pp_install_tasks(pp_editor *editor, const pp_tasks *tasks)
{
  pp_context *ctx = editor->ctx;
  pp_replace_pieces(editor, tasks->pieces);
  PP_PUSH(ctx, editor->remarks,
          pp_format(ctx, "polynomial dates (%s) by", pp_join(ctx, tasks->trends, ", ")));
  return true;
}

bool pp_clock(pp_editor *editor, const pp_step *step)
{
  pp_context *ctx = editor->ctx;
  pp_leave_out_outputs(editor);
  pp_tasks *tasks = pp_tasks_new(editor, step);
  if (!tasks)
    return false;
  pp_piece_list statements = pp_statements_in(ctx, editor->schedule, editor->span);
  isl_qpolynomial **dates = pp_find_dates(ctx, &statements, editor->dependences);
  if (!dates)
    return pp_refuse(ctx, step->pragma->location,
                     "no polynomial dates were found with which its statements advance together");
  PP_EACH (piece, statements)
    if (!add(editor, tasks, piece.statement, piece.statement->domain, dates[piece_index]))
      return false;
  return pp_install_tasks(editor, tasks);
}

/* An upper bound on the degree of EXPR.  */
static int degree_of(const pp_pragma *pragma, const pp_expr *expr)
{
  if (expr->op == PP_VAR)
    return !pp_bound_constant(pragma, expr->var->name);
  int degree = 0;
  for (int i = 0; i < expr->n_args; i++) {
    int own = degree_of(pragma, expr->args[i]);
    degree = expr->op == PP_MUL ? degree + own : own > degree ? own : degree;
  }
  return degree;
}

bool pp_is_polynomial(const pp_step *step)
{
  PP_EACH (clause, step->clauses)
    PP_EACH (date, clause.dates)
      if (degree_of(step->pragma, date.value) > 1)
        return true;
  return false;
}

static isl_qpolynomial *complain(const pp_scope *scope, const char *fault)
{
  if (!pp_failed(scope->editor->ctx))
    pp_say(scope->editor->ctx, PP_ERROR, scope->step->pragma->location,
           "in a polynomial schedule, the date of '%s' %s",
           name_of(scope->editor, scope->statement), fault);
  return NULL;
}

static const char not_polynomial[] =
    "may only add, subtract, multiply, and divide by a constant with '/'";

static isl_qpolynomial *affine_part(pp_scope *scope, const pp_expr *expr)
{
  pp_context *ctx = scope->editor->ctx;
  isl_pw_aff *value = PP_OWN(ctx, pp_affine_value(scope, expr));
  if (!value)
    return NULL;
  if (isl_pw_aff_isa_aff(value) != isl_bool_true)
    return complain(scope, not_polynomial);
  isl_aff *only = PP_OWN(ctx, isl_pw_aff_as_aff(isl_pw_aff_copy(value)));
  return isl_aff_involves_locals(only) == isl_bool_false
             ? isl_qpolynomial_from_aff(isl_aff_copy(only))
             : complain(scope, not_polynomial);
}

static isl_qpolynomial *polynomial_of(pp_scope *scope, const pp_expr *expr)
{
  const pp_pragma *pragma = scope->step->pragma;
  if (degree_of(pragma, expr) <= 1)
    return affine_part(scope, expr);
  bool is_division = expr->op == PP_DIV && degree_of(pragma, expr->args[1]) == 0;
  if (!is_division && expr->op != PP_ADD && expr->op != PP_SUB && expr->op != PP_MUL)
    return complain(scope, not_polynomial);
  isl_qpolynomial *a = polynomial_of(scope, expr->args[0]);
  isl_qpolynomial *b = a ? polynomial_of(scope, expr->args[1]) : NULL;
  if (!b)
    return isl_qpolynomial_free(a);
  if (!is_division)
    return (expr->op == PP_ADD   ? isl_qpolynomial_add
            : expr->op == PP_SUB ? isl_qpolynomial_sub
                                 : isl_qpolynomial_mul)(a, b);
  if (isl_qpolynomial_is_zero(PP_OWN(scope->editor->ctx, b)) == isl_bool_false)
    return isl_qpolynomial_scale_down_val(a, isl_qpolynomial_get_constant_val(b));
  isl_qpolynomial_free(a);
  return complain(scope, "divides by zero");
}

/* [date, rank] is one date on a finer clock.  Idle dates cost nothing.  */
static isl_qpolynomial *with_rank(pp_scope *scope, const pp_clause *clause, isl_qpolynomial *date)
{
  pp_context *ctx = scope->editor->ctx;
  bool is_ranked = false;
  PP_EACH (other, scope->step->clauses)
    is_ranked |= other.dates.n > 1;
  if (!date || !is_ranked)
    return date;
  int64_t rank = clause->dates.n > 1 ? clause->dates.at[1].value->integer : 0;
  date =
      isl_qpolynomial_scale_val(isl_qpolynomial_copy(date), isl_val_int_from_si(ctx->isl, N_RANKS));
  return PP_OWN(ctx, pp_plus_constant(date, rank));
}

static isl_qpolynomial *date_of(pp_scope *scope, const pp_clause *clause)
{
  pp_context *ctx = scope->editor->ctx;
  const pp_expr *rank = clause->dates.n == 2 ? clause->dates.at[1].value : NULL;
  if (clause->dates.n != 1 && !(rank && rank->op == PP_CONST && rank->integer < N_RANKS))
    return complain(
        scope,
        pp_format(ctx, "must be one expression, which a number below %d may follow", N_RANKS));
  if (degree_of(scope->step->pragma, clause->dates.at[0].value) > MAX_DEGREE)
    return complain(scope, pp_format(ctx, "may have a degree of at most %d", MAX_DEGREE));
  isl_qpolynomial *date = PP_OWN(ctx, polynomial_of(scope, clause->dates.at[0].value));
  if (date && isl_val_is_one(PP_OWN(ctx, pp_integer_multiplier(ctx, date))) != isl_bool_true)
    return complain(scope, "must be a whole number for all counters and sizes");
  return with_rank(scope, clause, date);
}

bool pp_add_dated(pp_tasks *tasks, pp_scope *scope, const pp_clause *clause, isl_set *instances)
{
  isl_qpolynomial *date = date_of(scope, clause);
  return date && add(scope->editor, tasks, scope->statement, instances, date);
}
