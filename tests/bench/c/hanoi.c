/* hanoi DISCS PEGS: the fewest moves, by breadth-first search. A state has two bits for each disc's peg. */
#include "table.h"

enum { MOST_DISCS = 31, MOST_PEGS = 4 };

typedef struct Search {
  int discs, pegs;
  Table distances;
  uint64_t *queue;
  size_t length, capacity;
} Search;

static inline void reach(Search *search, uint64_t state, int distance) {
  if (!table_add(&search->distances, state, distance)) return;
  if (search->length == search->capacity) {
    search->capacity = search->capacity ? 2 * search->capacity : 1024;
    search->queue = allocated(realloc(search->queue, search->capacity * sizeof *search->queue));
  }
  search->queue[search->length++] = state;
}

static void expand(Search *search, uint64_t state, int distance) {
  int none = search->discs, top[MOST_PEGS] = {none, none, none, none};
  for (int disc = search->discs; disc--;) top[state >> 2 * disc & 3] = disc;
  for (int from = 0; from < search->pegs; from++)
    for (int to = 0; to < search->pegs; to++)
      if (top[from] < top[to]) reach(search, state ^ (uint64_t)(from ^ to) << 2 * top[from], distance + 1);
}

int main(int argc, char **argv) {
  Search search = {.discs = argument(argc, argv, 1, MOST_DISCS),
                   .pegs = argument(argc, argv, 2, MOST_PEGS),
                   .distances = table_new()};
  uint64_t goal = 0;
  for (int disc = 0; disc < search.discs; disc++) goal |= (uint64_t)(search.pegs - 1) << 2 * disc;
  int distance = 0;
  reach(&search, 0, 0);
  for (size_t head = 0, layer_end = 1; head < search.length; head++) {
    if (head == layer_end) {
      distance++;
      layer_end = search.length;
    }
    expand(&search, search.queue[head], distance);
  }
  table_get(&search.distances, goal, &distance);
  printf("%d\n", distance);
  free(search.distances.slots);
  free(search.queue);
}
