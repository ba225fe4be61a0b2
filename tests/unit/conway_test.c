/* Expected values are from Winning AllPlans and from Siegel's Combinatorial Game Theory. */
#include <string.h>

#include "runtime/conway/thermograph.h"
#include "tests/helpers/testing.h"

typedef struct Fixture {
  Budget budget;
  GameStore *store;
  Buffer text;
} Fixture;

static int set_up(void **state) {
  Fixture *fixture = *state = memory_zeroed(1, sizeof(Fixture));
  fixture->store = game_store_new(&fixture->budget);
  return 0;
}

static int tear_down(void **state) {
  Fixture *fixture = *state;
  game_store_free(fixture->store);
  buffer_free(&fixture->text);
  free(fixture);
  return 0;
}

static const Game *parse(Fixture *fixture, const char *text) {
  buffer_truncate(&fixture->text, 0);
  return game_read(fixture->store, text, strlen(text), &fixture->text, NULL);
}

static const char *written(Fixture *fixture, const Game *game) {
  assert_non_null(game);
  buffer_truncate(&fixture->text, 0);
  game_write_up_to(&fixture->text, game, 1 << 26);
  return buffer_string(&fixture->text);
}

static void forms_are_canonical(void **state) {
  static const char *const cases[][2] = {
      {"{|}", "0"},
      {"{1/4|3/8}", "5/16"},
      {"{-3/8|-1/4}", "-5/16"},
      {"{1*|1*}", "1"},
      {"{0,*,*3|0,*,*3}", "*2"},
      {"{0,*|0}", "^*"},
      {"{0|*2}", "^*3"},
      {"{^|^}", "^^*"},
      {"vvv", "v3"},
      {"{^|v}", "*"},
      {"{^^|vv}", "+-^^"},
      {"{1*|-1*}", "+-(1*)"},
      {"{1*,1|-1,-1*}", "+-{1,1*}"},
      {"{{3|1}|{-1|-3}}", "+-{3|1}"},
      {"{0|{0|-2}}", "Tiny(2)"},
      {"{3|2||2}", "2Miny"},
      {"{{9|{7|0}}|+-2}", "{9||7|0|||+-2}"},
      {"{3/4|v,*||-1}", "{3/4|*,v||-1}"},
      {"2 ± 1", "{3|1}"},
      {"↑ + ↑ − 0.5 + ∗", "-1/2^^*"},
      {"^[2]", "{^|*}"},
      {"^[3] - ^[2] - ^<3>", "0"},
      {"v<1>", "v"},
      {"1|0", "{1|0}"},
      {"{99999999999999999999999|}", "100000000000000000000000"},
      {"^1000000*1000000 + v999999", "^*1000000"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_string_equal(written(*state, parse(*state, cases[i][0])), cases[i][1]);
}

static void mistakes_are_placed(void **state) {
  static const char *const cases[][2] = {
      {"", "at its end, a game is missing"},
      {"{1|0", "at its end, `}` is missing"},
      {"{1,2}", "at character 5, there is `}` where the `|`"},
      {"{1,|0}", "at character 4, there is `|` where a game"},
      {"{2|1|0}", "at character 5, it is not clear"},
      {"{↑|1/3}", "at character 4, 1/3 is not a game"},
      {"1/0", "`1/0` is not a number"},
      {"{1 2|0}", "at character 4, a number follows"},
      {"1}", "where the end should be"},
      {"1,2", "the `|`"},
      {"^[", "a whole number is missing"},
      {"^<0>", "at least 1"},
      {"Tiny(", "at its end, a game"},
      {"+-{1,?}", "there is `?`"},
  };
  Fixture *fixture = *state;
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_null(parse(fixture, cases[i][0]));
    assert_false(game_failed(fixture->store));
    if (!strstr(buffer_string(&fixture->text), cases[i][1]))
      fail_msg("%s: %s", cases[i][0], buffer_string(&fixture->text));
  }
}

static void expect_refusal(Fixture *fixture, const char *text, GameFailure failure) {
  assert_null(parse(fixture, text));
  assert_int_equal(game_take_failure(fixture->store, &fixture->text), failure);
  assert_true(fixture->text.length > 0);
}

static void limits_are_refusals(void **state) {
  expect_refusal(*state, "*1073741824", GAME_NIMBER_TOO_LARGE);
  expect_refusal(*state, "^99999999999999999999", GAME_TOO_MANY_UPS);
  expect_refusal(*state, "*1000000 +-1", GAME_TOO_MANY_OPTIONS);
  expect_refusal(*state, "^1000000 +-1", GAME_TOO_DEEP);
  expect_refusal(*state, "^[1000000]", GAME_TOO_DEEP);
  Buffer deep = {0};
  buffer_repeat(&deep, "{", 100000);
  expect_refusal(*state, deep.bytes, GAME_TOO_DEEP);
  buffer_free(&deep);
  assert_string_equal(written(*state, parse(*state, "^ + *")), "^*");

  Fixture *fixture = *state;
  fixture->budget = (Budget){.overrun = OVERRUN_TIME};
  expect_refusal(fixture, "{2|1}", GAME_OUT_OF_BUDGET);
}

static void large_parts_are_not_unrolled(void **state) {
  GameStore *store = ((Fixture *)*state)->store;
  assert_int_equal(game_compare(store, parse(*state, "*9000000"), parse(*state, "Tiny")), GAME_FUZZY);
  assert_int_equal(game_compare(store, parse(*state, "^900000000"), parse(*state, "^[9]")), GAME_GREATER);
  Number huge = number_parse("1e30", 4);
  assert_ptr_equal(game_multiply(store, huge, parse(*state, "{1|0}")),
                   parse(*state, "500000000000000000000000000000"));
  number_release(huge);
  assert_false(game_failed(store));
}

static void deep_forms_read_back_and_long_ones_are_cut(void **state) {
  Fixture *fixture = *state;
  const Game *deep = parse(fixture, "^[300]");
  game_write_up_to(&fixture->text, deep, 1 << 26);
  char *text = buffer_take(&fixture->text);
  assert_ptr_equal(parse(fixture, text), deep);
  free(text);
  assert_false(game_write_up_to(&fixture->text, parse(fixture, "{100|-200}"), 4));
  assert_string_equal(buffer_string(&fixture->text), "{100...");
}

static void thermographs_have_their_corners(void **state) {
  Fixture *fixture = *state;
  const Thermograph *graph = game_thermograph(fixture->store, parse(fixture, "{2|1||0}"));
  for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++)
    for (size_t i = 0; i < graph->walls[side].count; i++) {
      buffer_add(&fixture->text, i ? " " : ";");
      number_write(&fixture->text, graph->walls[side].items[i].stop);
      buffer_add(&fixture->text, "@");
      number_write(&fixture->text, graph->walls[side].items[i].tax);
    }
  assert_string_equal(buffer_string(&fixture->text), ";1@0 1@1/2 3/4@3/4;0@0 3/4@3/4");
  graph = game_thermograph(fixture->store, parse(fixture, "3/8"));
  assert_true(number_equal(graph->temperature, number_of_ratio(-1, 8)));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(forms_are_canonical),
      TEST(mistakes_are_placed),
      TEST(limits_are_refusals),
      TEST(large_parts_are_not_unrolled),
      TEST(deep_forms_read_back_and_long_ones_are_cut),
      TEST(thermographs_have_their_corners),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
