/* The solvers of impartial and partizan games, on random small games, against playing them out. */
#include "runtime/solve/combinatorial/games.h"
#include "runtime/solve/combinatorial/win_search.h"
#include "support/random.h"
#include "tests/helpers/testing.h"

enum { NODES = 9, MOST_MOVES = 4, GAMES = 300, LONGEST_STRIDE = 64 };

typedef struct Choice {
  Player player;
  uint32_t part_count;
  Word parts[2];
} Choice;

typedef struct Rules {
  bool partizan, misere;
  size_t counts[NODES];
  Choice choices[NODES][MOST_MOVES];
  Space space;
  Budget budget;
  SolveContext context;
} Rules;

static void add_choice(Expansion *expansion, Choice choice) {
  ARRAY_PUSH(&expansion->moves, {(uint32_t)expansion->move_count++, choice.player});
  ARRAY_PUSH(
      &expansion->outcomes,
      {.size = 1, .first_part = (uint32_t)expansion->successors.count, .part_count = choice.part_count});
  for (size_t i = 0; i < choice.part_count; i++) ARRAY_PUSH(&expansion->successors, choice.parts[i]);
}

static bool expand(void *context, const Word *state, Expansion *expansion) {
  const Rules *rules = context;
  for (size_t i = 0; i < rules->counts[*state]; i++) add_choice(expansion, rules->choices[*state][i]);
  return true;
}

/* With cycles a move has at most one part; without, its parts are smaller, also together. */
static Choice random_choice(Random *random, Word node, bool cycles) {
  if (cycles)
    return (Choice){.part_count = random_below(random, 9) > 0, .parts = {random_below(random, NODES)}};
  Choice choice = {.part_count = (uint32_t)random_below(random, 3)};
  choice.parts[0] = random_below(random, node);
  choice.parts[1] = random_below(random, node - choice.parts[0]);
  return choice;
}

static void make_rules(Rules *rules, uint64_t seed, bool partizan, bool cycles) {
  Random random = {seed};
  *rules = (Rules){.partizan = partizan, .space = {.words = 1, .context = rules, .expand = expand}};
  rules->context = solve_context_start(&rules->space, &rules->budget);
  for (Word node = 1; node < NODES; node++) {
    size_t count = rules->counts[node] = random_below(&random, MOST_MOVES + 1);
    size_t lefts = partizan ? random_below(&random, count + 1) : count;
    for (size_t i = 0; i < count; i++) {
      rules->choices[node][i] = random_choice(&random, node, cycles);
      rules->choices[node][i].player = i < lefts ? PLAYER_LEFT : PLAYER_RIGHT;
    }
  }
}

static bool may_take(const Rules *rules, Player mover, const Choice *choice) {
  return !rules->partizan || choice->player == mover;
}

/* Plays out a sum in which each node is present `heaps[node]` times. */
static bool mover_wins(const Rules *rules, int *heaps, int matches, Player mover) {
  for (int left = 0; left < matches; left++)
    if (!mover_wins(rules, heaps, left, !mover)) return true;
  for (size_t node = 0; node < NODES; node++)
    for (size_t i = 0; heaps[node] && i < rules->counts[node]; i++) {
      const Choice *choice = &rules->choices[node][i];
      if (!may_take(rules, mover, choice)) continue;
      int after[NODES];
      memcpy(after, heaps, sizeof after);
      after[node]--;
      for (size_t k = 0; k < choice->part_count; k++) after[choice->parts[k]]++;
      if (!mover_wins(rules, after, matches, !mover)) return true;
    }
  return false;
}

static void a_sum_is_the_nim_heap_of_its_grundy_number(void **state) {
  (void)state;
  for (uint64_t seed = 0; seed < GAMES; seed++) {
    Rules rules;
    make_rules(&rules, seed, false, false);
    Grundy grundy = {0};
    for (Word a = 0; a < NODES; a++) {
      Word b = (a + seed) % NODES;
      uint32_t x, y;
      assert_true(grundy_solve(&grundy, &rules.context, &b, &y));
      assert_true(grundy_solve(&grundy, &rules.context, &a, &x));
      int heaps[NODES] = {0};
      heaps[a]++;
      heaps[b]++;
      assert_false(mover_wins(&rules, heaps, (int)(x ^ y), PLAYER_LEFT));
    }
    grundy_free(&grundy);
    solve_context_free(&rules.context);
  }
}

static void a_partizan_sum_has_the_outcome_of_its_value(void **state) {
  (void)state;
  for (uint64_t seed = 0; seed < GAMES; seed++) {
    Rules rules;
    make_rules(&rules, seed, true, false);
    GameStore *store = game_store_new(&rules.budget);
    Partizan partizan = {.store = store};
    for (Word a = 0; a < NODES; a++) {
      Word b = (a + seed) % NODES;
      const Game *x, *y;
      assert_true(partizan_solve(&partizan, &rules.context, &b, &y));
      assert_true(partizan_solve(&partizan, &rules.context, &a, &x));
      int heaps[NODES] = {0};
      heaps[a]++;
      heaps[b]++;
      GameRelation outcome = game_compare(store, game_add(store, x, y), game_of_nimber(store, 0));
      assert_int_equal(mover_wins(&rules, heaps, 0, PLAYER_LEFT),
                       outcome == GAME_GREATER || outcome == GAME_FUZZY);
      assert_int_equal(mover_wins(&rules, heaps, 0, PLAYER_RIGHT),
                       outcome == GAME_LESS || outcome == GAME_FUZZY);
    }
    partizan_free(&partizan);
    game_store_free(store);
    solve_context_free(&rules.context);
  }
}

