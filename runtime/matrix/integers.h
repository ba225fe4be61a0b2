/* Vectors of integers. Adding fractions costs a gcd for each term, so long sums clear the
   denominators first. */
#ifndef ORMSC_RUNTIME_MATRIX_INTEGERS_H
#define ORMSC_RUNTIME_MATRIX_INTEGERS_H

#include "runtime/number/number.h"

/* Read-only, and valid while `integer` and `view` live. */
static inline mpz_srcptr integers_view(Number integer, NumberView *view) {
  return mpq_numref(number_view(integer, view));
}

/* GMP integers, all 0. */
mpz_t *integers_new(size_t count);
void integers_free(mpz_t *integers, size_t count);

/* The least one. */
Number integers_common_denominator(const Number *numbers, size_t count);
/* Multiplies the numbers by it, in place, and returns it. */
Number integers_clear_denominators(Number *numbers, size_t count);

/* The sum of a[i * stride] * b[i], all of them integers. */
Number integers_dot(const Number *a, size_t stride, const Number *b, size_t count);

#endif
