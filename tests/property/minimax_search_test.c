/* Every searcher against plain minimax. */
#include "runtime/solve/minimax/search.h"
#include "runtime/solve/minimax/solver.h"
#include "tests/helpers/minimax_space.h"
#include "tests/helpers/testing.h"

enum { DEEPEST = TOY_MOST_NODES };

typedef struct Trial {
  Random random;
  ToyGame game;
  SolveContext context;
  size_t depth;
  Number plain[DEEPEST + 1][TOY_MOST_NODES]; /* by depth and node */
} Trial;

static const Word root = 0;

static Number plain_worth(const Trial *trial, const ToyMove *move, size_t depth) {
  Number sum = NUMBER_ZERO;
  for (size_t b = 0; b < move->branch_count; b++) {
    number_replace(&sum, number_add(sum, move->reward[b]));
    number_replace(&sum, number_add(sum, trial->plain[depth - 1][move->to[b]]));
  }
  number_replace(&sum, number_divide(sum, number_of_int((int64_t)move->branch_count)));
  return sum;
}

static void plain_minimax(Trial *trial) {
  for (size_t depth = 0; depth <= trial->depth; depth++)
    for (size_t id = 0; id < trial->game.node_count; id++) {
      const ToyNode *node = &trial->game.nodes[id];
      Number *best = &trial->plain[depth][id];
      number_replace(best, node->amount);
      for (size_t m = 0; depth && m < node->move_count; m++) {
        Number worth = plain_worth(trial, &node->moves[m], depth);
        if (!m || player_prefers(node->mover, worth, *best)) number_replace(best, number_retain(worth));
        number_release(worth);
      }
    }
}

static Number search_within(Trial *trial, Number alpha, Number beta, SearchCount *count) {
  Result result = {0};
  Request request = {.method = METHOD_ALPHA_BETA, .search.depth = trial->depth, .alpha = alpha, .beta = beta};
  assert_true(searcher_solve(&trial->context, &root, request, &result));
  Number value = number_retain(result.lower);
  *count = result.count;
  result_free(&result);
  return value;
}

static void check_window(Trial *trial) {
  Number alpha = number_of_ratio(random_between(&trial->random, -8, 6), 2);
  Number beta = number_add(alpha, number_of_ratio(random_between(&trial->random, 1, 8), 2));
  Number truth = trial->plain[trial->depth][root], found;
  SearchCount count = {0};
  found = search_within(trial, alpha, beta, &count);
  if (!number_less(alpha, truth))
    assert_true(!number_less(alpha, found) && !number_less(found, truth));
  else if (!number_less(truth, beta))
    assert_true(!number_less(found, beta) && !number_less(truth, found));
  else
    assert_true(number_equal(found, truth));
  number_release(found);
}

static Number search_with(Trial *trial, SearcherSettings settings, SearchCount *count) {
  Result result = {0};
  assert_true(searcher_solve(&trial->context, &root, (Request){.search = settings}, &result));
  Number value = number_retain(result.lower);
  *count = result.count;
  result_free(&result);
  return value;
}

static void check_heuristics(Trial *trial) {
  Number truth = trial->plain[trial->depth][root], found, random_truth = NUMBER_NONE;
  SearchCount textbook = {0};
  found = search_within(trial, NUMBER_MINUS_INFINITY, NUMBER_INFINITY, &textbook);
  assert_true(number_equal(found, truth));
  number_release(found);
  for (unsigned heuristics = 0; heuristics <= SEARCHER_ALL; heuristics++) {
    SearcherSettings settings = {.depth = trial->depth, .heuristics = heuristics, .seed = 7};
    SearchCount count = {0};
    found = search_with(trial, settings, &count);
    assert_true(number_equal(found, truth));
    number_release(found);
    if (!heuristics) assert_memory_equal(&count, &textbook, sizeof count);

    settings.random_estimate = true;
    found = search_with(trial, settings, &count);
    assert_true(!heuristics || number_equal(found, random_truth));
    number_replace(&random_truth, found);
  }
  number_release(random_truth);
}

/* Of two moves, the better at the greatest depth where they differ. */
static bool outranks(const Trial *trial, size_t a, size_t b) {
  const ToyNode *node = &trial->game.nodes[root];
  int order = 0;
  for (size_t depth = trial->depth; depth && !order; depth--) {
    Number x = plain_worth(trial, &node->moves[a], depth), y = plain_worth(trial, &node->moves[b], depth);
    order = number_compare(x, y);
    number_release(x);
    number_release(y);
  }
  return node->mover == PLAYER_LEFT ? order > 0 : order < 0;
}

static void check_move(Trial *trial) {
  if (!trial->depth) return;
  size_t expected = 0;
  for (size_t m = 1; m < trial->game.nodes[root].move_count; m++)
    if (outranks(trial, m, expected)) expected = m;
  for (unsigned heuristics = 0; heuristics <= SEARCHER_ALL; heuristics++) {
    SearcherSettings settings = {.depth = trial->depth, .heuristics = heuristics};
    Result result = {0};
    assert_true(
        searcher_solve(&trial->context, &root, (Request){.wants = WANT_CHOICE, .search = settings}, &result));
    assert_int_equal(result.choice, expected);
    result_free(&result);
  }
}

static void check_pruning_solver(Trial *trial) {
  MinimaxSolver solver = minimax_solver_new(trial->context.space);
  solver.small_game = 0;
  for (Word id = 0; id < trial->game.node_count; id++) {
    Number found;
    assert_true(minimax_value(&solver, &trial->context, &id, &found));
    assert_true(number_equal(found, trial->plain[DEEPEST][id]));
    number_release(found);
  }
  assert_false(solver.pruning.gave_up);
  minimax_solver_free(&solver);
}

static void run_trials(void (*check)(Trial *), bool to_the_end) {
  Trial *trial = memory_zeroed(1, sizeof *trial);
  Budget budget = {0};
  for (int i = 0; i < 600; i++) {
    ToyShape shape = {TOY_MOST_NODES, TOY_MOST_MOVES, !to_the_end && i % 2, i % 3 == 0, i % 3 == 1};
    toy_randomize(&trial->game, &trial->random, shape);
    trial->context = solve_context_start(toy_space(&trial->game), &budget);
    trial->depth = to_the_end ? DEEPEST : random_below(&trial->random, shape.chance ? 5 : 8);
    plain_minimax(trial);
    check(trial);
    solve_context_free(&trial->context);
  }
  for (size_t depth = 0; depth <= DEEPEST; depth++)
    for (size_t id = 0; id < TOY_MOST_NODES; id++) number_release(trial->plain[depth][id]);
  free(trial);
}

static void alphabeta_is_exact_inside_its_window_and_a_bound_outside(void **state) {
  (void)state;
  run_trials(check_window, false);
}

static void no_heuristic_changes_the_value(void **state) {
  (void)state;
  run_trials(check_heuristics, false);
}

static void no_heuristic_changes_the_move(void **state) {
  (void)state;
  run_trials(check_move, false);
}

static void bounds_in_the_table_change_no_value(void **state) {
  (void)state;
  run_trials(check_pruning_solver, true);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(alphabeta_is_exact_inside_its_window_and_a_bound_outside),
      cmocka_unit_test(no_heuristic_changes_the_value), cmocka_unit_test(no_heuristic_changes_the_move),
      cmocka_unit_test(bounds_in_the_table_change_no_value)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
