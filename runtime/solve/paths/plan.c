/* One optimal plan: the one that takes the first optimal move in every state. Where that would go round a
   free cycle for ever, it is the first of the optimal plans with the fewest steps. Under `prefer` it is the
   one that the dominance search finds, since to tell which comes first would take the very searches that it
   has spared. */
#include "runtime/solve/paths/plan.h"

#include "runtime/solve/paths/search.h"

/* Among infinitely many states, free moves can go on for ever without a cycle. So long a run counts as that.
 */
enum { LONGEST_FREE_RUN = 1000 };

/* A part whose plan is still to be made. To notice a cycle without storing the path, its state is compared
   with one earlier state: that at the last depth which is a power of two (Brent's method). */
typedef struct UnplannedPart {
  size_t depth, landmark, free_run;
} UnplannedPart;

typedef struct PlanBuilder {
  PathSolver *solver;
  SolveContext *context;
  Plan *plan;
  ARRAY(UnplannedPart) unplanned;
  StateList unplanned_states;
  Expansion expansion;
  Ordinals moves;
  bool endless;
} PlanBuilder;

static void add_unplanned(PlanBuilder *planner, UnplannedPart from, Transition step) {
  const PathSolver *solver = planner->solver;
  const Objective *objective = &solver->space->objective;
  size_t words = solver->space->words;
  bool is_free = objective->total != TOTAL_SUM || !number_sign(step.amount);
  UnplannedPart next = {.depth = from.depth + 1,
                        .landmark =
                            from.depth & (from.depth - 1) ? from.landmark : planner->plan->steps.count - 1,
                        .free_run = is_free ? from.free_run + 1 : 0};
  bool all_states_seen = !solver->may_cycle || solver->stats.method == METHOD_BELLMAN_FORD;
  planner->endless |= next.free_run > LONGEST_FREE_RUN && !solver->space->finite && !all_states_seen;
  for (size_t i = step.part_count; i--;) {
    const Word *part = step.parts + i * words;
    planner->endless |= words_equal(part, planner->plan->states.items + next.landmark * words, words);
    ARRAY_PUSH(&planner->unplanned, next);
    state_list_add(&planner->unplanned_states, part, words);
  }
}

/* After a factor of 0 the rest may have no optimum of its own. */
static bool check_has_optimum(PlanBuilder *planner, const Word *state) {
  const Objective *objective = &planner->solver->space->objective;
  Number value = NUMBER_NONE;
  bool ok = objective->total != TOTAL_PRODUCT ||
            path_value_within(planner->solver, planner->context, state, NUMBER_NONE, &value);
  planner->endless |= total_is_unbounded(objective, value);
  number_release(value);
  return ok;
}

static bool plan_next_part(PlanBuilder *planner) {
  Plan *plan = planner->plan;
  size_t words = planner->solver->space->words;
  UnplannedPart next = ARRAY_POP(&planner->unplanned);
  planner->unplanned_states.count -= words;
  state_list_add(&plan->states, planner->unplanned_states.items + planner->unplanned_states.count, words);
  const Word *state = plan->states.items + plan->states.count - words;
  if (!check_has_optimum(planner, state)) return false;
  if (planner->endless) return true;
  if (!optimal_moves(planner->solver, planner->context, state, 1, &planner->expansion, &planner->moves))
    return false;
  if (!planner->moves.count) {
    ARRAY_PUSH(&plan->steps, {NO_MOVE, 0});
    return true;
  }
  Transition step = transition_at(planner->solver->plain, &planner->expansion, planner->moves.items[0]);
  ARRAY_PUSH(&plan->steps, {planner->moves.items[0], (uint32_t)step.part_count});
  add_unplanned(planner, next, step);
  return true;
}

static bool take_first_moves(PathSolver *solver, SolveContext *context, const Word *start, bool only_first,
                             Plan *plan, bool *endless) {
  PlanBuilder planner = {.solver = solver, .context = context, .plan = plan};
  Number value;
  plan->steps.count = plan->states.count = 0;
  bool ok = path_value(solver, context, start, &value);
  if (!number_is_none(value)) ARRAY_PUSH(&planner.unplanned, {0});
  number_release(value);
  state_list_add(&planner.unplanned_states, start, solver->space->words);
  /* Where no cycle can be free, the first move does not depend on the rest. */
  size_t most_steps = only_first && (solver->space->unit_steps || !solver->may_cycle) ? 1 : SIZE_MAX;
  while (ok && planner.unplanned.count && !planner.endless && plan->steps.count < most_steps)
    ok = plan_next_part(&planner);
  *endless = planner.endless;
  ARRAY_FREE(&planner.unplanned);
  ARRAY_FREE(&planner.unplanned_states);
  ARRAY_FREE(&planner.moves);
  expansion_free(&planner.expansion);
  return ok;
}

