/* Components of random graphs, against the transitive closure. */
#include "runtime/solve/components.h"

#include "support/random.h"
#include "tests/helpers/testing.h"

enum { MOST_NODES = 12, MOST_EDGES = 3 };

static void check(const Digraph *graph, bool reaches[MOST_NODES][MOST_NODES]) {
  Components components;
  assert_true(components_find(graph, &(Budget){0}, &components));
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

static void components_are_the_classes_of_mutual_reach(void **state) {
  (void)state;
  Random random = {2};
  for (int round = 0; round < 2000; round++) {
    size_t count = random_below(&random, MOST_NODES + 1), first[MOST_NODES + 1] = {0};
    uint32_t targets[MOST_NODES * MOST_EDGES];
    bool reaches[MOST_NODES][MOST_NODES] = {{false}};
    for (size_t node = 0; node < count; node++) {
      first[node + 1] = first[node] + random_below(&random, MOST_EDGES + 1);
      for (size_t edge = first[node]; edge < first[node + 1]; edge++)
        reaches[node][targets[edge] = (uint32_t)random_below(&random, count)] = true;
    }
    for (size_t via = 0; via < count; via++)
      for (size_t a = 0; a < count; a++)
        for (size_t b = 0; b < count; b++) reaches[a][b] |= reaches[a][via] && reaches[via][b];
    check(&(Digraph){count, first, targets}, reaches);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(components_are_the_classes_of_mutual_reach)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
