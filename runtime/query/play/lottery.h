/* Draws with exactly the probabilities that a model gives. They are put over one denominator, which is the
   number of tickets, and each entry holds its share of those; so nothing is rounded. */
#ifndef ORMSC_RUNTIME_QUERY_PLAY_LOTTERY_H
#define ORMSC_RUNTIME_QUERY_PLAY_LOTTERY_H

#include "runtime/number/number.h"
#include "support/random.h"

typedef struct Lottery {
  Number *ends; /* entry i has the tickets from ends[i - 1] up to, but without, ends[i] */
  size_t count;
} Lottery;

/* The probabilities add up to 1. Some may be 0. */
Lottery lottery_new(const Number *probabilities, size_t count);
void lottery_free(Lottery *lottery);

/* The winner's index. Where there is no doubt, `random` stays as it is. */
size_t lottery_draw(const Lottery *lottery, Random *random);

#endif
