#include "runtime/solve/paths/learned_bounds.h"

void closed_list_free(ClosedList *closed) {
  ARRAY_FREE(&closed->states);
  totals_free(&closed->totals);
  ARRAY_FREE(&closed->layer_ends);
  number_replace(&closed->of_start.floor, NUMBER_NONE);
}

void learned_free(LearnedBounds *learned) {
  ARRAY_EACH (bound, &learned->by_state) number_release(bound->floor);
  ARRAY_FREE(&learned->by_state);
  table_free(&learned->table);
  closed_list_free(&learned->latest);
}

static LearnedBound *entry_for(LearnedBounds *learned, const Word *state) {
  bool is_new;
  StateId id = table_add(&learned->table, state, &is_new);
  if (is_new) ARRAY_PUSH(&learned->by_state, {0});
  return &learned->by_state.items[id];
}

void learned_set_first_move(LearnedBounds *learned, const Word *state, uint32_t move) {
  entry_for(learned, state)->first_move = move;
}

/* The floor of a state that was reached for `spent`. */
static Number floor_after(Total total, LearnedBound of_start, Number spent) {
  if (total == TOTAL_SUM) return number_subtract(of_start.floor, spent);
  /* If the largest amount is not on the way here, it is still to come. */
  bool still_to_come = total == TOTAL_MAX && number_compare(spent, of_start.floor) < (int)of_start.strict;
  return still_to_come ? number_retain(of_start.floor) : NUMBER_NONE;
}

static void raise_floor(LearnedBound *bound, Number floor, bool strict) {
  int order = number_is_none(bound->floor) ? 1 : number_compare(floor, bound->floor);
  if (order >= 0) bound->strict = strict || (!order && bound->strict);
  if (order > 0)
    number_replace(&bound->floor, floor);
  else
    number_release(floor);
}

bool learned_read_latest(LearnedBounds *learned, SolveContext *context) {
  ClosedList *closed = &learned->latest;
  size_t words = learned->table.words, depth = 0;
  bool ok = true;
  for (size_t i = 0; ok && i * words < closed->states.count; i++) {
    while (depth < closed->layer_ends.count && closed->layer_ends.items[depth] <= i) depth++;
    Number spent = closed->totals.count ? closed->totals.items[i] : number_of_small((int64_t)depth);
    Number floor = floor_after(context->space->objective.total, closed->of_start, spent);
    if (!number_is_none(floor))
      raise_floor(entry_for(learned, closed->states.items + i * words), floor, closed->of_start.strict);
    ok = solve_spend(context, 1);
  }
  closed_list_free(closed);
  return ok;
}
