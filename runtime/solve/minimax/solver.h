/* The exact values of a minimax game: Left maximizes the sum of the rewards, Right minimizes it, and endless
   play is worth 0.

   A small game is solved whole (whole.c), so that a mistake anywhere in its rules comes to light. A large one
   is searched with pruning (pruning.c), and solved whole only if that meets a cycle. Either way, what is
   proved is kept for later questions, which must be about the same space. */
#ifndef ORMSC_RUNTIME_SOLVE_MINIMAX_SOLVER_H
#define ORMSC_RUNTIME_SOLVE_MINIMAX_SOLVER_H

#include "runtime/solve/minimax/methods.h"
#include "runtime/solve/result.h"

enum { MINIMAX_SMALL_GAME = 10000 };

typedef struct MinimaxSolver {
  TranspositionTable transpositions;
  size_t small_game; /* the most states that count as small */
  bool is_large;
  Pruning pruning;
  Method method;
} MinimaxSolver;

MinimaxSolver minimax_solver_new(const Space *space);
void minimax_solver_free(MinimaxSolver *solver);

/* `plain` is the space without symmetry, in which the main line is played. */
bool minimax_solve(MinimaxSolver *solver, SolveContext *context, const Space *plain, const Word *state,
                   Request request, Result *result);

/* The caller owns each number that these give. */
bool minimax_value(MinimaxSolver *solver, SolveContext *context, const Word *state, Number *value);
/* The value of making the move and playing on optimally. */
bool minimax_move_value(MinimaxSolver *solver, SolveContext *context, const Word *state, size_t move,
                        Number *value);
/* Replaces `moves` by those that keep the value, in written order, and leaves the state's `expansion`. */
bool minimax_best(MinimaxSolver *solver, SolveContext *context, const Word *state, Expansion *expansion,
                  Ordinals *moves);

/* ---- The length of best play, and the choice among equally good moves (lengths.c) ---- */

bool minimax_length(MinimaxSolver *solver, SolveContext *context, const Word *state, uint32_t *length);
/* The first move that keeps both the value and the length, in a state that is not terminal. Made in every
   state, these moves are an optimal strategy for both players. */
bool minimax_choice(MinimaxSolver *solver, SolveContext *context, const Word *state, size_t *move);

#endif
