/* Memory that is released all at once. A zeroed arena is empty. */
#ifndef ORMSC_SUPPORT_ARENA_H
#define ORMSC_SUPPORT_ARENA_H

#include <stddef.h>

#include "support/buffer.h"

typedef struct Arena {
  struct ArenaBlock *newest;
  size_t used, size; /* of the newest block */
} Arena;

/* Zeroed, and aligned to 16 bytes. */
void *arena_new(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *block, size_t count, size_t size);
char *arena_string(Arena *arena, const char *bytes, size_t length);
/* The buffer's text. It frees the buffer. */
char *arena_take(Arena *arena, Buffer *buffer);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *arena_vformat(Arena *arena, const char *format, va_list arguments);
void arena_free(Arena *arena);

#endif
