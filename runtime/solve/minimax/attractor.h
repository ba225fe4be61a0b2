/* Retrograde analysis: finds the nodes from which one side can force play into a goal.

   A node takes part by awaiting some of its moves: any one if that side moves there, and else all of them. A
   move is struck when it is found to lead to the goal, if only by one branch. A node whose wait is over joins
   the goal, and strikes the moves that lead to it. */
#ifndef ORMSC_RUNTIME_SOLVE_MINIMAX_ATTRACTOR_H
#define ORMSC_RUNTIME_SOLVE_MINIMAX_ATTRACTOR_H

#include "runtime/solve/minimax/graph.h"

typedef struct Attractor {
  const GameGraph *graph;
  size_t *first_arrival, *arrivals; /* the moves that lead to each node */
  uint32_t *waiting;                /* for each node, how many more strikes; 0 if it takes no part */
  bool *awaited;                    /* for each move */
  ARRAY(StateId) queue;
  size_t served;
} Attractor;

Attractor attractor_new(const GameGraph *graph);
void attractor_free(Attractor *attractor);

/* The node waits for one, or for all, of its moves that are marked in `awaited`. */
void attractor_await(Attractor *attractor, StateId node, bool needs_all);
/* Marks all its moves first. */
void attractor_await_every_move(Attractor *attractor, StateId node, bool needs_all);
void attractor_strike(Attractor *attractor, size_t move);
/* Strikes the moves that lead to the node. */
void attractor_spread(Attractor *attractor, StateId node);

/* The node whose wait ended first, of those not taken yet; or STATE_NONE. */
StateId attractor_take(Attractor *attractor);

#endif
