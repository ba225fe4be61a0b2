/* Inside the renderer for terminals. Nothing is cut to make it fit: prose and cells wrap, and a wide table or
   drawing goes on below. */
#ifndef ORMSC_RUNTIME_RENDER_TEXT_H
#define ORMSC_RUNTIME_RENDER_TEXT_H

#include "runtime/render/render.h"
#include "support/utf8.h"

#define BOLD "\033[1m"
#define FAINT "\033[2m"
#define MARKED "\033[1;32m"
#define PLAIN "\033[0m"

typedef struct TextWriter {
  Buffer *out;
  bool color;
  size_t width;
  /* The width was asked for. If not, a program may be reading, so a word, a drawing and the rows of a `table`
     stay whole. */
  bool is_strict;
} TextWriter;

static inline size_t text_width(const char *text) {
  return utf8_width(text, strlen(text));
}

/* `style` may be NULL. */
void text_put(TextWriter *writer, const char *style, const char *bytes, size_t length);
void text_pad(TextWriter *writer, size_t columns);
void text_end_line(TextWriter *writer);
/* Gives the bytes that fit on a line, in whole words if possible, and moves `*text` to the next line's. */
size_t text_take_line(const TextWriter *writer, const char **text, size_t width);
/* Lines that keep their layout. The first goes on from column `indent`, where the output stands. */
void text_put_drawing(TextWriter *writer, const char *lines, size_t indent);
/* Prose, likewise. */
void text_put_wrapped(TextWriter *writer, const char *style, const char *text, size_t indent);

void text_put_table(TextWriter *writer, const Table *table);

#endif
