/* The errors and warnings of one compilation. Every stage reports here and goes on, so that one run shows
   them all. */
#ifndef ORMSC_LANG_PROBLEMS_H
#define ORMSC_LANG_PROBLEMS_H

#include "lang/diagnostic.h"

/* What the front end refuses. Each is far above real use, and SPEC.md lists them. */
enum {
  LIMIT_SOURCE_MEGABYTES = 10,
  LIMIT_NESTING = 2000, /* of a syntax tree, so that every pass over it may recurse */
  LIMIT_IMPORT_DEPTH = 100,
  LIMIT_LITERAL_EXPONENT = 1000000,
  LIMIT_MESSAGES = 100,
};

typedef struct Problems {
  Diagnostics found;
  Diagnostic *dropped; /* the latest of those that are not shown, kept so that notes can be added to it */
  size_t error_count;
} Problems;

/* Notes may be added to the result until the next problem is reported. */
Diagnostic *problems_add(Problems *problems, Severity severity, Span span, const char *format, ...)
    PRINTF_LIKE(4);
#define problems_error(problems, ...) problems_add(problems, SEVERITY_ERROR, __VA_ARGS__)
#define problems_warning(problems, ...) problems_add(problems, SEVERITY_WARNING, __VA_ARGS__)

/* No more will be shown, so a search for good advice would be wasted. */
bool problems_are_full(const Problems *problems);

/* Moves them to `diagnostics`, in source order and without repeats. */
void problems_finish(Problems *problems, Diagnostics *diagnostics);

/* What stands before an item in "a, b or c". */
static inline const char *list_separator(size_t index, size_t count) {
  return index == 0 ? "" : index + 1 == count ? " or " : ", ";
}

/* For "%.*s": the start of a span's first line, short enough to quote in a message. */
Span problems_brief(Span span);
#define BRIEF_TEXT(span) SPAN_TEXT(problems_brief(span))

#endif
