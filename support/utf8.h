/* Characters and lines in UTF-8 text. */
#ifndef ORMSC_SUPPORT_UTF8_H
#define ORMSC_SUPPORT_UTF8_H

#include <string.h>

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

/* Text of several lines, parted by "\n". Each function looks at the line that starts at `lines`. */
static inline size_t line_length(const char *lines) {
  return strcspn(lines, "\n");
}

/* In the columns of a terminal. */
static inline size_t line_width(const char *lines) {
  return utf8_width(lines, line_length(lines));
}

/* After the last line, the empty text. */
static inline const char *line_after(const char *lines) {
  lines += line_length(lines);
  return *lines ? lines + 1 : lines;
}

/* That of the widest line from here on. */
static inline size_t lines_width(const char *lines) {
  size_t widest = 0;
  for (; *lines; lines = line_after(lines))
    if (line_width(lines) > widest) widest = line_width(lines);
  return widest;
}

#endif
