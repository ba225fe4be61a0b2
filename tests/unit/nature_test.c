/* The processes are written as tests/helpers/nature_space.h explains, and were solved by hand. */
#include "runtime/solve/mdp/solver.h"

#include "tests/helpers/graph_space.h"
#include "tests/helpers/nature_space.h"
#include "tests/helpers/testing.h"

typedef struct Fixture {
  NatureSpace *space;
  Budget budget;
  SolveContext context;
  MdpSolver *mdp;
} Fixture;

static Fixture *start_with(const char *text, Total total, Number discount, Number empty) {
  Fixture *fixture = memory_zeroed(1, sizeof *fixture);
  fixture->space = nature_space_parse(text);
  fixture->space->space.objective = (Objective){total, discount, empty};
  fixture->context = solve_context_start(&fixture->space->space, &fixture->budget);
  fixture->mdp = mdp_new(&fixture->space->space);
  return fixture;
}

static Fixture *start(const char *text) {
  return start_with(text, TOTAL_SUM, NUMBER_ONE, NUMBER_ZERO);
}

static void finish(Fixture *fixture) {
  mdp_free(fixture->mdp);
  solve_context_free(&fixture->context);
  nature_space_free(fixture->space);
  free(fixture);
}

/* Finishes the fixture. The answer reads "value: each move's value", with * on the best and ! on
   the choice. */
static void assert_answer(Fixture *fixture, const char *expected) {
  Result result = {0};
  assert_true(mdp_solve(fixture->mdp, &fixture->context, &(Word){0}, (Request){.wants = WANT_BEST}, &result));
  Buffer answer = {0};
  number_write(&answer, result.lower);
  buffer_add(&answer, ":");
  for (size_t move = 0; move < result.move_values.count; move++) {
    buffer_add(&answer, " ");
    number_write(&answer, result.move_values.items[move]);
    ARRAY_EACH (best, &result.best) buffer_add(&answer, *best == move ? "*" : "");
    buffer_add(&answer, move == result.choice ? "!" : "");
  }
  assert_string_equal(buffer_string(&answer), expected);
  buffer_free(&answer);
  result_free(&result);
  finish(fixture);
}

static void assert_fails(Fixture *fixture, Failure failure) {
  Result result = {0};
  assert_false(mdp_solve(fixture->mdp, &fixture->context, &(Word){0}, (Request){0}, &result));
  assert_int_equal(fixture->context.failure, failure);
}

static void assert_trouble(Fixture *fixture, Fault kind, Word culprit, uint32_t move) {
  assert_fails(fixture, FAILURE_SOLVER);
  assert_int_equal(fixture->context.fault, kind);
  assert_int_equal(fixture->context.culprit.items[0], culprit);
  assert_int_equal(fixture->context.faulty_move, move);
  finish(fixture);
}

static void chance_and_adversary_in_one_move(void **state) {
  (void)state;
  assert_answer(start("(1/2:[1 3] 1/2:[2>1 0]), [(1/2:1 1/2:2>1) (1/2:3 1/2:0)]; =4"), "7/2: 9/2 7/2*!");
}

static void a_free_wait_is_best_but_is_not_chosen(void **state) {
  (void)state;
  assert_answer(start("0>0, (1/3:1 2/3:1>0)"), "3: 3* 3*!");
}

static void traps_dead_ends_and_infinite_amounts_are_infeasible(void **state) {
  (void)state;
  assert_answer(start("(1/2:1 1/2:0>1), (1/2:1 1/2:0>2), inf, 0>3, [0>0 0]; 0>1; ; =inf"),
                "inf: inf inf inf inf inf");
}

static void long_values_are_exact(void **state) {
  (void)state;
  assert_answer(start("[(1/3:1/2>1 2/3:0>2) 0>2], 0>3, inf; (1/1000003:0>2 1000002/1000003:0); "
                      "(1/1000003:1/1000003 1000002/1000003:0);"),
                "1000009000031000041/6000054000162000162: 1000009000031000041/6000054000162000162*! inf inf");
}

static void an_unbounded_total_shows_its_cycle(void **state) {
  (void)state;
  Fixture *fixture = start("0>1; 5>2, 1>2; 9, -3>1");
  assert_fails(fixture, FAILURE_SOLVER);
  assert_int_equal(fixture->context.cycle.count, 3);
  assert_memory_equal(fixture->context.cycle.items, ((Word[]){2, 1, 2}), 3 * sizeof(Word));
  assert_int_equal(fixture->context.cycle_moves.items[1], 1);
  assert_trouble(fixture, FAULT_UNBOUNDED, 2, 1);
  assert_answer(start("5, 0>1; -1>1"), "5: 5*! inf");
}

static void a_gain_that_the_adversary_controls_is_refused_only_if_it_matters(void **state) {
  (void)state;
  assert_trouble(start("10, [-1>0 0]"), FAULT_COUNTING, 0, 1);
  assert_answer(start("10, [-1>0 0], 0>1; 5, -100, 200>0"), "-100: 10 0 -100*!");
}

