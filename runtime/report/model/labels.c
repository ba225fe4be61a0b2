/* Dijkstra's algorithm and A*, step by step: the order in which states are settled, and the labels that each
   step gives out. A small network gets the table with a column for each state. */
#include "runtime/report/model/rows.h"

#include "lang/passes/story.h"
#include "runtime/engine/replay.h"

enum { MOST_STATES = 20000, MOST_STATES_IN_FULL = 1000000, MOST_STEPS = 30, MOST_COLUMNS = 12, GAP = 3 };
enum { MOST_REACHED = 12, MOST_ENDINGS = 6 };

typedef struct LabelTables {
  Report *report;
  const Solution *solution;
  const Result *result;
  const IrModel *model;
  bool a_star;
  size_t step_count;
  const Label **latest; /* by state, as far as the table has come */
} LabelTables;

static const char *name_of(const LabelTables *self, uint32_t state) {
  if (state == UINT32_MAX) return "";
  Value position = solution_position(self->solution, self->result, state);
  const char *name = state_name(self->report, self->solution->subject, position);
  value_release(position);
  return name;
}

/* These take numbers in the solver's sign. A label is made of steps alone. */
static const char *spent_text(const LabelTables *self, Number spent) {
  Number shown = model_flip_step(self->model, spent);
  const char *text = totals_number(self->report, shown);
  number_release(shown);
  return text;
}

static const char *total_text(const LabelTables *self, Number total) {
  Number shown = model_flip(self->model, number_is_none(total) ? NUMBER_INFINITY : total);
  const char *text = totals_number(self->report, shown);
  number_release(shown);
  return text;
}

/* "2 + 7 = 9", where amounts are added up. */
static const char *sum_text(const LabelTables *self, const Label *label) {
  if (self->model->objective.total != IR_TOTAL_SUM) return spent_text(self, label->spent);
  Number before = model_flip(self->model, self->latest[label->from]->spent),
         after = model_flip(self->model, label->spent);
  Number amount = number_subtract(after, before);
  const char *text = totals_sum(self->report, self->solution->subject, before, amount, after);
  number_release(before);
  number_release(after);
  number_release(amount);
  return text;
}

static void forget_labels(const LabelTables *self) {
  for (size_t i = 0; i < solution_state_count(self->solution, self->result); i++) self->latest[i] = NULL;
}

/* ---- A column for each state ---- */

static void add_label_cell(const LabelTables *self, Table *table, const Label *label, const Label *settled) {
  if (!label)
    table_cell(table, "%s", total_text(self, NUMBER_NONE));
  else if (label->settles && label != settled)
    table_cell(table, "%s", "");
  else if (label->from == UINT32_MAX)
    table_cell(table, "%s", spent_text(self, label->spent));
  else
    table_cell(table, "%s (%s)", spent_text(self, label->spent), name_of(self, label->from));
  if (label == settled) table_mark(table);
}

/* A row has the labels from which its step chooses. Adds nothing, and gives false, if it would be too wide.
 */
static bool write_columns(const LabelTables *self) {
  size_t count = solution_state_count(self->solution, self->result), step = 0, width = 0;
  if (self->a_star || count > MOST_COLUMNS) return false;
  StateRows states = rows_of(self->report, self->solution, self->result, NULL, count);
  /* The start comes first. */
  for (size_t i = states.list.count; i-- > 1;) {
    StateRow row = states.list.items[i];
    if (row.index) continue;
    states.list.items[i] = states.list.items[i - 1];
    states.list.items[i - 1] = row;
  }
  Table *table = document_table(self->report->document);
  table_column(table, ALIGN_RIGHT, "step");
  ARRAY_EACH (state, &states.list) table_column(table, ALIGN_RIGHT, name_of(self, (uint32_t)state->index));
  table_column(table, ALIGN_LEFT, "settled");
  table->columns.items[1].ruled = ARRAY_LAST(&table->columns).ruled = true;
  ARRAY_EACH (label, &self->result->labels) {
    self->latest[label->state] = label;
    if (!label->settles) continue;
    table_row(table);
    table_cell(table, "%zu", ++step);
    size_t first_answer = table->cells.count;
    ARRAY_EACH (state, &states.list) add_label_cell(self, table, self->latest[state->index], label);
    table_cell(table, "%s", name_of(self, label->state));
    if (step > 1) rows_answers_from(table, first_answer);
  }
  for (size_t i = 0; i < table->columns.count; i++) width += table_column_width(table, i, SIZE_MAX) + GAP;
  bool fits = width <= HANDOUT_WIDTH + 4 * GAP && states.list.count == count;
  self->report->document->blocks.count -= !fits;
  rows_free(&states);
  forget_labels(self);
  return fits;
}

