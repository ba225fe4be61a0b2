#include "runtime/query/nature.h"

#include "runtime/eval/position.h"
#include "runtime/solve/sequential/method.h"

enum { MOST_STEPS_SHOWN = 16 };

static void free_nature(void *nature) {
  nature_free(nature);
}

Nature *nature_of_task(Task *task) {
  void **kept = task_kept(task, free_nature);
  if (!*kept) *kept = nature_new(&task->space->space);
  return *kept;
}

/* The state and the decision at fault. */
typedef struct Fault {
  Task *task;
  Machine *machine;
  const char *position, *decision;
  Span span; /* of the decision's declaration */
  IrObjective objective;
} Fault;

static void place_fault(Fault *fault, Value position, Value decision) {
  fault->position = machine_show(fault->machine, position);
  fault->decision = machine_show(fault->machine, decision);
  if (value_kind(position) != VALUE_POSITION) return;
  const IrModel *model = position_model(position);
  fault->objective = model->objective;
  for (uint32_t i = model->decision_count; i--;)
    if (model->decisions[i].name == decision_name(decision)) fault->span = model->decisions[i].span;
}

static void fail_at(const Fault *fault, const char *message, const char *help) {
  machine_fail(fault->machine, fault->span, "%s", message);
  diagnostic_context(fault->machine->error, "in %s, by the decision %s", fault->position, fault->decision);
  machine_help(fault->machine, "%s", help);
}

/* Several decisions may lead from one of its states to the next, so the trail alone would not do. */
static void write_cycle(Task *task, Buffer *out) {
  const Trail *cycle = &task->inquiry.cycle;
  size_t words = task->space->space.words, length = cycle->count / words;
  Moves moves = {0};
  for (size_t step = 0; step + 1 < length && step < MOST_STEPS_SHOWN; step++) {
    const Word *state = cycle->items + step * words;
    Value position = model_space_unpack(task->space, state);
    if (model_space_moves(task->space, position, &moves)) {
      Value decision = moves.decisions.items[nature_move_on_cycle(nature_of_task(task), state)];
      buffer_format(out, "%s%s", step ? ", " : "", machine_show(task->session->machine, decision));
    }
    value_release(position);
  }
  if (length > MOST_STEPS_SHOWN + 1) buffer_format(out, " and %zu more", length - 1 - MOST_STEPS_SHOWN);
  moves_free(&moves);
}

static void fail_unbounded(const Fault *fault) {
  Machine *machine = fault->machine;
  fail_at(fault,
          fault->objective.maximize
              ? "the total is unbounded: a cycle raises it without limit, and can then be left"
              : "the total is unbounded: a cycle lowers it without limit, and can then be left",
          "check the signs of the amounts; if play is meant to go on for ever, add a `discount` or use "
          "`average`");
  Buffer decisions = {0};
  write_cycle(fault->task, &decisions);
  diagnostic_context(machine->error, "the cycle leads back there by %s", buffer_string(&decisions));
  buffer_free(&decisions);
}

static void fail_by_kind(const Fault *fault, TroubleKind kind) {
  const char *count_steps = "count the steps in a `state`, and stop at a limit";
  if (kind == TROUBLE_COUNTING)
    fail_at(fault,
            "no policy is best: it pays to go round a cycle, but the adversary could keep play on it for "
            "ever, so "
            "a policy would have to count its rounds",
            count_steps);
  else if (kind == TROUBLE_BRANCHING)
    fail_at(
        fault,
        "this cannot be solved exactly: `become` splits a position into parts that can lead back to it, and "
        "they may multiply as fast as they end",
        "make each part smaller than the whole, for instance by a `state` that counts down");
  else if (kind == TROUBLE_SPLIT)
    fail_at(fault, "`become` splits this position, but its parts' values cannot be added",
            "a split needs a summed objective, without `max`, `min`, `product` or `average`");
  else if (fault->objective.total == IR_TOTAL_PRODUCT)
    fail_at(fault, "no policy is best: a cycle improves the product each time round", count_steps);
  else
    fail_unbounded(fault);
}

static void describe_trouble(Task *task, Trouble trouble) {
  Fault fault = {.task = task, .machine = task->session->machine, .span = task->span};
  Value position = model_space_unpack(task->space, task->inquiry.culprit.items);
  Moves moves = {0};
  if (model_space_moves(task->space, position, &moves)) {
    place_fault(&fault, position, moves.decisions.items[trouble.move]);
    fail_by_kind(&fault, trouble.kind);
  }
  moves_free(&moves);
  value_release(position);
}

static bool fail(Task *task) {
  if (task->inquiry.failure == FAILURE_SOLVER) describe_trouble(task, nature_trouble(nature_of_task(task)));
  return false;
}

/* Backward induction is taken wherever it suffices, and each objective has one method for cycles. So --method
   has nothing to choose, but one that would not be right is still refused. */
static bool check_method(Task *task) {
  Machine *machine = task->session->machine;
  const char *name = task->session->settings.method, *model = position_model(task->position)->name;
  Total total = task->space->space.objective.total;
  const char *fitting = total == TOTAL_SUM || total == TOTAL_AVERAGE ? "policy-iteration" : "value-iteration";
  if (!name || task->space->options.policy || !strcmp(name, fitting) ||
      method_named(name) == METHOD_AUTOMATIC)
    return true;
  if (method_named(name) != METHOD_BACKWARD_INDUCTION)
    machine_fail(
        machine, task->span,
        "`--method %s` would not be right for `%s`, which has chance, an adversary, a discount or an average",
        name, model);
  else if (nature_met_cycles(nature_of_task(task)))
    machine_fail(machine, task->span, "`--method %s` would not be right for `%s`: play can return to a state",
                 name, model);
  else
    return true;
  machine_help(machine, "leave `--method` out, or choose %s", fitting);
  return false;
}

bool nature_ask_state(Task *task, const Word *state, StateValue *result) {
  if (!check_method(task)) return false;
  if (!nature_solve(nature_of_task(task), &task->inquiry, state, result)) return fail(task);
  if (check_method(task)) return true;
  number_replace(&result->value, NUMBER_NONE);
  return false;
}

bool nature_ask_moves(Task *task, const Word *state, MoveValues *moves) {
  if (!check_method(task)) return false;
  return nature_value_moves(nature_of_task(task), &task->inquiry, state, moves) ? check_method(task)
                                                                                : fail(task);
}
