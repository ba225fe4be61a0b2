/* The value of a model over so many decisions, after which play is cut off at no cost. It is solved by
   backward induction, in a space whose states are the model's with one more word: the decisions that are
   left.

   A `symmetry` or a `bound` speaks of the value of all of play, so neither is used. */
#include "runtime/engine/answers.h"

typedef struct HorizonSpace {
  Space space;
  ModelSpace *model;
  Solver *solver;
} HorizonSpace;

void horizon_free(HorizonSpace *horizon) {
  if (horizon) solver_free(horizon->solver);
  free(horizon);
}

/* No decision is tried beyond the horizon, where the model may well have errors. */
static bool has_ended(ModelSpace *model, const Word *state, bool *ended) {
  Value position = model_space_unpack(model, state);
  bool fine = moves_ended(model->machine, model->span, position, ended);
  value_release(position);
  return fine;
}

static bool expand(void *context, const Word *state, Expansion *expansion) {
  const HorizonSpace *horizon = context;
  const Space *space = space_of(horizon->model);
  size_t words = space->words;
  Word left = state[words];
  bool ended = false;
  if (!left && !has_ended(horizon->model, state, &ended)) return false;
  if (!left && !ended) {
    expansion->terminal = true;
    expansion->terminal_amount = space->objective.empty;
    return true;
  }
  expansion->may_share = false; /* the successors are changed below */
  if (!space->expand(space->context, state, expansion)) return false;
  size_t count = expansion->successors.count / words;
  expansion->successors.count += count;
  ARRAY_RESERVE(&expansion->successors, expansion->successors.count);
  while (count--) {
    Word *wider = expansion->successors.items + count * (words + 1);
    memmove(wider, wider - count, words * sizeof *wider);
    wider[words] = left - 1;
  }
  return true;
}

static HorizonSpace *horizon_new(ModelSpace *model) {
  const Space *space = space_of(model);
  HorizonSpace *horizon = memory_new(1, sizeof *horizon);
  *horizon = (HorizonSpace){
      {.words = space->words + 1, .objective = space->objective, .context = horizon, .expand = expand},
      .model = model};
  if (space->objective.total == TOTAL_AVERAGE) horizon->space.objective.total = TOTAL_SUM;
  horizon->solver = solver_new(&horizon->space, (SolverOptions){.family = FAMILY_MDP});
  return horizon;
}

/* The solver has a context of its own, since the task's is about the model's states. */
static Value solve(Task *task, Request request, Word steps) {
  if (!task->cache->horizon) task->cache->horizon = horizon_new(task->space);
  HorizonSpace *horizon = task->cache->horizon;
  Word start[horizon->space.words];
  words_copy(start, task->start, horizon->space.words - 1);
  start[horizon->space.words - 1] = steps;
  SolveContext context = solve_context_start(&horizon->space, task->context.budget);
  Result result;
  bool solved = solver_solve(horizon->solver, &context, start, request, &result);
  Value value = solved ? value_of_number(model_flip(task->space->model, result.lower)) : VALUE_NONE;
  task->context.method = context.method;
  task->context.states = context.states;
  task->context.expansions = context.expansions;
  task->context.fault = context.fault;
  task->context.faulty_move = context.faulty_move;
  if (!solved)
    solve_fail(&task->context, context.failure, context.culprit.count ? context.culprit.items : NULL);
  result_free(&result);
  solve_context_free(&context);
  return value;
}

Value horizon_value(Session *session, Span span, Value position, Value choice, uint64_t steps,
                    double within) {
  bool is_policy = !value_is_none(choice) && value_kind(choice) == VALUE_POLICY;
  if (!steps && !is_policy && !value_is_none(choice))
    return machine_fail(session->machine, span, "a horizon of 0 leaves no step for the decision %s",
                        machine_show(session->machine, choice));
  Task task;
  SpaceOptions options = {.without_symmetry = true, .policy = is_policy ? value_policy(choice) : NULL};
  task_open(&task, session, span, position, options);
  Request request;
  bool is_requested = task_request_value(&task, is_policy ? VALUE_NONE : choice, &request);
  request.within = family_of_model(space_of(task.space)) == FAMILY_MDP ? within : 0;
  Value value = is_requested ? solve(&task, request, steps) : VALUE_NONE;
  task_close(&task);
  return value;
}
