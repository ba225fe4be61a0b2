#include "support/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#ifndef __wasm__
#include <sys/mman.h>
#endif

static _Thread_local MemoryGuard installed = {.ask_from = SIZE_MAX};

MemoryGuard memory_set_guard(MemoryGuard guard) {
  MemoryGuard before = installed;
  installed = guard;
  if (!guard.allows) installed.ask_from = SIZE_MAX;
  return before;
}

void memory_give_up(Shortage shortage, size_t bytes) {
  if (installed.exhausted) installed.exhausted(installed.context, shortage, bytes);
  abort();
}

static size_t permitted_bytes(size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
    memory_give_up(SHORTAGE_OF_HEAP, SIZE_MAX);
  if (UNLIKELY(bytes >= installed.ask_from) && !installed.allows(installed.context, bytes))
    memory_give_up(SHORTAGE_OF_HEAP, bytes);
  return bytes ? bytes : 1;
}

static void reclaim_or_give_up(size_t bytes) {
  if (!installed.reclaims || !installed.reclaims(installed.context)) memory_give_up(SHORTAGE_OF_HEAP, bytes);
}

void *memory_new(size_t count, size_t size) {
  size_t bytes = permitted_bytes(count, size);
  void *block;
  while (UNLIKELY(!(block = malloc(bytes)))) reclaim_or_give_up(bytes);
  return block;
}

void *memory_zeroed(size_t count, size_t size) {
  size_t bytes = permitted_bytes(count, size);
  void *block;
  while (UNLIKELY(!(block = calloc(1, bytes)))) reclaim_or_give_up(bytes);
  return block;
}

void *memory_resize(void *block, size_t count, size_t size) {
  size_t bytes = permitted_bytes(count, size);
  void *resized;
  while (UNLIKELY(!(resized = realloc(block, bytes)))) reclaim_or_give_up(bytes);
  return resized;
}

void *memory_copy(const void *block, size_t count, size_t size) {
  void *copy = memory_new(count, size);
  if (count) memcpy(copy, block, count * size);
  return copy;
}

char *memory_string(const char *bytes, size_t length) {
  char *string = memory_new(length + 1, 1);
  if (length) memcpy(string, bytes, length);
  string[length] = '\0';
  return string;
}

void *memory_table(size_t count, size_t size) {
  char *block = memory_zeroed(count, size);
#ifdef MADV_HUGEPAGE
  const size_t huge_page = (size_t)2 << 20;
  size_t skipped = -(uintptr_t)block % huge_page, bytes = count * size;
  if (bytes >= skipped + huge_page)
    madvise(block + skipped, (bytes - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
#endif
  return block;
}
