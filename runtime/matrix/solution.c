#include "runtime/matrix/matrix.h"

#include "support/invariant.h"

/* With so few strategies on one side, pivoting takes a few steps, however long the entries are. */
enum { PIVOTED_UP_TO = 4 };

MatrixSolution matrix_solution_new(size_t rows, size_t columns, MatrixMethod method) {
  return (MatrixSolution){NUMBER_ZERO, {mixture_new(rows), mixture_new(columns)}, {rows, columns}, method};
}

void matrix_solution_free(MatrixSolution *solution) {
  number_release(solution->value);
  for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++)
    number_free_array(solution->strategy[side], solution->count[side]);
  *solution = (MatrixSolution){0};
}

/* Keeps the solution only if it is certified. */
static bool accept(const Matrix *matrix, Budget *budget, MatrixSolution *solution) {
  if (matrix_certify(matrix, solution, budget)) return true;
  matrix_solution_free(solution);
  return false;
}

static bool solve_by_saddle(const Matrix *matrix, Budget *budget, MatrixSolution *solution) {
  Number value = matrix_security(matrix, MATRIX_ROWS);
  if (!number_equal(value, matrix_security(matrix, MATRIX_COLUMNS))) return false;
  *solution = matrix_solution_new(matrix->rows, matrix->columns, MATRIX_BY_SADDLE);
  solution->value = number_retain(value);
  for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++) {
    size_t safest = 0;
    while (!number_equal(matrix_worst(matrix, side, safest), value)) safest++;
    solution->strategy[side][safest] = NUMBER_ONE;
  }
  return accept(matrix, budget, solution);
}

static bool solve_whole(const Matrix *matrix, Budget *budget, MatrixSolution *solution) {
  bool narrow = matrix->rows <= PIVOTED_UP_TO || matrix->columns <= PIVOTED_UP_TO;
  bool solved = solve_by_saddle(matrix, budget, solution);
  for (MatrixMethod method = narrow ? MATRIX_BY_PIVOTING : MATRIX_BY_LIFTING;
       !solved && method <= MATRIX_BY_PIVOTING && !budget->overrun; method++)
    solved = matrix_solve_by(matrix, method, budget, solution);
  return solved;
}

static bool solve_reduced(const Matrix *matrix, const Dominance *dominance, Budget *budget,
                          MatrixSolution *solution) {
  Matrix reduced = dominance_reduced_game(matrix, dominance, MATRIX_ROWS);
  MatrixSolution part;
  bool solved = solve_whole(&reduced, budget, &part);
  matrix_free(&reduced);
  if (!solved) return false;
  *solution = matrix_solution_new(matrix->rows, matrix->columns, part.method);
  solution->value = number_retain(part.value);
  for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++)
    for (size_t i = 0; i < part.count[side]; i++)
      solution->strategy[side][dominance->kept[side].items[i]] = number_retain(part.strategy[side][i]);
  matrix_solution_free(&part);
  return accept(matrix, budget, solution);
}

bool matrix_solve(const Matrix *matrix, Budget *budget, MatrixSolution *solution) {
  Dominance dominance = {0};
  bool solved = !matrix_is_small(matrix) ? solve_whole(matrix, budget, solution)
                                         : dominance_find(matrix, budget, &dominance) &&
                                               solve_reduced(matrix, &dominance, budget, solution);
  dominance_free(&dominance);
  INVARIANT(solved || budget->overrun);
  return solved;
}
