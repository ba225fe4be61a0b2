/* How the amounts of a plan make up its total, and which of two totals is better.

   NUMBER_NONE is the total of what cannot be finished. It is kept apart from inf, which is a true total when
   the least amount counts and no step has one. In a sum or a product, -inf stands for a total that a cycle
   improves without limit. */
#ifndef ORMSC_RUNTIME_SOLVE_SEQUENTIAL_TOTAL_H
#define ORMSC_RUNTIME_SOLVE_SEQUENTIAL_TOTAL_H

#include "runtime/solve/space.h"

typedef ARRAY(Number) Totals;

/* The total of no steps. */
Number total_identity(const Objective *objective);

/* Whether a step or an ending with this amount is as bad as a dead end. */
static inline bool total_blocks(const Objective *objective, Number amount) {
  return amount.bits == NUMBER_INFINITY.bits && objective->total != TOTAL_MIN;
}

static inline bool total_is_unbounded(const Objective *objective, Number total) {
  return total.bits == NUMBER_MINUS_INFINITY.bits &&
         (objective->total == TOTAL_SUM || objective->total == TOTAL_PRODUCT);
}

/* The total of a terminal state, borrowed from its expansion. */
static inline Number total_of_ending(const Objective *objective, const Expansion *expansion) {
  return expansion->terminal && !total_blocks(objective, expansion->terminal_amount)
             ? expansion->terminal_amount
             : NUMBER_NONE;
}

Number total_join_slowly(const Objective *objective, Number first, Number rest);
bool total_better_slowly(const Objective *objective, Number a, Number b);

/* The total of one part of a plan and then the rest. */
static inline Number total_join(const Objective *objective, Number first, Number rest) {
  if (LIKELY(objective->total == TOTAL_SUM && first.bits & rest.bits & 1)) return number_add(first, rest);
  return total_join_slowly(objective, first, rest);
}

static inline bool total_better(const Objective *objective, Number a, Number b) {
  if (LIKELY(a.bits & b.bits & 1)) return number_less(a, b);
  return !number_is_none(a) && (number_is_none(b) || total_better_slowly(objective, a, b));
}

/* Takes over `candidate`, and keeps the better of the two in `best`. True if that is the candidate. */
static inline bool total_improve(const Objective *objective, Number *best, Number candidate) {
  bool better = total_better(objective, candidate, *best);
  number_release(better ? *best : candidate);
  *best = better ? candidate : *best;
  return better;
}

/* Which of two ways to one state is the better start of a plan. */
static inline bool total_better_start(const Objective *objective, Number a, Number b) {
  bool larger_wins = objective->total == TOTAL_PRODUCT && number_sign(objective->empty) < 0;
  return larger_wins ? number_less(b, a) : number_less(a, b);
}

void totals_free(Totals *totals);

/* A move without nature, whichever form the expansion has. It borrows from the expansion. */
typedef struct Step {
  Number amount;
  const Word *parts;
  size_t part_count;
} Step;

static inline Step step_at(const Space *space, const Expansion *expansion, size_t move) {
  if (LIKELY(space->simple))
    return (Step){expansion->amounts.items[move], expansion_successor(expansion, space->words, move), 1};
  const Outcome *outcome = &expansion->outcomes.items[expansion->moves.items[move].outcome];
  if (!outcome->part_count) return (Step){outcome->amount, NULL, 0};
  return (Step){outcome->amount, expansion_successor(expansion, space->words, outcome->first_part),
                outcome->part_count};
}

/* The step's own share of the total: one that ends play brings the ending with it. */
static inline Number step_total(const Objective *objective, Step step) {
  if (UNLIKELY(!step.part_count)) return total_join(objective, step.amount, objective->empty);
  return total_blocks(objective, step.amount) ? NUMBER_NONE : number_retain(step.amount);
}

#endif
