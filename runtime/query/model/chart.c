#include "runtime/query/model/chart.h"

Chart chart_draw(Task *task, size_t most_states, bool with_edges) {
  Space *space = &task->space->space;
  Chart chart = {.table = table_new(space)};
  Inquiry inquiry = inquiry_start(space, task->inquiry.budget);
  Expansion expansion = {0};
  bool is_new;
  table_add(&chart.table, task->start, &is_new);
  ARRAY_PUSH(&chart.first, 0);
  StateId id = 0;
  for (; id < chart.table.count && chart.table.count <= most_states; id++) {
    if (!inquiry_expand(&inquiry, table_state(&chart.table, id), &expansion)) break;
    for (size_t at = 0; at < expansion.successors.count; at += space->words) {
      StateId target = table_add(&chart.table, expansion.successors.items + at, &is_new);
      if (with_edges) ARRAY_PUSH(&chart.targets, target);
    }
    if (!with_edges) continue;
    ARRAY_PUSH(&chart.first, chart.targets.count);
    ARRAY_PUSH(&chart.has_moves, expansion.move_count > 0);
  }
  chart.complete = id == chart.table.count;
  if (inquiry.failure) machine_drop_error(task->session->machine);
  expansion_free(&expansion);
  inquiry_free(&inquiry);
  return chart;
}

void chart_free(Chart *chart) {
  table_free(&chart->table);
  ARRAY_FREE(&chart->first);
  ARRAY_FREE(&chart->targets);
  ARRAY_FREE(&chart->has_moves);
}
