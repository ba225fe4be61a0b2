#include "lang/dictionary.h"

#include <string.h>

#include "support/hash.h"

typedef struct DictionaryEntry {
  const char *key;
  void *value;
} DictionaryEntry;

/* The key's entry, or the free one where it belongs. */
static DictionaryEntry *find(const Dictionary *dictionary, const char *key) {
  for (uint64_t at = hash_bytes(key, strlen(key));; at++) {
    DictionaryEntry *entry = &dictionary->entries[at & (dictionary->capacity - 1)];
    if (!entry->key || strcmp(entry->key, key) == 0) return entry;
  }
}

static void grow(Dictionary *dictionary, Arena *arena) {
  Dictionary old = *dictionary;
  dictionary->capacity = old.capacity ? 2 * old.capacity : 8;
  dictionary->entries = arena_new(arena, dictionary->capacity, sizeof *old.entries);
  for (size_t i = 0; i < old.capacity; i++)
    if (old.entries[i].key) *find(dictionary, old.entries[i].key) = old.entries[i];
}

void *dictionary_get(const Dictionary *dictionary, const char *key) {
  return dictionary->count ? find(dictionary, key)->value : NULL;
}

void dictionary_put(Dictionary *dictionary, Arena *arena, const char *key, void *value) {
  if (2 * dictionary->count >= dictionary->capacity) grow(dictionary, arena);
  DictionaryEntry *entry = find(dictionary, key);
  dictionary->count += !entry->key;
  *entry = (DictionaryEntry){key, value};
}

void dictionary_offer(const Dictionary *dictionary, Spelling *spelling) {
  for (size_t i = 0; i < dictionary->capacity; i++)
    if (dictionary->entries[i].value) spelling_offer(spelling, dictionary->entries[i].key);
}
