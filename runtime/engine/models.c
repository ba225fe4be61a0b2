#include "runtime/engine/models.h"

#include "runtime/engine/model/ask.h"
#include "runtime/engine/model/infeasible.h"
#include "runtime/engine/model/plans.h"
#include "runtime/eval/position.h"
#include "runtime/value/collection.h"
#include "runtime/value/order.h"

/* ---- One position ---- */

static Value total_as_value(const Task *task, bool ok, Number total) {
  Value value = ok ? value_of_number(ask_in_model_terms(task, total)) : VALUE_NONE;
  number_release(total);
  return value;
}

static Value value_of_start(Task *task) {
  Number total;
  bool ok = ask_value(task, task->start, &total);
  if (ok && number_is_none(total) && ask_has_nature(task) && !task->outer) {
    Session *session = task->session;
    value_replace(&session->infeasible.position, value_retain(task->position));
    session->infeasible.policy = model_space_options(task->space).policy;
    session->infeasible.span = task->span;
  }
  return total_as_value(task, ok, total);
}

static Value value_of_decision(Task *task, Value decision) {
  Moves moves = {0};
  bool ok = model_space_moves(task->space, task->position, &moves);
  uint32_t move = 0;
  while (ok && move < moves.decisions.count && !value_equal(moves.decisions.items[move], decision)) move++;
  if (ok && move == moves.decisions.count)
    ok = moves_refuse(task->session->machine, task->span, task->position, decision, VALUE_NONE);
  moves_free(&moves);
  Number total = NUMBER_NONE;
  ok = ok && ask_move_value(task, task->start, move, &total);
  return total_as_value(task, ok, total);
}

static Value best_decisions(Task *task) {
  Ordinals best = {0};
  Moves moves = {0};
  Values decisions = {0};
  bool ok = ask_best(task, task->start, &best) && model_space_moves(task->space, task->position, &moves);
  for (size_t i = 0; ok && i < best.count; i++)
    ARRAY_PUSH(&decisions, value_retain(moves.decisions.items[best.items[i]]));
  moves_free(&moves);
  ARRAY_FREE(&best);
  return ok ? list_take(&decisions) : VALUE_NONE;
}

/* A list of the one decision, or an empty one. */
static Value chosen_decisions(Task *task) {
  uint32_t move;
  if (!ask_choice(task, task->start, &move)) return VALUE_NONE;
  if (move == NO_MOVE) return list_take(&(Values){0});
  Value decision = sequential_decision(task, task->start, move);
  return value_is_none(decision) ? VALUE_NONE : list_of(&decision, 1);
}

static Value one_plan(Task *task) {
  Plan plan = {0};
  Value decisions = plans_one(task, &plan);
  plan_free(&plan);
  return decisions;
}

static Value answer_in_task(Task *task, Builtin question, Value decision) {
  switch (question) {
  case BUILTIN_BEST: return best_decisions(task);
  case BUILTIN_CHOICE: return chosen_decisions(task);
  case BUILTIN_PLAN: return one_plan(task);
  case BUILTIN_PLANS: return plans_all(task);
  case BUILTIN_WAYS: return plans_count(task);
  default: return value_is_none(decision) ? value_of_start(task) : value_of_decision(task, decision);
  }
}

/* `choice` is a policy, a decision or VALUE_NONE. */
static Value answer_for_position(Session *session, Span span, Builtin question, Value position,
                                 Value choice) {
  const IrPolicy *policy =
      !value_is_none(choice) && value_kind(choice) == VALUE_POLICY ? value_policy(choice) : NULL;
  if (!policy && !verify_position(session, span, position)) return VALUE_NONE;
  Task task;
  task_open(&task, session, span, position, (SpaceOptions){.policy = policy});
  Value answer = answer_in_task(&task, question, policy ? VALUE_NONE : choice);
  task_close(&task);
  return answer;
}

/* ---- Sums ---- */

static bool check_policy_applies(const Call *call, const Value *parts, size_t count) {
  const IrPolicy *policy = value_policy(call->arguments[1]);
  for (size_t i = 0; i < count; i++)
    if (position_model(parts[i]) == policy->model || position_model(parts[i])->has_become) return true;
  machine_fail(call->machine, call_span(call, 1), "`%s` is a policy for `%s`, but this is a position of `%s`",
               policy->name, policy->model->name, position_model(parts[0])->name);
  return false;
}

/* In a sum a decision is (part, decision). */
static bool find_deciding_part(const Call *call, size_t count, size_t *part, Value *decision) {
  Value choice = call->arguments[1];
  if (count == 1) {
    *part = 0;
    *decision = value_retain(choice);
    if (value_kind(choice) == VALUE_DECISION) return true;
    call_refuse(call, 1, "a decision or a policy");
    return false;
  }
  Moves moves = {0};
  bool ok = moves_find(call->machine, call->span, call->arguments[0], choice, &moves) &&
            (moves.decisions.count ||
             moves_refuse(call->machine, call->span, call->arguments[0], choice, VALUE_NONE));
  moves_free(&moves);
  if (!ok) return false;
  *part = (size_t)value_small(collection_at(choice, 0)) - 1;
  *decision = collection_at(choice, 1);
  return true;
}

