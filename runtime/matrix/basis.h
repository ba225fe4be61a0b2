/* Which variable each row and column of a simplex tableau stands for. The tableau is Tucker's: it leaves out
   the unit columns, and a pivot exchanges a row's variable with a column's. */
#ifndef ORMSC_RUNTIME_MATRIX_BASIS_H
#define ORMSC_RUNTIME_MATRIX_BASIS_H

#include <stdlib.h>

#include "runtime/matrix/matrix.h"

/* A column's variable is how much that column is played; a row's is the slack of its constraint. */
typedef struct BasisVariable {
  MatrixSide side;
  size_t strategy;
} BasisVariable;

typedef struct Basis {
  BasisVariable *of_row, *of_column;
} Basis;

/* All the slacks. */
static inline Basis basis_new(size_t rows, size_t columns) {
  Basis basis = {memory_new(rows, sizeof(BasisVariable)), memory_new(columns, sizeof(BasisVariable))};
  for (size_t i = 0; i < rows; i++) basis.of_row[i] = (BasisVariable){MATRIX_ROWS, i};
  for (size_t j = 0; j < columns; j++) basis.of_column[j] = (BasisVariable){MATRIX_COLUMNS, j};
  return basis;
}

static inline void basis_exchange(Basis *basis, size_t row, size_t column) {
  BasisVariable leaving = basis->of_row[row];
  basis->of_row[row] = basis->of_column[column];
  basis->of_column[column] = leaving;
}

static inline void basis_free(Basis *basis) {
  free(basis->of_row);
  free(basis->of_column);
}

#endif
