/* All optimal plans of a model with a summed objective and no splits: how many there are, and each
   in turn. */
#ifndef ORMSC_RUNTIME_SOLVE_SEQUENTIAL_WAYS_H
#define ORMSC_RUNTIME_SOLVE_SEQUENTIAL_WAYS_H

#include "runtime/solve/sequential/solver.h"

typedef struct WayMove {
  uint32_t move;
  StateId to; /* STATE_NONE if the move leaves no part */
} WayMove;

typedef struct WayState {
  size_t first_move, move_count; /* none if it is terminal */
  Number count;                  /* of its optimal plans */
} WayState;

/* The states of real play that optimal plans pass through, with their optimal moves. The start is state 0. */
typedef struct Ways {
  StateTable table;
  ARRAY(WayState) states;
  ARRAY(WayMove) moves;
  Number count; /* 0 if the start is infeasible; inf through a free cycle, and then the rest is unfinished */
} Ways;

/* `ways` must be freed even after a failure. */
bool ways_find(Solver *solver, Inquiry *inquiry, const Word *start, Ways *ways);
void ways_free(Ways *ways);

/* A plan, as indices into the `moves` of its ways. */
typedef ARRAY(size_t) Way;

/* The plans in written order, if their count is finite and not 0. After the last, ways_next() gives false. */
void ways_first(const Ways *ways, Way *way);
bool ways_next(const Ways *ways, Way *way);

#endif
