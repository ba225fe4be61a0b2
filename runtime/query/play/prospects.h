/* The solver's view of a match: the total that it will come to if play is optimal from here on. That counts
   what has been gathered already, except for a long-run average and a matrix game, where it is the worth of
   one step or round. In an impartial or partizan game it is 1 if Left wins, -1 if Right does, and 0 for a
   draw.

   The caller owns each number. It is NUMBER_NONE on an error. */
#ifndef ORMSC_RUNTIME_QUERY_PLAY_PROSPECTS_H
#define ORMSC_RUNTIME_QUERY_PLAY_PROSPECTS_H

#include "runtime/query/play/standing.h"

Number prospect_at_start(Match *match);
/* Where play has not ended. */
Number prospect_now(Match *match, const Standing *standing);

typedef struct Judgement {
  Number best, chosen;
  bool optimal; /* under `average`, a move may keep the average and yet not be optimal */
} Judgement;

/* It must be freed either way. */
bool prospect_judge(Match *match, const Standing *standing, size_t move, Judgement *judgement);
void judgement_free(Judgement *judgement);
/* How much worse the chosen move is. */
Number judgement_loss(const Judgement *judgement);

/* Left's mean payoff in a matrix game, if the player's strategy meets this mix of the opponent's. */
Number prospect_against(const Match *match, Player player, size_t strategy, const Number *mix);

#endif
