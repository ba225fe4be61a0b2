/* Whether two positions offer the same play for ever: whether they are bisimilar. See
 * equivalent/bisimulation.h, and equivalent/totals.h for `amounts = "total"`. */
#include "runtime/engine/answers.h"

#include "runtime/engine/equivalent/totals.h"
#include "runtime/engine/hidden/hidden.h"
#include "runtime/value/text.h"

/* The two sides, with the student's first. */
typedef struct EquivalenceCheck {
  Session *session;
  Machine *machine;
  Span span;
  Value starts[2];
  PlayRules rules[2];
  bool names;
  bool by_totals;      /* the search under way ignores amounts, and then compares totals */
  bool have_one_shape; /* it has found no difference in all else */
  DifferenceWording wording;
  Buffer reason;
} EquivalenceCheck;

/* ---- The two sides ---- */

static bool is_students(const Machine *machine, Value start) {
  const IrModel *model = play_rules_of(start).model;
  return model && model->span.source == machine->program->answer;
}

static void name_sides(EquivalenceCheck *check, const Value *arguments) {
  const Machine *machine = check->machine;
  bool first = is_students(machine, arguments[0]), second = is_students(machine, arguments[1]),
       swaps = second && !first;
  for (int side = 0; side < 2; side++) {
    check->starts[side] = arguments[side != swaps];
    check->rules[side] = play_rules_of(check->starts[side]);
  }
  const char *yours = check->rules[0].kind == PLAY_MODEL ? "your model" : "your game";
  check->wording = first == second ? (DifferenceWording){.sides = {"the first", "the second"}}
                                   : (DifferenceWording){.sides = {yours, "the reference"}};
  check->wording.hides_second = machine->program->answer && !(first && second);
  IrObjective objective = check->rules[0].objective;
  bool rewards =
      objective.amount == IR_AMOUNT_STEPS ? objective.maximize : objective.amount == IR_AMOUNT_REWARD;
  check->wording.amount = rewards ? "reward" : "cost";
}

/* What a side is played for. Counting steps is the same as a cost of 1 for each. */
static const char *aim_of(const PlayRules *rules) {
  static const char *const AIMS[][2] = {
      [IR_TOTAL_SUM] = {"minimizes a total", "maximizes a total"},
      [IR_TOTAL_MAX] = {"minimizes the largest amount", "maximizes the largest amount"},
      [IR_TOTAL_MIN] = {"minimizes the smallest amount", "maximizes the smallest amount"},
      [IR_TOTAL_PRODUCT] = {"minimizes a product", "maximizes a product"},
      [IR_TOTAL_AVERAGE] = {"minimizes an average", "maximizes an average"}};
  if (rules->kind == PLAY_MODEL) return AIMS[rules->objective.total][rules->objective.maximize];
  if (rules->kind == PLAY_MINIMAX) return "is a minimax game";
  return rules->misere ? "is a game that the last player to move loses"
                       : "is a game that the last player to move wins";
}

static bool aims_differ(EquivalenceCheck *check) {
  Machine *machine = check->machine;
  const char *const *sides = check->wording.sides;
  const char *aims[] = {aim_of(&check->rules[0]), aim_of(&check->rules[1])};
  Value discounts[] = {value_of_number(check->rules[0].discount), value_of_number(check->rules[1].discount)};
  if (strcmp(aims[0], aims[1]) != 0)
    buffer_format(&check->reason, "%s %s, but %s %s", sides[0], aims[0], sides[1], aims[1]);
  else if (!number_equal(value_number(discounts[0]), value_number(discounts[1])))
    buffer_format(&check->reason, "the discount is %s in %s, but %s in %s",
                  machine_show(machine, discounts[0]), sides[0], machine_show(machine, discounts[1]),
                  sides[1]);
  return check->reason.length;
}

/* ---- The search ---- */

static void note_limit(const Exploration *exploration) {
  Machine *machine = exploration->graph.machine;
  machine_drop_error(machine);
  machine_fail_budget(machine, exploration->graph.span);
  diagnostic_context(machine->error, "`equivalent` had seen %zu positions, and found no difference so far",
                     exploration->graph.nodes.count);
  if (!exploration_is_complete(exploration))
    machine_help(machine,
                 "if the states never run out, remove any `state` that only counts, such as the moves made");
}

static Equivalence compare_explored(EquivalenceCheck *check, const Exploration *exploration) {
  Partition partition;
  Equivalence result = !partition_refine(&partition, exploration, (AmountView){.ignored = check->by_totals})
                           ? FOUND_ERROR
                       : partition_separates_starts(&partition) ? FOUND_DIFFERENT
                                                                : FOUND_ALIKE;
  if (result == FOUND_DIFFERENT && !exploration->has_splits)
    counterexample_write(&check->reason, &partition, &check->wording);
  partition_free(&partition);
  return result;
}

/* A difference that comes before the error is the better thing to report, and may well be its cause. */
static Equivalence compare_before_error(EquivalenceCheck *check, const Exploration *exploration) {
  Machine *machine = exploration->graph.machine;
  if (machine->budget->overrun) return FOUND_ERROR;
  Diagnostic *error = machine_take_error(machine);
  Equivalence result = compare_explored(check, exploration);
  if (result != FOUND_ALIKE) {
    diagnostic_free(error);
    return result;
  }
  machine->error = error;
  if (!exploration->has_splits && machine_wants_context(machine)) counterexample_note_path(exploration);
  return FOUND_ERROR;
}

