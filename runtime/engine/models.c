/* Questions about a model's positions, and sums of them. The parts of a sum do not affect each other, so each
   is solved in its own space. */
#include "runtime/engine/answers.h"

bool models_check_policy(const Call *call) {
  size_t count;
  const Value *parts = sum_parts(&call->arguments[0], &count);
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
    if (value_is_natural(choice))
      machine_help(call->machine, "for the value of so many steps, write `horizon = %s`",
                   machine_show(call->machine, choice));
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

static Value value_of_parts(Session *session, const Call *call) {
  size_t count;
  const Value *parts = sum_parts(&call->arguments[0], &count);
  Value choice = call->count > 1 ? call->arguments[1] : VALUE_NONE, decision = VALUE_NONE;
  Value horizon = call->count > 2 ? call->arguments[2] : VALUE_NONE;
  if (!value_is_none(horizon) && !chain_check_steps(call, 2)) return VALUE_NONE;
  size_t deciding = NOT_FOUND;
  if (!value_is_none(choice) &&
      !(value_kind(choice) == VALUE_POLICY ? models_check_policy(call)
                                           : find_deciding_part(call, count, &deciding, &decision))) {
    value_release(decision);
    return VALUE_NONE;
  }
  double within = estimates_within(session, call) / (double)(count ? count : 1);
  Number sum = NUMBER_ZERO;
  for (size_t i = 0; i < count && !number_is_none(sum); i++) {
    Value part_choice = deciding == NOT_FOUND ? choice : i == deciding ? decision : VALUE_NONE;
    Value value = value_is_none(horizon) ? position_value(session, call, parts[i], part_choice, within)
                                         : horizon_value(session, call, parts[i], part_choice,
                                                         (uint64_t)value_small(horizon), within);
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
    ARRAY_PUSH(answers, position_answer(session, call->span, question, parts[i], VALUE_NONE));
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

Value models_refuse_sum(const Call *call) {
  machine_fail(call->machine, call->span, "`%s` is about one position, but this is a sum of several",
               builtin_name(call->builtin));
  return machine_help(call->machine, "ask about each part by itself");
}

Value models_answer(Session *session, const Call *call) {
  if (call->builtin == BUILTIN_VALUE) return value_of_parts(session, call);
  if (value_kind(call->arguments[0]) != VALUE_SUM)
    return position_answer(session, call->span, call->builtin, call->arguments[0], VALUE_NONE);
  if (call->builtin == BUILTIN_BEST || call->builtin == BUILTIN_CHOICE)
    return decisions_in_sum(session, call);
  Values plans = {0};
  if (call->builtin == BUILTIN_PLAN)
    return answer_for_parts(session, call, BUILTIN_PLAN, &plans) ? list_take(&plans) : VALUE_NONE;
  return models_refuse_sum(call);
}
