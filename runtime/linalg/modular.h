/* Exact linear algebra by way of a prime p. A matrix is factored once, modulo p. Each step of Dixon's p-adic
   lifting then finds one more digit of the solution in base p, in machine words, and when there are enough
   digits the fractions are reconstructed from them. */
#ifndef ORMSC_RUNTIME_LINALG_MODULAR_H
#define ORMSC_RUNTIME_LINALG_MODULAR_H

#include "runtime/host/budget.h"
#include "runtime/number/integers.h"

/* The y with x y = 1 modulo a prime below 2^63, for x below that prime; 0 if x is 0. */
uint64_t modular_inverse(uint64_t x, uint64_t prime);

/* ---- Dense factors (modular.c) ---- */

/* It has 48 bits, so that a whole row of products adds up in 128 bits and is reduced once. */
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

/* ---- From residues to fractions (reconstruction.c) ---- */

/* Fractions as integers over one positive denominator. */
typedef struct Fractions {
  Number *numerators;
  Number denominator;
  size_t count;
} Fractions;

void fractions_free(Fractions *fractions);

/* False, with nothing to free, if no small enough fractions have these residues, or the budget ran out.
   Fractions that are found may still be the wrong ones, so the caller checks them. */
bool reconstruct_fractions(mpz_t *residues, size_t count, mpz_srcptr modulus, Budget *budget,
                           Fractions *fractions);

/* ---- Dense systems (lifting.c) ---- */

/* The x with A x = b, or with x A = b if `transposed`, checked exactly. `a` holds the integers that gave
   `factors`, and `b` integers too. False, with nothing to free, if the budget ran out. */
bool lifting_solve(const Number *a, const ModularFactors *factors, bool transposed, const Number *b,
                   Budget *budget, Fractions *x);

#endif
