#include "runtime/eval/builtins/quick.h"

#include <math.h>

#include "runtime/number/fixed.h"
#include "runtime/number/integers.h"

typedef __uint128_t Wide;

enum { LEAST_PLACES = 15 };
static const int64_t UNITS[] = {1000000000000000, 10000000000000000, 100000000000000000, 1000000000000000000};

/* It has `extra` places more than the least. */
static Number decimal_of(int64_t digits, unsigned extra) {
  Number in_a_word = inline_of_decimal(digits, LEAST_PLACES + extra);
  return number_is_none(in_a_word) ? fixed_to_number(fixed_scale(UNITS[extra]), digits) : in_a_word;
}

/* False for 0 and the infinities too. */
static bool take_apart(Number x, Ratio *ratio) {
  if (number_is_big(x)) return false;
  *ratio = number_is_small(x) ? (Ratio){number_small(x), 1} : inline_ratio(x);
  return ratio->numerator && ratio->denominator;
}

/* ---- Square roots ---- */

static bool is_square(int64_t x, int64_t *root) {
  *root = (int64_t)(sqrt((double)x) + 0.5);
  return *root * *root == x;
}

/* Floating point proposes the digits r; they are right if 2r - 1 <= sqrt(square) < 2r + 1. */
Number quick_sqrt(Number x) {
  enum { LARGEST = 1 << 26 }; /* so that `square` fits */
  Ratio ratio, root;
  if (!take_apart(x, &ratio) || ratio.numerator < 0) return NUMBER_NONE;
  if (is_square(ratio.numerator, &root.numerator) && is_square(ratio.denominator, &root.denominator))
    return number_of_ratio(root.numerator, root.denominator);
  uint64_t above = (uint64_t)ratio.numerator, below = (uint64_t)ratio.denominator;
  unsigned extra = 0;
  for (Wide scaled = (Wide)above * 100; scaled < below; scaled *= 100) extra++;
  if (extra >= COUNT_OF(UNITS) || above > (Wide)below * LARGEST) return NUMBER_NONE;
  uint64_t unit = (uint64_t)UNITS[extra];
  Wide scale = (Wide)(2 * unit) * (2 * unit);
  Wide square = below == 1 ? scale * above : scale / below * above + scale % below * above / below;
  uint64_t digits = (uint64_t)(sqrt((double)above / (double)below) * (double)unit);
  int64_t miss = (int64_t)((__int128_t)(square / 4 - (Wide)digits * digits) >> 32);
  digits += (uint64_t)(int64_t)((double)miss * 0x1p31 / (double)digits);
  while ((Wide)(2 * digits + 1) * (2 * digits + 1) <= square) digits++;
  while ((Wide)(2 * digits - 1) * (2 * digits - 1) > square) digits--;
  return decimal_of((int64_t)digits, extra);
}

/* ---- Binary fixed point ---- */

/* It has POINT bits after the point. An operation is out by less than a unit in the last of them. */
typedef __int128_t Real;

enum { POINT = 112, HALF_POINT = POINT / 2 };
#define REAL_ONE ((Real)1 << POINT)
#define REAL_LN2 ((Real)0xb17217f7d1cf << 64 | 0x79abc9e3b39803f2)

/* mantissa * 2^power */
typedef struct Scaled {
  Real mantissa;
  int power;
} Scaled;

/* Neither is negative. */
static Real multiply_sizes(Real a, Real b) {
  uint64_t a_high = (uint64_t)(a >> 64), a_low = (uint64_t)a, b_high = (uint64_t)(b >> 64),
           b_low = (uint64_t)b;
  Wide middle = (Wide)a_high * b_low + (Wide)a_low * b_high + ((Wide)a_low * b_low >> 64);
  return (Real)(((Wide)a_high * b_high << (128 - POINT)) + (middle >> (POINT - 64)));
}

static Real size_of(Real x) {
  return x < 0 ? -x : x;
}

/* Its size must be below 2^15. */
static Real real_of(Scaled x) {
  return x.power < 0 ? x.mantissa >> -x.power : x.mantissa << x.power;
}

/* Of its size. The mantissa is between 1/2 and 2. */
static Scaled scaled_of(Ratio ratio) {
  uint64_t above = integer_magnitude(ratio.numerator), below = (uint64_t)ratio.denominator;
  int up = __builtin_clzll(above), down = __builtin_clzll(below);
  Wide dividend = (Wide)(above << up) << HALF_POINT;
  below <<= down;
  return (Scaled){(Real)((dividend / below << HALF_POINT) + (dividend % below << HALF_POINT) / below),
                  down - up};
}

