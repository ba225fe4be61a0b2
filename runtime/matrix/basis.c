#include "runtime/matrix/basis.h"

#include <stdlib.h>

Basis basis_new(size_t rows, size_t columns) {
  Basis basis = {rows, columns, memory_new(rows, sizeof(BasisVariable)),
                 memory_new(columns, sizeof(BasisVariable))};
  for (size_t i = 0; i < rows; i++) basis.of_row[i] = (BasisVariable){MATRIX_ROWS, i};
  for (size_t j = 0; j < columns; j++) basis.of_column[j] = (BasisVariable){MATRIX_COLUMNS, j};
  return basis;
}

void basis_exchange(Basis *basis, size_t row, size_t column) {
  BasisVariable leaving = basis->of_row[row];
  basis->of_row[row] = basis->of_column[column];
  basis->of_column[column] = leaving;
}

void basis_free(Basis *basis) {
  free(basis->of_row);
  free(basis->of_column);
}

size_t basis_most_steps(const Basis *basis) {
  return 100 + 10 * (basis->rows + basis->columns);
}

Support support_of(const Basis *basis) {
  Support support = {{memory_new(basis->rows, sizeof(size_t)), memory_new(basis->columns, sizeof(size_t))},
                     0};
  size_t *rows = support.strategies[MATRIX_ROWS];
  for (size_t j = 0; j < basis->columns; j++)
    if (basis->of_column[j].side == MATRIX_ROWS) *rows++ = basis->of_column[j].strategy;
  for (size_t i = 0; i < basis->rows; i++)
    if (basis->of_row[i].side == MATRIX_COLUMNS)
      support.strategies[MATRIX_COLUMNS][support.size++] = basis->of_row[i].strategy;
  return support;
}

void support_free(Support *support) {
  free(support->strategies[MATRIX_ROWS]);
  free(support->strategies[MATRIX_COLUMNS]);
}
