/* Dead code elimination on a nest, by marking and sweeping.  */
#include "nest/prune.h"

#include "base/table.h"

typedef struct {
  pp_context *ctx;
  pp_table carriers; /* the pp_carried of each inside and after variable */
  pp_table live;     /* expressions, and pp_carried */
  PP_LIST(pp_expr *) pending;
} marker;

static void mark(marker *marks, pp_expr *expr)
{
  if (!expr || pp_table_get(&marks->live, expr))
    return;
  pp_table_set(marks->ctx, &marks->live, expr, expr);
  PP_PUSH(marks->ctx, marks->pending, expr);
}

static void mark_roots(marker *marks, pp_instruction_list list)
{
  PP_EACH (instruction, list) {
    pp_nest_loop *loop = instruction.loop;
    pp_expr *value = instruction.value;
    mark(marks, instruction.predicate);
    mark(marks, instruction.target);
    if (instruction.target || (value && value->op == PP_CALL && value->callee->errno_codes))
      mark(marks, value);
    if (!loop)
      continue;
    for (int i = 0; i < loop->carried.n; i++) {
      pp_carried *carried = &loop->carried.at[i];
      pp_table_set(marks->ctx, &marks->carriers, carried->inside, carried);
      pp_table_set(marks->ctx, &marks->carriers, carried->after, carried);
    }
    mark(marks, loop->condition);
    mark_roots(marks, loop->test);
    mark_roots(marks, loop->body);
  }
}

static void mark_operands(marker *marks, const pp_expr *expr)
{
  for (int i = 0; i < expr->n_args; i++)
    mark(marks, expr->args[i]);
  pp_carried *carried = expr->op == PP_VAR ? pp_table_get(&marks->carriers, expr->var) : NULL;
  if (carried) {
    pp_table_set(marks->ctx, &marks->live, carried, carried);
    mark(marks, carried->initial);
    mark(marks, carried->next);
  }
}

static void sweep(const marker *marks, pp_instruction_list *list);

static void sweep_loop(const marker *marks, pp_nest_loop *loop)
{
  int kept = 0;
  for (int i = 0; i < loop->carried.n; i++)
    if (pp_table_get(&marks->live, &loop->carried.at[i]))
      loop->carried.at[kept++] = loop->carried.at[i];
  loop->carried.n = kept;
  sweep(marks, &loop->test);
  sweep(marks, &loop->body);
}

static void sweep(const marker *marks, pp_instruction_list *list)
{
  int kept = 0;
  PP_EACH (instruction, *list) {
    if (instruction.loop)
      sweep_loop(marks, instruction.loop);
    if (instruction.loop || pp_table_get(&marks->live, instruction.value))
      list->at[kept++] = instruction;
  }
  list->n = kept;
}

void pp_nest_prune(pp_context *ctx, pp_nest *nest)
{
  marker marks = {.ctx = ctx};
  mark_roots(&marks, nest->body);
  PP_EACH (output, nest->outputs)
    mark(&marks, output.value);
  while (marks.pending.n)
    mark_operands(&marks, marks.pending.at[--marks.pending.n]);
  sweep(&marks, &nest->body);
}
