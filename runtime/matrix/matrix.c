#include "runtime/matrix/matrix.h"

#include "runtime/number/integers.h"

Matrix matrix_new(size_t rows, size_t columns) {
  return (Matrix){rows, columns, memory_zeroed(rows, columns * sizeof(Number))};
}

void matrix_free(Matrix *matrix) {
  number_free_array(matrix->entries, matrix->rows * matrix->columns);
  *matrix = (Matrix){0};
}

Number *mixture_new(size_t count) {
  Number *mixture = memory_new(count, sizeof *mixture);
  for (size_t i = 0; i < count; i++) mixture[i] = NUMBER_ZERO;
  return mixture;
}

Number mixture_normalize(Number *weights, size_t count) {
  Number total = integers_dot(&NUMBER_ONE, 0, weights, count);
  if (number_sign(total))
    for (size_t i = 0; i < count; i++) number_replace(&weights[i], number_divide(weights[i], total));
  return total;
}

Number matrix_expected(const Matrix *matrix, MatrixSide side, size_t own, const Number *mixture) {
  Number mean = NUMBER_ZERO;
  for (size_t other = 0; other < matrix_strategies(matrix, matrix_opponent(side)); other++)
    if (number_sign(mixture[other]))
      number_add_product(&mean, mixture[other], matrix_payoff(matrix, side, own, other));
  return mean;
}

Number matrix_least(const Matrix *matrix) {
  Number least = matrix->entries[0];
  for (size_t i = 1; i < matrix->rows * matrix->columns; i++)
    least = number_lesser(least, matrix->entries[i]);
  return least;
}

Number matrix_worst(const Matrix *matrix, MatrixSide side, size_t own) {
  Number worst = matrix_payoff(matrix, side, own, 0);
  for (size_t other = 1; other < matrix_strategies(matrix, matrix_opponent(side)); other++) {
    Number payoff = matrix_payoff(matrix, side, own, other);
    if (matrix_preference(side, payoff, worst) < 0) worst = payoff;
  }
  return worst;
}

Number matrix_security(const Matrix *matrix, MatrixSide side) {
  Number level = matrix_worst(matrix, side, 0);
  for (size_t own = 1; own < matrix_strategies(matrix, side); own++)
    level = (side == MATRIX_ROWS ? number_greater : number_lesser)(level, matrix_worst(matrix, side, own));
  return level;
}

MatrixCells matrix_saddles(const Matrix *matrix) {
  Number *maxima = memory_new(matrix->columns, sizeof *maxima);
  for (size_t j = 0; j < matrix->columns; j++) maxima[j] = matrix_worst(matrix, MATRIX_COLUMNS, j);
  MatrixCells saddles = {0};
  for (size_t i = 0; i < matrix->rows; i++) {
    Number minimum = matrix_worst(matrix, MATRIX_ROWS, i);
    for (size_t j = 0; j < matrix->columns; j++)
      if (number_equal(minimum, maxima[j])) ARRAY_PUSH(&saddles, (MatrixCell){i, j});
  }
  free(maxima);
  return saddles;
}
