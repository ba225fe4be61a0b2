#include "support/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "support/memory.h"

enum { ALIGNMENT = 16, SMALLEST_BLOCK = 4096, LARGEST_BLOCK = 1 << 20 };

typedef struct ArenaBlock {
  struct ArenaBlock *older;
  alignas(ALIGNMENT) char bytes[];
} ArenaBlock;

static void add_block(Arena *arena, size_t bytes) {
  size_t size = arena->size < LARGEST_BLOCK ? 2 * arena->size + SMALLEST_BLOCK : LARGEST_BLOCK;
  if (size < bytes) size = bytes;
  ArenaBlock *block = memory_zeroed(1, sizeof *block + size);
  block->older = arena->newest;
  *arena = (Arena){.newest = block, .size = size};
}

void *arena_new(Arena *arena, size_t count, size_t size) {
  size_t bytes;
  /* An impossible size is passed on as one that the allocator refuses. */
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX) bytes = PTRDIFF_MAX;
  bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (!arena->newest || bytes > arena->size - arena->used) add_block(arena, bytes);
  void *start = arena->newest->bytes + arena->used;
  arena->used += bytes;
  return start;
}

void *arena_copy(Arena *arena, const void *block, size_t count, size_t size) {
  void *copy = arena_new(arena, count, size);
  if (count) memcpy(copy, block, count * size);
  return copy;
}

char *arena_string(Arena *arena, const char *bytes, size_t length) {
  char *string = arena_new(arena, length + 1, 1);
  if (length) memcpy(string, bytes, length);
  return string;
}

char *arena_take(Arena *arena, Buffer *buffer) {
  char *text = arena_string(arena, buffer_string(buffer), buffer->length);
  buffer_free(buffer);
  return text;
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
  Buffer text = {0};
  buffer_vformat(&text, format, arguments);
  return arena_take(arena, &text);
}

char *arena_format(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = arena_vformat(arena, format, arguments);
  va_end(arguments);
  return text;
}

void arena_free(Arena *arena) {
  while (arena->newest) {
    ArenaBlock *older = arena->newest->older;
    free(arena->newest);
    arena->newest = older;
  }
  *arena = (Arena){0};
}
