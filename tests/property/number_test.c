/* Every operation against plain GMP, on numbers at the edges of the inline forms. */
#include "tests/helpers/testing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/number/fixed.h"
#include "support/random.h"

enum { ROUNDS = 20000 };

typedef struct Sample {
  mpq_t x, y, expected;
  Number a, b; /* the same as x and y */
  Random random;
} Sample;

static void draw_integer(Random *random, mpz_ptr integer) {
  static const unsigned edges[] = {0, 1, 3, 14, 27, 28, 30, 31, 32, 34, 61, 62, 63, 64, 128};
  mpz_ui_pow_ui(integer, 2, edges[random_below(random, COUNT_OF(edges))]);
  mpz_add_ui(integer, integer, random_below(random, 5));
  mpz_sub_ui(integer, integer, 2);
  if (!random_below(random, 8)) mpz_set_ui(integer, random_word(random) >> random_below(random, 64));
  if (random_below(random, 2)) mpz_neg(integer, integer);
}

static Number number_of_mpq(mpq_srcptr rational) {
  mpq_t copy;
  mpq_init(copy);
  mpq_set(copy, rational);
  return number_take_mpq(copy);
}

static Number draw(Random *random, mpq_ptr rational) {
  draw_integer(random, mpq_numref(rational));
  draw_integer(random, mpq_denref(rational));
  if (random_below(random, 2) || !mpz_sgn(mpq_denref(rational))) mpz_set_ui(mpq_denref(rational), 1);
  if (!random_below(random, 3)) {
    static const unsigned factors[] = {1, 1, 1, 10, 125, 32768, 4096000, 1953125, 1000000};
    if (random_below(random, 2))
      mpz_set_si(mpq_numref(rational),
                 (int64_t)random_word(random) >> (random_below(random, 2) ? 4 : random_below(random, 64)));
    mpz_mul_ui(mpq_numref(rational), mpq_numref(rational), factors[random_below(random, COUNT_OF(factors))]);
    mpz_ui_pow_ui(mpq_denref(rational), 10, random_below(random, 2) ? 15 : random_below(random, 20));
  }
  mpq_canonicalize(rational);
  return number_of_mpq(rational);
}

static void for_samples(void (*check)(Sample *sample)) {
  Sample sample = {.random = {1}};
  mpq_inits(sample.x, sample.y, sample.expected, NULL);
  for (int round = 0; round < ROUNDS; round++) {
    sample.a = draw(&sample.random, sample.x);
    sample.b = draw(&sample.random, sample.y);
    check(&sample);
    number_release(sample.a);
    number_release(sample.b);
  }
  mpq_clears(sample.x, sample.y, sample.expected, NULL);
}

static bool fits_signed(mpz_srcptr integer, int bits) {
  long limit = 1L << (bits - 1);
  return mpz_cmp_si(integer, -limit) >= 0 && mpz_cmp_si(integer, limit) < 0;
}

static bool is_long_decimal(mpq_srcptr x) {
  mpz_t digits;
  mpz_init(digits);
  mpz_ui_pow_ui(digits, 10, 15);
  mpz_mul(digits, digits, mpq_numref(x));
  bool is_whole = mpz_divisible_p(digits, mpq_denref(x));
  mpz_tdiv_q(digits, digits, mpq_denref(x));
  bool fits = is_whole && mpz_sizeinbase(digits, 2) <= 59;
  mpz_clear(digits);
  return fits;
}

/* It must also be in the one form that number.h prescribes. Takes `result`. */
static void assert_same(Number result, mpq_srcptr expected) {
  NumberView view;
  assert_false(number_is_none(result));
  assert_true(mpq_equal(number_view(result, &view), expected));
  bool whole = !mpz_cmp_ui(mpq_denref(expected), 1);
  bool is_inline = whole ? fits_signed(mpq_numref(expected), 63)
                         : (fits_signed(mpq_numref(expected), 32) && fits_signed(mpq_denref(expected), 29)) ||
                               is_long_decimal(expected);
  assert_int_equal(number_is_big(result), !is_inline);
  assert_int_equal(number_is_small(result), whole && is_inline);
  assert_int_equal(number_is_integer(result), whole);
  Number again = number_of_mpq(expected);
  assert_true(number_equal(result, again) && number_hash(result) == number_hash(again));
  number_release(again);
  number_release(result);
}

