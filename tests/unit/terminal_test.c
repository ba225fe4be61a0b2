/* The command as a person at a terminal meets it: progress, colour and Ctrl-C. */
#include "tests/helpers/testing.h"

#include <poll.h>
#include <signal.h>

#include "tests/helpers/terminal.h"

enum { ECHO_MS = 300 };

#define ENDLESS_MODEL "tests/cli/endless.orms"

static void test_progress_then_ctrl_c_gives_a_summary(void **state) {
  (void)state;
  Terminal terminal = terminal_start("export TERM=xterm NO_COLOR=1; " ORMSC "run " ENDLESS_MODEL);
  bool showed_progress = terminal_shows(&terminal, " visits");
  kill(terminal.process.id, SIGINT);
  assert_true(showed_progress);
  assert_true(terminal_shows(&terminal, "\r\033[K" ENDLESS_MODEL));
  assert_true(terminal_shows(&terminal, "error: interrupted"));
  assert_true(terminal_shows(&terminal, "states of Endless were seen"));
  assert_int_equal(terminal_finish(&terminal), 130);
}

/* The output is far more than the terminal holds, so the command is stuck in writing it. */
static void test_a_second_ctrl_c_ends_at_once(void **state) {
  (void)state;
  Terminal terminal = terminal_start(ORMSC "run " ENDLESS_MODEL " -e 'list(1..200000)' >&2");
  assert_true(terminal_shows(&terminal, "[1, 2, 3"));
  for (int i = 0; i < 3; i++) {
    kill(terminal.process.id, SIGINT);
    poll(NULL, 0, ECHO_MS);
  }
  assert_int_equal(terminal_finish(&terminal), 130);
}

static bool has_color(const char *command) {
  Terminal terminal = terminal_start(command);
  assert_true(terminal_shows(&terminal, "no such file"));
  bool colored = terminal_shows(&terminal, "\033[");
  assert_int_equal(terminal_finish(&terminal), 2);
  return colored;
}

static void test_color_follows_the_terminal_and_the_user(void **state) {
  (void)state;
  assert_true(has_color("export TERM=xterm NO_COLOR=; " ORMSC "run missing.orms"));
  assert_false(has_color("export TERM=xterm NO_COLOR=1; " ORMSC "run missing.orms"));
  assert_false(has_color("export TERM=dumb NO_COLOR=; " ORMSC "run missing.orms"));
  assert_false(has_color("export TERM=xterm NO_COLOR=; " ORMSC "run missing.orms --color never"));
  assert_true(has_color("export TERM=xterm NO_COLOR=1; " ORMSC "run --color missing.orms"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_progress_then_ctrl_c_gives_a_summary),
      cmocka_unit_test(test_a_second_ctrl_c_ends_at_once),
      cmocka_unit_test(test_color_follows_the_terminal_and_the_user),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
