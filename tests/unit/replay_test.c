/* No model can make a right solver give a wrong plan, so these tests make up wrong plans. */
#include "runtime/engine/replay.h"

#include "support/invariant.h"
#include "tests/helpers/evaluated.h"
#include "tests/helpers/testing.h"

static const char WALK[] = "model Walk {\n"
                           "  state n = 0\n"
                           "  decision go(k in 1..2) { when n + k <= 3; cost k^2; next n = n + k }\n"
                           "  terminal n == 3 { cost 8 }\n"
                           "  discount 1/2\n"
                           "  minimize cost\n"
                           "}\n"
                           "print Walk\n";

static jmp_buf escape;

static void leave(const char *claim, const char *file, int line) {
  (void)claim, (void)file, (void)line;
  longjmp(escape, 1);
}

static bool is_confirmed(const Replay *replay, const ModelSpace *space, int64_t value) {
  invariant_set_handler(leave);
  if (setjmp(escape)) return false;
  assert_true(replay_confirm(replay, space, number_of_small(value)));
  return true;
}

/* False if the check calls it a fault of ormsc. `moves` has a digit for each ordinal. */
static bool passes(const char *moves, int64_t value) {
  Evaluated *evaluated = evaluated_new(WALK);
  Value start = evaluated->values.items[0];
  ModelSpace *space = model_space_new(evaluated->machine, (Span){0}, start, (SpaceOptions){0});
  Replay replay = replay_start(evaluated->machine, (Span){0}, start);
  while (*moves && replay_move(&replay, (size_t)(*moves - '0'))) moves++;
  if (!*moves) replay_end(&replay);
  bool confirmed = is_confirmed(&replay, space, value);
  replay_free(&replay);
  model_space_free(space);
  evaluated_free(evaluated);
  return confirmed;
}

static void a_legal_plan_gives_its_discounted_total(void **state) {
  (void)state;
  assert_true(passes("01", 1 + 4 / 2 + 8 / 4));
}

static void another_total_is_a_fault(void **state) {
  (void)state;
  assert_false(passes("01", 4));
}

static void a_move_that_is_not_available_is_a_fault(void **state) {
  (void)state;
  assert_false(passes("11", 4));
}

static void a_plan_that_stops_short_is_a_fault(void **state) {
  (void)state;
  assert_false(passes("1", 4));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_legal_plan_gives_its_discounted_total),
      cmocka_unit_test(another_total_is_a_fault),
      cmocka_unit_test(a_move_that_is_not_available_is_a_fault),
      cmocka_unit_test(a_plan_that_stops_short_is_a_fault),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
