/* The explorer's options, and the graph that it stores. */
#include "runtime/solve/graph/explorer.h"

#include "tests/helpers/graph_space.h"
#include "tests/helpers/testing.h"

/* 0 leads to 1 and 2, both of those to 3, and 4 to 2 and 5. */
typedef struct Fixture {
  GraphSpace *space;
  Budget budget;
  SolveContext context;
  StateTable table;
  StateGraph graph;
} Fixture;

static int set_up(void **state) {
  static const Word moves[][2] = {{0, 1}, {0, 2}, {1, 3}, {2, 3}, {4, 2}, {4, 5}};
  Fixture *fixture = *state = memory_zeroed(1, sizeof *fixture);
  fixture->space = graph_space_new(6);
  for (size_t i = 0; i < COUNT_OF(moves); i++)
    graph_space_add_move(fixture->space, moves[i][0], moves[i][1], NUMBER_ONE);
  fixture->context = solve_context_start(&fixture->space->space, &fixture->budget);
  fixture->table = table_new(&fixture->space->space);
  return 0;
}

static int tear_down(void **state) {
  Fixture *fixture = *state;
  graph_free(&fixture->graph);
  table_free(&fixture->table);
  solve_context_free(&fixture->context);
  graph_space_free(fixture->space);
  free(fixture);
  return 0;
}

static Explorer start_at(Fixture *fixture, Word start) {
  Explorer explorer = explorer_start(&fixture->context, &fixture->table, &start);
  explorer.graph = &fixture->graph;
  return explorer;
}

static void follow_moves(Explorer *explorer, Word skipped) {
  EXPLORE (explorer) {
    if (*explorer_state(explorer) == skipped) continue;
    assert_true(explorer_expand(explorer));
    for (size_t move = 0; move < explorer->expansion.move_count; move++) explorer_follow_move(explorer, move);
  }
}

static void a_skipped_state_leads_nowhere(void **state) {
  Fixture *fixture = *state;
  Explorer explorer = start_at(fixture, 0);
  explorer.keeps_parents = true;
  follow_moves(&explorer, 1);
  assert_memory_equal(fixture->graph.edges.first.items, ((size_t[]){0, 2, 2, 3, 3}), 5 * sizeof(size_t));
  assert_memory_equal(fixture->graph.owners.items, ((uint32_t[]){0, 0, 2}), 3 * sizeof(uint32_t));
  StateList trail = {0};
  explorer_path(&explorer, 3, &trail);
  assert_int_equal(trail.count, 3);
  assert_memory_equal(trail.items, ((Word[]){0, 2, 3}), 3 * sizeof(Word));
  ARRAY_FREE(&trail);
  explorer_free(&explorer);
}

static void exploring_goes_on_when_the_cap_is_raised(void **state) {
  Fixture *fixture = *state;
  Explorer explorer = start_at(fixture, 0);
  explorer.most_states = 2;
  follow_moves(&explorer, 5);
  assert_false(explorer_is_complete(&explorer));
  assert_int_equal(fixture->graph.edges.count, 1);
  explorer.most_states = 4;
  follow_moves(&explorer, 5);
  assert_true(explorer_is_complete(&explorer));
  assert_int_equal(fixture->graph.moves.count, 4);
  explorer_free(&explorer);
}

static void a_second_start_visits_only_new_states(void **state) {
  Fixture *fixture = *state;
  assert_true(reach_all(&fixture->context, &(Word){0}, &fixture->table));
  Explorer explorer = start_at(fixture, 4);
  follow_moves(&explorer, 0);
  assert_int_equal(fixture->context.expansions, 6);
  assert_int_equal(fixture->graph.edges.targets.count, 1);
  assert_int_equal(*table_key(&fixture->table, explorer.first + fixture->graph.edges.targets.items[0]), 5);
  explorer_free(&explorer);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup_teardown(a_skipped_state_leads_nowhere, set_up, tear_down),
      cmocka_unit_test_setup_teardown(exploring_goes_on_when_the_cap_is_raised, set_up, tear_down),
      cmocka_unit_test_setup_teardown(a_second_start_visits_only_new_states, set_up, tear_down),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
