/* An integer is smooth if it has no prime factor above 47, like the denominators that dice and decimal
   probabilities make. A long fraction over one is put in lowest terms in linear time, where a gcd takes
   quadratic time. */
#ifndef ORMSC_RUNTIME_NUMBER_SMOOTH_H
#define ORMSC_RUNTIME_NUMBER_SMOOTH_H

#include "runtime/number/integers.h"

/* Up to this length a gcd is as quick. */
enum { SMOOTH_SHORT_WORDS = 4 };

/* The sign does not count, but `x` is not 0. */
bool smooth_integer(mpz_srcptr x);
/* Puts it in lowest terms. The gcd of its two terms must be smooth. */
void smooth_reduce(mpq_ptr x);
/* sum = a + sign * b, where at least one of the denominators is smooth. */
void smooth_add(mpq_ptr sum, mpq_srcptr a, int sign, mpq_srcptr b);

#endif
