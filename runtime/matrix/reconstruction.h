/* Rational reconstruction: from n/d modulo m back to n/d. At most one fraction with |n| and d up to
   sqrt(m / 2) has a given residue, and Euclid's algorithm finds it half way. Where the true fraction is
   larger than that, another may be found, so the caller checks the result. */
#ifndef ORMSC_RUNTIME_MATRIX_RECONSTRUCTION_H
#define ORMSC_RUNTIME_MATRIX_RECONSTRUCTION_H

#include "runtime/base/budget.h"
#include "runtime/number/number.h"

/* Fractions as integers over one positive denominator. */
typedef struct Fractions {
  Number *numerators;
  Number denominator;
  size_t count;
} Fractions;

void fractions_free(Fractions *fractions);

/* False, with nothing to free, if no small enough fractions have these residues, or the budget ran out. */
bool reconstruct_fractions(mpz_t *residues, size_t count, mpz_srcptr modulus, Budget *budget,
                           Fractions *fractions);

#endif
