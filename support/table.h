/* Numbers keys of a fixed number of words 0, 1, 2, ... in order of arrival, so that what is known of them can
   be kept in plain arrays. The table starts hashed, and is indexed directly by the key once that takes no
   more memory. */
#ifndef ORMSC_SUPPORT_TABLE_H
#define ORMSC_SUPPORT_TABLE_H

#include <string.h>

#include "support/array.h"
#include "support/hash.h"

typedef uint64_t Word;
typedef ARRAY(Word) WordList;

static inline bool words_equal(const Word *a, const Word *b, size_t words) {
  return a[0] == b[0] && (words == 1 || !memcmp(a + 1, b + 1, (words - 1) * sizeof *a));
}

static inline uint64_t words_hash(const Word *key, size_t words) {
  uint64_t hash = hash_word(key[0]);
  for (size_t i = 1; i < words; i++) hash = hash_join(hash, key[i]);
  return hash;
}

static inline void words_copy(Word *to, const Word *from, size_t words) {
  to[0] = from[0];
  if (words > 1) memcpy(to + 1, from + 1, (words - 1) * sizeof *to);
}

#define TABLE_NONE UINT32_MAX

/* Other threads that read a table while its owner adds to it. */
typedef struct TableReaders {
  /* Called before the table's memory moves or goes. It returns once they have stopped. */
  void (*stop)(struct TableReaders *readers);
  /* Calls `work` on several threads at once, this one among them, and waits for all. */
  void (*share)(struct TableReaders *readers, void (*work)(void *argument), void *argument);
} TableReaders;

typedef struct WordTable {
  size_t words; /* in a key */
  size_t count;
  WordList keys;

  uint64_t key_count;
  uint64_t direct_count; /* keys below this are in `direct`, the others in `slots` */
  uint32_t *direct;      /* id + 1, or 0 */
  uint64_t *slots;       /* the key's tag, and in the bits of `id_mask` its id + 1; or 0 */
  uint64_t id_mask;
  size_t hashed_count;
  unsigned slot_bits;
  TableReaders *readers; /* NULL if there are none */
} WordTable;

/* `key_count` is 0, or says that keys have one word and mostly lie below it. */
WordTable table_of_words(size_t words, uint64_t key_count);
void table_free(WordTable *table);
/* Hands the keys over, in order of arrival. After that the table can only be freed. */
WordList table_take_keys(WordTable *table);

/* TABLE_NONE if the key is not there. */
uint32_t table_find(const WordTable *table, const Word *key);
/* A new key gets the id that `count` had. `key` may not point into the table. */
uint32_t table_add(WordTable *table, const Word *key, bool *is_new);
/* Starts the memory read that finding or adding the key will need. */
void table_prefetch(const WordTable *table, const Word *key);

/* A key that a lookup did not find, and the slot where that lookup ended. Slots only fill up, so a later one
   can go on from there, as long as `id_mask` and `slot_bits` are unchanged. */
typedef struct TableMiss {
  uint32_t index, slot;
} TableMiss;

/* Looks up many keys, with their memory reads side by side, and gives the number of misses. A reader may call
   it on a copy of the struct while the owner adds keys. It may then miss a key that is there, as it rarely
   does anyway, but it never gives a wrong id. */
size_t table_find_many(const WordTable *table, const Word *keys, size_t count, uint32_t *ids,
                       TableMiss *misses);
/* As table_prefetch() and table_add(), for what that has missed. */
void table_prefetch_misses(const WordTable *table, const Word *keys, const TableMiss *misses, size_t count);
uint32_t table_add_missed(WordTable *table, const Word *key, TableMiss miss, bool *is_new);

/* Valid until the next key is added. */
static inline const Word *table_key(const WordTable *table, uint32_t id) {
  return table->keys.items + (size_t)id * table->words;
}

#endif
