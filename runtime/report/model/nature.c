#include "runtime/report/model/nature.h"

#include "runtime/engine/model/chart.h"
#include "runtime/engine/model/infeasible.h"
#include "runtime/engine/model/plans.h"
#include "runtime/eval/position.h"
#include "runtime/report/model/plan.h"
#include "runtime/report/model/policy.h"

enum { MOST_RIVALS = 5 };

/* The report on one position. */
typedef struct Account {
  Report *report;
  Document *document;
  Json *fields;
  const char *title;
  const IrModel *model;
  Task task;
  bool has_chance, has_adversary;
  Number value; /* borrowed; in the model's sign */
} Account;

/* ---- The value ---- */

/* "expected discounted cost", "steps in the worst case" */
static const char *name_of_value(const Account *account) {
  static const char *const amounts[] = {"number of steps", "cost", "reward"};
  static const char *const totals[] = {"", "largest ", "smallest ", "product of ", "average "};
  const Space *space = space_of(account->task.space);
  IrObjective objective = account->model->objective;
  bool average = objective.total == IR_TOTAL_AVERAGE;
  return document_format(account->document, "%s%s%s%s%s%s", account->has_adversary ? "worst-case " : "",
                         account->has_chance && !average ? "expected " : "",
                         number_less(space->objective.discount, NUMBER_ONE) ? "discounted " : "",
                         totals[objective.total], amounts[objective.amount],
                         average                               ? " per step"
                         : objective.total == IR_TOTAL_PRODUCT ? "s"
                                                               : "");
}

/* The results may hold the states of other starts too. */
static uint64_t count_states(Task *task) {
  const Nature *nature = nature_of_task(task);
  if (nature_had_one_start(nature, task->start)) return nature_state_count(nature);
  Chart chart = chart_draw(task, nature_state_count(nature), false);
  uint64_t count = chart.complete ? chart.table.count : nature_state_count(nature);
  chart_free(&chart);
  return count;
}

static void write_headline(Account *account, bool feasible) {
  Report *report = account->report;
  const SolveContext *context = &account->task.context;
  uint64_t states = count_states(&account->task);
  const char *method =
      document_format(account->document, "%s, %s", context->method, report_counted(report, states, "state"));
  if (feasible)
    document_headline(account->document, method, "%s: %s %s", account->title, name_of_value(account),
                      report_number(report, account->value));
  else
    document_headline(account->document, method, "%s: infeasible", account->title);
  json_number(account->fields, "value", account->value);
  json_bool(account->fields, "feasible", feasible);
  json_text(account->fields, "method", context->method);
  json_count(account->fields, "states", states);
}

/* ---- An infeasible model ---- */

static bool write_obstacle(Account *account) {
  Infeasibility why;
  if (!infeasible_explain_nature(&account->task, &why)) return false;
  document_paragraph(account->document, "It has no solution: %s. %s", why.reason, why.example);
  if (why.advice) document_paragraph(account->document, "%s", why.advice);
  json_text(account->fields, "reason", document_format(account->document, "%s. %s", why.reason, why.example));
  machine_warn(account->report->machine, account->report->span, "%s is infeasible: %s", account->title,
               why.reason);
  return true;
}

/* ---- The policy ---- */

static void write_opening(Account *account, const Advice *advice, const MoveValues *values) {
  Report *report = account->report;
  const Value *decisions = advice->moves.decisions.items;
  Json *best = json_array(account->fields, "best");
  Buffer rivals = {0};
  size_t count = 0;
  for (uint32_t move = 0; move < values->count; move++) {
    if (!values->items[move].best) continue;
    json_value(best, NULL, decisions[move]);
    if (move != advice->choice && (++count <= MOST_RIVALS || report->options.full))
      buffer_format(&rivals, "%s%s", count > 1 ? ", " : "", report_value(report, decisions[move]));
  }
  if (count > MOST_RIVALS && !report->options.full) {
    report->shortened = true;
    buffer_format(&rivals, " and %s", report_counted(report, count - MOST_RIVALS, "other"));
  }
  if (count) buffer_add(&rivals, count > 1 ? " keep the value too." : " keeps the value too.");
  json_value(account->fields, "decision", decisions[advice->choice]);
  document_paragraph(account->document, "Start with %s%s%s", report_value(report, decisions[advice->choice]),
                     count ? "; " : ".", document_take(account->document, &rivals));
}

static bool write_policy(Account *account) {
  Report *report = account->report;
  Task *task = &account->task;
  if (nature_needs_memory(nature_of_task(task))) {
    document_note(account->document,
                  "No policy is shown: the best decision may depend on the amounts met so far, "
                  "and not only on the state.");
    return true;
  }
  if (report->options.json) return policy_json(task, json_array(account->fields, "policy"));
  bool drawn = false;
  bool branches = account->has_chance || account->has_adversary;
  if (branches && !policy_tree(report, task, &drawn)) return false;
  if (!drawn && !policy_table(report, task)) return false;
  if (!drawn && model_space_met_symmetry(task->space))
    document_note(account->document, "Each row stands for all the states that `symmetry` makes like it.");
  return true;
}

static bool write_advice(Account *account) {
  Task *task = &account->task;
  Advice advice = {0};
  MoveValues values = {0};
  const char *picture = NULL;
  bool going = policy_advise(task, task->position, &advice) && nature_ask_moves(task, task->start, &values) &&
               report_picture(account->report, task->position, &picture);
  if (picture) document_preformatted(account->document, picture);
  if (going && advice.choice == NO_MOVE) {
    document_paragraph(account->document, "Play has already ended.");
  } else if (going) {
    write_opening(account, &advice, &values);
    going = write_policy(account);
  }
  nature_free_moves(&values);
  policy_free_advice(&advice);
  return going;
}

bool report_nature_position(Report *report, const char *title, Value position, Number value, Json *fields,
                            bool *rests_on_symmetry) {
  Account account = {report, report->document, fields, title, position_model(position), .value = value};
  task_open(&account.task, report->session, report->span, position, (SpaceOptions){0});
  StateValue result = {0};
  bool has_plan = false;
  bool going = nature_ask_state(&account.task, account.task.start, &result);
  if (going) {
    const Nature *nature = nature_of_task(&account.task);
    account.has_chance = account.model->has_chance || nature_met_draw(nature, OUTCOME_CHANCE);
    account.has_adversary = account.model->has_adversary || nature_met_draw(nature, OUTCOME_ADVERSARY);
    write_headline(&account, result.feasible);
    going = result.feasible ? plans_exist(&account.task, &has_plan) : write_obstacle(&account);
  }
  if (going && result.feasible && (!has_plan || report->options.json)) going = write_advice(&account);
  *rests_on_symmetry = model_space_met_symmetry(account.task.space);
  account.task.context.method = NULL; /* the work was counted when the value was asked for */
  task_close(&account.task);
  number_release(result.value);
  return going && (!has_plan || report_plan(report, position, fields));
}