static void splits_add_their_parts(void **state) {
  (void)state;
  assert_answer(start("(1/2:1>1+2 1/2:1>0+1); =3; [1 2]"), "10: 10*!");
  assert_answer(start("(1/4:1>0+0 3/4:1)"), "2: 2*!");
  assert_answer(start("[1>0+0 0], 7"), "7: 15 7*!");
  assert_answer(start_with("1>0+0", TOTAL_SUM, number_of_ratio(1, 4), NUMBER_ZERO), "2: 2*!");
}

static void parts_that_multiply_too_fast_are_refused(void **state) {
  (void)state;
  assert_trouble(start("(1/2:1>0+0 1/2:1)"), FAULT_BRANCHING, 0, 0);
  assert_trouble(start("(3/4:1>0+0 1/4:1)"), FAULT_BRANCHING, 0, 0);
  assert_trouble(start("5, (1/2:0>0+0 1/2:0)"), FAULT_BRANCHING, 0, 1);
  assert_trouble(start("5, -6>0+0"), FAULT_UNBOUNDED, 0, 1);
  assert_trouble(start_with("1>0, 1>0+0", TOTAL_AVERAGE, NUMBER_ONE, NUMBER_ZERO), FAULT_SPLIT_TOTAL, 0, 1);
}

static void an_average_prefers_the_lower_gain_and_then_the_lower_bias(void **state) {
  (void)state;
  assert_answer(
      start_with("0>1, 9>2, 5>2, (1/2:0>1 1/2:0); 6>1; 1>3; 3>2", TOTAL_AVERAGE, NUMBER_ONE, NUMBER_ZERO),
      "2: 6 2 2*! 3");
}

static void a_least_amount_may_lie_on_a_detour(void **state) {
  (void)state;
  Fixture *fixture = start_with("5, [1>0 2>0]", TOTAL_MIN, NUMBER_ONE, NUMBER_INFINITY);
  Result result = {0};
  assert_true(mdp_solve(fixture->mdp, &fixture->context, &(Word){0}, (Request){0}, &result));
  assert_true(result.needs_memory);
  assert_answer(fixture, "2: 5 2*!");
  assert_trouble(start_with("1, [1/2>0 1/3>0]", TOTAL_PRODUCT, NUMBER_ONE, NUMBER_ONE), FAULT_UNBOUNDED, 0,
                 1);
}

static void only_finished_results_outlast_a_failure(void **state) {
  (void)state;
  Fixture *fixture = start("(1/2:1>1 1/2:1>2); =4; 1>0, 9>3; =0");
  fixture->space->failing = 3;
  assert_fails(fixture, FAILURE_MODEL);
  fixture->budget = (Budget){.overrun = OVERRUN_TIME};
  assert_fails(fixture, FAILURE_BUDGET);
  fixture->budget = (Budget){0};
  fixture->space->failing = 1;
  assert_answer(fixture, "7: 7*!");
}

static void a_deep_simple_space_can_be_discounted(void **state) {
  (void)state;
  enum { DEPTH = 100000 };
  GraphSpace *graph = graph_space_new(DEPTH + 1);
  for (Word node = 0; node <= DEPTH; node++)
    graph_space_add_move(graph, node, node < DEPTH ? node + 1 : node, NUMBER_ONE);
  assert_int_equal(family_of_model(&graph->space), FAMILY_PATHS);
  graph->space.objective.discount = number_of_ratio(3, 4);
  assert_int_equal(family_of_model(&graph->space), FAMILY_MDP);
  Budget budget = {0};
  SolveContext context = solve_context_start(&graph->space, &budget);
  MdpSolver *mdp = mdp_new(&graph->space);
  Result result = {0};
  assert_true(mdp_solve(mdp, &context, &(Word){0}, (Request){0}, &result));
  assert_true(number_equal(result.lower, number_of_int(4)));
  mdp_free(mdp);
  solve_context_free(&context);
  graph_space_free(graph);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(chance_and_adversary_in_one_move),
      cmocka_unit_test(a_free_wait_is_best_but_is_not_chosen),
      cmocka_unit_test(traps_dead_ends_and_infinite_amounts_are_infeasible),
      cmocka_unit_test(long_values_are_exact),
      cmocka_unit_test(an_unbounded_total_shows_its_cycle),
      cmocka_unit_test(a_gain_that_the_adversary_controls_is_refused_only_if_it_matters),
      cmocka_unit_test(splits_add_their_parts),
      cmocka_unit_test(parts_that_multiply_too_fast_are_refused),
      cmocka_unit_test(an_average_prefers_the_lower_gain_and_then_the_lower_bias),
      cmocka_unit_test(a_least_amount_may_lie_on_a_detour),
      cmocka_unit_test(only_finished_results_outlast_a_failure),
      cmocka_unit_test(a_deep_simple_space_can_be_discounted),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
