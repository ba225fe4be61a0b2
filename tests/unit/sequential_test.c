/* The methods for models without nature, on spaces too large or too odd for random graphs. */
#include "runtime/solve/graph/explorer.h"
#include "runtime/solve/paths/plan.h"
#include "tests/helpers/graph_space.h"
#include "tests/helpers/testing.h"

typedef struct Fixture {
  Budget budget;
  SolveContext context;
  PathSolver *solver;
} Fixture;

static void fixture_open(Fixture *fixture, Space *space, bool never_negative, Method method) {
  *fixture =
      (Fixture){.solver = path_solver_new(space, NULL, never_negative ? NUMBER_ZERO : NUMBER_NONE, method)};
  fixture->context = solve_context_start(space, &fixture->budget);
}

static void fixture_close(Fixture *fixture) {
  solve_context_free(&fixture->context);
  path_solver_free(fixture->solver);
}

static void assert_value(Fixture *fixture, Word start, Number expected, Method method) {
  Number value;
  assert_true(path_value(fixture->solver, &fixture->context, &start, &value));
  assert_true(number_equal(value, expected));
  assert_int_equal(fixture->solver->stats.method, method);
  number_release(value);
  number_release(expected);
}

static void add_move(Expansion *expansion, Word to, int64_t amount) {
  ARRAY_PUSH(&expansion->successors, to);
  ARRAY_PUSH(&expansion->amounts, number_of_small(amount));
  expansion->move_count++;
}

static Space simple_space(void *context, bool (*expand)(void *, const Word *, Expansion *)) {
  return (Space){.words = 1,
                 .simple = true,
                 .objective = {TOTAL_SUM, NUMBER_ONE, NUMBER_ZERO},
                 .context = context,
                 .expand = expand};
}

/* ---- A line: one down for the price in the context, or two down for three times that ---- */

static bool expand_line(void *context, const Word *state, Expansion *expansion) {
  int64_t price = *(const int64_t *)context;
  expansion->terminal = !*state;
  if (*state > 1) add_move(expansion, *state - 2, 3 * price);
  if (*state > 0) add_move(expansion, *state - 1, price);
  return true;
}

static void backward_induction_goes_a_million_deep(void **state) {
  (void)state;
  enum { LENGTH = 1000000 };
  Space space = simple_space(&(int64_t){1}, expand_line);
  space.finite = true;
  space.key_count = LENGTH + 1;
  Fixture fixture;
  fixture_open(&fixture, &space, true, METHOD_AUTOMATIC);
  assert_value(&fixture, LENGTH, number_of_int(LENGTH), METHOD_BACKWARD_INDUCTION);
  uint64_t expansions = fixture.context.expansions;
  assert_value(&fixture, LENGTH / 2, number_of_int(LENGTH / 2), METHOD_BACKWARD_INDUCTION);
  assert_int_equal(fixture.context.expansions, expansions);
  fixture_close(&fixture);
}

static void totals_pass_every_word_size_exactly(void **state) {
  (void)state;
  enum { LENGTH = 3000 };
  const int64_t prices[] = {1 << 20, NUMBER_SMALL_MAX / 3};
  for (size_t i = 0; i < COUNT_OF(prices); i++) {
    int64_t price = prices[i];
    Space space = simple_space(&price, expand_line);
    space.key_count = LENGTH + 1;
    Fixture fixture;
    fixture_open(&fixture, &space, false, METHOD_AUTOMATIC);
    assert_value(&fixture, LENGTH, number_multiply(number_of_int(price), number_of_int(LENGTH)),
                 METHOD_BACKWARD_INDUCTION);
    fixture_close(&fixture);
  }
}

static void a_near_goal_needs_few_states(void **state) {
  (void)state;
  enum { LENGTH = 100000 };
  GraphSpace *graph = graph_space_new(LENGTH);
  for (Word node = 0; node + 1 < LENGTH; node++) graph_space_add_move(graph, node, node + 1, NUMBER_ONE);
  graph_space_add_move(graph, 0, LENGTH - 1, number_of_int(5));
  graph_space_set_terminal(graph, LENGTH - 1, NUMBER_ZERO);
  Fixture fixture;
  fixture_open(&fixture, &graph->space, true, METHOD_AUTOMATIC);
  assert_value(&fixture, 0, number_of_int(5), METHOD_DIJKSTRA);
  assert_true(fixture.context.expansions < LENGTH / 10);
  fixture_close(&fixture);
  graph_space_free(graph);
}

/* ---- A binary tree without end, numbered like a heap; the context is the goal ---- */

