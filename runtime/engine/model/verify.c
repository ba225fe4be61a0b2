#include "runtime/engine/model/verify.h"

#include "runtime/engine/model/ask.h"
#include "runtime/engine/model/chart.h"
#include "runtime/eval/position.h"
#include "runtime/solve/paths/network.h"
#include "runtime/solve/paths/plan.h"
#include "runtime/value/collection.h"
#include "runtime/value/text.h"

enum {
  MOST_STATES = 250000,
  MOST_NUMBERED_STATES = 1 << 24,
  MOST_EXPANSIONS = 1 << 21,
  NEARBY_STATES = 1 << 12
};

static bool true_value(Task *task, const Word *state, Number *value) {
  Number total;
  bool ok = ask_value(task, state, &total);
  *value = ask_in_model_terms(task, total);
  number_release(total);
  return ok;
}

static bool check_bound(Task *task, Value position, Number value) {
  Machine *machine = task->session->machine;
  const IrModel *model = position_model(position);
  if (!model->bound.expr) return true;
  Value bound = position_evaluate(machine, position, &model->bound);
  int order = value_is_number(bound) ? number_compare(value_number(bound), value) : 0;
  if (model->objective.maximize ? order < 0 : order > 0)
    sequential_refuse_bound(machine, task->span, position, value_number(bound), value);
  value_release(bound);
  return !machine->error;
}

static bool check_symmetry(Task *task, Value position, Number value) {
  Machine *machine = task->session->machine;
  const IrModel *model = position_model(position);
  if (!model->symmetry_count) return true;
  Value image = position_reduce(machine, position);
  if (value_is_none(image)) return false;
  Word *state = memory_new(space_of(task->space)->words, sizeof *state);
  model_space_pack(task->space, image, state);
  Number other;
  bool ok = true_value(task, state, &other);
  if (ok && !number_equal(value, other)) {
    machine_fail(machine, model->symmetries[0].span,
                 "this `symmetry` is wrong: it turns %s, which is worth %s, into %s, which is worth %s",
                 machine_show(machine, position), machine_show(machine, value_of_number(value)),
                 machine_show(machine, image), machine_show(machine, value_of_number(other)));
    machine_help(machine, "a symmetry must give a state of the same value; check that the goal and the "
                          "amounts are symmetric too");
    ok = false;
  }
  number_release(other);
  free(state);
  value_release(image);
  return ok;
}

static bool check_states(Task *task, const StateList *states) {
  bool ok = true;
  for (size_t at = 0; ok && at < states->count; at += space_of(task->space)->words) {
    Value position = model_space_unpack(task->space, states->items + at);
    Number value = NUMBER_NONE;
    ok = value_kind(position) != VALUE_POSITION ||
         (true_value(task, states->items + at, &value) && check_bound(task, position, value) &&
          check_symmetry(task, position, value));
    if (!ok && !task->context.failure) solve_fail(&task->context, FAILURE_SOLVER, states->items + at);
    number_release(value);
    value_release(position);
  }
  return ok;
}

/* Every value will be needed, so a method that stops early would only do the work many times over. */
static bool check_everywhere(Task *task, const StateList *states) {
  if (ask_has_nature(task)) return check_states(task, states);
  Solver *solver = sequential_solver(task);
  solver->method = METHOD_BELLMAN_FORD;
  bool ok = check_states(task, states);
  solver->method = METHOD_AUTOMATIC;
  return ok;
}

/* A bound that spoils the answer is wrong somewhere on each plan that is truly optimal. */
static bool check_along_plan(Task *task) {
  Plan plan = {0};
  bool ok = sequential_check(task, plan_find(sequential_solver(task), &task->context, task->start, &plan)) &&
            check_states(task, &plan.states);
  plan_free(&plan);
  return ok;
}

static bool check_achieved(Task *task, const Word *state, Number total) {
  Value position = model_space_unpack(task->space, state);
  Number value = ask_in_model_terms(task, total);
  bool ok = value_kind(position) != VALUE_POSITION || check_bound(task, position, value) ||
            solve_fail(&task->context, FAILURE_SOLVER, state);
  number_release(value);
  value_release(position);
  return ok;
}

/* The plans that stay among the nearest states need not be optimal, but no bound may be worse than
   they are. */
static bool check_nearby(Task *task) {
  PathSearch search = {.solver = sequential_solver(task), .context = &task->context, .start = task->start};
  Network network;
  network_start(&network, &search);
  bool ok = network_explore(&network, &search, NEARBY_STATES, false);
  /* An error in a state that the answer may not need only ends the check early. */
  if (!ok && task->context.failure == FAILURE_MODEL) {
    solver_forget_error(search.solver);
    task->context.failure = FAILURE_NONE;
    ok = true;
  }
  Number *achieved = memory_zeroed(network.table.count, sizeof *achieved);
  ok = ok && network_relax(&network, &search, achieved, false);
  for (StateId id = 0; ok && id < network.table.count; id++)
    ok = number_is_none(achieved[id]) || check_achieved(task, table_key(&network.table, id), achieved[id]);
  number_free_array(achieved, network.table.count);
  network_free(&network);
  return ok;
}