/* For |y| < 64, with a relative error below 2^-99. With y = k ln 2 + r, e^r is e^(r / 256) squared eight
 * times. */
static Scaled exponential(Real y) {
  enum { HALVINGS = 8 };
  static const Real COEFFICIENTS[] = {REAL_ONE / 3628800, REAL_ONE / 362880, REAL_ONE / 40320,
                                      REAL_ONE / 5040,    REAL_ONE / 720,    REAL_ONE / 120,
                                      REAL_ONE / 24,      REAL_ONE / 6,      REAL_ONE / 2,
                                      REAL_ONE,           REAL_ONE};
  int power = (int)((int64_t)(y >> 64) / (int64_t)(REAL_LN2 >> 64));
  Real rest = y - power * REAL_LN2, sum = 0;
  for (; rest < 0; rest += REAL_LN2) power--;
  for (size_t i = 0; i < COUNT_OF(COEFFICIENTS); i++)
    sum = multiply_sizes(sum, rest >> HALVINGS) + COEFFICIENTS[i];
  for (int i = 0; i < HALVINGS; i++) sum = multiply_sizes(sum, sum);
  return (Scaled){sum, power};
}

/* Out by less than 2^-97. Floating point proposes y, and ln x = y + ln(1 + t), where 1 + t = x e^-y. */
static bool logarithm(Number x, Real *result) {
  Ratio ratio;
  if (!take_apart(x, &ratio) || ratio.numerator < 0) return false;
  double proposed = log((double)ratio.numerator / (double)ratio.denominator);
  Real y = (int64_t)(proposed * 0x1p56) * (REAL_ONE >> 56);
  Scaled own = scaled_of(ratio), inverse = exponential(-y);
  Real t =
      real_of((Scaled){multiply_sizes(own.mantissa, inverse.mantissa), own.power + inverse.power}) - REAL_ONE;
  *result = y + t - multiply_sizes(size_of(t), size_of(t)) / 2;
  return size_of(t) < REAL_ONE >> 40;
}

/* `x` is out by less than 2^-76, which is 2^-16 of a unit in the 18th place. NUMBER_NONE if that may matter.
 */
static Number rounded(Real x) {
  enum { SPARE_BITS = 32, DOUBT = 1 << (SPARE_BITS - 14), LARGEST = 9000 };
  const int64_t half = INT64_C(1) << (SPARE_BITS - 1);
  Real size = size_of(x);
  if (size > LARGEST * REAL_ONE || size <= REAL_ONE / 10000) return NUMBER_NONE;
  unsigned extra = (unsigned)((size < REAL_ONE / 10) + (size < REAL_ONE / 100) + (size < REAL_ONE / 1000));
  Real digits = multiply_sizes(size, (Real)UNITS[extra] << SPARE_BITS) + half;
  if ((digits - DOUBT) >> SPARE_BITS != (digits + DOUBT) >> SPARE_BITS) return NUMBER_NONE;
  return decimal_of((x < 0 ? -1 : 1) * (int64_t)(digits >> SPARE_BITS), extra);
}

/* e^(factor * y), where y is out by less than 2^-97. */
static Number rounded_exponential(Number factor, Real y) {
  enum { MOST_FACTOR_BITS = 5, LARGEST_EXPONENT = 10 };
  Ratio ratio;
  if (!take_apart(factor, &ratio)) return NUMBER_NONE;
  Scaled scaled = scaled_of(ratio);
  if (scaled.power > MOST_FACTOR_BITS) return NUMBER_NONE;
  Real size = multiply_sizes(real_of(scaled), size_of(y));
  if (size > LARGEST_EXPONENT * REAL_ONE) return NUMBER_NONE;
  return rounded(real_of(exponential((ratio.numerator < 0) == (y < 0) ? size : -size)));
}

Number quick_ln(Number x) {
  Real y;
  return logarithm(x, &y) ? rounded(y) : NUMBER_NONE;
}

Number quick_exp(Number x) {
  return rounded_exponential(x, REAL_ONE);
}

Number quick_power(Number base, Number exponent) {
  if (number_equal(exponent, number_of_ratio(1, 2))) return quick_sqrt(base);
  Real y;
  return logarithm(base, &y) ? rounded_exponential(exponent, y) : NUMBER_NONE;
}
