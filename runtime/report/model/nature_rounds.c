/* The rounds of policy iteration and of value iteration, as a textbook tabulates them. */
#include "runtime/eval/position.h"
#include "runtime/report/model/nature.h"
#include "runtime/report/model/policy.h"
#include "runtime/solve/mdp/explain.h"

enum {
  MOST_STATES = 500,
  MOST_ROWS = 15,
  MOST_ROUNDS = 6,
  MOST_FULL_ROUNDS = 50,
  LONGEST_FRACTION_BITS = 40
};

typedef struct Lesson {
  Report *report;
  Document *document;
  Task task;
  const IrModel *model;
  bool average;
  Rounds rounds;
  StateRows rows;
  Excerpt excerpt;
  Moves *moves; /* of each row that is shown */
} Lesson;

/* Takes a total in the solvers' sign; NUMBER_NONE is infeasible. */
static void total_cell(const Lesson *lesson, Table *sheet, Number total, bool exactly) {
  Number shown = model_flip(lesson->model, number_is_none(total) ? NUMBER_INFINITY : total);
  exactly &= lesson->report->options.full || number_size(shown) <= LONGEST_FRACTION_BITS;
  table_cell(sheet, "%s", (exactly ? report_number : report_decimal)(lesson->report, shown));
  number_release(shown);
}

static void decision_cell(const Lesson *lesson, Table *sheet, size_t row, const Round *round) {
  uint32_t choice = round->choices[lesson->rows.list.items[row].index];
  table_cell(sheet, "%s",
             choice == NO_MOVE ? ""
                               : report_value(lesson->report, lesson->moves[row].decisions.items[choice]));
}

/* False if the row is left out. */
static bool start_row(const Lesson *lesson, Table *sheet, size_t row) {
  if (row == lesson->excerpt.head) table_gap(sheet, lesson->excerpt.tail - lesson->excerpt.head, "states");
  if (!excerpt_shows(lesson->excerpt, row)) return false;
  policy_state_cells(lesson->report, &lesson->rows, lesson->rows.list.items[row].position, sheet);
  return true;
}

/* ---- Policy iteration ---- */

/* Only the differences of biases matter, and by hand one sets the last to 0. Gives the bias to subtract. */
static Number origin_of_biases(const Lesson *lesson, const Round *round) {
  for (size_t row = lesson->rounds.count; row--;) {
    Number bias = round->biases[lesson->rows.list.items[row].index];
    if (!number_is_none(bias)) return bias;
  }
  return NUMBER_ZERO;
}

static void write_policy_round(const Lesson *lesson, const Round *round, const Round *next) {
  Table *sheet = document_table(lesson->document);
  policy_state_columns(&lesson->rows, sheet);
  table_column(sheet, ALIGN_LEFT, "policy");
  table_column(sheet, ALIGN_RIGHT, lesson->average ? "gain g" : "value f");
  if (lesson->average) table_column(sheet, ALIGN_RIGHT, "relative value f");
  if (next) table_column(sheet, ALIGN_LEFT, "improved to");
  Number origin = origin_of_biases(lesson, round);
  for (size_t row = 0; row < lesson->rounds.count; row++) {
    if (!start_row(lesson, sheet, row)) continue;
    size_t state = lesson->rows.list.items[row].index;
    decision_cell(lesson, sheet, row, round);
    total_cell(lesson, sheet, round->values[state], true);
    if (!number_is_none(round->biases[state])) {
      Number relative = number_subtract(round->biases[state], origin);
      total_cell(lesson, sheet, relative, true);
      number_release(relative);
    }
    if (next && next->choices[state] != round->choices[state]) decision_cell(lesson, sheet, row, next);
  }
}

static void write_policy_iteration(const Lesson *lesson) {
  const RoundList *policies = &lesson->rounds.policies;
  if (!policies->count) return;
  document_heading(lesson->document, "Policy iteration");
  document_paragraph(
      lesson->document,
      "Start with %s. In each round, solve the policy's equations%s, and then change its decision "
      "wherever another does strictly better by those values.",
      lesson->rounds.from_first_moves ? "the first feasible decision in each state"
                                      : "a policy that is sure to end",
      lesson->average ? " for g and f, with f = 0 in the last state" : "");
  for (size_t i = 0; i < policies->count; i++) {
    document_paragraph(lesson->document, "Round %zu:", i + 1);
    write_policy_round(lesson, &policies->items[i], i + 1 < policies->count ? &policies->items[i + 1] : NULL);
  }
  if (lesson->rounds.policy_settled)
    document_paragraph(lesson->document, "No decision does better, so these values are optimal.");
  else
    document_note(lesson->document, "The policy can still be improved; the later rounds are left out.");
  lesson->report->shortened |= !lesson->rounds.policy_settled && !lesson->report->options.full;
}

/* ---- Value iteration ---- */