/* What can be forced in one move more than `known` allows for. */
static GameOutcome fate_in_one_more(const Rules *rules, GameOutcome known[NODES][2], Word node,
                                    Player mover) {
  GameOutcome ending = rules->misere ? GAME_WIN : GAME_LOSS, outcome = GAME_LOSS;
  bool stuck = true;
  for (size_t i = 0; i < rules->counts[node]; i++) {
    const Choice *choice = &rules->choices[node][i];
    if (!may_take(rules, mover, choice)) continue;
    stuck = false;
    GameOutcome after = known[choice->part_count ? choice->parts[0] : 0][!mover]; /* node 0 has no moves */
    if (after == GAME_LOSS) return GAME_WIN;
    if (after == GAME_DRAW) outcome = GAME_DRAW;
  }
  return stuck ? ending : outcome;
}

static void deepen(const Rules *rules, OutcomeDistance distances[NODES][2]) {
  GameOutcome known[NODES][2], next[NODES][2];
  for (Word node = 0; node < NODES; node++)
    for (Player mover = PLAYER_LEFT; mover <= PLAYER_RIGHT; mover++)
      known[node][mover] = distances[node][mover].outcome = GAME_DRAW;
  for (uint32_t moves = 0; moves <= 2 * NODES; moves++) {
    for (Word node = 0; node < NODES; node++)
      for (Player mover = PLAYER_LEFT; mover <= PLAYER_RIGHT; mover++) {
        next[node][mover] = fate_in_one_more(rules, known, node, mover);
        if (next[node][mover] != known[node][mover])
          distances[node][mover] = (OutcomeDistance){next[node][mover], moves};
      }
    memcpy(known, next, sizeof known);
  }
}

static void retrograde_analysis_agrees_with_deepening(void **state) {
  (void)state;
  for (uint64_t seed = 0; seed < 8 * GAMES; seed++) {
    Rules rules;
    make_rules(&rules, seed, seed & 1, true);
    rules.misere = seed & 2;
    OutcomeDistance expected[NODES][2] = {0}, distance;
    deepen(&rules, expected);
    Retrograde retrograde = {.partizan = rules.partizan, .misere = rules.misere};
    for (Word node = 0; node < NODES; node++)
      for (Player mover = PLAYER_LEFT; mover <= PLAYER_RIGHT; mover++) {
        assert_true(retrograde_solve(&retrograde, &rules.context, &node, mover, &distance));
        assert_int_equal(distance.outcome, expected[node][mover].outcome);
        assert_int_equal(distance.moves, expected[node][mover].moves);
      }
    retrograde_free(&retrograde);
    solve_context_free(&rules.context);
  }
}

static bool value_by_forms(void *partizan, SolveContext *context, const Word *state, const Game **value) {
  return partizan_solve(partizan, context, state, value);
}

static bool value_by_grundy(void *partizan, SolveContext *context, const Word *state, const Game **value) {
  Grundy grundy = {0};
  uint32_t heap = 0;
  bool solved = grundy_solve(&grundy, context, state, &heap);
  grundy_free(&grundy);
  *value = solved ? game_of_nimber(((Partizan *)partizan)->store, heap) : NULL;
  return solved;
}

/* It has the first turn, which it would not have in so small a game. */
static WinSearch eager_search(const Rules *rules, Partizan *values) {
  return (WinSearch){.store = values->store,
                     .partizan = rules->partizan,
                     .misere = rules->misere,
                     .value = rules->partizan ? value_by_forms : value_by_grundy,
                     .owner = values,
                     .turn_left = UINT32_MAX};
}

static void assert_winning_moves(const Rules *rules, Word node, Player mover, const Ordinals *best) {
  size_t wins = 0;
  for (uint32_t i = 0; i < rules->counts[node]; i++) {
    const Choice *choice = &rules->choices[node][i];
    int heaps[NODES] = {0};
    for (size_t k = 0; k < choice->part_count; k++) heaps[choice->parts[k]]++;
    if (!may_take(rules, mover, choice) || mover_wins(rules, heaps, 0, !mover)) continue;
    assert_true(wins < best->count && best->items[wins] == i);
    wins++;
  }
  assert_int_equal(wins, best->count);
}

