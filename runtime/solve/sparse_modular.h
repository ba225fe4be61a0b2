/* Sparse linear systems of integers, modulo a prime just below 2^62. */
#ifndef ORMSC_RUNTIME_SOLVE_SPARSE_MODULAR_H
#define ORMSC_RUNTIME_SOLVE_SPARSE_MODULAR_H

#include "runtime/number/number.h"
#include "runtime/solve/elimination.h"

/* Row i is diagonal[i] * x[i] less the sum of weights[edge] * x[target] over the edges of node i. */
typedef struct SparseIntegers {
  Digraph pattern;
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
