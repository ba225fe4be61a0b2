/* Remembers a word for each pair of games, by their ids. A zeroed table is empty. */
#ifndef ORMSC_RUNTIME_CONWAY_PAIRS_H
#define ORMSC_RUNTIME_CONWAY_PAIRS_H

#include <stddef.h>
#include <stdint.h>

typedef struct PairTable {
  struct PairEntry *entries;
  size_t count, capacity;
} PairTable;

/* 0 if nothing is remembered. Ids start at 1. */
uintptr_t pairs_find(const PairTable *table, uint32_t a, uint32_t b);
/* A table that has grown very large forgets everything, and starts again. */
void pairs_add(PairTable *table, uint32_t a, uint32_t b, uintptr_t answer);
void pairs_free(PairTable *table);

#endif
