/* Lower bounds that a search from one start proves for the other states that it met, as in Adaptive A*. If
   the start is worth 20, and a state was reached for 12, then that state is worth at least 8. Later searches
   use these bounds, so those that pick out the optimal moves, one after another, do not repeat the work. */
#ifndef ORMSC_RUNTIME_SOLVE_PATHS_LEARNED_BOUNDS_H
#define ORMSC_RUNTIME_SOLVE_PATHS_LEARNED_BOUNDS_H

#include "runtime/solve/context.h"
#include "runtime/solve/total.h"

typedef struct LearnedBound {
  Number floor;        /* the state is worth at least this; NUMBER_NONE if nothing is known */
  bool strict;         /* it is worth more than the floor */
  uint32_t first_move; /* no move before this one is optimal */
} LearnedBound;

/* The states that a search met, and the totals for which it reached them. */
typedef struct ClosedList {
  StateList states;
  Totals totals;            /* one for each state, or */
  ARRAY(size_t) layer_ends; /* how many states lie within 0, 1, 2, ... steps; any others lie one further */
  LearnedBound of_start;
} ClosedList;

typedef struct LearnedBounds {
  StateTable table;
  ARRAY(LearnedBound) by_state;
  ClosedList latest; /* turned into bounds only when another search starts, since often none does */
} LearnedBounds;

void closed_list_free(ClosedList *closed);

void learned_free(LearnedBounds *learned);

/* Turns the latest closed list into bounds. */
bool learned_read_latest(LearnedBounds *learned, SolveContext *context);
void learned_set_first_move(LearnedBounds *learned, const Word *state, uint32_t move);

/* Its floor is borrowed. */
static inline LearnedBound learned_about(const LearnedBounds *learned, const Word *state) {
  StateId id = learned->table.count ? table_find(&learned->table, state) : STATE_NONE;
  return id == STATE_NONE ? (LearnedBound){0} : learned->by_state.items[id];
}

#endif
