/* The inverse of a sparse square matrix in floating point, as a product of eta matrices: each is the identity
   but for one column. The LU factors are written in that form, and so is every later exchange of a column. */
#ifndef ORMSC_RUNTIME_LINALG_SPARSE_FLOAT_H
#define ORMSC_RUNTIME_LINALG_SPARSE_FLOAT_H

#include "runtime/host/budget.h"
#include "support/digraph.h"

typedef struct FloatEntry {
  uint32_t index;
  double value;
} FloatEntry;

typedef ARRAY(FloatEntry) FloatVector;

typedef struct EtaMatrix {
  uint32_t row;
  double pivot;
  size_t first, end; /* the other entries of its column */
} EtaMatrix;

typedef struct FloatInverse {
  ARRAY(EtaMatrix) etas;
  FloatVector entries;
} FloatInverse;

/* Of the matrix whose columns are those that `basis` picks. It reorders `basis`, so that each column stands
   at the row of its pivot. False if the matrix seems singular, or the budget ran out. */
bool float_invert(FloatInverse *inverse, const FloatVector *columns, uint32_t *basis, size_t size,
                  Budget *budget);
/* Puts a new column at that row. It is given as float_solve leaves it, by its entries that are not 0. */
void float_exchange(FloatInverse *inverse, uint32_t row, const FloatVector *solved);
void float_inverse_free(FloatInverse *inverse);

/* Replace b by the x with M x = b, and by the x with x M = b. */
void float_solve(const FloatInverse *inverse, double *b);
void float_solve_transposed(const FloatInverse *inverse, double *b);

#endif
