/* One step of backward induction: the value of a state whose successors are all solved. */
#ifndef ORMSC_RUNTIME_SOLVE_NATURE_INDUCTION_H
#define ORMSC_RUNTIME_SOLVE_NATURE_INDUCTION_H

#include "runtime/solve/nature/results.h"
#include "runtime/solve/nature/tally.h"

/* Room to work in, which is used again from state to state. */
typedef struct Induction {
  Tallier tallier;
  ARRAY(StateId) successors; /* each once */
  ARRAY(Number) numerators;  /* of their values, over `denominator` */
  mpz_t denominator, factor;
} Induction;

void induction_start(Induction *induction);
void induction_free(Induction *induction);

/* Solves and stores the state. `parts` holds just the `part_count` successors of its moves, and is
   spoiled. */
bool induction_solve(Induction *induction, Nature *nature, Inquiry *inquiry, StateId id,
                     const Choices *choices, uint32_t *parts, size_t part_count);

#endif
