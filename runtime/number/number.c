#include "runtime/number/number.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/number/ball.h"
#include "runtime/number/fixed.h"
#include "runtime/number/smooth.h"
#include "support/hash.h"

_Static_assert(sizeof(mp_limb_t) == 8, "numbers need a GMP with limbs of 64 bits");

_Thread_local NumberTally number_tally;

/* Every big number whose denominator has more than one word is one of these. */
typedef struct LongNumber {
  BigNumber big;
  bool is_smooth; /* its denominator is known to be */
} LongNumber;

static void *gmp_allocate(size_t size) {
  return memory_new(size, 1);
}

static void *gmp_resize(void *block, size_t old_size, size_t size) {
  (void)old_size;
  return memory_resize(block, size, 1);
}

void number_use_guarded_memory(void) {
  mp_set_memory_functions(gmp_allocate, gmp_resize, NULL);
}

void number_destroy(BigNumber *big) {
  if (mpq_denref(big->rational)->_mp_alloc)
    mpq_clear(big->rational); /* else its limbs follow it: see fixed.c */
  free(big);
}

void number_free_array(Number *numbers, size_t count) {
  for (size_t i = 0; i < count; i++) number_release(numbers[i]);
  free(numbers);
}

static Number inline_mpq(mpq_srcptr rational) {
  int64_t numerator;
  if (mpz_size(mpq_denref(rational)) > 1 || !integer_to_int64(mpq_numref(rational), &numerator))
    return NUMBER_NONE;
  return inline_of_lowest_terms(numerator, integer_low_word(mpq_denref(rational)));
}

Number number_take_mpq(mpq_ptr rational) {
  Number x = inline_mpq(rational);
  if (!number_is_none(x)) {
    mpq_clear(rational);
    return x;
  }
  size_t words = mpz_size(mpq_numref(rational)) + mpz_size(mpq_denref(rational));
  number_tally.words += words;
  if (words > number_tally.longest) number_tally.longest = words;
  LongNumber *number = memory_new(1, sizeof *number);
  *number = (LongNumber){.big = {{.references = 1}, {*rational}}};
  return (Number){(uintptr_t)number};
}

static size_t denominator_words(Number x) {
  return number_is_big(x) ? integer_words(mpq_denref(number_big(x)->rational)) : 1;
}

/* False may also mean that it is not known. */
static bool is_smooth(Number x) {
  if (denominator_words(x) > 1) return ((const LongNumber *)number_big(x))->is_smooth;
  NumberView view;
  return smooth_integer(mpq_denref(number_view(x, &view)));
}

/* For a new number whose denominator has no other primes than those of `a` and `b`. */
static Number derived(Number x, Number a, Number b) {
  if (denominator_words(x) > 1) ((LongNumber *)number_big(x))->is_smooth = is_smooth(a) && is_smooth(b);
  return x;
}

Number number_of_mpz(mpz_srcptr integer) {
  int64_t word;
  if (integer_to_int64(integer, &word)) return number_of_int(word);
  mpq_t rational;
  mpq_init(rational);
  mpq_set_z(rational, integer);
  return number_take_mpq(rational);
}

Number number_of_ratio(int64_t numerator, int64_t denominator) {
  Number x = inline_of_ratio(numerator, denominator);
  if (!number_is_none(x) || !denominator) return x;
  uint64_t divisor = inline_gcd(integer_magnitude(numerator), integer_magnitude(denominator));
  mpq_t rational;
  mpq_init(rational);
  integer_set(mpq_numref(rational), integer_magnitude(numerator) / divisor);
  integer_set(mpq_denref(rational), integer_magnitude(denominator) / divisor);
  if ((numerator < 0) != (denominator < 0)) mpq_neg(rational, rational);
  return number_take_mpq(rational);
}

mpq_srcptr number_view(Number x, NumberView *view) {
  if (number_is_big(x)) return number_big(x)->rational;
  Ratio ratio = inline_ratio(x);
  view->numerator = integer_magnitude(ratio.numerator);
  view->denominator = (mp_limb_t)ratio.denominator;
  mpz_roinit_n(mpq_numref(view->rational), &view->numerator, ratio.numerator < 0 ? -1 : 1);
  mpz_roinit_n(mpq_denref(view->rational), &view->denominator, 1);
  return view->rational;
}

double number_to_double(Number x) {
  if (number_is_infinite(x)) return number_sign(x) * HUGE_VAL;
  if (!number_is_big(x)) {
    Ratio ratio = inline_ratio(x);
    return (double)ratio.numerator / (double)ratio.denominator;
  }
  /* mpq_get_d() may trap on overflow. */
  long above, below;
  double quotient = mpz_get_d_2exp(&above, mpq_numref(number_big(x)->rational)) /
                    mpz_get_d_2exp(&below, mpq_denref(number_big(x)->rational));
  return scalbln(quotient, above - below);
}

