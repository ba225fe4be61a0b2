/* Positions as the rows of a table, with a column for each variable where they are of one instance. */
#include "runtime/report/model/rows.h"

#include "lang/passes/story.h"

enum { MOST_TIES = 4, MOST_HIDDEN = 64 };

static int compare_rows(const void *a, const void *b) {
  return value_order(((const StateRow *)a)->position, ((const StateRow *)b)->position);
}

StateRows rows_of(Report *report, const Solution *solution, const Result *result, const size_t *indices,
                  size_t count) {
  StateRows rows = {report, solution, .model = position_model(solution->subject)};
  for (size_t i = 0; i < count; i++) {
    size_t index = indices ? indices[i] : i;
    Value position = solution_position(solution, result, index);
    if (value_kind(position) != VALUE_POSITION) {
      value_release(position);
      continue;
    }
    ARRAY_PUSH(&rows.list, {.position = position, .index = index});
    if (position_key(position) != position_key(solution->subject)) rows.model = NULL;
  }
  if (!rows.list.count || !position_model(solution->subject)->state_count) rows.model = NULL;
  if (rows.list.count) qsort(rows.list.items, rows.list.count, sizeof *rows.list.items, compare_rows);
  return rows;
}

const StateRow *rows_find(const StateRows *rows, Value position) {
  return bsearch(&(StateRow){.position = position}, rows->list.items, rows->list.count, sizeof(StateRow),
                 compare_rows);
}

void rows_forget_totals(StateRow *row) {
  ARRAY_EACH (total, &row->totals) number_release(*total);
  ARRAY_FREE(&row->totals);
}

void rows_free_row(StateRow *row) {
  value_release(row->position);
  values_free(&row->decisions);
  number_release(row->value);
  number_release(row->basis);
  ARRAY_FREE(&row->chosen);
  rows_forget_totals(row);
}

void rows_free(StateRows *rows) {
  ARRAY_EACH (row, &rows->list) rows_free_row(row);
  ARRAY_FREE(&rows->list);
  rows->model = NULL;
}

/* ---- What is known of a row ---- */

static bool note_moves(StateRow *row, const Moves *moves) {
  values_truncate(&row->decisions, 0);
  ARRAY_EACH (decision, &moves->decisions) ARRAY_PUSH(&row->decisions, value_retain(*decision));
  row->terminal = moves->tree.terminal;
  return true;
}

bool rows_list_moves(const StateRows *rows, StateRow *row, Moves *moves) {
  return moves_list(rows->report->machine, rows->report->span, row->position, moves) &&
         note_moves(row, moves);
}

bool rows_name_moves(const StateRows *rows, StateRow *row, Moves *moves) {
  return moves_name(rows->report->machine, rows->report->span, row->position, moves) &&
         note_moves(row, moves);
}

bool rows_look_up(const StateRows *rows, StateRow *row, unsigned wants) {
  Result result;
  bool solved = solution_look_up(rows->solution, row->position, (Request){.wants = wants}, &result);
  number_replace(&row->value, number_retain(result.lower));
  totals_fit_style(rows->report, row->value, UINT64_MAX);
  row->chosen.count = 0;
  if (result.choice != NO_MOVE) ARRAY_PUSH(&row->chosen, result.choice);
  ARRAY_EACH (move, &result.best)
    if (*move != result.choice) ARRAY_PUSH(&row->chosen, *move);
  rows_forget_totals(row);
  for (size_t move = 0; wants & WANT_MOVE_VALUES && move < result.move_values.count; move++)
    ARRAY_PUSH(&row->totals, number_retain(result.move_values.items[move]));
  result_free(&result);
  return solved;
}

const char *rows_chosen(const StateRows *rows, const StateRow *row) {
  Report *report = rows->report;
  if (!row->chosen.count)
    return row->terminal ? "(terminal)" : row->decisions.count ? "(infeasible)" : "(dead end)";
  size_t count = row->chosen.count,
         shown = count <= MOST_TIES || report->options.full ? count : MOST_TIES - 1;
  if (count > 2 && count == row->decisions.count) return "any";
  Buffer text = {0};
  for (size_t i = 0; i < shown; i++)
    buffer_format(&text, "%s%s", i ? ", " : "",
                  report_value(report, row->decisions.items[row->chosen.items[i]]));
  if (shown < count) buffer_format(&text, " and %zu more", count - shown);
  report->shortened |= shown < count;
  return document_take(report->document, &text);
}

/* ---- Columns ---- */

static Value variable_of(const StateRow *row, uint32_t variable) {
  return value_compound(row->position)->items[variable];
}

static bool is_among(uint64_t bits, uint32_t variable) {
  return variable < MOST_HIDDEN && bits >> variable & 1;
}

