/* Canonical forms against game trees that are never simplified, and are simply played out. */
#include "runtime/conway/thermograph.h"
#include "support/random.h"
#include "tests/helpers/testing.h"

enum { TREES = 150, MOST_OPTIONS = 3, ROUNDS = 12, LATEST_DAY = 7 };

/* Each tree's options are earlier trees. */
typedef struct Tree {
  size_t count[2], options[2][MOST_OPTIONS], day;
  const Game *value;
} Tree;

typedef struct Forest {
  Budget budget;
  GameStore *store;
  Random random;
  Tree trees[TREES];
  signed char left_wins[TREES][TREES];
} Forest;

static void grow_tree(Forest *forest, size_t index) {
  Tree *tree = &forest->trees[index];
  const Game *values[2][MOST_OPTIONS] = {0};
  for (Side side = SIDE_LEFT; index && side <= SIDE_RIGHT; side++)
    for (size_t tries = random_below(&forest->random, index < 12 ? 2 : MOST_OPTIONS) + (index >= 12);
         tries--;) {
      size_t option = random_below(&forest->random, index);
      if (forest->trees[option].day == LATEST_DAY) continue;
      if (forest->trees[option].day >= tree->day) tree->day = forest->trees[option].day + 1;
      values[side][tree->count[side]] = forest->trees[option].value;
      tree->options[side][tree->count[side]++] = option;
    }
  tree->value = game_of_options(forest->store, values[0], tree->count[0], values[1], tree->count[1]);
}

static void in_random_forests(void (*check)(Forest *, size_t)) {
  for (uint64_t seed = 0; seed < ROUNDS; seed++) {
    Forest *forest = memory_zeroed(1, sizeof *forest);
    forest->store = game_store_new(&forest->budget);
    forest->random.state = seed;
    for (size_t i = 0; i < TREES; i++) grow_tree(forest, i);
    for (size_t i = 0; i < TREES; i++) check(forest, i);
    assert_false(game_failed(forest->store));
    game_store_free(forest->store);
    free(forest);
  }
}

static const Game *any_value(Forest *forest) {
  return forest->trees[random_below(&forest->random, TREES)].value;
}

static const Game *any_plain(Forest *forest) {
  Random *random = &forest->random;
  Number x = number_of_ratio(random_between(random, -2, 2), 2);
  int64_t ups = random_between(random, -3, 3);
  return game_of_parts(forest->store, x, ups, random_below(random, 9));
}

/* Whether Left, moving first, wins g - h. After her move, Right is to move in it: as Left would be in h
   - g. */
static bool left_wins_first(Forest *forest, size_t g, size_t h) {
  if (forest->left_wins[g][h]) return forest->left_wins[g][h] > 0;
  bool wins = false;
  for (size_t i = 0; i < forest->trees[g].count[SIDE_LEFT]; i++)
    wins |= !left_wins_first(forest, h, forest->trees[g].options[SIDE_LEFT][i]);
  for (size_t i = 0; i < forest->trees[h].count[SIDE_RIGHT]; i++)
    wins |= !left_wins_first(forest, forest->trees[h].options[SIDE_RIGHT][i], g);
  forest->left_wins[g][h] = wins ? 1 : -1;
  return wins;
}

static void check_comparisons(Forest *forest, size_t g) {
  static const GameRelation by_winners[2][2] = {{GAME_EQUAL, GAME_LESS}, {GAME_GREATER, GAME_FUZZY}};
  for (size_t h = 0; h < TREES; h++) {
    const Game *a = forest->trees[g].value, *b = forest->trees[h].value;
    GameRelation played = by_winners[left_wins_first(forest, g, h)][left_wins_first(forest, h, g)];
    assert_int_equal(game_compare(forest->store, a, b), played);
    if (h % 16 == g % 16)
      assert_int_equal(
          game_compare(forest->store, game_subtract(forest->store, a, b), game_of_nimber(forest->store, 0)),
          played);
    assert_int_equal(game_order(a, b) < 0, game_order(b, a) > 0);
    assert_int_equal(game_order(a, b) == 0, a == b);
  }
}

