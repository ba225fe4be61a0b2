#include "runtime/number/fixed.h"

#include "runtime/number/integers.h"

/* 0 for an infinite number, and if it outgrows a word. */
static int64_t denominator_of(Number x) {
  if (!number_is_big(x)) return inline_ratio(x).denominator;
  mpz_srcptr below = mpq_denref(number_big(x)->rational);
  return integer_words(below) > 1 || integer_low_word(below) > INT64_MAX ? 0
                                                                         : (int64_t)integer_low_word(below);
}

int64_t fixed_common_denominator(FixedScale scale, Number x) {
  int64_t own = denominator_of(x), multiple;
  own /= (int64_t)inline_gcd((uint64_t)own, (uint64_t)scale.denominator);
  return __builtin_mul_overflow(own, scale.denominator, &multiple) ? 0 : multiple;
}

bool fixed_of_number_slowly(FixedScale scale, Number x, Fixed *fixed) {
  int64_t denominator = denominator_of(x);
  if (!denominator || scale.denominator % denominator) return false;
  Fixed numerator;
  if (number_is_big(x)) {
    mpz_srcptr above = mpq_numref(number_big(x)->rational);
    __uint128_t size = (__uint128_t)mpz_getlimbn(above, 1) << 64 | integer_low_word(above);
    if (integer_words(above) > 2 || size > (__uint128_t)denominator << 62) return false;
    numerator = mpz_sgn(above) < 0 ? -(Fixed)size : (Fixed)size;
  } else {
    numerator = inline_ratio(x).numerator;
  }
  *fixed = numerator * (scale.denominator / denominator);
  return true;
}

/* A big number that needs only one allocation, as its limbs follow it. */
typedef struct ShortNumber {
  BigNumber big;
  mp_limb_t numerator[2], denominator;
} ShortNumber;

Number fixed_to_number(FixedScale scale, Fixed fixed) {
  __uint128_t above = fixed < 0 ? -(__uint128_t)fixed : (__uint128_t)fixed;
  uint64_t below = (uint64_t)scale.denominator;
  int twos = __builtin_ctzll((uint64_t)above | below);
  above >>= twos;
  below >>= twos;
  /* Fives cancel without a division: a product with the inverse of 5 is the quotient just if that is whole,
     and else too large to be one. */
  const __uint128_t all = ~(__uint128_t)0, inverse_of_five = all / 5 * 4 + 1;
  for (; !(below % 5) && above * inverse_of_five <= all / 5; below /= 5) above *= inverse_of_five;
  if ((uint64_t)FIXED_DECIMAL.denominator % below) {
    uint64_t divisor = inline_gcd((uint64_t)(above % below), below);
    above /= divisor;
    below /= divisor;
  }
  Number x = above > INT64_MAX ? NUMBER_NONE
                               : inline_of_lowest_terms(fixed < 0 ? -(int64_t)above : (int64_t)above, below);
  if (!number_is_none(x)) return x;
  ShortNumber *number = memory_new(1, sizeof *number);
  *number = (ShortNumber){{.counted.references = 1}, {(uint64_t)above, (uint64_t)(above >> 64)}, below};
  mpz_roinit_n(mpq_numref(number->big.rational), number->numerator, fixed < 0 ? -2 : 2);
  mpz_roinit_n(mpq_denref(number->big.rational), &number->denominator, 1);
  return (Number){(uintptr_t)number};
}
