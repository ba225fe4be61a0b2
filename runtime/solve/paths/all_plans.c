/* Counts the optimal plans by a depth-first search along optimal moves, and then lists them. */

#include "runtime/solve/paths/plan.h"

#define UNEXPANDED SIZE_MAX

/* A state whose count is being summed. Until that is done, its entry in the plans has NUMBER_NONE. */
typedef struct PartialCount {
  StateId id;
  size_t moves_done;
  Number sum;
} PartialCount;

typedef struct PlanCounter {
  PathSolver *solver;
  SolveContext *context;
  AllPlans *plans;
  ARRAY(PartialCount) partials;
  Expansion expansion;
  Ordinals optimal;
} PlanCounter;

static StateId add_state(AllPlans *plans, const Word *state) {
  bool is_new;
  StateId id = table_add(&plans->table, state, &is_new);
  if (is_new) ARRAY_PUSH(&plans->states, {.first_move = UNEXPANDED});
  return id;
}

static bool start_count(PlanCounter *counter, StateId id) {
  AllPlans *plans = counter->plans;
  if (!optimal_moves(counter->solver, counter->context, table_key(&plans->table, id), SIZE_MAX,
                     &counter->expansion, &counter->optimal))
    return false;
  plans->states.items[id] =
      (OptimalState){.first_move = plans->moves.count, .move_count = counter->optimal.count};
  ARRAY_EACH (move, &counter->optimal) {
    Transition step = transition_at(counter->solver->plain, &counter->expansion, *move);
    if (step.part_count > 1)
      return solve_fault(counter->context, FAULT_SPLIT_PLANS, table_key(&plans->table, id));
    ARRAY_PUSH(&plans->moves, {*move, step.part_count ? add_state(plans, step.parts) : STATE_NONE});
  }
  ARRAY_PUSH(&counter->partials, {id, 0, counter->optimal.count ? NUMBER_ZERO : NUMBER_ONE});
  return true;
}

static const OptimalState *state_at(const AllPlans *plans, StateId id) {
  static const OptimalState FINISHED = {.count = NUMBER_ONE};
  return id == STATE_NONE ? &FINISHED : &plans->states.items[id];
}

static bool count_plans(PlanCounter *counter) {
  AllPlans *plans = counter->plans;
  if (!start_count(counter, 0)) return false;
  while (counter->partials.count) {
    PartialCount *partial = &ARRAY_LAST(&counter->partials);
    OptimalState *state = &plans->states.items[partial->id];
    if (partial->moves_done == state->move_count) {
      state->count = ARRAY_POP(&counter->partials).sum;
      continue;
    }
    StateId to = plans->moves.items[state->first_move + partial->moves_done].to;
    const OptimalState *next = state_at(plans, to);
    if (next->first_move == UNEXPANDED) {
      if (!start_count(counter, to)) return false;
    } else if (number_is_none(next->count)) {
      plans->count = NUMBER_INFINITY;
      return true;
    } else {
      number_replace(&partial->sum, number_add(partial->sum, next->count));
      partial->moves_done++;
    }
  }
  plans->count = number_retain(plans->states.items[0].count);
  return true;
}

bool all_plans_find(PathSolver *solver, SolveContext *context, const Word *start, AllPlans *plans) {
  *plans = (AllPlans){.table = table_new(solver->plain), .count = NUMBER_ZERO};
  PlanCounter counter = {.solver = solver, .context = context, .plans = plans};
  Number value;
  add_state(plans, start);
  bool ok = path_value(solver, context, start, &value) && (number_is_none(value) || count_plans(&counter));
  number_release(value);
  ARRAY_EACH (partial, &counter.partials) number_release(partial->sum);
  ARRAY_FREE(&counter.partials);
  ARRAY_FREE(&counter.optimal);
  expansion_free(&counter.expansion);
  return ok;
}

void all_plans_free(AllPlans *plans) {
  ARRAY_EACH (state, &plans->states) number_release(state->count);
  ARRAY_FREE(&plans->states);
  ARRAY_FREE(&plans->moves);
  table_free(&plans->table);
  number_release(plans->count);
}

static const OptimalState *end_of(const AllPlans *plans, const PlanCursor *cursor) {
  return state_at(plans, cursor->count ? plans->moves.items[ARRAY_LAST(cursor)].to : 0);
}

static void complete(const AllPlans *plans, PlanCursor *cursor) {
  for (const OptimalState *at = end_of(plans, cursor); at->move_count; at = end_of(plans, cursor))
    ARRAY_PUSH(cursor, at->first_move);
}

void all_plans_first(const AllPlans *plans, PlanCursor *cursor) {
  cursor->count = 0;
  complete(plans, cursor);
}

bool all_plans_next(const AllPlans *plans, PlanCursor *cursor) {
  while (cursor->count) {
    size_t following = ARRAY_POP(cursor) + 1;
    const OptimalState *at = end_of(plans, cursor);
    if (following == at->first_move + at->move_count) continue;
    ARRAY_PUSH(cursor, following);
    complete(plans, cursor);
    return true;
  }
  return false;
}
