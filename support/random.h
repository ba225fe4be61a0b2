/* Seeded random numbers that are the same on every machine. */
#ifndef ORMSC_SUPPORT_RANDOM_H
#define ORMSC_SUPPORT_RANDOM_H

#include "support/hash.h"

typedef struct Random {
  uint64_t state; /* any seed will do */
} Random;

static inline uint64_t random_word(Random *random) {
  random->state += 0xD1B54A32D192ED03U;
  return hash_word(hash_word(random->state));
}

/* Uniform in 0 .. limit - 1. */
static inline uint64_t random_below(Random *random, uint64_t limit) {
  uint64_t biased = -limit % limit, word;
  do word = random_word(random);
  while (word < biased);
  return word % limit;
}

/* Uniform in least .. most. */
static inline int64_t random_between(Random *random, int64_t least, int64_t most) {
  return (int64_t)((uint64_t)least + random_below(random, (uint64_t)most - (uint64_t)least + 1));
}

#endif
