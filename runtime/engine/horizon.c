/* The value of a model over so many decisions, after which play is cut off at no cost. It is solved by
   backward induction, in a space whose states are the model's with one more word: the decisions that are
   left.

   A `symmetry` or a `bound` speaks of the value of all of play, so neither is used. */
#include "runtime/engine/answers.h"

/* Several times what one takes, so that the copies stay a small part of the memory. */
enum { BYTES_FOR_A_COPIED_LEAF = 256 };

typedef struct HorizonSpace {
  Space space;
  ModelSpace *model;
  Solver *solver;
  Expansion shared; /* a copy of each of the model's shared draws for each number of decisions left */
  WordTable copied; /* numbers those pairs */
} HorizonSpace;

void horizon_free(HorizonSpace *horizon) {
  if (!horizon) return;
  solver_free(horizon->solver);
  expansion_free(&horizon->shared);
  table_free(&horizon->copied);
  free(horizon);
}

/* No decision is tried beyond the horizon, where the model may well have errors. */
static bool has_ended(ModelSpace *model, const Word *state, bool *ended) {
  Value position = model_space_unpack(model, state);
  bool fine = moves_ended(model->machine, model->span, position, ended);
  value_release(position);
  return fine;
}

/* The number of the copy after which so many decisions are left. It is made after those that it leads to. */
static uint32_t copy_draw(HorizonSpace *horizon, const Expansion *from, uint32_t number, Word left) {
  Word key[] = {number, left};
  uint32_t found = table_find(&horizon->copied, key);
  if (found != TABLE_NONE) return found;
  const Outcome *root = shared_draw(from, number);
  EACH_BRANCH (leaf, root)
    if (leaf->kind == OUTCOME_SHARED) copy_draw(horizon, from, leaf->first_part, left);
  Expansion *to = &horizon->shared;
  size_t words = horizon->space.words - 1;
  to->move_count++;
  ARRAY_PUSH(&to->moves, {.outcome = (uint32_t)to->outcomes.count});
  ARRAY_RESERVE(&to->outcomes, to->outcomes.count < INT32_MAX ? to->outcomes.count + root->size : SIZE_MAX);
  for (size_t at = 0; at < root->size; at++) {
    Outcome outcome = root[at];
    expansion_keep(to, number_retain(outcome.probability));
    expansion_keep(to, number_retain(outcome.amount));
    if (outcome.kind == OUTCOME_SHARED)
      outcome.first_part = copy_draw(horizon, from, outcome.first_part, left);
    if (outcome.part_count) {
      const Word *state = expansion_successor(from, words, outcome.first_part);
      outcome.first_part = (uint32_t)(to->successors.count / (words + 1));
      for (size_t i = 0; i <= words; i++) ARRAY_PUSH(&to->successors, i < words ? state[i] : left);
    }
    ARRAY_PUSH(&to->outcomes, outcome);
  }
  return table_add(&horizon->copied, key, &(bool){0});
}

static bool expand(void *context, const Word *state, Expansion *expansion) {
  HorizonSpace *horizon = context;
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
  /* The copies grow with the horizon, and plain trees need not be kept. */
  size_t limit = horizon->model->machine->budget->memory_limit;
  if (limit && horizon->shared.outcomes.count > limit / BYTES_FOR_A_COPIED_LEAF) expansion->may_share = false;
  expansion->shared = NULL;
  if (!space->expand(space->context, state, expansion)) return false;
  if (expansion->shared) {
    ARRAY_EACH (leaf, &expansion->outcomes)
      if (leaf->kind == OUTCOME_SHARED)
        leaf->first_part = copy_draw(horizon, expansion->shared, leaf->first_part, left - 1);
    expansion->shared = &horizon->shared;
  }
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
      .model = model,
      .copied = table_of_words(2, 0)};
  if (space->objective.total == TOTAL_AVERAGE) horizon->space.objective.total = TOTAL_SUM;
  horizon->solver = solver_new(&horizon->space, (SolverOptions){.family = FAMILY_MDP});
  return horizon;
}

/* The solver has a context of its own, since the task's is about the model's states. */
static Value solve(Task *task, Request request, Word steps, Leeway *leeway) {
  if (!task->cache->horizon) task->cache->horizon = horizon_new(task->space);
  HorizonSpace *horizon = task->cache->horizon;
  Word start[horizon->space.words];
  words_copy(start, task->start, horizon->space.words - 1);
  start[horizon->space.words - 1] = steps;
  SolveContext context = solve_context_start(&horizon->space, task->context.budget);
  Result result;
  request.may_round = leeway;
  bool solved = solver_solve(horizon->solver, &context, start, request, &result);
  if (leeway) leeway->error = result.error;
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

Value horizon_value(Session *session, const Call *call, Value position, Value choice, uint64_t steps,
                    double within) {
  Span span = call->span;
  bool is_policy = !value_is_none(choice) && value_kind(choice) == VALUE_POLICY;
  if (!steps && !is_policy && !value_is_none(choice))
    return machine_fail(session->machine, span, "a horizon of 0 leaves no step for the decision %s",
                        machine_show(session->machine, choice));
  Task task;
  SpaceOptions options = {.without_symmetry = true, .policy = is_policy ? value_policy(choice) : NULL};
  task_open(&task, session, span, position, options);
  Request request;
  bool is_requested = task_request_value(&task, is_policy ? VALUE_NONE : choice, &request);
  request.within = task.within = family_of_model(space_of(task.space)) == FAMILY_MDP ? within : 0;
  task.takes_within = true;
  Value value = is_requested ? solve(&task, request, steps, estimates_leeway(call, within)) : VALUE_NONE;
  if (!value_is_none(value)) summary_warn_if_slow(&task);
  task_close(&task);
  return value;
}
