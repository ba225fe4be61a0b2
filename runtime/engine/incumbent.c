/* The best plan so far of a `solve`. Each is replayed as soon as the solver shows it, since a limit on memory
   may strike inside an allocation, and then the evaluator cannot be run. */
#include "runtime/engine/task.h"

#include "runtime/engine/replay.h"
#include "runtime/model/range_analysis.h"
#include "runtime/solve/paths/rollout.h"
#include "runtime/solve/total.h"

void incumbent_free(Incumbent *incumbent) {
  value_release(incumbent->position);
  value_release(incumbent->decisions);
  ARRAY_FREE(&incumbent->steps);
  number_release(incumbent->value);
  number_release(incumbent->bound);
  *incumbent = (Incumbent){0};
}

void session_keep_incumbent(Session *session, Value position) {
  incumbent_free(&session->incumbent);
  session->incumbent.position = value_retain(position);
}

static bool keep_plan(void *watcher, const Plan *plan, Number total) {
  Task *task = watcher;
  Incumbent *incumbent = &task->session->incumbent;
  /* A question that was started again may have had a better plan the first time. */
  Number kept =
      number_is_none(incumbent->value) ? NUMBER_NONE : model_flip(task->space->model, incumbent->value);
  bool is_better = total_better(&task->context.space->objective, total, kept);
  number_release(kept);
  if (!is_better) return true;
  Result result = {.lower = model_flip(task->space->model, total), .plan = *plan};
  Value decisions = replay_plan(task->space, task->position, &result);
  if (value_is_none(decisions)) {
    number_release(result.lower);
    return false;
  }
  ARRAY_RESERVE(&incumbent->steps, plan->steps.count);
  for (size_t i = 0; i < plan->steps.count; i++) incumbent->steps.items[i] = plan->steps.items[i];
  incumbent->steps.count = plan->steps.count;
  incumbent->span = task->span;
  value_replace(&incumbent->decisions, decisions);
  number_replace(&incumbent->value, result.lower);
  return true;
}

static bool wants_incumbent(const Task *task) {
  Value wanted = task->session->incumbent.position;
  return !value_is_none(wanted) && value_equal(wanted, task->position);
}

const char *task_why_no_incumbent(const Task *task) {
  const Space *space = space_of(task->space);
  if (!wants_incumbent(task) || task->space->subject != SUBJECT_MODEL || space->has_chance ||
      space->has_adversary || space->objective.total == TOTAL_AVERAGE)
    return NULL;
  if (task->context.on_plan) {
    if (!number_is_none(task->context.upper) || !value_is_none(task->session->incumbent.decisions))
      return NULL;
    return space->simple ? "no way to a terminal state had been found"
                         : "no way to end every part had been found, or only one of over 100,000 steps";
  }
  return task->cache->options.without_bound || task->cache->options.without_symmetry
             ? "the model was still being verified"
             : NULL;
}

void task_keep_incumbent(Task *task) {
  if (!wants_incumbent(task)) return;
  task->context.on_plan = keep_plan;
  task->context.watcher = task;
  const Space *space = space_of(task->space);
  if (!rollout_suits(space) || family_of_model(space) == FAMILY_PATHS) return;
  /* The methods for a discount prove nothing until they finish. */
  ValueInterval *invariant = NULL;
  Number floor = analyse_floor_from(task->session->machine, task->position, &invariant);
  number_replace(&task->context.lower, number_retain(method_floor(space, floor)));
  number_release(floor);
  free(invariant);
}

void task_settle_incumbent(Task *task) {
  const SolveContext *context = &task->context;
  Incumbent *incumbent = &task->session->incumbent;
  if (!context->on_plan) return;
  number_replace(&incumbent->bound, NUMBER_NONE);
  if (!context->budget->overrun || value_is_none(incumbent->decisions)) return;
  /* A wrong `bound` can seem to prove more than the plan achieves. */
  Number achieved = model_flip(task->space->model, incumbent->value);
  Number proven =
      number_is_none(context->lower) ? NUMBER_MINUS_INFINITY : number_lesser(context->lower, achieved);
  number_replace(&incumbent->bound, model_flip(task->space->model, proven));
  number_release(achieved);
  bool uses_bound = !context->method || method_uses_bound(context->method) ||
                    family_of_model(space_of(task->space)) == FAMILY_MDP;
  incumbent->rests_on =
      number_is_infinite(proven) ? 0 : model_space_aids(task->space) & (uses_bound ? ~0U : RESTS_ON_SYMMETRY);
}

Incumbent session_take_incumbent(Session *session) {
  for (Task *task = session->task; task; task = task->outer) task_settle_incumbent(task);
  Incumbent incumbent = session->incumbent;
  session->incumbent = (Incumbent){0};
  return incumbent;
}

void session_gap(const Session *session, Number *achieved, Number *bound) {
  const Task *task = session->task;
  while (task && task->outer) task = task->outer;
  *achieved = *bound = NUMBER_NONE;
  if (!task || task->space->subject != SUBJECT_MODEL) return;
  if (!number_is_none(task->context.upper)) *achieved = model_flip(task->space->model, task->context.upper);
  if (!number_is_none(task->context.lower)) *bound = model_flip(task->space->model, task->context.lower);
}
