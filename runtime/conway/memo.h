/* Remembers a word for each pair of games, by their ids. A zeroed memo is empty. */
#ifndef ORMSC_RUNTIME_CONWAY_MEMO_H
#define ORMSC_RUNTIME_CONWAY_MEMO_H

#include <stddef.h>
#include <stdint.h>

typedef struct Memo {
  struct MemoEntry *entries;
  size_t count, capacity;
} Memo;

/* 0 if nothing is remembered. Ids start at 1. */
uintptr_t memo_find(const Memo *memo, uint32_t a, uint32_t b);
/* A memo that has grown very large forgets everything, and starts again. */
void memo_add(Memo *memo, uint32_t a, uint32_t b, uintptr_t answer);
void memo_free(Memo *memo);

#endif