/* ---- A line for each label ---- */

static Table *start_lines(const LabelTables *self) {
  Table *table = document_table(self->report->document);
  table_column(table, ALIGN_RIGHT, "step");
  table_column(table, ALIGN_LEFT, "settled");
  table_column(table, ALIGN_RIGHT, self->a_star ? "g + h" : "label");
  table_column(table, ALIGN_LEFT, "reaches");
  table_rule_column(table);
  table_column(table, ALIGN_RIGHT, self->a_star ? "g" : "new label");
  if (self->a_star) table_column(table, ALIGN_RIGHT, "h");
  if (self->a_star) table_column(table, ALIGN_RIGHT, "g + h");
  table_column(table, ALIGN_RIGHT, self->a_star ? "old g" : "old label");
  return table;
}

static void add_line(const LabelTables *self, Table *table, const Label *label, size_t step) {
  if (label->settles || !label[-1].settles) table_row(table);
  if (label->settles) {
    table_rule_row(table);
    table_cell(table, "%zu", step);
  }
  for (size_t i = 0; !label->settles && !label[-1].settles && i < 3; i++) table_cell(table, "%s", "");
  size_t first_answer = table->cells.count;
  table_cell(table, "%s", name_of(self, label->state));
  if (label->settles) {
    table_cell(table, "%s",
               self->a_star ? total_text(self, label->priority) : spent_text(self, label->spent));
  } else {
    const Label *old = self->latest[label->state];
    table_cell(table, "%s", sum_text(self, label));
    if (self->a_star) table_cell(table, "%s", total_text(self, label->estimate));
    if (self->a_star) table_cell(table, "%s", total_text(self, label->priority));
    table_cell(table, "%s", old ? spent_text(self, old->spent) : total_text(self, NUMBER_NONE));
  }
  rows_answers_from(table, first_answer);
}

/* How many states the step that starts here relabels. */
static size_t count_reached(const LabelTables *self, const Label *settling) {
  const Label *end = self->result->labels.items + self->result->labels.count, *label = settling + 1;
  while (label < end && !label->settles) label++;
  return (size_t)(label - settling) - 1;
}

static void write_lines(const LabelTables *self) {
  Excerpt excerpt = report_excerpt(self->report, self->step_count, MOST_STEPS);
  Table *table = start_lines(self);
  Excerpt reached = {0};
  size_t step = 0, line = 0;
  bool shown = false;
  ARRAY_EACH (label, &self->result->labels) {
    if (label->settles) shown = excerpt_row(excerpt, table, step++, "steps");
    if (label->settles && shown) {
      reached = report_excerpt(self->report, count_reached(self, label), MOST_REACHED);
      line = 0;
    }
    if (shown && (label->settles || excerpt_row(reached, table, line++, "states")))
      add_line(self, table, label, step);
    self->latest[label->state] = label;
  }
}

/* ---- All together ---- */

static void write_introduction(const LabelTables *self) {
  Document *document = self->report->document;
  IrObjective objective = self->model->objective;
  const char *best = objective.maximize ? "greatest" : "least";
  const char *total = objective.amount == IR_AMOUNT_STEPS ? "number of steps"
                      : objective.total == IR_TOTAL_SUM   ? plan_amount_name(objective)
                                                          : "total";
  document_heading(document, self->a_star ? "A* search" : "Dijkstra's algorithm");
  if (self->a_star)
    document_paragraph(
        document,
        "A state's label g is the %s %s found so far from the start to it, and h is its `bound` on the rest. "
        "Each step settles the open state with the %s g + h, and relabels the states that it reaches by a "
        "better way, which opens them.",
        best, total, best);
  else
    document_paragraph(document,
                       "A state's label is the %s %s found so far from the start to it. Each step settles "
                       "the state with the %s temporary label, which becomes permanent, and relabels the "
                       "states that it reaches by a better way.",
                       best, total, best);
  if (objective.total != IR_TOTAL_SUM)
    document_paragraph(document, "The total of a way is the %s of its steps' %ss%s.",
                       objective.total == IR_TOTAL_PRODUCT ? "product"
                       : objective.total == IR_TOTAL_MAX   ? "largest"
                                                           : "smallest",
                       plan_amount_name(objective),
                       self->a_star ? ", and g + h joins two totals in that way" : "");
}