uint64_t rows_constants(const StateRows *rows) {
  uint64_t constants = 0;
  for (uint32_t i = 0; rows->model && i < rows->model->state_count && i < MOST_HIDDEN; i++) {
    bool constant = true;
    ARRAY_EACH (row, &rows->list)
      constant = constant && value_equal(variable_of(row, i), variable_of(rows->list.items, i));
    constants |= (uint64_t)constant << i;
  }
  return constants;
}

const char *rows_hide(StateRows *rows, uint64_t constants) {
  if (!rows->model) return "";
  uint32_t count = rows->model->state_count;
  uint32_t last = count - 1;
  while (state_is_for_show(rows->model, last)) last--;
  if ((uint32_t)__builtin_popcountll(constants) == count) constants &= ~((uint64_t)1 << last);
  rows->hidden = constants;
  Buffer text = {0};
  for (uint32_t i = 0; i < count; i++)
    if (is_among(constants, i) && !state_is_for_show(rows->model, i))
      buffer_format(&text, "%s%s %s", text.length ? ", " : "", rows->model->states[i]->name,
                    report_is(rows->report, variable_of(rows->list.items, i)));
  return document_take(rows->report->document, &text);
}

size_t rows_varying(const StateRows *rows, uint32_t varying[2]) {
  uint64_t constants = rows_constants(rows);
  size_t count = 0;
  for (uint32_t i = 0; rows->model && i < rows->model->state_count; i++)
    if (!is_among(constants, i) && count++ < 2) varying[count - 1] = i;
  return count;
}

void rows_add_columns(const StateRows *rows, Table *table) {
  if (!rows->model) table_column(table, ALIGN_LEFT, "position");
  for (uint32_t i = 0; rows->model && i < rows->model->state_count; i++)
    if (!is_among(rows->hidden, i))
      table_column(table, value_is_number(variable_of(rows->list.items, i)) ? ALIGN_RIGHT : ALIGN_LEFT,
                   rows->model->states[i]->name);
}

bool rows_are_neighbours(Value first, Value second) {
  const Compound *a = value_compound(first), *b = value_compound(second);
  size_t last = a->count - 1;
  return value_all_equal(a->items, b->items, last) && value_is_small(a->items[last]) &&
         value_is_small(b->items[last]) && value_small(b->items[last]) == value_small(a->items[last]) + 1;
}

void rows_add_cells(const StateRows *rows, Value first, Value last, Table *table) {
  Report *report = rows->report;
  table_row(table);
  if (!rows->model) table_cell(table, "%s", report_value(report, first));
  for (uint32_t i = 0; rows->model && i < rows->model->state_count; i++) {
    Value from = value_compound(first)->items[i], to = value_compound(last)->items[i];
    if (is_among(rows->hidden, i)) continue;
    if (value_equal(from, to))
      table_cell(table, "%s", report_value(report, from));
    else
      table_cell(table, "%s..%s", report_value(report, from), report_value(report, to));
  }
}

void rows_answers_from(Table *table, size_t first) {
  for (size_t i = first; i < table->cells.count; i++)
    table->cells.items[i].is_answer = table->document->is_worksheet;
}

/* ---- A state within a line ---- */

static bool has_variables(Value start, Value position) {
  return value_kind(position) == VALUE_POSITION && position_key(position) == position_key(start) &&
         position_model(start)->state_count;
}

static const char *list_variables(Report *report, Value start, Value position, bool named) {
  if (value_kind(position) != VALUE_POSITION) return "end";
  if (!has_variables(start, position)) return report_value(report, position);
  const IrModel *model = position_model(position);
  Buffer text = {0};
  for (uint32_t i = 0; i < model->state_count; i++)
    if (!state_is_for_show(model, i))
      buffer_format(&text, "%s%s%s%s", text.length ? ", " : "", named ? model->states[i]->name : "",
                    named ? " = " : "", report_value(report, value_compound(position)->items[i]));
  return document_take(report->document, &text);
}

static uint32_t listed_count(const IrModel *model) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < model->state_count; i++) count += !state_is_for_show(model, i);
  return count;
}

const char *state_in_words(Report *report, Value start, Value position) {
  return list_variables(report, start, position, true);
}

const char *state_arguments(Report *report, Value start, Value position) {
  const char *text = list_variables(report, start, position, false);
  bool is_cell = has_variables(start, position) && position_model(start)->state_count == 1 &&
                 value_is_pair(value_compound(position)->items[0]);
  return is_cell ? document_format(report->document, "%.*s", (int)strlen(text) - 2, text + 1) : text;
}

const char *state_name(Report *report, Value start, Value position) {
  const char *text = list_variables(report, start, position, false);
  bool are_several = has_variables(start, position) && listed_count(position_model(start)) > 1;
  return are_several ? document_format(report->document, "(%s)", text) : text;
}
