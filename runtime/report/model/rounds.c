/* The rounds of policy iteration and of value iteration, as a textbook tabulates them. */
#include "runtime/report/model/model.h"

enum {
  MOST_STATES = 500,
  MOST_ROWS = 15,
  MOST_ROUNDS = 6,
  MOST_FULL_ROUNDS = 50,
};

typedef struct RoundTables {
  Report *report;
  Document *document;
  const Solution *solution;
  const IrModel *model;
  bool average;
  Rounds rounds; /* borrowed */
  StateRows rows;
  Excerpt excerpt;
  Advice *advice; /* of each row that is shown */
} RoundTables;

/* Takes a total in the solvers' sign; NUMBER_NONE is infeasible. */
static void total_cell(const RoundTables *work, Table *table, Number total, bool exactly) {
  Number shown = model_flip(work->model, number_is_none(total) ? NUMBER_INFINITY : total);
  table_cell(table, "%s", (exactly ? report_number : report_decimal)(work->report, shown));
  number_release(shown);
}

static void decision_cell(const RoundTables *work, Table *table, size_t row, const Round *round) {
  uint32_t choice = round->choices[work->rows.list.items[row].index];
  table_cell(table, "%s",
             choice == NO_MOVE ? ""
                               : report_value(work->report, work->advice[row].moves.decisions.items[choice]));
}

/* False if the row is left out. */
static bool start_row(const RoundTables *work, Table *table, size_t row) {
  if (!excerpt_row(work->excerpt, table, row, "states")) return false;
  Value position = work->rows.list.items[row].position;
  policy_state_cells(work->report, &work->rows, position, position, table);
  return true;
}

/* ---- Policy iteration ---- */

/* Only the differences of biases matter, and by hand one sets the last to 0. Gives the bias to subtract. */
static Number origin_of_biases(const RoundTables *work, const Round *round) {
  for (size_t row = work->rounds.count; row--;) {
    Number bias = round->biases[work->rows.list.items[row].index];
    if (!number_is_none(bias)) return bias;
  }
  return NUMBER_ZERO;
}

static void write_policy_round(const RoundTables *work, const Round *round, const Round *next) {
  Table *table = document_table(work->document);
  policy_state_columns(&work->rows, table);
  table_column(table, ALIGN_LEFT, "policy");
  table_column(table, ALIGN_RIGHT, work->average ? "gain g" : "value f");
  if (work->average) table_column(table, ALIGN_RIGHT, "relative value f");
  if (next) table_column(table, ALIGN_LEFT, "improved to");
  Number origin = origin_of_biases(work, round);
  for (size_t row = 0; row < work->rounds.count; row++) {
    if (!start_row(work, table, row)) continue;
    size_t state = work->rows.list.items[row].index;
    decision_cell(work, table, row, round);
    total_cell(work, table, round->values[state], true);
    if (!number_is_none(round->biases[state])) {
      Number relative = number_subtract(round->biases[state], origin);
      total_cell(work, table, relative, true);
      number_release(relative);
    }
    if (next && next->choices[state] != round->choices[state]) decision_cell(work, table, row, next);
  }
}

static void write_policy_iteration(const RoundTables *work) {
  const RoundList *policies = &work->rounds.policies;
  if (!policies->count) return;
  document_heading(work->document, "Policy iteration");
  document_paragraph(
      work->document,
      "Start with %s. In each round, solve the policy's equations%s, and then change its decision "
      "wherever another does strictly better by those values.",
      work->rounds.from_first_moves ? "the first feasible decision in each state"
                                    : "a policy that is sure to end",
      work->average ? " for g and f, with f = 0 in the last state" : "");
  for (size_t i = 0; i < policies->count; i++) {
    document_paragraph(work->document, "Round %zu:", i + 1);
    write_policy_round(work, &policies->items[i], i + 1 < policies->count ? &policies->items[i + 1] : NULL);
  }
  if (work->rounds.policy_settled)
    document_paragraph(work->document, "No decision does better, so these values are optimal.");
  else
    document_note(work->document, "The policy can still be improved; the later rounds are left out.");
  work->report->shortened |= !work->rounds.policy_settled && !work->report->options.full;
}

