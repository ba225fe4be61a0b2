/* Alpha-beta to a depth. Without heuristics it is the textbook's, so that a student's hand trace matches:
   fail-soft, moves in written order, a cut-off as soon as alpha >= beta, and no table.

   Depth counts decisions, an extra turn too; a draw by chance takes none. A leaf is a terminal state, worth
   its reward, or another state at the horizon, worth its estimate, or 0. For chance and rewards on steps see
   plies.h.

   Four heuristics find the same value sooner:

   deepening   searches to depth 1, 2, ..., and in each state tries first the move that was best last time
   history     see history.c
   aspiration  starts with a narrow window round the last two values, or round the estimate, and searches
               again if the value is outside it
   minimal     asks of each move but the first only whether it is better, and searches again if it is */
#ifndef ORMSC_RUNTIME_SOLVE_MINIMAX_SEARCH_H
#define ORMSC_RUNTIME_SOLVE_MINIMAX_SEARCH_H

#include "runtime/solve/minimax/plies.h"
#include "runtime/solve/result.h"

/* METHOD_ALPHA_BETA makes one pass, in the request's window.

   Under WANT_CHOICE it gives no value, but a best move of a state that is not terminal, at a depth of 1 or
   more. Ties go to the move that is best at a lesser depth, which wins soonest or loses latest, and then by
   lot (the first, without `ties`); so the heuristics change nothing. */
bool searcher_solve(SolveContext *context, const Word *state, Request request, Result *result);

#endif
