#include "support/table.h"

#include <stdatomic.h>

enum { FIRST_SLOT_BITS = 4, MOST_SLOT_BITS = 32 };

/* A tag is the upper bits of a key's hash. Keys of up to SHORT_BITS are hashed one to one, and marked by the
   next bit. As long as the ids leave room for that, equal tags are equal keys, which saves reading the key.
 */
enum { SHORT_BITS = 35 };
#define IS_SHORT ((uint64_t)1 << (63 - SHORT_BITS))

WordTable table_of_words(size_t words, uint64_t key_count) {
  return (WordTable){.words = words,
                     .key_count = key_count,
                     .slots = memory_zeroed(1U << FIRST_SLOT_BITS, sizeof(uint64_t)),
                     .id_mask = (1U << FIRST_SLOT_BITS) - 1,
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

static ALWAYS_INLINE uint64_t hash_of(const Word *key, size_t words) {
  const uint64_t golden_ratio = 0x9E3779B97F4A7C15U, upper_bits = ~(2 * IS_SHORT - 1);
  if (words > 1 || *key >> SHORT_BITS) return words_hash(key, words) & ~IS_SHORT;
  uint64_t hash = (*key << (64 - SHORT_BITS)) * (golden_ratio >> (64 - SHORT_BITS) | 1);
  return ((hash ^ hash >> SHORT_BITS / 2) & upper_bits) * golden_ratio | IS_SHORT;
}

static inline uint64_t tag_of(const WordTable *table, const Word *key) {
  return hash_of(key, table->words) & ~table->id_mask;
}

static size_t home_of(const WordTable *table, uint64_t tag) {
  return (size_t)(tag >> (64 - table->slot_bits));
}

static uint32_t id_in(const WordTable *table, uint64_t slot) {
  return (uint32_t)(slot & table->id_mask) - 1;
}

/* The slot that holds the key, or the empty one where it belongs. */
static inline uint64_t *probe(const WordTable *table, const Word *key, uint64_t tag, size_t at) {
  for (size_t mask = ((size_t)1 << table->slot_bits) - 1;; at = (at + 1) & mask) {
    uint64_t slot = table->slots[at];
    if (!slot || ((slot ^ tag) <= table->id_mask &&
                  (tag & IS_SHORT || words_equal(table_key(table, id_in(table, slot)), key, table->words))))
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
  table->id_mask = UINT32_MAX;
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
  uint64_t lost_bit; /* of the tags, to the ids */
  atomic_size_t next;
} Rehashing;

/* The keys of a run of full slots from a to b - 1 come to lie between 2a and 2b. So the old slots can be cut
   into pieces at empty ones, and each piece moved by any thread. The pieces are taken far apart, since two
   threads that come to a new huge page together would both clear one. */
static void rehash(void *argument) {
  enum { PIECE_SLOTS = 1 << 17, PAGE_SLOTS = 512 };
  Rehashing *job = argument;
  WordTable table = *job->table;
  const uint64_t *old = job->old, kept = ~job->lost_bit;
  size_t size = job->old_size, piece = size_min(size, PIECE_SLOTS);
  size_t pieces = size / piece, stride = (pieces * 3 / 8) | 1;
  for (size_t turn; (turn = atomic_fetch_add(&job->next, 1)) < pieces;) {
    size_t at = turn * stride % pieces * piece, end = at + piece;
    while (old[at & (size - 1)]) at++;
    while (old[end & (size - 1)]) end++;
    /* A page that is read before it is written would be mapped twice, and interrupt the other cores. */
    for (size_t slot = 2 * at; slot < 2 * end; slot += PAGE_SLOTS) table.slots[slot & (2 * size - 1)] = 0;
    for (; at < end; at++)
      if (old[at & (size - 1)]) place(&table, old[at & (size - 1)] & kept);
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
  Rehashing job = {table, old, old_size, table->direct ? 0 : old_size, 0};
  table->id_mask |= job.lost_bit;
  if (table->readers && old_size >= SLOTS_WORTH_SHARING)
    table->readers->share(table->readers, rehash, &job);
  else
    rehash(&job);
  free(old);
}

uint32_t table_find(const WordTable *table, const Word *key) {
  if (*key < table->direct_count) return table->direct[*key] - 1;
  uint64_t tag = tag_of(table, key);
  return id_in(table, *probe(table, key, tag, home_of(table, tag)));
}

enum { BLOCK_KEYS = 256, USUAL_PROBES = 3 };

/* Each pass starts the reads that the next needs. Only the first slot with the right tag is tried. */
static ALWAYS_INLINE TableMiss *find_block(const WordTable *shared, size_t words, const Word *keys,
                                           size_t first, size_t count, uint32_t *ids, TableMiss *misses) {
  const WordTable table = *shared;
  const size_t mask = ((size_t)1 << table.slot_bits) - 1;
  uint64_t tags[BLOCK_KEYS];
  uint32_t ends[BLOCK_KEYS];
  keys += first * words;
  ids += first;
  for (size_t i = 0; i < count; i++) {
    const Word *key = keys + i * words;
    bool is_direct = *key < table.direct_count;
    tags[i] = is_direct ? IS_SHORT : hash_of(key, words) & ~table.id_mask;
    size_t home = home_of(&table, tags[i]);
    __builtin_prefetch(is_direct ? (void *)&table.direct[*key] : &table.slots[home]);
    __builtin_prefetch(&table.slots[(home + USUAL_PROBES) & mask]);
  }
  for (size_t i = 0; i < count; i++) {
    size_t at = home_of(&table, tags[i]);
    if (keys[i * words] < table.direct_count) {
      ids[i] = __atomic_load_n(&table.direct[keys[i * words]], __ATOMIC_RELAXED) - 1;
    } else {
      uint64_t slot;
      while ((slot = __atomic_load_n(&table.slots[at], __ATOMIC_ACQUIRE)) && (slot ^ tags[i]) > table.id_mask)
        at = (at + 1) & mask;
      ids[i] = id_in(&table, slot);
      if (!(tags[i] & IS_SHORT)) __builtin_prefetch(table.keys.items + (slot ? ids[i] : 0) * words);
    }
    ends[i] = (uint32_t)at;
  }
  for (size_t i = 0; i < count; i++) {
    if (!(tags[i] & IS_SHORT) && ids[i] != TABLE_NONE &&
        UNLIKELY(!words_equal(table.keys.items + ids[i] * words, keys + i * words, words)))
      ids[i] = TABLE_NONE;
    *misses = (TableMiss){(uint32_t)(first + i), ends[i]};
    misses += ids[i] == TABLE_NONE;
  }
  return misses;
}

size_t table_find_many(const WordTable *table, const Word *keys, size_t count, uint32_t *ids,
                       TableMiss *misses) {
  TableMiss *end = misses;
  for (size_t at = 0; at < count; at += BLOCK_KEYS) {
    size_t length = count - at < BLOCK_KEYS ? count - at : BLOCK_KEYS;
    end = table->words == 1 ? find_block(table, 1, keys, at, length, ids, end)
                            : find_block(table, table->words, keys, at, length, ids, end);
  }
  return (size_t)(end - misses);
}

/* Another core has read these lines. Fetching them for writing saves asking it for them twice. */
#ifdef __x86_64__
__attribute__((target("prfchw")))
#endif
void table_prefetch_misses(const WordTable *table, const Word *keys, const TableMiss *misses, size_t count) {
  for (const TableMiss *miss = misses; miss < misses + count; miss++)
    if (table->direct && keys[miss->index] < table->direct_count)
      __builtin_prefetch(&table->direct[keys[miss->index]], 1);
    else
      __builtin_prefetch(&table->slots[miss->slot], 1);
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

static ALWAYS_INLINE uint32_t add(WordTable *table, const Word *key, const TableMiss *miss, bool *is_new) {
  if (*key < table->direct_count) {
    uint32_t *entry = &table->direct[*key];
    *is_new = !*entry;
    if (*is_new) __atomic_store_n(entry, append(table, key) + 1, __ATOMIC_RELAXED);
    return *entry - 1;
  }
  uint64_t tag = tag_of(table, key), *slot = probe(table, key, tag, miss ? miss->slot : home_of(table, tag));
  *is_new = !*slot;
  if (!*is_new) return id_in(table, *slot);
  uint32_t id = append(table, key);
  __atomic_store_n(slot, tag | (id + 1), __ATOMIC_RELEASE); /* a reader that sees it also sees the key */
  if (++table->hashed_count * 8 > (size_t)5 << table->slot_bits) grow(table);
  return id;
}

uint32_t table_add(WordTable *table, const Word *key, bool *is_new) {
  return add(table, key, NULL, is_new);
}

uint32_t table_add_missed(WordTable *table, const Word *key, TableMiss miss, bool *is_new) {
  return add(table, key, &miss, is_new);
}

void table_prefetch(const WordTable *table, const Word *key) {
  if (*key < table->direct_count)
    __builtin_prefetch(&table->direct[*key]);
  else
    __builtin_prefetch(&table->slots[home_of(table, tag_of(table, key))]);
}
