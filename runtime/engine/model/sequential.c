#include "runtime/engine/model/sequential.h"

#include "runtime/engine/named_method.h"
#include "runtime/eval/position.h"
#include "runtime/model/range_analysis.h"
#include "runtime/value/text.h"

typedef struct KeptSolver {
  Solver *solver;
  Space plain;
} KeptSolver;

static void kept_solver_free(void *memory) {
  KeptSolver *kept = memory;
  if (kept) solver_free(kept->solver);
  free(kept);
}

static void forget_error(void *machine) {
  machine_drop_error(machine);
}

static void refuse_method(Task *task, const char *name, Number floor) {
  Machine *machine = task->session->machine;
  const char *model = position_model(task->position)->name;
  const Space *space = space_of(task->space);
  Method method = method_named(name);
  if (method == METHOD_COUNT)
    machine_fail(machine, task->span,
                 "there is no method `%s` for a model like `%s`, in which nature has no part", name, model);
  else
    named_method_refuse(task, method_objection(method, space, floor));
  Buffer fitting = {0};
  for (method = METHOD_AUTOMATIC + 1; method < METHOD_COUNT; method++)
    if (!method_objection(method, space, floor))
      buffer_format(&fitting, "%s%s", fitting.length ? ", " : "", method_name(method));
  machine_help(machine, "leave `--method` out, or choose one of: %s", buffer_string(&fitting));
  buffer_free(&fitting);
}

static Solver *keep_new_solver(Task *task, Number floor) {
  Space *space = space_of(task->space);
  /* --method is about the model as it is written, not about a policy or a check of it. */
  SpaceOptions options = model_space_options(task->space);
  const char *name = options.policy || options.without_bound ? NULL : task->session->settings.method;
  Method method = name ? method_named(name) : METHOD_AUTOMATIC;
  if (method == METHOD_COUNT || method_objection(method, space, floor)) {
    refuse_method(task, name, floor);
    return NULL;
  }
  KeptSolver *kept = memory_new(1, sizeof *kept);
  kept->plain = model_space_plain(task->space);
  kept->solver = solver_new(space, space->reduce ? &kept->plain : NULL, floor, method);
  kept->solver->forget_error = forget_error;
  kept->solver->forget_context = task->session->machine;
  *task_kept(task, kept_solver_free) = kept;
  return kept->solver;
}

/* A question that fails here is asked again by the solver. Within other questions that would double the work
   at each level, so there none is asked. */
static Number find_floor(Task *task) {
  if (space_of(task->space)->unit_steps) return NUMBER_ZERO;
  Machine *machine = task->session->machine;
  bool was_speculative = machine->limits.speculative;
  machine->limits.speculative |= task->outer != NULL;
  Number floor = analyse_floor(machine, position_instance(task->position));
  machine->limits.speculative = was_speculative;
  return floor;
}

Solver *sequential_solver(Task *task) {
  KeptSolver *kept = *task_kept(task, kept_solver_free);
  if (kept) return kept->solver;
  Number floor = find_floor(task);
  Solver *solver = keep_new_solver(task, floor);
  number_release(floor);
  return solver;
}

Value sequential_decision(Task *task, const Word *state, uint32_t move) {
  Value position = model_space_unpack(task->space, state);
  Moves moves = {0};
  Value decision = model_space_moves(task->space, position, &moves)
                       ? value_retain(moves.decisions.items[move])
                       : VALUE_NONE;
  moves_free(&moves);
  value_release(position);
  return decision;
}

void sequential_write_cycle(Task *task, const Ordinals *moves, Buffer *out) {
  enum { MOST_SHOWN = 20, LONGEST_NAME = 60 };
  for (size_t i = 0; i < moves->count && i < MOST_SHOWN; i++) {
    const Word *state = task->context.cycle.items + i * space_of(task->space)->words;
    Value decision = sequential_decision(task, state, moves->items[i]);
    if (i) buffer_add(out, ", ");
    if (!value_is_none(decision)) value_write_briefly(out, decision, LONGEST_NAME);
    value_release(decision);
  }
  if (moves->count > MOST_SHOWN) buffer_format(out, ", … (%zu decisions in all)", moves->count);
  if (!moves->count) task_write_path(task, &task->context.cycle, out);
}

