/* A guess at the strategies that optimal play uses, by the simplex method in floating point. */
#ifndef ORMSC_RUNTIME_MATRIX_GUESS_H
#define ORMSC_RUNTIME_MATRIX_GUESS_H

#include "runtime/base/budget.h"
#include "runtime/matrix/matrix.h"

/* As many rows as columns. Those of a degenerate game include some that are played with probability 0. */
typedef struct Support {
  size_t *strategies[2]; /* by side */
  size_t size;
} Support;

/* Rounding, or the end of the budget, may leave it wrong or even empty. */
Support support_guess(const Matrix *matrix, Budget *budget);
void support_free(Support *support);

#endif
