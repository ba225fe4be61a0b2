/* For --explain: the tables of a textbook's dynamic program, from the last stage back to the first. Each has
   a row for each state, the total that each decision leads to, the best of them, f*, and the decisions that
   attain it. A model with cycles has no stages, and gets one table. */
#include "runtime/report/model/model.h"

#include "runtime/value/collection.h"

enum {
  MOST_STATES = 20000,
  MOST_STATES_IN_FULL = 1000000,
  MOST_STAGES = 12,
  MOST_ROWS = 20,
  WIDEST_DECISIONS = 100, /* bytes, of their names together */
  MOST_DECISIONS_WITH_SUMS = 4,
  MOST_BEST = 4,
};

/* ---- One table ---- */

typedef struct StageTable {
  Report *report;
  const Solution *solution;
  StateRows rows;
  Excerpt excerpt;
  Value decisions; /* the set of those that are available in a row that is shown */
  size_t decision_columns;
  bool has_fractions; /* among the values */
  bool needs_remarks; /* some row is not terminal */
  Table *table;
  Advice advice;
} StageTable;

static bool choose_columns(StageTable *stage) {
  Values decisions = {0};
  bool ok = true;
  for (size_t row = 0; ok && row < stage->rows.list.count; row++) {
    if (!excerpt_shows(stage->excerpt, row)) continue;
    ok = policy_advise(stage->report, stage->solution, stage->rows.list.items[row].position, &stage->advice);
    stage->has_fractions |= report_shows_bar(stage->report, stage->advice.value);
    stage->needs_remarks |= !stage->advice.moves.tree.terminal;
    for (size_t move = 0; ok && move < stage->advice.moves.decisions.count; move++)
      ARRAY_PUSH(&decisions, value_retain(stage->advice.moves.decisions.items[move]));
  }
  stage->decisions = set_take(&decisions);
  size_t count = collection_count(stage->decisions);
  size_t width = 0;
  for (size_t i = 0; i < count && width <= WIDEST_DECISIONS; i++)
    width += strlen(report_value(stage->report, value_compound(stage->decisions)->items[i])) + strlen("*  ");
  bool fits = width <= WIDEST_DECISIONS || stage->report->options.full;
  stage->decision_columns = fits ? count : 0;
  stage->report->shortened |= !fits;
  return ok;
}

static void add_columns(StageTable *stage) {
  stage->table = document_table(stage->report->document);
  policy_state_columns(&stage->rows, stage->table);
  for (size_t column = 0; column < stage->decision_columns; column++) {
    table_column(stage->table, ALIGN_RIGHT,
                 report_value(stage->report, value_compound(stage->decisions)->items[column]));
    if (!column) table_rule_column(stage->table);
  }
  table_column(stage->table, ALIGN_RIGHT, "f*");
  table_rule_column(stage->table);
  if (stage->has_fractions) table_column(stage->table, ALIGN_RIGHT, "decimal");
  if (stage->needs_remarks) table_column(stage->table, ALIGN_LEFT, "best");
}

/* With an `amount` it shows how the total comes about: "3 + 8 = 11". */
static void add_total(StageTable *stage, Number total, Number amount) {
  Report *report = stage->report;
  if (number_is_none(amount) || number_is_infinite(total)) {
    table_cell(stage->table, "%s", report_fraction(report, total));
    return;
  }
  Number rest = number_subtract(total, amount), size = number_abs(rest);
  table_cell(stage->table, "%s %s %s %s", report_term(report, amount), number_sign(rest) < 0 ? "-" : "+",
             report_term(report, size), report_equals(report, total));
  number_release(rest);
  number_release(size);
}

static void add_decision_cell(StageTable *stage, const Result *result, Value decision) {
  const Values *available = &stage->advice.moves.decisions;
  uint32_t move = 0;
  while (move < available->count && !value_equal(available->items[move], decision)) move++;
  if (move == available->count) {
    table_cell(stage->table, "%s", "");
    return;
  }
  bool as_sum = stage->decision_columns <= MOST_DECISIONS_WITH_SUMS && !stage->solution->has_nature &&
                position_model(stage->solution->subject)->objective.total == IR_TOTAL_SUM;
  add_total(stage, result->move_values.items[move],
            as_sum ? moves_outcome(&stage->advice.moves, move)->amount : NUMBER_NONE);
  ARRAY_EACH (best, &result->best)
    if (*best == move) table_mark(stage->table);
}

