/* The questions `plan`, `plans` and `ways`. */
#include "runtime/engine/answers.h"

#include "runtime/engine/replay.h"
#include "runtime/solve/paths/plan.h"
#include "runtime/solve/paths/ways.h"

#define SEE_THE_POLICY                                                                                       \
  "`best` gives the optimal decisions in one position, and `solve` shows the whole policy"

static bool check_possible(Task *task, Builtin question) {
  Machine *machine = task->session->machine;
  const IrModel *model = position_model(task->position);
  bool has_chance = false, has_adversary = false;
  if (model->kind == IR_MODEL) task_find_draws(task, &has_chance, &has_adversary);
  const char *objection = has_chance      ? "what happens next depends on chance"
                          : has_adversary ? "what happens next depends on the adversary"
                          : model->objective.total == IR_TOTAL_AVERAGE
                              ? "the process need not end, as it has a long-run average"
                              : NULL;
  if (objection) {
    machine_fail(machine, task->span, "`%s` is about fixed lists of decisions, but in `%s` %s",
                 builtin_name(question), model->name, objection);
    machine_help(machine, SEE_THE_POLICY);
  } else if (question != BUILTIN_PLAN && model->objective.total != IR_TOTAL_SUM) {
    machine_fail(machine, task->span, "`%s` needs amounts that are added up, but `%s` has `%s`",
                 builtin_name(question), model->name, machine_quote(machine, model->objective.span));
    machine_help(machine, "`plan` gives one optimal plan");
  }
  return !machine->error;
}

/* ---- One plan ---- */

static Value refuse_infeasible(Task *task) {
  Machine *machine = task->session->machine;
  Infeasibility why;
  if (!infeasible_explain(task, &why)) return VALUE_NONE;
  machine_fail(machine, task->span, "there is no plan, because %s is infeasible",
               machine_show(machine, task->position));
  diagnostic_context(machine->error, "%s", why.example ? why.example : why.reason);
  return VALUE_NONE;
}

static void refuse_main_line(Task *task, const Plan *line, Value decisions) {
  Machine *machine = task->session->machine;
  const Compound *list = value_compound(decisions);
  const char *last =
      task_show_state(task, line->states.items + line->states.count - task->context.space->words);
  if (line->end == PLAN_MEETS_CHANCE)
    machine_fail(machine, task->span, "there is no fixed plan, because chance decides what follows %s in %s",
                 machine_show(machine, list->items[list->count - 1]), last);
  else
    machine_fail(
        machine, task->span,
        "there is no plan, because best play never ends: it goes round a cycle, and after %s is back in %s",
        machine_show(machine, decisions), last);
  machine_help(machine, "`best(p)` gives the best decisions in any one position");
}

static Value one_plan(Task *task, const Result *result) {
  if (!result->feasible) return refuse_infeasible(task);
  Value decisions = replay_plan(task->space, task->position, result);
  if (value_is_none(decisions) || result->plan.end == PLAN_ENDS) return decisions;
  refuse_main_line(task, &result->plan, decisions);
  value_release(decisions);
  return VALUE_NONE;
}

/* ---- All plans ---- */

/* Replays the plan, and gives a name to each of its moves that has none yet. */
static bool name_moves(Task *task, const Result *result, const PlanCursor *plan, Value *names) {
  Replay replay = replay_start(task->session->machine, task->span, task->position);
  size_t made = 0;
  for (; made < plan->count && replay_move(&replay, result->all_plans->moves.items[plan->items[made]].move);
       made++)
    value_replace(&names[plan->items[made]], value_retain(replay.decision));
  if (made == plan->count) replay_end(&replay);
  bool confirmed = replay_confirm(&replay, task->space, result->lower);
  replay_free(&replay);
  return confirmed;
}

