/* Errors and warnings, from every layer: a message, its place, and notes that say more. */
#ifndef ORMSC_LANG_DIAGNOSTIC_H
#define ORMSC_LANG_DIAGNOSTIC_H

#include "lang/source.h"
#include "support/array.h"
#include "support/buffer.h"

typedef enum Severity { SEVERITY_ERROR, SEVERITY_WARNING } Severity;

typedef enum NoteKind {
  NOTE_CONTEXT, /* "in Tank(level = 4), by the decision add(2)" */
  NOTE_HELP,    /* "help: ..." */
  NOTE_PLACE,   /* "FILE:LINE:COLUMN: note: ..." */
} NoteKind;

typedef struct Note {
  NoteKind kind;
  Span span;
  char *text;
} Note;

typedef struct Diagnostic {
  Severity severity;
  Span span;
  char *message;
  ARRAY(Note) notes; /* shown by kind, in the order of NoteKind */
} Diagnostic;

typedef ARRAY(Diagnostic *) Diagnostics;

Diagnostic *diagnostic_new(Severity severity, Span span, const char *format, ...) PRINTF_LIKE(3);
Diagnostic *diagnostic_vnew(Severity severity, Span span, const char *format, va_list arguments);
void diagnostic_note(Diagnostic *diagnostic, NoteKind kind, Span span, const char *format, ...)
    PRINTF_LIKE(4);
#define diagnostic_context(diagnostic, ...) diagnostic_note(diagnostic, NOTE_CONTEXT, (Span){0}, __VA_ARGS__)
#define diagnostic_help(diagnostic, ...) diagnostic_note(diagnostic, NOTE_HELP, (Span){0}, __VA_ARGS__)
#define diagnostic_place(diagnostic, ...) diagnostic_note(diagnostic, NOTE_PLACE, __VA_ARGS__)
void diagnostic_free(Diagnostic *diagnostic);
void diagnostics_free(Diagnostics *diagnostics);

/* The message with its source line, carets and notes, ending in a newline. */
void diagnostic_write(Buffer *out, const Diagnostic *diagnostic, bool color);

#endif