static void check_group_laws(Forest *forest, size_t index) {
  GameStore *store = forest->store;
  const Game *g = forest->trees[index].value, *h = any_value(forest), *plain = any_plain(forest);
  assert_ptr_equal(game_subtract(store, g, g), game_of_nimber(store, 0));
  assert_ptr_equal(game_subtract(store, game_add(store, g, h), h), g);
  assert_ptr_equal(game_subtract(store, game_add(store, g, plain), g), plain);
  assert_int_equal(game_compare(store, g, plain),
                   game_compare(store, game_subtract(store, g, plain), game_of_nimber(store, 0)));
  assert_ptr_equal(game_multiply(store, number_of_small(-3), g),
                   game_negate(store, game_add(store, g, game_add(store, g, g))));
}

/* It is the game of its options, and is born the day after the last of them. */
static void check_options(GameStore *store, const Game *game) {
  GameList options[2] = {0};
  int64_t day = 0;
  for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++)
    for (size_t i = 0; i < game_option_count(store, game, side); i++) {
      const Game *option = game_option(store, game, side, i);
      assert_null(game_option_as_good(store, side_opposite(side), option, game));
      ARRAY_PUSH(&options[side], option);
      if (number_small(game_birthday(option)) >= day) day = number_small(game_birthday(option)) + 1;
    }
  assert_ptr_equal(
      game_of_options(store, options[0].items, options[0].count, options[1].items, options[1].count), game);
  assert_int_equal(number_small(game_birthday(game)), day);
  ARRAY_FREE(&options[0]);
  ARRAY_FREE(&options[1]);
}

static void check_forms(Forest *forest, size_t index) {
  const Game *g = forest->trees[index].value, *plain = any_plain(forest);
  const Game *games[] = {g, plain, game_add(forest->store, g, any_value(forest)),
                         game_switch(forest->store, g), game_switch(forest->store, plain)};
  for (size_t i = 0; i < COUNT_OF(games); i++) {
    Buffer text = {0}, problem = {0};
    game_write_up_to(&text, games[i], 1 << 26);
    if (game_read(forest->store, text.bytes, text.length, &problem, NULL) != games[i])
      fail_msg("%s", text.bytes);
    buffer_free(&text);
    check_options(forest->store, games[i]);
  }
}

/* Cooling by its definition, for a tax below the temperature of the game itself. */
static const Game *cooled(GameStore *store, const Game *game, Number tax) {
  const Thermograph *graph = game_thermograph(store, game);
  if (number_less(graph->temperature, tax)) return game_of_number(store, graph->mean);
  GameList options[2] = {0};
  for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++)
    for (size_t i = 0; i < game_option_count(store, game, side); i++)
      ARRAY_PUSH(&options[side],
                 game_add(store, cooled(store, game_option(store, game, side, i), tax),
                          game_of_number(store, side == SIDE_LEFT ? number_negate(tax) : tax)));
  const Game *result =
      game_of_options(store, options[0].items, options[0].count, options[1].items, options[1].count);
  ARRAY_FREE(&options[0]);
  ARRAY_FREE(&options[1]);
  return result;
}

static void check_heat(Forest *forest, size_t index) {
  GameStore *store = forest->store;
  const Game *g = forest->trees[index].value, *h = any_value(forest), *sum = game_add(store, g, h);
  const Thermograph *graph = game_thermograph(store, sum);
  assert_true(number_equal(graph->mean,
                           number_add(game_thermograph(store, g)->mean, game_thermograph(store, h)->mean)));
  if (number_sign(graph->temperature) < 0) return;
  for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++)
    for (size_t i = 0; i < graph->walls[side].count; i++) {
      Corner corner = graph->walls[side].items[i];
      const Game *cool = cooled(store, sum, corner.tax);
      assert_true(number_is_none(game_as_number(cool)));
      assert_true(number_equal(game_stop(cool, side), corner.stop));
    }
}

static void comparison_agrees_with_play(void **state) {
  (void)state;
  in_random_forests(check_comparisons);
}

static void games_form_a_group(void **state) {
  (void)state;
  in_random_forests(check_group_laws);
}

static void forms_are_canonical_and_read_back(void **state) {
  (void)state;
  in_random_forests(check_forms);
}

static void thermographs_agree_with_cooling(void **state) {
  (void)state;
  in_random_forests(check_heat);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(comparison_agrees_with_play),
      cmocka_unit_test(games_form_a_group),
      cmocka_unit_test(forms_are_canonical_and_read_back),
      cmocka_unit_test(thermographs_agree_with_cooling),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