static void fail_with_cycle(Task *task, const Solver *solver, Value culprit) {
  Machine *machine = task->session->machine;
  const IrModel *model = position_model(task->position);
  Buffer cycle = {0};
  sequential_write_cycle(task, &solver->cycle_moves, &cycle);
  if (solver->fault == PATH_FAULT_CYCLE) {
    named_method_refuse(task, "it needs a model without cycles");
    machine_help(machine, "leave `--method` out, or choose bellman-ford");
  } else {
    machine_fail(machine, task->span,
                 "`%s` has no best plan: going round a cycle %s the total each time, without end",
                 model->name, model->objective.maximize ? "raises" : "lowers");
    machine_help(machine,
                 "check the amounts on the cycle, or limit the rounds with a `state` that counts them");
  }
  diagnostic_context(machine->error, "the cycle: %s, from %s back to it", buffer_string(&cycle),
                     machine_show(machine, culprit));
  buffer_free(&cycle);
}

static void fail_with_wrong_bound(Task *task, const Solver *solver, Value culprit) {
  const IrModel *model = position_model(task->position);
  Number claimed = model_flip(model, solver->claimed), achieved = model_flip(model, solver->achieved);
  sequential_refuse_bound(task->session->machine, task->span, culprit, claimed, achieved);
  number_release(claimed);
  number_release(achieved);
}

void sequential_refuse_bound(Machine *machine, Span span, Value position, Number claimed, Number achieved) {
  const IrModel *model = value_kind(position) == VALUE_POSITION ? position_model(position) : NULL;
  machine_fail(machine, model && model->bound.expr ? model->bound.expr->span : span,
               "this `bound` is wrong: it is %s in %s, but a plan from there achieves %s",
               machine_show(machine, value_of_number(claimed)), machine_show(machine, position),
               machine_show(machine, value_of_number(achieved)));
  machine_help(machine, "a bound must be optimistic: never %s than the best total from that state on",
               number_less(claimed, achieved) ? "less" : "more");
}

static void explain_fault(Task *task, const Solver *solver, Value culprit) {
  Machine *machine = task->session->machine;
  switch (solver->fault) {
  case PATH_FAULT_CYCLE:
  case PATH_FAULT_IMPROVING_CYCLE: fail_with_cycle(task, solver, culprit); break;
  case PATH_FAULT_WRONG_BOUND: fail_with_wrong_bound(task, solver, culprit); break;
  case PATH_FAULT_SPLIT:
    machine_fail(machine, task->span, "plans cannot be listed or counted where a position splits, as %s does",
                 machine_show(machine, culprit));
    machine_help(machine, "`plan` gives one optimal plan, with a list for each part");
    break;
  default:
    machine_fail(
        machine, task->span,
        "the model's %s is wrong: the value found for %s does not fit those of the states that follow it",
        !solver->space->reduce ? "`bound`"
        : solver->space->bound ? "`bound` or `symmetry`"
                               : "`symmetry`",
        machine_show(machine, culprit));
    machine_help(machine, "run with `--verify` to see the first state where it is wrong");
  }
}

void sequential_explain_fault(Task *task, const Solver *solver) {
  Value culprit = model_space_unpack(task->space, task->context.culprit.items);
  explain_fault(task, solver, culprit);
  value_release(culprit);
}

bool sequential_check(Task *task, bool ok) {
  if (!ok && task->context.failure == FAILURE_SOLVER && !task->session->machine->error)
    sequential_explain_fault(task, sequential_solver(task));
  return ok;
}
