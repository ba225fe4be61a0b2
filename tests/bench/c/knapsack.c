/* knapsack CAPACITY: the greatest worth, by memoised recursion. */
#include "table.h"

enum { ITEMS = 200, ROOM_BITS = 15 };

typedef struct Knapsack {
  int weight[ITEMS], worth[ITEMS];
  Table known;
} Knapsack;

static int best_worth(Knapsack *sack, int item, int room) {
  uint64_t state = (uint64_t)item << ROOM_BITS | (uint64_t)room;
  int best;
  if (table_get(&sack->known, state, &best)) return best;
  best = item < ITEMS ? best_worth(sack, item + 1, room) : 0;
  if (item < ITEMS && sack->weight[item] <= room) {
    int taken = sack->worth[item] + best_worth(sack, item + 1, room - sack->weight[item]);
    if (taken > best) best = taken;
  }
  table_add(&sack->known, state, best);
  return best;
}

int main(int argc, char **argv) {
  int capacity = argument(argc, argv, 1, (1 << ROOM_BITS) - 1);
  Knapsack sack = {.known = table_new()};
  for (int i = 0; i < ITEMS; i++) {
    sack.weight[i] = 1 + i * 7919 % 997;
    sack.worth[i] = 1 + i * 104729 % 991;
  }
  printf("%d\n", best_worth(&sack, 0, capacity));
  free(sack.known.slots);
}
