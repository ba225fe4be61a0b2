/* An optimal policy in a report: its first decision, and a table or JSON for the states that it reaches. */
#include "runtime/report/model/model.h"

enum {
  MOST_RIVALS = 5,
  MOST_ROWS = 40,
  MOST_SORTED = 20000, /* of more states, only the nearest are looked at */
};

bool policy_advise(Report *report, const Solution *solution, Value position, Advice *advice) {
  Result result;
  bool solved = solution_look_up(solution, position, (Request){0}, &result);
  number_replace(&advice->value, number_retain(result.lower));
  advice->choice = result.choice;
  result_free(&result);
  return solved && moves_list(report->machine, report->span, position, &advice->moves);
}

void policy_free_advice(Advice *advice) {
  number_release(advice->value);
  moves_free(&advice->moves);
}

/* ---- The table ---- */

/* Neighbouring states with one decision. */
typedef struct Run {
  Value first, last; /* borrowed */
  Value decision;
  Number value; /* of the first */
} Run;

typedef ARRAY(Run) Runs;

static bool list_runs(Report *report, const Solution *solution, const StateRows *rows, Runs *runs) {
  Advice advice = {0};
  for (size_t i = 0; i < rows->list.count; i++) {
    Value position = rows->list.items[i].position;
    if (!policy_advise(report, solution, position, &advice)) break;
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
  policy_state_columns(rows, table);
  table_column(table, ALIGN_LEFT, "decision");
  if (with_values) table_column(table, ALIGN_RIGHT, "value");
  if (fractions) table_column(table, ALIGN_RIGHT, "decimal");
  for (size_t i = 0; i < runs->count; i++) {
    const Run *run = &runs->items[i];
    if (!excerpt_row(excerpt, table, i, "rows")) continue;
    policy_state_cells(report, rows, run->first, run->last, table);
    table_cell(table, "%s", report_value(report, run->decision));
    if (fractions) table_cell(table, "%s", report_fraction(report, run->value));
    if (with_values) table_cell(table, "%s", report_decimal(report, run->value));
  }
}

static bool write_table(Report *report, const Solution *solution, const Result *policy) {
  size_t count = solution_state_count(solution, policy);
  bool nearest = count > MOST_SORTED && !report->options.full;
  StateRows rows = policy_rows(solution, policy, NULL, nearest ? MOST_ROWS : count);
  Runs runs = {0};
  bool listed = list_runs(report, solution, &rows, &runs);
  if (listed) {
    bool joined = !report->options.full && rows.model && runs.count > MOST_ROWS && join_runs(&runs);
    report->shortened |= nearest || joined;
    document_paragraph(report->document, "The optimal policy, in %s%s that it can reach:",
                       nearest     ? "the nearest of the "
                       : count > 1 ? "the "
                                   : "the only state",
                       count > 1 ? report_counted(report, count, "state") : "");
    write_runs(report, &rows, &runs,
               !joined && position_model(solution->subject)->objective.total != IR_TOTAL_AVERAGE);
  }
  ARRAY_EACH (run, &runs) release_run(run);
  ARRAY_FREE(&runs);
  policy_free_rows(&rows);
  return listed;
}

static bool write_json(Report *report, const Solution *solution, const Result *policy, Json *array) {
  Advice advice = {0};
  bool going = true;
  for (size_t at = 0; going && at < solution_state_count(solution, policy); at++) {
    Value position = solution_position(solution, policy, at);
    going = policy_advise(report, solution, position, &advice);
    if (going) {
      const IrModel *model = position_model(position);
      Json *rule = json_object(array, NULL);
      json_text(rule, "model", model->name);
      Json *state = json_object(rule, "state");
      for (uint32_t i = 0; i < model->state_count; i++)
        json_value(state, model->states[i]->name, value_compound(position)->items[i]);
      if (position_key(position) != position_key(solution->subject)) json_value(rule, "position", position);
      json_value(rule, "decision", advice.moves.decisions.items[advice.choice]);
      json_number(rule, "value", advice.value);
    }
    value_release(position);
  }
  policy_free_advice(&advice);
  return going;
}

/* ---- All together ---- */

static void write_opening(Report *report, const Result *result, const Value *decisions, Json *fields) {
  Json *best = json_array(fields, "best");
  Buffer rivals = {0};
  size_t count = 0;
  ARRAY_EACH (move, &result->best) {
    json_value(best, NULL, decisions[*move]);
    if (*move != result->choice && (++count <= MOST_RIVALS || report->options.full))
      buffer_format(&rivals, "%s%s", count > 1 ? ", " : "", report_value(report, decisions[*move]));
  }
  if (count > MOST_RIVALS && !report->options.full) {
    report->shortened = true;
    buffer_format(&rivals, " and %s", report_counted(report, count - MOST_RIVALS, "other"));
  }
  if (count) buffer_add(&rivals, count > 1 ? " keep the value too." : " keeps the value too.");
  json_value(fields, "decision", decisions[result->choice]);
  document_paragraph(report->document, "Start with %s%s%s", report_value(report, decisions[result->choice]),
                     count ? "; " : ".", document_take(report->document, &rivals));
}

static bool write_rules(Report *report, const Solution *solution, Json *fields) {
  bool is_json = report->options.json;
  if (!is_json && (solution->has_chance || solution->has_adversary) && policy_tree(report, solution))
    return true;
  Result policy = {0};
  bool ok = !report->machine->error &&
            solution_look_up(solution, solution->subject, (Request){.wants = WANT_POLICY}, &policy) &&
            (is_json ? write_json(report, solution, &policy, json_array(fields, "policy"))
                     : write_table(report, solution, &policy));
  result_free(&policy);
  if (solution->result.rests_on & RESTS_ON_SYMMETRY)
    document_note(report->document, "Each row stands for all the states that `symmetry` makes like it.");
  return ok;
}

bool report_policy(Report *report, const Solution *solution, Json *fields) {
  const Result *result = &solution->result;
  Moves moves = {0};
  Picture *picture = NULL;
  bool ok = moves_list(report->machine, report->span, solution->subject, &moves) &&
            report_picture(report, solution->subject, &picture);
  document_show(report->document, picture);
  if (ok && result->choice != NO_MOVE) write_opening(report, result, moves.decisions.items, fields);
  moves_free(&moves);
  if (result->choice == NO_MOVE)
    document_paragraph(report->document, "Play has already ended.");
  else if (result->needs_memory)
    document_note(report->document, "No policy is shown: the best decision may depend on the amounts met so "
                                    "far, and not only on the state.");
  else
    ok = ok && write_rules(report, solution, fields);
  return ok;
}
