/* `ormsc play` through a pseudo-terminal. */
#include "tests/helpers/testing.h"

#include <poll.h>
#include <signal.h>
#include <termios.h>

#include "tests/helpers/terminal.h"

#define PLAY(arguments) "export TERM=xterm NO_COLOR=1; " ORMSC "play " arguments " <&2 >&2"
#define PUB "examples/sequential/princes_pub.orms"

#define UP "\033[A"
#define LEFT "\033[D"

/* libedit takes the keyboard just after it shows the prompt. Earlier keys would meet the terminal's
   editing. */
static void await_prompt(Terminal *terminal) {
  enum { MOST_TRIES = 10000 };
  assert_true(terminal_shows(terminal, "\n> "));
  struct termios settings;
  for (int tries = 0; tcgetattr(terminal->screen, &settings) == 0 && settings.c_lflag & ICANON; tries++) {
    if (tries == MOST_TRIES) fail_msg("line editing has not started: is libedit installed?");
    poll(NULL, 0, 1);
  }
}

static void answer(Terminal *terminal, const char *keys, const char *reply) {
  terminal_type(terminal, keys);
  if (!terminal_shows(terminal, reply)) fail_msg("no `%s` in:\n%s", reply, buffer_string(&terminal->seen));
  await_prompt(terminal);
}

static Terminal start(const char *command) {
  Terminal terminal = terminal_start(command);
  await_prompt(&terminal);
  return terminal;
}

static void test_a_puzzle_is_played_to_its_end(void **state) {
  (void)state;
  Terminal terminal = start(PLAY(PUB));
  answer(&terminal, "2\n", "You play pour 1 into 3.");
  answer(&terminal, "undo\n", "You take back pour 1 into 3.");
  terminal_type(&terminal, "1 2\n2 3\n3 1\n2 3\n1 2\n2 3\n");
  assert_true(terminal_shows(&terminal, "The end: 6 steps."));
  assert_true(terminal_shows(&terminal, "no mistake in your 6 moves"));
  assert_int_equal(terminal_finish(&terminal), 0);
}

static void test_lines_can_be_edited_and_recalled(void **state) {
  (void)state;
  Terminal terminal = start(PLAY(PUB));
  answer(&terminal, "hnt" LEFT LEFT "i\n", "Hint: pour 1 into 2");
  answer(&terminal, "1\n", "You play pour 1 into 2.");
  answer(&terminal, UP UP "\n", "Hint: pour 2 into 3");
  terminal_type(&terminal, "\004");
  assert_true(terminal_shows(&terminal, "Stopped after 1 move."));
  assert_true(terminal_shows(&terminal, "2 hints"));
  assert_int_equal(terminal_finish(&terminal), 0);
}

static void test_ctrl_c_at_the_prompt_gives_the_review(void **state) {
  (void)state;
  Terminal terminal = start(PLAY(PUB));
  answer(&terminal, "2\n", "You play pour 1 into 3.");
  kill(terminal.process.id, SIGINT);
  assert_true(terminal_shows(&terminal, "1 mistake"));
  assert_int_equal(terminal_finish(&terminal), 130);
}

static void test_ctrl_c_stops_the_solver(void **state) {
  (void)state;
  Terminal terminal = terminal_start(
      PLAY("examples/games/connect_four.orms -e 'Connect(7, 6)' --left optimal --native never"));
  assert_true(terminal_shows(&terminal, "Right: you"));
  kill(terminal.process.id, SIGINT);
  assert_true(terminal_shows(&terminal, "error: interrupted"));
  assert_int_equal(terminal_finish(&terminal), 130);
}

static void test_a_seed_that_is_given_is_used(void **state) {
  (void)state;
  Terminal terminal = start(PLAY("examples/uncertainty/coin_expected.orms -e 'Coin(3)' --seed 0"));
  terminal_type(&terminal, "weigh\n");
  assert_true(terminal_shows(&terminal, "--seed 0 gives"));
  assert_int_equal(terminal_finish(&terminal), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_a_puzzle_is_played_to_its_end),
      cmocka_unit_test(test_lines_can_be_edited_and_recalled),
      cmocka_unit_test(test_ctrl_c_at_the_prompt_gives_the_review),
      cmocka_unit_test(test_ctrl_c_stops_the_solver),
      cmocka_unit_test(test_a_seed_that_is_given_is_used),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
