/* Components, paths and reversals of random graphs, against the transitive closure. */
#include "support/digraph.h"

#include "support/random.h"
#include "tests/helpers/testing.h"

enum { MOST_NODES = 12, MOST_EDGES = 3 };

static void check(const Digraph *graph, bool reaches[MOST_NODES][MOST_NODES]) {
  Components components = components_find(graph);
  assert_int_equal(components.first[components.count], graph->count);
  for (size_t a = 0; a < graph->count; a++) {
    uint32_t own = components.of[a], listed = components.of[components.members[a]];
    assert_in_range(a, components.first[listed], components.first[listed + 1] - 1);
    assert_int_equal(components_is_cyclic(&components, graph, own), reaches[a][a]);
    for (size_t b = 0; b < graph->count; b++) {
      assert_int_equal(own == components.of[b], a == b || (reaches[a][b] && reaches[b][a]));
      assert_true(!reaches[a][b] || components.of[b] <= own);
    }
  }
  components_free(&components);
}

static size_t edges_between(const Digraph *graph, size_t from, size_t to) {
  size_t count = 0;
  EACH_EDGE (edge, graph, from) count += graph->targets.items[edge] == to;
  return count;
}

static void check_paths(const Digraph *graph, bool reaches[MOST_NODES][MOST_NODES]) {
  for (uint32_t a = 0; a < graph->count; a++) {
    uint32_t *parents = digraph_parents(graph, a);
    for (uint32_t b = 0; b < graph->count; b++) {
      assert_int_equal(parents[b] != NO_NODE, reaches[a][b]);
      if (!reaches[a][b]) continue;
      Indices path = digraph_path(graph, a, b);
      assert_true(path.items[0] == a && ARRAY_LAST(&path) == b);
      for (size_t i = 0; i < path.count; i++)
        for (size_t k = i + 1; k < path.count; k++)
          if (k == i + 1 || i == 0)
            assert_int_equal(edges_between(graph, path.items[i], path.items[k]) > 0, k == i + 1);
      ARRAY_FREE(&path);
    }
    free(parents);
  }
}

static void check_reverse(const Digraph *graph) {
  Digraph reverse = digraph_reverse(graph, graph->count);
  for (size_t a = 0; a < graph->count; a++)
    for (size_t b = 0; b < graph->count; b++)
      assert_int_equal(edges_between(&reverse, b, a), edges_between(graph, a, b));
  digraph_free(&reverse);
}

static void components_are_the_classes_of_mutual_reach(void **state) {
  (void)state;
  Random random = {2};
  for (int round = 0; round < 2000; round++) {
    size_t count = random_below(&random, MOST_NODES + 1);
    Digraph graph = {0};
    bool reaches[MOST_NODES][MOST_NODES] = {{false}};
    for (size_t node = 0; node < count; node++) {
      for (size_t edges = random_below(&random, MOST_EDGES + 1); edges; edges--) {
        digraph_add_edge(&graph, (uint32_t)random_below(&random, count));
        reaches[node][ARRAY_LAST(&graph.targets)] = true;
      }
      digraph_end_node(&graph);
    }
    for (size_t via = 0; via < count; via++)
      for (size_t a = 0; a < count; a++)
        for (size_t b = 0; b < count; b++) reaches[a][b] |= reaches[a][via] && reaches[via][b];
    check(&graph, reaches);
    check_paths(&graph, reaches);
    check_reverse(&graph);
    digraph_free(&graph);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(components_are_the_classes_of_mutual_reach)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