/* Millions of plans may be made of a few moves, so a plan is replayed only if it has a move that is new. */
static Value list_plans(Task *task, const Result *result) {
  const AllPlans *all = result->all_plans;
  Value *names = memory_zeroed(all->moves.count, sizeof *names);
  Values plans = {0};
  PlanCursor plan = {0};
  bool ok = true, more = true;
  for (all_plans_first(all, &plan); ok && more; more = all_plans_next(all, &plan)) {
    bool is_new = !plan.count;
    ARRAY_EACH (move, &plan) is_new |= value_is_none(names[*move]);
    ok = (!is_new || name_moves(task, result, &plan, names)) &&
         machine_spend(task->session->machine, task->span, 1 + plan.count);
    Values decisions = {0};
    for (size_t i = 0; ok && i < plan.count; i++) ARRAY_PUSH(&decisions, value_retain(names[plan.items[i]]));
    ARRAY_PUSH(&plans, list_take(&decisions));
  }
  value_release_all(names, all->moves.count);
  free(names);
  ARRAY_FREE(&plan);
  if (ok) return list_take(&plans);
  values_free(&plans);
  return VALUE_NONE;
}

static Value all_plans(Task *task, const Result *result) {
  Machine *machine = task->session->machine;
  Number count = result->all_plans->count;
  if (!number_sign(count)) return list_take(&(Values){0});
  if (number_is_infinite(count)) {
    machine_fail(
        machine, task->span,
        "%s has infinitely many optimal plans, because they can go round a cycle that changes no total",
        machine_show(machine, task->position));
    return machine_help(machine, "`plan` gives one of them");
  }
  if (machine_allow_elements(machine, task->span, number_to_double(count))) return list_plans(task, result);
  return machine_help(machine, "`ways` counts the optimal plans without listing them");
}

static Value answer(Task *task, Builtin question, const Result *result) {
  Machine *machine = task->session->machine;
  bool has_plan =
      question == BUILTIN_PLAN ? result->plan.steps.count > 0 : number_sign(result->all_plans->count) > 0;
  if (result->feasible && !has_plan) {
    machine_fail(machine, task->span, "%s has no optimal plan that ends: it is best to go on for ever",
                 machine_show(machine, task->position));
    return machine_help(machine, SEE_THE_POLICY);
  }
  if (question == BUILTIN_WAYS) return value_of_number(number_retain(result->all_plans->count));
  return question == BUILTIN_PLAN ? one_plan(task, result) : all_plans(task, result);
}

/* Finding the plans in order to count them builds on earlier questions. So it comes first, but gets only so
   much work. If that is not enough, this sets `count`. */
static bool find_or_count(Task *task, Result *result, Number *count) {
  enum { MOST_EXPANSIONS = 1 << 15 };
  const Request request = {.wants = WANT_ALL_PLANS};
  SolveContext *context = &task->context;
  if (!ways_can_count(context->space) || session_method(task->session) || context->most_expansions ||
      (context->space->reduce && task->session->settings.verify))
    return task_solve(task, task->start, request, result);
  context->most_expansions = context->expansions + (context->budget->eager ? 1 : MOST_EXPANSIONS);
  bool solved = task_solve(task, task->start, request, result);
  context->most_expansions = 0;
  if (solved || context->failure != FAILURE_BUDGET || context->budget->overrun) return solved;
  context->failure = FAILURE_NONE;
  result_free(result);
  Space plain = model_space_plain(task->space);
  return ways_count(context, &plain, task->start, count) &&
         (!number_is_none(*count) || task_solve(task, task->start, request, result));
}

Value plans_answer(Task *task, Builtin question) {
  Result result = {0};
  Number count = NUMBER_NONE;
  Request request = {.wants = question == BUILTIN_PLAN ? WANT_PLAN : WANT_ALL_PLANS};
  bool solved = check_possible(task, question) &&
                (question == BUILTIN_WAYS ? find_or_count(task, &result, &count)
                                          : task_solve(task, task->start, request, &result));
  Value value = !solved                 ? VALUE_NONE
                : number_is_none(count) ? answer(task, question, &result)
                                        : value_of_number(count);
  result_free(&result);
  return value;
}
