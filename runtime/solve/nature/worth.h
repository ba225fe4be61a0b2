/* The right side of the functional equation: what a move is worth, given the values of the states that it
   leads to. Chance takes the mean of its branches, and the adversary the greatest.

   Here NUMBER_NONE is the value of a dead end, and is worse than any number. The caller owns each result. */
#ifndef ORMSC_RUNTIME_SOLVE_NATURE_WORTH_H
#define ORMSC_RUNTIME_SOLVE_NATURE_WORTH_H

#include "runtime/solve/nature/trees.h"

/* Over n steps a state comes to about n * gain + bias. Under other totals the bias is NUMBER_NONE, and the
   gain is simply the value. */
typedef struct Worth {
  Number gain, bias;
} Worth;

typedef struct Valuation {
  const Objective *objective;
  const Number *values;
  const Number *biases; /* under TOTAL_AVERAGE */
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

#endif
