#include "runtime/matrix/program.h"

#include <stdlib.h>

#include "runtime/matrix/integers.h"

/* The value is at least the lower value, and a whole shift brings no new denominators. */
static Number shift_to_positive_value(const Matrix *matrix) {
  MatrixSecurity security = matrix_security(matrix, MATRIX_ROWS);
  Number shift = number_floor(security.level);
  number_replace(&shift, number_subtract(NUMBER_ONE, shift));
  free(security.worst);
  return shift;
}

bool game_program_make(const Matrix *matrix, Budget *budget, GameProgram *program) {
  size_t columns = matrix->columns;
  *program = (GameProgram){matrix_new(matrix->rows, columns), memory_zeroed(matrix->rows, sizeof(Number)),
                           shift_to_positive_value(matrix)};
  for (size_t i = 0; i < matrix->rows; i++) {
    Number *row = program->coefficients.entries + i * columns;
    for (size_t j = 0; j < columns; j++)
      row[j] = number_add(matrix->entries[i * columns + j], program->shift);
    program->limits[i] = integers_clear_denominators(row, columns);
    if (!budget_spend(budget, columns * (1 + number_size(row[0]) / 64))) return false;
  }
  return true;
}

void game_program_free(GameProgram *program) {
  number_free_array(program->limits, program->coefficients.rows);
  matrix_free(&program->coefficients);
  number_release(program->shift);
}

/* Scales the weights so that they add up to 1, and returns what they added up to. */
static Number normalize(Number *weights, size_t count) {
  const Number one = NUMBER_ONE;
  Number total = integers_dot(&one, 0, weights, count);
  if (number_sign(total))
    for (size_t i = 0; i < count; i++) number_replace(&weights[i], number_divide(weights[i], total));
  return total;
}

bool game_program_interpret(const GameProgram *program, MatrixSolution *solution) {
  Number *x = solution->strategy[MATRIX_ROWS];
  for (size_t i = 0; i < solution->count[MATRIX_ROWS]; i++)
    number_replace(&x[i], number_multiply(x[i], program->limits[i]));
  number_release(normalize(x, solution->count[MATRIX_ROWS]));
  Number total = normalize(solution->strategy[MATRIX_COLUMNS], solution->count[MATRIX_COLUMNS]);
  bool positive = number_sign(total) > 0;
  if (positive) {
    number_replace(&solution->value, number_divide(solution->value, total));
    number_replace(&solution->value, number_subtract(solution->value, program->shift));
  }
  number_release(total);
  return positive;
}
