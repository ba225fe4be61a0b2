/* A depth-limited searcher, for games too large to solve. It finds the value that alphabeta.h finds, sooner,
   by four heuristics; with none of them it visits the very same states.

   deepening   searches to depth 1, 2, ..., and in each state tries first the move that was best last time
   history     see history.c
   aspiration  starts with a narrow window round the last two values, or round the estimate, and searches
               again if the value is outside it
   minimal     asks of each move but the first only whether it is better, and searches again if it is */
#ifndef ORMSC_RUNTIME_SOLVE_MINIMAX_SEARCH_H
#define ORMSC_RUNTIME_SOLVE_MINIMAX_SEARCH_H

#include "runtime/solve/minimax/alphabeta.h"

/* Under WANT_CHOICE it gives the move of searcher_move(), and no value. */
bool searcher_solve(SolveContext *context, const Word *state, Request request, Result *result);

/* Both add to `count`. The caller owns the value. */
bool searcher_value(SolveContext *context, const Word *state, SearcherSettings settings, SearchCount *count,
                    Number *value);
/* A best move of a state that is not terminal, at a depth of 1 or more. Ties go to the move that is best at a
   lesser depth, which wins soonest or loses latest, and then to the first; so the heuristics change
   nothing. */
bool searcher_move(SolveContext *context, const Word *state, SearcherSettings settings, SearchCount *count,
                   size_t *move);

#endif
