/* A broken invariant or a fatal signal is reported as a fault of ormsc, with status 70. */
#include <signal.h>
#include <string.h>

#include "tests/helpers/folder.h"
#include "tests/helpers/process.h"
#include "tests/helpers/testing.h"

enum { STATUS_FAULT = 70 };

static void assert_holds(const Buffer *text, const char *part) {
  if (!strstr(buffer_string(text), part)) fail_msg("no \"%s\" in:\n%s", part, buffer_string(text));
}

/* The stack is a share of the address space, so a small one overflows soon. */
static void expect_report(const char *kind, const char *cause) {
  Buffer command = {0};
  buffer_format(
      &command,
      "if (ulimit -v 300000; \"$ORMSC\" --version; exit) >/dev/null 2>&1; then ulimit -v 300000; "
      "elif [ %s = overflow ]; then echo Sanitizer >&2; exit 1; fi; "
      "FAIL_BY=%s FAIL_FIRST=50 FAIL_LAST=50 exec \"$ORMSC-failing\" run tests/cli/endless.orms --json "
      "--time-limit 60",
      kind, kind);
  Process run = process_run(NULL, command.bytes);
  if (!strstr(buffer_string(&run.err), "Sanitizer")) {
    assert_int_equal(run.status, STATUS_FAULT);
    assert_holds(&run.err, "error: this is a fault of ormsc\n  your model is not to blame\n");
    assert_holds(&run.err, cause);
    assert_holds(&run.out, "{\"format\": 1, \"kind\": \"error\", \"error\": \"this is a fault of ormsc\"");
    assert_holds(&run.out, strcmp(kind, "invariant") ? cause : "strcmp(kind, \\\"invariant\\\") != 0\"}");
  }
  process_release(&run);
  buffer_free(&command);
}

static void reports_a_broken_invariant(void **state) {
  (void)state;
  expect_report("invariant", "a check failed at tests/faults/failing_memory.c:");
}

static void reports_fatal_signals(void **state) {
  (void)state;
  const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
  const char *const names[] = {"SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL"};
  for (size_t i = 0; i < COUNT_OF(numbers); i++) {
    char kind[16];
    snprintf(kind, sizeof kind, "%d", numbers[i]);
    expect_report(kind, names[i]);
  }
  expect_report("abort", "SIGABRT");
  expect_report("overflow", "memory was misused");
}

static void grading_does_not_blame_the_student(void **state) {
  folder_put(*state, "exercise.orms",
             "test \"shown\" { assert student.n == 1 }\n"
             "test \"secret\" { hidden; assert student.n > 0 }\n");
  folder_put(*state, "ann.orms", "let n = 1\n");
  Process run = process_run(*state, "FAIL_BY=invariant FAIL_IN_WORKER=1 FAIL_FIRST=9 FAIL_LAST=9 "
                                    "exec \"$ORMSC-failing\" grade exercise.orms ann.orms");
  assert_int_equal(run.status, STATUS_FAULT);
  assert_holds(&run.err,
               "\"shown\" could not be marked for ann.orms, and scores 0: this is a fault of ormsc");
  assert_holds(&run.err, "\"hidden test 1\" could not be marked for ann.orms");
  const char *first = strstr(buffer_string(&run.out), "your answer may be right");
  assert_true(first && strstr(first + 1, "your answer may be right"));
  process_release(&run);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(reports_a_broken_invariant),
                                     cmocka_unit_test(reports_fatal_signals),
                                     FOLDER_TEST(grading_does_not_blame_the_student)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