/* ---- The fewest steps among optimal plans ---- */

/* This is solved in a space in which only the optimal moves of another lead anywhere, and each costs one
   step. Moves keep their ordinals.

   A state has one more word, which says whether the total is already settled: the least amount has been
   collected, or a factor of 0. From then on any way to the end will do. Such a plan may need to come back to
   a state and leave it by another move. */
typedef struct OptimalSpace {
  Space space;
  PathSolver *solver;
  SolveContext *context; /* into the solver's space; it gets the failures */
  Expansion original;
  Ordinals optimal;
} OptimalSpace;

static void add_move(const OptimalSpace *self, Expansion *expansion, Transition step, bool settled) {
  size_t words = self->solver->plain->words;
  ARRAY_PUSH(&expansion->moves, {.outcome = (uint32_t)expansion->outcomes.count});
  ARRAY_PUSH(&expansion->outcomes, {.size = 1,
                                    .probability = NUMBER_ONE,
                                    .amount = NUMBER_ONE,
                                    .first_part = (uint32_t)(expansion->successors.count / self->space.words),
                                    .part_count = (uint32_t)step.part_count});
  for (size_t i = 0; i < step.part_count; i++) {
    for (size_t k = 0; k < words; k++) ARRAY_PUSH(&expansion->successors, step.parts[i * words + k]);
    ARRAY_PUSH(&expansion->successors, settled);
  }
  expansion->move_count++;
}

/* Whether an optimal step with this amount, from a state of this value, settles the total. */
static bool settles(const Objective *objective, Number amount, Number value) {
  if (objective->total == TOTAL_PRODUCT) return !number_sign(amount);
  return objective->total == TOTAL_MIN && number_equal(amount, value);
}

static void add_moves(const OptimalSpace *self, const Word *state, Number value, Expansion *expansion) {
  const Space *plain = self->solver->plain;
  bool settled = state[plain->words];
  size_t next_optimal = 0;
  for (uint32_t move = 0; move < self->original.move_count; move++) {
    Transition step = transition_at(plain, &self->original, move);
    bool is_optimal =
        !settled && next_optimal < self->optimal.count && self->optimal.items[next_optimal] == move;
    next_optimal += is_optimal;
    if (settled ? !amount_is_dead(plain->objective.total, step.amount) : is_optimal)
      add_move(self, expansion, step, settled || settles(&plain->objective, step.amount, value));
    else
      add_move(self, expansion, (Transition){.parts = state, .part_count = 1}, settled);
  }
}

static bool expand(void *context, const Word *state, Expansion *expansion) {
  OptimalSpace *self = context;
  PathSolver *solver = self->solver;
  Number value = NUMBER_NONE;
  bool ok = state[solver->space->words]
                ? path_expand_plain(solver, self->context, state, &self->original)
                : optimal_moves(solver, self->context, state, SIZE_MAX, &self->original, &self->optimal) &&
                      path_value_within(solver, self->context, state, NUMBER_NONE, &value);
  if (ok) {
    expansion->terminal = !number_is_none(total_of_ending(&solver->space->objective, &self->original));
    add_moves(self, state, value, expansion);
  }
  number_release(value);
  return ok;
}

/* Turns states of `words` words back into those of the solver's space. */
static void drop_last_words(StateList *states, size_t words) {
  size_t kept = 0;
  for (size_t at = 0; at < states->count; at++)
    if (at % words != words - 1) states->items[kept++] = states->items[at];
  states->count = kept;
}

/* Among the optimal moves, with each counted as one step, no cycle is free. */
static bool take_fewest_steps(PathSolver *solver, SolveContext *context, const Word *start, Plan *plan) {
  const Space *plain = solver->plain;
  OptimalSpace optimal = {.space = {.words = plain->words + 1,
                                    .finite = plain->finite,
                                    .unit_steps = true,
                                    .may_split = plain->may_split,
                                    .objective = {TOTAL_SUM, NUMBER_ONE, NUMBER_ZERO},
                                    .context = &optimal,
                                    .expand = expand},
                          .solver = solver,
                          .context = context};
  Word unsettled[plain->words + 1];
  words_copy(unsettled, start, plain->words);
  unsettled[plain->words] = false;
  PathSolver *counter = path_solver_new(&optimal.space, NULL, NUMBER_ZERO, METHOD_AUTOMATIC);
  SolveContext counting = solve_context_start(&optimal.space, context->budget);
  bool endless, ok = take_first_moves(counter, &counting, unsettled, false, plan, &endless);
  if (!ok && !context->failure) solve_fail(context, FAILURE_BUDGET, NULL);
  if (ok && !plan->steps.count) ok = solve_fault(context, FAULT_CONTRADICTION, start);
  drop_last_words(&plan->states, optimal.space.words);
  solve_context_free(&counting);
  path_solver_free(counter);
  expansion_free(&optimal.original);
  ARRAY_FREE(&optimal.optimal);
  return ok;
}

