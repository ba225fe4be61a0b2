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
#define REAL_HALF_PI ((Real)0x1921fb54442d1 << 64 | 0x8469898cc51701b8)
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

static Scaled scaled_of_ratio(Ratio ratio) {
  uint64_t above = integer_magnitude(ratio.numerator), below = (uint64_t)ratio.denominator;
  int up = __builtin_clzll(above), down = __builtin_clzll(below);
  Wide dividend = (Wide)(above << up) << HALF_POINT;
  below <<= down;
  return (Scaled){(Real)((dividend / below << HALF_POINT) + (dividend % below << HALF_POINT) / below),
                  down - up};
}

/* Such as a product of inexact numbers. */
static bool scaled_of_big(mpq_srcptr x, Scaled *scaled) {
  enum { MOST_WORDS = 8, MOST_POWER = 63 };
  if (integer_words(mpq_numref(x)) > MOST_WORDS || integer_words(mpq_denref(x)) > MOST_WORDS) return false;
  int power = (int)mpz_sizeinbase(mpq_numref(x), 2) - (int)mpz_sizeinbase(mpq_denref(x), 2);
  if (power > MOST_POWER || power < -MOST_POWER) return false;
  mpz_t quotient;
  mpz_init(quotient);
  mpz_mul_2exp(quotient, mpq_numref(x), (mp_bitcnt_t)(POINT - power));
  mpz_tdiv_q(quotient, quotient, mpq_denref(x));
  *scaled = (Scaled){(Real)mpz_getlimbn(quotient, 1) << 64 | integer_low_word(quotient), power};
  mpz_clear(quotient);
  return true;
}

/* The size of `x`, with a mantissa between 1/2 and 2. False if that is 0, or far from 1. */
static bool scaled_of(Number x, Scaled *scaled) {
  if (number_is_big(x)) return scaled_of_big(number_big(x)->rational, scaled);
  Ratio ratio;
  if (!take_apart(x, &ratio)) return false;
  *scaled = scaled_of_ratio(ratio);
  return true;
}

static double double_of(Scaled x) {
  return ldexp((double)(int64_t)(x.mantissa >> HALF_POINT), x.power - HALF_POINT);
}

/* Near `x`, whose size is below 64. */
static Real real_near(double x) {
  return (int64_t)(x * 0x1p56) * (REAL_ONE >> 56);
}

static const Real INVERSE_FACTORIALS[] = {REAL_ONE / 1,
                                          REAL_ONE / 1,
                                          REAL_ONE / 2,
                                          REAL_ONE / 6,
                                          REAL_ONE / 24,
                                          REAL_ONE / 120,
                                          REAL_ONE / 720,
                                          REAL_ONE / 5040,
                                          REAL_ONE / 40320,
                                          REAL_ONE / 362880,
                                          REAL_ONE / 3628800,
                                          REAL_ONE / 39916800,
                                          REAL_ONE / 479001600,
                                          REAL_ONE / 6227020800,
                                          REAL_ONE / 87178291200,
                                          REAL_ONE / 1307674368000,
                                          REAL_ONE / 20922789888000,
                                          REAL_ONE / 355687428096000,
                                          REAL_ONE / 6402373705728000,
                                          REAL_ONE / 121645100408832000,
                                          REAL_ONE / 2432902008176640000,
                                          REAL_ONE / 2432902008176640000 / 21,
                                          REAL_ONE / 2432902008176640000 / 462,
                                          REAL_ONE / 2432902008176640000 / 10626,
                                          REAL_ONE / 2432902008176640000 / 255024,
                                          REAL_ONE / 2432902008176640000 / 6375600};

/* `x` is out by less than 2^-76, or 2^-16 of a unit in the 18th place. NUMBER_NONE if that may matter. */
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

/* ---- Exponentials and logarithms ---- */

/* For |y| < 64, with a relative error below 2^-99. With y = k ln 2 + r, e^r is e^(r / 256) squared 8 times.
 */
static Scaled exponential(Real y) {
  enum { HALVINGS = 8, DEGREE = 10 };
  int power = (int)((int64_t)(y >> 64) / (int64_t)(REAL_LN2 >> 64));
  Real rest = y - power * REAL_LN2, sum = 0;
  for (; rest < 0; rest += REAL_LN2) power--;
  for (int i = DEGREE; i >= 0; i--) sum = multiply_sizes(sum, rest >> HALVINGS) + INVERSE_FACTORIALS[i];
  for (int i = 0; i < HALVINGS; i++) sum = multiply_sizes(sum, sum);
  return (Scaled){sum, power};
}

