/* The number of shortest plans under a symmetry that keeps values and nothing else, against a brute force. */
#include "runtime/solve/paths/ways.h"

#include "support/random.h"
#include "tests/helpers/graph_space.h"
#include "tests/helpers/testing.h"

enum { MOST_NODES = 24, MOST_MOVES = 4, GRAPHS = 3000, FAR = MOST_NODES };

typedef struct Symmetric {
  GraphSpace *graph;
  Word images[MOST_NODES];
  int distances[MOST_NODES];
  int64_t ways[MOST_NODES];
} Symmetric;

static bool reduce(void *context, Word *state) {
  *state = ((Symmetric *)context)->images[*state];
  return true;
}

static bool expand(void *context, const Word *state, Expansion *expansion) {
  const Space *plain = &((Symmetric *)context)->graph->space;
  bool ok = plain->expand(plain->context, state, expansion);
  ARRAY_EACH (successor, &expansion->successors) reduce(context, successor);
  return ok;
}

static void count_by_brute_force(Symmetric *self) {
  const GraphSpace *graph = self->graph;
  for (size_t i = 0; i < graph->node_count; i++) {
    self->distances[i] = graph->nodes[i].terminal ? 0 : FAR;
    self->ways[i] = graph->nodes[i].terminal;
  }
  for (int distance = 1; distance < FAR; distance++)
    for (size_t i = 0; i < graph->node_count; i++)
      ARRAY_EACH (move, &graph->nodes[i].moves) {
        if (self->distances[i] < distance || self->distances[*move->parts] != distance - 1) continue;
        self->distances[i] = distance;
        self->ways[i] += self->ways[*move->parts];
      }
}

static Symmetric draw(Random *random) {
  size_t count = 2 + random_below(random, MOST_NODES - 1);
  Symmetric self = {.graph = graph_space_new(count)};
  self.graph->space.unit_steps = true;
  for (Word i = 0; i < count; i++) {
    if (!random_below(random, 8)) graph_space_set_terminal(self.graph, i, NUMBER_ZERO);
    for (uint64_t k = random_below(random, MOST_MOVES + 1); k--;)
      graph_space_add_move(self.graph, i, random_below(random, count), NUMBER_ONE);
  }
  count_by_brute_force(&self);
  /* Some symmetries leave one state of each value; others need not even leave their own images alone. */
  bool merges_all = random_below(random, 2);
  for (Word i = 0; i < count; i++) {
    Word image = merges_all ? 0 : random_below(random, count);
    while (self.distances[image] != self.distances[i]) image = (image + 1) % count;
    self.images[i] = image;
  }
  return self;
}

static void a_count_is_exact_or_left_to_another_method(void **state) {
  (void)state;
  Random random = {1};
  size_t unlike_images = 0, doubts = 0;
  for (int i = 0; i < GRAPHS; i++) {
    Symmetric self = draw(&random);
    Space space = self.graph->space;
    space.context = &self;
    space.expand = expand;
    space.reduce = reduce;
    Budget budget = {0};
    SolveContext context = solve_context_start(&space, &budget);
    Word start = random_below(&random, self.graph->node_count);
    Number count = NUMBER_NONE;
    assert_true(ways_count(&context, &self.graph->space, &start, &count));
    if (number_is_none(count)) {
      doubts++;
    } else {
      assert_int_equal(number_small(count), self.ways[start]);
      unlike_images += self.ways[start] != self.ways[self.images[start]];
    }
    solve_context_free(&context);
    graph_space_free(self.graph);
  }
  assert_true(unlike_images > GRAPHS / 50 && doubts > GRAPHS / 50);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_count_is_exact_or_left_to_another_method)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
