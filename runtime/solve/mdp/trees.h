/* The moves of many states, kept one after another. Each move is a tree of outcomes as in space.h, but its
   leaves name states by number. A shared leaf has one part too: FIRST_SHARED plus the number of its draw. */
#ifndef ORMSC_RUNTIME_SOLVE_MDP_TREES_H
#define ORMSC_RUNTIME_SOLVE_MDP_TREES_H

#include "runtime/number/integers.h"
#include "runtime/solve/total.h"

#define FIRST_SHARED ((uint32_t)1 << 31)

/* A zeroed one is empty. It owns its numbers. */
typedef struct Trees {
  ARRAY(uint32_t) first_move; /* of each state, and one past the last state's last */
  ARRAY(Move) moves;
  ARRAY(Outcome) outcomes;
  ARRAY(uint32_t) parts;
} Trees;

/* The moves of one state, whether in Trees or fresh from an expansion. */
typedef struct Choices {
  size_t count;
  const Move *moves;
  const Outcome *outcomes;
  const uint32_t *parts;
} Choices;

static inline const Outcome *choices_tree(const Choices *choices, size_t move) {
  return choices->outcomes + choices->moves[move].outcome;
}

static inline const Outcome *trees_root(const Trees *trees, size_t move) {
  return trees->outcomes.items + trees->moves.items[move].outcome;
}

Choices trees_choices(const Trees *trees, size_t state);
/* Adds a state with copies of the moves. Their dead leaves lose their parts. */
void trees_add_state(Trees *trees, const Choices *choices, Total total);
/* Its step for one outcome. */
void trees_add_outcome(Trees *trees, Outcome outcome, const uint32_t *parts, Total total);
/* Moves all states from `first_state` on into a new Trees. */
Trees trees_split_off(Trees *trees, size_t first_state);
/* Keeps only the first `state_count` states. */
void trees_truncate(Trees *trees, size_t state_count);
void trees_free(Trees *trees);

/* ---- What a tree is worth (worth.c) ----

   The right side of the functional equation: what a move is worth, given the values of the states that it
   leads to. Chance takes the mean of its branches, and the adversary the greatest.

   Here NUMBER_NONE is the value of a dead end, and is worse than any number. The caller owns each result. */

/* Over n steps a state comes to about n * gain + bias. Under other totals the bias is NUMBER_NONE, and the
   gain is simply the value. */
typedef struct Worth {
  Number gain, bias;
} Worth;

typedef struct Valuation {
  const Objective *objective;
  const Number *values;
  const Number *biases; /* under TOTAL_AVERAGE */
  const Worth *shared;  /* of each shared draw, if the trees have any */
} Valuation;

Worth worth_of_tree(const Valuation *valuation, const Outcome *root, const uint32_t *parts);
/* The least worth among the moves. `choice` is the first that has it, and is left alone if all are dead. */
Worth worth_of_best(const Valuation *valuation, const Choices *choices, uint32_t *choice);

/* By gain, then by bias. */
int worth_compare(Worth a, Worth b);

static inline void worth_release(Worth worth) {
  number_release(worth.gain);
  number_release(worth.bias);
}

/* ---- The same for sums of long fractions, without reducing them (scaled.c) ---- */

/* above / (below * scale), where `below` comes only from the move's own probabilities and amounts. */
typedef struct ScaledWorth {
  mpz_t above, below;
} ScaledWorth;

typedef struct ScaledEvaluator {
  const Number *numerators; /* of each state's value; NUMBER_NONE at a dead end */
  mpz_t scale;              /* the values' denominator, times the discount's */
  mpz_t discount_above, discount_below;
  const Outcome *root; /* of the tree being evaluated, with its parts and picks */
  const uint32_t *parts;
  uint32_t *picks;
  ScaledWorth best, move;
  mpz_t left, right;
  ARRAY(ScaledWorth *) spares;
} ScaledEvaluator;

void scaled_start(ScaledEvaluator *evaluator);
void scaled_free(ScaledEvaluator *evaluator);
/* Borrows the numerators. */
void scaled_use_values(ScaledEvaluator *evaluator, const Number *numerators, Number denominator,
                       Number discount);

/* Evaluates a tree into `move`; false if it is dead. If `picks` is given, it has for each outcome from the
   root on the offset of the adversary's branch, which is replaced wherever another is strictly worse. */
bool scaled_move(ScaledEvaluator *evaluator, const Outcome *root, const uint32_t *parts, uint32_t *picks);
/* Sets `best` to a numerator over the values' denominator. */
void scaled_set_best(ScaledEvaluator *evaluator, Number numerator);
/* How `move` compares with `best`. */
int scaled_compare(ScaledEvaluator *evaluator);
/* Makes `move` the new `best`. */
void scaled_keep(ScaledEvaluator *evaluator);
/* Whether a finite number's denominator is smooth: see number/smooth.h. */
bool scaled_is_smooth(Number x);
/* `best` in lowest terms, for the caller. If `is_smooth` says that the scale is, no long gcd is needed; it is
   cleared if the move's own numbers are not. */
Number scaled_best_value(ScaledEvaluator *evaluator, bool *is_smooth);

/* The budget's units for evaluating so many outcomes. */
static inline uint64_t scaled_work(const ScaledEvaluator *evaluator, size_t outcomes) {
  return outcomes * (1 + integer_words(evaluator->scale) / 16);
}

#endif
