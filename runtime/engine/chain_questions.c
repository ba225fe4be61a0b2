/* The questions about where play goes: `distribution`, `stationary`, `absorption`, `totals` and `bias`. */
#include "runtime/engine/answers.h"
#include "runtime/engine/chain.h"
#include "runtime/value/text.h"

bool chain_check_steps(const Call *call, size_t index) {
  Value steps = call->arguments[index];
  if (value_is_small(steps) && value_small(steps) >= 0) return true;
  call_refuse(call, index, value_is_natural(steps) ? "fewer steps" : "a whole number of steps, 0 or more");
  if (value_is_number(steps) && number_equal(value_number(steps), NUMBER_INFINITY))
    machine_help(call->machine, call->builtin == BUILTIN_VALUE
                                    ? "for the whole process, leave `horizon` out"
                                    : "`stationary` gives the shares in the long run");
  return false;
}

static bool check_arguments(Session *session, const Call *call) {
  Value position = call->arguments[0], policy = call->arguments[1];
  if (!value_is_none(policy) && value_kind(policy) != VALUE_POLICY) {
    call_refuse(call, 1, "the name of a `policy`");
    return false;
  }
  if (call->builtin != BUILTIN_TOTALS && value_kind(position) == VALUE_SUM) {
    models_refuse_sum(call);
    return false;
  }
  if (call->builtin == BUILTIN_DISTRIBUTION && !chain_check_steps(call, 2)) return false;
  if (!value_is_none(policy)) return models_check_policy(call);
  size_t count;
  const Value *parts = sum_parts(&position, &count);
  for (size_t i = 0; i < count; i++)
    if (!subject_prepare(session, call->span, parts[i])) return false;
  return true;
}

/* ---- Maps from positions to probabilities ---- */

static Value map_of_shares(const Call *call, const Chain *chain, const Number *shares) {
  Values entries = {0};
  for (size_t state = 0; state < chain->positions.count; state++) {
    if (!number_sign(shares[state]) ||
        (call->builtin == BUILTIN_ABSORPTION && !markov_is_absorbing(&chain->steps.pattern, state)))
      continue;
    ARRAY_PUSH(&entries, value_retain(chain->positions.items[state]));
    ARRAY_PUSH(&entries, value_of_number(number_retain(shares[state])));
  }
  Value repeated, map = map_of(entries.items, entries.count / 2, &repeated);
  ARRAY_FREE(&entries);
  return map;
}

static Value answer_shares(Session *session, const Call *call, ChainOptions options) {
  Budget *budget = call->machine->budget;
  Chain chain;
  Value map = VALUE_NONE;
  if (chain_find(session, call->span, call->arguments[0], options, &chain)) {
    Number *shares = memory_zeroed(chain.positions.count, sizeof *shares);
    if (call->builtin == BUILTIN_DISTRIBUTION
            ? markov_after(&chain.steps, budget, 0, options.most_steps, shares)
            : markov_long_run(&chain.steps, budget, 0, shares))
      map = map_of_shares(call, &chain, shares);
    else
      machine_fail_budget(call->machine, call->span);
    number_free_array(shares, chain.positions.count);
  }
  chain_free(&chain);
  return map;
}

/* ---- The bias ---- */

static bool check_has_bias(Session *session, const Call *call) {
  Machine *machine = call->machine;
  const IrModel *model = position_model(call->arguments[0]);
  if (model->objective.total != IR_TOTAL_AVERAGE) {
    machine_fail(machine, call->span, "`bias` is about a long-run average, but `%s` has `%s`", model->name,
                 machine_quote(machine, model->objective.span));
    machine_help(machine, "write `average` in the objective, as in `minimize average cost`; or compare "
                          "positions by their `value`");
    return false;
  }
  Value gain = position_answer(session, call->span, BUILTIN_VALUE, call->arguments[0], call->arguments[1]);
  if (!value_is_none(gain) && !value_is_finite(gain))
    machine_fail(machine, call->span, "%s has no bias, because it is infeasible: it may meet a dead end",
                 machine_show(machine, call->arguments[0]));
  value_release(gain);
  return !machine->error;
}

static Value key_of_bias(Value position, Value policy) {
  Value items[] = {text_of_string("bias"), value_retain(position),
                   value_is_none(policy) ? VALUE_FALSE : policy};
  return tuple_of(items, COUNT_OF(items));
}

/* The biases of all the chain's states are found at once, and the others are likely to be asked for next. */
static Value find_biases(Session *session, const Call *call, const Chain *chain) {
  size_t count = chain->positions.count;
  Number *gains = memory_zeroed(count, sizeof *gains), *biases = memory_zeroed(count, sizeof *biases);
  bool found = chain_gains(chain, call->machine->budget, gains, biases) ||
               machine_fail_budget(call->machine, call->span);
  for (size_t state = 0; found && state < count; state++) {
    Value key = key_of_bias(chain->positions.items[state], call->arguments[1]);
    session_remember(session, key, value_of_number(biases[state]));
    value_release(key);
  }
  Value bias = found ? value_of_number(number_retain(biases[0])) : VALUE_NONE;
  number_free_array(gains, count);
  number_free_array(biases, count);
  return bias;
}

static Value answer_bias(Session *session, const Call *call, ChainOptions options) {
  Value key = key_of_bias(call->arguments[0], call->arguments[1]), bias = session_recall(session, key);
  value_release(key);
  if (!value_is_none(bias) || !check_has_bias(session, call)) return bias;
  Chain chain;
  if (chain_find(session, call->span, call->arguments[0], options, &chain))
    bias = find_biases(session, call, &chain);
  chain_free(&chain);
  return bias;
}

Value chain_answer(Session *session, const Call *call) {
  if (!check_arguments(session, call)) return VALUE_NONE;
  ChainOptions options = {value_is_none(call->arguments[1]) ? NULL : value_policy(call->arguments[1]),
                          call->builtin == BUILTIN_DISTRIBUTION ? (uint64_t)value_small(call->arguments[2])
                                                                : UINT64_MAX,
                          .without_splits = builtin_name(call->builtin)};
  if (call->builtin == BUILTIN_TOTALS)
    return totals_find(session, call->span, call->arguments[0], options.policy);
  return (call->builtin == BUILTIN_BIAS ? answer_bias : answer_shares)(session, call, options);
}
