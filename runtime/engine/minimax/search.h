/* Depth-limited searches of a minimax game. They ignore `symmetry`: a stored position has its moves in
   another order, which would change the cut-offs, and an `estimate` need not respect it. */
#ifndef ORMSC_RUNTIME_ENGINE_MINIMAX_SEARCH_H
#define ORMSC_RUNTIME_ENGINE_MINIMAX_SEARCH_H

#include "runtime/engine/session.h"
#include "runtime/solve/minimax/alphabeta.h"

/* `alphabeta`, `leaves` and `search`. */
Value minimax_search_answer(Session *session, const Call *call);

/* A player for `play` and `simulate`. */
typedef struct SearchPlayer {
  size_t depth;         /* at least 1 */
  bool random_estimate; /* in place of the game's own */
  uint64_t seed;        /* of that estimate */
} SearchPlayer;

/* The decision that the player takes in a position where play has not ended. */
Value minimax_search_decision(Session *session, Span span, Value position, SearchPlayer player);

/* What `alphabeta` is asked; all borrowed. */
typedef struct AlphaBetaQuestion {
  Value position;
  size_t depth;
  Number alpha, beta;
} AlphaBetaQuestion;

/* From the arguments of `alphabeta`, `leaves` or `search`. False if they are wrong. */
bool minimax_search_question(const Call *call, AlphaBetaQuestion *question);
/* `trace` may be NULL. Gives the value, or VALUE_NONE. */
Value minimax_alphabeta(Session *session, Span span, AlphaBetaQuestion question, AlphaBetaTrace *trace,
                        SearchCount *count);

#endif
