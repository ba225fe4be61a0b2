#include "support/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static MemoryGuard installed = {.ask_from = SIZE_MAX};

void memory_set_guard(MemoryGuard guard) {
  installed = guard;
  if (!guard.allows) installed.ask_from = SIZE_MAX;
}

static _Noreturn void give_up(void) {
  if (installed.exhausted) installed.exhausted(installed.context);
  abort();
}

static size_t permitted_bytes(size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX) give_up();
  if (UNLIKELY(bytes >= installed.ask_from) && !installed.allows(installed.context, bytes)) give_up();
  return bytes ? bytes : 1;
}

static void *checked(void *block) {
  if (UNLIKELY(!block)) give_up();
  return block;
}

void *memory_new(size_t count, size_t size) {
  return checked(malloc(permitted_bytes(count, size)));
}

void *memory_zeroed(size_t count, size_t size) {
  return checked(calloc(1, permitted_bytes(count, size)));
}

void *memory_resize(void *block, size_t count, size_t size) {
  return checked(realloc(block, permitted_bytes(count, size)));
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
