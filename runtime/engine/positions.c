/* The answers about one position of a model or a minimax game, which all come from its Result. */
#include "runtime/engine/answers.h"

#include "runtime/engine/replay.h"
#include "runtime/solve/graph/explorer.h"

static bool has_nature(const Task *task) {
  return task->space->subject == SUBJECT_MODEL && family_of_model(space_of(task->space)) == FAMILY_MDP;
}

/* ---- Questions ---- */

bool task_request_value(Task *task, Value decision, Request *request) {
  *request = (Request){0};
  if (value_is_none(decision)) return true;
  request->wants = WANT_MOVE_VALUE;
  Moves moves = {0};
  bool listed = model_space_moves(task->space, task->position, &moves);
  while (request->move < moves.decisions.count &&
         !value_equal(moves.decisions.items[request->move], decision))
    request->move++;
  bool found = request->move < moves.decisions.count;
  moves_free(&moves);
  return listed &&
         (found || moves_refuse(task->session->machine, task->span, task->position, decision, VALUE_NONE));
}

/* For slips_warn_infeasible(). */
static void note_infeasible(const Task *task) {
  Session *session = task->session;
  value_replace(&session->infeasible.position, value_retain(task->position));
  session->infeasible.policy = task->cache->options.policy;
  session->infeasible.span = task->span;
}

/* How near a value must be, and whether the program could ask for less. */
typedef struct ValueTolerance {
  double within;
  bool is_written;
  Leeway *leeway; /* may be NULL */
} ValueTolerance;

/* A run that asks for estimates takes any use of their method for one, so there no other question has it. */
static double aim_in(const Task *task, double aim) {
  return task->session->settings.within > 0 ? 0 : aim;
}

static Value answer_value(Task *task, Value decision, ValueTolerance tolerance) {
  Request request;
  Result result = {0};
  bool ok = task_request_value(task, decision, &request);
  request.within = task->within = tolerance.within;
  task->takes_within = tolerance.is_written;
  request.may_round = tolerance.leeway;
  request.aim = tolerance.leeway ? aim_in(task, tolerance.leeway->aim) : 0;
  ok = ok && task_solve(task, task->start, request, &result);
  if (ok && tolerance.leeway) tolerance.leeway->error = result.error;
  if (ok) summary_warn_if_slow(task);
  if (ok && !result.feasible && value_is_none(decision) && !task->outer && has_nature(task))
    note_infeasible(task);
  Value value = ok ? value_of_number(number_retain(result.lower)) : VALUE_NONE;
  result_free(&result);
  return value;
}

/* A list, which for a choice has one decision or none. */
static Value answer_best(Task *task, unsigned wants) {
  Result result;
  Moves moves = {0};
  Values decisions = {0};
  Request request = {.wants = wants, .may_round = wants == WANT_BEST};
  if (request.may_round) request.aim = aim_in(task, BALL_USUAL_AIM);
  bool ok = task_solve(task, task->start, request, &result) &&
            (has_nature(task) ? moves_name(task->session->machine, task->span, task->position, &moves)
                              : model_space_moves(task->space, task->position, &moves));
  if (wants == WANT_CHOICE && result.choice != NO_MOVE) ARRAY_PUSH(&result.best, result.choice);
  for (size_t i = 0; ok && i < result.best.count; i++) {
    INVARIANT(result.best.items[i] < moves.decisions.count);
    ARRAY_PUSH(&decisions, value_retain(moves.decisions.items[result.best.items[i]]));
  }
  moves_free(&moves);
  result_free(&result);
  return ok ? list_take(&decisions) : VALUE_NONE;
}

/* Whether a policy decides by chance shows only as it runs, and then the work starts again. */
static Value value_of_following(Session *session, Span span, Value position, SpaceOptions options,
                                ValueTolerance tolerance) {
  Task task;
  task_open(&task, session, span, position, options);
  Value value = task.space->needs_chance ? VALUE_NONE : answer_value(&task, VALUE_NONE, tolerance);
  bool starts_again =
      value_is_none(value) && task.space->needs_chance && task.context.failure != FAILURE_BUDGET;
  if (starts_again) {
    solve_forget_error(&task.context);
    task.context.method = METHOD_AUTOMATIC;
  }
  task_close(&task);
  if (starts_again)
    return value_of_following(session, span, position, (SpaceOptions){.policy = options.policy}, tolerance);
  return value;
}

