#include "runtime/query/model/chart.h"

Chart chart_draw(Task *task, size_t most_states, bool with_edges) {
  Space *space = &task->space->space;
  Chart chart = {.table = table_new(space)};
  Inquiry inquiry = inquiry_start(space, task->inquiry.budget);
  Explorer explorer = explorer_start(&inquiry, &chart.table, task->start);
  explorer.most_states = most_states;
  if (with_edges) explorer.graph = &chart.graph;
  EXPLORE (&explorer) {
    if (!explorer_expand(&explorer)) break;
    explorer_follow_all(&explorer);
    if (with_edges) ARRAY_PUSH(&chart.has_moves, explorer.expansion.move_count > 0);
  }
  chart.complete = explorer_is_complete(&explorer);
  if (inquiry.failure) machine_drop_error(task->session->machine);
  explorer_free(&explorer);
  inquiry_free(&inquiry);
  return chart;
}

void chart_free(Chart *chart) {
  table_free(&chart->table);
  graph_free(&chart->graph);
  ARRAY_FREE(&chart->has_moves);
}
