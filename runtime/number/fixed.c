#include "runtime/number/fixed.h"

#include "runtime/number/integers.h"

enum { PLACES = 18 };
static const uint64_t FIVES_OF_UNIT = FIXED_UNIT >> PLACES;

bool fixed_of_number_slowly(Number x, Fixed *fixed) {
  if (!number_is_big(x)) {
    Ratio ratio = inline_ratio(x);
    if (!ratio.denominator || FIXED_UNIT % ratio.denominator) return false;
    *fixed = (Fixed)ratio.numerator * (FIXED_UNIT / ratio.denominator);
    return true;
  }
  mpz_srcptr above = mpq_numref(number_big(x)->rational), below = mpq_denref(number_big(x)->rational);
  uint64_t denominator = integer_low_word(below), high = mpz_getlimbn(above, 1);
  if (integer_words(below) > 1 || integer_words(above) > 2 || (uint64_t)FIXED_UNIT % denominator ||
      high > denominator)
    return false;
  *fixed = ((Fixed)high << 64 | integer_low_word(above)) * (FIXED_UNIT / denominator);
  if (mpz_sgn(above) < 0) *fixed = -*fixed;
  return true;
}

/* A big number that needs only one allocation, as its limbs follow it. */
typedef struct ShortNumber {
  BigNumber big;
  mp_limb_t numerator[2], denominator;
} ShortNumber;

Number fixed_to_number(Fixed fixed) {
  /* A product with the inverse of 5 is the quotient just if that is whole, and else too large to be one. */
  const __uint128_t all = ~(__uint128_t)0, inverse_of_five = all / 5 * 4 + 1;
  __uint128_t above = fixed < 0 ? -(__uint128_t)fixed : (__uint128_t)fixed;
  int twos = __builtin_ctzll((uint64_t)above | (uint64_t)1 << PLACES);
  uint64_t below = FIVES_OF_UNIT;
  for (above >>= twos; below > 1 && above * inverse_of_five <= all / 5; below /= 5) above *= inverse_of_five;
  below <<= PLACES - twos;
  Number x = above > INT64_MAX ? NUMBER_NONE
                               : inline_of_lowest_terms(fixed < 0 ? -(int64_t)above : (int64_t)above, below);
  if (!number_is_none(x)) return x;
  ShortNumber *number = memory_new(1, sizeof *number);
  *number = (ShortNumber){{.counted.references = 1}, {(uint64_t)above, (uint64_t)(above >> 64)}, below};
  mpz_roinit_n(mpq_numref(number->big.rational), number->numerator, fixed < 0 ? -2 : 2);
  mpz_roinit_n(mpq_denref(number->big.rational), &number->denominator, 1);
  return (Number){(uintptr_t)number};
}
