#include "runtime/conway/memo.h"

#include <stdlib.h>

#include "support/hash.h"
#include "support/memory.h"

enum { FIRST_CAPACITY = 256, LAST_CAPACITY = 1 << 24 };

typedef struct MemoEntry {
  uint64_t pair; /* 0 in a free entry */
  uintptr_t answer;
} MemoEntry;

static uint64_t pair_of(uint32_t a, uint32_t b) {
  return (uint64_t)a << 32 | b;
}

static MemoEntry *entry_for(const Memo *memo, uint64_t pair) {
  size_t mask = memo->capacity - 1, at = hash_word(pair) & mask;
  while (memo->entries[at].pair && memo->entries[at].pair != pair) at = (at + 1) & mask;
  return &memo->entries[at];
}

static void make_room(Memo *memo) {
  if (memo->capacity == LAST_CAPACITY) memo_free(memo);
  Memo old = *memo;
  memo->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
  memo->entries = memory_table(memo->capacity, sizeof *memo->entries);
  for (size_t i = 0; i < old.capacity; i++)
    if (old.entries[i].pair) *entry_for(memo, old.entries[i].pair) = old.entries[i];
  memo_free(&old);
}

uintptr_t memo_find(const Memo *memo, uint32_t a, uint32_t b) {
  return memo->count ? entry_for(memo, pair_of(a, b))->answer : 0;
}

void memo_add(Memo *memo, uint32_t a, uint32_t b, uintptr_t answer) {
  if (3 * memo->count >= 2 * memo->capacity) make_room(memo);
  *entry_for(memo, pair_of(a, b)) = (MemoEntry){pair_of(a, b), answer};
  memo->count++;
}

void memo_free(Memo *memo) {
  free(memo->entries);
  *memo = (Memo){0};
}
