#include "runtime/report/model/policy.h"

#include "runtime/eval/position.h"
#include "runtime/solve/mdp/explain.h"
#include "runtime/value/order.h"

enum {
  MOST_ROWS = 40,
  MOST_SORTED = 20000, /* of more states, only the nearest are looked at */
  LONGEST_FRACTION = 20,
};

bool policy_advise(Task *task, Value position, Advice *advice) {
  Word *state = memory_new(space_of(task->space)->words, sizeof *state);
  model_space_pack(task->space, position, state);
  StateValue result;
  bool solved = nature_ask_state(task, state, &result);
  free(state);
  if (!solved) return false;
  number_replace(&advice->value, model_flip(position_model(task->position), result.value));
  number_release(result.value);
  advice->choice = result.choice;
  return result.choice == NO_MOVE || model_space_moves(task->space, position, &advice->moves);
}

void policy_free_advice(Advice *advice) {
  number_release(advice->value);
  moves_free(&advice->moves);
}

/* ---- Rows ---- */

static int compare_rows(const void *a, const void *b) {
  return value_order(((const StateRow *)a)->position, ((const StateRow *)b)->position);
}

StateRows policy_rows(Task *task, const StateList *states, size_t count) {
  StateRows rows = {.model = position_model(task->position)};
  if (!rows.model->state_count) rows.model = NULL;
  for (size_t i = 0; i < count; i++) {
    const Word *state = states->items + i * space_of(task->space)->words;
    ARRAY_PUSH(&rows.list, {model_space_unpack(task->space, state), i});
    if (model_space_is_interned(task->space, state)) rows.model = NULL;
  }
  if (count) qsort(rows.list.items, count, sizeof *rows.list.items, compare_rows);
  return rows;
}

void policy_free_rows(StateRows *rows) {
  ARRAY_EACH (row, &rows->list) value_release(row->position);
  ARRAY_FREE(&rows->list);
}

void policy_state_columns(const StateRows *rows, Table *sheet) {
  if (!rows->model) table_column(sheet, ALIGN_LEFT, "position");
  for (uint32_t i = 0; rows->model && i < rows->model->state_count; i++) {
    bool numeric = value_is_number(value_compound(rows->list.items[0].position)->items[i]);
    table_column(sheet, numeric ? ALIGN_RIGHT : ALIGN_LEFT, rows->model->states[i]->name);
  }
}

/* A row for the positions from `first` to `last`, which differ at most in the last variable. */
static void range_cells(Report *report, const StateRows *rows, Value first, Value last, Table *sheet) {
  table_row(sheet);
  if (!rows->model) table_cell(sheet, "%s", report_value(report, first));
  for (uint32_t i = 0; rows->model && i < rows->model->state_count; i++) {
    Value from = value_compound(first)->items[i], to = value_compound(last)->items[i];
    if (value_equal(from, to))
      table_cell(sheet, "%s", report_value(report, from));
    else
      table_cell(sheet, "%s..%s", report_value(report, from), report_value(report, to));
  }
}

void policy_state_cells(Report *report, const StateRows *rows, Value position, Table *sheet) {
  range_cells(report, rows, position, position, sheet);
}

/* ---- The table ---- */

/* Neighbouring states with one decision. */
typedef struct Run {
  Value first, last; /* borrowed */
  Value decision;
  Number value; /* of the first */
} Run;

typedef ARRAY(Run) Runs;

static bool list_runs(Task *task, const StateRows *rows, Runs *runs) {
  Advice advice = {0};
  for (size_t i = 0; i < rows->list.count; i++) {
    Value position = rows->list.items[i].position;
    if (!policy_advise(task, position, &advice)) break;
    ARRAY_PUSH(runs, {position, position, value_retain(advice.moves.decisions.items[advice.choice]),
                      number_retain(advice.value)});
  }
  policy_free_advice(&advice);
  return runs->count == rows->list.count;
}

static void release_run(const Run *run) {
  value_release(run->decision);
  number_release(run->value);
}

static bool continues(const Run *run, const Run *next) {
  const Compound *a = value_compound(run->last), *b = value_compound(next->first);
  size_t last = a->count - 1;
  return value_equal(run->decision, next->decision) && value_all_equal(a->items, b->items, last) &&
         value_is_small(a->items[last]) && value_is_small(b->items[last]) &&
         value_small(b->items[last]) == value_small(a->items[last]) + 1;
}

