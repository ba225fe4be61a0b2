/* The basis of a linear program, and the exact solution that belongs to it. */
#include "runtime/linalg/simplex.h"

#include <stdlib.h>

#include "support/invariant.h"

void program_free(LinearProgram *program) {
  number_free_array(program->coefficients, program->rows * program->columns);
  number_free_array(program->limits, program->rows);
}

Basis basis_new(size_t rows, size_t columns) {
  Basis basis = {rows, columns, memory_new(rows, sizeof(size_t)), memory_new(columns, sizeof(size_t))};
  for (size_t i = 0; i < rows; i++) basis.of_row[i] = i;
  for (size_t j = 0; j < columns; j++) basis.of_column[j] = rows + j;
  return basis;
}

void basis_exchange(Basis *basis, size_t row, size_t column) {
  size_t leaving = basis->of_row[row];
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

/* The tight constraints and the basic y's, which are equally many, and the coefficients where they cross. */
typedef struct SquareSystem {
  size_t size, *rows, *columns;
  Number *coefficients; /* borrowed from the program */
  ModularFactors factors;
} SquareSystem;

static SquareSystem square_system(const Basis *basis, const LinearProgram *program) {
  SquareSystem square = {.rows = memory_new(basis->rows, sizeof(size_t)),
                         .columns = memory_new(basis->columns, sizeof(size_t))};
  size_t size = 0;
  for (size_t j = 0; j < basis->columns; j++)
    if (basis->of_column[j] < basis->rows) square.rows[size++] = basis->of_column[j];
  for (size_t i = 0; i < basis->rows; i++)
    if (basis->of_row[i] >= basis->rows) square.columns[square.size++] = basis->of_row[i] - basis->rows;
  INVARIANT(square.size == size);
  square.coefficients = memory_new(size * size, sizeof(Number));
  for (size_t i = 0; i < size; i++)
    for (size_t j = 0; j < size; j++)
      square.coefficients[i * size + j] =
          program->coefficients[square.rows[i] * program->columns + square.columns[j]];
  return square;
}

/* The primal solves A y = limits, and the dual x A = 1. */
static bool solve_square(const SquareSystem *square, const LinearProgram *program, bool dual, Budget *budget,
                         ProgramSolution solution) {
  Number *right = memory_new(square->size, sizeof *right);
  for (size_t i = 0; i < square->size; i++) right[i] = dual ? NUMBER_ONE : program->limits[square->rows[i]];
  Fractions x;
  bool solved = lifting_solve(square->coefficients, &square->factors, dual, right, budget, &x);
  free(right);
  if (!solved) return false;
  for (size_t i = 0; i < square->size; i++)
    *(dual ? &solution.dual[square->rows[i]] : &solution.primal[square->columns[i]]) =
        number_retain(x.numerators[i]);
  if (!dual) *solution.denominator = number_retain(x.denominator);
  fractions_free(&x);
  return true;
}

bool basis_solve(Basis basis, const LinearProgram *program, Budget *budget, ProgramSolution solution) {
  SquareSystem square = square_system(&basis, program);
  bool solved = modular_factor(square.coefficients, square.size, budget, &square.factors) &&
                solve_square(&square, program, true, budget, solution) &&
                solve_square(&square, program, false, budget, solution);
  modular_free(&square.factors);
  free(square.coefficients);
  free(square.rows);
  free(square.columns);
  basis_free(&basis);
  return solved;
}