/* ---- Along a path ---- */

static bool reduce_into(const Space *space, SolveContext *context, const Word *state, Word *reduced) {
  words_copy(reduced, state, space->words);
  return !space->reduce || space->reduce(space->context, reduced) ||
         solve_fail(context, FAILURE_MODEL, state);
}

uint32_t plan_move_to(const Space *space, const Expansion *expansion, const Word *next) {
  uint32_t chosen = NO_MOVE;
  for (uint32_t move = 0; move < expansion->move_count; move++) {
    Transition step = transition_at(space, expansion, move);
    if (!words_equal(step.parts, next, space->words) || amount_is_dead(space->objective.total, step.amount))
      continue;
    if (chosen == NO_MOVE ||
        total_better_start(&space->objective, step.amount, expansion->amounts.items[chosen]))
      chosen = move;
  }
  return chosen;
}

/* The same from an expansion without symmetry. */
static bool find_move_to(const PathSolver *solver, SolveContext *context, const Expansion *expansion,
                         const Word *next, uint32_t *chosen) {
  const Space *space = solver->space;
  Expansion reduced = *expansion;
  reduced.successors.items = memory_new(expansion->successors.count, sizeof(Word));
  bool ok = true;
  for (size_t at = 0; ok && at < expansion->successors.count; at += space->words)
    ok = reduce_into(space, context, expansion->successors.items + at, reduced.successors.items + at);
  *chosen = ok ? plan_move_to(space, &reduced, next) : NO_MOVE;
  free(reduced.successors.items);
  return ok;
}

bool plan_follow(PathSolver *solver, SolveContext *context, const Word *start, const StateList *path,
                 Plan *plan, Number *total) {
  const Objective *objective = &solver->space->objective;
  size_t words = solver->space->words;
  Expansion expansion = {0};
  plan->steps.count = plan->states.count = 0;
  state_list_add(&plan->states, start, words);
  *total = total_identity(objective);
  bool ok = true;
  for (size_t at = 0; at < path->count && !number_is_none(*total); at += words) {
    uint32_t move = NO_MOVE;
    bool is_last = at + words == path->count;
    ok = path_expand_plain(solver, context, plan->states.items + at, &expansion) &&
         (is_last || find_move_to(solver, context, &expansion, path->items + at + words, &move));
    Number amount = move != NO_MOVE ? expansion.amounts.items[move]
                    : ok && is_last ? total_of_ending(objective, &expansion)
                                    : NUMBER_NONE;
    number_replace(total, total_join(objective, *total, amount));
    ARRAY_PUSH(&plan->steps, {move, move != NO_MOVE});
    if (move != NO_MOVE) state_list_add(&plan->states, expansion_successor(&expansion, words, move), words);
  }
  expansion_free(&expansion);
  return ok;
}

static bool take_preferred_path(PathSolver *solver, SolveContext *context, const Word *start, Plan *plan,
                                bool *taken) {
  Word reduced[solver->space->words];
  Number value, total = NUMBER_NONE;
  bool ok = path_value(solver, context, start, &value);
  if (ok && !number_is_none(value))
    ok = reduce_into(solver->space, context, start, reduced) &&
         dominance_find_path(solver, context, reduced) &&
         plan_follow(solver, context, start, &solver->optimal_path, plan, &total);
  *taken = !number_is_none(total) && number_equal(total, value);
  number_release(value);
  number_release(total);
  return ok;
}

/* ---- The plan ---- */

bool plan_find(PathSolver *solver, SolveContext *context, const Word *start, bool only_first, Plan *plan) {
  bool endless, taken = false;
  bool prefers = solver->space->preference.count && !only_first &&
                 (solver->method == METHOD_AUTOMATIC || solver->method == METHOD_DOMINANCE);
  if (prefers && !take_preferred_path(solver, context, start, plan, &taken)) return false;
  if (taken) return true;
  return take_first_moves(solver, context, start, only_first, plan, &endless) &&
         (!endless || take_fewest_steps(solver, context, start, plan));
}