static void write_notation(const LabelTables *self) {
  Buffer names = {0};
  uint32_t count = 0;
  for (uint32_t i = 0; i < self->model->state_count; i++)
    if (!state_is_for_show(self->model, i))
      buffer_format(&names, "%s%s", count++ ? ", " : "", self->model->states[i]->name);
  if (count > 1) document_paragraph(self->report->document, "A state is written as (%s).", names.bytes);
  buffer_free(&names);
}

/* A label leaves out what a terminal state adds. */
static bool write_endings(const LabelTables *self) {
  Report *report = self->report;
  Value start = self->solution->subject;
  Moves moves = {0};
  Buffer text = {0};
  size_t count = 0;
  bool ok = true;
  ARRAY_EACH (label, &self->result->labels) {
    if (!ok || !label->settles) continue;
    Value position = solution_position(self->solution, self->result, label->state);
    bool ended = false;
    ok = moves_ended(report->machine, report->span, position, &ended);
    ended = ok && ended && value_kind(position) == VALUE_POSITION;
    ok = ok && (!ended || moves_list(report->machine, report->span, position, &moves));
    value_release(position);
    if (!ok || !ended || number_equal(moves.tree.terminal_amount, model_neutral_amount(self->model)))
      continue;
    if (count++ >= MOST_ENDINGS && !report->options.full) continue;
    Number spent = model_flip_step(self->model, label->spent), amount = moves.tree.terminal_amount;
    Number total = replay_join(start, spent, amount);
    buffer_format(&text, "%s%s in %s", text.length ? "; " : "",
                  totals_sum(report, start, spent, amount, total), name_of(self, label->state));
    number_release(spent);
    number_release(total);
  }
  bool is_cut = count > MOST_ENDINGS && !report->options.full;
  report->shortened |= is_cut;
  if (count) {
    document_paragraph(report->document, "With the %s at the end, a plan comes to %s%s.",
                       plan_amount_name(self->model->objective), text.bytes, is_cut ? "; and so on" : "");
    document_answer(report->document);
  }
  buffer_free(&text);
  moves_free(&moves);
  return ok;
}

static void write_conclusion(const LabelTables *self) {
  Report *report = self->report;
  const Result *answer = &self->solution->result;
  if (self->result->too_many_states)
    document_note(report->document, "The later steps are left out.");
  else if (!answer->feasible)
    document_paragraph(report->document, "No state is left to settle, and none of them ends a plan.");
  else
    document_paragraph(report->document,
                       "No state that is still open can lead to a better plan than %s, so the search stops.",
                       document_fill_in(report->document, totals_number(report, answer->lower)));
}

bool report_labels(Report *report, const Solution *solution, bool *shown) {
  Method method = solution->result.method, asked = report_asked_method(report);
  if ((method != METHOD_DIJKSTRA && method != METHOD_A_STAR) || (asked && asked != method)) return true;
  Request request = {.method = method,
                     .wants = WANT_LABELS,
                     .most_states = report->options.full ? MOST_STATES_IN_FULL : MOST_STATES};
  Result result;
  bool ok = solution_look_up(solution, solution->subject, request, &result);
  LabelTables self = {report, solution, &result, position_model(solution->subject),
                      .a_star = method == METHOD_A_STAR};
  ARRAY_EACH (label, &result.labels) self.step_count += label->settles;
  *shown = ok && self.step_count;
  if (*shown) {
    self.latest = memory_zeroed(solution_state_count(solution, &result), sizeof(const Label *));
    write_introduction(&self);
    write_notation(&self);
    if (write_columns(&self))
      document_paragraph(
          report->document,
          "In brackets is the state that a label comes from, and * marks a label as it becomes permanent.");
    else
      write_lines(&self);
    ok = write_endings(&self);
    write_conclusion(&self);
    free(self.latest);
  }
  result_free(&result);
  return ok;
}
