#include "runtime/report/model/stages.h"

#include "runtime/engine/model/ask.h"
#include "runtime/engine/model/chart.h"
#include "runtime/eval/position.h"
#include "runtime/report/model/policy.h"
#include "runtime/value/collection.h"
#include "runtime/value/order.h"

enum {
  MOST_STATES = 20000,
  MOST_STATES_IN_FULL = 1000000,
  MOST_STAGES = 12,
  MOST_ROWS = 20,
  WIDEST_DECISIONS = 100, /* bytes, of their names together */
  MOST_DECISIONS_WITH_SUMS = 4,
  MOST_BEST = 4,
};

/* ---- Dividing the states into stages ---- */

typedef enum Staging {
  BY_DECISIONS_MADE, /* every way to a state is as long as any other */
  BY_DECISIONS_LEFT, /* on the longest way to an end */
  IN_ONE_TABLE,      /* stages would have hardly more than a row each */
  NO_STAGES,
} Staging;

/* Stages are numbered in the order of the work, so the last is 0. */
typedef struct Stages {
  Staging staging;
  size_t count;
  size_t *of; /* by state */
} Stages;

/* Where play has ended, it does not matter after how many decisions. */
static bool number_by_depth(const Chart *chart, Stages *stages) {
  size_t count = chart->table.count, *depth = stages->of;
  for (size_t id = 0; id < count; id++)
    EACH_EDGE (at, &chart->graph.edges, id) {
      StateId target = chart->graph.edges.targets.items[at];
      if (target && !depth[target]) depth[target] = depth[id] + 1;
      if (depth[target] != depth[id] + 1 && chart->has_moves.items[target]) return false;
    }
  stages->count = 1;
  for (size_t id = 0; id < count; id++)
    if (chart->has_moves.items[id]) stages->count = depth[id] + 2;
  for (size_t id = 0; id < count; id++)
    depth[id] = chart->has_moves.items[id] ? stages->count - 1 - depth[id] : 0;
  return true;
}

static bool number_by_height(const Chart *chart, Stages *stages) {
  const Digraph *graph = &chart->graph.edges;
  Components components = components_find(graph);
  bool acyclic = true;
  for (size_t component = 0; acyclic && component < components.count; component++) {
    acyclic = !components_is_cyclic(&components, graph, component);
    size_t id = components.members[components.first[component]], height = chart->has_moves.items[id];
    EACH_EDGE (at, graph, id)
      if (stages->of[graph->targets.items[at]] >= height) height = stages->of[graph->targets.items[at]] + 1;
    stages->of[id] = height;
  }
  stages->count = stages->of[0] + 1;
  components_free(&components);
  return acyclic;
}

static Stages find_stages(const Chart *chart) {
  Stages stages = {.of = memory_zeroed(chart->table.count, sizeof *stages.of)};
  if (number_by_depth(chart, &stages)) return stages;
  stages.staging = BY_DECISIONS_LEFT;
  bool acyclic = number_by_height(chart, &stages);
  if (acyclic && 2 * chart->table.count > 3 * stages.count) return stages;
  memset(stages.of, 0, chart->table.count * sizeof *stages.of);
  return (Stages){acyclic ? IN_ONE_TABLE : NO_STAGES, 1, stages.of};
}

/* ---- One table ---- */

typedef struct StageTable {
  Report *report;
  Task *task;
  const StateList *states;
  StateRows rows;
  Excerpt excerpt;
  Value decisions; /* the set of those that are available in a row that is shown */
  size_t decision_columns;
  bool has_fractions; /* among the values */
  bool needs_remarks; /* some row is not terminal */
  Table *sheet;
  Moves moves;
  Ordinals best;
} StageTable;

static const Word *state_of(const StageTable *table, StateRow row) {
  return table->states->items + row.index * space_of(table->task->space)->words;
}

static bool look_for_fraction(StageTable *table, StateRow row) {
  Number total;
  bool ok = ask_value(table->task, state_of(table, row), &total);
  table->has_fractions |= !number_is_none(total) && !number_is_infinite(total) && !number_is_integer(total);
  number_release(total);
  return ok;
}

