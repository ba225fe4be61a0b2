/* Text of several lines, parted by "\n". Each function looks at the line that starts at `lines`. */
#ifndef ORMSC_SUPPORT_LINES_H
#define ORMSC_SUPPORT_LINES_H

#include <string.h>

#include "support/utf8.h"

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
