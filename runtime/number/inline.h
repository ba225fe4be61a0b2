/* Arithmetic on the forms of number.h that fit in a word. Nothing here allocates, so kernels call it too, on
   any thread. A result is NUMBER_NONE if it has no such form, if a step on the way to it overflows, or if an
   operand is infinite. No operand may be big. */
#ifndef ORMSC_RUNTIME_NUMBER_INLINE_H
#define ORMSC_RUNTIME_NUMBER_INLINE_H

#include "runtime/number/number.h"

typedef struct Ratio {
  int64_t numerator, denominator;
} Ratio;

enum { INLINE_MOST_PLACES = 18, INLINE_DECIMAL_TAG = 14, INLINE_TAG_BITS = 4 };
/* A decimal has as many places as an inexact number. */
#define INLINE_DECIMAL_UNIT INT64_C(1000000000000000)

static inline bool inline_is_decimal(Number x) {
  return (x.bits & NUMBER_TAG_MASK) == INLINE_DECIMAL_TAG;
}

static inline int64_t inline_digits(Number decimal) {
  return (int64_t)decimal.bits >> INLINE_TAG_BITS;
}

/* Not in lowest terms, if it is a decimal. */
static inline Ratio inline_terms(Number x) {
  if (number_is_small(x)) return (Ratio){number_small(x), 1};
  if (inline_is_decimal(x)) return (Ratio){inline_digits(x), INLINE_DECIMAL_UNIT};
  return (Ratio){(int64_t)x.bits >> 32, (uint32_t)x.bits >> 4};
}

/* In lowest terms; inf is 1/0. */
Ratio inline_ratio(Number x);
uint64_t inline_gcd(uint64_t a, uint64_t b);

Number inline_of_lowest_terms(int64_t numerator, uint64_t denominator);
Number inline_of_ratio(int64_t numerator, int64_t denominator);
/* digits / 10^places, for at most INLINE_MOST_PLACES places. */
Number inline_of_decimal(int64_t digits, unsigned places);

/* a + sign * b. */
Number inline_add(Number a, int sign, Number b);
Number inline_multiply(Number a, Number b);
Number inline_divide(Number a, Number b);
Number inline_floor(Number x);
/* This one takes infinite numbers too. */
int inline_compare(Number a, Number b);

#endif
