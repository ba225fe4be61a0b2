/* Positions as the rows of a table, with a column for each variable where they are of one instance. */
#include "runtime/report/model/model.h"

static int compare_rows(const void *a, const void *b) {
  return value_order(((const StateRow *)a)->position, ((const StateRow *)b)->position);
}

StateRows policy_rows(const Solution *solution, const Result *result, const size_t *indices, size_t count) {
  StateRows rows = {.model = position_model(solution->subject)};
  if (!rows.model->state_count) rows.model = NULL;
  for (size_t i = 0; i < count; i++) {
    size_t index = indices ? indices[i] : i;
    Value position = solution_position(solution, result, index);
    ARRAY_PUSH(&rows.list, {position, index});
    if (position_key(position) != position_key(solution->subject)) rows.model = NULL;
  }
  if (count) qsort(rows.list.items, count, sizeof *rows.list.items, compare_rows);
  return rows;
}

void policy_free_rows(StateRows *rows) {
  ARRAY_EACH (row, &rows->list) value_release(row->position);
  ARRAY_FREE(&rows->list);
}

void policy_state_columns(const StateRows *rows, Table *table) {
  if (!rows->model) table_column(table, ALIGN_LEFT, "position");
  for (uint32_t i = 0; rows->model && i < rows->model->state_count; i++) {
    bool numeric = value_is_number(value_compound(rows->list.items[0].position)->items[i]);
    table_column(table, numeric ? ALIGN_RIGHT : ALIGN_LEFT, rows->model->states[i]->name);
  }
}

void policy_state_cells(Report *report, const StateRows *rows, Value first, Value last, Table *table) {
  table_row(table);
  if (!rows->model) table_cell(table, "%s", report_value(report, first));
  for (uint32_t i = 0; rows->model && i < rows->model->state_count; i++) {
    Value from = value_compound(first)->items[i], to = value_compound(last)->items[i];
    if (value_equal(from, to))
      table_cell(table, "%s", report_value(report, from));
    else
      table_cell(table, "%s..%s", report_value(report, from), report_value(report, to));
  }
}

void policy_write_state(Report *report, Value start, Value position, Buffer *out) {
  const IrModel *model = position_model(position);
  if (position_key(position) != position_key(start) || !model->state_count) {
    buffer_add(out, report_value(report, position));
    return;
  }
  for (uint32_t i = 0; i < model->state_count; i++)
    buffer_format(out, "%s%s = %s", i ? ", " : "", model->states[i]->name,
                  report_value(report, value_compound(position)->items[i]));
}
