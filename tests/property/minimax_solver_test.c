/* The exact solver against a brute force over both players' positional strategies. */
#include "runtime/solve/minimax/solver.h"
#include "tests/helpers/minimax_space.h"
#include "tests/helpers/testing.h"

#include <math.h>

enum { MOST = 10 };

typedef size_t Choices[MOST];
typedef double Values[MOST];

/* The expected total of 2^30 steps, by squaring the chain; terminal nodes pay once and lead nowhere. */
static void play_out(const ToyGame *game, const Choices choices, Values values) {
  size_t n = game->node_count;
  double chain[MOST][MOST] = {{0}};
  for (size_t i = 0; i < n; i++) {
    const ToyNode *node = &game->nodes[i];
    const ToyMove *move = &node->moves[choices[i]];
    values[i] = node->move_count ? 0 : number_to_double(node->amount);
    for (size_t b = 0; b < move->branch_count; b++) {
      values[i] += number_to_double(move->reward[b]) / (double)move->branch_count;
      chain[i][move->to[b]] += 1 / (double)move->branch_count;
    }
  }
  for (int round = 0; round < (game->space.simple ? 4 : 30); round++) {
    double squared[MOST][MOST] = {{0}};
    Values later = {0};
    for (size_t i = 0; i < n; i++)
      for (size_t j = 0; j < n; j++) {
        if (chain[i][j] < 1e-30) continue;
        later[i] += chain[i][j] * values[j];
        for (size_t k = 0; k < n; k++) squared[i][k] += chain[i][j] * chain[j][k];
      }
    for (size_t i = 0; i < n; i++) values[i] += later[i];
    memcpy(chain, squared, sizeof chain);
  }
}

static bool next_strategy(const ToyGame *game, Player player, Choices choices) {
  for (size_t i = 0; i < game->node_count; i++) {
    if (game->nodes[i].mover != player) continue;
    if (++choices[i] < game->nodes[i].move_count) return true;
    choices[i] = 0;
  }
  return false;
}

/* What `replier` gets at best against the other's strategy in `fixed`. */
static void best_reply(const ToyGame *game, Player replier, const Choices fixed, Values best) {
  Choices choices;
  for (size_t i = 0; i < game->node_count; i++) {
    choices[i] = game->nodes[i].mover == replier ? 0 : fixed[i];
    best[i] = replier == PLAYER_LEFT ? -INFINITY : INFINITY;
  }
  do {
    Values values;
    play_out(game, choices, values);
    for (size_t i = 0; i < game->node_count; i++)
      best[i] = replier == PLAYER_LEFT ? fmax(best[i], values[i]) : fmin(best[i], values[i]);
  } while (next_strategy(game, replier, choices));
}

static void assert_near(double found, double expected) {
  assert_true(found == expected || fabs(found - expected) < 1e-7);
}

static void check_moves(MinimaxSolver *solver, SolveContext *context, Word id, const Values values) {
  const ToyNode *node = &((const ToyGame *)context->space->context)->nodes[id];
  Expansion expansion = {0};
  Ordinals best = {0};
  assert_true(minimax_best(solver, context, &id, &expansion, &best));
  size_t listed = 0;
  for (size_t m = 0; m < node->move_count; m++) {
    const ToyMove *move = &node->moves[m];
    double expected = 0;
    for (size_t b = 0; b < move->branch_count; b++)
      expected += (number_to_double(move->reward[b]) + values[move->to[b]]) / (double)move->branch_count;
    Number worth;
    assert_true(minimax_move_value(solver, context, &id, m, &worth));
    assert_near(number_to_double(worth), expected);
    number_release(worth);
    if (expected != values[id] && !(fabs(expected - values[id]) < 1e-9)) continue;
    assert_true(listed < best.count && best.items[listed] == m);
    listed++;
  }
  assert_int_equal(listed, best.count);
  ARRAY_FREE(&best);
  expansion_free(&expansion);
}

/* Without chance, the choices lead to an end in just the promised number of steps. */
static void check_length(const ToyGame *game, const Choices choices, Word id, uint32_t length) {
  uint32_t steps = 0;
  for (; game->nodes[id].move_count && steps <= MOST; steps++) id = game->nodes[id].moves[choices[id]].to[0];
  if (length < GAME_LENGTH_ENDLESS)
    assert_int_equal(steps, length);
  else
    assert_true(steps > MOST);
}

/* If neither player can gain against the other's choices, those choices and the values are right. */
static void check_game(ToyGame *game, size_t small_game, Word first) {
  Budget budget = {0};
  SolveContext context = solve_context_start(toy_space(game), &budget);
  MinimaxSolver solver = minimax_solver_new(context.space);
  solver.small_game = small_game;
  Values values, left_reply, right_reply;
  Choices choices = {0};
  uint32_t lengths[MOST];
  for (size_t i = 0; i < game->node_count; i++) {
    Word id = (first + i) % game->node_count;
    Number value;
    assert_true(minimax_value(&solver, &context, &id, &value));
    values[id] = number_to_double(value);
    number_release(value);
    assert_true(minimax_length(&solver, &context, &id, &lengths[id]));
    if (game->nodes[id].move_count) assert_true(minimax_choice(&solver, &context, &id, &choices[id]));
  }
  best_reply(game, PLAYER_LEFT, choices, left_reply);
  best_reply(game, PLAYER_RIGHT, choices, right_reply);
  for (Word id = 0; id < game->node_count; id++) {
    assert_near(values[id], left_reply[id]);
    assert_near(values[id], right_reply[id]);
    check_moves(&solver, &context, id, values);
    if (game->space.simple) check_length(game, choices, id, lengths[id]);
  }
  minimax_solver_free(&solver);
  solve_context_free(&context);
}

static void check_games(ToyShape shape, int count) {
  Random random = {2024};
  ToyGame game;
  for (int i = 0; i < count; i++) {
    shape.node_count = (size_t)random_between(&random, 3, MOST);
    toy_randomize(&game, &random, shape);
    check_game(&game, i % 2 ? 0 : MINIMAX_SMALL_GAME, i % 3 ? 0 : random_below(&random, shape.node_count));
  }
}

static void without_cycles(void **state) {
  (void)state;
  check_games((ToyShape){.most_moves = 3}, 1000);
  check_games((ToyShape){.most_moves = 3, .infinities = true}, 500);
  check_games((ToyShape){.most_moves = 3, .chance = true}, 500);
}

static void with_cycles(void **state) {
  (void)state;
  check_games((ToyShape){.most_moves = 3, .cycles = true}, 3000);
  check_games((ToyShape){.most_moves = 3, .cycles = true, .infinities = true}, 500);
}

static void with_chance_in_cycles(void **state) {
  (void)state;
  check_games((ToyShape){.most_moves = 3, .cycles = true, .chance = true}, 3000);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(without_cycles), cmocka_unit_test(with_cycles),
                                     cmocka_unit_test(with_chance_in_cycles)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
