/* Characters in UTF-8 text. */
#ifndef ORMSC_SUPPORT_UTF8_H
#define ORMSC_SUPPORT_UTF8_H

#include <stdint.h>

#include "support/buffer.h"

/* The bytes of the character that starts at `bytes`, or 0 if it is malformed or `length` is 0. */
size_t utf8_decode(const char *bytes, size_t length, uint32_t *character);
void utf8_append(Buffer *buffer, uint32_t character);

static inline bool utf8_continues(char byte) {
  return ((unsigned char)byte & 0xC0) == 0x80;
}

size_t utf8_count(const char *bytes, size_t length);
/* The columns that the text takes in a terminal: none for an accent, two for a wide character. */
size_t utf8_width(const char *bytes, size_t length);

#endif
