#include "runtime/matrix/matrix.h"

#include "support/invariant.h"

/* With so few strategies on one side, pivoting takes a few steps, however long the entries are. */
enum { PIVOTED_UP_TO = 4 };

MatrixSolution matrix_solution_new(size_t rows, size_t columns, MatrixMethod method) {
  MatrixSolution solution = {.value = NUMBER_ZERO, .count = {rows, columns}, .method = method};
  for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++) {
    solution.strategy[side] = memory_new(solution.count[side], sizeof(Number));
    for (size_t i = 0; i < solution.count[side]; i++) solution.strategy[side][i] = NUMBER_ZERO;
  }
  return solution;
}

void matrix_solution_free(MatrixSolution *solution) {
  number_release(solution->value);
  for (MatrixSide side = MATRIX_ROWS; side <= MATRIX_COLUMNS; side++)
    number_free_array(solution->strategy[side], solution->count[side]);
  *solution = (MatrixSolution){0};
}

static bool play_safest(const Matrix *matrix, MatrixSolution *solution) {
  MatrixSecurity lower = matrix_security(matrix, MATRIX_ROWS),
                 upper = matrix_security(matrix, MATRIX_COLUMNS);
  solution->value = number_retain(lower.level);
  solution->strategy[MATRIX_ROWS][lower.safest] = NUMBER_ONE;
  solution->strategy[MATRIX_COLUMNS][upper.safest] = NUMBER_ONE;
  free(lower.worst);
  free(upper.worst);
  return number_equal(lower.level, upper.level);
}

/* Keeps the solution only if it is certified. */
static bool accept(const Matrix *matrix, bool found, Budget *budget, MatrixSolution *solution) {
  if (found && matrix_certify(matrix, solution, budget)) return true;
  matrix_solution_free(solution);
  return false;
}

bool matrix_solve_by(const Matrix *matrix, MatrixMethod method, Budget *budget, MatrixSolution *solution) {
  if (method != MATRIX_BY_SADDLE) return matrix_solve_as_program(matrix, method, budget, solution);
  *solution = matrix_solution_new(matrix->rows, matrix->columns, method);
  return accept(matrix, play_safest(matrix, solution), budget, solution);
}

static bool solve_whole(const Matrix *matrix, Budget *budget, MatrixSolution *solution) {
  bool narrow = matrix->rows <= PIVOTED_UP_TO || matrix->columns <= PIVOTED_UP_TO;
  for (MatrixMethod method = MATRIX_BY_SADDLE; method <= MATRIX_BY_PIVOTING && !budget->overrun; method++) {
    bool guesses = method == MATRIX_BY_LIFTING || method == MATRIX_BY_PRECISION;
    if (!(narrow && guesses) && matrix_solve_by(matrix, method, budget, solution)) return true;
  }
  return false;
}

static bool solve_reduced(const Matrix *matrix, const Dominance *dominance, Budget *budget,
                          MatrixSolution *solution) {
  Matrix reduced = dominance_reduced_game(matrix, dominance);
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
  return accept(matrix, true, budget, solution);
}

bool matrix_solve(const Matrix *matrix, Budget *budget, MatrixSolution *solution) {
  Dominance dominance = {0};
  bool solved =
      matrix->rows > MATRIX_REDUCED_UP_TO || matrix->columns > MATRIX_REDUCED_UP_TO
          ? solve_whole(matrix, budget, solution)
          : dominance_find(matrix, budget, &dominance) && solve_reduced(matrix, &dominance, budget, solution);
  dominance_free(&dominance);
  INVARIANT(solved || budget->overrun);
  return solved;
}