/* Long chains of steps, so that what is known of one denominator is handed on. Now and then a large prime
   joins in, which a later step may cancel. */
static void long_fractions_stay_in_lowest_terms(void **state) {
  (void)state;
  enum { KEPT = 3, CHAINS = 60, STEPS = 200 };
  static const int64_t factors[] = {100, 1000000, 6, 47, 1 << 20, 59049, 53};
  Random random = {7};
  mpq_t expected;
  mpq_init(expected);
  for (int chain = 0; chain < CHAINS; chain++) {
    Number kept[KEPT] = {NUMBER_ONE, NUMBER_ONE, NUMBER_ONE};
    for (int step = 0; step < STEPS; step++) {
      size_t op = random_below(&random, 4), choices = COUNT_OF(factors) - (size_t)(chain % 2);
      Number a = kept[random_below(&random, KEPT)], b = kept[random_below(&random, KEPT)];
      int64_t factor = factors[random_below(&random, choices)];
      if (op >= 2)
        b = op == 2 ? number_of_ratio(random_between(&random, 1, 99), factor) : number_of_small(factor);
      NumberView x, y;
      (op == 0   ? mpq_add
       : op == 1 ? mpq_sub
       : op == 2 ? mpq_mul
                 : mpq_div)(expected, number_view(a, &x), number_view(b, &y));
      Number result = (op == 0   ? number_add
                       : op == 1 ? number_subtract
                       : op == 2 ? number_multiply
                                 : number_divide)(a, b);
      assert_same(number_retain(result), expected);
      if (op == 0) assert_same(number_subtract(result, b), number_view(a, &x));
      assert_int_equal(number_less(result, a), mpq_cmp(expected, number_view(a, &x)) < 0);
      number_replace(&kept[random_below(&random, KEPT)], number_sign(result) ? result : number_retain(a));
    }
    for (size_t i = 0; i < KEPT; i++) number_release(kept[i]);
  }
  mpq_clear(expected);
}

static void check_field(Sample *s) {
  mpq_add(s->expected, s->x, s->y);
  assert_same(number_add(s->a, s->b), s->expected);
  mpq_sub(s->expected, s->x, s->y);
  assert_same(number_subtract(s->a, s->b), s->expected);
  mpq_mul(s->expected, s->x, s->y);
  assert_same(number_multiply(s->a, s->b), s->expected);
  mpq_neg(s->expected, s->x);
  assert_same(number_negate(s->a), s->expected);
  mpq_abs(s->expected, s->x);
  assert_same(number_abs(s->a), s->expected);
  if (!mpq_sgn(s->y)) return;
  mpq_div(s->expected, s->x, s->y);
  assert_same(number_divide(s->a, s->b), s->expected);
}

static void arithmetic_agrees(void **state) {
  (void)state;
  for_samples(check_field);
}

static void check_fixed_point(Sample *s) {
  int64_t denominator = fixed_common_denominator(fixed_scale(random_below(&s->random, 2) ? 1 : 6), s->a);
  if (!denominator || !(denominator = fixed_common_denominator(fixed_scale(denominator), s->b))) return;
  FixedScale scale = fixed_scale(denominator);
  Fixed x, y;
  if (!fixed_of_number(scale, s->a, &x) || !fixed_of_number(scale, s->b, &y)) {
    assert_true(fmax(fabs(mpq_get_d(s->x)), fabs(mpq_get_d(s->y))) >= 0x1p62);
    return;
  }
  assert_true(fixed_is_modest(scale, x));
  mpq_add(s->expected, s->x, s->y);
  assert_same(fixed_to_number(scale, x + y), s->expected);
}

static void fixed_point_agrees(void **state) {
  (void)state;
  for_samples(check_fixed_point);
}

