/* An optimal policy in a report: its first decision, and a table or JSON for the states that it reaches. */
#include "runtime/report/model/rows.h"

#include "lang/passes/story.h"
#include "runtime/report/words.h"

enum {
  MOST_RIVALS = 5,
  MOST_ROWS = 40,
  MOST_SURVEYED = 2500, /* for two-way tables and rules, which need every state */
  MOST_ROWS_WITH_RULES = 20,
  MOST_SORTED = 20000, /* of more states, only the nearest are looked at */
};

/* Fills in the row's value, and gives the decision that the policy takes, borrowed; VALUE_NONE on an error.
 */
static Value advise(const StateRows *rows, StateRow *row, Moves *moves) {
  Report *report = rows->report;
  bool ok = rows_look_up(rows, row, 0) && moves_name(report->machine, report->span, row->position, moves);
  return ok ? moves->decisions.items[row->chosen.items[0]] : VALUE_NONE;
}

static const char *name_policy(const Solution *solution) {
  return solution->result.error > 0 ? "A nearly optimal policy" : "The optimal policy";
}

/* ---- The table ---- */

/* Neighbouring states with one decision. */
typedef struct Run {
  Value first, last; /* borrowed */
  Value decision;
  Number value;      /* of the first */
  const char *label; /* NULL unless the model gives one */
} Run;

typedef ARRAY(Run) Runs;

static bool list_runs(const StateRows *rows, Runs *runs) {
  Moves moves = {0};
  ARRAY_EACH (row, &rows->list) {
    Value decision = advise(rows, row, &moves);
    if (value_is_none(decision)) break;
    ARRAY_PUSH(runs, {row->position, row->position, value_retain(decision), number_retain(row->value),
                      report_label(rows->report, (NamedMove){row->position, decision, PLAYER_LEFT})});
  }
  moves_free(&moves);
  return runs->count == rows->list.count;
}

static void release_run(const Run *run) {
  value_release(run->decision);
  number_release(run->value);
}

static bool continues(const Run *run, const Run *next) {
  return value_equal(run->decision, next->decision) && report_same_label(run->label, next->label) &&
         rows_are_neighbours(run->last, next->first);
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
  bool any = false, all_exact = true;
  for (size_t i = 0; i < runs->count; i++) {
    if (!excerpt_shows(excerpt, i)) continue;
    any |= report_shows_bar(report, runs->items[i].value);
    all_exact &= report_is_exact(report, runs->items[i].value);
  }
  return any && all_exact;
}

static void write_runs(Report *report, const StateRows *rows, const Runs *runs, bool with_values) {
  Excerpt excerpt = report_excerpt(report, runs->count, MOST_ROWS);
  bool fractions = with_values && shows_fractions(report, runs, excerpt);
  Table *table = document_table(report->document);
  rows_add_columns(rows, table);
  table_column(table, ALIGN_LEFT, "decision");
  if (with_values) table_column(table, ALIGN_RIGHT, "value");
  if (fractions) table_column(table, ALIGN_RIGHT, "decimal");
  for (size_t i = 0; i < runs->count; i++) {
    const Run *run = &runs->items[i];
    if (!excerpt_row(excerpt, table, i, "rows")) continue;
    rows_add_cells(rows, run->first, run->last, table);
    size_t first_answer = table->cells.count;
    table_cell(table, "%s", report_move(report, (NamedMove){run->first, run->decision, PLAYER_LEFT}));
    if (fractions) table_cell(table, "%s", report_fraction(report, run->value));
    if (with_values) table_cell(table, "%s", report_decimal(report, run->value));
    rows_answers_from(table, first_answer);
  }
}

