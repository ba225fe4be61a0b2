/* Linear programs of the form: maximize the sum of y, subject to A y <= limits and y >= 0. The limits are
   positive and the optimum must be finite.

   The quick way is to guess the optimal basis in rounded arithmetic, and then to solve its equations exactly.
   The result is optimal only if the guess was right, which the caller must check. */
#ifndef ORMSC_RUNTIME_LINALG_SIMPLEX_H
#define ORMSC_RUNTIME_LINALG_SIMPLEX_H

#include "runtime/linalg/modular.h"

/* All its numbers are integers. */
typedef struct LinearProgram {
  size_t rows, columns;
  Number *coefficients; /* A, row by row */
  Number *limits;
} LinearProgram;

void program_free(LinearProgram *program);

/* The caller's places for a solution, all 0 at first. The primal is the integers in `primal` divided by
   `denominator`; the dual is given only up to a positive factor. */
typedef struct ProgramSolution {
  Number *dual, *primal, *denominator;
} ProgramSolution;

/* Which variable each row and column of a tableau stands for: the slack of constraint i is i, and y[j] is
   rows + j. The tableau is Tucker's: it leaves out the unit columns, and a pivot exchanges a row's variable
   with a column's. */
typedef struct Basis {
  size_t rows, columns;
  size_t *of_row, *of_column;
} Basis;

#define NO_PIVOT SIZE_MAX

/* All the slacks. */
Basis basis_new(size_t rows, size_t columns);
void basis_free(Basis *basis);
void basis_exchange(Basis *basis, size_t row, size_t column);
/* Rounding can make the simplex method cycle, so it gets only several times the steps that it usually needs.
 */
size_t basis_most_steps(const Basis *basis);
/* Takes over the basis, and solves its equations. False if they seem singular, or the budget ran out. */
bool basis_solve(Basis basis, const LinearProgram *program, Budget *budget, ProgramSolution solution);

/* A guess in floating point, for a program whose limits are all 1 and whose coefficients are not far from 1.
 */
Basis simplex_guess_in_doubles(size_t rows, size_t columns, const double *coefficients, Budget *budget);

enum { SIMPLEX_LEAST_BITS = 256 };

/* A guess in fixed point, for a solution that turns on digits that a double does not hold. */
Basis simplex_guess_in_fixed_point(const LinearProgram *program, size_t bits, Budget *budget);
/* Beyond this many bits, simplex_solve_exactly() is no slower. */
size_t simplex_most_bits(const LinearProgram *program);

/* The simplex method in integers: slow, but always right. False if the budget ran out. */
bool simplex_solve_exactly(const LinearProgram *program, Budget *budget, ProgramSolution solution);

#endif
