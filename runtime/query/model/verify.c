#include "runtime/query/model/verify.h"

#include "runtime/eval/position.h"
#include "runtime/query/model/ask.h"
#include "runtime/query/model/chart.h"
#include "runtime/solve/sequential/plan.h"
#include "runtime/value/collection.h"
#include "runtime/value/text.h"

enum { MOST_STATES = 250000, MOST_NUMBERED_STATES = 1 << 24 };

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
  Word *state = memory_new(task->space->space.words, sizeof *state);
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

static bool check_states(Task *task, const Trail *states) {
  bool ok = true;
  for (size_t at = 0; ok && at < states->count; at += task->space->space.words) {
    Value position = model_space_unpack(task->space, states->items + at);
    Number value = NUMBER_NONE;
    ok = value_kind(position) != VALUE_POSITION ||
         (true_value(task, states->items + at, &value) && check_bound(task, position, value) &&
          check_symmetry(task, position, value));
    if (!ok && !task->inquiry.failure) inquiry_fail(&task->inquiry, FAILURE_SOLVER, states->items + at);
    number_release(value);
    value_release(position);
  }
  return ok;
}

/* Every value will be needed, so a method that stops early would only do the work many times over. */
static bool check_everywhere(Task *task, const Trail *states) {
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
  bool ok = sequential_check(task, plan_find(sequential_solver(task), &task->inquiry, task->start, &plan)) &&
            check_states(task, &plan.states);
  plan_free(&plan);
  return ok;
}

static Verified check_without_aids(Session *session, Span span, Value position, Number *value) {
  Task task;
  task_open(&task, session, span, position, (SpaceOptions){.without_symmetry = true, .without_bound = true});
  uint64_t key_count = task.space->space.key_count;
  bool all = ask_has_nature(&task) || (key_count && key_count <= MOST_NUMBERED_STATES);
  Chart chart = chart_draw(&task, all ? SIZE_MAX : MOST_STATES, false);
  Verified verified = chart.complete ? VERIFIED_EVERYWHERE : VERIFIED_ANSWER;
  bool ok = chart.complete ? check_everywhere(&task, &chart.table.states)
                           : ask_has_nature(&task) || check_along_plan(&task);
  ok = ok && true_value(&task, task.start, value);
  chart_free(&chart);
  task_close(&task);
  return ok ? verified : VERIFIED_FAILED;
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
  if (task.space->space.bound || task.space->space.reduce) {
    verified = check_without_aids(session, span, position, &value);
    if (verified && !check_same_answer(&task, value)) verified = VERIFIED_FAILED;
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