/* Out by less than 2^-97. Floating point proposes y, and ln x = y + ln(1 + t), where 1 + t = x e^-y. */
static bool logarithm(Number x, Real *result) {
  Scaled own;
  if (number_sign(x) < 0 || !scaled_of(x, &own)) return false;
  Real y = real_near(log(double_of(own)));
  Scaled inverse = exponential(-y);
  Real t =
      real_of((Scaled){multiply_sizes(own.mantissa, inverse.mantissa), own.power + inverse.power}) - REAL_ONE;
  *result = y + t - multiply_sizes(size_of(t), size_of(t)) / 2;
  return size_of(t) < REAL_ONE >> 40;
}

/* e^(factor * y), where y is out by less than 2^-97. */
static Number rounded_exponential(Number factor, Real y) {
  enum { MOST_FACTOR_BITS = 5, LARGEST_EXPONENT = 10 };
  Scaled scaled;
  if (!scaled_of(factor, &scaled) || scaled.power > MOST_FACTOR_BITS) return NUMBER_NONE;
  Real size = multiply_sizes(real_of(scaled), size_of(y));
  if (size > LARGEST_EXPONENT * REAL_ONE) return NUMBER_NONE;
  return rounded(real_of(exponential((number_sign(factor) < 0) == (y < 0) ? size : -size)));
}

Number quick_ln(Number x) {
  Real y;
  return logarithm(x, &y) ? rounded(y) : NUMBER_NONE;
}

Number quick_exp(Number x) {
  return rounded_exponential(x, REAL_ONE);
}

Number quick_power(Number base, Number exponent) {
  if (!number_is_big(base) && number_equal(exponent, number_of_ratio(1, 2))) return quick_sqrt(base);
  Real y;
  return logarithm(base, &y) ? rounded_exponential(exponent, y) : NUMBER_NONE;
}

/* ---- Angles ---- */

enum { MOST_ANGLE_BITS = 10 };

/* sin(x + quarters * pi / 2), where x is not negative; out by less than 2^-96. */
static Real sine(Real x, int64_t quarters) {
  int64_t nearest = (int64_t)((x + REAL_HALF_PI / 2) >> 64) / (int64_t)(REAL_HALF_PI >> 64);
  Real rest = x - nearest * REAL_HALF_PI, square = multiply_sizes(size_of(rest), size_of(rest)), sum = 0;
  quarters += nearest;
  bool is_cosine = quarters & 1, is_negative = (bool)(quarters & 2) != (!is_cosine && rest < 0);
  for (int i = (int)COUNT_OF(INVERSE_FACTORIALS) - 1 - is_cosine; i >= 0; i -= 2)
    sum = INVERSE_FACTORIALS[i] - multiply_sizes(sum, square);
  if (!is_cosine) sum = multiply_sizes(sum, size_of(rest));
  return is_negative ? -sum : sum;
}

static Number rounded_sine(Number x, int64_t quarters) {
  Scaled size;
  return scaled_of(x, &size) && size.power <= MOST_ANGLE_BITS ? rounded(sine(real_of(size), quarters))
                                                              : NUMBER_NONE;
}

Number quick_sin(Number x) {
  return rounded_sine(x, number_sign(x) < 0 ? 2 : 0);
}

Number quick_cos(Number x) {
  return rounded_sine(x, 1);
}

/* Floating point proposes y, and atan x = y + atan t, where t = (x cos y - sin y) / (cos y + x sin y). A tiny
   t is its own arc tangent, and needs only 40 significant bits. */
Number quick_atan(Number x) {
  enum { TINY_BITS = 48, SIGNIFICANT_BITS = 40 };
  Scaled scaled;
  if (!scaled_of(x, &scaled) || scaled.power > MOST_ANGLE_BITS) return NUMBER_NONE;
  Real size = real_of(scaled), y = real_near(atan(double_of(scaled))), sin_y = sine(y, 0), cos_y = sine(y, 1);
  Real above = multiply_sizes(size, cos_y) - sin_y, below = cos_y + multiply_sizes(size, sin_y);
  if (size_of(above) > below >> TINY_BITS) return NUMBER_NONE;
  y += above * ((Real)1 << SIGNIFICANT_BITS) / (below >> (POINT - SIGNIFICANT_BITS));
  return rounded(number_sign(x) < 0 ? -y : y);
}