bool number_to_int64(Number x, int64_t *integer) {
  if (!number_is_integer(x)) return false;
  NumberView view;
  return integer_to_int64(integers_view(x, &view), integer);
}

bool number_is_integer(Number x) {
  return number_is_small(x) || (number_is_big(x) && !mpz_cmp_ui(mpq_denref(number_big(x)->rational), 1));
}

int number_sign(Number x) {
  if (number_is_big(x)) return mpq_sgn(number_big(x)->rational);
  return ((int64_t)x.bits > (int64_t)NUMBER_ZERO.bits) - ((int64_t)x.bits < 0);
}

size_t number_size(Number x) {
  NumberView view;
  mpq_srcptr rational = number_view(x, &view);
  return mpz_sizeinbase(mpq_numref(rational), 2) + mpz_sizeinbase(mpq_denref(rational), 2) - 1;
}

double number_log_size(Number x) {
  NumberView view;
  mpq_srcptr rational = number_view(x, &view);
  long above, below;
  double leading =
      mpz_get_d_2exp(&above, mpq_numref(rational)) * mpz_get_d_2exp(&below, mpq_denref(rational));
  return log2(fabs(leading)) + (double)(above + below);
}

static uint64_t hash_limbs(uint64_t hash, mpz_srcptr integer) {
  const mp_limb_t *limbs = mpz_limbs_read(integer);
  for (size_t i = 0; i < mpz_size(integer); i++) hash = hash_join(hash, limbs[i]);
  return hash;
}

uint64_t number_hash(Number x) {
  if (!number_is_big(x)) return hash_word(x.bits);
  mpq_srcptr rational = number_big(x)->rational;
  return hash_limbs(hash_limbs(mpq_sgn(rational) < 0, mpq_numref(rational)), mpq_denref(rational));
}

/* 1 for inf, -1 for -inf, else 0. */
static int infinity_sign(Number x) {
  return number_is_infinite(x) ? number_sign(x) : 0;
}

static Number infinity_with_sign(int sign) {
  return sign > 0 ? NUMBER_INFINITY : sign < 0 ? NUMBER_MINUS_INFINITY : NUMBER_NONE;
}

static bool either_infinite(Number a, Number b) {
  return number_is_infinite(a) || number_is_infinite(b);
}

static bool both_inline(Number a, Number b) {
  return !number_is_big(a) && !number_is_big(b);
}

int number_compare_slowly(Number a, Number b) {
  if (both_inline(a, b)) return inline_compare(a, b);
  if (either_infinite(a, b)) return infinity_sign(a) - infinity_sign(b);
  Fixed first, second;
  if (fixed_of_number(FIXED_DECIMAL, a, &first) && fixed_of_number(FIXED_DECIMAL, b, &second))
    return (first > second) - (first < second);
  if (denominator_words(a) > SMOOTH_SHORT_WORDS) { /* to spare two long products */
    Ball left = ball_of_number(a), right = ball_of_number(b);
    int order = ball_less(right, left) - ball_less(left, right);
    if (order) return order;
  }
  NumberView x, y;
  return mpq_cmp(number_view(a, &x), number_view(b, &y));
}

static Number by_gmp(void (*operation)(mpq_ptr, mpq_srcptr, mpq_srcptr), Number a, Number b) {
  NumberView x, y;
  mpq_t result;
  mpq_init(result);
  operation(result, number_view(a, &x), number_view(b, &y));
  return number_take_mpq(result);
}

Number number_add_slowly(Number a, int sign, Number b) {
  if (either_infinite(a, b)) return infinity_with_sign(infinity_sign(a) + sign * infinity_sign(b));
  if (b.bits == NUMBER_ZERO.bits) return number_retain(a);
  if (a.bits == NUMBER_ZERO.bits && sign > 0) return number_retain(b);
  Number sum = both_inline(a, b) ? inline_add(a, sign, b) : NUMBER_NONE;
  if (!number_is_none(sum)) return sum;
  Fixed x, y;
  if (fixed_of_number(FIXED_DECIMAL, a, &x) && fixed_of_number(FIXED_DECIMAL, b, &y))
    return fixed_to_number(FIXED_DECIMAL, sign > 0 ? x + y : x - y);
  if (denominator_words(a) <= SMOOTH_SHORT_WORDS || denominator_words(b) <= SMOOTH_SHORT_WORDS ||
      !(is_smooth(a) || is_smooth(b)))
    return derived(by_gmp(sign > 0 ? mpq_add : mpq_sub, a, b), a, b);
  mpq_t total;
  mpq_init(total);
  smooth_add(total, number_big(a)->rational, sign, number_big(b)->rational);
  return derived(number_take_mpq(total), a, b);
}

