/* What a policy's rule may give: a decision, or a map from decisions to probabilities. */
#include "runtime/model/decisions.h"

static bool check_entry(Machine *machine, const IrPolicy *policy, Value key, Value probability) {
  Span span = policy->rule.expr->span;
  if (!value_is_stored_as(key, VALUE_DECISION)) {
    machine_fail(machine, span, "the keys of a policy's map must be decisions, but `%s` has %s", policy->name,
                 machine_describe(machine, key));
    machine_help(machine, "each decision comes before its probability, as in `{order(2): 1/4, wait: 3/4}`");
  } else if (!value_is_finite(probability) || number_sign(value_number(probability)) < 0) {
    machine_fail(machine, span, "a probability is a number from 0 to 1, but that of %s is %s",
                 machine_show(machine, key), machine_describe(machine, probability));
  }
  return !machine->error;
}

/* Leaves out the decisions of probability 0, which need not be available. If one remains, it gives that. */
static Value read_mixture(Machine *machine, const IrPolicy *policy, Value map) {
  Values entries = {0};
  Number total = NUMBER_ZERO;
  for (size_t i = 0; i < collection_count(map); i++) {
    Value key = value_compound(map)->items[i], probability = map_value(map, i);
    if (!check_entry(machine, policy, key, probability)) break;
    if (!number_sign(value_number(probability))) continue;
    number_replace(&total, number_add(total, value_number(probability)));
    ARRAY_PUSH(&entries, value_retain(key));
    ARRAY_PUSH(&entries, value_retain(probability));
  }
  Value mixture = VALUE_NONE, repeated;
  if (!machine->error && draw_check_total(machine, policy->rule.expr->span, total, false)) {
    mixture = entries.count == 2 ? entries.items[0] : map_of(entries.items, entries.count / 2, &repeated);
    entries.count = 0;
  }
  number_release(total);
  values_free(&entries);
  return mixture;
}

Value policy_ask(Machine *machine, Scope *scope, const IrPolicy *policy) {
  Value given = evaluate_code(machine, scope, &policy->rule);
  if (value_is_none(given) || value_is_stored_as(given, VALUE_DECISION)) return given;
  if (value_is_stored_as(given, VALUE_MAP)) {
    value_replace(&given, read_mixture(machine, policy, given));
    return given;
  }
  machine_fail(machine, policy->rule.expr->span, "a policy must give a decision, but `%s` gives %s",
               policy->name, machine_describe(machine, given));
  machine_help(machine,
               value_is_collection(given)
                   ? "to decide by chance, give a map of probabilities, as in `{d: 1 / len(ds) for d in ds}`"
                   : "write the decision's name too, as in `order(2)`");
  value_release(given);
  return VALUE_NONE;
}

bool policy_may_mix(const IrPolicy *policy) {
  IrTotal total = policy->model->objective.total;
  return policy->model->kind != IR_MODEL || total == IR_TOTAL_SUM || total == IR_TOTAL_AVERAGE;
}

bool policy_allow_mixture(Machine *machine, const MoveSink *sink) {
  const IrPolicy *policy = sink->policy;
  if (!policy_may_mix(policy)) {
    machine_fail(machine, policy->rule.expr->span, "`%s` decides by chance, which does not go with `%s`",
                 policy->name, machine_quote(machine, policy->model->objective.span));
    machine_help(machine, "a mean is taken only of amounts that are added up: give one decision here");
  } else if (sink->needs_chance) {
    *sink->needs_chance = true;
    machine_fail(machine, policy->rule.expr->span, "`%s` decides by chance", policy->name);
  }
  return !machine->error;
}
