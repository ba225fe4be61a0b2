/* Which variable each row and column of a simplex tableau stands for. The tableau is Tucker's: it leaves out
   the unit columns, and a pivot exchanges a row's variable with a column's. */
#ifndef ORMSC_RUNTIME_MATRIX_BASIS_H
#define ORMSC_RUNTIME_MATRIX_BASIS_H

#include "runtime/matrix/matrix.h"

#define NO_PIVOT SIZE_MAX

/* A column's variable is how much that column is played; a row's is the slack of its constraint. */
typedef struct BasisVariable {
  MatrixSide side;
  size_t strategy;
} BasisVariable;

typedef struct Basis {
  size_t rows, columns;
  BasisVariable *of_row, *of_column;
} Basis;

/* All the slacks. */
Basis basis_new(size_t rows, size_t columns);
void basis_free(Basis *basis);
void basis_exchange(Basis *basis, size_t row, size_t column);

/* Rounding can make the simplex method cycle, so it gets only several times the steps that it
   usually needs. */
size_t basis_most_steps(const Basis *basis);

/* The strategies that are played: as many rows as columns. Those of a degenerate game include some that are
   played with probability 0. */
typedef struct Support {
  size_t *strategies[2]; /* by side */
  size_t size;
} Support;

Support support_of(const Basis *basis);
void support_free(Support *support);

#endif