/* Comparing only when the graph has doubled keeps all the comparisons within twice the cost of the last. */
static Equivalence search(EquivalenceCheck *check, Exploration *exploration) {
  Equivalence result = FOUND_ALIKE;
  if (exploration->starts[0] == exploration->starts[1]) return result;
  for (size_t due = 0; result == FOUND_ALIKE && !exploration_is_complete(exploration);) {
    if (!exploration_extend(exploration)) return compare_before_error(check, exploration);
    if (exploration->graph.nodes.count < due && !exploration_is_complete(exploration)) continue;
    due = 2 * exploration->graph.nodes.count;
    result = compare_explored(check, exploration);
  }
  return result;
}

/* Sums whose parts do not match may still play alike as wholes. */
static Equivalence compare(EquivalenceCheck *check, bool by_parts) {
  Machine *machine = check->machine;
  Exploration exploration = {
      {machine, check->span, .rules = check->rules[0]}, .names = check->names, .by_parts = by_parts};
  if (subject_has_sides(subject_of(check->starts[0])) || subject_has_sides(subject_of(check->starts[1])))
    exploration.graph.rules.kind = PLAY_PARTIZAN;
  Equivalence result =
      exploration_start(&exploration, check->starts) ? search(check, &exploration) : FOUND_ERROR;
  check->have_one_shape = result == FOUND_ALIKE;
  if (check->by_totals && check->have_one_shape && exploration.starts[0] != exploration.starts[1])
    result = totals_compare(&exploration, &check->wording, &check->reason);
  bool is_final = result == FOUND_ALIKE || !exploration.has_splits || machine->budget->overrun;
  if (result == FOUND_ERROR && machine->budget->overrun) note_limit(&exploration);
  if (is_final)
    session_remark(check->session, "equivalent: %zu positions, by partition refinement",
                   exploration.explored);
  exploration_free(&exploration);
  if (is_final) return result;
  machine_drop_error(machine);
  return compare(check, false);
}

/* Sides that agree step by step need no potentials, and sums are then compared part by part. Otherwise the
   first step that differs is told as well: in a model that is built like the reference, it is the mistake. */
static Equivalence compare_totals(EquivalenceCheck *check) {
  Equivalence result = compare(check, true);
  /* A game goes on, so that a refusal shows even when the reference is compared with a copy. */
  if (result == FOUND_ERROR || (result == FOUND_ALIKE && check->rules[0].kind != PLAY_MINIMAX)) return result;
  Buffer first_step = check->reason;
  check->reason = (Buffer){0};
  check->by_totals = true;
  result = compare(check, false);
  if (result == FOUND_DIFFERENT && check->have_one_shape)
    buffer_format(&check->reason, "\n  the first step to differ, which a later one may make up for: %s",
                  buffer_string(&first_step));
  buffer_free(&first_step);
  return result;
}

/* Such a model is written for a `horizon`. All its policies are infeasible, whatever their amounts. */
static bool has_no_total(const PlayRules *rules) {
  const IrModel *model = rules->model;
  return rules->kind == PLAY_MODEL && number_equal(rules->discount, NUMBER_ONE) && !model->terminal_count &&
         !model->has_finish && !model->has_become;
}

/* What stands in the way of comparing totals, or NULL. */
static const char *obstacle_to_totals(const EquivalenceCheck *check) {
  IrTotal total = check->rules[0].objective.total;
  if (total != IR_TOTAL_SUM && total != IR_TOTAL_AVERAGE) return "their objective is not a sum or an average";
  if (total == IR_TOTAL_SUM)
    return has_no_total(&check->rules[1]) ? "play never ends, and there is no `discount`" : NULL;
  if (!check->names) return "under `average`, their decisions must have the same names";
  return check->rules[1].model->has_adversary ? "they have an `average` and an `adversary`" : NULL;
}

static bool is_text(Value value, const char *text) {
  Value wanted = text_of_string(text);
  bool equal = value_equal(value, wanted);
  value_release(wanted);
  return equal;
}

static Equivalence compare_as_asked(EquivalenceCheck *check, bool by_totals) {
  if (aims_differ(check)) return FOUND_DIFFERENT;
  if (!by_totals || check->rules[0].is_combinatorial) return compare(check, true);
  const char *obstacle = obstacle_to_totals(check);
  return obstacle ? totals_refuse(check->machine, check->span, obstacle) : compare_totals(check);
}

Value equivalent_answer(Session *session, const Call *call) {
  Subject second = subject_of(call->arguments[1]);
  Value names = call->arguments[2], amounts = call->arguments[3];
  if (second == SUBJECT_OTHER || second == SUBJECT_MATRIX)
    return call_refuse(call, 1, "a position of a model or a game");
  if (position_has_secrets(call->arguments[1])) return hidden_refuse_question(call, call->arguments[1]);
  if (!value_is_none(names) && !value_is_bool(names)) return call_refuse(call, 2, "`true` or `false`");
  bool by_totals = !value_is_none(amounts) && is_text(amounts, "total");
  if (!value_is_none(amounts) && !by_totals && !is_text(amounts, "step"))
    return call_refuse(call, 3, "\"step\" or \"total\"");
  EquivalenceCheck check = {session, call->machine, call->span, .names = names.bits != VALUE_FALSE.bits};
  name_sides(&check, call->arguments);
  Equivalence result = compare_as_asked(&check, by_totals);
  call->machine->messages.reason =
      result == FOUND_DIFFERENT ? machine_keep(call->machine, &check.reason) : NULL;
  buffer_free(&check.reason);
  return result == FOUND_ERROR ? VALUE_NONE : value_of_bool(result == FOUND_ALIKE);
}
