/* Text that is built piece by piece. A zeroed buffer is empty. */
#ifndef ORMSC_SUPPORT_BUFFER_H
#define ORMSC_SUPPORT_BUFFER_H

#include <stdarg.h>
#include <stdint.h>

#include "support/memory.h"

typedef struct Buffer {
  char *bytes; /* NULL, or ends in a NUL */
  size_t length, capacity;
} Buffer;

void buffer_add(Buffer *buffer, const char *string);
void buffer_add_bytes(Buffer *buffer, const char *bytes, size_t length);
void buffer_add_char(Buffer *buffer, char byte);
void buffer_repeat(Buffer *buffer, const char *string, size_t times);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_vformat(Buffer *buffer, const char *format, va_list arguments);
void buffer_truncate(Buffer *buffer, size_t length);

/* Valid until the buffer changes. */
const char *buffer_string(const Buffer *buffer);
/* Hands the text to the caller, who frees it, and leaves the buffer empty. */
char *buffer_take(Buffer *buffer);
void buffer_free(Buffer *buffer);

/* The ending of a regular noun after a count: "%zu row%s". */
static inline const char *plural(uint64_t count) {
  return count == 1 ? "" : "s";
}

#endif
