/* For --explain: the tables of a textbook's dynamic program, from the last stage back to the first. A model
   with cycles has no stages, and gets one table. A state of two numbers, or a cell, gets two-way tables. */
#include "runtime/report/model/rows.h"

enum {
  MOST_STATES = 20000,
  MOST_STATES_IN_FULL = 1000000,
  MOST_TWO_WAY_STATES = 1000,
  MOST_STAGES = 12,
  MOST_ROWS = 30,
};

static const TotalsColumns COLUMNS = {.value = "f*", .best = "best"};

/* Those rows that the table will show. */
static bool look_up_rows(StateRows *rows) {
  Excerpt excerpt = report_excerpt(rows->report, rows->list.count, MOST_ROWS);
  rows->are_optimal = true;
  for (size_t i = 0; i < rows->list.count; i++) {
    number_replace(&rows->list.items[i].value, NUMBER_NONE);
    if (excerpt_shows(excerpt, i) && !rows_look_up(rows, &rows->list.items[i], WANT_BEST | WANT_MOVE_VALUES))
      return false;
  }
  return true;
}

/* ---- Stage by stage ---- */

typedef ARRAY(StateRows) StageRows;

static void write_heading(Report *report, const Stages *stages, size_t stage, const char *constants) {
  Document *document = report->document;
  const char *title =
      !stage ? "At the end"
      : stages->staging == BY_DECISIONS_MADE
          ? document_format(document, "Stage %zu", stages->count - stage)
          : document_format(document, "With up to %s to go", report_counted(report, stage, "decision"));
  document_heading(document, *constants ? "%s (%s)" : "%s", title, constants);
}

/* Whether every state of the last stage is terminal, and adds nothing to the total. */
static bool check_trivial(StateRows *rows, bool *trivial) {
  Moves moves = {0};
  bool ok = true;
  *trivial = true;
  ARRAY_EACH (row, &rows->list) {
    ok = ok && (!*trivial || rows_list_moves(rows, row, &moves));
    *trivial = *trivial && row->terminal &&
               number_equal(moves.tree.terminal_amount, model_neutral_amount(position_model(row->position)));
  }
  moves_free(&moves);
  return ok;
}

/* Leaves the rows of a stage that is not shown empty. */
static bool list_stages(Report *report, const Solution *solution, const Result *result, Excerpt excerpt,
                        StageRows *stages) {
  ARRAY(size_t) *members = memory_zeroed(result->stages.count, sizeof *members);
  for (size_t i = 0; i < solution_state_count(solution, result); i++)
    if (excerpt_shows(excerpt, result->stages.of[i])) ARRAY_PUSH(&members[result->stages.of[i]], i);
  for (size_t stage = 0; stage < result->stages.count; stage++) {
    ARRAY_PUSH(stages, rows_of(report, solution, result, members[stage].items, members[stage].count));
    ARRAY_FREE(&members[stage]);
  }
  free(members);
  bool trivial, ok = check_trivial(stages->items, &trivial);
  if (trivial && stages->count > 1) rows_free(stages->items);
  ARRAY_EACH (rows, stages) ok = ok && look_up_rows(rows);
  ARRAY_EACH (rows, stages) ok = ok && totals_work_out(rows);
  return ok;
}

/* In a table of one row all variables are constant, so it hides only those that count the stages. */
static const char *hide_constants(StateRows *rows, uint64_t in_every_stage) {
  return rows_hide(rows, rows->list.count > 1 ? rows_constants(rows) : in_every_stage);
}

/* All stages have one layout. */
static void write_tables(Report *report, const Stages *numbering, Excerpt excerpt, const StageRows *stages) {
  uint64_t in_every_stage = UINT64_MAX;
  TotalsLayout layout = TOTALS_WIDE;
  ARRAY_EACH (rows, stages)
    if (rows->list.count) in_every_stage &= rows_constants(rows);
  ARRAY_EACH (rows, stages) {
    hide_constants(rows, in_every_stage);
    TotalsLayout own = rows->list.count ? totals_layout(rows, COLUMNS, false) : TOTALS_WIDE;
    if (own > layout) layout = own;
  }
  for (size_t stage = 0; stage < stages->count; stage++) {
    StateRows *rows = &stages->items[stage];
    if (stage == excerpt.head)
      document_note(report->document, "… %s in between are left out.",
                    report_counted(report, excerpt.tail - stage, "stage"));
    if (!rows->list.count) continue;
    write_heading(report, numbering, stage, hide_constants(rows, in_every_stage));
    totals_write(rows, COLUMNS, layout);
  }
}

static bool write_stages(Report *report, const Solution *solution, const Result *result) {
  Excerpt excerpt = report_excerpt(report, result->stages.count, MOST_STAGES);
  StageRows stages = {0};
  bool ok = list_stages(report, solution, result, excerpt, &stages);
  if (ok && stages.count > 1) {
    document_heading(report->document, "Backward induction");
    document_paragraph(report->document,
                       "Work back from the end. A decision's total is %s, and * marks the best.",
                       totals_in_words(report, solution, "f*"));
  }
  if (ok) write_tables(report, &result->stages, excerpt, &stages);
  ARRAY_EACH (rows, &stages) rows_free(rows);
  ARRAY_FREE(&stages);
  return ok;
}

/* ---- All states at once ---- */