static bool exact_cell(Lesson *lesson, Table *sheet, size_t state) {
  StateValue result;
  const Word *words = lesson->rounds.states.items + state * space_of(lesson->task.space)->words;
  if (!nature_ask_state(&lesson->task, words, &result)) return false;
  total_cell(lesson, sheet, result.value, false);
  number_release(result.value);
  return true;
}

static const char *limit_of_values(const Lesson *lesson) {
  if (lesson->average) return "In the long run each further step adds the gain g, on average.";
  if (lesson->model->objective.total != IR_TOTAL_SUM)
    return "They come to the exact values f* after finitely many rounds.";
  if (number_less(space_of(lesson->task.space)->objective.discount, NUMBER_ONE))
    return "They approach the exact values f*: each round multiplies the greatest error by the discount, or "
           "less.";
  return "They need not reach the exact values f*, which count only policies that end.";
}

static bool write_value_iteration(Lesson *lesson) {
  const RoundList *horizons = &lesson->rounds.horizons;
  if (!horizons->count) return true;
  bool summed = lesson->average || lesson->model->objective.total == IR_TOTAL_SUM;
  document_heading(lesson->document, "Value iteration");
  document_paragraph(
      lesson->document,
      "%s, each round puts the last round's values into the functional equation, so column fn has "
      "the best total %s n steps. %s",
      summed ? "From f0 = 0" : "With every state infeasible at first",
      summed ? "of at most" : "if play must end within", limit_of_values(lesson));
  Table *sheet = document_table(lesson->document);
  policy_state_columns(&lesson->rows, sheet);
  for (size_t i = 0; i < horizons->count; i++)
    table_column(sheet, ALIGN_RIGHT, document_format(lesson->document, "f%zu", i + 1));
  table_column(sheet, ALIGN_LEFT, document_format(lesson->document, "best for f%zu", horizons->count));
  table_column(sheet, ALIGN_RIGHT, lesson->average ? "g" : "f*");
  table_rule_column(sheet);
  for (size_t row = 0; row < lesson->rounds.count; row++) {
    if (!start_row(lesson, sheet, row)) continue;
    size_t state = lesson->rows.list.items[row].index;
    for (size_t i = 0; i < horizons->count; i++)
      total_cell(lesson, sheet, horizons->items[i].values[state], false);
    decision_cell(lesson, sheet, row, &ARRAY_LAST(horizons));
    if (!exact_cell(lesson, sheet, state)) return false;
  }
  if (lesson->rounds.values_settled)
    document_paragraph(lesson->document, "The last round changed nothing.");
  else
    document_note(lesson->document, "The later rounds are left out.");
  return true;
}

static bool write_lesson(Lesson *lesson) {
  size_t count = lesson->rounds.count;
  lesson->rows = policy_rows(&lesson->task, &lesson->rounds.states, count);
  lesson->excerpt = report_excerpt(lesson->report, count, MOST_ROWS);
  lesson->moves = memory_zeroed(count, sizeof *lesson->moves);
  bool going = true;
  for (size_t row = 0; going && row < count; row++)
    if (excerpt_shows(lesson->excerpt, row))
      going =
          model_space_moves(lesson->task.space, lesson->rows.list.items[row].position, &lesson->moves[row]);
  if (going) write_policy_iteration(lesson);
  going = going && write_value_iteration(lesson);
  for (size_t row = 0; row < count; row++) moves_free(&lesson->moves[row]);
  free(lesson->moves);
  policy_free_rows(&lesson->rows);
  return going;
}

static bool explain(Lesson *lesson) {
  Task *task = &lesson->task;
  bool full = lesson->report->options.full;
  StateValue result;
  if (!nature_ask_state(task, task->start, &result)) return false;
  number_release(result.value);
  if (!result.feasible || !nature_met_cycles(nature_of_task(task))) return true;
  if (!rounds_record(&task->context, task->start, full ? SIZE_MAX : MOST_STATES,
                     full ? MOST_FULL_ROUNDS : MOST_ROUNDS, &lesson->rounds))
    return false;
  if (lesson->rounds.too_large) {
    document_note(lesson->document, "The rounds of policy iteration are left out for more than %d states.",
                  MOST_STATES);
    lesson->report->shortened = true;
  }
  return !lesson->rounds.horizons.count || write_lesson(lesson);
}

bool report_nature_rounds(Report *report, Value position) {
  Lesson lesson = {report, report->document, .model = position_model(position)};
  lesson.average = lesson.model->objective.total == IR_TOTAL_AVERAGE;
  task_open(&lesson.task, report->session, report->span, position, (SpaceOptions){0});
  bool done = explain(&lesson);
  rounds_free(&lesson.rounds);
  lesson.task.context.method = NULL; /* this is no part of finding the value */
  task_close(&lesson.task);
  return done;
}
