#include "runtime/engine/model/chart.h"

Chart chart_draw(Task *task, size_t most_states, bool with_edges) {
  Space *space = space_of(task->space);
  Chart chart = {.table = table_new(space)};
  SolveContext context = solve_context_start(space, task->context.budget);
  Explorer explorer = explorer_start(&context, &chart.table, task->start);
  explorer.most_states = most_states;
  if (with_edges) explorer.graph = &chart.graph;
  EXPLORE (&explorer) {
    if (!explorer_expand(&explorer)) break;
    explorer_follow_all(&explorer);
    if (with_edges) ARRAY_PUSH(&chart.has_moves, explorer.expansion.move_count > 0);
  }
  chart.complete = explorer_is_complete(&explorer);
  if (context.failure) machine_drop_error(task->session->machine);
  explorer_free(&explorer);
  solve_context_free(&context);
  return chart;
}

void chart_free(Chart *chart) {
  table_free(&chart->table);
  graph_free(&chart->graph);
  ARRAY_FREE(&chart->has_moves);
}