static bool choose_columns(StageTable *table) {
  Values decisions = {0};
  bool ok = true;
  for (size_t row = 0; ok && row < table->rows.list.count; row++) {
    if (!excerpt_shows(table->excerpt, row)) continue;
    ok = model_space_moves(table->task->space, table->rows.list.items[row].position, &table->moves) &&
         look_for_fraction(table, table->rows.list.items[row]);
    table->needs_remarks |= !table->moves.tree.terminal;
    for (size_t move = 0; ok && move < table->moves.decisions.count; move++)
      ARRAY_PUSH(&decisions, value_retain(table->moves.decisions.items[move]));
  }
  table->decisions = set_take(&decisions);
  size_t count = collection_count(table->decisions);
  size_t width = 0;
  for (size_t i = 0; i < count && width <= WIDEST_DECISIONS; i++)
    width += strlen(report_value(table->report, value_compound(table->decisions)->items[i])) + strlen("*  ");
  bool fits = width <= WIDEST_DECISIONS || table->report->options.full;
  table->decision_columns = fits ? count : 0;
  table->report->shortened |= !fits;
  return ok;
}

static void add_columns(StageTable *table) {
  table->sheet = document_table(table->report->document);
  policy_state_columns(&table->rows, table->sheet);
  for (size_t column = 0; column < table->decision_columns; column++) {
    table_column(table->sheet, ALIGN_RIGHT,
                 report_value(table->report, value_compound(table->decisions)->items[column]));
    if (!column) table_rule_column(table->sheet);
  }
  table_column(table->sheet, ALIGN_RIGHT, "f*");
  table_rule_column(table->sheet);
  if (table->has_fractions) table_column(table->sheet, ALIGN_RIGHT, "decimal");
  if (table->needs_remarks) table_column(table->sheet, ALIGN_LEFT, "best");
}

/* Takes the total. With an `amount` it shows how the total comes about: "3 + 8 = 11". */
static void add_total(StageTable *table, Number total, Number amount) {
  Report *report = table->report;
  Number value = ask_in_model_terms(table->task, total);
  if (number_is_none(amount) || number_is_infinite(value)) {
    table_cell(table->sheet, "%s", report_fraction(report, value));
  } else {
    Number rest = number_subtract(value, amount), size = number_abs(rest);
    table_cell(table->sheet, "%s %s %s = %s", report_fraction(report, amount),
               number_sign(rest) < 0 ? "-" : "+", report_fraction(report, size),
               report_fraction(report, value));
    number_release(rest);
    number_release(size);
  }
  number_release(value);
  number_release(total);
}

static bool add_decision_cell(StageTable *table, const Word *state, Value decision) {
  const Values *available = &table->moves.decisions;
  uint32_t move = 0;
  while (move < available->count && !value_equal(available->items[move], decision)) move++;
  if (move == available->count) {
    table_cell(table->sheet, "%s", "");
    return true;
  }
  Number total;
  if (!ask_move_value(table->task, state, move, &total)) return false;
  bool as_sum = table->decision_columns <= MOST_DECISIONS_WITH_SUMS && !ask_has_nature(table->task) &&
                space_of(table->task->space)->objective.total == TOTAL_SUM;
  add_total(table, total, as_sum ? moves_outcome(&table->moves, move)->amount : NUMBER_NONE);
  ARRAY_EACH (best, &table->best)
    if (*best == move) table_mark(table->sheet);
  return true;
}

static void add_best(StageTable *table) {
  Buffer text = {0};
  size_t count = table->best.count,
         shown = count <= MOST_BEST || table->report->options.full ? count : MOST_BEST - 1;
  for (size_t i = 0; i < shown; i++)
    buffer_format(&text, "%s%s", i ? ", " : "",
                  report_value(table->report, table->moves.decisions.items[table->best.items[i]]));
  if (shown < count) buffer_format(&text, " and %zu more", count - shown);
  table->report->shortened |= shown < count;
  table_cell(table->sheet, "%s",
             table->moves.tree.terminal     ? "(terminal)"
             : table->moves.decisions.count ? buffer_string(&text)
                                            : "(dead end)");
  buffer_free(&text);
}