/* ---- Value iteration ---- */

static const char *limit_of_values(const RoundTables *work) {
  if (work->average) return "In the long run each further step adds the gain g, on average.";
  if (work->model->objective.total != IR_TOTAL_SUM)
    return "They come to the exact values f* after finitely many rounds.";
  if (number_less(position_instance(work->solution->subject)->discount, NUMBER_ONE))
    return "They approach the exact values f*: each round multiplies the greatest error by the discount, or "
           "less.";
  return "They need not reach the exact values f*, which count only policies that end.";
}

static void write_value_iteration(const RoundTables *work) {
  const RoundList *horizons = &work->rounds.horizons;
  bool summed = work->average || work->model->objective.total == IR_TOTAL_SUM;
  document_heading(work->document, "Value iteration");
  document_paragraph(
      work->document,
      "%s, each round puts the last round's values into the functional equation, so column fn has "
      "the best total %s n steps. %s",
      summed ? "From f0 = 0" : "With every state infeasible at first",
      summed ? "of at most" : "if play must end within", limit_of_values(work));
  Table *table = document_table(work->document);
  policy_state_columns(&work->rows, table);
  for (size_t i = 0; i < horizons->count; i++)
    table_column(table, ALIGN_RIGHT, document_format(work->document, "f%zu", i + 1));
  table_column(table, ALIGN_LEFT, document_format(work->document, "best for f%zu", horizons->count));
  table_column(table, ALIGN_RIGHT, work->average ? "g" : "f*");
  table_rule_column(table);
  for (size_t row = 0; row < work->rounds.count; row++) {
    if (!start_row(work, table, row)) continue;
    size_t state = work->rows.list.items[row].index;
    for (size_t i = 0; i < horizons->count; i++)
      total_cell(work, table, horizons->items[i].values[state], false);
    decision_cell(work, table, row, &ARRAY_LAST(horizons));
    table_cell(table, "%s", report_decimal(work->report, work->advice[row].value));
  }
  if (work->rounds.values_settled)
    document_paragraph(work->document, "The last round changed nothing.");
  else
    document_note(work->document, "The later rounds are left out.");
}

static bool write_tables(RoundTables *work, const Result *result) {
  size_t count = work->rounds.count;
  work->rows = policy_rows(work->solution, result, NULL, count);
  work->excerpt = report_excerpt(work->report, count, MOST_ROWS);
  work->advice = memory_zeroed(count, sizeof *work->advice);
  bool going = true;
  for (size_t row = 0; going && row < count; row++)
    if (excerpt_shows(work->excerpt, row))
      going = policy_advise(work->report, work->solution, work->rows.list.items[row].position,
                            &work->advice[row]);
  if (going) write_policy_iteration(work);
  if (going) write_value_iteration(work);
  for (size_t row = 0; row < count; row++) policy_free_advice(&work->advice[row]);
  free(work->advice);
  policy_free_rows(&work->rows);
  return going;
}

bool report_rounds(Report *report, const Solution *solution) {
  bool full = report->options.full;
  Request request = {.wants = WANT_ROUNDS,
                     .most_states = full ? SIZE_MAX : MOST_STATES,
                     .most_rows = full ? MOST_FULL_ROUNDS : MOST_ROUNDS};
  Result result;
  bool done = solution_look_up(solution, solution->subject, request, &result);
  if (result.too_many_states) {
    document_note(report->document, "The rounds of policy iteration are left out for more than %d states.",
                  MOST_STATES);
    report->shortened = true;
  }
  RoundTables work = {report, report->document, solution, position_model(solution->subject),
                      .rounds = result.rounds};
  work.average = work.model->objective.total == IR_TOTAL_AVERAGE;
  done = done && (!result.rounds.horizons.count || write_tables(&work, &result));
  result_free(&result);
  return done;
}
