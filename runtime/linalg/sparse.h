/* The parts of the sparse solvers of linear.h: the order of elimination, and factors modulo a prime. */
#ifndef ORMSC_RUNTIME_LINALG_SPARSE_H
#define ORMSC_RUNTIME_LINALG_SPARSE_H

#include "runtime/linalg/modular.h"
#include "support/digraph.h"

/* ---- A plan for Gaussian elimination (elimination.c) ---- */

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

/* ---- Factors modulo a prime (sparse_modular.c) ---- */

/* Row i is diagonal[i] * x[i] less the sum of weights[edge] * x[target] over the edges of node i. */
typedef struct SparseIntegers {
  const Digraph *pattern;
  mpz_t *diagonal, *weights;
} SparseIntegers;

typedef struct SparseFactors {
  uint64_t prime;
  Elimination plan;
  uint64_t *weights;  /* one for each entry of the plan, with the sign that they have in x = b + P x */
  uint64_t *inverses; /* of the pivots, step by step */
} SparseFactors;

/* False if the budget runs out, or if each of several primes meets a pivot of 0, as all do in a singular
   system. The factors must be freed either way. */
bool sparse_factor(const SparseIntegers *matrix, Budget *budget, SparseFactors *factors);
void sparse_free(SparseFactors *factors);

/* Replaces b by the x with A x = b. */
void sparse_solve(const SparseFactors *factors, uint64_t *b);

#endif
