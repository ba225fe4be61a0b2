#include "lang/problems.h"

#include <string.h>

#include "support/utf8.h"

bool problems_are_full(const Problems *problems) {
  return problems->error_count > LIMIT_MESSAGES;
}

Diagnostic *problems_add(Problems *problems, Severity severity, Span span, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Diagnostic *diagnostic = diagnostic_vnew(severity, span, format, arguments);
  va_end(arguments);
  size_t earlier = severity == SEVERITY_ERROR ? problems->error_count++ : problems->found.count;
  if (earlier < LIMIT_MESSAGES) {
    ARRAY_PUSH(&problems->found, diagnostic);
  } else {
    diagnostic_free(problems->dropped);
    problems->dropped = diagnostic;
  }
  return diagnostic;
}

static bool repeats(const Diagnostic *a, const Diagnostic *b) {
  return a->span.source == b->span.source && a->span.start == b->span.start &&
         strcmp(a->message, b->message) == 0;
}

static size_t earliest_of(Diagnostics *found, const Source *source) {
  size_t next = found->count;
  for (size_t i = 0; i < found->count; i++) {
    const Diagnostic *candidate = found->items[i];
    if (!candidate || candidate->span.source != source) continue;
    if (next == found->count || candidate->span.start < found->items[next]->span.start) next = i;
  }
  return next;
}

static void move_those_of(Diagnostics *found, const Source *source, Diagnostics *diagnostics) {
  for (size_t next; (next = earliest_of(found, source)) < found->count; found->items[next] = NULL) {
    if (diagnostics->count && repeats(ARRAY_LAST(diagnostics), found->items[next]))
      diagnostic_free(found->items[next]);
    else
      ARRAY_PUSH(diagnostics, found->items[next]);
  }
}

/* Files come in the order of their first problem. */
void problems_finish(Problems *problems, Diagnostics *diagnostics) {
  ARRAY_EACH (first, &problems->found)
    if (*first) move_those_of(&problems->found, (*first)->span.source, diagnostics);
  if (problems_are_full(problems))
    ARRAY_PUSH(diagnostics, diagnostic_new(SEVERITY_ERROR, (Span){0},
                                           "there are more errors than the %d shown", LIMIT_MESSAGES));
  diagnostic_free(problems->dropped);
  ARRAY_FREE(&problems->found);
  *problems = (Problems){0};
}

Span problems_brief(Span span) {
  enum { LONGEST = 80 };
  const char *text = span.source->text;
  uint32_t end = span.start;
  while (end < span.end && text[end] != '\n' && (end - span.start < LONGEST || utf8_continues(text[end])))
    end++;
  span.end = end;
  return span;
}
