#include "support/spelling.h"

#include "support/memory.h"
#include "tests/helpers/testing.h"

static const char *nearest(const char *word) {
  static const char *const names[] = {"n", "len", "value", "values", "capacity", "Hanoi"};
  return spelling_nearest(word, names, COUNT_OF(names));
}

static void mends_slips(void **state) {
  (void)state;
  assert_string_equal(nearest("capacty"), "capacity");
  assert_string_equal(nearest("lne"), "len");
  assert_string_equal(nearest("hanoi"), "Hanoi");
  assert_string_equal(nearest("N"), "n");
  assert_string_equal(nearest("valuess"), "values");
}

static void does_not_guess_wildly(void **state) {
  (void)state;
  assert_null(nearest("m"));
  assert_null(nearest("weight"));
  assert_null(nearest(""));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(mends_slips), cmocka_unit_test(does_not_guess_wildly)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
