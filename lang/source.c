#include "lang/source.h"

#include <string.h>

#include "support/utf8.h"

const Source *source_new(Arena *arena, const char *name, const char *folder, const char *text,
                         size_t length) {
  Source *source = arena_new(arena, 1, sizeof *source);
  source->name = arena_string(arena, name, strlen(name));
  source->folder = folder ? arena_string(arena, folder, strlen(folder)) : NULL;
  source->text = arena_string(arena, text, length);
  source->length = length;
  source->line_count = 1;
  for (size_t i = 0; i < length; i++) source->line_count += text[i] == '\n';
  uint32_t *starts = arena_new(arena, source->line_count, sizeof *starts);
  for (uint32_t i = 0, line = 1; i < length; i++)
    if (text[i] == '\n') starts[line++] = i + 1;
  source->line_starts = starts;
  return source;
}

Span source_line(const Source *source, size_t line) {
  uint32_t end = line < source->line_count ? source->line_starts[line] - 1 : (uint32_t)source->length;
  return (Span){source, source->line_starts[line - 1], end};
}

size_t span_line(Span span) {
  size_t low = 1, high = span.source->line_count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (span.source->line_starts[middle] <= span.start)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

size_t span_column(Span span) {
  uint32_t start = span.source->line_starts[span_line(span) - 1];
  return 1 + utf8_count(span.source->text + start, span.start - start);
}

bool span_same_text(Span a, Span b) {
  return a.end - a.start == b.end - b.start &&
         memcmp(a.source->text + a.start, b.source->text + b.start, a.end - a.start) == 0;
}
