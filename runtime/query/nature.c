#include "runtime/query/nature.h"

#include "runtime/eval/position.h"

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
  Buffer decisions = {0};
  write_cycle(fault->task, &decisions);
  const char *way = fault->objective.maximize ? "raises" : "lowers";
  if (fault->objective.total == IR_TOTAL_PRODUCT)
    machine_fail(machine, fault->span, "no policy is best: a cycle %s the product each time round", way);
  else
    machine_fail(machine, fault->span,
                 "the total is unbounded: a cycle %s it without limit, and can then be left", way);
  diagnostic_context(machine->error, "in %s, by the decision %s", fault->position, fault->decision);
  if (decisions.length)
    diagnostic_context(machine->error, "the cycle leads back there by %s", decisions.bytes);
  buffer_free(&decisions);
  machine_help(machine,
               "check the signs of the amounts; if play is meant to go on for ever, add a `discount` or "
               "use `average`, and otherwise count the steps in a `state` and stop at a limit");
}

static void fail_counting(const Fault *fault) {
  machine_fail(
      fault->machine, fault->span,
      "no policy is best: it pays to go round a cycle, but the adversary could keep play on it for ever, so "
      "a policy would have to count its rounds");
  diagnostic_context(fault->machine->error, "in %s, by the decision %s", fault->position, fault->decision);
  machine_help(fault->machine, "count the steps in a `state` and stop at a limit, or add a `discount`");
}

static void fail_branching(const Fault *fault) {
  machine_fail(
      fault->machine, fault->span,
      "this cannot be solved exactly: `become` splits a position into parts that can lead back to it, and "
      "they may multiply as fast as they end");
  diagnostic_context(fault->machine->error, "in %s, by the decision %s", fault->position, fault->decision);
  machine_help(fault->machine,
               "make each part smaller than the whole, for instance by a `state` that counts down");
}

static void fail_split(const Fault *fault) {
  machine_fail(fault->machine, fault->span,
               "`become` splits this position, but its parts' values cannot be added");
  diagnostic_context(fault->machine->error, "in %s, by the decision %s", fault->position, fault->decision);
  machine_help(fault->machine,
               "a split needs a summed objective, without `max`, `min`, `product` or `average`");
}

static void describe_trouble(Task *task, Trouble trouble) {
  Fault fault = {.task = task, .machine = task->session->machine, .span = task->span};
  Value position = model_space_unpack(task->space, task->inquiry.culprit.items);
  Moves moves = {0};
  if (model_space_moves(task->space, position, &moves)) {
    place_fault(&fault, position, moves.decisions.items[trouble.move]);
    switch (trouble.kind) {
    case TROUBLE_COUNTING: fail_counting(&fault); break;
    case TROUBLE_BRANCHING: fail_branching(&fault); break;
    case TROUBLE_SPLIT: fail_split(&fault); break;
    default: fail_unbounded(&fault);
    }
  }
  moves_free(&moves);
  value_release(position);
}

static bool fail(Task *task) {
  if (task->inquiry.failure == FAILURE_SOLVER) describe_trouble(task, nature_trouble(nature_of_task(task)));
  return false;
}

bool nature_ask_state(Task *task, const Word *state, StateValue *result) {
  return nature_solve(nature_of_task(task), &task->inquiry, state, result) || fail(task);
}

bool nature_ask_moves(Task *task, const Word *state, MoveValues *moves) {
  return nature_value_moves(nature_of_task(task), &task->inquiry, state, moves) || fail(task);
}
