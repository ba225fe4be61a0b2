#include "tests/helpers/testing.h"

#include "runtime/native/kernel.h"

static void assert_threaded(const char *before, const char *after) {
  Buffer text = {0};
  buffer_add(&text, before);
  kernel_thread_jumps(&text);
  assert_string_equal(buffer_string(&text), after);
  buffer_free(&text);
}

/* The last move shares only two tests. */
static void shared_tests_pass_all_the_moves_that_have_them(void **state) {
  (void)state;
  assert_threaded("if ((x) + (a) + (f(b))) goto l1;\nif ((c)) goto l1;\none;\nl1:;\n"
                  "if ((c) + (y) + (a)) goto l12;\nif ((f(b))) goto l12;\ntwo;\nl12:;\n"
                  "if ((a) + (f(b)) + (c)) goto l3;\nthree;\nl3:;\n"
                  "if ((a) + (c) + (z)) goto l4;\nfour;\nl4:;\n",
                  "if ((a) + (f(b)) + (c)) goto l3;\nif ((x)) goto l1;\none;\nl1:;\n"
                  "if ((c) + (a) + (f(b))) goto l3;\nif ((y)) goto l12;\ntwo;\nl12:;\n"
                  "if ((a) + (f(b)) + (c)) goto l3;\nthree;\nl3:;\n"
                  "if ((a) + (c) + (z)) goto l4;\nfour;\nl4:;\n");
}

static void no_jump_passes_a_statement_or_a_jump_elsewhere(void **state) {
  (void)state;
  static const char *const UNCHANGED[] = {
      "", "if ((a) + (b) + (c)) goto l1;\nl1:;\na = 0;\nif ((a) + (b) + (c)) goto l2;\nl2:;\n",
      "if ((a) + (b) + (c)) goto l1;\nl1:;\nif ((x)) goto l3;\nif ((a) + (b) + (c)) goto l2;\nl2:;\nl3:;\n",
      "if ((a) + (b) + (c)) goto l1;\nl1:;\nif (x) goto decline;\nif ((a) + (b) + (c)) goto l2;\nl2:;\n"};
  for (size_t i = 0; i < COUNT_OF(UNCHANGED); i++) assert_threaded(UNCHANGED[i], UNCHANGED[i]);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(shared_tests_pass_all_the_moves_that_have_them),
                                     cmocka_unit_test(no_jump_passes_a_statement_or_a_jump_elsewhere)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
