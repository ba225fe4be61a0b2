/* A rough solution of x = b + P x in floating point, for systems too large to eliminate: van der Vorst's
   BiCGSTAB, preconditioned by incomplete factors of I - P. The rows are eliminated in their own order, which
   should put each after most of those that it depends on. */
#ifndef ORMSC_RUNTIME_LINALG_ITERATIVE_H
#define ORMSC_RUNTIME_LINALG_ITERATIVE_H

#include "runtime/host/budget.h"
#include "support/digraph.h"

/* A sparse matrix without negative entries. A zeroed one is empty. */
typedef struct FloatMatrix {
  Digraph pattern;       /* an edge from row to column for each entry */
  ARRAY(double) weights; /* by edge */
} FloatMatrix;

static inline void float_matrix_add(FloatMatrix *matrix, uint32_t column, double weight) {
  digraph_add_edge(&matrix->pattern, column);
  ARRAY_PUSH(&matrix->weights, weight);
}

void float_matrix_free(FloatMatrix *matrix);

enum { ITERATIVE_EFFORTS = 4 };

/* Replaces b by an x that leaves over at most `share` of b's largest entry. The effort, from 0 to one less
   than the number above, says how complete the factors are. False, with b as it was, if that is not enough or
   the budget has run out. */
bool iterative_solve(const FloatMatrix *matrix, double *b, double share, unsigned effort, Budget *budget);

#endif
