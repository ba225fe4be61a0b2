#include "support/table.h"

enum { FIRST_SLOT_BITS = 4, MOST_SLOT_BITS = 32 };

WordTable table_of_words(size_t words, uint64_t key_count) {
  return (WordTable){.words = words,
                     .key_count = key_count,
                     .slots = memory_zeroed(1U << FIRST_SLOT_BITS, sizeof(uint64_t)),
                     .slot_bits = FIRST_SLOT_BITS};
}

void table_free(WordTable *table) {
  ARRAY_FREE(&table->keys);
  free(table->direct);
  free(table->slots);
  *table = (WordTable){0};
}

WordList table_take_keys(WordTable *table) {
  WordList keys = table->keys;
  table->keys = (WordList){0};
  return keys;
}

static uint64_t tag_of(const WordTable *table, const Word *key) {
  return words_hash(key, table->words) & ~(uint64_t)UINT32_MAX;
}

static size_t home_of(const WordTable *table, uint64_t tag) {
  return tag >> (64 - table->slot_bits);
}

/* The slot that holds the key, or the empty one where it belongs. */
static uint64_t *probe(const WordTable *table, const Word *key, uint64_t tag) {
  size_t mask = ((size_t)1 << table->slot_bits) - 1;
  for (size_t at = home_of(table, tag);; at = (at + 1) & mask) {
    uint64_t slot = table->slots[at];
    if (!slot) return &table->slots[at];
    if (!((slot ^ tag) >> 32) && words_equal(table_key(table, (uint32_t)slot - 1), key, table->words))
      return &table->slots[at];
  }
}

static void place(WordTable *table, uint64_t slot) {
  size_t mask = ((size_t)1 << table->slot_bits) - 1, at = home_of(table, slot);
  while (table->slots[at]) at = (at + 1) & mask;
  table->slots[at] = slot;
}

static void go_direct(WordTable *table) {
  free(table->slots);
  table->direct_count = table->key_count;
  table->direct = memory_table(table->direct_count, sizeof *table->direct);
  table->hashed_count = 0;
  for (size_t id = 0; id < table->count; id++)
    table->hashed_count += table->keys.items[id] >= table->key_count;
  table->slot_bits = FIRST_SLOT_BITS;
  while (((size_t)1 << table->slot_bits) < 4 * table->hashed_count) table->slot_bits++;
  table->slots = memory_table((size_t)1 << table->slot_bits, sizeof *table->slots);
  for (uint32_t id = 0; id < table->count; id++) {
    const Word *key = table_key(table, id);
    if (*key < table->direct_count)
      table->direct[*key] = id + 1;
    else
      place(table, tag_of(table, key) | (id + 1));
  }
}

static void grow(WordTable *table) {
  size_t old_size = (size_t)1 << table->slot_bits;
  /* A direct entry is half a slot, and the doubled slots would stand beside the old ones. */
  if (table->key_count && !table->direct && table->key_count <= 6 * old_size) {
    go_direct(table);
    return;
  }
  uint64_t *old = table->slots;
  /* More keys than an id can tell apart are refused, like any other request for too much memory. */
  table->slots = memory_table(table->slot_bits < MOST_SLOT_BITS ? 2 * old_size : SIZE_MAX, sizeof *old);
  table->slot_bits++;
  for (size_t at = 0; at < old_size; at++)
    if (old[at]) place(table, old[at]);
  free(old);
}

uint32_t table_find(const WordTable *table, const Word *key) {
  if (*key < table->direct_count) return table->direct[*key] - 1;
  return (uint32_t)*probe(table, key, tag_of(table, key)) - 1;
}

static uint32_t append(WordTable *table, const Word *key) {
  ARRAY_RESERVE(&table->keys, table->keys.count + table->words);
  words_copy(table->keys.items + table->keys.count, key, table->words);
  table->keys.count += table->words;
  return (uint32_t)table->count++;
}

uint32_t table_add(WordTable *table, const Word *key, bool *is_new) {
  if (*key < table->direct_count) {
    uint32_t *entry = &table->direct[*key];
    *is_new = !*entry;
    if (*is_new) *entry = append(table, key) + 1;
    return *entry - 1;
  }
  uint64_t tag = tag_of(table, key), *slot = probe(table, key, tag);
  *is_new = !*slot;
  if (!*is_new) return (uint32_t)*slot - 1;
  uint32_t id = append(table, key);
  *slot = tag | (id + 1);
  if (++table->hashed_count * 8 > (size_t)5 << table->slot_bits) grow(table);
  return id;
}

void table_prefetch(const WordTable *table, const Word *key) {
  if (*key < table->direct_count)
    __builtin_prefetch(&table->direct[*key]);
  else
    __builtin_prefetch(&table->slots[home_of(table, tag_of(table, key))]);
}