static Value answer(Session *session, Span span, Builtin question, Value position, Value choice,
                    ValueTolerance tolerance) {
  const IrPolicy *policy =
      !value_is_none(choice) && value_kind(choice) == VALUE_POLICY ? value_policy(choice) : NULL;
  if (!(policy && subject_of(position) == SUBJECT_MODEL
            ? subject_check_method(session, span, position)
            : subject_prepare(session, span, position) != VERIFIED_FAILED))
    return VALUE_NONE;
  if (policy)
    return value_of_following(session, span, position, (SpaceOptions){.policy = policy, .pure = true},
                              tolerance);
  Task task;
  task_open(&task, session, span, position, (SpaceOptions){0});
  task.context.is_anytime = !task.outer;
  Value found = question == BUILTIN_VALUE    ? answer_value(&task, choice, tolerance)
                : question == BUILTIN_BEST   ? answer_best(&task, WANT_BEST)
                : question == BUILTIN_CHOICE ? answer_best(&task, WANT_CHOICE)
                                             : plans_answer(&task, question);
  task_close(&task);
  return found;
}

Value position_answer(Session *session, Span span, Builtin question, Value position, Value choice) {
  return answer(session, span, question, position, choice, (ValueTolerance){0});
}

Value position_value(Session *session, const Call *call, Value position, Value choice, double within) {
  return answer(session, call->span, BUILTIN_VALUE, position, choice,
                (ValueTolerance){within, call->expr, estimates_leeway(call, within)});
}

bool model_is_feasible(Session *session, Span span, Value position, bool *feasible) {
  *feasible = false;
  if (value_kind(position) == VALUE_SUM || position_model(position)->objective.total == IR_TOTAL_SUM)
    return true;
  Task task;
  Result result;
  task_open(&task, session, span, position, (SpaceOptions){0});
  bool solved = task_solve(&task, task.start, (Request){0}, &result);
  *feasible = result.feasible;
  result_free(&result);
  task_close(&task);
  return solved;
}

/* ---- Solutions ---- */

/* The space says only that `become` might lead to a draw. A symmetry may hide one, so if the stored states
   have none, the real ones are looked through too. */
void task_find_draws(Task *task, bool *has_chance, bool *has_adversary) {
  const IrModel *model = position_model(task->position);
  Space *stored = space_of(task->space), plain = model_space_plain(task->space);
  *has_chance = model->has_chance;
  *has_adversary = model->has_adversary;
  for (Space *space = stored; space;
       space = space->reduce && !*has_chance && !*has_adversary ? &plain : NULL) {
    *has_chance =
        *has_chance || (space->has_chance && reach_draw(&task->context, space, task->start, OUTCOME_CHANCE));
    *has_adversary = *has_adversary || (space->has_adversary &&
                                        reach_draw(&task->context, space, task->start, OUTCOME_ADVERSARY));
  }
}

static unsigned wants_of_report(Task *task, Solution *solution) {
  if (task->space->subject == SUBJECT_MINIMAX) return WANT_BEST | WANT_PLAN;
  solution->has_nature = has_nature(task);
  if (!solution->has_nature) return WANT_PLAN;
  task_find_draws(task, &solution->has_chance, &solution->has_adversary);
  bool has_plans = !solution->has_chance && !solution->has_adversary &&
                   space_of(task->space)->objective.total != TOTAL_AVERAGE;
  return WANT_STATE_COUNT | WANT_BEST | (has_plans ? WANT_PLAN : 0);
}

bool position_solve(Solution *solution) {
  Task task;
  task_open(&task, solution->session, solution->span, solution->subject, (SpaceOptions){0});
  solution->cache = task.cache;
  solution->cache->solutions++;
  Result *result = &solution->result;
  task.context.is_anytime = !task.outer;
  task_keep_incumbent(&task);
  Request request = {.wants = wants_of_report(&task, solution),
                     .within = estimates_of_run(solution->session)};
  task.within = request.within;
  task.takes_within = true;
  bool ok = task_solve(&task, task.start, request, result);
  if (ok && result->method == METHOD_FLOATING_POINT && !result->feasible) {
    /* It is the exact solver that finds the reason. */
    result_free(result);
    ok = task_solve(&task, task.start, (Request){.wants = request.wants}, result);
  }
  if (ok) summary_warn_if_slow(&task);
  if (model_space_met_symmetry(task.space)) result->rests_on |= RESTS_ON_SYMMETRY;
  if (ok && !result->feasible) ok = infeasible_explain(&task, &solution->why);
  if (ok && result->plan.steps.count)
    ok = !value_is_none(solution->plan = replay_plan(task.space, task.position, result));
  task_settle_incumbent(&task);
  task_close(&task);
  return ok;
}