static void set_whole(mpq_ptr out, void (*divide)(mpz_ptr, mpz_srcptr, mpz_srcptr), mpq_srcptr x) {
  divide(mpq_numref(out), mpq_numref(x), mpq_denref(x));
  mpz_set_ui(mpq_denref(out), 1);
}

static void check_rounding(Sample *s) {
  set_whole(s->expected, mpz_fdiv_q, s->x);
  assert_same(number_floor(s->a), s->expected);
  set_whole(s->expected, mpz_cdiv_q, s->x);
  assert_same(number_ceil(s->a), s->expected);
  /* round(x) = trunc(2x) - trunc(x) */
  mpq_mul_2exp(s->expected, s->x, 1);
  set_whole(s->expected, mpz_tdiv_q, s->expected);
  set_whole(s->x, mpz_tdiv_q, s->x);
  mpq_sub(s->expected, s->expected, s->x);
  assert_same(number_round(s->a), s->expected);
}

static void check_remainder(Sample *s) {
  if (!mpq_sgn(s->y)) return;
  mpq_div(s->expected, s->x, s->y);
  set_whole(s->expected, mpz_fdiv_q, s->expected);
  assert_same(number_floor_divide(s->a, s->b), s->expected);
  mpq_mul(s->expected, s->expected, s->y);
  mpq_sub(s->expected, s->x, s->expected);
  assert_same(number_modulo(s->a, s->b), s->expected);
}

static void rounding_and_remainders_agree(void **state) {
  (void)state;
  for_samples(check_rounding);
  for_samples(check_remainder);
}

static void check_power(Sample *s) {
  int64_t exponent = random_between(&s->random, mpq_sgn(s->x) ? -4 : 0, 5);
  mpq_set_ui(s->expected, 1, 1);
  for (int64_t i = 0; i < llabs(exponent); i++)
    (exponent < 0 ? mpq_div : mpq_mul)(s->expected, s->expected, s->x);
  assert_same(number_power(s->a, exponent), s->expected);
}

static void powers_agree(void **state) {
  (void)state;
  for_samples(check_power);
}

static void check_order(Sample *s) {
  int expected = mpq_cmp(s->x, s->y), order = number_compare(s->a, s->b);
  assert_true((order < 0) == (expected < 0) && (order > 0) == (expected > 0));
  assert_int_equal(number_less(s->a, s->b), expected < 0);
  assert_int_equal(number_equal(s->a, s->b), expected == 0);
  assert_int_equal(number_sign(s->a), mpq_sgn(s->x));
}

static void comparisons_agree(void **state) {
  (void)state;
  for_samples(check_order);
}

static void check_conversions(Sample *s) {
  mpz_srcptr above = mpq_numref(s->x), below = mpq_numref(s->y);
  assert_true(fabs(number_to_double(s->a) - mpq_get_d(s->x)) <= 1e-15 * fabs(mpq_get_d(s->x)));
  mpq_set_z(s->expected, above);
  assert_same(number_of_mpz(above), s->expected);
  if (!mpz_fits_slong_p(above) || !mpz_fits_slong_p(below) || !mpz_sgn(below)) return;
  assert_same(number_of_int(mpz_get_si(above)), s->expected);
  mpq_set_den(s->expected, below);
  mpq_canonicalize(s->expected);
  assert_same(number_of_ratio(mpz_get_si(above), mpz_get_si(below)), s->expected);
}

static void check_text(Sample *s) {
  char expected[100];
  mpq_get_str(expected, 10, s->x);
  Buffer text = {0};
  number_write(&text, s->a);
  assert_string_equal(text.bytes, expected);
  assert_same(number_parse(expected, strlen(expected)), s->x);
  buffer_free(&text);
}

static void conversions_agree(void **state) {
  (void)state;
  number_use_guarded_memory();
  for_samples(check_conversions);
  for_samples(check_text);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(long_fractions_stay_in_lowest_terms),
      cmocka_unit_test(arithmetic_agrees),
      cmocka_unit_test(rounding_and_remainders_agree),
      cmocka_unit_test(powers_agree),
      cmocka_unit_test(comparisons_agree),
      cmocka_unit_test(conversions_agree),
      cmocka_unit_test(fixed_point_agrees),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
