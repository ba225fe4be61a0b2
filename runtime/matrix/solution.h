/* The value of a matrix game and an optimal mixed strategy for each player, exactly.

   Without a saddle point, the game is a linear program (program.c). Floating point guesses which strategies
   are played, and lifting solves their equations exactly. Where that guess proves wrong, it is made
   again with ever more digits; as a last resort the simplex method runs in integers.
   No route is trusted: an answer stands only if it is certified. */
#ifndef ORMSC_RUNTIME_MATRIX_SOLUTION_H
#define ORMSC_RUNTIME_MATRIX_SOLUTION_H

#include "runtime/host/budget.h"
#include "runtime/matrix/matrix.h"

/* In the order in which they are tried. */
typedef enum MatrixMethod {
  MATRIX_BY_SADDLE,
  MATRIX_BY_LIFTING,
  MATRIX_BY_PRECISION,
  MATRIX_BY_PIVOTING
} MatrixMethod;

/* It owns its numbers. */
typedef struct MatrixSolution {
  Number value;
  Number *strategy[2]; /* by side: a probability for each pure strategy */
  size_t count[2];
  MatrixMethod method;
} MatrixSolution;

/* A game with no more strategies than this on either side is first reduced by dominance, as it would be by
   hand, so that its solution agrees with the working. */
enum { MATRIX_REDUCED_UP_TO = 32 };

/* False, with nothing to free, if the budget ran out. */
bool matrix_solve(const Matrix *matrix, Budget *budget, MatrixSolution *solution);
/* By one method alone: also false if that one finds no certified answer. Pivoting always finds one. */
bool matrix_solve_by(const Matrix *matrix, MatrixMethod method, Budget *budget, MatrixSolution *solution);
/* The same for every method but the saddle point. */
bool matrix_solve_as_program(const Matrix *matrix, MatrixMethod method, Budget *budget,
                             MatrixSolution *solution);

/* With the value 0 and all probabilities 0. */
MatrixSolution matrix_solution_new(size_t rows, size_t columns, MatrixMethod method);
void matrix_solution_free(MatrixSolution *solution);

/* The minimax certificate: both strategies are probabilities, and each secures the value against every reply.
   Also false if the budget ran out. */
bool matrix_certify(const Matrix *matrix, const MatrixSolution *solution, Budget *budget);

#endif
