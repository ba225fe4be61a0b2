/* The hash tables that remember sums and comparisons. */
#include "runtime/conway/form.h"

#include "support/hash.h"

enum { FIRST_CAPACITY = 256, LAST_CAPACITY = 1 << 24 };

typedef struct PairEntry {
  uint64_t pair; /* 0 in a free entry */
  uintptr_t answer;
} PairEntry;

static uint64_t pair_of(uint32_t a, uint32_t b) {
  return (uint64_t)a << 32 | b;
}

static PairEntry *entry_for(const PairTable *table, uint64_t pair) {
  size_t mask = table->capacity - 1, at = hash_word(pair) & mask;
  while (table->entries[at].pair && table->entries[at].pair != pair) at = (at + 1) & mask;
  return &table->entries[at];
}

static void make_room(PairTable *table) {
  if (table->capacity == LAST_CAPACITY) pairs_free(table);
  size_t capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY;
  PairEntry *entries = memory_table(capacity, sizeof *entries); /* this may empty the table, to make room */
  PairTable old = *table;
  *table = (PairTable){entries, old.count, capacity};
  for (size_t i = 0; i < old.capacity; i++)
    if (old.entries[i].pair) *entry_for(table, old.entries[i].pair) = old.entries[i];
  pairs_free(&old);
}

uintptr_t pairs_find(const PairTable *table, uint32_t a, uint32_t b) {
  return table->count ? entry_for(table, pair_of(a, b))->answer : 0;
}

void pairs_add(PairTable *table, uint32_t a, uint32_t b, uintptr_t answer) {
  if (3 * table->count >= 2 * table->capacity) make_room(table);
  *entry_for(table, pair_of(a, b)) = (PairEntry){pair_of(a, b), answer};
  table->count++;
}

void pairs_free(PairTable *table) {
  free(table->entries);
  *table = (PairTable){0};
}
