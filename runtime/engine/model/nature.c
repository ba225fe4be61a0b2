#include "runtime/engine/model/nature.h"

#include "runtime/engine/model/sequential.h"
#include "runtime/engine/named_method.h"
#include "runtime/eval/position.h"

static void free_nature(void *nature) {
  nature_free(nature);
}

Nature *nature_of_task(Task *task) {
  void **kept = task_kept(task, free_nature);
  if (!*kept) *kept = nature_new(space_of(task->space));
  return *kept;
}

/* The state and the decision at fault. */
typedef struct Blame {
  Task *task;
  Machine *machine;
  const char *position, *decision;
  Span span; /* of the decision's declaration */
  IrObjective objective;
} Blame;

static void place_blame(Blame *blame, Value position, Value decision) {
  blame->position = machine_show(blame->machine, position);
  blame->decision = machine_show(blame->machine, decision);
  if (value_kind(position) != VALUE_POSITION) return;
  const IrModel *model = position_model(position);
  blame->objective = model->objective;
  blame->span = model_decision(model, decision)->span;
}

static void fail_at(const Blame *blame, const char *message, const char *help) {
  machine_fail(blame->machine, blame->span, "%s", message);
  diagnostic_context(blame->machine->error, "in %s, by the decision %s", blame->position, blame->decision);
  machine_help(blame->machine, "%s", help);
}

static void write_cycle(Task *task, Buffer *out) {
  const StateList *cycle = &task->context.cycle;
  size_t words = space_of(task->space)->words;
  Ordinals moves = {0};
  for (size_t at = 0; at + words < cycle->count; at += words)
    ARRAY_PUSH(&moves, nature_move_on_cycle(nature_of_task(task), cycle->items + at));
  sequential_write_cycle(task, &moves, out);
  ARRAY_FREE(&moves);
}

static void fail_unbounded(const Blame *blame) {
  Machine *machine = blame->machine;
  fail_at(blame,
          blame->objective.maximize
              ? "the total is unbounded: a cycle raises it without limit, and can then be left"
              : "the total is unbounded: a cycle lowers it without limit, and can then be left",
          "check the signs of the amounts; if play is meant to go on for ever, add a `discount` or use "
          "`average`");
  Buffer decisions = {0};
  write_cycle(blame->task, &decisions);
  diagnostic_context(machine->error, "the cycle leads back there by %s", buffer_string(&decisions));
  buffer_free(&decisions);
}

static void fail_by_kind(const Blame *blame, NatureFaultKind kind) {
  const char *count_steps = "count the steps in a `state`, and stop at a limit";
  if (kind == NATURE_FAULT_COUNTING)
    fail_at(blame,
            "no policy is best: it pays to go round a cycle, but the adversary could keep play on it for "
            "ever, so "
            "a policy would have to count its rounds",
            count_steps);
  else if (kind == NATURE_FAULT_BRANCHING)
    fail_at(
        blame,
        "this cannot be solved exactly: `become` splits a position into parts that can lead back to it, and "
        "they may multiply as fast as they end",
        "make each part smaller than the whole, for instance by a `state` that counts down");
  else if (kind == NATURE_FAULT_SPLIT)
    fail_at(blame, "`become` splits this position, but its parts' values cannot be added",
            "a split needs a summed objective, without `max`, `min`, `product` or `average`");
  else if (blame->objective.total == IR_TOTAL_PRODUCT)
    fail_at(blame, "no policy is best: a cycle improves the product each time round", count_steps);
  else
    fail_unbounded(blame);
}

static void describe_trouble(Task *task, NatureFault fault) {
  Blame blame = {.task = task, .machine = task->session->machine, .span = task->span};
  Value position = model_space_unpack(task->space, task->context.culprit.items);
  Moves moves = {0};
  if (model_space_moves(task->space, position, &moves)) {
    place_blame(&blame, position, moves.decisions.items[fault.move]);
    fail_by_kind(&blame, fault.kind);
  }
  moves_free(&moves);
  value_release(position);
}

static bool fail(Task *task) {
  if (task->context.failure == FAILURE_SOLVER) describe_trouble(task, nature_fault(nature_of_task(task)));
  return false;
}

/* Backward induction is taken wherever it suffices, and each objective has one method for cycles. So --method
   has nothing to choose, but one that would not be right is still refused. */
static bool check_method(Task *task) {
  const Session *session = task->session;
  Total total = space_of(task->space)->objective.total;
  const char *fitting =
      total == TOTAL_SUM || total == TOTAL_AVERAGE ? NAMED_POLICY_ITERATION : NAMED_VALUE_ITERATION;
  if (!named_method(session) || model_space_options(task->space).policy || named_method_is(session, fitting))
    return true;
  if (named_method_is(session, NAMED_VALUE_ITERATION))
    named_method_refuse(task, "it only approaches the exact values, as `--explain` shows");
  else if (named_method_is(session, NAMED_POLICY_ITERATION))
    named_method_refuse(task, "it needs amounts that are added up");
  else if (method_named(named_method(session)) != METHOD_BACKWARD_INDUCTION)
    named_method_refuse(task, "the model has chance, an adversary, a discount or an average");
  else if (nature_met_cycles(nature_of_task(task)))
    named_method_refuse(task, "play can return to a state");
  else
    return true;
  machine_help(session->machine, "leave `--method` out, or choose %s", fitting);
  return false;
}

bool nature_ask_state(Task *task, const Word *state, StateValue *result) {
  if (!check_method(task)) return false;
  if (!nature_solve(nature_of_task(task), &task->context, state, result)) return fail(task);
  if (check_method(task)) return true;
  number_replace(&result->value, NUMBER_NONE);
  return false;
}

bool nature_ask_moves(Task *task, const Word *state, MoveValues *moves) {
  if (!check_method(task)) return false;
  return nature_value_moves(nature_of_task(task), &task->context, state, moves) ? check_method(task)
                                                                                : fail(task);
}
