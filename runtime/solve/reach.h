/* The states that play can reach, in any space, whoever moves and whatever nature draws. */
#ifndef ORMSC_RUNTIME_SOLVE_REACH_H
#define ORMSC_RUNTIME_SOLVE_REACH_H

#include "runtime/solve/inquiry.h"
#include "runtime/solve/table.h"

/* Adds `start` as it is, and then each new state that it leads to, nearest first. A state that the table
   already holds is not expanded, so several starts can share one table. */
bool reach_all(Inquiry *inquiry, const Word *start, StateTable *table);

/* Sets `trail` to a shortest way from `start` to `goal`, both included. It is meant for messages: a state
   whose expansion fails is passed over, and it gives up, with false and an empty trail, once it has met
   `most_states` states or the budget has run out. */
bool reach_trail(Space *space, Budget *budget, const Word *start, const Word *goal, size_t most_states,
                 Trail *trail);

/* Sets `trail` to the way from a root to `last`. `parents` has one entry a state, STATE_NONE for a root. */
void reach_trail_by_parents(const StateTable *table, const StateId *parents, StateId last, Trail *trail);

#endif
