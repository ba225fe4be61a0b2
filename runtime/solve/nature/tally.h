/* The worth of moves under a summed objective (see worth.h), for values that are long fractions.

   Adding fractions in lowest terms takes a gcd for each term. Here all values are integers over one scale, so
   a term takes one short multiplication, and moves are compared without ever being reduced. */
#ifndef ORMSC_RUNTIME_SOLVE_NATURE_TALLY_H
#define ORMSC_RUNTIME_SOLVE_NATURE_TALLY_H

#include "runtime/number/integers.h"
#include "runtime/solve/nature/trees.h"

/* above / (below * scale), where `below` comes only from the move's own probabilities and amounts. */
typedef struct Tally {
  mpz_t above, below;
} Tally;

typedef struct Tallier {
  const Number *numerators; /* of each state's value; NUMBER_NONE at a dead end */
  mpz_t scale;              /* the values' denominator, times the discount's */
  mpz_t discount_above, discount_below;
  Tally best, move;
  mpz_t left, right;
  ARRAY(Tally *) spares;
} Tallier;

void tally_start(Tallier *tallier);
void tally_free(Tallier *tallier);
/* Borrows the numerators. */
void tally_use_values(Tallier *tallier, const Number *numerators, Number denominator, Number discount);

/* Tallies a tree into `move`; false if it is dead. If `picks` is given, it has for each outcome from the root
   on the offset of the adversary's branch, which is replaced wherever another is strictly worse. */
bool tally_move(Tallier *tallier, const Outcome *root, const uint32_t *parts, uint32_t *picks);
/* Sets `best` to a numerator over the values' denominator. */
void tally_set_best(Tallier *tallier, Number numerator);
/* How `move` compares with `best`. */
int tally_compare(Tallier *tallier);
/* Makes `move` the new `best`. */
void tally_keep(Tallier *tallier);
/* `best` in lowest terms, for the caller. */
Number tally_best_value(Tallier *tallier);

/* The budget's units for tallying so many outcomes. */
static inline uint64_t tally_work(const Tallier *tallier, size_t outcomes) {
  return outcomes * (1 + integer_words(tallier->scale) / 16);
}

#endif
