/* Numbers in fixed point: 128 bits that count the parts of a common denominator. Sums of inexact numbers soon
   outgrow a word, and in this form they are added and compared without a gcd or an allocation. */
#ifndef ORMSC_RUNTIME_NUMBER_FIXED_H
#define ORMSC_RUNTIME_NUMBER_FIXED_H

#include "runtime/number/inline.h"

typedef __int128_t Fixed;

typedef struct FixedScale {
  int64_t denominator;
  int64_t per_digit; /* the parts in the last digit of an inline decimal; 0 if that is no whole number */
} FixedScale;

static inline FixedScale fixed_scale(int64_t denominator) {
  return (FixedScale){denominator, denominator % INLINE_DECIMAL_UNIT ? 0 : denominator / INLINE_DECIMAL_UNIT};
}

/* For 18 places. */
#define FIXED_DECIMAL fixed_scale(INT64_C(1000000000000000000))

/* The least multiple of the scale's denominator that suits the finite `x` too; 0 if that outgrows a word. */
int64_t fixed_common_denominator(FixedScale scale, Number x);

bool fixed_of_number_slowly(FixedScale scale, Number x, Fixed *fixed);

/* False unless `x` is a whole number of parts, and at most 2^62 in size, so that two can be added on any
   scale. It may be NUMBER_NONE. */
static inline bool fixed_of_number(FixedScale scale, Number x, Fixed *fixed) {
  if (inline_is_decimal(x) && scale.per_digit)
    *fixed = (Fixed)inline_digits(x) * scale.per_digit;
  else if (number_is_small(x))
    *fixed = (Fixed)number_small(x) * scale.denominator;
  else
    return fixed_of_number_slowly(scale, x, fixed);
  return true;
}

/* Whether it is within that size. */
static inline bool fixed_is_modest(FixedScale scale, Fixed fixed) {
  return (fixed < 0 ? -fixed : fixed) <= (Fixed)scale.denominator << 62;
}

Number fixed_to_number(FixedScale scale, Fixed fixed);

#endif
