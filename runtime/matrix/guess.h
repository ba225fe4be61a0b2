/* A guess at the strategies that optimal play uses, by the simplex method in floating point. */
#ifndef ORMSC_RUNTIME_MATRIX_GUESS_H
#define ORMSC_RUNTIME_MATRIX_GUESS_H

#include "runtime/base/budget.h"
#include "runtime/matrix/basis.h"

/* Rounding, or the end of the budget, may leave it wrong or even empty. */
Support support_guess(const Matrix *matrix, Budget *budget);

#endif