static bool write_one_table(StateRows *rows, const char *lead) {
  if (!look_up_rows(rows) || !totals_work_out(rows)) return false;
  const char *constants = rows->list.count > 1 ? rows_hide(rows, rows_constants(rows)) : "";
  document_paragraph(rows->report->document, "%s A decision's total is %s, and * marks the best.%s%s%s", lead,
                     totals_in_words(rows->report, rows->solution, "f*"), *constants ? " In every row, " : "",
                     constants, *constants ? "." : "");
  totals_write(rows, COLUMNS, totals_layout(rows, COLUMNS, rows->solution->has_nature));
  return true;
}

static int compare_backwards(const void *a, const void *b) {
  return ((const StateRow *)a)->index < ((const StateRow *)b)->index ? 1 : -1;
}

/* The states of the plan, if there is one, from its end. */
static StateRows rows_of_plan(Report *report, const Solution *solution) {
  Result plan = {.states = solution->result.plan.states};
  StateRows rows = rows_of(report, solution, &plan, NULL, solution_state_count(solution, &plan));
  if (rows.list.count) qsort(rows.list.items, rows.list.count, sizeof *rows.list.items, compare_backwards);
  return rows;
}

/* The two-way table has shown the ends. */
static bool drop_ends(StateRows *plan) {
  size_t kept = 0;
  bool ok = true;
  ARRAY_EACH (row, &plan->list) {
    bool ended = false;
    ok = ok && moves_ended(plan->report->machine, plan->report->span, row->position, &ended);
    if (ended)
      rows_free_row(row);
    else
      plan->list.items[kept++] = *row;
  }
  plan->list.count = kept;
  return ok;
}

static bool write_two_way(TwoWay *two_way, const StateRows *plan) {
  StateRows *rows = two_way->rows;
  Document *document = rows->report->document;
  Pool on_plan = {0};
  ARRAY_EACH (row, &plan->list) {
    /* The table has each state in the form that `symmetry` gives it. */
    Value stored = position_reduce(plan->report->machine, row->position);
    if (value_is_none(stored)) break;
    pool_add(&on_plan, stored);
    value_release(stored);
  }
  bool ok = !plan->report->machine->error && rows_list_decisions(rows, two_way);
  ARRAY_EACH (row, &rows->list) {
    ok = ok && rows_look_up(rows, row, WANT_BEST);
    row->marked = pool_find(&on_plan, row->position) != NOT_FOUND;
  }
  pool_free(&on_plan);
  if (!ok) return false;
  document_paragraph(document, "The value f* of each state%s:",
                     plan->list.count && !document->is_worksheet ? ", with * along the plan" : "");
  two_way_values(two_way);
  document_paragraph(document, "The best decisions%s:", two_way_legend(two_way));
  two_way_policy(two_way, true);
  return true;
}

/* Stages by the decisions left would cut the two-way table into diagonals, so there it stands alone, and only
   the plan's entries are worked out. */
static bool write_solution(Report *report, const Solution *solution, const Result *result, bool has_two_way) {
  Staging staging = result->stages.staging;
  StateRows rows = rows_of(report, solution, result, NULL, solution_state_count(solution, result));
  StateRows plan = rows_of_plan(report, solution);
  TwoWay two_way = has_two_way ? (TwoWay){0} : two_way_of(&rows);
  bool only_plan = two_way.rows && plan.list.count && staging != BY_DECISIONS_MADE && !report->options.full;
  bool staged = !only_plan && (staging == BY_DECISIONS_MADE || staging == BY_DECISIONS_LEFT);
  bool ok = !staged || write_stages(report, solution, result);
  if (two_way.rows || !staged)
    document_heading(report->document, staged ? "All stages together" : "The solution of the equation");
  ok = ok && (!two_way.rows || write_two_way(&two_way, &plan));
  size_t first = report->document->blocks.count;
  if (ok && only_plan) {
    ok = drop_ends(&plan) && write_one_table(&plan, "Here is how the values along the plan come about.");
    document_answers_from(report->document, first);
  } else if (ok && !staged) {
    ok = write_one_table(&rows,
                         staging == NO_STAGES
                             ? "A state can come up again, so there are no stages to work back through."
                             : "Work back from the end: a row needs only the states that can follow it.");
  }
  two_way_free(&two_way);
  rows_free(&plan);
  rows_free(&rows);
  return ok;
}

bool report_two_way(Report *report, const Solution *solution) {
  Result result;
  bool ok = solution_look_up(solution, solution->subject,
                             (Request){.wants = WANT_STAGES, .most_states = MOST_TWO_WAY_STATES}, &result);
  StateRows rows = rows_of(report, solution, &result, NULL,
                           result.stages.count ? solution_state_count(solution, &result) : 0);
  StateRows plan = rows_of_plan(report, solution);
  TwoWay two_way = two_way_of(&rows);
  if (two_way.rows) document_heading(report->document, "The solution of the equation");
  ok = ok && (!two_way.rows || write_two_way(&two_way, &plan));
  two_way_free(&two_way);
  rows_free(&plan);
  rows_free(&rows);
  result_free(&result);
  return ok;
}

bool report_stages(Report *report, const Solution *solution, bool two_way) {
  /* An average is the same after any one decision, so its table would say nothing. */
  if (position_model(solution->subject)->objective.total == IR_TOTAL_AVERAGE) return true;
  Request request = {.wants = WANT_STAGES,
                     .most_states = report->options.full ? MOST_STATES_IN_FULL : MOST_STATES};
  Result result;
  bool ok = solution_look_up(solution, solution->subject, request, &result);
  if (result.stages.count)
    ok = ok && write_solution(report, solution, &result, two_way);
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
