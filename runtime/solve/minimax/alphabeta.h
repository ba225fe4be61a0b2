/* Alpha-beta as the textbook does it, so that a student's hand trace matches: fail-soft, moves in written
   order, a cut-off as soon as alpha >= beta, and no table.

   Depth counts decisions, an extra turn too; a draw by chance takes none. A leaf is a terminal state, worth
   its reward, or another state at the horizon, worth its estimate. For chance and rewards on steps see
   plies.h. */
#ifndef ORMSC_RUNTIME_SOLVE_MINIMAX_ALPHABETA_H
#define ORMSC_RUNTIME_SOLVE_MINIMAX_ALPHABETA_H

#include "runtime/solve/minimax/plies.h"
#include "runtime/solve/result.h"

bool alphabeta_solve(SolveContext *context, const Word *state, Request request, Result *result);

/* Settles a ply at the space's estimate, which is 0 if it has none. */
bool alphabeta_estimate(SolveContext *context, Ply *ply);

#endif
