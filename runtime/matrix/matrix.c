#include "runtime/matrix/matrix.h"

Matrix matrix_new(size_t rows, size_t columns) {
  return (Matrix){rows, columns, memory_zeroed(rows, columns * sizeof(Number))};
}

void matrix_free(Matrix *matrix) {
  number_free_array(matrix->entries, matrix->rows * matrix->columns);
  *matrix = (Matrix){0};
}

static Number worst_payoff(const Matrix *matrix, MatrixSide side, size_t own) {
  Number worst = matrix_payoff(matrix, side, own, 0);
  for (size_t other = 1; other < matrix_strategies(matrix, matrix_opponent(side)); other++) {
    Number payoff = matrix_payoff(matrix, side, own, other);
    if (matrix_preference(side, payoff, worst) < 0) worst = payoff;
  }
  return worst;
}

MatrixSecurity matrix_security(const Matrix *matrix, MatrixSide side) {
  size_t count = matrix_strategies(matrix, side), safest = 0;
  Number *worst = memory_zeroed(count, sizeof *worst);
  for (size_t own = 0; own < count; own++) {
    worst[own] = worst_payoff(matrix, side, own);
    if (matrix_preference(side, worst[own], worst[safest]) > 0) safest = own;
  }
  return (MatrixSecurity){worst, worst[safest], safest};
}

MatrixCell *matrix_saddles(const Matrix *matrix, size_t *count) {
  Number *minima = matrix_security(matrix, MATRIX_ROWS).worst;
  Number *maxima = matrix_security(matrix, MATRIX_COLUMNS).worst;
  ARRAY(MatrixCell) saddles = {0};
  for (size_t row = 0; row < matrix->rows; row++)
    for (size_t column = 0; column < matrix->columns; column++)
      if (number_equal(minima[row], maxima[column])) ARRAY_PUSH(&saddles, (MatrixCell){row, column});
  free(minima);
  free(maxima);
  *count = saddles.count;
  return saddles.items;
}