static bool expand_tree(void *context, const Word *state, Expansion *expansion) {
  expansion->terminal = *state == *(const Word *)context;
  for (Word child = 0; !expansion->terminal && child < 2; child++) add_move(expansion, 2 * *state + child, 1);
  return true;
}

static bool bound_of_zero(void *context, const Word *state, Number *bound) {
  (void)context;
  (void)state;
  *bound = NUMBER_ZERO;
  return true;
}

static void a_star_hands_a_tree_to_ida_star(void **state) {
  (void)state;
  enum { DEPTH = 17, GOAL = (1 << DEPTH) + 12345 };
  Space space = simple_space(&(Word){GOAL}, expand_tree);
  space.unit_steps = true;
  space.bound = bound_of_zero;
  Fixture fixture;
  fixture_open(&fixture, &space, true, METHOD_AUTOMATIC);
  assert_value(&fixture, 1, number_of_int(DEPTH), METHOD_IDA_STAR);
  uint64_t expansions = fixture.context.expansions;
  Plan plan = {0};
  assert_true(plan_find(fixture.solver, &fixture.context, &(Word){1}, false, &plan));
  for (size_t step = 0; step < DEPTH; step++)
    assert_int_equal(plan.steps.items[step].move, GOAL >> (DEPTH - 1 - step) & 1);
  assert_int_equal(fixture.context.expansions - expansions, DEPTH + 1);
  plan_free(&plan);
  fixture_close(&fixture);
}

/* ---- A square grid, with the goal in the last corner ---- */

enum { SIDE = 150 };

static bool expand_grid(void *context, const Word *state, Expansion *expansion) {
  (void)context;
  expansion->terminal = *state == SIDE * SIDE - 1;
  if (expansion->terminal) return true;
  if (*state % SIDE) add_move(expansion, *state - 1, 1);
  if (*state / SIDE) add_move(expansion, *state - SIDE, 1);
  if (*state % SIDE < SIDE - 1) add_move(expansion, *state + 1, 1);
  if (*state / SIDE < SIDE - 1) add_move(expansion, *state + SIDE, 1);
  return true;
}

static void a_star_keeps_a_grid_and_its_ways_are_counted(void **state) {
  (void)state;
  Space space = simple_space(NULL, expand_grid);
  space.unit_steps = true;
  space.bound = bound_of_zero;
  Fixture fixture;
  fixture_open(&fixture, &space, true, METHOD_AUTOMATIC);
  assert_value(&fixture, 0, number_of_int(2 * SIDE - 2), METHOD_A_STAR);
  AllPlans ways;
  assert_true(all_plans_find(fixture.solver, &fixture.context, &(Word){0}, &ways));
  mpz_t paths;
  mpz_init(paths);
  mpz_bin_uiui(paths, 2 * SIDE - 2, SIDE - 1);
  Number expected = number_of_mpz(paths);
  assert_true(number_equal(ways.count, expected));
  number_release(expected);
  mpz_clear(paths);
  all_plans_free(&ways);
  fixture_close(&fixture);
}

static void many_starts_cost_little_more_than_one(void **state) {
  (void)state;
  Space space = simple_space(NULL, expand_grid);
  space.unit_steps = true;
  space.key_count = (uint64_t)SIDE * SIDE;
  Fixture fixture;
  fixture_open(&fixture, &space, true, METHOD_AUTOMATIC);
  for (Word start = 0; start < space.key_count; start++) {
    Number value;
    assert_true(path_value(fixture.solver, &fixture.context, &start, &value));
    assert_int_equal(number_small(value), 2 * SIDE - 2 - start / SIDE - start % SIDE);
  }
  assert_true(fixture.context.expansions < 10 * space.key_count);
  fixture_close(&fixture);
}

static void a_limit_stops_each_method_and_spoils_nothing(void **state) {
  (void)state;
  Space space = simple_space(NULL, expand_grid);
  space.unit_steps = true;
  space.bound = bound_of_zero;
  for (Method method = METHOD_AUTOMATIC; method < METHOD_COUNT; method++) {
    if (!method_serves(method, FAMILY_PATHS)) continue;
    Fixture fixture;
    Number value;
    fixture_open(&fixture, &space, true, method);
    fixture.budget = (Budget){.until_poll = 5, .overrun = OVERRUN_TIME};
    assert_false(path_value(fixture.solver, &fixture.context, &(Word){0}, &value));
    assert_int_equal(fixture.context.failure, FAILURE_BUDGET);
    fixture.budget = (Budget){0};
    fixture.context.failure = FAILURE_NONE;
    fixture.solver->method = METHOD_BREADTH_FIRST;
    assert_value(&fixture, 0, number_of_int(2 * SIDE - 2), METHOD_BREADTH_FIRST);
    fixture_close(&fixture);
  }
}

