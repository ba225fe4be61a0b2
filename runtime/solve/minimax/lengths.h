/* The length of best play, and the choice among equally good moves.

   Both players keep the value. Where it is not 0, the player whom it favours hurries and the other delays;
   where it is 0, both hurry. A move with chance counts by its shortest branch. To shorten the length is more
   than good manners: a winner who only kept the value might go round in circles, and get nothing.

   A draw that best play cannot end has the length GAME_LENGTH_ENDLESS, and the steps that lead to one count
   on from there, so that a reward on the way is still collected. */
#ifndef ORMSC_RUNTIME_SOLVE_MINIMAX_LENGTHS_H
#define ORMSC_RUNTIME_SOLVE_MINIMAX_LENGTHS_H

#include "runtime/solve/minimax/solver.h"

bool minimax_length(MinimaxSolver *solver, Inquiry *inquiry, const Word *state, uint32_t *length);
/* The first move that keeps both the value and the length, in a state that is not terminal. Made in every
   state, these moves are an optimal strategy for both players. */
bool minimax_choice(MinimaxSolver *solver, Inquiry *inquiry, const Word *state, size_t *move);

#endif
