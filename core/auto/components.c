/* The strongly connected components of a task's dependence graph.  */
#include "auto/planner.h"

/* How many of the outer loops of the source, around the piece INDEX, TASK has decided as they are.
 */
static int count_fixed(const pp_task *task, int index)
{
  const pp_piece *piece = &task->pieces.at[index];
  int d = 0;
  while (d < task->depth && d < piece->statement->depth && !piece->levels[d].axis->is_tile &&
         piece->levels[d].axis->source == piece->statement->loops[d])
    d++;
  return d;
}

int pp_components(pp_planner *p, const pp_task *task, bool keep_private, int *component)
{
  size_t n = (size_t)task->pieces.n;
  bool(*reaches)[n] = pp_alloc(p->ctx, n * n * sizeof(bool));
  PP_EACH (edge, task->edges) {
    reaches[edge.source][edge.sink] |= pp_is_binding(p, &edge);
    const pp_array *array = edge.dependence->source->array;
    if (keep_private && array->is_private && array->rank > count_fixed(task, edge.source))
      reaches[edge.source][edge.sink] = reaches[edge.sink][edge.source] = true;
  }
  for (size_t via = 0; via < n; via++)
    for (size_t from = 0; from < n; from++)
      for (size_t to = 0; to < n && reaches[from][via]; to++)
        reaches[from][to] |= reaches[via][to];

  for (size_t i = 0; i < n; i++)
    component[i] = -1;
  int count = 0;
  for (size_t next = 0; next < n;) {
    bool is_ready = component[next] < 0;
    for (size_t i = 0; i < n && is_ready; i++)
      is_ready = component[i] >= 0 || !reaches[i][next] || reaches[next][i];
    if (!is_ready) {
      next++;
      continue;
    }
    for (size_t i = 0; i < n; i++)
      if (i == next || (reaches[i][next] && reaches[next][i]))
        component[i] = count;
    count++;
    next = 0;
  }
  return count;
}

pp_task pp_components_task(pp_planner *p, const pp_task *task, const int *component, int first,
                           int end)
{
  bool *chosen = PP_NEW_ARRAY(p->ctx, bool, task->pieces.n);
  for (int i = 0; i < task->pieces.n; i++)
    chosen[i] = component[i] >= first && component[i] < end;
  pp_task part = pp_subtask(p, task, chosen);
  pp_drop_idle_loops(p, &part);
  return part;
}