static Value add_values(Session *session, const Call *call, const Value *parts, size_t count) {
  Value choice = call->count > 1 ? call->arguments[1] : VALUE_NONE, decision = VALUE_NONE;
  size_t deciding = NOT_FOUND;
  if (!value_is_none(choice) &&
      !(value_kind(choice) == VALUE_POLICY ? check_policy_applies(call, parts, count)
                                           : find_deciding_part(call, count, &deciding, &decision))) {
    value_release(decision);
    return VALUE_NONE;
  }
  Number sum = NUMBER_ZERO;
  for (size_t i = 0; i < count && !number_is_none(sum); i++) {
    Value part_choice = deciding == NOT_FOUND ? choice : i == deciding ? decision : VALUE_NONE;
    Value value = answer_for_position(session, call->span, BUILTIN_VALUE, parts[i], part_choice);
    number_replace(&sum, value_is_none(value) ? NUMBER_NONE : number_add(sum, value_number(value)));
    value_release(value);
  }
  value_release(decision);
  return value_of_number(sum);
}

/* Sets `answers` to each part's answer. */
static bool answer_for_parts(Session *session, const Call *call, Builtin question, Values *answers) {
  size_t count;
  const Value *parts = sum_parts(&call->arguments[0], &count);
  for (size_t i = 0; i < count; i++) {
    ARRAY_PUSH(answers, answer_for_position(session, call->span, question, parts[i], VALUE_NONE));
    if (value_is_none(ARRAY_LAST(answers))) {
      values_free(answers);
      return false;
    }
  }
  return true;
}

/* While one part is infeasible, so is the sum, and no decision in another part is optimal. */
static Value decisions_in_sum(Session *session, const Call *call) {
  Values values = {0}, lists = {0}, decisions = {0};
  if (!answer_for_parts(session, call, BUILTIN_VALUE, &values)) return VALUE_NONE;
  bool feasible = true;
  ARRAY_EACH (value, &values) feasible &= !number_is_infinite(value_number(*value));
  values_free(&values);
  if (feasible && !answer_for_parts(session, call, call->builtin, &lists)) return VALUE_NONE;
  for (size_t part = 0; part < lists.count; part++)
    for (size_t i = 0; i < collection_count(lists.items[part]); i++)
      ARRAY_PUSH(&decisions, pair_of(value_of_int((int64_t)part + 1), collection_at(lists.items[part], i)));
  values_free(&lists);
  return list_take(&decisions);
}

static Value answer_for_sum(Session *session, const Call *call) {
  if (call->builtin == BUILTIN_BEST || call->builtin == BUILTIN_CHOICE)
    return decisions_in_sum(session, call);
  Values plans = {0};
  if (call->builtin == BUILTIN_PLAN)
    return answer_for_parts(session, call, BUILTIN_PLAN, &plans) ? list_take(&plans) : VALUE_NONE;
  machine_fail(call->machine, call->span, "`%s` is about one position, but this is a sum of several",
               builtin_name(call->builtin));
  return machine_help(call->machine, "ask about each part by itself");
}

/* Takes the list. */
static Value first_decision(const Call *call, Value decisions) {
  Value first = collection_count(decisions) ? collection_at(decisions, 0) : VALUE_NONE;
  value_release(decisions);
  if (!value_is_none(first)) return first;
  return machine_fail(call->machine, call->span,
                      "%s has no optimal decision: play has ended there, or cannot end",
                      machine_show(call->machine, call->arguments[0]));
}

Value models_answer(Session *session, const Call *call) {
  size_t count;
  const Value *parts = sum_parts(&call->arguments[0], &count);
  if (call->builtin == BUILTIN_VALUE) return add_values(session, call, parts, count);
  Value answer = count == 1 ? answer_for_position(session, call->span, call->builtin, parts[0], VALUE_NONE)
                            : answer_for_sum(session, call);
  return call->builtin == BUILTIN_CHOICE && !value_is_none(answer) ? first_decision(call, answer) : answer;
}

/* ---- For reports ---- */

bool models_have_nature(Session *session, Span span, Value position) {
  Task task;
  task_open(&task, session, span, position, (SpaceOptions){0});
  bool found = ask_has_nature(&task);
  task_close(&task);
  return found;
}

Value models_plan(Session *session, Span span, Value position, Plan *plan) {
  Task task;
  task_open(&task, session, span, position, (SpaceOptions){0});
  Value decisions = plans_one(&task, plan);
  task_close(&task);
  return decisions;
}

bool models_account(Session *session, Span span, Value position, ModelAccount *account, Buffer *reason) {
  Verified verified = verify_position(session, span, position);
  if (!verified) return false;
  Task task;
  Number total;
  task_open(&task, session, span, position, (SpaceOptions){0});
  bool ok = ask_value(&task, task.start, &total);
  if (ok) {
    const Solver *solver = sequential_solver(&task);
    *account =
        (ModelAccount){.method = method_title(solver->stats.method),
                       .states = solver->stats.states,
                       .feasible = !number_is_none(total),
                       .rests_on_bound = solver->space->bound && method_uses_bound(solver->stats.method),
                       .rests_on_symmetry = model_space_met_symmetry(task.space),
                       .verified = verified};
    ok = account->feasible || infeasible_explain(&task, reason);
  }
  number_release(total);
  task_close(&task);
  return ok;
}
