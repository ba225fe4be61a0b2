/* The numbers that are games: fractions whose denominator is a power of 2. */
#include "runtime/conway/form.h"

bool game_is_dyadic(Number x) {
  NumberView view;
  return !number_is_none(x) && !number_is_infinite(x) && mpz_popcount(mpq_denref(number_view(x, &view))) == 1;
}

/* k, for the denominator 2^k. */
static int64_t exponent_of(Number x) {
  NumberView view;
  return (int64_t)mpz_scan1(mpq_denref(number_view(x, &view)), 0);
}

static Number power_of_half(int64_t exponent) {
  return number_power(number_of_small(2), -exponent);
}

Number dyadic_step(Number x) {
  return power_of_half(exponent_of(x));
}

Number dyadic_birthday(Number x) {
  Number size = number_abs(x);
  number_replace(&size, number_ceil(size));
  number_replace(&size, number_add(size, number_of_small(exponent_of(x))));
  return size;
}

/* Whether x lies on the inner side of a limit: `sign` is 1 for a low limit and -1 for a high one. */
static bool within(Number x, IntervalEnd limit, int sign) {
  int order = number_compare(x, limit.at);
  return order ? (order > 0) == (sign > 0) : limit.included;
}

/* The least multiple of 1/2^exponent in the interval, or NUMBER_NONE. */
static Number first_multiple(IntervalEnd low, IntervalEnd high, int64_t exponent) {
  Number step = power_of_half(exponent), x = number_floor_divide(low.at, step);
  number_replace(&x, number_multiply(x, step));
  if (!within(x, low, 1)) number_replace(&x, number_add(x, step));
  if (!within(x, high, -1)) number_replace(&x, NUMBER_NONE);
  number_release(step);
  return x;
}

/* In an interval of positive numbers, the simplest is the least one with the least denominator. */
static Number simplest_positive(IntervalEnd low, IntervalEnd high) {
  Number best = first_multiple(low, high, 0);
  if (!number_is_none(best)) return best;
  int64_t too_coarse = 0, fine_enough = exponent_of(low.at) + exponent_of(high.at) + 1;
  while (fine_enough - too_coarse > 1) {
    int64_t middle = (too_coarse + fine_enough) / 2;
    Number x = first_multiple(low, high, middle);
    *(number_is_none(x) ? &too_coarse : &fine_enough) = middle;
    number_release(x);
  }
  return first_multiple(low, high, fine_enough);
}

static Number simplest_negative(IntervalEnd low, IntervalEnd high) {
  IntervalEnd from = {number_negate(high.at), high.included}, to = {number_negate(low.at), low.included};
  Number x = simplest_positive(from, to);
  number_replace(&x, number_negate(x));
  number_release(from.at);
  number_release(to.at);
  return x;
}

Number dyadic_simplest(IntervalEnd low, IntervalEnd high) {
  int order = number_compare(low.at, high.at);
  if (order > 0) return NUMBER_NONE;
  if (order == 0) return low.included && high.included ? number_retain(low.at) : NUMBER_NONE;
  if (!within(NUMBER_ZERO, low, 1)) return simplest_positive(low, high);
  if (!within(NUMBER_ZERO, high, -1)) return simplest_negative(low, high);
  return NUMBER_ZERO;
}
