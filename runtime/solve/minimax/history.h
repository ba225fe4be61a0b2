/* The history heuristic: a move that was best in one state is tried early in others.

   A solver knows moves only by their ordinals, which shift from state to state. So two moves count as the
   same when they add the same to the packed state, as filling one cell of a board does. */
#ifndef ORMSC_RUNTIME_SOLVE_MINIMAX_HISTORY_H
#define ORMSC_RUNTIME_SOLVE_MINIMAX_HISTORY_H

#include "runtime/solve/minimax/plies.h"

/* A zeroed history is empty. */
typedef struct History {
  uint64_t *scores;
  ARRAY(uint64_t) keys; /* scratch, for sorting */
} History;

void history_free(History *history);

/* Sorts the moves of a ply that has just been expanded. Equals stay in written order. */
void history_order(History *history, const Space *space, Ply *ply);
/* Credits the best move of a ply that is done, unless the mover had better elsewhere. */
void history_credit(History *history, const Space *space, const Ply *ply, uint64_t weight);

#endif
