/* The text of a file, and places in it. */
#ifndef ORMSC_LANG_SOURCE_H
#define ORMSC_LANG_SOURCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "support/arena.h"

typedef struct Source {
  const char *name;   /* as messages show it */
  const char *folder; /* what `import` and `read` are relative to; NULL in a standard module */
  const char *text;   /* valid UTF-8, with lines ended by "\n" alone, and a NUL at the end */
  size_t length;
  const uint32_t *line_starts;
  size_t line_count;
} Source;

/* The bytes start .. end - 1. A span without a source stands for "no place". */
typedef struct Span {
  const Source *source;
  uint32_t start, end;
} Span;

/* Copies its arguments. `text` must already be clean: see support/encoding.h. */
const Source *source_new(Arena *arena, const char *name, const char *folder, const char *text, size_t length);
/* A line, counted from 1, without its "\n". */
Span source_line(const Source *source, size_t line);

static inline Span source_span(const Source *source) {
  return (Span){source, 0, (uint32_t)source->length};
}

/* From the start of one span to the end of another. */
static inline Span span_join(Span first, Span last) {
  return (Span){first.source, first.start, last.end};
}

static inline bool span_covers(Span whole, Span part) {
  return whole.source == part.source && whole.start <= part.start && part.end <= whole.end;
}

bool span_same_text(Span a, Span b);

/* Both count from 1; columns count characters. */
size_t span_line(Span span);
size_t span_column(Span span);

/* For printf's "%.*s". */
#define SPAN_TEXT(span) (int)((span).end - (span).start), (span).source->text + (span).start

#endif
