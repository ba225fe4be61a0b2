/* `amounts = "total"`: whether every policy has one value on both sides, wherever the amounts fall.

   The sides must first have one shape: be bisimilar when amounts are ignored. Then each position gets a
   potential, which is its value under a policy that depends on shapes alone, and each amount is shifted to

     amount + discount * potential(next) - potential(here)

   and averaged over chance. That is what the decision adds to a total, compared with that policy. Along any
   play the potentials cancel, so a policy's value is the start's potential and the shifted amounts that it
   meets; and moving an amount to another step or branch changes neither. So the sides are equivalent just if
   their starts have one potential, and they are bisimilar in the shifted amounts.

   Under `average` only the moves that can be repeated for ever count, and the potential is the bias of random
   play among them. There the test can show only that the sides are equivalent; average.c seeks a difference.
 */
#ifndef ORMSC_RUNTIME_ENGINE_EQUIVALENT_TOTALS_H
#define ORMSC_RUNTIME_ENGINE_EQUIVALENT_TOTALS_H

#include "runtime/engine/equivalent/bisimulation.h"

/* ---- potential.c ---- */

/* Set the first two members. */
typedef struct Potential {
  const Partition *shapes; /* of a complete exploration, with amounts ignored */
  const PositionGraph *graph;

  bool *is_infeasible;        /* each position. The amounts before such a one change no value */
  const PositionMove **taken; /* by the policy, in each feasible position where play goes on */
  bool *is_transient;         /* each move: under `average`, no play takes it endlessly often */
  Number *values;             /* each position's potential */
  Number *shifted;            /* each leaf's; infinite throughout a move that is infeasible */
} Potential;

/* Fills `is_infeasible` and `taken`. It and the next two give false if the budget runs out. */
bool potential_start(Potential *potential);
/* Fills `values`, for a sum. Where moves of one shape remain to choose from, the worst is taken. */
bool potential_solve(Potential *potential);
/* Fills `shifted`, from `values`. */
bool potential_shift(Potential *potential);
void potential_free(Potential *potential);

bool potential_is_feasible(const Potential *potential, const PositionMove *move);
/* The amount and the discounted potential after it: the mean over chance, the worst over an adversary. */
Number potential_after(const Potential *potential, const Outcome *outcome);
/* Whether play ends with probability 1, whatever is decided. */
bool play_surely_ends(const PositionGraph *graph);

/* The leaf of a move that has just one. */
static inline const Outcome *only_leaf(const PositionGraph *graph, const PositionMove *move) {
  const Outcome *root = graph_outcome(graph, move);
  return root + root->size - 1;
}

/* ---- average.c: for sides whose decisions are named alike, without an adversary ---- */

/* Fills `is_transient` and `values`. */
bool average_find_biases(Potential *potential);
/* Both write the difference that they find. The first is for sides without chance, and misses none. */
Equivalence average_compare_cycles(const Potential *potential, const DifferenceWording *wording, Buffer *out);
Equivalence average_compare_policies(const Potential *potential, const DifferenceWording *wording,
                                     Buffer *out);

/* ---- totals.c ---- */

/* For a complete exploration, without splits, whose starts have one shape. What it cannot decide is an error.
 */
Equivalence totals_compare(const Exploration *exploration, const DifferenceWording *wording, Buffer *reason);
/* Sets that error. */
Equivalence totals_refuse(Machine *machine, Span span, const char *reason);

#endif
