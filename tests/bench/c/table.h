/* The hash table that a C programmer would write for these problems: a state packed into 64 bits gives an
   int. It probes linearly, and doubles when it is half full. */
#ifndef ORMSC_TESTS_BENCH_C_TABLE_H
#define ORMSC_TESTS_BENCH_C_TABLE_H

#include <stdbool.h>
#include <stdint.h>

#include "program.h"

typedef struct __attribute__((packed)) Slot {
  uint64_t key; /* the state + 1; 0 in an empty slot */
  int32_t value;
} Slot;

typedef struct Table {
  Slot *slots;
  size_t capacity, count;
  int bits; /* of the capacity */
} Table;

static inline Table table_of_bits(int bits) {
  size_t capacity = (size_t)1 << bits;
  return (Table){.slots = allocated(calloc(capacity, sizeof(Slot))), .capacity = capacity, .bits = bits};
}

static inline Table table_new(void) {
  return table_of_bits(10);
}

/* The slot that holds the key, or the empty one where it belongs. */
static inline Slot *table_probe(const Table *table, uint64_t key) {
  const uint64_t golden = 0x9E3779B97F4A7C15U;
  uint64_t hash = key * golden;
  size_t at = (hash ^ hash >> 32) * golden >> (64 - table->bits);
  while (table->slots[at].key && table->slots[at].key != key) at = (at + 1) & (table->capacity - 1);
  return &table->slots[at];
}

static inline void table_grow(Table *table) {
  Table larger = table_of_bits(table->bits + 1);
  for (size_t i = 0; i < table->capacity; i++)
    if (table->slots[i].key) *table_probe(&larger, table->slots[i].key) = table->slots[i];
  larger.count = table->count;
  free(table->slots);
  *table = larger;
}

/* Whether the state is there. */
static inline bool table_get(const Table *table, uint64_t state, int *value) {
  const Slot *slot = table_probe(table, state + 1);
  *value = slot->value;
  return slot->key != 0;
}

/* Whether the state was new. */
static inline bool table_add(Table *table, uint64_t state, int value) {
  Slot *slot = table_probe(table, state + 1);
  if (slot->key) return false;
  *slot = (Slot){state + 1, value};
  if (++table->count * 2 > table->capacity) table_grow(table);
  return true;
}

#endif