/* A space that fails once it has been expanded so many times. */
typedef struct Ration {
  const Space *space;
  uint64_t left;
} Ration;

static bool expand_on_ration(void *context, const Word *state, Expansion *expansion) {
  Ration *ration = context;
  if (!ration->left) return false;
  ration->left--;
  return ration->space->expand(ration->space->context, state, expansion);
}

/* Tries it. Any other failure is left for the real attempt to meet again. */
static bool is_within_reach(Task *task) {
  const Solver *real = sequential_solver(task);
  if (real->space->finite && real->space->key_count && real->space->key_count <= UINT32_MAX) return true;
  Ration ration = {real->space, MOST_EXPANSIONS};
  Space space = *real->space;
  space.context = &ration;
  space.expand = expand_on_ration;
  Solver *solver = solver_new(&space, NULL, real->floor, METHOD_AUTOMATIC);
  solver->forget_error = real->forget_error;
  solver->forget_context = real->forget_context;
  SolveContext context = solve_context_start(&space, task->context.budget);
  Number value;
  if (!solver_value(solver, &context, task->start, &value)) solver_forget_error(solver);
  number_release(value);
  solve_context_free(&context);
  solver_free(solver);
  return ration.left > 0;
}

static Verified check_too_many_states(Task *task) {
  if (ask_has_nature(task)) return VERIFIED_ANSWER;
  if (!check_nearby(task)) return VERIFIED_FAILED;
  if (!is_within_reach(task)) return VERIFIED_NEARBY;
  return check_along_plan(task) ? VERIFIED_ANSWER : VERIFIED_FAILED;
}

static Verified check_without_aids(Session *session, Span span, Value position, Number *value) {
  Task task;
  task_open(&task, session, span, position, (SpaceOptions){.without_symmetry = true, .without_bound = true});
  uint64_t key_count = space_of(task.space)->key_count;
  bool all = ask_has_nature(&task) ||
             (space_of(task.space)->finite && key_count && key_count <= MOST_NUMBERED_STATES);
  Chart chart = chart_draw(&task, all ? SIZE_MAX : MOST_STATES, false);
  Verified verified = !chart.complete                              ? check_too_many_states(&task)
                      : check_everywhere(&task, &chart.table.keys) ? VERIFIED_EVERYWHERE
                                                                   : VERIFIED_FAILED;
  if (verified > VERIFIED_NEARBY && !true_value(&task, task.start, value)) verified = VERIFIED_FAILED;
  chart_free(&chart);
  task_close(&task);
  return verified;
}

static bool check_same_answer(Task *task, Number expected) {
  Machine *machine = task->session->machine;
  Number found;
  bool ok = true_value(task, task->start, &found);
  if (ok && !number_equal(found, expected)) {
    machine_fail(machine, task->span,
                 "the model's `bound` or `symmetry` is wrong: %s comes to %s with them, but its value is %s",
                 machine_show(machine, task->position), machine_show(machine, value_of_number(found)),
                 machine_show(machine, value_of_number(expected)));
    ok = false;
  }
  number_release(found);
  return ok;
}

static Verified verify_afresh(Session *session, Span span, Value position) {
  Task task;
  Number value = NUMBER_NONE;
  Verified verified = VERIFIED_NOTHING;
  task_open(&task, session, span, position, (SpaceOptions){0});
  if (space_of(task.space)->bound || space_of(task.space)->reduce) {
    verified = check_without_aids(session, span, position, &value);
    if (verified > VERIFIED_NEARBY && !check_same_answer(&task, value)) verified = VERIFIED_FAILED;
    if (verified == VERIFIED_NEARBY)
      machine_warn(session->machine, span,
                   "%s cannot be verified in full: it has too many states to be solved without its `bound` "
                   "or `symmetry`",
                   machine_show(session->machine, position));
  }
  number_release(value);
  task_close(&task);
  return verified;
}

Verified verify_position(Session *session, Span span, Value position) {
  if (!session->settings.verify) return VERIFIED_NOTHING;
  Value key = pair_of(text_of_string("verify"), value_retain(position)),
        recalled = session_recall(session, key);
  Verified verified =
      value_is_none(recalled) ? verify_afresh(session, span, position) : (Verified)value_small(recalled);
  if (verified && value_is_none(recalled)) session_remember(session, key, value_of_int(verified));
  value_release(key);
  return verified;
}
