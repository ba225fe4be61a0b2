/* A strongly connected part of a game, in which play may go round for ever and is then worth 0. The nodes
   that it can be left for have their values already, and no step inside it has a reward. */
#ifndef ORMSC_RUNTIME_SOLVE_MINIMAX_LOOP_H
#define ORMSC_RUNTIME_SOLVE_MINIMAX_LOOP_H

#include "runtime/solve/minimax/game_graph.h"

#define LOOP_OUTSIDE UINT32_MAX

typedef struct GameLoop {
  Inquiry *inquiry;
  GameGraph *game;
  Attractor *attractor; /* in which no node waits, before or after a method */
  size_t count;
  const StateId *members;
  const uint32_t *index; /* for each node of the graph, its place among the members, or LOOP_OUTSIDE */
} GameLoop;

static inline bool loop_holds(const GameLoop *loop, StateId node) {
  return loop->index[node] != LOOP_OUTSIDE;
}

/* The two methods give the members their values. Each move's worth must be defined. */

/* Where no move that may stay in the loop has chance. */
bool loop_solve_retrograde(const GameLoop *loop);
/* Where every way out has a finite worth. */
bool loop_solve_by_strategies(const GameLoop *loop);

#endif
