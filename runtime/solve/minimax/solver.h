/* The exact values of a minimax game: Left maximizes the sum of the rewards, Right minimizes it, and endless
   play is worth 0.

   A small game is solved whole (whole.h), so that a mistake anywhere in its rules comes to light. A large one
   is searched with pruning (pruning.h), and solved whole only if that meets a cycle. Either way, what is
   proved is kept for later questions, which must be about the same space. */
#ifndef ORMSC_RUNTIME_SOLVE_MINIMAX_SOLVER_H
#define ORMSC_RUNTIME_SOLVE_MINIMAX_SOLVER_H

#include "runtime/solve/minimax/pruning.h"
#include "runtime/solve/minimax/whole.h"

enum { MINIMAX_SMALL_GAME = 10000 };

typedef struct MinimaxSolver {
  GameKnowledge knowledge;
  size_t small_game; /* the most states that count as small */
  bool is_large;
  Pruning pruning;
  WholeMethod method;
  MinimaxFault fault;
} MinimaxSolver;

MinimaxSolver minimax_solver_new(const Space *space);
void minimax_solver_free(MinimaxSolver *solver);

/* The caller owns each number that these give. */
bool minimax_value(MinimaxSolver *solver, Inquiry *inquiry, const Word *state, Number *value);
/* The value of making the move and playing on optimally. */
bool minimax_move_value(MinimaxSolver *solver, Inquiry *inquiry, const Word *state, size_t move,
                        Number *value);
/* Replaces `moves` by those that keep the value, in written order, and leaves the state's `expansion`. */
bool minimax_best(MinimaxSolver *solver, Inquiry *inquiry, const Word *state, Expansion *expansion,
                  Ordinals *moves);

#endif
