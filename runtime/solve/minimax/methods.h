/* The two ways to solve a game exactly, between which solver.c chooses. Both fill the transposition table. */
#ifndef ORMSC_RUNTIME_SOLVE_MINIMAX_METHODS_H
#define ORMSC_RUNTIME_SOLVE_MINIMAX_METHODS_H

#include "runtime/solve/minimax/plies.h"
#include "runtime/solve/minimax/transposition.h"

/* ---- Alpha-beta to the end of the game (pruning.c) ---- */

/* A zeroed one is ready for use. */
typedef struct Pruning {
  Plies stack;
  History history;
  bool gave_up; /* on a cycle, or on a line of play too long for a stack of expansions */
} Pruning;

void pruning_free(Pruning *pruning);

/* Unless it gives up, `result` is `guess` if that is the value, and else a bound on the value that rules the
   guess out. The caller owns it. */
bool pruning_test(Pruning *pruning, SolveContext *context, TranspositionTable *transpositions,
                  const Word *state, Number guess, Number *result);

/* ---- Every reachable state, with nothing pruned (whole.c) ---- */

typedef struct WholeResult {
  bool too_large; /* it met more than `most_states`, and learnt nothing */
  Method method;  /* the most general that was needed */
} WholeResult;

bool whole_solve(SolveContext *context, TranspositionTable *transpositions, const Word *state,
                 size_t most_states, WholeResult *result);

#endif
