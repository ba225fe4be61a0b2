/* A hash table of values, with linear probing. */
#include "runtime/value/collection.h"

#include "support/hash.h"

/* An inline value is equal only to the same word, and the order of the slots never shows. */
static uint64_t tag_of(Value value) {
  return (value_tag(value) ? hash_word(value.bits) : value_hash(value)) & ~(uint64_t)UINT32_MAX;
}

static size_t number_in(uint64_t slot) {
  return (size_t)(uint32_t)slot - 1;
}

/* The slot that holds the value, or the empty one where it belongs. */
static uint64_t *probe(const Pool *pool, Value value, uint64_t tag) {
  for (size_t at = tag >> 32;; at++) {
    uint64_t *slot = &pool->slots[at & (pool->slot_count - 1)];
    if (!*slot || (!((*slot ^ tag) >> 32) && value_equal(pool->values.items[number_in(*slot)], value)))
      return slot;
  }
}

static void grow(Pool *pool) {
  uint64_t *old = pool->slots;
  size_t old_count = pool->slot_count;
  pool->slot_count = old_count ? 2 * old_count : 8;
  pool->slots = memory_table(pool->slot_count, sizeof *old);
  for (size_t i = 0; i < old_count; i++)
    if (old[i]) *probe(pool, VALUE_NONE, old[i]) = old[i];
  free(old);
}

size_t pool_find(const Pool *pool, Value value) {
  return pool->slots ? number_in(*probe(pool, value, tag_of(value))) : NOT_FOUND;
}

size_t pool_add(Pool *pool, Value value) {
  if (2 * pool->values.count >= pool->slot_count) grow(pool);
  uint64_t tag = tag_of(value), *slot = probe(pool, value, tag);
  if (!*slot) {
    ARRAY_PUSH(&pool->values, value_retain(value));
    *slot = tag | pool->values.count;
  }
  return number_in(*slot);
}

void pool_free(Pool *pool) {
  values_free(&pool->values);
  free(pool->slots);
  *pool = (Pool){0};
}

Pool pool_over(Value *values, size_t count) {
  Pool pool = {.values = {values, .count = count}, .slot_count = 8};
  while (pool.slot_count < count + count / 2) pool.slot_count *= 2;
  pool.slots = memory_table(pool.slot_count, sizeof *pool.slots);
  for (size_t i = 0; i < count; i++) {
    uint64_t tag = tag_of(values[i]), *slot = probe(&pool, values[i], tag);
    if (!*slot) *slot = tag | (i + 1);
  }
  return pool;
}