static bool add_row(StageTable *table, StateRow row) {
  Task *task = table->task;
  const Word *state = state_of(table, row);
  if (!model_space_moves(task->space, row.position, &table->moves) || !ask_best(task, state, &table->best))
    return false;
  policy_state_cells(table->report, &table->rows, row.position, table->sheet);
  for (size_t column = 0; column < table->decision_columns; column++)
    if (!add_decision_cell(table, state, value_compound(table->decisions)->items[column])) return false;
  Number total;
  if (!ask_value(task, state, &total)) return false;
  Number value = ask_in_model_terms(task, total);
  add_total(table, total, NUMBER_NONE);
  if (table->has_fractions) table_cell(table->sheet, "%s", report_decimal(table->report, value));
  number_release(value);
  if (table->needs_remarks) add_best(table);
  return true;
}

static bool write_table(Report *report, Task *task, const StateList *states) {
  size_t count = states->count / space_of(task->space)->words;
  StageTable table = {.report = report,
                      .task = task,
                      .states = states,
                      .rows = policy_rows(task, states, count),
                      .excerpt = report_excerpt(report, count, MOST_ROWS)};
  bool ok = choose_columns(&table);
  add_columns(&table);
  for (size_t row = 0; ok && row < count; row++) {
    if (row == table.excerpt.head) table_gap(table.sheet, table.excerpt.tail - row, "states");
    if (excerpt_shows(table.excerpt, row)) ok = add_row(&table, table.rows.list.items[row]);
  }
  policy_free_rows(&table.rows);
  value_release(table.decisions);
  moves_free(&table.moves);
  ARRAY_FREE(&table.best);
  return ok;
}

/* ---- All of them ---- */

static void write_heading(Report *report, const Stages *stages, size_t stage) {
  if (stages->staging == NO_STAGES) {
    document_heading(report->document, "The solution of the equation");
    document_paragraph(report->document, "Play can return to a state, so there are no stages to work back "
                                         "through. In every row, f* is the best of the decisions' totals.");
  } else if (stages->staging == IN_ONE_TABLE) {
    document_heading(report->document, "The solution of the equation");
    document_paragraph(
        report->document,
        "Work back from where play ends: each row needs only the rows of the states that can follow it.");
  } else if (!stage) {
    document_heading(report->document, "Where play ends");
  } else if (stages->staging == BY_DECISIONS_MADE) {
    document_heading(report->document, "Stage %zu", stages->count - stage);
  } else {
    document_heading(report->document, "With up to %s to go", report_counted(report, stage, "decision"));
  }
}

static bool write_stages(Report *report, Task *task, const Chart *chart) {
  Stages stages = find_stages(chart);
  StateList *members = memory_zeroed(stages.count, sizeof *members);
  for (StateId id = 0; id < chart->table.count; id++) {
    /* The end that `finish` leads to is no state of the model's. */
    Value position = model_space_unpack(task->space, table_key(&chart->table, id));
    if (value_kind(position) == VALUE_POSITION)
      state_list_add(&members[stages.of[id]], table_key(&chart->table, id), chart->table.words);
    value_release(position);
  }
  Excerpt excerpt = report_excerpt(report, stages.count, MOST_STAGES);
  bool ok = true;
  for (size_t stage = 0; stage < stages.count; stage++) {
    if (ok && stage == excerpt.head)
      document_note(report->document, "… %s in between are left out.",
                    report_counted(report, excerpt.tail - stage, "stage"));
    if (ok && excerpt_shows(excerpt, stage) && members[stage].count) {
      write_heading(report, &stages, stage);
      ok = write_table(report, task, &members[stage]);
    }
    ARRAY_FREE(&members[stage]);
  }
  free(members);
  free(stages.of);
  return ok;
}

bool report_stages(Report *report, Value position) {
  /* An average is the same after any one decision, so its table would say nothing. */
  if (position_model(position)->objective.total == IR_TOTAL_AVERAGE) return true;
  Task task;
  task_open(&task, report->session, report->span, position, (SpaceOptions){0});
  size_t most = report->options.full ? MOST_STATES_IN_FULL : MOST_STATES;
  Chart chart = chart_draw(&task, most, true);
  bool ok = !chart.complete || write_stages(report, &task, &chart);
  if (!chart.complete && chart.table.count > most)
    document_note(
        report->document,
        "There are more than %s states, too many for tables. Smaller parameters would show the work.",
        document_count(report->document, most));
  else if (!chart.complete)
    document_note(report->document, "There are no tables, because the model has an error in a state that the "
                                    "answer does not need. Asking for its `states` shows it.");
  chart_free(&chart);
  task.context.method = NULL; /* showing the work is no part of it */
  task_close(&task);
  return ok;
}