/* ---- Failures ---- */

static GraphSpace *diamond(void) {
  GraphSpace *graph = graph_space_new(4);
  graph_space_add_move(graph, 0, 1, NUMBER_ONE);
  graph_space_add_move(graph, 0, 2, NUMBER_ONE);
  graph_space_add_move(graph, 1, 3, NUMBER_ONE);
  graph_space_add_move(graph, 2, 3, NUMBER_ONE);
  graph_space_set_terminal(graph, 3, NUMBER_ZERO);
  graph->space.unit_steps = true;
  graph_space_set_bound(graph, 3, NUMBER_ZERO);
  return graph;
}

static void assert_fails(GraphSpace *graph, Method method, Failure failure, Word culprit) {
  Fixture fixture;
  Number value;
  fixture_open(&fixture, &graph->space, true, method);
  assert_false(path_value(fixture.solver, &fixture.context, &(Word){0}, &value));
  assert_int_equal(fixture.context.failure, failure);
  assert_int_equal(fixture.context.culprit.items[0], culprit);
  fixture_close(&fixture);
}

static void each_method_reports_a_failing_state(void **state) {
  (void)state;
  GraphSpace *graph = diamond();
  graph->nodes[1].fails = true;
  for (Method method = METHOD_AUTOMATIC; method < METHOD_COUNT; method++)
    if (method_serves(method, FAMILY_PATHS)) assert_fails(graph, method, FAILURE_MODEL, 1);
  graph_space_free(graph);
}

static void a_plan_proves_a_bound_wrong(void **state) {
  (void)state;
  GraphSpace *graph = diamond();
  graph_space_set_bound(graph, 1, number_of_int(2));
  graph_space_set_bound(graph, 2, number_of_int(3));
  for (Method method = METHOD_AUTOMATIC; method < METHOD_COUNT; method++)
    if (method_uses_bound(method)) assert_fails(graph, method, FAILURE_SOLVER, 1);
  graph_space_free(graph);
}

static void a_trail_passes_over_failing_states(void **state) {
  (void)state;
  GraphSpace *graph = diamond();
  graph->nodes[1].fails = true;
  Budget budget = {0};
  StateList trail = {0};
  assert_true(reach_path(&graph->space, &budget, &(Word){0}, &(Word){3}, 10, &trail));
  assert_int_equal(trail.count, 3);
  assert_memory_equal(trail.items, ((Word[]){0, 2, 3}), 3 * sizeof(Word));
  assert_false(reach_path(&graph->space, &budget, &(Word){0}, &(Word){3}, 2, &trail));
  assert_false(reach_path(&graph->space, &budget, &(Word){2}, &(Word){0}, 10, &trail));
  assert_int_equal(trail.count, 0);
  ARRAY_FREE(&trail);
  graph_space_free(graph);
}

static void a_table_keeps_its_ids_when_it_goes_direct(void **state) {
  (void)state;
  enum { KEYS = 5000, STATES = 6007 }; /* a prime, so the multiples are all different */
  StateTable table = table_new(&(Space){.words = 1, .key_count = KEYS});
  for (Word round = 0; round < 2; round++)
    for (Word id = 0; id < STATES; id++) {
      bool is_new;
      assert_int_equal(table_add(&table, &(Word){id * 1234 % STATES}, &is_new), id);
      assert_int_equal(is_new, !round);
    }
  assert_non_null(table.direct);
  assert_int_equal(table_find(&table, &(Word){STATES}), STATE_NONE);
  table_free(&table);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(backward_induction_goes_a_million_deep),
      cmocka_unit_test(totals_pass_every_word_size_exactly),
      cmocka_unit_test(a_near_goal_needs_few_states),
      cmocka_unit_test(a_star_hands_a_tree_to_ida_star),
      cmocka_unit_test(a_star_keeps_a_grid_and_its_ways_are_counted),
      cmocka_unit_test(many_starts_cost_little_more_than_one),
      cmocka_unit_test(a_limit_stops_each_method_and_spoils_nothing),
      cmocka_unit_test(each_method_reports_a_failing_state),
      cmocka_unit_test(a_plan_proves_a_bound_wrong),
      cmocka_unit_test(a_trail_passes_over_failing_states),
      cmocka_unit_test(a_table_keeps_its_ids_when_it_goes_direct),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
