#include "runtime/number/integers.h"

#include <stdlib.h>

mpz_t *integers_new(size_t count) {
  mpz_t *integers = memory_new(count, sizeof *integers);
  for (size_t i = 0; i < count; i++) mpz_init(integers[i]);
  return integers;
}

void integers_free(mpz_t *integers, size_t count) {
  for (size_t i = 0; i < count; i++) mpz_clear(integers[i]);
  free(integers);
}

Number integers_common_denominator(const Number *numbers, size_t count) {
  mpq_t multiple;
  mpq_init(multiple);
  mpq_set_ui(multiple, 1, 1);
  for (size_t i = 0; i < count; i++) {
    if (number_is_small(numbers[i]) || number_is_none(numbers[i])) continue;
    NumberView view;
    mpz_srcptr denominator = mpq_denref(number_view(numbers[i], &view));
    if (!mpz_divisible_p(mpq_numref(multiple), denominator))
      mpz_lcm(mpq_numref(multiple), mpq_numref(multiple), denominator);
  }
  return number_take_mpq(multiple);
}

/* For long numbers, an exact division spares the gcd that a product of fractions would take. */
static Number times_multiple_of_denominator(Number x, Number multiple) {
  if (!number_is_big(x)) return number_multiply(x, multiple);
  NumberView view;
  mpq_t product;
  mpq_init(product);
  mpz_divexact(mpq_numref(product), integers_view(multiple, &view), mpq_denref(number_big(x)->rational));
  mpz_mul(mpq_numref(product), mpq_numref(product), mpq_numref(number_big(x)->rational));
  return number_take_mpq(product);
}

Number integers_clear_denominators(Number *numbers, size_t count) {
  Number common = integers_common_denominator(numbers, count);
  if (number_equal(common, NUMBER_ONE)) return common;
  for (size_t i = 0; i < count; i++)
    if (!number_is_none(numbers[i]))
      number_replace(&numbers[i], times_multiple_of_denominator(numbers[i], common));
  return common;
}

Number integers_dot(const Number *a, size_t stride, const Number *b, size_t count) {
  mpq_t sum;
  mpq_init(sum);
  for (size_t i = 0; i < count; i++) {
    if (number_equal(b[i], NUMBER_ZERO)) continue;
    NumberView left, right;
    mpz_addmul(mpq_numref(sum), integers_view(a[i * stride], &left), integers_view(b[i], &right));
  }
  return number_take_mpq(sum);
}

mpz_srcptr integer_view_wide(__int128_t x, WideView *view) {
  __uint128_t magnitude = x < 0 ? -(__uint128_t)x : (__uint128_t)x;
  view->limbs[0] = (mp_limb_t)magnitude;
  view->limbs[1] = (mp_limb_t)(magnitude >> GMP_NUMB_BITS);
  return mpz_roinit_n(view->integer, view->limbs, x < 0 ? -2 : 2);
}
