#include "lang/diagnostic.h"

#include <ctype.h>

#include "support/utf8.h"

/* A longer line is shown through a window that opens a little before the place. Both are in bytes. */
enum { WINDOW = 120, WINDOW_LEAD = 40, LONGEST_NAME = 32, TAB_WIDTH = 4 };

static char *formatted(const char *format, va_list arguments) {
  Buffer text = {0};
  buffer_vformat(&text, format, arguments);
  return buffer_take(&text);
}

Diagnostic *diagnostic_vnew(Severity severity, Span span, const char *format, va_list arguments) {
  Diagnostic *diagnostic = memory_new(1, sizeof *diagnostic);
  *diagnostic = (Diagnostic){.severity = severity, .span = span, .message = formatted(format, arguments)};
  return diagnostic;
}

Diagnostic *diagnostic_new(Severity severity, Span span, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Diagnostic *diagnostic = diagnostic_vnew(severity, span, format, arguments);
  va_end(arguments);
  return diagnostic;
}

void diagnostic_note(Diagnostic *diagnostic, NoteKind kind, Span span, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = formatted(format, arguments);
  va_end(arguments);
  /* A failure may pass through the same state twice on its way out, as when a model asks about itself. */
  const Note *last = diagnostic->notes.count ? &ARRAY_LAST(&diagnostic->notes) : NULL;
  if (kind == NOTE_CONTEXT && last && strcmp(last->text, text) == 0)
    free(text);
  else
    ARRAY_PUSH(&diagnostic->notes, (Note){kind, span, text});
}

void diagnostic_free(Diagnostic *diagnostic) {
  if (!diagnostic) return;
  ARRAY_EACH (note, &diagnostic->notes) free(note->text);
  ARRAY_FREE(&diagnostic->notes);
  free(diagnostic->message);
  free(diagnostic);
}

void diagnostics_free(Diagnostics *diagnostics) {
  ARRAY_EACH (diagnostic, diagnostics) diagnostic_free(*diagnostic);
  ARRAY_FREE(diagnostics);
}

/* ---- Writing ---- */

typedef struct Palette {
  const char *accent, *bold, *plain;
} Palette;

static Palette palette(bool color, const char *accent) {
  return color ? (Palette){accent, "\033[1m", "\033[0m"} : (Palette){"", "", ""};
}

static bool is_in_word(char byte) {
  return isalnum((unsigned char)byte) || byte == '_' || byte & 0x80;
}

/* At `at` or before it, and not within a name of any usual length. */
static uint32_t place_to_cut(const char *text, uint32_t at) {
  for (uint32_t back = 0; back < LONGEST_NAME && back < at; back++)
    if (!is_in_word(text[at - back]) || !is_in_word(text[at - back - 1]))
      if (!utf8_continues(text[at - back])) return at - back;
  while (utf8_continues(text[at])) at--;
  return at;
}

static Span window_on(Span line, uint32_t place) {
  if (line.end - line.start <= WINDOW) return line;
  const char *text = line.source->text;
  if (place - line.start > WINDOW - WINDOW_LEAD) line.start = place_to_cut(text, place - WINDOW_LEAD);
  if (line.end - line.start > WINDOW) line.end = place_to_cut(text, line.start + WINDOW);
  return line;
}

/* Gives the columns taken. Tabs become spaces, so that the carets below line up in any terminal. */
static size_t write_text(Buffer *out, const char *text, uint32_t start, uint32_t end) {
  if (start >= end) return 0;
  size_t before = out->length;
  for (uint32_t at = start; at < end; at++) {
    if ((unsigned char)text[at] < ' ')
      buffer_repeat(out, " ", text[at] == '\t' ? TAB_WIDTH : 1);
    else
      buffer_add_char(out, text[at]);
  }
  return utf8_width(out->bytes + before, out->length - before);
}

static void write_excerpt(Buffer *out, Span span, Palette colors) {
  const char *text = span.source->text;
  Span line = source_line(span.source, span_line(span)), shown = window_on(line, span.start);
  uint32_t end = span.end < shown.end ? span.end : shown.end;
  size_t before = out->length;
  buffer_format(out, "  %zu ", span_line(span));
  int margin = (int)(out->length - before);
  buffer_add(out, shown.start > line.start ? "| …" : "| ");
  size_t indent = (shown.start > line.start) + write_text(out, text, shown.start, span.start);
  size_t width = write_text(out, text, span.start, end);
  write_text(out, text, end, shown.end);
  buffer_format(out, "%s\n%*s| %*s%s", shown.end < line.end ? "…" : "", margin, "", (int)indent, "",
                colors.accent);
  buffer_repeat(out, "^", width ? width : 1);
  buffer_format(out, "%s\n", colors.plain);
}

static void write_headed(Buffer *out, Span span, const char *label, const char *message, Palette colors) {
  if (span.source)
    buffer_format(out, "%s%s:%zu:%zu:%s ", colors.bold, span.source->name, span_line(span), span_column(span),
                  colors.plain);
  buffer_format(out, "%s%s:%s %s%s%s\n", colors.accent, label, colors.plain, colors.bold, message,
                colors.plain);
  if (span.source) write_excerpt(out, span, colors);
}

static void write_note(Buffer *out, const Note *note, Palette colors) {
  switch (note->kind) {
  case NOTE_CONTEXT: buffer_format(out, "  %s\n", note->text); break;
  case NOTE_HELP: buffer_format(out, "  %shelp:%s %s\n", colors.accent, colors.plain, note->text); break;
  case NOTE_PLACE: write_headed(out, note->span, "note", note->text, colors); break;
  }
}

void diagnostic_write(Buffer *out, const Diagnostic *diagnostic, bool color) {
  bool is_error = diagnostic->severity == SEVERITY_ERROR;
  write_headed(out, diagnostic->span, is_error ? "error" : "warning", diagnostic->message,
               palette(color, is_error ? "\033[1;31m" : "\033[1;33m"));
  for (NoteKind kind = NOTE_CONTEXT; kind <= NOTE_PLACE; kind++)
    ARRAY_EACH (note, &diagnostic->notes)
      if (note->kind == kind) write_note(out, note, palette(color, "\033[1;36m"));
}
