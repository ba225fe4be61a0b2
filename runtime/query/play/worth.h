/* What a model's position, or a sum of them, is worth to the match's agent: exactly, and in the model's own
   sign. Each gives NUMBER_NONE on an error.

   Random play is solved as the model in which chance makes every decision. */
#ifndef ORMSC_RUNTIME_QUERY_PLAY_WORTH_H
#define ORMSC_RUNTIME_QUERY_PLAY_WORTH_H

#include "runtime/query/play/match.h"

/* False for random play under `max`, `min` or `product`, whose expected values no method gives. */
bool worth_is_known(const Match *match);
Number worth_to_agent(Match *match, Value position);

/* What an adversary compares. It is the same, with two exceptions. Where that is not known, it is the
   optimum. And one step changes no long-run average, so there it is the total under a discount so near to 1
   that the average counts first, and then the way there. */
Number worth_for_adversary(Match *match, Value position);
Number worth_far_discount(void);

/* The move that is sure to end play soonest, whatever the amounts; NOT_FOUND if none is sure to. */
bool worth_quickest_move(Match *match, Value position, size_t *move);

#endif
