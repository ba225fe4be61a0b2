/* Sparse linear programs, solved exactly: maximize c x, subject to A x = b and to each variable's bound. A
   slack is a variable like any other.

   Floating point guesses the optimal basis (sparse_guess.c). The revised simplex method in fractions
   (sparse_simplex.c) then goes on from that basis, and seldom has to take a step. */
#ifndef ORMSC_RUNTIME_LINALG_SPARSE_PROGRAM_H
#define ORMSC_RUNTIME_LINALG_SPARSE_PROGRAM_H

#include "runtime/host/budget.h"
#include "runtime/number/number.h"
#include "support/digraph.h"

typedef struct SparseEntry {
  uint32_t index;
  Number value;
} SparseEntry;

/* It owns its numbers, none of which is 0. No index comes twice. */
typedef ARRAY(SparseEntry) SparseVector;

void sparse_vector_free(SparseVector *vector);
Number *dense_zeros(size_t count);

typedef struct ProgramVariable {
  bool is_free; /* else it may not be negative */
  Number cost;
  SparseVector column;
} ProgramVariable;

/* It owns its numbers, which should mostly be near 1 if the guess is to be good. */
typedef struct SparseProgram {
  size_t rows;
  Number *limits; /* b */
  ARRAY(ProgramVariable) variables;
} SparseProgram;

void sparse_program_free(SparseProgram *program);

/* The optimum must be finite. `start` has a variable for each row: a feasible basis that holds every free
   variable, and is triangular in some order of the rows. Fills in an optimal x, by variable, and the prices
   of the rows, in arrays of zeroed memory. False if the budget ran out. */
bool sparse_program_solve(const SparseProgram *program, const uint32_t *start, Budget *budget, Number *primal,
                          Number *dual);

/* Replaces such a start by a basis that seems optimal. It may even be singular. */
void sparse_program_guess(const SparseProgram *program, uint32_t *basis, Budget *budget);

/* ---- LU factors in fractions (sparse_rational.c) ---- */

/* Row `target` lost `factor` times row `source`. */
typedef struct RowOperation {
  uint32_t target, source;
  Number factor;
} RowOperation;

typedef struct RationalPivot {
  uint32_t row, column;
  Number value;
} RationalPivot;

typedef struct RationalFactors {
  size_t size;
  ARRAY(RowOperation) lower;
  SparseVector *upper; /* by row, without the pivots */
  ARRAY(RationalPivot) pivots;
} RationalFactors;

/* Of a square matrix, whose rows are borrowed. False if it is singular, or the budget ran out. The factors
   must be freed either way. */
bool rational_factor(const SparseVector *rows, size_t size, Budget *budget, RationalFactors *factors);
void rational_free(RationalFactors *factors);

/* The x with M x = b, and the x with x M = b. Each takes over b, and the caller frees x. */
Number *rational_solve(const RationalFactors *factors, Number *b);
Number *rational_solve_transposed(const RationalFactors *factors, Number *b);

#endif
