/* The agents that know nothing of the solver, and find their moves by playing: Monte Carlo tree search and
   Q-learning. Both meet nature just as a run does, draw from the match's random numbers, and reckon in
   floating point. Their play may empty the match's graph, so no LegalMoves outlasts a call. */
#ifndef ORMSC_RUNTIME_TOOLS_AGENTS_H
#define ORMSC_RUNTIME_TOOLS_AGENTS_H

#include <math.h>

#include "runtime/tools/match.h"

/* The move with the highest score so far. Each of those that tie is equally likely. It starts as zero. */
typedef struct BestMove {
  size_t move, ties;
  double score;
} BestMove;

static inline void best_move_offer(BestMove *best, Random *random, size_t move, double score) {
  if (!best->ties || score > best->score)
    *best = (BestMove){move, 1, score};
  else if (score == best->score && !random_below(random, ++best->ties))
    best->move = move;
}

/* 1 for a player who wants a high total, and -1 for one who wants a low one. */
static inline double player_sign(const Match *match, Player player) {
  return match->rules.objective.maximize == (player == PLAYER_LEFT) ? 1 : -1;
}

/* The steps after which the discount leaves less than `weight`, but at most `most`. */
static inline uint64_t steps_that_count(const Match *match, double weight, uint64_t most) {
  double steps = ceil(log(weight) / log(number_to_double(match->rules.discount)));
  return steps < 0 ? most : (uint64_t)fmax(1, fmin(steps, (double)most));
}

/* ---- agent_mcts.c ---- */

bool mcts_choose(Match *match, uint64_t playouts, const MatchState *state, size_t *move);

/* ---- agent_q_learning.c ---- */

typedef struct QTable QTable;

QTable *q_table_new(const Match *match);
void q_table_free(QTable *table);
uint64_t q_table_episodes(const QTable *table);

/* Plays from the match's start until it has learnt from so many episodes in all. In a game it plays both
   sides. */
bool q_learning_train(Match *match, QTable *table, uint64_t episodes);
/* The best move of those that it has tried, or else any. */
bool q_learning_choose(Match *match, const QTable *table, const MatchState *state, size_t *move);
/* What it takes the match's start to be worth. */
bool q_learning_estimate(Match *match, const QTable *table, double *estimate);

#endif
