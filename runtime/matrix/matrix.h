/* Zero-sum games in normal form. The row player receives the entry and maximizes; the column player pays it.

   Most of the theory is the same for both players with the order reversed, so functions take a side and speak
   of that player's `own` strategy and the `other` player's. This file has what pure strategies can tell;
   dominance.h, solution.h and graphical.h go on from it, in the order of a lecture. */
#ifndef ORMSC_RUNTIME_MATRIX_MATRIX_H
#define ORMSC_RUNTIME_MATRIX_MATRIX_H

#include "runtime/number/number.h"

typedef enum MatrixSide { MATRIX_ROWS, MATRIX_COLUMNS } MatrixSide;

/* At least one row and one column. */
typedef struct Matrix {
  size_t rows, columns;
  Number *entries; /* row by row; finite; owned */
} Matrix;

/* The caller fills in the entries. */
Matrix matrix_new(size_t rows, size_t columns);
void matrix_free(Matrix *matrix);

static inline MatrixSide matrix_opponent(MatrixSide side) {
  return side == MATRIX_ROWS ? MATRIX_COLUMNS : MATRIX_ROWS;
}

static inline size_t matrix_strategies(const Matrix *matrix, MatrixSide side) {
  return side == MATRIX_ROWS ? matrix->rows : matrix->columns;
}

/* Borrowed. */
static inline Number matrix_payoff(const Matrix *matrix, MatrixSide side, size_t own, size_t other) {
  return matrix->entries[side == MATRIX_ROWS ? own * matrix->columns + other : other * matrix->columns + own];
}

/* Positive if the player would rather have the payoff `a` than `b`, negative if the reverse. */
static inline int matrix_preference(MatrixSide side, Number a, Number b) {
  return side == MATRIX_ROWS ? number_compare(a, b) : number_compare(b, a);
}

/* What a player can be sure of without mixing. The numbers are borrowed from the matrix. */
typedef struct MatrixSecurity {
  Number *worst; /* of each strategy: the row minima, or the column maxima */
  Number level;  /* the best of those: the lower value, or the upper */
  size_t safest; /* the first strategy that attains it */
} MatrixSecurity;

/* The caller frees `worst`. */
MatrixSecurity matrix_security(const Matrix *matrix, MatrixSide side);

typedef struct MatrixCell {
  size_t row, column;
} MatrixCell;

/* The entries that are least in their row and greatest in their column, row by row. The caller frees them. */
MatrixCell *matrix_saddles(const Matrix *matrix, size_t *count);

#endif
