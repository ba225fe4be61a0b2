#include "tests/helpers/testing.h"

#include <math.h>
#include <string.h>

#include "runtime/number/number.h"

#define INF NUMBER_INFINITY
#define MINUS_INF NUMBER_MINUS_INFINITY

static Number parse(const char *text) {
  return number_parse(text, strlen(text));
}

/* Takes `x`. */
static void assert_number(Number x, const char *expected) {
  Buffer text = {0};
  if (number_is_none(x))
    buffer_add(&text, "none");
  else
    number_write(&text, x);
  assert_string_equal(buffer_string(&text), expected);
  buffer_free(&text);
  number_release(x);
}

static void numbers_are_read_exactly(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"-12", "-12"},
      {"+007", "7"},
      {"-0", "0"},
      {"0.35", "7/20"},
      {".5", "1/2"},
      {"5.", "5"},
      {"1e-6", "1/1000000"},
      {"2.5E+3", "2500"},
      {"-32/14", "-16/7"},
      {"0.5/0.25", "2"},
      {"4611686018427387904", "4611686018427387904"},
      {"0.0000000000000000000010", "1/1000000000000000000000"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) assert_number(parse(cases[i][0]), cases[i][1]);
  assert_number(number_parse("1234", 2), "12");
}

static void anything_else_is_no_number(void **state) {
  (void)state;
  static const char *const cases[] = {
      "",    "-",   ".",  "e5", "1e",    "1e+",   "1/0", "1/",   "/2",        "1/-2",
      "--1", "+-1", " 1", "1 ", "1.2.3", "1/2/3", "inf", "0x10", "1e1000001", "1e99999999999999999999999"};
  for (size_t i = 0; i < COUNT_OF(cases); i++) assert_number(parse(cases[i]), "none");
}

static void decimals_take_halves_away_from_zero(void **state) {
  (void)state;
  static const struct {
    const char *number;
    size_t places;
    const char *text;
  } cases[] = {{"16/7", 3, "2.286"},   {"-1/8", 2, "-0.13"},
               {"5/2", 0, "3"},        {"-1/1000", 2, "0.00"},
               {"0.9996", 3, "1.000"}, {"0", 0, "0"},
               {"1/200", 4, "0.0050"}, {"2/3", 20, "0.66666666666666666667"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Buffer text = {0};
    number_write_decimal(&text, parse(cases[i].number), cases[i].places);
    assert_string_equal(buffer_string(&text), cases[i].text);
    buffer_free(&text);
  }
}

static void infinity_absorbs_finite_numbers(void **state) {
  (void)state;
  Number huge = parse("-1e400");
  assert_number(number_add(INF, huge), "inf");
  assert_number(number_subtract(huge, INF), "-inf");
  assert_number(number_subtract(INF, MINUS_INF), "inf");
  assert_number(number_multiply(huge, MINUS_INF), "inf");
  assert_number(number_divide(INF, huge), "-inf");
  assert_number(number_divide(huge, INF), "0");
  assert_number(number_power(MINUS_INF, 3), "-inf");
  assert_number(number_power(INF, -1), "0");
  assert_number(number_abs(MINUS_INF), "inf");
  assert_number(number_round(MINUS_INF), "-inf");
  assert_true(number_less(MINUS_INF, huge) && number_less(huge, INF) && !number_less(INF, INF));
  assert_false(number_is_integer(INF));
  assert_true(number_to_double(huge) == -HUGE_VAL && number_to_double(INF) == HUGE_VAL);
  number_release(huge);
}

static void undefined_results_are_no_number(void **state) {
  (void)state;
  Number results[] = {
      number_subtract(INF, INF),
      number_add(MINUS_INF, INF),
      number_multiply(NUMBER_ZERO, INF),
      number_divide(INF, INF),
      number_divide(NUMBER_ONE, NUMBER_ZERO),
      number_floor_divide(INF, NUMBER_ONE),
      number_modulo(NUMBER_ONE, INF),
      number_modulo(NUMBER_ONE, NUMBER_ZERO),
      number_power(NUMBER_ZERO, -1),
      number_of_ratio(1, 0),
  };
  for (size_t i = 0; i < COUNT_OF(results); i++) assert_number(results[i], "none");
}

static void the_extreme_words_convert(void **state) {
  (void)state;
  assert_number(number_of_int(INT64_MIN), "-9223372036854775808");
  assert_number(number_of_ratio(INT64_MIN, -1), "9223372036854775808");
  assert_number(number_of_ratio(2, INT64_MIN), "-1/4611686018427387904");
  assert_number(number_of_ratio(0, -5), "0");
  assert_number(number_power(number_of_small(-1), INT64_MIN), "1");
  assert_int_equal(number_size(number_of_ratio(255, 16)), 12);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(numbers_are_read_exactly),
      cmocka_unit_test(anything_else_is_no_number),
      cmocka_unit_test(decimals_take_halves_away_from_zero),
      cmocka_unit_test(infinity_absorbs_finite_numbers),
      cmocka_unit_test(undefined_results_are_no_number),
      cmocka_unit_test(the_extreme_words_convert),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
