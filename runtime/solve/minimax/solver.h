/* The exact values of a minimax game: Left maximizes the sum of the rewards, Right minimizes it, and endless
   play is worth 0.

   A small game is solved whole (whole.c), so that a mistake anywhere in its rules comes to light. A large one
   is searched with pruning (pruning.c), and solved whole only if that meets a cycle. Either way, what is
   proved is kept for later questions, which must be about the same space. */
#ifndef ORMSC_RUNTIME_SOLVE_MINIMAX_SOLVER_H
#define ORMSC_RUNTIME_SOLVE_MINIMAX_SOLVER_H

#include "runtime/solve/minimax/plies.h"
#include "runtime/solve/result.h"

/* ---- The transposition table (transposition.c) ----

   What has been proved about each state. All of it stays true when a question is cut short, so it is kept
   from one question to the next. */

/* See lengths.c. */
#define GAME_LENGTH_ENDLESS ((uint32_t)1 << 31)
#define GAME_LENGTH_UNKNOWN UINT32_MAX

typedef struct TranspositionEntry {
  Number lower, upper; /* owned; the value lies between them */
  uint32_t length;     /* of best play */
  uint8_t searches;    /* so far, with a narrow window */
  bool on_stack;
} TranspositionEntry;

typedef struct TranspositionTable {
  StateTable table;
  ARRAY(TranspositionEntry) entries;
} TranspositionTable;

void transposition_free(TranspositionTable *transpositions);

/* Adds the state if it is new. */
StateId transposition_add(TranspositionTable *transpositions, const Word *state);
/* Borrowed; NUMBER_NONE unless the value is known exactly. */
Number transposition_value(const TranspositionTable *transpositions, const Word *state);
uint32_t transposition_length(const TranspositionTable *transpositions, const Word *state);

/* ---- Alpha-beta to the end of the game (pruning.c) ---- */

/* A zeroed one is ready for use. */
typedef struct Pruning {
  Plies stack;
  History history;
  bool gave_up;       /* on a cycle, or on a line of play too long for a stack of expansions */
  bool has_cut;       /* some move has been left out, below the top */
  size_t long_values; /* that were found while the solver `may_stop` */
} Pruning;

typedef struct MinimaxSolver MinimaxSolver;

/* Unless it gives up, `result` is `guess` if that is the value, and else a bound on the value that rules the
   guess out. The caller owns it. */
bool pruning_test(MinimaxSolver *solver, SolveContext *context, const Word *state, Number guess,
                  Number *result);

/* ---- The solver ---- */

enum { MINIMAX_SMALL_GAME = 10000 };

struct MinimaxSolver {
  TranspositionTable transpositions;
  size_t small_game; /* the most states that count as small */
  bool is_large;
  Pruning pruning;
  /* With the first set, a large game is left to floating point if it has cycles, or long values and no
     cut-offs. That sets the second, and gives false without a failure. */
  bool may_stop, has_stopped;
  Method method; /* the most general that solving whole has needed */
};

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

/* ---- Every reachable state, with nothing pruned (whole.c) ---- */

/* Fills the transposition table. If the game only now turns out to be large, it just notes that. */
bool whole_solve(MinimaxSolver *solver, SolveContext *context, const Word *state);

/* ---- The length of best play, and the choice among equally good moves (lengths.c) ---- */

bool minimax_length(MinimaxSolver *solver, SolveContext *context, const Word *state, uint32_t *length);
/* The first move that keeps both the value and the length, which a terminal state leaves as it was. Made in
   every state, these moves are an optimal strategy for both players. */
bool minimax_choice(MinimaxSolver *solver, SolveContext *context, const Word *state, size_t *move);

#endif
