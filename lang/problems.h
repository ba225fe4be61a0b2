/* The errors and warnings of one compilation. Every stage reports here and goes on, so that one run shows
   them all. */
#ifndef ORMSC_LANG_PROBLEMS_H
#define ORMSC_LANG_PROBLEMS_H

#include "lang/diagnostic.h"

typedef struct Problems {
  Diagnostics found;
  Diagnostic *dropped; /* the latest of those that are not shown, kept so that notes can be added to it */
  size_t error_count;
} Problems;

/* The result takes notes until the next report. */
Diagnostic *problems_error(Problems *problems, Span span, const char *format, ...) PRINTF_LIKE(3);
Diagnostic *problems_warning(Problems *problems, Span span, const char *format, ...) PRINTF_LIKE(3);

/* No more will be shown, so a search for good advice would be wasted. */
bool problems_are_full(const Problems *problems);

/* Moves them to `diagnostics`, in source order and without repeats. */
void problems_finish(Problems *problems, Diagnostics *diagnostics);

/* For "%.*s": the start of a span's first line, short enough to quote in a message. */
Span problems_brief(Span span);
#define BRIEF_TEXT(span) SPAN_TEXT(problems_brief(span))

#endif