static void the_search_for_a_win_agrees_with_playing_out(void **state) {
  (void)state;
  for (uint64_t seed = 0; seed < 4 * GAMES; seed++) {
    Rules rules;
    make_rules(&rules, seed, seed & 1, false);
    Partizan values = {.store = game_store_new(&rules.budget)};
    WinSearch search = eager_search(&rules, &values);
    for (Word node = NODES; node-- > 0;)
      for (Player mover = PLAYER_LEFT; mover <= PLAYER_RIGHT; mover++) {
        int heaps[NODES] = {0};
        heaps[node]++;
        Result result = {0}, moves = {0};
        assert_true(win_search_solve(&search, &rules.context, &node, (Request){.mover = mover}, &result));
        assert_true(win_search_solve(&search, &rules.context, &node,
                                     (Request){.wants = WANT_BEST, .mover = mover}, &moves));
        assert_true(result.exact && moves.exact);
        assert_int_equal(result.outcome.outcome == GAME_WIN, mover_wins(&rules, heaps, 0, mover));
        assert_winning_moves(&rules, node, mover, &moves.best);
        result_free(&moves);
      }
    win_search_free(&search);
    partizan_free(&values);
    game_store_free(values.store);
    solve_context_free(&rules.context);
  }
}

static void among_cycles_the_search_is_right_or_gives_no_answer(void **state) {
  (void)state;
  size_t answers = 0, refusals = 0;
  for (uint64_t seed = 0; seed < 8 * GAMES; seed++) {
    Rules rules;
    make_rules(&rules, seed, seed & 1, true);
    rules.misere = !rules.partizan && seed & 2;
    OutcomeDistance expected[NODES][2] = {0};
    deepen(&rules, expected);
    Partizan values = {.store = game_store_new(&rules.budget)};
    WinSearch search = eager_search(&rules, &values);
    for (Word node = 0; node < NODES; node++) {
      Result result = {0};
      assert_true(win_search_solve(&search, &rules.context, &node, (Request){0}, &result));
      if (result.exact) assert_int_equal(result.outcome.outcome, expected[node][PLAYER_LEFT].outcome);
      answers += result.exact;
      refusals += !result.exact;
    }
    win_search_free(&search);
    partizan_free(&values);
    game_store_free(values.store);
    solve_context_free(&rules.context);
  }
  assert_true(answers > 8 * GAMES && refusals > GAMES);
}

static void assert_is_play(const Rules *rules, const StateList *trail) {
  for (size_t at = 1; at < trail->count; at++) {
    bool found = false;
    for (size_t i = 0; i < rules->counts[trail->items[at - 1]]; i++)
      found |= rules->choices[trail->items[at - 1]][i].parts[0] == trail->items[at];
    assert_true(found);
  }
}

static void a_cycle_is_shown(void **state) {
  (void)state;
  size_t cycles = 0;
  for (uint64_t seed = 0; seed < GAMES; seed++) {
    Rules rules;
    make_rules(&rules, seed, false, true);
    Grundy grundy = {0};
    const SolveContext *context = &rules.context;
    uint32_t number;
    for (Word node = 0; node < NODES; node++) {
      if (grundy_solve(&grundy, &rules.context, &node, &number)) continue;
      cycles++;
      assert_true(context->failure == FAILURE_SOLVER && context->cycle.count >= 2);
      assert_int_equal(context->way.items[0], node);
      assert_int_equal(ARRAY_LAST(&context->way), context->cycle.items[0]);
      assert_int_equal(ARRAY_LAST(&context->cycle), context->cycle.items[0]);
      assert_is_play(&rules, &context->way);
      assert_is_play(&rules, &context->cycle);
    }
    grundy_free(&grundy);
    solve_context_free(&rules.context);
  }
  assert_true(cycles > GAMES);
}

/* The state counts up to a goal, by 1 to LONGEST_STRIDE at a time: the stack is as deep as can be. */
static bool expand_race(void *context, const Word *state, Expansion *expansion) {
  for (Word next = *state + 1; next <= *state + LONGEST_STRIDE && next <= *(Word *)context; next++)
    add_choice(expansion, (Choice){.part_count = 1, .parts = {next}});
  return true;
}

static void long_games_need_not_keep_their_moves(void **state) {
  (void)state;
  Word goal = 40000, start = 0;
  Space space = {.words = 1, .context = &goal, .expand = expand_race};
  Budget budget = {0};
  SolveContext context = solve_context_start(&space, &budget);
  Grundy grundy = {0};
  uint32_t number;
  assert_true(grundy_solve(&grundy, &context, &start, &number));
  assert_int_equal(number, goal % (LONGEST_STRIDE + 1));
  assert_in_range(context.expansions, goal + 2, 2 * goal);
  grundy_free(&grundy);
  solve_context_free(&context);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_sum_is_the_nim_heap_of_its_grundy_number),
      cmocka_unit_test(a_partizan_sum_has_the_outcome_of_its_value),
      cmocka_unit_test(retrograde_analysis_agrees_with_deepening),
      cmocka_unit_test(the_search_for_a_win_agrees_with_playing_out),
      cmocka_unit_test(among_cycles_the_search_is_right_or_gives_no_answer),
      cmocka_unit_test(a_cycle_is_shown),
      cmocka_unit_test(long_games_need_not_keep_their_moves),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
