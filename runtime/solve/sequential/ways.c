/* Counts the optimal plans by a depth-first search along optimal moves, and then lists them. */

#include "runtime/solve/sequential/plan.h"

#define UNEXPANDED SIZE_MAX

/* A state whose count is being summed. Until that is done, its entry in the ways has NUMBER_NONE. */
typedef struct PartialCount {
  StateId id;
  size_t moves_done;
  Number sum;
} PartialCount;

typedef struct PlanCounter {
  Solver *solver;
  Inquiry *inquiry;
  Ways *ways;
  ARRAY(PartialCount) partials;
  Expansion expansion;
  Ordinals optimal;
} PlanCounter;

static StateId add_state(Ways *ways, const Word *state) {
  bool is_new;
  StateId id = table_add(&ways->table, state, &is_new);
  if (is_new) ARRAY_PUSH(&ways->states, {.first_move = UNEXPANDED});
  return id;
}

static bool start_count(PlanCounter *counter, StateId id) {
  Ways *ways = counter->ways;
  if (!optimal_moves(counter->solver, counter->inquiry, table_state(&ways->table, id), SIZE_MAX,
                     &counter->expansion, &counter->optimal))
    return false;
  ways->states.items[id] = (WayState){.first_move = ways->moves.count, .move_count = counter->optimal.count};
  ARRAY_EACH (move, &counter->optimal) {
    Transition step = transition_at(counter->solver->plain, &counter->expansion, *move);
    if (step.part_count > 1)
      return solver_fail(counter->solver, counter->inquiry, FAULT_SPLIT, table_state(&ways->table, id));
    ARRAY_PUSH(&ways->moves, {*move, step.part_count ? add_state(ways, step.parts) : STATE_NONE});
  }
  ARRAY_PUSH(&counter->partials, {id, 0, counter->optimal.count ? NUMBER_ZERO : NUMBER_ONE});
  return true;
}

static const WayState *state_at(const Ways *ways, StateId id) {
  static const WayState FINISHED = {.count = NUMBER_ONE};
  return id == STATE_NONE ? &FINISHED : &ways->states.items[id];
}

static bool count_plans(PlanCounter *counter) {
  Ways *ways = counter->ways;
  if (!start_count(counter, 0)) return false;
  while (counter->partials.count) {
    PartialCount *partial = &ARRAY_LAST(&counter->partials);
    WayState *state = &ways->states.items[partial->id];
    if (partial->moves_done == state->move_count) {
      state->count = ARRAY_POP(&counter->partials).sum;
      continue;
    }
    StateId to = ways->moves.items[state->first_move + partial->moves_done].to;
    const WayState *next = state_at(ways, to);
    if (next->first_move == UNEXPANDED) {
      if (!start_count(counter, to)) return false;
    } else if (number_is_none(next->count)) {
      ways->count = NUMBER_INFINITY;
      return true;
    } else {
      number_replace(&partial->sum, number_add(partial->sum, next->count));
      partial->moves_done++;
    }
  }
  ways->count = number_retain(ways->states.items[0].count);
  return true;
}

bool ways_find(Solver *solver, Inquiry *inquiry, const Word *start, Ways *ways) {
  *ways = (Ways){.table = table_new(solver->plain), .count = NUMBER_ZERO};
  PlanCounter counter = {.solver = solver, .inquiry = inquiry, .ways = ways};
  Number value;
  add_state(ways, start);
  bool ok = solver_value(solver, inquiry, start, &value) && (number_is_none(value) || count_plans(&counter));
  number_release(value);
  ARRAY_EACH (partial, &counter.partials) number_release(partial->sum);
  ARRAY_FREE(&counter.partials);
  ARRAY_FREE(&counter.optimal);
  expansion_free(&counter.expansion);
  return ok;
}

void ways_free(Ways *ways) {
  ARRAY_EACH (state, &ways->states) number_release(state->count);
  ARRAY_FREE(&ways->states);
  ARRAY_FREE(&ways->moves);
  table_free(&ways->table);
  number_release(ways->count);
}

static const WayState *end_of(const Ways *ways, const Way *way) {
  return state_at(ways, way->count ? ways->moves.items[ARRAY_LAST(way)].to : 0);
}

static void complete(const Ways *ways, Way *way) {
  for (const WayState *at = end_of(ways, way); at->move_count; at = end_of(ways, way))
    ARRAY_PUSH(way, at->first_move);
}

void ways_first(const Ways *ways, Way *way) {
  way->count = 0;
  complete(ways, way);
}

bool ways_next(const Ways *ways, Way *way) {
  while (way->count) {
    size_t following = ARRAY_POP(way) + 1;
    const WayState *at = end_of(ways, way);
    if (following == at->first_move + at->move_count) continue;
    ARRAY_PUSH(way, following);
    complete(ways, way);
    return true;
  }
  return false;
}
