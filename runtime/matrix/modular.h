/* Dense linear systems modulo one prime. It has 48 bits, so that a whole row of products adds up in 128 bits
   and is reduced once. */
#ifndef ORMSC_RUNTIME_MATRIX_MODULAR_H
#define ORMSC_RUNTIME_MATRIX_MODULAR_H

#include "runtime/base/budget.h"
#include "runtime/number/number.h"

#define MODULAR_PRIME ((UINT64_C(1) << 48) - 59)

/* P A = L U. */
typedef struct ModularFactors {
  size_t size;
  uint64_t *cells;      /* L below the diagonal, U above, and on it the inverses of U's; L's are 1 */
  uint64_t *transposed; /* the same by columns, so that every sum runs along memory */
  size_t *order;        /* P: the row of A in each place */
} ModularFactors;

/* Of size * size integers, row by row. False if they are singular modulo the prime, or the budget ran out.
   Free the factors in either case. */
bool modular_factor(const Number *integers, size_t size, Budget *budget, ModularFactors *factors);
void modular_free(ModularFactors *factors);

/* Replaces b by the x with A x = b, or with x A = b if `transposed`. */
void modular_solve(const ModularFactors *factors, bool transposed, uint64_t *b);

#endif
