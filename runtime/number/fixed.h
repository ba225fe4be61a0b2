/* Decimals in fixed point: 128 bits that count units of 10^-18. Sums of inexact numbers soon outgrow a word,
   and in this form they are added and compared without a gcd or an allocation. */
#ifndef ORMSC_RUNTIME_NUMBER_FIXED_H
#define ORMSC_RUNTIME_NUMBER_FIXED_H

#include "runtime/number/inline.h"

typedef __int128_t Fixed;

#define FIXED_UNIT INT64_C(1000000000000000000)
/* Two numbers below this in size can be added. */
#define FIXED_LIMIT ((Fixed)1 << 125)

bool fixed_of_number_slowly(Number x, Fixed *fixed);

/* False unless `x` is a whole number of units below FIXED_LIMIT in size. It may be NUMBER_NONE. */
static inline bool fixed_of_number(Number x, Fixed *fixed) {
  if (inline_is_decimal(x))
    *fixed = (Fixed)inline_digits(x) * (FIXED_UNIT / INLINE_DECIMAL_UNIT);
  else if (number_is_small(x))
    *fixed = (Fixed)number_small(x) * FIXED_UNIT;
  else
    return fixed_of_number_slowly(x, fixed);
  return true;
}

Number fixed_to_number(Fixed fixed);

#endif