static void add_best(StageTable *stage, const Ordinals *best) {
  Buffer text = {0};
  size_t count = best->count,
         shown = count <= MOST_BEST || stage->report->options.full ? count : MOST_BEST - 1;
  for (size_t i = 0; i < shown; i++)
    buffer_format(&text, "%s%s", i ? ", " : "",
                  report_value(stage->report, stage->advice.moves.decisions.items[best->items[i]]));
  if (shown < count) buffer_format(&text, " and %zu more", count - shown);
  stage->report->shortened |= shown < count;
  table_cell(stage->table, "%s",
             stage->advice.moves.tree.terminal     ? "(terminal)"
             : stage->advice.moves.decisions.count ? buffer_string(&text)
                                                   : "(dead end)");
  buffer_free(&text);
}

static bool add_row(StageTable *stage, Value position) {
  Report *report = stage->report;
  Result result = {0};
  Request request = {.wants = WANT_BEST | (stage->decision_columns ? WANT_MOVE_VALUES : 0)};
  bool ok = moves_list(report->machine, report->span, position, &stage->advice.moves) &&
            solution_look_up(stage->solution, position, request, &result);
  if (ok) {
    policy_state_cells(report, &stage->rows, position, position, stage->table);
    for (size_t column = 0; column < stage->decision_columns; column++)
      add_decision_cell(stage, &result, value_compound(stage->decisions)->items[column]);
    add_total(stage, result.lower, NUMBER_NONE);
    if (stage->has_fractions) table_cell(stage->table, "%s", report_decimal(report, result.lower));
    if (stage->needs_remarks) add_best(stage, &result.best);
  }
  result_free(&result);
  return ok;
}

/* Takes the rows. */
static bool write_table(Report *report, const Solution *solution, StateRows rows) {
  StageTable stage = {.report = report,
                      .solution = solution,
                      .rows = rows,
                      .excerpt = report_excerpt(report, rows.list.count, MOST_ROWS)};
  bool ok = choose_columns(&stage);
  add_columns(&stage);
  for (size_t row = 0; ok && row < rows.list.count; row++)
    if (excerpt_row(stage.excerpt, stage.table, row, "states"))
      ok = add_row(&stage, rows.list.items[row].position);
  policy_free_rows(&stage.rows);
  value_release(stage.decisions);
  policy_free_advice(&stage.advice);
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

static bool write_stages(Report *report, const Solution *solution, const Result *result) {
  const Stages *stages = &result->stages;
  ARRAY(size_t) *members = memory_zeroed(stages->count, sizeof *members);
  for (size_t i = 0; i < solution_state_count(solution, result); i++) {
    /* The end that `finish` leads to is no state of the model's. */
    Value position = solution_position(solution, result, i);
    if (value_kind(position) == VALUE_POSITION) ARRAY_PUSH(&members[stages->of[i]], i);
    value_release(position);
  }
  Excerpt excerpt = report_excerpt(report, stages->count, MOST_STAGES);
  bool ok = true;
  for (size_t stage = 0; stage < stages->count; stage++) {
    if (ok && stage == excerpt.head)
      document_note(report->document, "… %s in between are left out.",
                    report_counted(report, excerpt.tail - stage, "stage"));
    if (ok && excerpt_shows(excerpt, stage) && members[stage].count) {
      write_heading(report, stages, stage);
      ok = write_table(report, solution,
                       policy_rows(solution, result, members[stage].items, members[stage].count));
    }
    ARRAY_FREE(&members[stage]);
  }
  free(members);
  return ok;
}

bool report_stages(Report *report, const Solution *solution) {
  /* An average is the same after any one decision, so its table would say nothing. */
  if (position_model(solution->subject)->objective.total == IR_TOTAL_AVERAGE) return true;
  Request request = {.wants = WANT_STAGES,
                     .most_states = report->options.full ? MOST_STATES_IN_FULL : MOST_STATES};
  Result result;
  bool ok = solution_look_up(solution, solution->subject, request, &result);
  if (result.stages.count)
    ok = ok && write_stages(report, solution, &result);
  else if (result.too_many_states)
    document_note(
        report->document,
        "There are more than %s states, too many for tables. Smaller parameters would show the work.",
        document_count(report->document, request.most_states));
  else
    document_note(report->document, "There are no tables, because the model has an error in a state that the "
                                    "answer does not need. Asking for its `states` shows it.");
  result_free(&result);
  return ok;
}
