/* A hash table from names to pointers, in an arena. A zeroed dictionary is empty. Keys are not copied. */
#ifndef ORMSC_LANG_DICTIONARY_H
#define ORMSC_LANG_DICTIONARY_H

#include "support/arena.h"
#include "support/spelling.h"

typedef struct Dictionary {
  struct DictionaryEntry *entries;
  size_t count, capacity;
} Dictionary;

/* NULL if the key is absent. */
void *dictionary_get(const Dictionary *dictionary, const char *key);
/* A NULL value makes the key absent again. */
void dictionary_put(Dictionary *dictionary, Arena *arena, const char *key, void *value);
/* Offers every key as what a misspelt word meant. */
void dictionary_offer(const Dictionary *dictionary, Spelling *spelling);

#endif
