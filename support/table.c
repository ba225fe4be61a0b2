#include "support/table.h"

#include <stdatomic.h>

enum { FIRST_SLOT_BITS = 4, MOST_SLOT_BITS = 32 };

WordTable table_of_words(size_t words, uint64_t key_count) {
  return (WordTable){.words = words,
                     .key_count = key_count,
                     .slots = memory_zeroed(1U << FIRST_SLOT_BITS, sizeof(uint64_t)),
                     .slot_bits = FIRST_SLOT_BITS};
}

static void stop_readers(const WordTable *table) {
  if (table->readers) table->readers->stop(table->readers);
}

void table_free(WordTable *table) {
  stop_readers(table);
  ARRAY_FREE(&table->keys);
  free(table->direct);
  free(table->slots);
  *table = (WordTable){0};
}

WordList table_take_keys(WordTable *table) {
  stop_readers(table);
  WordList keys = table->keys;
  table->keys = (WordList){0};
  return keys;
}

static inline uint64_t tag_of(const WordTable *table, const Word *key) {
  return words_hash(key, table->words) & ~(uint64_t)UINT32_MAX;
}

static size_t home_of(const WordTable *table, uint64_t tag) {
  return tag >> (64 - table->slot_bits);
}

/* The slot that holds the key, or the empty one where it belongs. */
static inline uint64_t *probe(const WordTable *table, const Word *key, uint64_t tag) {
  size_t mask = ((size_t)1 << table->slot_bits) - 1;
  for (size_t at = home_of(table, tag);; at = (at + 1) & mask) {
    uint64_t slot = table->slots[at];
    if (!slot) return &table->slots[at];
    if (!((slot ^ tag) >> 32) && words_equal(table_key(table, (uint32_t)slot - 1), key, table->words))
      return &table->slots[at];
  }
}

static inline void place(WordTable *table, uint64_t slot) {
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

typedef struct Rehashing {
  WordTable *table;
  const uint64_t *old;
  size_t old_size;
  atomic_size_t next;
} Rehashing;

/* The keys of a run of full slots from a to b - 1 come to lie between 2a and 2b. So the old slots can be cut
   into pieces at empty ones, and each piece moved by any thread. */
static void rehash(void *argument) {
  enum { PIECE_SLOTS = 1 << 17 };
  Rehashing *job = argument;
  WordTable table = *job->table;
  const uint64_t *old = job->old;
  size_t size = job->old_size, piece = size < PIECE_SLOTS ? size : PIECE_SLOTS;
  for (size_t at; (at = atomic_fetch_add(&job->next, piece)) < size;) {
    size_t end = at + piece;
    while (old[at & (size - 1)]) at++;
    while (old[end & (size - 1)]) end++;
    for (; at < end; at++)
      if (old[at & (size - 1)]) place(&table, old[at & (size - 1)]);
  }
}

static NEVER_INLINE void grow(WordTable *table) {
  enum { SLOTS_WORTH_SHARING = 1 << 18 };
  stop_readers(table);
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
  Rehashing job = {table, old, old_size, 0};
  if (table->readers && old_size >= SLOTS_WORTH_SHARING)
    table->readers->share(table->readers, rehash, &job);
  else
    rehash(&job);
  free(old);
}

uint32_t table_find(const WordTable *table, const Word *key) {
  if (*key < table->direct_count) return table->direct[*key] - 1;
  return (uint32_t)*probe(table, key, tag_of(table, key)) - 1;
}

/* Each pass starts the reads that the next needs. Only the first slot with the right tag is tried. */
static ALWAYS_INLINE void find_block(const WordTable *table, size_t words, const Word *keys, size_t count,
                                     uint32_t *ids) {
  const uint64_t *slots = table->slots, direct_count = table->direct_count;
  const Word *stored = table->keys.items;
  const size_t mask = ((size_t)1 << table->slot_bits) - 1;
  const unsigned shift = MOST_SLOT_BITS - table->slot_bits;
  for (size_t i = 0; i < count; i++) {
    const Word *key = keys + i * words;
    if (*key < direct_count) {
      __builtin_prefetch(&table->direct[*key]);
      continue;
    }
    ids[i] = (uint32_t)(words_hash(key, words) >> 32);
    __builtin_prefetch(&slots[ids[i] >> shift]);
  }
  for (size_t i = 0; i < count; i++) {
    if (keys[i * words] < direct_count) {
      ids[i] = __atomic_load_n(&table->direct[keys[i * words]], __ATOMIC_RELAXED) - 1;
      continue;
    }
    uint32_t tag = ids[i];
    uint64_t slot;
    for (size_t at = tag >> shift;
         (slot = __atomic_load_n(&slots[at], __ATOMIC_ACQUIRE)) && slot >> 32 != tag;)
      at = (at + 1) & mask;
    ids[i] = (uint32_t)slot - 1;
    __builtin_prefetch(stored + (slot ? ids[i] : 0) * words);
  }
  for (size_t i = 0; i < count; i++)
    if (ids[i] != TABLE_NONE && keys[i * words] >= direct_count &&
        UNLIKELY(!words_equal(stored + ids[i] * words, keys + i * words, words)))
      ids[i] = TABLE_NONE;
}

void table_find_many(const WordTable *table, const Word *keys, size_t count, uint32_t *ids) {
  enum { BLOCK = 256 };
  for (size_t at = 0; at < count; at += BLOCK) {
    size_t length = count - at < BLOCK ? count - at : BLOCK;
    if (table->words == 1)
      find_block(table, 1, keys + at, length, ids + at);
    else
      find_block(table, table->words, keys + at * table->words, length, ids + at);
  }
}

static inline uint32_t append(WordTable *table, const Word *key) {
  if (UNLIKELY(table->keys.count + table->words > table->keys.capacity)) {
    stop_readers(table);
    ARRAY_RESERVE(&table->keys, table->keys.count + table->words);
  }
  words_copy(table->keys.items + table->keys.count, key, table->words);
  table->keys.count += table->words;
  return (uint32_t)table->count++;
}

uint32_t table_add(WordTable *table, const Word *key, bool *is_new) {
  if (*key < table->direct_count) {
    uint32_t *entry = &table->direct[*key];
    *is_new = !*entry;
    if (*is_new) __atomic_store_n(entry, append(table, key) + 1, __ATOMIC_RELAXED);
    return *entry - 1;
  }
  uint64_t tag = tag_of(table, key), *slot = probe(table, key, tag);
  *is_new = !*slot;
  if (!*is_new) return (uint32_t)*slot - 1;
  uint32_t id = append(table, key);
  __atomic_store_n(slot, tag | (id + 1), __ATOMIC_RELEASE); /* a reader that sees it also sees the key */
  if (++table->hashed_count * 8 > (size_t)5 << table->slot_bits) grow(table);
  return id;
}

void table_prefetch(const WordTable *table, const Word *key) {
  if (*key < table->direct_count)
    __builtin_prefetch(&table->direct[*key]);
  else
    __builtin_prefetch(&table->slots[home_of(table, tag_of(table, key))]);
}
