/* Alpha-beta to the end of the game, with bounds in a transposition table and no stored moves.

   Narrow windows make a search cheap, but may bring it back to a state again and again. So the third search
   of a state has the full window and is its last: no game costs more than three times its size.

   It gives up on meeting a cycle, where a value would depend on the way to it. What it had proved till then
   rests on no cycle, and stays true. */
#ifndef ORMSC_RUNTIME_SOLVE_MINIMAX_PRUNING_H
#define ORMSC_RUNTIME_SOLVE_MINIMAX_PRUNING_H

#include "runtime/solve/minimax/history.h"
#include "runtime/solve/minimax/knowledge.h"

/* A zeroed one is ready for use. */
typedef struct Pruning {
  Plies stack;
  History history;
  bool gave_up; /* on a cycle, or on a line of play too long for a stack of expansions */
} Pruning;

void pruning_free(Pruning *pruning);

/* Unless it gives up, `result` is `guess` if that is the value, and else a bound on the value that rules the
   guess out. The caller owns it. */
bool pruning_test(Pruning *pruning, Inquiry *inquiry, GameKnowledge *knowledge, const Word *state,
                  Number guess, Number *result);

#endif
