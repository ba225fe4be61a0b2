/* A plan for Gaussian elimination on a sparse matrix: the order of the pivots, and where the factors L and U
   will have entries. The matrices here are I - P, whose diagonal is safe to pivot on in any order, so the
   plan depends on the pattern alone and serves any kind of arithmetic. Each pivot is the one that can fill in
   the fewest new entries (Markowitz's rule). */
#ifndef ORMSC_RUNTIME_SOLVE_ELIMINATION_H
#define ORMSC_RUNTIME_SOLVE_ELIMINATION_H

#include "runtime/solve/components.h"

/* The k-th pivot is that of row order[k]. That row's entries of L are first[k] .. middle[k] - 1, in the order
   of their pivots, and those of U go on to first[k + 1] - 1. The diagonal is left out. */
typedef struct Elimination {
  size_t count;
  uint32_t *order;
  uint32_t *step_of; /* the inverse of `order` */
  size_t *first, *middle;
  uint32_t *columns;
} Elimination;

/* False if the budget runs out. The plan must be freed either way. */
bool elimination_plan(const Digraph *pattern, Budget *budget, Elimination *plan);
void elimination_free(Elimination *plan);

#endif
