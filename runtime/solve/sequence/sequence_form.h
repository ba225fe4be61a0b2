/* The sequence form of a zero-sum game with perfect recall (Koller, Megiddo and von Stengel).

   A player's sequence is a list of their own moves, and is known by its last one; sequence 0 is the empty
   one. A behaviour strategy gives each move its probability in its information set. A realization plan gives
   each sequence the product of those. Left's expected payoff is linear in each player's plan, so optimal
   plans solve a linear program that is no larger than the game's tree.

   Behaviours, plans and worths are arrays by sequence, which the caller frees. */
#ifndef ORMSC_RUNTIME_SOLVE_SEQUENCE_SEQUENCE_FORM_H
#define ORMSC_RUNTIME_SOLVE_SEQUENCE_SEQUENCE_FORM_H

#include "runtime/solve/space.h"

typedef struct InformationSet {
  uint32_t parent;     /* the sequence that leads to it */
  uint32_t first, end; /* the sequences of its moves */
} InformationSet;

/* It owns its numbers. A set comes after the one that holds its parent. */
typedef struct SequenceForm {
  ARRAY(InformationSet) sets[2];
  uint32_t sequences[2];
  WordTable pairs;       /* of sequences that end play together */
  ARRAY(Number) payoffs; /* by pair: the sum of Left's payoffs there, each times chance's probability */
} SequenceForm;

SequenceForm sequence_form_new(void);
void sequence_form_free(SequenceForm *form);
void sequence_form_add_set(SequenceForm *form, Player player, uint32_t parent, size_t moves);
void sequence_form_add_payoff(SequenceForm *form, const uint32_t sequences[2], Number chance, Number payoff);

static inline uint32_t sequence_in_pair(const SequenceForm *form, uint32_t pair, Player player) {
  return (uint32_t)(*table_key(&form->pairs, pair) >> 32 * player);
}

Number *sequence_plan(const SequenceForm *form, Player player, const Number *behaviour);
/* Gives one move's probability to another of its set. */
void sequence_shift(Number *behaviour, uint32_t from, uint32_t to);

/* Against the opponent's plan: for each of the player's sequences, the part of Left's expected payoff that
   comes from making its moves and then playing best. So the first is the value of the best reply. */
Number *sequence_worths(const SequenceForm *form, Player player, const Number *other_plan);
/* The first of the set's sequences whose worth the player likes best. */
uint32_t sequence_best(const InformationSet *set, Player player, const Number *worths);

/* By player. A zeroed one may be freed. */
typedef struct SequenceSolution {
  Number *behaviours[2], *plans[2];
  Number *worths[2]; /* against the other's plan */
} SequenceSolution;

/* Takes over optimal behaviours, and checks that they are: that the best replies to them have the same value.
   Where a player's own plan never leads, the behaviour becomes a best reply. */
SequenceSolution sequence_solution_certify(const SequenceForm *form, Number *behaviours[2]);
void sequence_solution_free(const SequenceForm *form, SequenceSolution *solution);

#endif
