/* What a Result holds when its method finishes, and when it is stopped. */
#include "runtime/solve/solver.h"

#include "tests/helpers/graph_space.h"
#include "tests/helpers/testing.h"

enum { LENGTH = 50000, SHORT_CUT = 2 * LENGTH };

/* Node 0 leads to the end at once, dearly, or along a chain of unit steps. */
static GraphSpace *chain_with_short_cut(void) {
  GraphSpace *graph = graph_space_new(LENGTH + 1);
  graph_space_add_move(graph, 0, LENGTH, number_of_int(SHORT_CUT));
  for (Word node = 0; node < LENGTH; node++) graph_space_add_move(graph, node, node + 1, NUMBER_ONE);
  graph_space_set_terminal(graph, LENGTH, NUMBER_ZERO);
  graph_space_set_bound(graph, LENGTH, NUMBER_ZERO);
  return graph;
}

static bool solve(Request request, uint64_t most_expansions, Result *result) {
  GraphSpace *graph = chain_with_short_cut();
  Budget budget = {0};
  Solver *solver = solver_new(&graph->space, (SolverOptions){.family = FAMILY_PATHS, .floor = NUMBER_ZERO});
  SolveContext context = solve_context_start(&graph->space, &budget);
  context.most_expansions = most_expansions;
  bool solved = solver_solve(solver, &context, &(Word){0}, request, result);
  solve_context_free(&context);
  solver_free(solver);
  graph_space_free(graph);
  return solved;
}

static void a_finished_method_gives_bounds_that_meet_and_a_witness(void **state) {
  (void)state;
  Result result;
  assert_true(solve((Request){.method = METHOD_A_STAR, .wants = WANT_CHOICE}, 0, &result));
  assert_true(result.exact && result.feasible);
  assert_int_equal(number_small(result.lower), LENGTH);
  assert_int_equal(number_small(result.upper), LENGTH);
  assert_int_equal(result.choice, 1);
  assert_int_equal(result.method, METHOD_A_STAR);
  assert_int_equal(result.rests_on, RESTS_ON_BOUND);
  result_free(&result);
}

static void a_stopped_search_leaves_a_lower_bound(void **state) {
  (void)state;
  Result result;
  assert_false(solve((Request){.method = METHOD_DIJKSTRA}, LENGTH / 2, &result));
  assert_false(result.exact);
  assert_in_range(number_small(result.lower), LENGTH / 4, LENGTH);
  assert_true(number_equal(result.upper, NUMBER_INFINITY));
  result_free(&result);
}

static void stopped_branch_and_bound_leaves_its_incumbent(void **state) {
  (void)state;
  Result result;
  assert_false(solve((Request){.method = METHOD_BRANCH_AND_BOUND}, LENGTH / 2, &result));
  assert_false(result.exact);
  assert_int_equal(number_small(result.upper), SHORT_CUT);
  result_free(&result);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_finished_method_gives_bounds_that_meet_and_a_witness),
      cmocka_unit_test(a_stopped_search_leaves_a_lower_bound),
      cmocka_unit_test(stopped_branch_and_bound_leaves_its_incumbent),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
