/* The one move that is taken in play: it nears a win, keeps a draw, or puts a loss off. */
#include "lang/compile.h"
#include "runtime/engine/subject.h"
#include "runtime/eval/queries.h"
#include "runtime/value/text.h"
#include "tests/helpers/testing.h"

#define COIN                                                                                                 \
  "impartial game Coin {\n param arrows\n state at: keys(arrows)\n"                                          \
  " decision slide(to in arrows[at]) { next at = to }\n}\n"
#define HEAP(rule)                                                                                           \
  "impartial game Heap {\n state n: 0..9\n decision take(k in 1..n) { next n = n - k }\n" rule "}\n"

enum { STACK_BYTES = 1 << 20 };

/* `text` prints one game. `expected` is the decision, or else the message. */
static void expect_choice(const char *text, const IrMember *player, const char *expected) {
  Arena arena = {0};
  Diagnostics diagnostics = {0};
  Budget budget = {0};
  const IrProgram *program = compile(
      &arena, &(CompileOptions){.path = "game.orms", .text = text, .length = strlen(text)}, &diagnostics);
  assert_non_null(program);
  Session *session = session_new(program, &budget, (OrmscOptions){0}, STACK_BYTES);
  Values printed = {0};
  assert_true(query_evaluate(session_machine(session), &program->queries[0], &printed));
  Value arguments[] = {printed.items[0], player ? value_of_member(player) : VALUE_NONE};
  Value choice =
      session_ask(session, program->queries[0].span, BUILTIN_CHOICE, arguments, COUNT_OF(arguments));

  Buffer answer = {0};
  if (value_is_none(choice))
    buffer_add(&answer, session_machine(session)->error->message);
  else
    value_write(&answer, choice);
  assert_string_equal(buffer_string(&answer), expected);
  buffer_free(&answer);
  value_release(choice);
  values_free(&printed);
  session_free(session);
  diagnostics_free(&diagnostics);
  arena_free(&arena);
}

static void values_choose_the_first_winning_move(void **state) {
  (void)state;
  expect_choice(HEAP("") "print Heap(3) + Heap(5)", NULL, "(2, take(2))");
  expect_choice(HEAP("") "print Heap(2) + Heap(2)", NULL, "(1, take(1))");
  expect_choice(HEAP("") "print Heap(1) + (1 +- 2)", &IR_PLAYERS[PLAYER_RIGHT], "(2, -1)");
  expect_choice(HEAP("") "print Heap(0)", NULL, "the player to move has no move in Heap(n = 0)");
}

static void a_winner_does_not_go_round_a_cycle(void **state) {
  (void)state;
  expect_choice(COIN "print Coin({1: [2, 3], 2: [1], 3: []}, 1)", NULL, "slide(3)");
  expect_choice(COIN "print Coin({1: [2, 3], 2: [1], 3: []}, 1) + * + *", NULL, "(1, slide(3))");
}

static void a_draw_is_kept_and_a_loss_put_off(void **state) {
  (void)state;
  expect_choice(COIN "print Coin({1: [2, 1], 2: [3], 3: []}, 1)", NULL, "slide(1)");
  expect_choice(COIN "print Coin({1: [2, 4], 2: [3, 1], 3: [], 4: [5], 5: [2]}, 1)", NULL, "slide(4)");
  expect_choice(HEAP("misere\n") "print Heap(1) + Heap(4)", NULL, "(2, take(4))");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(values_choose_the_first_winning_move),
      cmocka_unit_test(a_winner_does_not_go_round_a_cycle),
      cmocka_unit_test(a_draw_is_kept_and_a_loss_put_off),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