static bool write_table(Report *report, const Solution *solution, const Result *policy) {
  size_t count = solution_state_count(solution, policy);
  bool nearest = count > MOST_SORTED && !report->options.full;
  StateRows rows = rows_of(report, solution, policy, NULL, nearest ? MOST_ROWS : count);
  Runs runs = {0};
  bool listed = list_runs(&rows, &runs);
  if (listed) {
    bool joined = !report->options.full && rows.model && runs.count > MOST_ROWS && join_runs(&runs);
    report->shortened |= nearest || joined;
    const char *constants = rows.list.count > 1 ? rows_hide(&rows, rows_constants(&rows)) : "";
    document_paragraph(report->document, "%s, in %s%s that it can reach%s%s:", name_policy(solution),
                       nearest     ? "the nearest of the "
                       : count > 1 ? "the "
                                   : "the only state",
                       count > 1 ? report_counted(report, count, "state") : "",
                       *constants ? ", all with " : "", constants);
    write_runs(report, &rows, &runs,
               !joined && position_model(solution->subject)->objective.total != IR_TOTAL_AVERAGE);
    if (joined) document_answer(report->document);
  }
  ARRAY_EACH (run, &runs) release_run(run);
  ARRAY_FREE(&runs);
  rows_free(&rows);
  return listed;
}

static bool write_json(Report *report, const Solution *solution, const Result *policy, Json *array) {
  StateRows rows = {report, .solution = solution};
  Moves moves = {0};
  bool going = true;
  for (size_t at = 0; going && at < solution_state_count(solution, policy); at++) {
    StateRow row = {.position = solution_position(solution, policy, at)};
    Value position = row.position, decision = advise(&rows, &row, &moves);
    going = !value_is_none(decision);
    if (going) {
      const IrModel *model = position_model(position);
      Json *rule = json_object(array, NULL);
      json_text(rule, "model", model->name);
      Json *state = json_object(rule, "state");
      for (uint32_t i = 0; i < model->state_count; i++)
        json_value(state, model->states[i]->name, value_compound(position)->items[i]);
      if (position_key(position) != position_key(solution->subject)) json_value(rule, "position", position);
      json_value(rule, "decision", decision);
      json_number(rule, "value", row.value);
    }
    rows_free_row(&row);
  }
  moves_free(&moves);
  return going;
}

/* ---- The policy in every state ---- */

/* Without a discount, decisions that tie may together go round for ever, so only the policy's own is shown.
 */
static bool write_two_way(const TwoWay *two_way) {
  StateRows *rows = two_way->rows;
  Document *document = rows->report->document;
  Value start = rows->solution->subject;
  bool ok = true, with_ties = number_less(position_instance(start)->discount, NUMBER_ONE);
  ARRAY_EACH (row, &rows->list) ok = ok && rows_look_up(rows, row, with_ties ? WANT_BEST : 0);
  if (!ok) return false;
  document_paragraph(document, "%s%s:", name_policy(rows->solution), two_way_legend(two_way));
  two_way_policy(two_way, true);
  if (position_model(start)->objective.total == IR_TOTAL_AVERAGE) return true;
  document_paragraph(document, "The value of each state:");
  two_way_values(two_way);
  return true;
}

/* Sets `*ruled` if rules could sum the policy up. */
static bool write_summary(StateRows *rows, TwoWay *two_way, bool *ruled) {
  uint32_t varying[2];
  if (!rows->model || rows_varying(rows, varying) > 2) return true;
  bool ok = rows_list_decisions(rows, two_way);
  ARRAY_EACH (row, &rows->list) ok = ok && rows_look_up(rows, row, 0);
  size_t first = rows->report->document->blocks.count;
  *ruled = ok && rules_write(rows, rows->solution->result.error > 0
                                       ? "In the states that can occur, a nearly optimal policy is"
                                       : "In the states that can occur, an optimal policy is");
  document_answers_from(rows->report->document, first);
  return ok;
}

static bool write_reached(Report *report, const Solution *solution, Json *fields, bool ruled) {
  Result policy;
  bool ok = solution_look_up(solution, solution->subject, (Request){.wants = WANT_POLICY}, &policy);
  bool needless =
      ruled && !report->options.full && solution_state_count(solution, &policy) > MOST_ROWS_WITH_RULES;
  report->shortened |= needless && position_model(solution->subject)->objective.total != IR_TOTAL_AVERAGE;
  ok = ok && (report->options.json ? write_json(report, solution, &policy, json_array(fields, "policy"))
                                   : needless || write_table(report, solution, &policy));
  result_free(&policy);
  if (solution->result.rests_on & RESTS_ON_SYMMETRY &&
      !symmetry_is_for_show(position_model(solution->subject)))
    document_note(report->document, "Each row stands for all the states that `symmetry` makes like it.");
  return ok;
}

