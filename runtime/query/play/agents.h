/* The players that the command line can name, and the moves that they choose.

     optimal              the solver's move; in a matrix game, a draw from the optimal mixed strategy
     random               each move equally likely
     a policy's name      its decision, and the solver's in the positions of other models
     search:DEPTH         the best move within so many, by the game's `estimate` if it has one
     search:DEPTH:random  the same with a random static evaluation, a new one for each move
     a label              that row or column of a matrix game
     human                only where `humans` allows it */
#ifndef ORMSC_RUNTIME_QUERY_PLAY_AGENTS_H
#define ORMSC_RUNTIME_QUERY_PLAY_AGENTS_H

#include "runtime/query/play/standing.h"

/* As on the command line; each may be NULL. They must live as long as the match. */
typedef struct Lineup {
  const char *policy, *players[2], *first;
  bool humans; /* then a human fills the first empty seat, unless one is named */
} Lineup;

/* Seats the agents, or fails and says who could play. The solver fills an empty seat. */
bool agents_seat(Match *match, Lineup lineup);

/* For a game that is too large to solve. */
Agent agent_searcher(void);

/* Where play has not ended. A seated agent that always does the same is asked only once in each scene. */
bool agent_choose(Match *match, const Agent *agent, const Standing *standing, size_t *move);

static inline bool agents_move(Match *match, const Standing *standing, size_t *move) {
  return agent_choose(match, &match->agents[standing->mover], standing, move);
}

#endif
