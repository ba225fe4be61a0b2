#include "tests/helpers/testing.h"

#include "runtime/native/translate/lines.h"

#define JUMP(test, to)                                                                                       \
  { CODE_JUMP_IF, to, test, NULL, NULL }
#define JUMP_IF_EQUAL(a, b, to)                                                                              \
  { CODE_JUMP_IF, to, a "==" b, &(SmallEquality){{a, b}, {*(a) <= '9', *(b) <= '9'}, false}, NULL }
#define LABEL(number)                                                                                        \
  { CODE_LABEL, number, NULL, NULL, NULL }
#define TEXT(statement)                                                                                      \
  { CODE_TEXT, 0, statement, NULL, NULL }
#define ABC(to) JUMP("a", to), JUMP("b", to), JUMP("c", to)

static void assert_written(CodeLine *lines, size_t count, const char *expected) {
  for (size_t i = 1; i < count; i++) lines[i - 1].next = &lines[i];
  Buffer text = {0};
  code_lines_write(&text, lines, 4);
  assert_string_equal(buffer_string(&text), expected);
  buffer_free(&text);
}

/* The last move shares only two tests. */
static void shared_tests_pass_all_the_moves_that_have_them(void **state) {
  (void)state;
  CodeLine lines[] = {JUMP("x", 1),         ABC(1),       TEXT("one;"), LABEL(1),     ABC(2),
                      {.kind = CODE_BLANK}, JUMP("y", 2), TEXT("two;"), LABEL(2),     ABC(3),
                      TEXT("three;"),       LABEL(3),     JUMP("a", 4), JUMP("c", 4), JUMP("z", 4),
                      TEXT("four;"),        LABEL(4)};
  assert_written(lines, COUNT_OF(lines),
                 "if ((a) + (b) + (c)) goto l3;\nif ((x)) goto l1;\none;\nl1:;\n"
                 "if ((a) + (b) + (c)) goto l3;\nif ((y)) goto l2;\ntwo;\nl2:;\n"
                 "if ((a) + (b) + (c)) goto l3;\nthree;\nl3:;\n"
                 "if ((a) + (c) + (z)) goto l4;\nfour;\nl4:;\n");
}

static void no_jump_passes_a_statement_or_a_jump_elsewhere(void **state) {
  (void)state;
  CodeLine lines[] = {ABC(1),   TEXT("one;"), LABEL(1), TEXT("a = 0;"), ABC(2),   TEXT("two;"),
                      LABEL(2), JUMP("x", 4), ABC(3),   TEXT("three;"), LABEL(3), LABEL(4)};
  assert_written(lines, COUNT_OF(lines),
                 "if ((a) + (b) + (c)) goto l1;\none;\nl1:;\na = 0;\n"
                 "if ((a) + (b) + (c)) goto l2;\ntwo;\nl2:;\nif ((x)) goto l4;\n"
                 "if ((a) + (b) + (c)) goto l3;\nthree;\nl3:;\nl4:;\n");
}

static void equalities_with_one_number_become_a_set(void **state) {
  (void)state;
  CodeLine lines[] = {JUMP_IF_EQUAL("5", "x", 1),
                      JUMP_IF_EQUAL("a", "y", 1),
                      JUMP_IF_EQUAL("a", "x", 1),
                      JUMP_IF_EQUAL("b", "x", 1),
                      TEXT("one;"),
                      LABEL(1)};
  assert_written(lines, COUNT_OF(lines),
                 "if ((0 | 1UL << (a) | 1UL << (b) | 1UL << (5)) >> (x) & 1) goto l1;\n"
                 "if ((a==y)) goto l1;\none;\nl1:;\n");
}

static void a_guard_that_passes_nothing_is_left_out(void **state) {
  (void)state;
  CodeLine lines[] = {JUMP("x", 2), ABC(1), LABEL(1), TEXT("one;"), LABEL(2)};
  assert_written(lines, COUNT_OF(lines), "if ((x)) goto l2;\nl1:;\none;\nl2:;\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(shared_tests_pass_all_the_moves_that_have_them),
                                     cmocka_unit_test(no_jump_passes_a_statement_or_a_jump_elsewhere),
                                     cmocka_unit_test(equalities_with_one_number_become_a_set),
                                     cmocka_unit_test(a_guard_that_passes_nothing_is_left_out)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