/* Joins the runs if that halves their number, as it does for a policy with a threshold. */
static bool join_runs(Runs *runs) {
  size_t joints = 0, kept = 1;
  for (size_t i = 1; i < runs->count; i++) joints += continues(&runs->items[i - 1], &runs->items[i]);
  if (2 * joints < runs->count) return false;
  for (size_t i = 1; i < runs->count; i++) {
    if (continues(&runs->items[kept - 1], &runs->items[i])) {
      runs->items[kept - 1].last = runs->items[i].last;
      release_run(&runs->items[i]);
    } else {
      runs->items[kept++] = runs->items[i];
    }
  }
  runs->count = kept;
  return true;
}

/* Whether the fractions are worth a column beside their decimals. */
static bool shows_fractions(Report *report, const Runs *runs, Excerpt excerpt) {
  bool any = false, all_short = true;
  for (size_t i = 0; i < runs->count; i++) {
    if (!excerpt_shows(excerpt, i)) continue;
    any |= !number_is_integer(runs->items[i].value) && !number_is_infinite(runs->items[i].value);
    all_short &= number_size(runs->items[i].value) <= 3 * (size_t)LONGEST_FRACTION;
  }
  report->shortened |= any && !all_short && !report->options.full;
  return any && (all_short || report->options.full);
}

static void write_runs(Report *report, const StateRows *rows, const Runs *runs, bool with_values) {
  Excerpt excerpt = report_excerpt(report, runs->count, MOST_ROWS);
  bool fractions = with_values && shows_fractions(report, runs, excerpt);
  Table *sheet = document_table(report->document);
  policy_state_columns(rows, sheet);
  table_column(sheet, ALIGN_LEFT, "decision");
  if (with_values) table_column(sheet, ALIGN_RIGHT, "value");
  if (fractions) table_column(sheet, ALIGN_RIGHT, "decimal");
  for (size_t i = 0; i < runs->count; i++) {
    const Run *run = &runs->items[i];
    if (i == excerpt.head) table_gap(sheet, excerpt.tail - excerpt.head, "rows");
    if (!excerpt_shows(excerpt, i)) continue;
    range_cells(report, rows, run->first, run->last, sheet);
    table_cell(sheet, "%s", report_value(report, run->decision));
    if (fractions) table_cell(sheet, "%s", report_fraction(report, run->value));
    if (with_values) table_cell(sheet, "%s", report_decimal(report, run->value));
  }
}

static bool write_table(Report *report, Task *task, const StateList *states) {
  size_t count = states->count / space_of(task->space)->words;
  bool nearest = count > MOST_SORTED && !report->options.full;
  StateRows rows = policy_rows(task, states, nearest ? MOST_ROWS : count);
  Runs runs = {0};
  bool listed = list_runs(task, &rows, &runs);
  if (listed) {
    bool joined = !report->options.full && rows.model && runs.count > MOST_ROWS && join_runs(&runs);
    report->shortened |= nearest || joined;
    document_paragraph(report->document, "The optimal policy, in %s%s that it can reach:",
                       nearest     ? "the nearest of the "
                       : count > 1 ? "the "
                                   : "the only state",
                       count > 1 ? report_counted(report, count, "state") : "");
    write_runs(report, &rows, &runs,
               !joined && position_model(task->position)->objective.total != IR_TOTAL_AVERAGE);
  }
  ARRAY_EACH (run, &runs) release_run(run);
  ARRAY_FREE(&runs);
  policy_free_rows(&rows);
  return listed;
}

bool policy_table(Report *report, Task *task) {
  StateList states = {0};
  bool done = nature_policy_states(nature_of_task(task), &task->context, task->start, &states) &&
              write_table(report, task, &states);
  ARRAY_FREE(&states);
  return done;
}

bool policy_json(Task *task, Json *array) {
  StateList states = {0};
  Advice advice = {0};
  bool going = nature_policy_states(nature_of_task(task), &task->context, task->start, &states);
  for (size_t at = 0; going && at < states.count; at += space_of(task->space)->words) {
    Value position = model_space_unpack(task->space, states.items + at);
    going = policy_advise(task, position, &advice);
    if (going) {
      const IrModel *model = position_model(position);
      Json *rule = json_object(array, NULL);
      json_text(rule, "model", model->name);
      Json *state = json_object(rule, "state");
      for (uint32_t i = 0; i < model->state_count; i++)
        json_value(state, model->states[i]->name, value_compound(position)->items[i]);
      if (position_key(position) != position_key(task->position)) json_value(rule, "position", position);
      json_value(rule, "decision", advice.moves.decisions.items[advice.choice]);
      json_number(rule, "value", advice.value);
    }
    value_release(position);
  }
  policy_free_advice(&advice);
  ARRAY_FREE(&states);
  return going;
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
