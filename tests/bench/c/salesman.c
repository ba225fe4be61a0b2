/* salesman CITIES: the shortest tour, by memoised recursion. `left` has a bit for each city still
   to visit. */
#include <limits.h>

#include "table.h"

enum { CITY_BITS = 5, MOST_CITIES = 31 };

typedef struct Roads {
  int distance[1 << CITY_BITS][1 << CITY_BITS];
  Table known;
} Roads;

static int shortest(Roads *roads, int at, unsigned left) {
  uint64_t state = (uint64_t)left << CITY_BITS | (uint64_t)at;
  int best;
  if (table_get(&roads->known, state, &best)) return best;
  best = left ? INT_MAX : roads->distance[at][0];
  for (unsigned rest = left; rest; rest &= rest - 1) {
    int city = __builtin_ctz(rest);
    int length = roads->distance[at][city] + shortest(roads, city, left ^ 1U << city);
    if (length < best) best = length;
  }
  table_add(&roads->known, state, best);
  return best;
}

int main(int argc, char **argv) {
  int cities = argument(argc, argv, 1, MOST_CITIES);
  Roads roads = {.known = table_new()};
  for (int i = 0; i < cities; i++)
    for (int j = 0; j < cities; j++)
      roads.distance[i][j] = 1 + ((i + 1) * (j + 3) * 7919 + 31 * i + 17 * j) % 997;
  printf("%d\n", shortest(&roads, 0, ((1U << cities) - 1) & ~1U));
  free(roads.known.slots);
}
