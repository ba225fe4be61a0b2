/* How the amounts of a plan make up its total, and which of two totals is better.

   NUMBER_NONE is the total of what cannot be finished. It is kept apart from inf, which is a true total when
   the least amount counts and no step has one. In a sum or a product, -inf stands for a total that a cycle
   improves without limit. */
#ifndef ORMSC_RUNTIME_SOLVE_TOTAL_H
#define ORMSC_RUNTIME_SOLVE_TOTAL_H

#include "runtime/solve/space.h"

typedef ARRAY(Number) Totals;

/* The total of no steps. */
Number total_identity(const Objective *objective);

/* The arithmetic alone: the larger of the two, the smaller, their product, or for a sum or an average
   first + weight * rest, where the weight is the discount so far. It serves going forwards through a plan as
   well as backwards. The caller owns the result, which is NUMBER_NONE for inf - inf and 0 * inf. */
Number total_combine(Total total, Number first, Number weight, Number rest);

/* Whether a step or an ending with this amount is as bad as a dead end. NUMBER_NONE always is. */
static inline bool amount_is_dead(Total total, Number amount) {
  return number_is_none(amount) || (amount.bits == NUMBER_INFINITY.bits && total != TOTAL_MIN);
}

static inline bool total_is_unbounded(const Objective *objective, Number total) {
  return total.bits == NUMBER_MINUS_INFINITY.bits &&
         (objective->total == TOTAL_SUM || objective->total == TOTAL_PRODUCT);
}

/* The total of a terminal state, borrowed from its expansion. */
static inline Number total_of_ending(const Objective *objective, const Expansion *expansion) {
  return expansion->terminal && !amount_is_dead(objective->total, expansion->terminal_amount)
             ? expansion->terminal_amount
             : NUMBER_NONE;
}

Number total_join_slowly(const Objective *objective, Number first, Number rest);
bool total_better_slowly(const Objective *objective, Number a, Number b);

/* The total of a step and then the discounted rest, owned; NUMBER_NONE if either is a dead end. */
static inline Number total_join(const Objective *objective, Number first, Number rest) {
  if (LIKELY(objective->total == TOTAL_SUM && first.bits & rest.bits & 1 &&
             objective->discount.bits == NUMBER_ONE.bits))
    return number_add(first, rest);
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
typedef struct Transition {
  Number amount;
  const Word *parts;
  size_t part_count;
} Transition;

static inline Transition transition_at(const Space *space, const Expansion *expansion, size_t move) {
  if (LIKELY(space->simple))
    return (Transition){expansion->amounts.items[move], expansion_successor(expansion, space->words, move),
                        1};
  Parts parts = move_parts(expansion, move);
  return (Transition){expansion->outcomes.items[expansion->moves.items[move].outcome].amount,
                      parts.first < parts.end ? expansion_successor(expansion, space->words, parts.first)
                                              : NULL,
                      parts.end - parts.first};
}

/* The step's own share of the total: one that ends play brings the ending with it. */
static inline Number transition_total(const Objective *objective, Transition step) {
  if (UNLIKELY(!step.part_count)) return total_join(objective, step.amount, objective->empty);
  return amount_is_dead(objective->total, step.amount) ? NUMBER_NONE : number_retain(step.amount);
}

#endif
