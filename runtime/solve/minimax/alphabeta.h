/* Alpha-beta as the textbook does it, so that a student's hand trace matches: fail-soft, moves in written
   order, a cut-off as soon as alpha >= beta, and no table.

   Depth counts decisions, an extra turn too; a draw by chance takes none. A leaf is a terminal state, worth
   its reward, or another state at the horizon, worth its estimate. For chance and rewards on steps see
   plies.h. */
#ifndef ORMSC_RUNTIME_SOLVE_MINIMAX_ALPHABETA_H
#define ORMSC_RUNTIME_SOLVE_MINIMAX_ALPHABETA_H

#include "runtime/solve/minimax/plies.h"

/* What a search cost. */
typedef struct SearchCount {
  uint64_t nodes, leaves;
  uint64_t estimates; /* the leaves that are not terminal */
} SearchCount;

/* One visit to a state. Its numbers are for the rest of the game from there. */
typedef struct AlphaBetaVisit {
  size_t level;          /* 0 for the root */
  uint32_t move, branch; /* that led here */
  Number probability;    /* of that branch */
  Player mover;
  bool terminal;
  size_t move_count, tried; /* none at a leaf; fewer are tried after a cut-off */
  Window asked, left_with;
  Number value;
} AlphaBetaVisit;

/* The first `limit` visits, in the order of their entry. It owns their numbers. */
typedef struct AlphaBetaTrace {
  size_t limit;
  ARRAY(AlphaBetaVisit) visits;
} AlphaBetaTrace;

void alphabeta_trace_free(AlphaBetaTrace *trace);

/* Takes over the window, and adds to `count`. `trace` may be NULL. The caller owns the value. */
bool alphabeta_search(SolveContext *context, const Word *state, size_t depth, Window window,
                      AlphaBetaTrace *trace, SearchCount *count, Number *value);

/* Settles a ply at the space's estimate, which is 0 if it has none. */
bool alphabeta_estimate(SolveContext *context, Ply *ply);

#endif
