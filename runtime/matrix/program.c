/* A matrix game as a linear program. Adding a constant to every entry makes the value v positive. Then, with
   y the column player's strategy divided by v,

     maximize the sum of y, subject to A y <= 1 and y >= 0

   has the optimum 1 / v, and its dual gives the row player's strategy. Each constraint is multiplied by its
   own common denominator, so that all of it is in integers. */
#include <math.h>

#include "runtime/linalg/simplex.h"
#include "runtime/matrix/matrix.h"

/* A whole shift brings no new denominators. */
Number matrix_shift_to_positive(Number payoff) {
  Number shift = number_floor(payoff);
  number_replace(&shift, number_subtract(NUMBER_ONE, shift));
  return shift;
}

bool matrix_program(const Matrix *matrix, Number shift, Budget *budget, LinearProgram *program) {
  size_t rows = matrix->rows, columns = matrix->columns;
  *program = (LinearProgram){rows, columns, memory_zeroed(rows, columns * sizeof(Number)),
                             memory_zeroed(rows, sizeof(Number))};
  for (size_t i = 0; i < rows; i++) {
    Number *row = program->coefficients + i * columns;
    for (size_t j = 0; j < columns; j++) row[j] = number_add(matrix->entries[i * columns + j], shift);
    program->limits[i] = integers_clear_denominators(row, columns);
    if (!budget_spend(budget, columns * (1 + number_size(row[0]) / 64))) return false;
  }
  return true;
}

/* The entry on a scale from the lower value, at 1, to the upper, at 2. The subtraction is exact, so entries
   that differ only in their thirtieth digit still differ. */
static double rescaled(Number entry, Number lower, Number gap) {
  const double largest = 1e9;
  Number above = number_subtract(entry, lower);
  double ratio = number_to_double(above) / number_to_double(gap);
  if (!isnormal(ratio)) {
    number_replace(&above, number_divide(above, gap));
    ratio = number_to_double(above);
  }
  number_release(above);
  return 1 + (fabs(ratio) > largest ? copysign(largest, ratio) : ratio);
}

static Basis guess_in_doubles(const Matrix *matrix, Budget *budget) {
  Number lower = matrix_security(matrix, MATRIX_ROWS), upper = matrix_security(matrix, MATRIX_COLUMNS);
  Number gap = number_equal(upper, lower) ? NUMBER_ONE : number_subtract(upper, lower);
  double *entries = memory_new(matrix->rows * matrix->columns, sizeof *entries);
  for (size_t i = 0; i < matrix->rows * matrix->columns; i++)
    entries[i] = rescaled(matrix->entries[i], lower, gap);
  Basis basis = simplex_guess_in_doubles(matrix->rows, matrix->columns, entries, budget);
  free(entries);
  number_release(gap);
  return basis;
}

/* Turns the program's solution into strategies and the game's value. False if it is plainly not optimal. */
static bool interpret(const LinearProgram *program, Number shift, MatrixSolution *solution) {
  Number *x = solution->strategy[MATRIX_ROWS];
  for (size_t i = 0; i < solution->count[MATRIX_ROWS]; i++)
    number_replace(&x[i], number_multiply(x[i], program->limits[i]));
  number_release(mixture_normalize(x, solution->count[MATRIX_ROWS]));
  Number total = mixture_normalize(solution->strategy[MATRIX_COLUMNS], solution->count[MATRIX_COLUMNS]);
  bool positive = number_sign(total) > 0;
  if (positive) {
    number_replace(&solution->value, number_divide(solution->value, total));
    number_replace(&solution->value, number_subtract(solution->value, shift));
  }
  number_release(total);
  return positive;
}

static bool optimize(const Matrix *matrix, const LinearProgram *program, size_t bits, Budget *budget,
                     MatrixSolution *solution) {
  ProgramSolution places = {solution->strategy[MATRIX_ROWS], solution->strategy[MATRIX_COLUMNS],
                            &solution->value};
  if (solution->method == MATRIX_BY_PIVOTING) return simplex_solve_exactly(program, budget, places);
  Basis guess = solution->method == MATRIX_BY_LIFTING ? guess_in_doubles(matrix, budget)
                                                      : simplex_guess_in_fixed_point(program, bits, budget);
  return basis_solve(guess, program, budget, places);
}

bool matrix_solve_by(const Matrix *matrix, MatrixMethod method, Budget *budget, MatrixSolution *solution) {
  LinearProgram program;
  Number shift = matrix_shift_to_positive(matrix_security(matrix, MATRIX_ROWS)); /* the value is no lower */
  bool made = matrix_program(matrix, shift, budget, &program), solved = false;
  /* Only fixed point has more than one try, each with twice the bits of the last. */
  size_t most_bits = made && method == MATRIX_BY_PRECISION ? simplex_most_bits(&program) : SIMPLEX_LEAST_BITS;
  for (size_t bits = SIMPLEX_LEAST_BITS; !solved && bits <= most_bits && !budget->overrun; bits *= 2) {
    *solution = matrix_solution_new(matrix->rows, matrix->columns, method);
    solved = optimize(matrix, &program, bits, budget, solution) && interpret(&program, shift, solution) &&
             matrix_certify(matrix, solution, budget);
    if (!solved) matrix_solution_free(solution);
  }
  program_free(&program);
  number_release(shift);
  return solved;
}