/* A map is better than a tree, and a tree better than other tables. */
static bool write_for_people(Report *report, const Solution *solution, bool *is_two_way) {
  Result every = {0};
  bool surveyed =
      solution->result.state_count <= MOST_SURVEYED && !(solution->result.rests_on & RESTS_ON_SYMMETRY);
  bool ok = !surveyed || solution_look_up(solution, solution->subject,
                                          (Request){.wants = WANT_POLICY | WANT_EVERY_STATE}, &every);
  StateRows rows = rows_of(report, solution, &every, NULL, solution_state_count(solution, &every));
  TwoWay two_way = two_way_of(&rows);
  bool may_be_tree = solution->result.exact && (solution->has_chance || solution->has_adversary) &&
                     !(two_way.rows && two_way.of_cells) &&
                     position_model(solution->subject)->objective.total != IR_TOTAL_AVERAGE;
  if (ok && !(may_be_tree && policy_tree(report, solution))) {
    bool ruled = false;
    *is_two_way = two_way.rows;
    ok = !report->machine->error && write_summary(&rows, &two_way, &ruled) &&
         (two_way.rows ? write_two_way(&two_way) : write_reached(report, solution, NULL, ruled));
  }
  two_way_free(&two_way);
  rows_free(&rows);
  result_free(&every);
  return ok;
}

/* ---- All together ---- */

static const char *name_opening(Report *report, const Solution *solution, Value decision) {
  return report->options.json ? ""
                              : report_move(report, (NamedMove){solution->subject, decision, PLAYER_LEFT});
}

static void write_opening(Report *report, const Solution *solution, const Value *decisions, Json *fields) {
  const Result *result = &solution->result;
  Json *best = result->exact ? json_array(fields, "best") : NULL; /* an estimate cannot tell ties */
  Buffer rivals = {0};
  size_t count = 0;
  ARRAY_EACH (move, &result->best) {
    json_value(best, NULL, decisions[*move]);
    if (*move != result->choice && (++count <= MOST_RIVALS || report->options.full))
      buffer_format(&rivals, "%s%s", count > 1 ? ", " : "", name_opening(report, solution, decisions[*move]));
  }
  if (count > MOST_RIVALS && !report->options.full) {
    report->shortened = true;
    buffer_format(&rivals, " and %s", report_counted(report, count - MOST_RIVALS, "other"));
  }
  if (count) buffer_add(&rivals, count > 1 ? " keep the value too." : " keeps the value too.");
  json_value(fields, "decision", decisions[result->choice]);
  document_paragraph(report->document, "Start with %s%s%s",
                     name_opening(report, solution, decisions[result->choice]), count ? "; " : ".",
                     document_take(report->document, &rivals));
  document_answer(report->document);
}

bool report_policy(Report *report, const Solution *solution, Json *fields, bool *two_way) {
  const Result *result = &solution->result;
  Moves moves = {0};
  Picture *picture = NULL;
  bool ok = moves_name(report->machine, report->span, solution->subject, &moves) &&
            report_picture(report, solution->subject, &picture);
  document_show(report->document, picture);
  if (ok && result->choice != NO_MOVE) write_opening(report, solution, moves.decisions.items, fields);
  moves_free(&moves);
  if (result->choice == NO_MOVE && !report->options.json)
    report_tell(report, report_ending(report, solution->subject));
  if (result->choice == NO_MOVE)
    document_paragraph(report->document, "The start is a terminal state.");
  else if (result->needs_memory)
    document_note(report->document, "No policy is shown: the best decision may depend on the amounts met so "
                                    "far, and not only on the state.");
  else
    ok = ok && (report->options.json ? write_reached(report, solution, fields, false)
                                     : write_for_people(report, solution, two_way));
  return ok;
}