Number number_multiply_slowly(Number a, Number b) {
  if (either_infinite(a, b)) return infinity_with_sign(number_sign(a) * number_sign(b));
  if (a.bits == NUMBER_ONE.bits) return number_retain(b);
  if (b.bits == NUMBER_ONE.bits) return number_retain(a);
  Number product = both_inline(a, b) ? inline_multiply(a, b) : NUMBER_NONE;
  return number_is_none(product) ? derived(by_gmp(mpq_mul, a, b), a, b) : product;
}

Number number_divide(Number a, Number b) {
  if (b.bits == NUMBER_ZERO.bits) return NUMBER_NONE;
  if (number_is_infinite(b)) return number_is_infinite(a) ? NUMBER_NONE : NUMBER_ZERO;
  if (number_is_infinite(a)) return infinity_with_sign(number_sign(a) * number_sign(b));
  Number quotient = both_inline(a, b) ? inline_divide(a, b) : NUMBER_NONE;
  if (!number_is_none(quotient)) return quotient;
  quotient = by_gmp(mpq_div, a, b);
  Number inverse = number_is_big(b) ? NUMBER_NONE : inline_divide(NUMBER_ONE, b);
  return number_is_none(inverse) ? quotient : derived(quotient, a, inverse);
}

Number number_abs(Number x) {
  return number_sign(x) < 0 ? number_negate(x) : number_retain(x);
}

static Number to_integer(void (*divide)(mpz_ptr, mpz_srcptr, mpz_srcptr), Number x) {
  if (number_is_integer(x) || number_is_infinite(x)) return number_retain(x);
  NumberView view;
  mpq_srcptr rational = number_view(x, &view);
  mpq_t result;
  mpq_init(result);
  divide(mpq_numref(result), mpq_numref(rational), mpq_denref(rational));
  return number_take_mpq(result);
}

Number number_floor(Number x) {
  return number_is_big(x) || number_is_infinite(x) ? to_integer(mpz_fdiv_q, x) : inline_floor(x);
}

Number number_ceil(Number x) {
  return to_integer(mpz_cdiv_q, x);
}

Number number_round(Number x) {
  Number shifted = number_add(x, number_of_ratio(number_sign(x), 2));
  Number rounded = to_integer(mpz_tdiv_q, shifted);
  number_release(shifted);
  return rounded;
}

Number number_floor_divide(Number a, Number b) {
  if (b.bits == NUMBER_ZERO.bits || either_infinite(a, b)) return NUMBER_NONE;
  if (number_is_small(a) && number_is_small(b)) {
    int64_t x = number_small(a), y = number_small(b);
    return number_of_int(x / y - (x % y != 0 && (x < 0) != (y < 0)));
  }
  /* Cross-multiplying spares the gcd that an exact quotient would take. */
  NumberView left, right;
  mpq_srcptr x = number_view(a, &left), y = number_view(b, &right);
  mpq_t result;
  mpq_init(result);
  mpz_mul(mpq_numref(result), mpq_numref(x), mpq_denref(y));
  mpz_mul(mpq_denref(result), mpq_denref(x), mpq_numref(y));
  mpz_fdiv_q(mpq_numref(result), mpq_numref(result), mpq_denref(result));
  mpz_set_ui(mpq_denref(result), 1);
  return number_take_mpq(result);
}

Number number_modulo(Number a, Number b) {
  Number quotient = number_floor_divide(a, b);
  if (number_is_none(quotient)) return NUMBER_NONE;
  Number multiple = number_multiply(quotient, b), remainder = number_subtract(a, multiple);
  number_release(quotient);
  number_release(multiple);
  return remainder;
}

static Number power_by_squaring(Number base, uint64_t exponent) {
  Number result = NUMBER_ONE, square = number_retain(base);
  for (; exponent; exponent >>= 1) {
    if (exponent & 1) number_replace(&result, number_multiply(result, square));
    if (exponent > 1) number_replace(&square, number_multiply(square, square));
  }
  number_release(square);
  return result;
}

/* Powers of coprime numbers are coprime, so no gcd is needed. */
static Number power_by_gmp(Number base, uint64_t exponent) {
  NumberView view;
  mpq_srcptr rational = number_view(base, &view);
  mpq_t result;
  mpq_init(result);
  /* The base is not 0, 1 or -1, so the limit on a number's size keeps the exponent within any `long`. */
  mpz_pow_ui(mpq_numref(result), mpq_numref(rational), (unsigned long)exponent);
  mpz_pow_ui(mpq_denref(result), mpq_denref(rational), (unsigned long)exponent);
  return derived(number_take_mpq(result), base, NUMBER_ONE);
}

Number number_power(Number base, int64_t exponent) {
  bool squaring = number_is_small(base) || number_is_infinite(base);
  Number power = (squaring ? power_by_squaring : power_by_gmp)(base, integer_magnitude(exponent));
  if (exponent < 0) number_replace(&power, number_divide(NUMBER_ONE, power));
  return power;
}
