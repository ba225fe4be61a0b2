#include "runtime/solve/minimax/search.h"
#include "runtime/solve/minimax/solver.h"
#include "tests/helpers/minimax_space.h"
#include "tests/helpers/testing.h"

typedef struct Fixture {
  ToyGame game;
  Budget budget;
  SolveContext context;
  MinimaxSolver solver;
} Fixture;

static const Word root = 0;

static int set_up(void **state) {
  Fixture *fixture = *state = memory_zeroed(1, sizeof *fixture);
  fixture->game.node_count = TOY_MOST_NODES;
  for (size_t id = 0; id < TOY_MOST_NODES; id++) fixture->game.nodes[id].amount = NUMBER_ZERO;
  fixture->context = solve_context_start(toy_space(&fixture->game), &fixture->budget);
  fixture->solver = minimax_solver_new(fixture->context.space);
  return 0;
}

static int tear_down(void **state) {
  Fixture *fixture = *state;
  minimax_solver_free(&fixture->solver);
  solve_context_free(&fixture->context);
  free(fixture);
  return 0;
}

/* NUMBER_NONE after a failure. */
static Number solve(Fixture *fixture) {
  Number value;
  toy_space(&fixture->game);
  return minimax_value(&fixture->solver, &fixture->context, &root, &value) ? value : NUMBER_NONE;
}

static void the_trace_shows_a_cut_off(void **state) {
  Fixture *fixture = *state;
  const int64_t leaves[] = {3, 12, 8, 2, 4, 6, 14, 5, 2};
  for (Word i = 0; i < 9; i++) {
    if (i < 3) toy_add_move(&fixture->game, root, 1 + i, 0);
    toy_add_move(&fixture->game, 1 + i / 3, 4 + i, 0);
    fixture->game.nodes[1 + i / 3].mover = PLAYER_RIGHT;
    fixture->game.nodes[4 + i].amount = number_of_int(leaves[i]);
  }
  Request request = {.method = METHOD_ALPHA_BETA,
                     .most_rows = 6,
                     .search.depth = 2,
                     .alpha = NUMBER_MINUS_INFINITY,
                     .beta = NUMBER_INFINITY};
  Result result = {0};
  assert_true(searcher_solve(&fixture->context, &root, request, &result));
  assert_int_equal(number_small(result.lower), 3);
  assert_int_equal(result.count.leaves, 7);
  assert_int_equal(result.trace.count, 6);
  const AlphaBetaVisit *cut = &ARRAY_LAST(&result.trace);
  assert_true(cut->level == 1 && cut->move == 1 && cut->tried == 1 && cut->move_count == 3);
  assert_int_equal(number_small(cut->alpha), 3);
  assert_int_equal(number_small(cut->last_beta), 2);
  result_free(&result);
}

static void the_winner_hurries_and_the_loser_delays(void **state) {
  Fixture *fixture = *state;
  const Word steps[][2] = {{0, 0}, {0, 4}, {0, 1}, {4, 1}, {1, 3}, {1, 2}, {2, 3}};
  for (size_t i = 0; i < COUNT_OF(steps); i++) toy_add_move(&fixture->game, steps[i][0], steps[i][1], 0);
  fixture->game.nodes[1].mover = PLAYER_RIGHT;
  fixture->game.nodes[3].amount = NUMBER_ONE;
  uint32_t length;
  size_t move;
  assert_true(minimax_length(&fixture->solver, &fixture->context, &root, &length));
  assert_true(minimax_choice(&fixture->solver, &fixture->context, &root, &move));
  assert_int_equal(length, 3);
  assert_int_equal(move, 2);
}

static void a_loser_goes_round_for_ever(void **state) {
  Fixture *fixture = *state;
  toy_add_move(&fixture->game, 0, 0, 0);
  toy_add_branch(&fixture->game, 0, 2, -1);
  toy_add_move(&fixture->game, 0, 1, 0);
  toy_add_move(&fixture->game, 1, 0, 0);
  assert_true(number_equal(solve(fixture), NUMBER_ZERO));
}

static void a_reward_on_a_cycle_is_shown(void **state) {
  Fixture *fixture = *state;
  toy_add_move(&fixture->game, 0, 1, 0);
  toy_add_move(&fixture->game, 1, 2, 5);
  toy_add_move(&fixture->game, 2, 0, 0);
  assert_true(number_is_none(solve(fixture)));
  assert_int_equal(fixture->context.fault, FAULT_REWARD_ON_CYCLE);
  const Word cycle[] = {1, 2, 0, 1};
  assert_int_equal(fixture->context.cycle.count, COUNT_OF(cycle));
  assert_memory_equal(fixture->context.cycle.items, cycle, sizeof cycle);
}

static void chance_cannot_weigh_inf_against_minus_inf(void **state) {
  Fixture *fixture = *state;
  toy_add_move(&fixture->game, 0, 1, 0);
  toy_add_branch(&fixture->game, 0, 2, 0);
  fixture->game.nodes[1].amount = NUMBER_INFINITY;
  fixture->game.nodes[2].amount = NUMBER_MINUS_INFINITY;
  for (int prunes = 0; prunes < 2; prunes++) {
    fixture->solver.is_large = prunes;
    assert_true(number_is_none(solve(fixture)));
    assert_int_equal(fixture->context.failure, FAILURE_SOLVER);
    assert_int_equal(fixture->context.fault, FAULT_INFINITIES_CLASH);
  }
}

static void an_interrupted_search_spoils_no_later_one(void **state) {
  Fixture *fixture = *state;
  for (Word id = 0; id < 9; id++) toy_add_move(&fixture->game, id, id + 1, 1);
  fixture->solver.is_large = true;
  fixture->budget = (Budget){.until_poll = 7, .overrun = OVERRUN_TIME};
  assert_true(number_is_none(solve(fixture)));
  assert_int_equal(fixture->context.failure, FAILURE_BUDGET);
  fixture->budget = (Budget){0};
  assert_true(number_equal(solve(fixture), number_of_int(9)));
  assert_false(fixture->solver.pruning.gave_up);
}

#define WITH_FIXTURE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {WITH_FIXTURE(the_trace_shows_a_cut_off),
                                     WITH_FIXTURE(the_winner_hurries_and_the_loser_delays),
                                     WITH_FIXTURE(a_loser_goes_round_for_ever),
                                     WITH_FIXTURE(a_reward_on_a_cycle_is_shown),
                                     WITH_FIXTURE(chance_cannot_weigh_inf_against_minus_inf),
                                     WITH_FIXTURE(an_interrupted_search_spoils_no_later_one)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
